"""The laws of a problem as one model, and what they imply of its symbols."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from itertools import product
from typing import cast

from bayesteps.assumptions.assumptions import Assumptions, core, own_values, remembered
from bayesteps.assumptions.coverage import covers_cases, covers_members
from bayesteps.assumptions.shapes import SCALAR, shapes_of, sized
from bayesteps.assumptions.stated import StatedLaw, free_values, is_counted, random_values, read_law
from bayesteps.errors import ModelError
from bayesteps.families import FAMILIES
from bayesteps.families.formulas import count
from bayesteps.terms import (
    ONE,
    ZERO,
    Average,
    Binder,
    Block,
    Call,
    Counted,
    Definition,
    Distributed,
    ForEach,
    Indexed,
    LawDensity,
    Member,
    Minus,
    Number,
    Plus,
    Power,
    Random,
    Relation,
    Sum,
    Takes,
    Term,
    Times,
    Variable,
    base_of,
    equal,
    fraction_parts,
    own_value,
    substitute,
    variable_of,
)

_PIECEWISE = ("indicator", "max", "min")  # which can give a continuous variable an atom


@remembered
def stated_laws(assumptions: Assumptions) -> tuple[StatedLaw, ...]:
    """The laws in the author's order. Raises `ModelError` unless they make a model."""
    if not assumptions.laws:
        return ()
    laws = tuple(read_law(statement, assumptions) for statement in assumptions.laws)
    _require_one_each(laws)
    _require_acyclic(laws)
    return tuple(_within_constraints(law, laws, assumptions) if law.weight else law for law in laws)


def _within_constraints(
    weight: StatedLaw, laws: tuple[StatedLaw, ...], assumptions: Assumptions
) -> StatedLaw:
    """p(λ) ∝ 1/λ, with no range, is meant for the values that make sense as a parameter."""
    allowed = [c for law in laws for c in map(law.for_each, law.constraints)]
    allowed += [fact for fact in assumptions.facts if core(fact).head != "="]
    allowed = [c for c in allowed if isinstance(c, Relation)]
    implied = [
        Relation({"≥": ">", "≤": "<"}.get(condition.head, condition.head), *condition.args)
        for value in (item.args[1] for item in weight.density.targets)
        if not any(base_of(value) in condition.symbols for condition in weight.support)
        for condition in _about(value, allowed, value, assumptions)
        if value in condition.args
    ]
    if any(map(is_counted, implied)):
        return weight
    return replace(weight, support=weight.support + tuple(dict.fromkeys(implied)))


@remembered
def laws_of(assumptions: Assumptions, variable: Term) -> tuple[StatedLaw, ...]:
    """The laws, under any distribution, of a random variable or of the sequence that it is in."""
    return tuple(law for law in stated_laws(assumptions) if base_of(variable) in law.variables)


def defined_by(assumptions: Assumptions, variable: Term) -> Term | None:
    """The formula for a random variable that is a function of others, as in y := √x."""
    for definition in assumptions.definitions:
        match definition:
            case Definition(Variable() as label, body) if variable_of(label) == variable:
                return body
    return None


def kind_of(assumptions: Assumptions, variable: Term) -> str | None:
    """Whether its law, its definition or else the notation makes it discrete or continuous.

    A function of a continuous variable has a density only where a change of variables shows it.
    """
    if laws := laws_of(assumptions, variable):
        return "discrete" if laws[0].discrete else "continuous"
    if (body := defined_by(assumptions, variable)) is not None:
        sources = [laws_of(assumptions, v.variable) for v in random_values(assumptions, body)]
        flat = any(isinstance(n, Call) and n.head in _PIECEWISE for n in body.walk())
        if sources and all(sources) and not flat:
            return "discrete" if all(laws[0].discrete for laws in sources) else "continuous"
    return assumptions.declared_kind(variable)


@remembered
def ancestors(assumptions: Assumptions, variable: Term) -> frozenset[Term]:
    """Its parents, their parents, and so on, with each sequence as one node."""
    found: set[Term] = set()
    waiting = [base_of(variable)]
    while waiting:
        node = waiting.pop()
        parents = {parent for law in laws_of(assumptions, node) for parent in law.parents}
        if (body := defined_by(assumptions, node)) is not None:
            parents |= {base_of(item.variable) for item in random_values(assumptions, body)}
        waiting += parents - found
        found |= parents
    return frozenset(found)


