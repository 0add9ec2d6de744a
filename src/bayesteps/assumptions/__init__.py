"""What is assumed, and what of it may be used where."""

from bayesteps.assumptions.assumptions import Assumptions, core, own_values, remembered
from bayesteps.assumptions.definedness import defined
from bayesteps.assumptions.indices import at_most, free_of, free_of_all
from bayesteps.assumptions.scope import Scope
