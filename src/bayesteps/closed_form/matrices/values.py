"""A closed form in arrays as a SymPy matrix expression, and at given numbers."""

import math
from collections.abc import Mapping
from functools import reduce
from typing import Any

import sympy

from bayesteps.assumptions import Scope
from bayesteps.assumptions.laws import stated_laws
from bayesteps.assumptions.shapes import SCALAR, sized
from bayesteps.closed_form.matrices.writing import plain
from bayesteps.errors import ModelError, TermError
from bayesteps.kernel.calculus.supports import opened
from bayesteps.terms import (
    ONE,
    ZERO,
    And,
    Call,
    Constant,
    Counted,
    Density,
    Every,
    ForEach,
    Implies,
    LawDensity,
    Matrix,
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
from bayesteps.terms.conversion import to_sympy

TOLERANCE = 1e-9  # of an equation between floats, such as that proportions add up to 1


def in_sympy(term: Term, scope: Scope) -> Any:
    """SymPy cannot sum over vectors, so a statistic such as x̄ stays a `MatrixSymbol`."""
    if not scope.shapes:
        return to_sympy(term)
    shapes: dict[Term, tuple[Term, ...]] = {}

    def collect(node: Term, bound: frozenset[Term]) -> None:
        shape = scope.shapes.of(node)
        statistic = isinstance(node, Named) and Sum in node.kinds
        if shape != SCALAR and (statistic or isinstance(node, Variable | Member | Sum)):
            if isinstance(node, Sum) or not bound.isdisjoint(node.symbols):
                raise TermError(f"SymPy cannot sum over {node}")
            shapes[node] = shape
        else:
            for arg in node.args[isinstance(node, Named) :]:
                collect(arg, bound | {node.index} if isinstance(node, Counted) else bound)

    collect(term := plain(term, scope), frozenset())
    return to_sympy(term, shapes)


class Arrays:
    """Values for symbols. Each ends in two axes, and a sum over an index adds one in front."""

    def __init__(self, values: Mapping[str, Any], scope: Scope, found: Term) -> None:
        import numpy

        self.numpy, self.scope, self.values = numpy, scope, dict[Term, Any]()
        nodes = [node for term in scope.shapes.problem for node in term.walk()]
        for name, value in values.items():
            if (symbol := Variable(name)) not in nodes:
                raise TermError(f"the model has no symbol called {name}")
            self._read(symbol, value)
        for each in scope.facts:  # counts that are defined entry by entry
            if isinstance(each, ForEach) and isinstance(label := each.body.args[0], Member):
                known = (each.body.args[1].symbols - {each.index}) | each.last.symbols
                if each.body.head == "=" and known <= self.values.keys():
                    self.values.setdefault(label.base, self._run(each, each.body.args[1], {})[:, 0])
        needed = conjuncts(found.condition) if isinstance(found, Where) else ()
        for fact in (fact for fact in scope.facts + needed if fact.head != "≠"):
            plainly = fact.kinds.isdisjoint((Density, Implies, Every))
            if plainly and fact.symbols <= self.values.keys() and not self.at(fact, {}).all():
                raise ModelError(f"the model needs {fact}, which the data break")

    def _read(self, symbol: Variable, value: Any) -> None:
        """A dimension, and the length of a sequence, are counted."""
        try:
            array = self.numpy.asarray(value, dtype=float)
        except (TypeError, ValueError):
            raise TermError(f"{symbol} must be a number or an array of numbers") from None
        members = [
            (law.ranges[0].last, node)
            for law in stated_laws(self.scope.assumptions)
            for node in law.statement.walk()
            if isinstance(node, Member) and node.base == symbol and law.ranges
        ]
        shape = self.scope.shapes.of(members[0][1] if members else symbol)
        sizes = [last for last, _ in members[:1]] + [size for size in shape if size != ONE]
        if array.ndim != len(sizes) or not self.numpy.isfinite(array).all():
            wanted = " × ".join(map(str, sizes)) or "one"
            raise TermError(f"{symbol} must be {wanted} finite numbers")
        for size, length in zip(sizes, array.shape, strict=True):
            if isinstance(size, Variable):
                self.values.setdefault(size, self.numpy.full((1, 1), float(length)))
            if size.symbols <= self.values.keys() and self.at(size, {}).item() != length:
                raise ModelError(f"{symbol} has {length} entries where the model has {size}")
        lengths = iter(array.shape[len(members[:1]) :])
        own = [1 if size == ONE else next(lengths) for size in shape]
        self.values[symbol] = array.reshape(*array.shape[: len(members[:1])], *own)

    def of(self, term: Term) -> Any:
        """A float, a flat array or a matrix."""
        if missing := sorted(map(str, term.symbols - self.values.keys())):
            raise TermError(f"{term} needs a value for {', '.join(missing)}")
        try:
            value, shape = self.at(term, {}), self.scope.shapes.of(term)
        except (self.numpy.linalg.LinAlgError, OverflowError, IndexError):
            raise TermError("the closed form has no finite value at these data") from None
        return value.item() if shape == SCALAR else value[:, 0] if shape.columns == ONE else value

    def value(self, term: Term) -> Any:
        """A SymPy number or matrix."""
        if isinstance(term, LawDensity):
            law = self.frozen(term)
            density = law.pmf if hasattr(law, "pmf") else law.pdf
            return sympy.Float(float(density(self.of(term.value))))
        found = self.of(opened(term, self.scope))
        return sympy.Float(found) if isinstance(found, float) else sympy.ImmutableMatrix(found)

    def frozen(self, named: Term) -> Any:
        if not isinstance(named, LawDensity):
            raise TermError(f"{named} is not the density of a named family")
        family, parameters = sized(named, self.scope.shapes)
        numbers = [self.of(parameter) for parameter in named.law.args]
        if named.law.args[0] == ZERO and family.multivariate:
            numbers[0] = self.numpy.zeros(round(self.of(parameters[-1])))
        return family.frozen(*numbers)

    def at(self, term: Term, indices: dict[Term, Any]) -> Any:
        numpy = self.numpy
        match term:
            case Number() | Constant():
                return numpy.full((1, 1), float(term))
            case Variable():
                return indices[term] if term in indices else self.values[term]
            case Named(_, body):
                return self.at(body, indices)
            case Member(base, index):
                whole, places = self.at(base, indices), self.at(index, indices)[..., 0, 0]
                return (whole if whole.ndim > 2 else whole[:, :, None])[places.astype(int) - 1]
            case Counted():
                fold = term.head or {Sum: "sum", ForEach: "all"}.get(type(term), "prod")
                return getattr(self._run(term, term.body, indices), fold)(axis=0)
            case Relation("∈", left, Space(space)):
                return (self.at(left, indices) % 1 == 0) | (space == "reals")
            case Matrix():
                return self._blocks(term, indices)
        args = [self.at(arg, indices) for arg in term.args]
        match term:
            case Plus() | And():
                return reduce(numpy.add if isinstance(term, Plus) else numpy.logical_and, args)
            case Minus():
                return -args[0]
            case Over():
                return args[0] / args[1]
            case Times():
                return _product(args)
            case Power() if args[0].shape[-2:] != (1, 1):
                return numpy.linalg.matrix_power(args[0], round(args[1].item()))
            case Power():
                return args[0] ** args[1]
            case Relation(head):
                return self._compared(head, *args)
            case Call(name):
                return self._called(name, *args)
        raise TermError(f"{term} cannot be evaluated on data")

    def _run(self, term: Counted, body: Term, indices: dict[Term, Any]) -> Any:
        first, last = (round(self.at(end, {}).item()) for end in term.args[1:3])
        run = self.numpy.arange(first, last + 1.0).reshape(-1, *[1] * (len(indices) + 2))
        return self.at(body, {**indices, term.index: run}) + 0 * run

    def _blocks(self, term: Term, indices: dict[Term, Any]) -> Any:
        """A zero takes the size of its row and its column."""
        cells = [[self.at(cell, indices) for cell in row.args] for row in term.args]
        heights = [max(len(cell) for cell in row) for row in cells]
        widths = [max(cell.shape[1] for cell in line) for line in zip(*cells, strict=True)]
        rows = zip(cells, heights, strict=True)
        grid = [[(c, (h, w)) for c, w in zip(row, widths, strict=True)] for row, h in rows]
        return self.numpy.block([[self.numpy.broadcast_to(*cell) for cell in row] for row in grid])

    def _compared(self, head: str, left: Any, right: Any) -> Any:
        numpy, gap = self.numpy, left - right
        if head == "≻":
            symmetric = numpy.allclose(gap, gap.swapaxes(-1, -2))
            return symmetric & (numpy.linalg.eigvalsh(gap)[..., :1, None] > 0)
        signs = {"=": abs(gap) <= TOLERANCE, "≠": gap != 0, "<": gap < 0, "≤": gap <= 0}
        return (signs | {">": gap > 0, "≥": gap >= 0})[head]

    def _called(self, name: str, first: Any, *others: Any) -> Any:
        numpy = self.numpy
        functions = {
            "transpose": lambda: first.swapaxes(-1, -2),
            "det": lambda: numpy.linalg.det(first)[..., None, None],
            "trace": lambda: numpy.trace(first, axis1=-2, axis2=-1)[..., None, None],
            "norm": lambda: numpy.linalg.norm(first, axis=(-2, -1), keepdims=True),
            "identity": lambda: numpy.eye(round(first.item())),
            "diag": lambda: first * numpy.eye(first.shape[-2]),
            "indicator": lambda: 1.0 * first,
            "log": lambda: numpy.log(first),
            "gamma": lambda: numpy.vectorize(math.gamma)(first),
            "factorial": lambda: numpy.vectorize(math.gamma)(first + 1),
        }
        if others or name not in functions:
            raise TermError(f"the function {name} is not evaluated on arrays")
        return functions[name]()


def _product(factors: list[Any]) -> Any:
    """A run that comes to one number, as xᵀ y does in A xᵀ y, scales the rest."""
    scale, waiting = 1.0, []
    for factor in factors:
        if waiting and waiting[-1].shape[-1] == factor.shape[-2]:
            factor = waiting.pop() @ factor
        if factor.shape[-2:] == (1, 1):
            scale = scale * factor
        else:
            waiting.append(factor)
    return scale * reduce(lambda left, right: left @ right, waiting) if waiting else scale
