"""From syntax to terms, with a rule for each kind of syntax."""

from bayesteps.reading.meaning import calculus, information, statements  # they register their rules
from bayesteps.reading.meaning.reader import Reader
