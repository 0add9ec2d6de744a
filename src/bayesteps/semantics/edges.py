"""Where a summand may start or stop, and a smooth bound on one that may do so unseen."""

from collections.abc import Callable, Collection, Iterator

from bayesteps import terms
from bayesteps.families import FAMILIES
from bayesteps.semantics.arithmetic import ORDERS, Unsure
from bayesteps.semantics.gaussian import degree, mentions
from bayesteps.terms import Call, Term

WAVES = ("sin", "cos", "tan")


def edges(term: Term) -> Iterator[Term]:
    """The relations across which the term changes its formula, and its periodic parts."""
    match term:
        case terms.Relation("∈", _, terms.Space("reals")):
            return
        case terms.Relation():
            yield term
        case Call("max" | "min", (first, *others)):
            yield from (first <= other for other in others)
        case Call("abs", (operand,)):
            yield operand >= terms.ZERO
        case Call("binomial", (n, k)):
            yield from (k >= terms.ZERO, k <= n)
        case Call() if term.head in WAVES:
            yield term
        case terms.LawDensity(value, terms.Law() as law) if family := FAMILIES.get(law.head):
            for condition in () if family.multivariate else family.support(value, *law.args):
                yield from edges(condition)
    for part in (term.body,) if isinstance(term, terms.Named) else term.args:
        yield from edges(part)


def has_waves(term: Term) -> bool:
    return Call in term.kinds and any(call.head in WAVES for call in term.find(Call))


def is_threshold(edge: Term, names: Collection[str]) -> bool:
    """Whether it is a linear inequality in those symbols."""
    return edge.head in ORDERS and all(degree(side, names) <= 1 for side in edge.args)


def is_marked(edge: Term, own: Collection[str], inner: Collection[str]) -> bool:
    """Whether a sum over `own` is sure to find it, before the `inner` symbols have values."""
    if mentions(edge, inner) or not mentions(edge, own):
        return not mentions(edge, inner)
    if isinstance(edge.args[-1], terms.Space):  # k/10 is whole only now and then
        return edge.args[0].kinds.isdisjoint((terms.Times, terms.Over, terms.Power, Call))
    return isinstance(edge, terms.Relation) and all(degree(side, own) <= 1 for side in edge.args)


def majorant(term: Term, is_regular: Callable[[Term], bool]) -> Term:
    """A bound on its size, made of regular parts."""
    if is_regular(term):
        return Call("abs", term)

    def bound(part: Term) -> Term:
        return majorant(part, is_regular)

    match term:
        case Call("indicator" | "sin" | "cos"):
            return terms.ONE
        case terms.LawDensity(_, law) if law.head in FAMILIES and FAMILIES[law.head].discrete:
            return terms.ONE
        case Call("binomial", (n, _)):
            return terms.Number(2) ** bound(n)
        case terms.Plus() | Call("max" | "min"):
            return terms.Plus(*map(bound, term.args)) if term.args[1:] else bound(term.args[0])
        case terms.Times():
            return term.map(bound)
        case terms.Minus() | Call("abs") | terms.Named():
            return bound(term.args[-1])
        case terms.Over(above, below) if is_regular(below):
            return bound(above) / bound(below)
        case terms.Power(base, terms.Number(exponent)) if exponent > 0:
            return bound(base) ** term.exponent
        case terms.Sum(index, first, last, body):
            return terms.Sum(index, first, last, bound(body))
    raise Unsure