def _require_one_each(laws: tuple[StatedLaw, ...]) -> None:
    for position, law in enumerate(laws):
        for other in laws[:position]:
            cases = law.partial and other.partial and law.density != other.density
            if law.density.head == other.density.head and not cases and _overlap(law, other):
                raise ModelError(
                    f"{other.statement} and {law.statement} give one variable two laws"
                )


def _overlap(law: StatedLaw, other: StatedLaw) -> bool:
    """Whether two laws share a variable, or a member at the end of a range."""

    def ends(stated: StatedLaw) -> set[Term]:
        limits = [{r.at: r.first for r in stated.ranges}, {r.at: r.last for r in stated.ranges}]
        variables = [item.args[0] for item in stated.density.targets]
        return {substitute(v, {**limit}) for v in variables for limit in limits}

    return not ends(law).isdisjoint(ends(other))


def _require_acyclic(laws: tuple[StatedLaw, ...]) -> None:
    """Members are nodes as they are written, so x_t may depend on x_{t-1}."""
    sorter: TopologicalSorter[tuple[str, Term]] = TopologicalSorter()
    statements: dict[tuple[str, Term], Term] = {}
    for law in laws:
        head = law.density.head
        given = [(head, item.variable) for item in law.density.given if isinstance(item, Takes)]
        for node in [(head, item.args[0]) for item in law.density.targets]:
            statements[node] = law.statement
            sorter.add(node, *given)
        if law.law is not None and law.takes.value in set(free_values(law.law)):
            raise ModelError(f"{law.statement} makes {law.takes.value} depend on itself")
    try:
        sorter.prepare()
    except CycleError as error:
        cycle = "; ".join(str(statements[node]) for node in error.args[1][1:])
        raise ModelError(f"the model is cyclic: {cycle}") from None


def law_facts(assumptions: Assumptions, claims: tuple[Term, ...]) -> tuple[Term, ...]:
    """What the laws imply of the free symbols: constraints, and values within their supports."""
    laws = stated_laws(assumptions)
    facts: list[Term] = [r.first <= r.last for law in laws for r in law.ranges if r.first == ONE]
    for law in laws:
        facts += map(law.for_each, _constraints(assumptions, law))
        rivals = laws_of(assumptions, law.takes.variable)
        alike = all(
            law.density.head == other.density.head and not other.partial for other in rivals
        )
        if alike or len(rivals) == 1 and covers_cases(assumptions, rivals, laws):
            facts += map(law.for_each, _bounds(assumptions, law))
    for takes in (takes for claim in claims if laws for takes in own_values(claim)):
        if laws_of(assumptions, takes.variable) or _is_count(assumptions, takes.variable):
            facts += range_of(assumptions, takes)
    facts += shapes_of(assumptions).dimensions if laws else []
    return (
        *facts,
        *written_constraints(assumptions),
        *counts(assumptions),
        *claimed_constraints(assumptions),
    )


def written_constraints(assumptions: Assumptions) -> list[Term]:
    """A claim that writes N(x | m, v) speaks only of a positive v, unless a model must show it."""
    claims = () if assumptions.laws else assumptions.claims
    return [condition for claim in claims for condition in _of_densities(claim, assumptions)]


def _of_densities(term: Term, assumptions: Assumptions) -> Iterator[Term]:
    if LawDensity not in term.kinds:
        return
    if isinstance(term, LawDensity) and (family := FAMILIES.get(term.law.head)):
        if len(term.law.args) == len(family.parameters):
            family, parameters = sized(term, shapes_of(assumptions))
            yield from (c for c in family.constraints(*parameters) if c.symbols)
        return
    for condition in (c for arg in term.args for c in _of_densities(arg, assumptions)):
        if not isinstance(term, Binder) or condition.symbols.isdisjoint(map(base_of, term.bound)):
            yield condition
        elif isinstance(term, Counted):
            yield ForEach(*term.args[:3], condition)


