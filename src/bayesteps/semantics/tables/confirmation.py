"""The last word on a world: whether it meets every assumption, and refutes the claim.

The search is not trusted. Where an assumption has two readings, the world must meet both.
"""

from collections.abc import Iterator
from dataclasses import replace

from bayesteps import terms
from bayesteps.assumptions import core
from bayesteps.semantics.arithmetic import Unsure, same
from bayesteps.semantics.evaluator import Key, Point, root_of
from bayesteps.semantics.tables.dependence import is_weighted
from bayesteps.semantics.tables.problem import Instance, Unrolling, is_random
from bayesteps.semantics.tables.world import World

NARROWING = 1024


def refutes(unrolling: Unrolling, world: World, point: Point) -> bool:
    """Whether the claim is false there and the assumptions true. May raise `Unsure`."""
    evaluator, claim = unrolling.problem.evaluator, unrolling.problem.claim
    assert claim is not None
    worlds = [world]
    if world.continuous:
        # Cells approach a true density only as they narrow, and never quite reach a point mass.
        sites = [s._replace(width=s.width / NARROWING) if s.continuous else s for s in world.sites]
        worlds.append(replace(world, sites=tuple(sites)))
    for evaluator.world in worlds:
        if evaluator.holds(claim, point) or not meets(unrolling, evaluator.world, point):
            return False
    strict = [n for n in claim.find(terms.Relation) if n.head in "<>≠" and terms.Density in n.kinds]
    # Positivity is met only once the values left out are given a trace of mass.
    traces = any(site.extent == "part" for site in world.sites) and any(
        is_positivity(instance.statement) for instance in unrolling.assumed
    )
    return not (world.continuous or traces) or not any(
        same(*[evaluator.value(side, point) for side in relation.args]) for relation in strict
    )


def may_be_general(unrolling: Unrolling) -> bool:
    """Whether an assumption may be meant for every value of a symbol, which no table can show.

    That is P(X > t) = exp(-t), with t on both sides, or P(X = k) = 1/6 with k nowhere else.
    """
    everything = unrolling.assumed + ([unrolling.claim] if unrolling.claim else [])
    for instance in unrolling.assumed:
        relation = core(instance.statement)
        if instance.densities and isinstance(relation, terms.Relation):
            inside = {s.name for density, _ in instance.densities for s in density.symbols}
            twice = {s.name for s in relation.left.symbols & relation.right.symbols}
            for key in instance.keys:
                alone = all(key not in other.keys for other in everything if other is not instance)
                if root_of(key) in twice or root_of(key) in inside and alone:
                    return True
    return False


def meets(unrolling: Unrolling, world: World, point: Point) -> bool:
    """Whether the assumptions and the scope's conditions are defined and true there."""
    problem = unrolling.problem
    problem.evaluator.world = problem.lenient.world = world
    try:
        return all(
            problem.lenient.holds(condition, point) for condition in problem.conditions
        ) and all(
            problem.evaluator.holds(instance.statement, at)
            for instance in unrolling.assumed
            for at in _points(instance, unrolling, world, point | instance.indices)
        )
    except (Unsure, KeyError):
        return False


def is_fact(instance: Instance) -> bool:
    return instance.statement.kinds.isdisjoint((terms.Density, terms.Independent))


def pinned(fact: Instance, unrolling: Unrolling) -> tuple[Key, terms.Term] | None:
    """The symbol that a fact such as x = 115 fixes, and what it is fixed to."""
    statement = fact.statement
    if isinstance(statement, terms.Relation) and statement.head == "=" and is_fact(fact):
        for symbol, value in (statement.args, statement.args[::-1]):
            if (
                isinstance(terms.base_of(symbol), terms.Variable)
                and type(symbol) is not terms.Block
            ):
                (key,) = unrolling.problem.evaluator.keys(symbol, fact.indices)
                if not any(is_random(k) or k in unrolling.owners for k in fact.keys if k != key):
                    return key, value
    return None


def subjects(fact: Instance, unrolling: Unrolling) -> dict[Key, Key]:
    """The keys that a fact is about at every outcome, each with its variable.

    x > 0 may speak of one value or of the variable, so it must hold in both senses. x = 115 and
    x ≠ x' speak of values only, unless the claim has the variable without that value, as in E[X].
    """
    found = {key: key for key in fact.keys if is_random(key)}
    values = {key: unrolling.owners[key] for key in fact.keys if key in unrolling.owners}
    claimed = unrolling.claim.keys if unrolling.claim else {}
    averaged = any(owner in claimed and key not in claimed for key, owner in values.items())
    observed = pinned(fact, unrolling) and not averaged
    if len(set(values.values())) == len(values) and not found and not observed:
        return values
    return found


def _points(
    instance: Instance, unrolling: Unrolling, world: World, point: Point
) -> Iterator[Point]:
    """Every point at which the statement must hold."""
    if not is_fact(instance):
        statement, over = instance.statement, []
        while isinstance(statement, terms.Every):
            statement, over = statement.body, [*over, *statement.over]
        for takes in over:
            slots = unrolling.problem.evaluator.slots([takes], point)
            partial = any(site.extent == "part" for _, site in slots)
            if partial and not _holds_without_mass(statement, takes):
                raise Unsure
        yield point
    elif terms.Apply in instance.statement.kinds:
        yield point
        yield from _at_every_call(instance, unrolling, point)
    else:
        if not any(map(is_random, instance.keys)):
            yield point
        if about := subjects(instance, unrolling):
            positions = tuple(world.positions[variable] for variable in about.values())
            sites = [world.sites[position] for position in positions]
            ties = len(sites) > 1 and instance.statement.head == "="
            shown = (
                [unrolling.owners.get(key) for key in unrolling.claim.keys]
                if unrolling.claim
                else []
            )
            if ties and any(s.continuous or s.key in shown and not s.discrete for s in sites):
                raise Unsure  # a change of variables has a Jacobian, which cells do not show
            for distribution in world.tables:
                for outcome in world.marginal(distribution, positions):
                    states = [site.states[at] for site, at in zip(sites, outcome, strict=True)]
                    yield point | dict(zip(about, states, strict=True))


def _holds_without_mass(statement: terms.Term, takes: terms.Takes) -> bool:
    """Whether it can be met at the values that the world leaves out of a variable's range."""
    weighted = [is_weighted(takes, side) for side in statement.args]
    densities = [node for node in statement.walk() if isinstance(node, terms.Density)]
    return (
        statement.head == "=" and all(weighted)
        or is_positivity(statement)  # a trace of mass meets that
        or any(takes in d.given for d in densities) and not any(weighted)
    )  # fmt: skip


def is_positivity(statement: terms.Term) -> bool:
    inner = core(statement)
    strict = inner.head in ("<", ">") and terms.ZERO in inner.args
    return strict and any(isinstance(side, terms.Density) for side in inner.args)


def _at_every_call(fact: Instance, unrolling: Unrolling, point: Point) -> Iterator[Point]:
    """A fact such as f(x) > 0, at all the arguments at which its functions were evaluated."""
    evaluator = unrolling.problem.evaluator
    uses = [node for node in fact.statement.walk() if isinstance(node, terms.Apply)]
    arguments = {use.args[1].args + use.args[2].args for use in uses}
    if len(arguments) > 1:
        raise Unsure
    keys = [key for argument in arguments.pop() for key in evaluator.keys(argument, point)]
    names = [name for use in uses for name in evaluator.keys(use.function, point)]
    for name, values, _ in list(evaluator.calls.values()):
        if name in names:
            if len(values) != len(keys):
                raise Unsure
            yield point | dict(zip(keys, values, strict=True))
