"""A refuting world, written out for a reader."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import product
from math import prod

from bayesteps import terms
from bayesteps.semantics.arithmetic import Unsure, Value, is_exact
from bayesteps.semantics.counterexample import Counterexample, Table
from bayesteps.semantics.evaluator import Key, Point, root_of
from bayesteps.semantics.tables.factors import reduced
from bayesteps.semantics.tables.finite import FiniteEvaluator, best_of
from bayesteps.semantics.tables.problem import Unrolling
from bayesteps.semantics.tables.targets import as_equation
from bayesteps.semantics.tables.world import Site, World
from bayesteps.semantics.writing import named, written
from bayesteps.terms import Message, Term

FULL_TABLE = 32  # a larger table leaves out its rows of probability zero


def exhibit(claim: Term, unrolling: Unrolling, world: World, point: Point) -> Counterexample:
    """Raises `Unsure` if the claim has no two sides to show."""
    evaluator = unrolling.problem.evaluator
    evaluator.world = world
    evaluator.calls.clear()
    part, point = false_part(claim, point, evaluator)
    remarks = [] if part is claim else [Message("the two sides are those of {0}", part)]
    if isinstance(part, terms.Proportional):
        # With several readings all fail, and the first is shown.
        reading = evaluator.readings(part)[0]
        point, *others = evaluator.disproportion(reading, point) or (point,)
        for other in others:
            moved = tuple(
                terms.equal(named(key), written(value))
                for key, value in other.items()
                if value != point.get(key)
            )
            sides = [written(evaluator.value(side, other)) for side in part.args[:2]]
            remarks.append(
                Message("at {0} the sides are {1} and {2}, in another ratio", moved, *sides)
            )
    left, right, exact = _sides(part, point, evaluator)
    left, right = (_in_style(side, unrolling) for side in (left, right))
    shown = [at for at, site in enumerate(world.sites) if len(site.states) > 1 or site.width != 1]
    tables = [_table(name, shown or [0], unrolling, world) for name in world.tables if world.sites]
    at = tuple((named(key), written(value)) for key, value in point.items())
    remarks += _remarks(unrolling, world, tables)
    return Counterexample(at, left, right, exact, tuple(tables), tuple(remarks))


def false_part(statement: Term, point: Point, evaluator: FiniteEvaluator) -> tuple[Term, Point]:
    """The innermost part of a false statement that is false, and where."""
    match statement:
        case terms.Relation() | terms.Proportional():
            return statement, point
        case terms.Independent():
            cases = [(as_equation(statement), point)]
        case terms.Every():
            cases = [(statement.body, evaluator.exception(statement, point) or point)]
        case terms.ForEach():
            cases = [(statement.body, at) for at in evaluator.each(statement, point)]
        case terms.And():
            cases = [(part, point) for part in statement.args]
        case terms.Implies(_, part) | terms.Where(part, _):
            cases = [(part, point)]
        case terms.Not(terms.Independent() as part):
            equation = as_equation(part)
            slots = evaluator.slots(equation.over, point)
            return equation.body, next(evaluator.points(slots, point))
        case _:
            raise Unsure
    for part, at in cases:
        if not evaluator.holds(part, at):
            return false_part(part, at, evaluator)
    raise Unsure


def _sides(part: Term, point: Point, evaluator: FiniteEvaluator) -> tuple[Term, Term, bool]:
    def side(term: Term, digits: int) -> tuple[Term, bool]:
        if (optimum := best_of(term)) is not None:
            places = [*map(written, evaluator.best(optimum, point)[0])]
            return places[0] if len(places) == 1 else terms.Listed(*places), True
        value = evaluator.value(term, point)
        return written(value, digits), is_exact(value)

    (left, first), (right, second) = (side(term, 6) for term in part.args[:2])
    if left == right:
        (left, _), (right, _) = (side(term, 15) for term in part.args[:2])
    return left, right, first and second


def _table(name: str, shown: list[int], unrolling: Unrolling, world: World) -> Table:
    problem = unrolling.problem
    about = {
        part
        for node in problem.nodes
        if isinstance(node, terms.Density | terms.Independent) and node.head == name
        for part in node.walk()
    }
    # A sum over a variable that is absent counts its values, so the reader must see them.
    about |= {terms.base_of(n.takes.variable) for n in problem.nodes if type(n) is terms.Total}
    mentioned = [at for at in shown if problem.bases[root_of(world.sites[at].key)] in about]
    positions = sorted(mentioned or shown, key=lambda at: _place(world.sites[at].key, unrolling))
    sites = [world.sites[at] for at in positions]
    headings = tuple(named(site.key, problem.bases) for site in sites)
    weights = reduced(world.marginal(name, tuple(positions)))
    total, sizes = sum(weights.values()), [len(site.states) for site in sites]
    outcomes = product(*map(range, sizes)) if prod(sizes) <= FULL_TABLE else sorted(weights)
    labels = [[_label(h, s) for s in site.states] for h, site in zip(headings, sites, strict=True)]
    rows = tuple(
        (
            tuple(map(list.__getitem__, labels, outcome)),
            _share(weights.get(outcome, 0), total, unrolling),
        )
        for outcome in outcomes
    )
    return Table(name, headings, rows)


def _place(key: Key, unrolling: Unrolling) -> tuple[int, int]:
    """Sequences in the order of their first mention, and members in their own."""
    roots = [root_of(variable) for variable in unrolling.variables]
    return roots.index(root_of(key)), key[1] if isinstance(key, tuple) else 0


def _label(heading: Term, state: Value) -> Term:
    if isinstance(terms.base_of(heading), terms.Event):
        return heading if state else terms.Not(heading)
    return written(state)


def _share(weight: int, total: int, unrolling: Unrolling) -> Term:
    """A probability over the table's one denominator."""
    if weight in (0, total) or _prefers_decimals(total, unrolling):
        return _in_style(terms.Number(Fraction(weight, total)), unrolling)
    return terms.Over(weight, total, style="slash")


def _in_style(number: Term, unrolling: Unrolling) -> Term:
    decimal = type(number) is terms.Number and _prefers_decimals(
        number.value.denominator, unrolling
    )
    return number.with_style("decimal") if decimal else number


def _prefers_decimals(denominator: int, unrolling: Unrolling) -> bool:
    styles = (node.style for node in unrolling.problem.nodes)
    return 10**12 % denominator == 0 and any(style.startswith("decimal") for style in styles)


def _remarks(unrolling: Unrolling, world: World, tables: list[Table]) -> Iterator[Message]:
    def headings(sites: list[Site]) -> tuple[Term, ...]:
        return tuple(named(site.key, unrolling.problem.bases) for site in sites)

    listed = {variable for table in tables for variable in table.variables}
    single = [s for s in world.sites if len(s.states) == 1 and headings([s])[0] not in listed]
    if single:
        values = [
            terms.equal(v, written(s.states[0]))
            for v, s in zip(headings(single), single, strict=True)
        ]
        yield Message("the other variables have one value each: {0}", tuple(values))
    if any(
        len(t.rows) < prod(len({r[0][k] for r in t.rows}) for k in range(len(t.variables)))
        for t in tables
    ):
        yield Message("outcomes that are not listed have probability 0")
    if narrow := [site for site in world.sites if site.width != 1]:
        yield Message(
            "each value of {0} stands for a cell of width {1}, so a density is a probability "
            "divided by that width",
            headings(narrow),
            written(narrow[0].width),
        )
    elif continuous := [site for site in world.sites if site.continuous]:
        yield Message("an integral over {0} is a sum over the values listed", headings(continuous))
    yield from unrolling.problem.evaluator.chosen()
