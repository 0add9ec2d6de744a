"""A joint density that is a product of functions, each of a few of its variables.

Its graph has a child for each factor, which is always observed. An open path then runs through
factors and through variables that are not given, as it does in the undirected graph.
"""

from collections.abc import Iterator

from bayesteps.assumptions import Assumptions, core, own_values
from bayesteps.assumptions.laws import StatedLaw, stated_laws
from bayesteps.independence.cells import Part
from bayesteps.independence.separation import Factorization, Family
from bayesteps.terms import (
    EULER,
    Apply,
    Minus,
    Over,
    Plus,
    Power,
    Proportional,
    Term,
    Times,
    Variable,
    fraction_parts,
)


def undirected_models(assumptions: Assumptions) -> Iterator[Factorization]:
    for law in filter(_is_general, stated_laws(assumptions)):
        parts = {x.value: Part(x.variable.head) for x in own_values(law.density)}
        given = {item.args[1] for item in law.density.given}
        terms = (*_potentials(law.formula), *law.support, *assumptions.facts, *parts)
        cliques = [
            [part for x, part in parts.items() if x in term.symbols | given] for term in terms
        ]
        families = [Family(Part(("factor", at)), (*clique,)) for at, clique in enumerate(cliques)]
        known, observed = (*parts.values(),), tuple(family.child for family in families)
        yield Factorization(law.density.head, (law.statement,), (*families,), known, (), observed)


def _is_general(law: StatedLaw) -> bool:
    """Whether it holds at all values of single variables. A plain weight may be improper."""
    items, statement = law.density.arguments, core(law.statement)
    if own_values(law.density) != items or not all(type(x.args[1]) is Variable for x in items):
        return False
    if isinstance(statement, Proportional) and (
        statement.varying or Apply not in law.formula.kinds
    ):
        return False
    distinct = len({item.args[0] for item in items}) == len(items)
    return distinct and len(law.density.targets) > 1 and not (law.ranges or law.multivariate)


def _potentials(term: Term) -> list[Term]:
    """Parts of a formula, such that it is a product of functions of them."""
    if isinstance(term, Times | Over):
        return [part for side in fraction_parts(term) for f in side for part in _potentials(f)]
    if isinstance(term, Power) and term.base == EULER:
        return _summands(term.exponent)
    return [term]


def _summands(term: Term) -> list[Term]:
    if isinstance(term, Plus | Minus):
        return [part for arg in term.args for part in _summands(arg)]
    return [term]
