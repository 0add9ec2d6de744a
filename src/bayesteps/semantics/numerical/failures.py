"""How a claim fails at one point, for each kind of claim."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import pairwise

from flint import arb, fmpq

from bayesteps import terms
from bayesteps.assumptions import Scope, core, own_values, remembered
from bayesteps.assumptions.shapes import point_of
from bayesteps.families import FAMILIES
from bayesteps.semantics import arithmetic
from bayesteps.semantics.arithmetic import Undefined, Unmodelled, Unsure, Value, differ, is_zero
from bayesteps.semantics.evaluator import Exhausted, Key, Point, are_equal
from bayesteps.semantics.numerical.model import Model
from bayesteps.semantics.numerical.optimum import Objective, bettered
from bayesteps.semantics.numerical.points import FRACTIONS, SIGNED, SIMPLE, Failure, Sampler
from bayesteps.semantics.writing import named, written
from bayesteps.terms import Density, Message, Term

NORMALIZING = 20_000  # units of work for the normalizers that only a report needs


def failure(claim: Term, sampler: Sampler, point: Point) -> Failure | None:
    """Evidence that the claim is false here. None if it passed, and `Unsure` for no test."""
    model = sampler.model
    match claim:
        case terms.And():
            return _first([(part, point) for part in claim.args], sampler)
        case terms.ForEach():
            return _first([(claim.body, at) for at in model.each(claim, point)], sampler)
        case terms.Every():
            return failure(claim.body, sampler, point)
        case terms.Where(statement, condition) | terms.Implies(condition, statement):
            if not model.holds(condition, point):
                raise Undefined
            return failure(statement, sampler, point)
        case terms.Distributed():
            return _of_law(claim, sampler, point)
        case terms.Proportional():
            return _of_readings(claim, sampler, point)
        case terms.Independent():
            return _of_independence(claim, sampler, point)
        case terms.Relation("=", left, right) if terms.Optimum in claim.kinds:
            sides = [
                terms.unfolded(side, terms.Named) if terms.Optimum in side.kinds else side
                for side in (left, right)
            ]
            optimum, other = sides if isinstance(sides[0], terms.Optimum) else sides[::-1]
            if not isinstance(optimum, terms.Optimum):
                raise Unmodelled
            return bettered(Objective(optimum, sampler, point), other)
        case terms.Relation():
            return _of_relation(claim, sampler, point)
    raise Unmodelled


def _first(cases: list[tuple[Term, Point]], sampler: Sampler) -> Failure | None:
    passed = False
    for part, point in cases:
        with suppress(Undefined):
            if found := failure(part, sampler, point):
                return found
            passed = True
    if not passed:
        raise Undefined
    return None


def _of_relation(claim: terms.Relation, sampler: Sampler, point: Point) -> Failure | None:
    model = sampler.model
    right, left = model.value(claim.right, point), model.value(claim.left, point)
    if arithmetic.shape(left) != arithmetic.shape(right) and not (is_zero(left) or is_zero(right)):
        raise Unsure
    holds = (
        partial(are_equal, claim) if claim.head == "=" else partial(arithmetic.compare, claim.head)
    )
    if holds(left, right):
        return None
    _require_support(claim, model, point)
    return Failure(point, left, right)


def _require_support(term: Term, model: Model, point: Point) -> None:
    """A formula for a density says nothing off the support."""
    if any(_may_vanish(model.value(density, point)) for density in _formulas(term)):
        raise Undefined


def _may_vanish(value: Value) -> bool:
    return type(value) in (fmpq, arb) and not abs(value) > 0


def _formulas(term: Term) -> Iterator[Term]:
    """The densities, outside all binders, of values that the claim leaves open."""
    if (
        isinstance(term, Density)
        and own_values(term.args[0])
        or isinstance(term, terms.LawDensity)
        and term.value.symbols
    ):
        yield term
    elif isinstance(term, terms.Named):
        yield from _formulas(term.body)
    elif not isinstance(term, terms.Binder):
        yield from (density for arg in term.args for density in _formulas(arg))


def _of_independence(claim: terms.Independent, sampler: Sampler, point: Point) -> Failure | None:
    def at_values(items: tuple[Term, ...]) -> terms.Group:
        variables = [isinstance(terms.base_of(item), terms.Random) for item in items]
        pairs = zip(items, variables, strict=True)
        return terms.Group(*[terms.own_value(item) if bare else item for item, bare in pairs])

    given = at_values(claim.given)
    sides = claim.left + claim.right, claim.left, claim.right
    joint, left, right = (Density(claim.head, at_values(side), given) for side in sides)
    found = _of_relation(terms.equal(joint, left * right), sampler, point)
    return found and found._replace(
        remarks=(Message("these are {0} and {1}", joint, left * right),)
    )


# Laws and proportions: a ratio that ought to be constant is not.


def _of_law(claim: terms.Distributed, sampler: Sampler, point: Point) -> Failure | None:
    model, density = sampler.model, claim.density
    values = [item.args[1] for item in density.targets]
    claimed = terms.LawDensity(value := point_of(values), claim.law)
    if not claim.law.symbols.isdisjoint(v for v in values if isinstance(v, terms.Variable)):
        raise Unsure
    if f"~{value.head}" in model.defined:
        # Its moments need no change of variables.
        for moment in _moments(density, value, claim.law):
            with suppress(Unsure):
                if found := failure(moment, sampler, point):
                    sides = core(moment).args
                    return found._replace(remarks=(Message("these are {0} and {1}", *sides),))
    budget = model.budget
    first = point, model.joint(density, point), model.value(claimed, point)
    if _may_vanish(first[1]):
        raise Unsure
    odd = [first] * is_zero(first[2])

    def sample(at: Point) -> Sample:
        return at, model.joint(density, at), model.value(claimed, at)

    with suppress(*[Unsure] * len(odd)):
        for other in _elsewhere(values, [density, claimed], sampler, point, sample):
            odd += [other] * _out_of_proportion(first, other)
            if odd and (sampler.generic or budget - model.budget > 5000):
                break  # one will do, where each costs an integral
    if not odd:
        return None
    if sampler.generic and not model.improper:
        return Failure(*odd[0], pairs=((point, odd[0][0]),))
    try:
        # The two densities are the plainer evidence, and best shown where there is mass.
        for at, _, stated in sorted([first, *odd], key=lambda s: -arb(s[1]).mid()):
            if differ(true := model.value(density, at), stated):
                remark = Message("these are {0} and {1}", density, claimed)
                return Failure(at, true, stated, (remark,))
    except Unsure:
        if model.improper:
            raise  # the posterior may be improper
    return _ratios(first, odd[0], density.of(density.arguments), claimed, values, sampler, True)


def _moments(density: Density, value: Term, law: terms.Law) -> Iterator[Term]:
    """Claims that follow from value ~ law."""
    family = FAMILIES[law.head]
    if law.head == "Normal":
        yield terms.equal(terms.Expectation(density, value), law.args[0])
        yield terms.equal(terms.Variance(density, value), law.args[1])
    elif family.moment is not None:
        for k, power in ((1, value), (2, value**2)):
            moment = terms.equal(terms.Expectation(density, power), family.moment(k, *law.args))
            exists = family.constraints(*law.args) + family.has_moment(k, *law.args)
            yield terms.Where(moment, terms.And(*exists))


def _of_readings(claim: terms.Proportional, sampler: Sampler, point: Point) -> Failure | None:
    """One reading that passes is enough."""
    found: list[Failure] = []
    for reading in (readings := _readings(sampler.scope, claim)):
        try:
            if (failed := _of_proportion(reading, sampler, point)) is None:
                return None
            found.append(failed)
        except Unmodelled:
            raise
        except Unsure:
            continue
    if not found or len(found) < len(readings):
        raise Unsure
    return found[0]._replace(pairs=tuple(pair for failed in found for pair in failed.pairs))


@remembered
def _readings(_: Scope, claim: terms.Proportional) -> list[terms.Proportional]:
    """Where nothing marks what varies, the author may mean any one symbol."""
    readings = terms.proportional_readings(claim)
    if claim.varying or not claim.left.kinds.isdisjoint((Density, terms.Apply)) or not readings:
        return readings
    shared = [x for x in readings[-1].varying if terms.base_of(x) in claim.right.symbols]
    return readings + [terms.Proportional(claim.left, claim.right, terms.Group(x)) for x in shared]


def _of_proportion(claim: terms.Proportional, sampler: Sampler, point: Point) -> Failure | None:
    model, varying = sampler.model, [*claim.varying]
    bases = {terms.base_of(value) for value in varying}

    def side(term: Term, at: Point) -> Value:
        if not isinstance(term, Density):
            if is_zero(value := model.value(term, at)):
                _require_support(term, model, at)
            return value
        fixed = model.is_fixed(term, bases) and not model.improper
        if _may_vanish(value := model.joint(term, at) if fixed else model.value(term, at)):
            raise Unsure  # a kernel is written without its support
        shown[term] = term.of(term.arguments) if fixed else term
        return value

    shown: dict[Term, Term] = {}
    first = point, side(claim.left, point), side(claim.right, point)
    if any(type(side) not in (fmpq, arb) for side in first[1:]):
        raise Unsure
    logarithm = terms.unfolded(claim.left, terms.Named).head == "log"  # then ∝ may drop a summand
    plain = all(x > 0 for x in point.values() if isinstance(x, fmpq)) and not logarithm
    if plain and arithmetic.sign(first[1]) * arithmetic.sign(first[2]) < 0:
        return Failure(*first, (Message("the two sides differ in sign"),), ((point,),))

    def sample(at: Point) -> Sample:
        if not sampler.admits(at):
            raise Undefined
        return at, side(claim.left, at), side(claim.right, at)

    if is_zero(first[1]) and is_zero(first[2]):
        raise Undefined
    for second in _elsewhere(varying, [claim.left, claim.right], sampler, point, sample):
        shifted = logarithm and not differ(first[1] - first[2], second[1] - second[2])
        if _out_of_proportion(first, second) and not shifted:
            sides = claim.args[:2]
            joints = tuple(shown.get(term, term) for term in sides)
            if joints != sides and not sampler.generic:
                with suppress(Unsure, Exhausted):  # the sides themselves, if they come cheaply
                    (twin := model.twin()).budget = NORMALIZING
                    one, two = (
                        (at, twin.value(claim.left, at), twin.value(claim.right, at))
                        for at in (point, second[0])
                    )
                    if _out_of_proportion(one, two):
                        first, second, joints = one, two, sides
            found = _ratios(first, second, joints[0], joints[1], varying, sampler, joints != sides)
            return found._replace(pairs=((point, second[0]),))
    return None


Sample = tuple[Point, Value, Value]


def _out_of_proportion(first: Sample, second: Sample) -> bool:
    return differ(first[1] * second[2], first[2] * second[1])


def _ratios(
    first: Sample,
    second: Sample,
    left: Term,
    right: Term,
    varying: list[Term],
    sampler: Sampler,
    stand_ins: bool,
) -> Failure:
    """With `stand_ins`, the values are of joint densities and not of the claim's own sides."""
    for at, a, b in (first, second):
        if is_zero(a) != is_zero(b):
            return Failure(at, a, b, (Message("just one of {0} and {1} is zero", left, right),))
    if not differ(first[1], first[2]):
        first, second = second, first  # two equal numbers would look like no failure
    keys = [key for value in varying for key in sampler.model.keys(value, first[0])]
    moved = [key for key in keys if second[0][key] is not first[0][key]]
    change = tuple(terms.equal(named(key), written(second[0][key])) for key in moved)
    there = map(written, second[1:])
    remark = Message("at {0} the sides are {1} and {2}, in another ratio", change, *there)
    which = [Message("these are {0} and {1}", left, right)] if stand_ins else []
    return Failure(*first, (*which, remark))


