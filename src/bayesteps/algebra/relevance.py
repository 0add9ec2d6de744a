"""Which facts are worth reading for a question. Leaving one out only weakens what can be shown.

A scope says of every factor beside a place that it is not zero. Most of those factors are long,
and bear only on a question that has sums or densities itself.
"""

from collections.abc import Iterator

from bayesteps.algebra.support import factors, is_met, known
from bayesteps.assumptions import Scope, remembered
from bayesteps.terms import (
    ZERO,
    Density,
    Every,
    ForEach,
    Implies,
    Integral,
    Number,
    Over,
    Plus,
    Product,
    Relation,
    Sum,
    Term,
    Times,
    Total,
    all_of,
    conjuncts,
    fraction,
    fraction_parts,
)

Topics = frozenset[type]
_SUMS = frozenset([Total, Sum, Integral, Product])
NUMBERS: Topics = frozenset([Sum])
EVERYTHING = NUMBERS | {Density, Plus}


def topics_of(*terms: Term) -> Topics:
    """`Density`; `Sum` for any sum or product over a range; `Plus` for densities that are added."""
    kinds = frozenset().union(*[term.kinds for term in terms])
    if Density not in kinds:
        return frozenset() if kinds.isdisjoint(_SUMS) else NUMBERS
    averaged = any(hasattr(kind, "weight") for kind in kinds)
    if averaged or not kinds.isdisjoint(_SUMS):
        return EVERYTHING
    return EVERYTHING - {Sum} if Plus in kinds or Relation in kinds else frozenset([Density])


@remembered
def relevant(scope: Scope, topics: Topics) -> tuple[Term, ...]:
    parts = [part for fact in known(scope) for part in _parts(fact, topics, scope)]
    return tuple(dict.fromkeys(parts))


def _parts(fact: Term, topics: Topics, scope: Scope) -> Iterator[Term]:
    match fact:
        case Implies(premise, conclusion):  # `known` has used those that need only mass
            unmet = [part for part in conjuncts(premise) if not is_met(part, scope)]
            if unmet and _bears(conclusion, topics) and not topics_of(*unmet):
                yield Implies(all_of(unmet), conclusion)
        case ForEach() | Every() if Density in fact.kinds:
            pass  # the scope has their instances under a binder
        case Relation("≠" | ">", term, zero) if zero == ZERO and not _bears(term, topics & NUMBERS):
            if fact.head == ">" and _bears(rest := _without_densities(term), topics):
                yield from [rest > ZERO] * (type(rest) is not Number)
                return
            for factor in factors(term):
                whole = not isinstance(factor, Density | Number | Times | Over)
                yield from [Relation("≠", factor, ZERO)] if whole and _bears(factor, topics) else []
        case _:
            yield fact


def _bears(term: Term, topics: Topics) -> bool:
    return topics_of(term) <= topics


def _without_densities(term: Term) -> Term:
    """A product that is positive is so without its densities, which `has_mass` reads."""
    above, below = ([f for f in side if type(f) is not Density] for side in fraction_parts(term))
    return fraction(above, below)
