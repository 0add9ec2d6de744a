"""The graphs that the assumptions give: from products of conditionals, and from stated laws."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from itertools import combinations

from bayesteps.assumptions import Assumptions, core, remembered
from bayesteps.assumptions.indices import Bounds, Span
from bayesteps.assumptions.laws import StatedLaw, stated_laws
from bayesteps.assumptions.stated import random_values
from bayesteps.errors import ModelError
from bayesteps.independence.cells import HERE, PLATE, Part, covered
from bayesteps.independence.cycles import cycle
from bayesteps.independence.separation import Factor, Factorization, families_of
from bayesteps.terms import (
    Definition,
    Density,
    Every,
    Indexed,
    Named,
    Product,
    Random,
    Relation,
    Takes,
    Term,
    Times,
    Variable,
    base_of,
    own_value,
    unfolded,
    variable_of,
)


class _Unread(Exception):
    """A statement that may be sound, but is not of a form that gives a graph here."""


@remembered
def factorizations(assumptions: Assumptions) -> tuple[Factorization, ...]:
    """Raises `ModelError` for a product of conditionals that is not a factorization."""
    products: dict[Term, tuple[Factor, list[Factor]]] = {}
    for statement in assumptions.constraints:
        try:
            products[statement] = _read_product(statement)
        except _Unread:
            continue
    if not products and not assumptions.laws:
        return ()
    bounds = Bounds.of(assumptions.facts)
    models = [_of_product(statement, products, bounds) for statement in products]
    laws = stated_laws(assumptions)
    for head in dict.fromkeys(law.density.head for law in laws):
        try:
            models.append(
                _of_laws([w for w in laws if w.density.head == head], assumptions, bounds)
            )
        except _Unread:
            continue
    return tuple(_on_its_context(model, models, bounds) for model in models)


def _read_product(statement: Term) -> tuple[Factor, list[Factor]]:
    """The joint density and its factors."""
    body = statement.body if isinstance(statement, Every) else None
    if not (isinstance(body, Relation) and body.head == "="):
        raise _Unread
    joint, product = sorted(unfolded(body, Named).args, key=lambda s: not isinstance(s, Density))
    if not (isinstance(joint, Density) and isinstance(product, Times | Product)):
        raise _Unread
    values: dict[Term, Term] = {}
    for item in (node for node in joint.walk() if isinstance(node, Takes)):
        values[base_of(item.variable)] = base_of(item.value)
    generic = {base_of(item.value) for item in statement.args[0].args if isinstance(item, Takes)}
    if len(set(values.values())) < len(values):
        raise _Unread

    def factor(density: Term, plate: Product | None) -> Factor:
        if not isinstance(density, Density) or density.head != joint.head:
            raise _Unread
        for item in density.arguments:
            if not isinstance(item, Takes) or item.variable.args[1:] != item.value.args[1:]:
                raise _Unread
            value = base_of(item.value)
            if value not in generic or values.setdefault(base_of(item.variable), value) != value:
                raise _Unread
            if not generic.isdisjoint(item.variable.symbols):
                raise _Unread
        targets, given = ([item.args[0] for item in side.args] for side in density.args)
        return _factor(targets, given, None if plate is None else plate.args[:3])

    def factors(term: Term, plate: Product | None) -> Iterator[Factor]:
        if isinstance(term, Times):
            yield from (found for arg in term.args for found in factors(arg, plate))
        elif isinstance(term, Product) and plate is None:
            yield from factors(term.body, term)
        else:
            yield factor(term, plate)

    whole = factor(joint, None)
    spans = [part.span for part in whole.targets]
    if len(spans) < 2 and all(span is None or span.first == span.last for span in spans):
        raise _Unread
    return whole, list(factors(product, None))


def _factor(targets: list[Term], given: list[Term], plate: tuple[Term, ...] | None) -> Factor:
    def parts(variables: list[Term]) -> tuple[Part, ...]:
        found = [part for variable in variables if (part := Part.of(variable)) is not None]
        if len(found) < len(variables):
            raise _Unread
        return tuple(part if plate is None else part.at(plate[0].head, HERE) for part in found)

    factor = Factor(parts(targets), parts(given), None if plate is None else Span.of(*plate[1:]))
    if plate is not None:
        spans = [part.span for part in factor.targets + factor.parents if part.span is not None]
        if factor.plate is None or any(abs(end.slope(PLATE)) > 1 for s in spans for end in s):
            raise _Unread
        for _, span in factor.targets:
            if span is None or span.first != span.last or not span.first.slope(PLATE):
                raise _Unread
    return factor


def _of_product(
    statement: Term, products: dict[Term, tuple[Factor, list[Factor]]], bounds: Bounds
) -> Factorization:
    joint, factors = products[statement]
    equation = statement.args[-1]
    head = _head(statement)
    known = joint.targets + joint.parents
    model = Factorization(
        head, (statement,), (*families_of(factors, statement),), known, joint.parents
    )
    if fault := _fault(joint, factors, bounds) or cycle(model, bounds):
        raise ModelError(f"{equation} is not a factorization: {fault}")
    for other, (inner, finer) in products.items():
        # A factor that has a factorization of its own is replaced by that.
        same = [
            f for f in factors if f.plate is None and [*map(set, f[:2])] == [*map(set, inner[:2])]
        ]
        if same and other != statement and _head(other) == head:
            factors = [f for f in factors if f not in same] + finer
            model = replace(
                model,
                statements=(*model.statements, other),
                families=(*families_of(factors, statement),),
            )
    return model


def _head(statement: Term) -> str:
    return next(node.head for node in core(statement).walk() if isinstance(node, Density))


def _fault(joint: Factor, factors: list[Factor], bounds: Bounds) -> str | None:
    targets = [part for factor in factors for part in factor.swept(factor.targets)]
    named, wanted = _by_name(targets), _by_name(joint.targets)
    known = _by_name(joint.targets + joint.parents)
    if (name := _repeated([*targets, *joint.parents], bounds)) is not None:
        return f"{Random(name)} is left of the bar in two factors, or is also given"
    for part in joint.targets:
        if not covered(part, named.get(part.name, ()), bounds):
            return f"no factor has all of {part.variable} left of its bar"
    for part in targets:
        if not covered(part, wanted.get(part.name, ()), bounds):
            return f"{part.variable} is not all left of the bar in the joint density"
    for factor in factors:
        inside = bounds if factor.plate is None else bounds.given(*factor.plate.holding(HERE))
        for part, whole in zip(factor.parents, factor.swept(factor.parents), strict=True):
            if not covered(part, known.get(part.name, ()), inside):
                return f"it conditions on {whole.variable}, which is not all in the joint density"
    return None


def _by_name(parts: Iterable[Part]) -> dict[Hashable, list[Part]]:
    found: dict[Hashable, list[Part]] = {}
    for part in parts:
        found.setdefault(part.name, []).append(part)
    return found


def _repeated(parts: list[Part], bounds: Bounds) -> Hashable | None:
    for name, alike in _by_name(parts).items():
        for (_, one), (_, other) in combinations(alike, 2):
            if one is None or other is None or not bounds.disjoint(one, other):
                return name
    return None


def _of_laws(laws: list[StatedLaw], assumptions: Assumptions, bounds: Bounds) -> Factorization:
    """Each law lists all the parents of its variable. A parent with no law is a fixed parameter."""
    values = {own_value(variable).value for variable in assumptions.variables}
    stated: dict[tuple[object, ...], list[Term]] = {}
    for law in laws:  # the cases of one law are one factor
        if len(law.ranges) > 1:
            raise _Unread
        targets = tuple(item.args[0] for item in law.density.targets)
        stated.setdefault((targets, *law.ranges), []).extend(law.density.given)
    for definition in assumptions.definitions:  # y := x + z is a law too
        label = core(definition).args[0]
        if base_of(label) in values:
            if not isinstance(definition, Definition) or not isinstance(label, Variable):
                raise _Unread
            stated[((variable_of(label),),)] = [*random_values(assumptions, definition.body)]
    factors = [
        _factor([*targets], _variables_in(given, values), plate[0] if plate else None)  # type: ignore
        for (targets, *plate), given in stated.items()
    ]
    targets = [part for factor in factors for part in factor.swept(factor.targets)]
    named = _by_name(targets)
    members = [p for f in factors for p in f.swept(f.parents) if p.span is not None]
    every = _by_name(dict.fromkeys(targets + members))
    # A sequence that is named whole, as a parent or by its law, stands for all its members.
    for at, factor in enumerate(factors):
        if any(p.span is not None and Part(p.name) in factor.targets for p in factor.parents):
            raise _Unread  # the law of a whole sequence, in terms of its members
        wide = [
            every.get(p.name, [p]) if p.span is None or Part(p.name) in targets else [p]
            for p in factor.parents
        ]
        factors[at] = factor._replace(parents=tuple(part for parts in wide for part in parts))
    parents = dict.fromkeys(part for factor in factors for part in factor.swept(factor.parents))
    context = tuple(p for p in parents if not covered(p, named.get(p.name, ()), bounds))
    statements = tuple(law.statement for law in laws)
    families = (*families_of(factors, "laws"),)
    model = Factorization(laws[0].density.head, statements, families, (*targets, *context), context)
    if _repeated(targets, bounds) is not None or not _are_fixed(context, factors, assumptions):
        raise _Unread
    if fault := cycle(model, bounds):
        raise ModelError(f"{'; '.join(map(str, statements))} is not a model: {fault}")
    return model


def _variables_in(arguments: Iterable[Term], values: set[Term]) -> list[Term]:
    """A member at a random index, such as μ_z, stands for its whole sequence."""
    found: list[Term] = []
    for item in arguments:
        variable = item.variable if isinstance(item, Takes) else item
        plain = Part.of(variable) is not None and values.isdisjoint(variable.symbols)
        found += [variable] if plain else [n for n in variable.walk() if isinstance(n, Random)]
        if not plain and not isinstance(variable, Indexed | Relation):
            raise _Unread
    return found


def _are_fixed(context: tuple[Part, ...], factors: list[Factor], assumptions: Assumptions) -> bool:
    """Whether no other assumption ties the parents without a law to the variables with one."""
    names = {part.name for part in context}
    for factor in factors:  # x_t | x_{t-1} with no range may be meant of x_{t-1} too
        for name, span in factor.targets if factor.plate is None else ():
            if name in names and span is not None and span.first.terms:
                return False
    modelled = {part.name for factor in factors for part in factor.targets}
    for statement in assumptions.constraints + assumptions.facts if names else ():
        found = {node.head for node in statement.walk() if isinstance(node, Random)}
        if found & names and found & modelled and core(statement).head != ">":
            return False
    return True


def _on_its_context(
    model: Factorization, others: list[Factorization], bounds: Bounds
) -> Factorization:
    """p(z | x) with the graph of p(x) beneath it, if that is known."""
    others = [o for o in others if o is not model and o.distribution == model.distribution]
    own = {family.child.name for family in model.families}
    for other in others if model.context else ():
        if all(covered(part, other.known, bounds) for part in model.context):
            below = _on_its_context(other, others, bounds)
            names = {part.name for part in below.context} | {f.child.name for f in below.families}
            if own.isdisjoint(names):
                return replace(
                    model,
                    statements=model.statements + below.statements,
                    families=model.families + below.families,
                    context=below.context,
                )
    return model
