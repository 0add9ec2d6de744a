"""Rules for events and for worked examples with numbers."""

from bayesteps.algebra import simplified
from bayesteps.assumptions import Scope
from bayesteps.kernel.algebra import algebra
from bayesteps.kernel.rows import rational
from bayesteps.proof import Step
from bayesteps.rules.cases import number, rounded
from bayesteps.terms import Density, Message, Over, Term, equal


def computed(before: Term, after: Term, scope: Scope) -> Step:
    """A step of arithmetic, or of algebra if there are symbols in it."""
    fact, value = algebra(equal(before, after), scope), rational(after)
    if rational(before) is None or value is None:
        return Step(fact, "algebra", Message("algebra"))
    return Step(fact, "arithmetic", with_rounding(Message("arithmetic"), after))


def with_rounding(reason: Message, result: Term) -> Message:
    """The reason, with a decimal beside a fraction that is hard to picture."""
    if isinstance(result, Over) and (value := rational(result)) and value.denominator > 12:
        return Message("{0}; ≈ {1}", reason, rounded(value))
    return reason


def _gives_value(fact: Term) -> bool:
    return fact.head == "=" and any(isinstance(side, Density) for side in fact.args)


def worked_out(term: Term, scope: Scope) -> list[Step]:
    """The step, if it takes one, to a single number of the author's kind or a tidy formula."""
    value = rational(term)
    # The stated values must not be read backwards, into the probabilities that they replaced.
    plain = Scope(scope.assumptions, [fact for fact in scope.facts if not _gives_value(fact)])
    result = simplified(term, plain) if value is None else number(value, [term])
    return [] if result == term else [computed(term, result, scope)]
