"""A closed form at given numbers. Each sum over the data is one pass over an array."""

import math
import operator
from collections.abc import Callable, Iterable, Mapping
from functools import reduce
from typing import Any

import sympy

from bayesteps.assumptions import Assumptions, Scope
from bayesteps.assumptions.laws import stated_laws
from bayesteps.errors import ModelError, TermError
from bayesteps.families import FAMILIES
from bayesteps.kernel.calculus.supports import guarded, opened, restricted, unsettled
from bayesteps.terms import (
    And,
    Call,
    Constant,
    Counted,
    Extreme,
    ForEach,
    Group,
    Indexed,
    LawDensity,
    Member,
    Minus,
    Named,
    Number,
    Over,
    Plus,
    Power,
    Relation,
    Space,
    Sum,
    Term,
    Times,
    Variable,
    Where,
    conjuncts,
)
from bayesteps.terms.builders import exp
from bayesteps.terms.conversion import to_sympy

_COMPARISONS = {"=": operator.eq, "≠": operator.ne, "<": operator.lt, "≤": operator.le}
_COMPARISONS |= {">": operator.gt, "≥": operator.ge}
_CONSTANTS = {"pi": math.pi, "e": math.e, "infinity": math.inf}
_IN_NUMPY = {"max": "maximum", "min": "minimum", "indicator": "float64"}
_SPECIAL = {"gamma": math.gamma, "factorial": lambda n: math.gamma(n + 1), "erf": math.erf}


def evaluated(
    term: Term, found: Term, statements: Iterable[Term], values: Mapping[str, Any]
) -> Any:
    """A closed form in SymPy at data, which must meet the model and what was `found` needs."""
    data = _Data(values, statements, found)
    for condition in conjuncts(found.condition) if isinstance(found, Where) else ():
        data.require(condition, f"the closed form needs {condition}, which the data break")
    expression = to_sympy(data.into(opened(term)))
    return expression.xreplace({to_sympy(symbol): value for symbol, value in data.numbers.items()})


def on_its_range(term: Term, scope: Scope) -> Term:
    """A closed form written out, with no indicator for what holds of all its values."""
    formula, conditions = guarded(opened(term, scope))
    return restricted(formula, unsettled(conditions, scope))


def frozen(term: Term, found: Term, statements: Iterable[Term], values: Mapping[str, Any]) -> Any:
    """The `scipy.stats` distribution of a named density at data."""
    if not isinstance(term, LawDensity):
        raise TermError(f"{term} is not the density of a named family")
    parameters = evaluated(Group(*term.law.args), found, statements, values)
    if missing := sorted(map(str, parameters.free_symbols)):
        raise TermError(f"{term.law} needs a value for {', '.join(missing)}")
    return FAMILIES[term.law.head].frozen(*map(float, parameters))


def function_of(
    unknowns: tuple[Term, ...], query: Term, statements: Iterable[Term], values: Mapping[str, Any]
) -> Callable[[Term, Iterable[float]], float]:
    """The value of any term at the data and at a point of the unknowns, or nan if it has none."""
    data = _Data(values, statements, query)

    def value(term: Term, point: Iterable[float]) -> float:
        data.values.update(zip(unknowns, map(data.numpy.float64, point), strict=True))
        if missing := sorted(map(str, term.symbols - data.values.keys())):
            raise TermError(f"{query} needs a value for {', '.join(missing)}")
        try:
            return float(data._at(term, {}))
        except (OverflowError, ValueError):
            return math.nan

    return value