def _elsewhere(
    values: list[Term],
    sides: list[Term],
    sampler: Sampler,
    point: Point,
    sample: Callable[[Point], Sample],
) -> Iterator[Sample]:
    """Samples with one of the values moved. A trial needs one for each that is not all zeros."""
    compared = False
    for key in [key for value in values for key in sampler.model.keys(value, point)]:
        for at in _moved(key, sides, sampler, point):
            try:
                found = sample(at)
            except Unsure:
                continue
            yield found
            if differ(at[key], point[key]) and not (is_zero(found[1]) and is_zero(found[2])):
                compared = True
                if sampler.generic:
                    break
    if not compared:
        raise Unsure


def _moved(key: Key, sides: list[Term], sampler: Sampler, point: Point) -> Iterator[Point]:
    """The point with one value moved, to simple places and between the supports' edges."""
    model = sampler.model
    without = {other: x for other, x in point.items() if other != key}
    if arithmetic.is_matrix(point[key]):
        for seed in range(3):
            with suppress(Unsure):
                yield sampler.complete(dict(without), seed, lambda at: at | {key: at[key]})
        return
    if sampler.generic and type(point[key]) is fmpq and point[key].q != 1:
        yield {**point, key: point[key] * 5 / 7}
    simple = SIMPLE[:3] + FRACTIONS[:2] + SIGNED[:3:2]
    yield from ({**point, key: x} for x in simple)
    switches = [switch for side in sides for switch in model.switches(side, point)]
    marks = model.landmarks(switches, without, lambda x: {**point, key: x})
    places = {(a + b) / 2 for a, b in pairwise(marks)}
    places |= {fmpq(x.floor() + step) for x in marks for step in (-1, 1)}
    yield from ({**point, key: x} for x in sorted(places) if x not in simple)
