"""The public functions, and what they return."""

from bayesteps.api.functions import derive, prove, solve
from bayesteps.api.model import Model
from bayesteps.api.result import Result