def counts(assumptions: Assumptions) -> list[Term]:
    """A vector that is defined entry by entry stays a symbol, so its definition is a fact."""
    shapes = shapes_of(assumptions)
    found: list[Term] = [
        each.with_args(*each.args[:3], equal(*each.body.args))
        for each in assumptions.definitions
        if isinstance(each, ForEach) and isinstance(each.body, Definition)
        if isinstance(label := each.body.label, Member) and shapes.has_arrays(label.base)
    ]
    for fact in found:  # the symbol would be taken for a constant where what it counts varies
        label, body = fact.args[-1].args
        for node in (node for claim in assumptions.claims for node in claim.walk()):
            if not isinstance(node, Binder) or isinstance(node, Counted):
                continue
            varies = isinstance(node, Average) or body.symbols & {*map(base_of, node.bound)}
            if varies and base_of(label) in node.body.symbols:
                raise ModelError(f"{node} varies {base_of(label)}; write it for {label} instead")
    return found


def claimed_constraints(assumptions: Assumptions) -> list[Term]:
    """A claim that y := A x is Gaussian speaks only of an A that leaves y a density."""
    return [
        Relation("≻", claim.law.args[-1], ZERO)
        for claim in assumptions.claims
        if isinstance(claim, Distributed) and claim.law.head == "Normal"
        if shapes_of(assumptions).has_arrays(claim.law)
        if all(defined_by(assumptions, item.args[0]) is not None for item in claim.density.targets)
    ]


@remembered
def _constraints(assumptions: Assumptions, law: StatedLaw) -> tuple[Term, ...]:
    """Its constraints, and what they say of a lone factor: κ > 0 from 1/(κ τ) > 0 and τ > 0."""
    known = [c for other in stated_laws(assumptions) for c in other.support]
    known += [fact for fact in assumptions.facts if not isinstance(fact, ForEach)]
    known += [core(fact) for fact in assumptions.facts if law.for_each(core(fact)) == fact]
    above_zero = {c.args[0] for c in known if c.head == ">" and c.args[1] == ZERO}
    above_zero |= {c.args[1] for c in known if c.head == "<" and c.args[0] == ZERO}
    found = [c for c in law.constraints if c.symbols]
    for constraint in law.constraints:
        if constraint.head in (">", "≥") and constraint.args[1] == ZERO:
            above, below = fraction_parts(constraint.args[0])
            rest = [f for f in above + below if f not in above_zero and not _is_positive_number(f)]
            if len(rest) == 1 and rest[0].symbols:
                found.append(constraint.with_args(rest[0], ZERO))
        elif constraint.head == "≻":
            found += _of_multiple(constraint.args[0], known, assumptions)
    return tuple(dict.fromkeys(found))


def _of_multiple(matrix: Term, known: list[Term], assumptions: Assumptions) -> list[Term]:
    """If c M is definite, or its inverse is, then c > 0 just where M is definite."""
    match matrix:
        case Power(base, exponent) if exponent == -ONE:
            return _of_multiple(base, known, assumptions)
        case Times(args=(number, other)) if shapes_of(assumptions).of(number) == SCALAR:
            both: list[Term] = [number > ZERO, Relation("≻", other, ZERO)]
            return both if any(fact in known for fact in both) else []
    return []


def _is_positive_number(term: Term) -> bool:
    return isinstance(term, Number) and term.value > 0


@remembered
def range_of(assumptions: Assumptions, takes: Takes) -> tuple[Term, ...]:
    """What holds of a value that a sum, an integral or a maximum runs over.

    Nothing here mentions another random variable: x | θ ~ U(0, θ) ranges over x ≥ 0.
    """
    if not assumptions.laws:
        return _stated_range(assumptions, takes) if assumptions.facts else ()
    if laws := laws_of(assumptions, takes.variable):
        part = takes.variable
        whole = not isinstance(part, Indexed) or covers_members(assumptions, laws, part)
        if not (whole and covers_cases(assumptions, laws, stated_laws(assumptions))):
            return ()
        first, *others = [_own_range(assumptions, law, takes) for law in laws]
        return tuple(c for c in first if all(c in other for other in others))
    if not isinstance(takes.variable, Random):
        return ()
    if _is_count(assumptions, takes.variable):
        signed = Minus in cast(Term, defined_by(assumptions, takes.variable)).kinds
        return count(takes.value)[: 1 if signed else 2]
    children = [law for law in stated_laws(assumptions) if takes.variable in law.parents]
    found: list[Term] = []
    for law in children:
        for parent in own_values(law.density.args[1]) if not law.partial else ():
            if parent.variable == takes.variable:
                domain = [fact for fact in assumptions.facts if core(fact).head != "="]
                stated = [*map(law.for_each, _constraints(assumptions, law)), *domain]
                found += _about(parent.value, stated, takes.value, assumptions)
    return tuple(dict.fromkeys(found))