class _Data:
    """Numbers for symbols, and lists or arrays for sequences. A length such as n is counted."""

    def __init__(self, values: Mapping[str, Any], statements: Iterable[Term], found: Term) -> None:
        import numpy

        self.numpy, self.values = numpy, dict[Term, Any]()
        self.numbers: dict[Term, Any] = {}
        assumptions = Assumptions(statements, claims=[found])
        known = {
            s.name
            for term in (*assumptions.statements, found)
            for s in term.walk()
            if type(s) is Variable
        }
        for name, value in values.items():
            if name not in known:
                raise TermError(f"the model has no symbol called {name}")
            try:
                array = numpy.asarray(value, dtype=float)
            except (TypeError, ValueError):
                raise TermError(f"{name} must be a number or a list of numbers") from None
            if array.ndim > 1 or not numpy.isfinite(array).all():
                raise TermError(f"{name} must be a finite number or a flat list of them")
            self.values[Variable(name)] = array
        indexed = {
            n.args[0]
            for t in (*assumptions.statements, found)
            for n in t.walk()
            if isinstance(n, Indexed)
        }
        for symbol in (s for s, array in self.values.items() if array.ndim and s not in indexed):
            raise TermError(f"{symbol} is a number, so it cannot be given a list")
        self._count(assumptions)
        self._check(assumptions)

    def _count(self, assumptions: Assumptions) -> None:
        for law in stated_laws(assumptions):
            for _, first, last in law.ranges:
                members = [m for m in law.statement.walk() if isinstance(m, Member)]
                for base in dict.fromkeys(m.base for m in members if m.base in self.values):
                    if not self.values[base].ndim:
                        raise TermError(f"{base} is a sequence, so it needs a list of numbers")
                    length = len(self.values[base])
                    if isinstance(last, Variable):
                        self.values.setdefault(last, self.numpy.asarray(float(length)))
                    if first == Number(1) and self._knows(last) and self._at(last, {}) != length:
                        raise ModelError(
                            f"{base} has {length} values, which {law.statement} does not"
                        )

    def _check(self, assumptions: Assumptions) -> None:
        for law in (law for law in stated_laws(assumptions) if not law.partial):
            for condition in map(law.for_each, law.support + law.constraints):
                self.require(condition, f"{law.statement} needs {condition}, which the data break")
        for condition in assumptions.facts:
            self.require(condition, f"the data break {condition}")

    def require(self, condition: Term, complaint: str) -> None:
        if self._knows(condition) and not self._at(condition, {}):
            raise ModelError(complaint)

    def _knows(self, term: Term) -> bool:
        return term.symbols <= self.values.keys()

    def into(self, term: Term) -> Term:
        """The term with a key of `numbers` for each symbol, and each sum, that the data settle."""
        if term.symbols.isdisjoint(self.values):
            return term
        if isinstance(term, Named):
            return self.into(term.body)
        if term.head == "indicator" and self._knows(term):
            return Number(int(self._at(term, {})))
        if not isinstance(term, Variable | Member | Counted):
            return term.map(self.into)
        if not self._knows(term):
            missing = ", ".join(sorted(map(str, term.symbols - self.values.keys())))
            raise TermError(f"{term} needs a value for {missing}")
        if type(term) in (Variable, Member, Sum, Extreme):
            return self._standing_for(self._at(term, {}))
        return exp(self._standing_for(self._at(Sum(*term.args[:3], _logarithm(term.args[3])), {})))

    def _standing_for(self, value: Any) -> Term:
        """A large number is a float, or SymPy would work out Γ(10⁶) to the last digit."""
        if getattr(value, "ndim", 0) or not math.isfinite(value):
            raise TermError("the closed form has no finite value at these data")
        symbol, number = Variable(f"datum {len(self.numbers)}"), float(value)
        small = number.is_integer() and abs(number) < 1000
        self.numbers[symbol] = (
            sympy.Integer(int(number)) if small else sympy.Float(repr(number), 20)
        )
        return symbol

    def _at(self, term: Term, indices: dict[Term, Any]) -> Any:
        numpy = self.numpy
        match term:
            case Number(value):
                return float(value)
            case Constant(name):
                return _CONSTANTS[name]
            case Variable():
                return indices[term] if term in indices else self.values[term]
            case Named(_, body):
                return self._at(body, indices)
            case Member(base, index):
                return self.values[base][numpy.asarray(self._at(index, indices), dtype=int) - 1]
            case Call("log", (Call("gamma" | "factorial", _) as large,)):
                return self._at(_logarithm(large), indices)
            case Counted():
                return self._over(term, indices)
            case Relation("∈", left, Space(space)):
                value = self._at(left, indices)
                return (space == "reals") | (value % 1 == 0) & (
                    (space != "naturals") | (value >= 0)
                )
            case Relation("∈", left, listed):
                return numpy.isin(self._at(left, indices), [self._at(a, {}) for a in listed.args])
        args = [self._at(arg, indices) for arg in term.args]
        folds = {Plus: operator.add, Times: operator.mul, Over: numpy.divide, And: operator.and_}
        folds |= {Power: numpy.power, Relation: _COMPARISONS.get(term.head)}
        name = _IN_NUMPY.get(term.head, str(term.head))
        with numpy.errstate(all="ignore"):
            if fold := folds.get(type(term)):
                return reduce(fold, args)
            if isinstance(term, Minus):
                return -args[0]
            if name in ("loggamma", *_SPECIAL):
                return numpy.vectorize(_SPECIAL.get(name, math.lgamma), otypes=[float])(*args)
            if isinstance(term, Call) and hasattr(numpy, name):
                function = getattr(numpy, name)
                return reduce(function, args) if len(args) > 1 else function(*args)
        raise TermError(f"{term} cannot be evaluated on data")

    def _over(self, term: Counted, indices: dict[Term, Any]) -> Any:
        if not term.symbols.isdisjoint(indices):
            raise TermError(f"{term} is a double sum, which is not evaluated on data")
        first, last = (int(self._at(end, {})) for end in term.args[1:3])
        run = self.numpy.arange(first, last + 1)
        terms = self.numpy.broadcast_to(self._at(term.body, {term.index: run}), run.shape)
        method = term.head or {Sum: "sum", ForEach: "all"}.get(type(term), "prod")
        return getattr(terms, method)()


def _logarithm(factor: Term) -> Term:
    """A product over data is kept as a logarithm, since it soon leaves the range of floats."""
    match factor:
        case Call("factorial", (n,)):
            return Call("loggamma", n + 1)
        case Call("gamma", (a,)):
            return Call("loggamma", a)
        case Call("binomial", (n, k)):
            above, *below = (_logarithm(Call("factorial", m)) for m in (n, k, n - k))
            return above - Plus(*below)
    return Call("log", factor)
