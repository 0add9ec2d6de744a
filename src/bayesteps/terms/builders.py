"""Terms from Python, written as the mathematics is.

>>> x, y = variables("x y")
>>> p(x | y) * p(y)
p(x | y) p(y)
"""

from collections.abc import Iterable

from bayesteps.errors import TermError
from bayesteps.terms.abbreviations import Apply, Covariance, Expectation, Named, Variance
from bayesteps.terms.binders import (
    Binder,
    Counted,
    Derivative,
    Integral,
    Optimum,
    Product,
    Sum,
    totals,
)
from bayesteps.terms.probability import (
    Density,
    Event,
    Law,
    Takes,
    require_distinct,
    variable_of,
)
from bayesteps.terms.proportion import swept
from bayesteps.terms.sequences import Indexed, Member, base_of
from bayesteps.terms.statements import (
    Definition,
    Distributed,
    ForEach,
    Independent,
    Kind,
    Proportional,
)
from bayesteps.terms.substitution import substitute
from bayesteps.terms.term import (
    EULER,
    HALF,
    And,
    Bar,
    Call,
    Group,
    Not,
    Or,
    Power,
    Relation,
    Term,
    Variable,
    as_term,
)


def _names(names: str) -> list[str]:
    if not isinstance(names, str):
        raise TermError(f'give the names in one string, as in "x y z", not {names!r}')
    return names.replace(",", " ").replace("\\", "").split()


def variables(names: str) -> tuple[Variable, ...]:
    """Random variables. One name gives a tuple of one, so write `(x,) = variables("x")`."""
    return tuple(map(Variable, _names(names)))


def parameters(names: str) -> tuple[Variable, ...]:
    """Symbols that are not random: constants, lengths and indices."""
    return tuple(Variable(name, style="parameter") for name in _names(names))


def events(names: str) -> tuple[Event, ...]:
    """Events. `A & B` is their intersection and `~A` the complement."""
    return tuple(map(Event, _names(names)))


def free_values(term: Term) -> list[Term]:
    """The free symbols, members and blocks, in reading order. Σ_i x_i has the block x_{1:n}."""
    if isinstance(term, Variable):
        return [term]
    if isinstance(term, Indexed):
        return [term] if isinstance(term.base, Variable) else []
    if isinstance(term, Named):
        return free_values(term.body)
    inner = term.args[1:] if isinstance(term, Apply) else term.args
    found = [value for arg in inner for value in free_values(arg)]
    if isinstance(term, Counted):
        found = [swept(value, term) for value in found]
    bound = term.bound if isinstance(term, Binder) else ()
    outer = [term.args[at] for at in term.outer] if isinstance(term, Binder) else []
    kept = [value for value in found if value not in bound or value in outer]
    return list(dict.fromkeys(kept))


def _is_random(value: Term) -> bool:
    return base_of(value).style != "parameter"


def _flat(items: object) -> list[Term]:
    term = as_term(items)
    return [one for item in term.args for one in _flat(item)] if type(term) is Group else [term]


def _takes(value: Term) -> Takes:
    return Takes(variable_of(value), value)


def _event(term: Term) -> Term:
    match term:
        case Event() | Named() | Member(Event()):
            return term
        case Takes(variable, value):
            return Relation("=", variable, value)
        case And() | Or() | Not():
            return term.map(_event)
        case Relation():
            random = [base_of(value) for value in free_values(term) if _is_random(value)]
            return substitute(term, {symbol: variable_of(symbol) for symbol in random})
    raise TermError(f"{term} is not a variable, a value of one, or an event")


def _argument(term: Term) -> Term:
    if isinstance(base_of(term), Variable):
        return _takes(term)
    return term if isinstance(term, Takes) else _event(term)


def _arguments(items: Iterable[Term]) -> Group:
    terms = list(items)
    joint = terms[0].args if len(terms) == 1 and isinstance(terms[0], And) else ()
    if not all(isinstance(arg, Relation) for arg in joint):
        return Group(*map(_argument, joint), style="cap")
    return Group(*map(_argument, terms))


def _across_bar(items: Iterable[object], given: object) -> tuple[list[Term], list[Term]]:
    """Python reads p(a, b | c, d) as a, (b | c), d."""
    sides: list[list[Term]] = [[]]
    for item in map(as_term, items):
        if isinstance(item, Bar):
            sides[-1] += _flat(item.args[0])
            sides.append(_flat(item.args[1]))
        else:
            sides[-1] += _flat(item)
    if len(sides) > 2 or any(isinstance(item, Bar) for item in sides[0]):
        raise TermError("there may be only one bar. For a union of events, write union(A, B)")
    return sides[0], [*sum(sides[1:], []), *_flat(given)]


def _density(head: str, letter: str, items: Iterable[object], given: object) -> Density:
    targets, conditions = _across_bar(items, given)
    if not targets:
        raise TermError("a probability needs an argument")
    density = Density(head, _arguments(targets), _arguments(conditions), style=letter)
    require_distinct(density.arguments)
    return density


def p(*items: object, given: object = ()) -> Density:
    """A density or a mass: `p(x, y | z)`, or `p(x, y, given=z)`."""
    return _density("p", "p", items, given)


def P(*items: object, given: object = ()) -> Density:
    """A probability or a mass, of the same distribution as `p`."""
    return _density("p", "P", items, given)


def q(*items: object, given: object = ()) -> Density:
    """A density of a second distribution."""
    return _density("q", "q", items, given)


