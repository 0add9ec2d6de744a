"""Rules for events and for worked examples with numbers."""

from bayesteps.algebra import simplified
from bayesteps.assumptions import Scope
from bayesteps.kernel.algebra import algebra
from bayesteps.kernel.rows import rational
from bayesteps.proof import Step
from bayesteps.rules.cases import number, rounded
from bayesteps.terms import Message, Over, Term, equal


def computed(before: Term, after: Term, scope: Scope) -> Step:
    """A step of arithmetic, or of algebra if there are symbols in it."""
    fact, value = algebra(equal(before, after), scope), rational(after)
    if rational(before) is None or value is None:
        return Step(fact, "algebra", Message("algebra"))
    if isinstance(after, Over) and value.denominator > 12:
        return Step(fact, "arithmetic", Message("arithmetic; this is ≈ {0}", rounded(value)))
    return Step(fact, "arithmetic", Message("arithmetic"))


def worked_out(term: Term, scope: Scope) -> list[Step]:
    """The step, if it takes one, to a single number of the author's kind or a tidy formula."""
    value = rational(term)
    result = simplified(term, scope) if value is None else number(value, [term])
    return [] if result == term else [computed(term, result, scope)]
