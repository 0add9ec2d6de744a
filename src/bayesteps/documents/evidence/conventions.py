"""What readers take for granted from the look of a formula, and the rival conventions of books."""

import re
from collections.abc import Callable, Iterator

from bayesteps import terms
from bayesteps.assumptions import core
from bayesteps.assumptions.shapes import SCALAR, Shapes, declares_shape, is_known
from bayesteps.families import FAMILIES
from bayesteps.terms import ONE, Call, Law, Number, Power, Relation, Term, Variable
from bayesteps.terms.names import spelling

_DIMENSIONS = (*"dDkKmMnNp",)
_COVARIANCES = ("Sigma", "Psi", "Lambda")


def ranges(claim: Term) -> tuple[Term, ...]:
    """That each symbol is where the formula makes sense."""
    whole = terms.unfolded(claim, terms.Named)
    positive = [x for node in whole.walk() for x in _positive(node)]
    positive += [x for x in sorted(claim.symbols, key=str) if re.match("sigma", x.name)]
    plain = [x for x in positive if isinstance(x, Variable) or _is_complement(x)]
    found = [x > 0 for x in plain if x.symbols <= claim.symbols and terms.Member not in x.kinds]
    for density in claim.find(terms.LawDensity):
        family, value = FAMILIES[density.law.head], density.value
        if not family.multivariate and density.symbols <= claim.symbols and not value.args:
            found += [
                *family.support(value, *density.law.args),
                *family.constraints(*density.law.args),
            ]
            found += [Relation("∈", value, terms.Space("integers"))] * family.discrete
    parts = [part for fact in found for part in terms.conjuncts(fact)]
    plain = [
        fact for fact in parts if not isinstance(fact.args[0], Power | terms.Times | terms.Over)
    ]
    return tuple(dict.fromkeys(plain))


def _positive(node: Term) -> Iterator[Term]:
    """What stands under a root, a logarithm or a symbolic power; a count; the a of x^{a-1}."""
    if isinstance(node, terms.Counted):
        yield node.last
    elif isinstance(node, Power) and not _is_whole(node.exponent) or node.head == "log":
        above, below = terms.fraction_parts(node.args[0]) if node.args else ((), ())
        yield from (f.base if isinstance(f, Power) else f for f in (*above, *below))
    elif isinstance(node, terms.Integral):
        for power in node.body.find(Power):
            if power.exponent.args[1:] == (-terms.ONE,) and isinstance(power.exponent, terms.Plus):
                yield power.exponent.args[0]


def _is_complement(term: Term) -> bool:
    match term:
        case terms.Plus(args=(Number(value=1), terms.Minus(Variable()))):
            return True
    return False


def _is_whole(exponent: Term) -> bool:
    size = exponent.operand if isinstance(exponent, terms.Minus) else exponent
    return isinstance(size, Number) and size.value.denominator == 1


def listed_values(*statements: Term) -> tuple[Term, ...]:
    """That a variable which is shown at several values has no others."""
    shown: dict[Term, dict[Term, None]] = {}
    for node in (item for statement in statements for item in statement.find(terms.Takes)):
        if isinstance(node.value, Number | terms.State):
            shown.setdefault(node.variable, {})[node.value] = None
    return tuple(Relation("∈", x, terms.Listed(*at)) for x, at in shown.items() if len(at) > 1)


def small_shapes(claim: Term, assumptions: tuple[Term, ...]) -> tuple[Term, ...] | None:
    """The assumptions with every array of size 2, if some array has no declared shape.

    Bold capitals are matrices, and so is what stands as one. Σ is a covariance.
    """
    shapes = Shapes((claim, *assumptions))
    if not shapes and not any("bold" in x.name for x in claim.find(Variable)):
        return None
    declared = [fact for fact in assumptions if declares_shape(core(fact))]
    whole = terms.unfolded(claim, terms.Named)
    parts = [*outside_densities(whole)]
    members = [node for node in parts if isinstance(node, terms.Member)]
    named = [x for x in parts if isinstance(x, Variable) and x not in {m.base for m in members}]
    spelt = {x: spelling(str(terms.base_of(x).head)) for x in (*named, *members)}
    bold = {x: s.letter[0].isupper() for x, s in spelt.items() if s and "bold" in s.accents}
    ranks = {x: 1 + capital for x, capital in bold.items() if shapes or any(bold.values())}
    ranks |= {x: 1 + (shape.columns != ONE) for x in spelt if (shape := shapes.of(x)) != SCALAR}
    if all(all(map(is_known, shapes.of(x))) and shapes.of(x) != SCALAR for x in ranks):
        return None
    size, found = Number(2), [fact for fact in assumptions if fact not in declared]
    for x, rank in ranks.items():
        letter = name.letter if (name := spelt[x]) else ""
        facts = [Relation("∈", x, terms.Space("reals", *[size] * rank))]
        facts += [Relation("≻", x, terms.ZERO)] * (rank == 2 and letter in _COVARIANCES)
        facts += [terms.equal(x, Call("identity", size))] * (rank == 2 and letter == "I")
        found += [_over_its_range(fact, x, whole) for fact in facts]
    if terms.LawDensity in whole.kinds:  # the D of (2π)^{D/2}
        counts = {series.last for series in whole.find(terms.Sum, terms.Product)}
        sizes = [x for x in named if x.name in _DIMENSIONS and x not in {*ranks, *counts}]
        found += [terms.equal(x, size) for x in sizes if x in whole.symbols]
    return tuple(dict.fromkeys(found))


