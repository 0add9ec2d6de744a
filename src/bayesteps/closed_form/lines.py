"""Printed lines that every closed form has, and why a closed form may not be found."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from bayesteps.algebra import positive
from bayesteps.assumptions import Scope, free_of
from bayesteps.closed_form.formulas.answers import neat
from bayesteps.closed_form.formulas.forms import forms
from bayesteps.closed_form.formulas.monomials import product
from bayesteps.kernel import Fact, structure
from bayesteps.kernel.abstract.monotone import proportional
from bayesteps.kernel.calculus.supports import formula
from bayesteps.proof import Step, Undecided
from bayesteps.terms import (
    ONE,
    Group,
    Message,
    Over,
    Path,
    Power,
    Product,
    Proportional,
    Term,
    Times,
    equal,
    flattened,
    fraction,
    replace_at,
)

Closer = Callable[[Term, Scope], tuple[Step, ...]]  # the lines from a term to its closed form


class Provided(Undecided):
    """There is a closed form only where these conditions hold, and they were not assumed."""

    def __init__(self, what: Term | Message, conditions: Iterable[Term]) -> None:
        self.conditions = tuple(conditions)
        super().__init__(Message("{0} needs {1}, which was not assumed", what, self.conditions))


class Diverges(Undecided):
    def __init__(self, total: Term) -> None:
        super().__init__(Message("{0} diverges", total))


def linked(scope: Scope, *facts: Fact) -> Fact:
    if len(facts) == 1:
        return facts[0]
    return structure.chain(structure.joined(*[fact.statement for fact in facts]), scope, *facts)


def reversed_fact(fact: Fact) -> Fact:
    left, right, *varying = fact.statement.args
    return structure.converse(fact.statement.with_args(right, left, *varying), fact.scope, fact)


def scaled(before: Term, factor: Term, after: Term, varying: Iterable[Term], scope: Scope) -> Fact:
    """before ∝ after, where before = factor × after on one support."""
    middle = Times(factor, after)
    ratio = proportional(Proportional(middle, after, Group(*varying)), scope, factor)
    return linked(scope, formula(equal(before, middle), scope), ratio)


def without_constants(term: Term, x: Term, scope: Scope) -> tuple[Term, Term]:
    """The factors that are free of x, and the others as they were written."""
    if free_of(term, x, scope):
        return term, ONE
    match term:
        case Times():
            parts = [without_constants(factor, x, scope) for factor in term.args]
            return product(*[a for a, _ in parts]), product(*[b for _, b in parts])
        case Over(above, below):
            (a, b), (c, d) = (without_constants(part, x, scope) for part in (above, below))
            return fraction([a], [c] * (c != ONE)), fraction([b], [d] * (d != ONE))
        case Power(Times() | Over() as base, order) if free_of(order, x, scope):  # √(2π v)
            constant, rest = without_constants(base, x, scope)
            if constant != ONE and positive(constant, scope):
                return term.with_args(constant, order), term.with_args(rest, order)
        case Product(index, first, last, body) if free_of(first + last, x, scope):
            constant, rest = without_constants(body, x, scope)
            if constant != ONE:
                return Product(index, first, last, constant), term.with_args(
                    index, first, last, rest
                )
    return ONE, term


def simplification(term: Term, scope: Scope) -> tuple[Step, ...]:
    """A line that tidies the term, unless it is tidy."""
    short = neat(term, forms(scope))
    if short == term:
        return ()
    return (Step(formula(equal(term, short), scope), "algebra", Message("simplify")),)


def rewritten(whole: Term, changes: Iterable[tuple[Path, Fact]], scope: Scope) -> tuple[Fact, Term]:
    """Equalities put in at several places. The fact drops needless brackets; the term does not."""
    facts = []
    if (flat := flattened(whole)) != whole:
        facts.append(structure.notation(equal(flat, whole), scope))
    for path, fact in changes:
        before, whole = whole, replace_at(whole, path, fact.statement.args[1])
        if whole != before:
            facts.append(structure.congruence(equal(before, whole), scope, fact))
    if (flat := flattened(whole)) != whole or not facts:
        facts.append(structure.notation(equal(whole, flat), scope))
    return linked(scope, *facts), whole


def at(whole: Term, path: Path, steps: Iterable[Step], scope: Scope) -> list[Step]:
    """The lines of a part, as lines of the whole."""
    found = []
    for step in steps:
        fact, whole = rewritten(whole, [(path, step.fact)], scope)
        found.append(replace(step, fact=fact))
    return found
