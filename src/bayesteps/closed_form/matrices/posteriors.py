"""From a product of densities in an array to its law: collect, complete the square, recognize."""

from bayesteps.assumptions import Scope
from bayesteps.assumptions.shapes import SCALAR, sized
from bayesteps.closed_form.lines import Provided, linked, scaled, without_constants
from bayesteps.closed_form.matrices import gaussians
from bayesteps.closed_form.matrices.kernels import Kernel, kernel, split
from bayesteps.closed_form.matrices.writing import equality, form, plain, unused
from bayesteps.kernel import Fact
from bayesteps.kernel.abstract.monotone import proportional
from bayesteps.kernel.calculus.supports import unsettled
from bayesteps.kernel.models import laws, multivariate
from bayesteps.proof import Proof, Step, end_of, folded
from bayesteps.terms import (
    HALF,
    ONE,
    ZERO,
    Definition,
    Density,
    Group,
    Law,
    LawDensity,
    Message,
    Minus,
    Named,
    Plus,
    Power,
    Proportional,
    Takes,
    Term,
    Times,
    Total,
    equal,
    substitute,
)
from bayesteps.terms.builders import exp


def collecting(term: Term, takes: Takes, scope: Scope) -> list[Step]:
    """The lines from a product of densities to the one density that it is proportional to.

    For a number, they may end in a formula, which is then collected as any other.
    """
    x = takes.value
    steps = gaussians.conditioning(term, x, scope)
    term = end_of(term, steps)
    constant, rest = without_constants(term, x, scope)
    if isinstance(rest, LawDensity) and rest.value == x:
        reason = Message("drop factors free of {0}", x)
        if constant != ONE:
            fact = scaled(term, split(constant, x, scope)[0], rest, [x], scope)
            steps.append(Step(fact, "drop_constants", reason))
        return steps
    constant, written = split(term, x, scope)
    reason = Message("write out the densities, without their factors free of {0}", x)
    steps.append(Step(scaled(term, constant, written, [x], scope), "drop_constants", reason))
    if scope.shapes.of(x) == SCALAR:
        return steps
    found = kernel(scope, term, takes)
    if found.collected != found.written:
        fact = scaled(found.written, found.scale, found.collected, [x], scope)
        steps.append(Step(fact, "collect", found.reason))
    named = LawDensity(x, found.law)
    require_proper(named, scope)
    short, names = named, ()
    if found.square and found.square[1] != ZERO:
        law, names = _abbreviated(found.law, scope)
        short = LawDensity(x, law)
        steps.append(_completing(found, short, names, scope))
    parts = short.law.args[:1] if found.square else ()
    fact = _up_to(steps[-1].after, 1 / split(short, x, scope)[0], short, x, scope, parts)
    reason = Message("recognize the kernel; proportional densities are equal")
    last = [Step(fact, "recognize", reason)]
    if names:
        meanings = dict(zip(short.law.args, found.law.args, strict=True))
        fact = gaussians.replaced(short, meanings, scope)
        last.append(Step(fact, "unfold", Message("definition of {0}", names)))
    return [*steps, folded(last, scope, "recognize", reason)]


def _abbreviated(law: Law, scope: Scope) -> tuple[Law, tuple[Named, ...]]:
    """With short names for the inverse of a sum and for the mean, if the author has none."""
    covariance = law.args[1]
    parts = covariance.args if isinstance(covariance, Times) else (covariance,)
    long = [part for part in parts if isinstance(part, Power) and isinstance(part.base, Plus)]
    if not long:
        return law, ()
    names = [Named(unused(("V", "C", "S"), law, scope), long[0])]
    mean, covariance = (substitute(part, {long[0]: names[0]}) for part in law.args)
    if not isinstance(mean, Named):
        names.append(mean := Named(unused(("mu", "c", "u"), law, scope), mean))
    return law.with_args(mean, covariance), tuple(names)


def require_proper(named: LawDensity, scope: Scope) -> None:
    family, parameters = sized(named, scope.shapes)
    if unmet := unsettled(family.constraints(*parameters), scope):
        raise Provided(
            Message("a proper {0}", plain(named.law, scope)), [plain(c, scope) for c in unmet]
        )


def _up_to(before: Term, factor: Term, after: Term, x: Term, scope: Scope, parts=()) -> Fact:
    middle = Times(factor, after)
    ratio = proportional(Proportional(middle, after, Group(x)), scope, factor)
    return linked(scope, equality(before, middle, scope, parts), ratio)


def _completing(found: Kernel, named: LawDensity, names: tuple[Named, ...], scope: Scope) -> Step:
    """The square is completed for any A and b, and then its centre is put in words."""
    assert found.square
    x, (a, b), (mean, covariance) = named.value, found.square, named.law.args
    raw = exp(Minus(Times(HALF, *form(a, x - Times(a**-1, b)).args)))
    fact = _up_to(found.collected, exp(HALF * form(a**-1, b)), raw, x, scope, found.square)
    changes = {Times(a**-1, b): mean, a: plain(covariance**-1, scope)}
    fact = linked(scope, fact, gaussians.replaced(raw, changes, scope))
    reason = Message("complete the square in {0}", x)
    if names:
        reason = Message("{0}, with {1}", reason, tuple(Definition(*name.args) for name in names))
    return Step(fact, "complete_square", reason)


def normalizing(density: Density, steps: list[Step], scope: Scope) -> Proof:
    """A density that is proportional to that of a law is equal to it."""
    takes, named = laws.sole_target(density, scope), steps[-1].after
    total = Total(takes, named, style="integral")
    one = multivariate.array_total(equal(total, ONE), scope, named, ONE)
    whole = linked(scope, *[step.fact for step in steps])
    return Proof(density, tuple(steps), laws.normalized(equal(density, named), scope, whole, one))