def _over_its_range(fact: Term, x: Term, claim: Term) -> Term:
    for series in claim.find(terms.Sum, terms.Product) if isinstance(x, terms.Member) else ():
        if series.index in x.symbols:
            return terms.ForEach(*series.args[:3], fact)
    return fact


def covariances(claim: Term, assumptions: tuple[Term, ...]) -> tuple[Term, ...]:
    """That each square matrix which is inverted, or is a Normal's, is positive definite."""
    shapes, whole = Shapes((claim, *assumptions)), terms.unfolded(claim, terms.Named)
    inverted = [power.base for power in whole.find(Power) if power.exponent == -ONE]
    spreads = [law.args[-1] for law in whole.find(Law) if law.head == "Normal"]
    found = [x for x in inverted + spreads if isinstance(x, Variable | terms.Member)]
    return tuple(
        Relation("≻", x, terms.ZERO) for x in dict.fromkeys(found) if shapes.of(x) != SCALAR
    )


def has_matrix_as_number(claim: Term, assumptions: tuple[Term, ...]) -> bool:
    """Whether the kernel would take a bold capital for a number, and let it commute."""
    shapes = Shapes((claim, *assumptions))
    nodes = [*outside_densities(terms.unfolded(claim, terms.Named))]
    bases = {node.base for node in nodes if isinstance(node, terms.Member)}
    return any(
        name and "bold" in name.accents and name.letter[0].isupper() and shapes.of(x) == SCALAR
        for x in nodes
        if isinstance(x, Variable | terms.Member) and x not in bases
        for name in [spelling(str(terms.base_of(x).head))]
    )


def outside_densities(term: Term) -> Iterator[Term]:
    yield term
    if not isinstance(term, terms.Density):
        for arg in term.args:
            yield from outside_densities(arg)


def rival_readings(statements: tuple[Term, ...]) -> Iterator[tuple[str, tuple[Term, ...]]]:
    """The statements under each other convention that changes them, with its name."""
    for meaning, head, change in _READINGS:
        if (read := tuple(_changed(s, head, change) for s in statements)) != statements:
            yield meaning, read


def _changed(term: Term, head: str, change: Callable[[Term], Term]) -> Term:
    term = term.map(lambda arg: _changed(arg, head, change))
    named = term.head == head and isinstance(term, Law | Call)
    return change(term) if named or type(term).__name__ == head else term


def _last(law: Term, parameter: Term) -> Term:
    return law.with_args(*law.args[:-1], parameter)


def _narrowed(product: Term) -> Term:
    """The product without the last factors of its body that are free of its index."""
    index, body = product.args[0], product.args[-1]
    factors = body.args if isinstance(body, terms.Times) else (body,)
    end = max((at for at, factor in enumerate(factors, 1) if index in factor.symbols), default=1)
    return terms.times(
        product.with_args(*product.args[:-1], terms.times(*factors[:end])), *factors[end:]
    )


def _squared_inside(power: Term) -> Term:
    """E[X - c]² as the mean of the square."""
    mean, exponent = power.args
    if not isinstance(mean, terms.Expectation) or not isinstance(mean.body, terms.Plus):
        return power
    return mean.map(lambda arg: arg**exponent if arg is mean.body else arg)


def _inverted(law: Term) -> Term:
    return _last(law, terms.ONE / law.args[-1])


_READINGS = (
    ("a product ends where its index does", "Product", _narrowed),
    ("a power is inside its expectation", "Power", _squared_inside),
    ("a Normal has its standard deviation", "Normal", lambda law: _last(law, law.args[1] ** 2)),
    ("a Normal has its precision", "Normal", _inverted),
    ("a Gamma has its scale", "Gamma", _inverted),
    ("an inverse Gamma has its rate", "InvGamma", _inverted),
    ("an Exponential has its mean", "Exponential", _inverted),
    ("log is to base 10", "log", lambda log: log / Call("log", Number(10))),
    ("log is to base 2", "log", lambda log: log / Call("log", Number(2))),
)
