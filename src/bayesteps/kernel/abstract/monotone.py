"""What a positive factor or an increasing map leaves unchanged: proportion, and the best point."""

from bayesteps.algebra import holds, identical, nonnegative, positive
from bayesteps.assumptions import Scope, free_of, free_of_all
from bayesteps.assumptions.definedness import candidates, is_likelihood
from bayesteps.kernel.fact import Fact, Refusal, primitive, require, sides
from bayesteps.kernel.structure import require_varying
from bayesteps.terms import (
    EULER,
    Call,
    Message,
    Minus,
    Optimum,
    Over,
    Plus,
    Power,
    Proportional,
    Term,
    Times,
    equal,
    substitute,
)


@primitive
def proportional(statement: Term, scope: Scope, factor: Term) -> None:
    """left = factor · right, for a positive factor that is free of the varying values."""
    if not (isinstance(statement, Proportional) and statement.varying):
        raise Refusal(Message("{0} does not say what varies", statement))
    require_varying(statement, scope)
    for value in statement.varying:
        require(free_of(factor, value, scope), "{0} depends on {1}", factor, value)
    require(positive(factor, scope), "{0} was not shown to be positive", factor)
    same = identical(statement.left, Times(factor, statement.right), scope)
    require(same, "the sides do not differ by the factor {0}", factor)


def domain(optimum: Optimum, scope: Scope) -> Scope:
    """The scope of the objective."""
    return scope.under(optimum).given(*optimum.constraints)


def require_pointwise(fact: Fact, optimum: Optimum) -> None:
    """Densities may be said to agree but for the ends of their support, where a maximum may lie."""
    loose = fact.primitive == "support" and fact.evidence[0] in optimum.bound
    require(not loose, "{0} may fail at an end", fact.statement)
    for premise in fact.evidence:
        if isinstance(premise, Fact):
            require_pointwise(premise, optimum)


@primitive
def monotone(statement: Term, scope: Scope, premise: Fact) -> None:
    """argmax f = argmax g, from f = φ(g) for a strictly increasing φ, on the same candidates.

    A decreasing φ turns argmax into argmin. The best value is kept only by f = g.
    """
    one, other = sides(statement)
    if not (isinstance(one, Optimum) and isinstance(other, Optimum)):
        raise Refusal(Message("{0} does not compare two optima", statement))
    require(one.args[:2] == other.args[:2], "{0} and {1} differ in their range", one, other)
    f, g, inner = one.body, other.body, domain(one, scope)
    both = inner.given(*candidates(f), *candidates(g))
    require_pointwise(premise, one)
    start, image = sides(premise.under(both))
    layers = _layers(image, g, one, both)
    require(start == f, "{0} is not about {1}", premise.statement, f)
    flips = layers.count("negate") % 2
    wanted = {"argmax": "argmin", "argmin": "argmax"}.get(one.head) if flips else one.head
    fits = other.head == wanted and (one.head.startswith("arg") or not layers)
    require(fits, "{0} is not increasing in {1}", f, g)
    scaled = is_likelihood(f) and is_likelihood(g) and set(layers) <= {"scale"}
    if scaled and inner.covers(premise.scope) and _layers(image, g, one, inner) == layers:
        return  # they vanish together
    for here, there in ((f, g), (g, f)):
        local = inner.given(*candidates(here))
        for condition in candidates(there):
            shown = condition in local.facts or holds(condition, local)
            require(shown, "{0} may fail at the best point of {1}", condition, here)


@primitive
def extreme_value(statement: Term, scope: Scope, inner: Term, premise: Fact) -> None:
    """max φ(g) = φ(max g), where the premise gives both the same best points. `inner` is max g.

    The premise may assume that the factors beside `inner` are not zero, or both sides are zero.
    """
    outer, image = sides(statement)
    if not (isinstance(outer, Optimum) and isinstance(inner, Optimum)):
        raise Refusal(Message("{0} does not compare two optima", statement))
    if isinstance(image, Times | Over) and inner in image.args:
        scope = scope.inside(image, image.args.index(inner))
    points = [Optimum("arg" + best.head, *best.args) for best in (outer, inner)]
    same = outer.over == inner.over and premise.under(scope) == equal(*points)
    require(same, "{0} does not follow from {1}", statement, premise.statement)
    mapped = outer.body == substitute(image, {inner: inner.body})
    fixed = free_of_all(image, outer.bound, scope)
    require(mapped and fixed, "{0} is no function of {1} alone", outer.body, inner.body)


def _layers(image: Term, core: Term, optimum: Optimum, scope: Scope) -> list[str]:
    """The strictly monotone maps that take `core` to `image`, outermost first."""

    def constant(term: Term) -> bool:
        return free_of_all(term, optimum.bound, scope)

    if image == core:
        return []
    match image:
        case Minus(inner):
            layer, valid = "negate", True
        case Power(base, inner) if base == EULER:
            layer, valid = "exp", True
        case Call("log", (inner,)):
            layer, valid = "log", positive(inner, scope)
        case Power(inner, power):
            valid = constant(power) and positive(power, scope) and nonnegative(inner, scope)
            layer = "power"
        case Plus(args=(inner, shift)):
            layer, valid = "shift", constant(shift)
        case Times(args=(factor, inner)) | Over(inner, factor):
            layer, valid = "scale", constant(factor) and positive(factor, scope)
        case _:
            raise Refusal(Message("{0} is not an increasing function of {1}", image, core))
    require(valid, "{0} is not an increasing function of {1}", image, core)
    return [layer, *_layers(inner, core, optimum, scope)]