def likelihood(*items: object, given: object = (), name: str = "L") -> Named:
    """`likelihood(theta | x)` prints as L(θ | x), and means p(x | θ)."""
    unknown, data = _across_bar(items, given)
    label = Apply(Variable(name), Group(*unknown), Group(*data))
    return Named(label, p(*data, given=unknown))


def union(*items: object) -> Or:
    return Or(*items)


def between(low: object, value: object, high: object) -> And:
    """low ≤ value ≤ high, as an event or a statement."""
    return And(Relation("≤", low, value), Relation("≤", value, high), style="chain")


def _over(over: object) -> tuple[Takes, ...]:
    return tuple(item if isinstance(item, Takes) else _takes(item) for item in _flat(over))


def total(body: object, over: object) -> Term:
    """The sum over all values of a variable, or of each in a tuple."""
    return totals(_over(over), as_term(body), "sum")


def integral(body: object, over: object, low: object = None, high: object = None) -> Term:
    """The integral over all values of a variable or a tuple of them, or between two limits."""
    if low is None and high is None:
        return totals(_over(over), as_term(body), "integral")
    return Integral(_index(over), low, high, body)


def _index(symbol: object) -> Variable:
    if not isinstance(index := as_term(symbol), Variable):
        raise TermError(f"only a plain symbol can run between limits, and {index} is not one")
    return index


def summation(body: object, index: object, first: object, last: object) -> Sum:
    return Sum(_index(index), first, last, body)


def product(body: object, index: object, first: object, last: object) -> Product:
    return Product(_index(index), first, last, body)


def for_each(statement: object, index: object, first: object, last: object) -> ForEach:
    return ForEach(_index(index), first, last, statement)


def derivative(body: object, symbol: object) -> Derivative:
    return Derivative(_index(symbol), symbol, body)


def argmax(body: object, over: object, where: object = ()) -> Optimum:
    """The best values of a variable or a tuple of them, among those where the constraints hold."""
    return Optimum("argmax", Group(*_over(over)), Group(*_flat(where)), body)


def argmin(body: object, over: object, where: object = ()) -> Optimum:
    return Optimum("argmin", Group(*_over(over)), Group(*_flat(where)), body)


def _average(kind: type[Term], items: tuple[object, ...], given: object, under: object) -> Term:
    bodies, conditions = _across_bar(items, given)
    if len(bodies) != (count := 2 if kind is Covariance else 1):
        raise TermError(f"{kind.__name__.lower()} takes {('one term', 'two terms')[count - 1]}")
    known = _arguments(conditions)
    if under is not None:
        if not isinstance(under, Density):
            raise TermError(f"under= takes a density, and {under} is not one")
        return kind(under.of(under.targets, under.given + known.args), *bodies, style="subscript")
    fixed = {item.variable: item.value for item in known.args if isinstance(item, Takes)}
    values = [value for value in free_values(Group(*bodies)) if _is_random(value)]
    stated = {value: fixed[variable_of(value)] for value in values if variable_of(value) in fixed}
    targets = Group(*[_takes(value) for value in values if value not in stated])
    return kind(Density("p", targets, known), *[substitute(body, stated) for body in bodies])


def expectation(*items: object, given: object = (), under: object = None) -> Term:
    """`expectation(x | y)` averages over all that is not a parameter; `under=q(z)` over z."""
    return _average(Expectation, items, given, under)


def variance(*items: object, given: object = (), under: object = None) -> Term:
    return _average(Variance, items, given, under)


def covariance(*items: object, given: object = (), under: object = None) -> Term:
    return _average(Covariance, items, given, under)


def log(term: object) -> Term:
    return Call("log", term)


def ln(term: object) -> Term:
    return Call("log", term, style="ln")


def exp(term: object) -> Term:
    return Power(EULER, term, style="exp")


def sqrt(term: object) -> Term:
    return Power(term, HALF, style="root")


def equal(left: object, right: object) -> Relation:
    return Relation("=", left, right)


def proportional(left: object, right: object, varying: object = ()) -> Proportional:
    """Equal up to a positive factor that is free of `varying`, or of the left side's variables."""
    values = _flat(varying)
    return Proportional(left, right, Group(*values), style="subscript" if values else "")


def independent(left: object, right: object, given: object = ()) -> Independent:
    """`independent(y, v, given=x)`. Each side is a variable, an event or a tuple of them."""

    def side(items: object) -> Group:
        found = map(_argument, _flat(items))
        return Group(*[i.args[0] if type(i) is Takes and not i.style else i for i in found])

    return Independent("p", side(left), side(right), side(given))


def distributed(variable: object, law: Law, given: object = ()) -> Distributed:
    """`distributed(k | theta, Binomial(n, theta))`."""
    if not isinstance(law, Law):
        raise TermError(f"{law} is not a law, such as Beta(a, b)")
    return Distributed(p(variable, given=given), law)


def define(label: object, body: object) -> Definition:
    """label := body. The label is a symbol, a member such as c[j], or an event."""
    name, meaning = as_term(label), as_term(body)
    if not isinstance(name, Variable | Member | Event | Apply):
        raise TermError(f"only a symbol, a member or an event can be defined, and not {name}")
    return Definition(name, _event(meaning) if isinstance(base_of(name), Event) else meaning)


def continuous(variable: object) -> Kind:
    return Kind("continuous", variable_of(as_term(variable)))


def discrete(variable: object) -> Kind:
    return Kind("discrete", variable_of(as_term(variable)))
