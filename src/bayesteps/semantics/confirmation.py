"""The last word on a world: whether it meets every assumption. The search is not trusted."""

from collections.abc import Iterator

from bayesteps import terms
from bayesteps.semantics.arithmetic import Unsure
from bayesteps.semantics.evaluator import Key, Point
from bayesteps.semantics.problem import Instance, Unrolling, is_random
from bayesteps.semantics.world import World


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
    x ≠ x' speak of values only.
    """
    found = {key: key for key in fact.keys if is_random(key)}
    values = {key: unrolling.owners[key] for key in fact.keys if key in unrolling.owners}
    if len(set(values.values())) == len(values) and not found and not pinned(fact, unrolling):
        return values
    return found


def _points(
    instance: Instance, unrolling: Unrolling, world: World, point: Point
) -> Iterator[Point]:
    """Every point at which the statement must hold."""
    if not is_fact(instance):
        yield point
    elif terms.Apply in instance.statement.kinds:
        yield from _at_every_call(instance, unrolling, point)
    else:
        if not any(map(is_random, instance.keys)):
            yield point
        if about := subjects(instance, unrolling):
            positions = tuple(world.positions[variable] for variable in about.values())
            sites = [world.sites[position] for position in positions]
            ties = len(sites) > 1 and instance.statement.head == "="
            if ties and not all(site.discrete for site in sites):
                raise Unsure  # a change of variables has a Jacobian, which cells do not show
            for distribution in world.tables:
                for outcome in world.marginal(distribution, positions):
                    states = [site.states[at] for site, at in zip(sites, outcome, strict=True)]
                    yield point | dict(zip(about, states, strict=True))


def _at_every_call(fact: Instance, unrolling: Unrolling, point: Point) -> Iterator[Point]:
    """A fact such as f(x) > 0, at all the arguments at which its functions were evaluated."""
    evaluator = unrolling.problem.evaluator
    uses = [node for node in fact.statement.walk() if isinstance(node, terms.Apply)]
    arguments = {use.args[1].args + use.args[2].args for use in uses}
    if len(arguments) > 1:
        raise Unsure
    keys = [key for argument in arguments.pop() for key in evaluator.keys(argument, point)]
    names = [name for use in uses for name in evaluator.keys(use.function, point)]
    for name, values in list(evaluator.calls):
        if name in names:
            if len(values) != len(keys):
                raise Unsure
            yield point | dict(zip(keys, values, strict=True))