def _stated_range(assumptions: Assumptions, takes: Takes) -> tuple[Term, ...]:
    """X > 0 is the range of X where no claim has a free value of X for it to be about."""
    symbol = own_value(takes.variable).value
    if not isinstance(symbol, Variable) or any(symbol in c.symbols for c in assumptions.claims):
        return ()
    bounds = [fact for fact in assumptions.facts if core(fact).head in ("<", "≤", ">", "≥")]
    return tuple(_about(symbol, bounds, takes.value, assumptions))


def _is_count(assumptions: Assumptions, variable: Term) -> bool:
    """Whether it is defined as a sum or difference of variables that are whole numbers."""

    def whole(term: Term) -> bool:
        if isinstance(term, Plus | Minus | Times | Sum):
            return all(map(whole, term.args[-1:] if isinstance(term, Sum) else term.args))
        if isinstance(base_of(term), Variable):
            laws = laws_of(assumptions, variable_of(term))
            return bool(laws) and all(
                law.discrete and law.law and not law.multivariate for law in laws
            )
        return isinstance(term, Number) and term.value.denominator == 1

    body = defined_by(assumptions, variable)
    return body is not None and whole(body)


def _bounds(assumptions: Assumptions, law: StatedLaw) -> list[Term]:
    """Its support, and what follows through a parent's: x > 0 from x > θ and θ > 0."""
    found, orders = list(law.support), _orders(law.support)
    joint = [item.args[1] for item in law.density.targets] if law.variables[1:] else []
    for (low, middle, strict), (lower, high, firm) in product(orders, repeat=2):
        if middle == lower and middle in joint:  # y > 0 from 0 < x < y
            found.append(Relation("<" if strict or firm else "≤", low, high))
    for parent in own_values(law.density.args[1]):
        direct = isinstance(parent.variable, Random) and laws_of(assumptions, parent.variable)
        beyond = range_of(assumptions, parent) if direct else ()
        for low, high, strict in orders:
            for lower, higher, firm in _orders(beyond):
                if (low, high) == (parent.value, law.takes.value) and higher == low:
                    found.append(Relation(">" if strict or firm else "≥", high, lower))
                elif (low, high) == (law.takes.value, parent.value) and lower == high:
                    found.append(Relation("<" if strict or firm else "≤", low, higher))
    return found


def _orders(conditions: Iterable[Term]) -> list[tuple[Term, Term, bool]]:
    """Each inequality as its smaller side, its larger side, and whether it is strict."""
    found = [c for c in conditions if isinstance(c, Relation) and c.head in "<≤>≥"]
    return [
        (c.left, c.right, c.head == "<") if c.head in "<≤" else (c.right, c.left, c.head == ">")
        for c in found
    ]


def _own_range(assumptions: Assumptions, law: StatedLaw, takes: Takes) -> list[Term]:
    own, variable = law.takes, takes.variable
    for target in law.density.targets if not law.ranges else ():
        if target.args[0] == variable:
            return _about(target.args[1], _bounds(assumptions, law), takes.value, assumptions)
    if not (isinstance(own.variable, Member) and isinstance(variable, Indexed)):
        return []
    if len(law.ranges) != 1 or own.variable.index != law.ranges[0].at:
        return []
    index = law.ranges[0].at
    if isinstance(variable, Member):
        found = _about(own.value, _bounds(assumptions, law), own.value, assumptions)
        return [substitute(c, {own.value: takes.value, index: variable.index}) for c in found]
    if not isinstance(takes.value, Block) or index in takes.symbols:
        return []
    found = _about(
        own.value, _bounds(assumptions, law), Member(takes.value.base, index), assumptions
    )
    return [ForEach(index, variable.first, variable.last, c) for c in found]


def _about(
    symbol: Term, statements: Iterable[Term], value: Term, assumptions: Assumptions
) -> list[Term]:
    """The statements that are about this random variable and no other, at the value."""

    def whole(part: Term) -> Term:  # the entries of a vector
        return symbol if base_of(part) == symbol else part

    return [
        substitute(statement, {symbol: value})
        for statement in statements
        if symbol in (values := set(map(whole, free_values(statement))))
        if all(base_of(variable_of(v)) not in assumptions.variables for v in values - {symbol})
    ]
