"""Terms at given data, in numpy. Each sum over the data is one pass over an array."""

import math
from collections.abc import Mapping, Sized
from functools import reduce
from typing import Any

from bayesteps.assumptions import Scope
from bayesteps.assumptions.laws import stated_laws
from bayesteps.assumptions.shapes import SCALAR
from bayesteps.errors import ModelError, TermError
from bayesteps.terms import (
    ONE,
    And,
    Call,
    Constant,
    Counted,
    ForEach,
    Group,
    Indexed,
    Listed,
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

TOLERANCE = 1e-9  # of an equation between floats, such as that proportions add up to 1
_CONSTANTS = {"pi": math.pi, "e": math.e, "infinity": math.inf}
_SPECIAL = {"gamma": math.gamma, "loggamma": math.lgamma, "erf": math.erf}


class Arrays:
    """Values for symbols. Each ends in two axes, and a sum over an index adds one in front.

    The data must meet the model, and what was `found` needs.
    """

    def __init__(self, values: Mapping[str, Any], scope: Scope, found: Term) -> None:
        import numpy

        self.numpy, self.scope, self.values = numpy, scope, dict[Term, Any]()
        problem = Group(*scope.assumptions.statements, found)
        for name, value in sorted(values.items(), key=lambda item: isinstance(item[1], Sized)):
            if Variable(name) not in problem.find(Variable):
                raise TermError(f"the model has no symbol called {name}")
            self._read(Variable(name), value, problem)
        for each in scope.facts:  # counts that are defined entry by entry
            if isinstance(each, ForEach) and isinstance(label := each.body.args[0], Member):
                known = (each.body.args[1].symbols - {each.index}) | each.last.symbols
                if each.body.head == "=" and scope.shapes and known <= self.values.keys():
                    self.values.setdefault(label.base, self._run(each, each.body.args[1], {})[:, 0])
        for law in (law for law in stated_laws(scope.assumptions) if not law.partial):
            self._require(law.statement, *map(law.for_each, law.support + law.constraints))
        self._require("the model", *scope.assumptions.facts)
        self._require(
            "the closed form", *conjuncts(found.condition) if isinstance(found, Where) else ()
        )

    def _require(self, needy: object, *conditions: Term) -> None:
        for condition in conditions:
            if self.knows(condition) and not self._at(condition, {}).all():
                raise ModelError(f"{needy} needs {condition}, which the data break")

    def _read(self, symbol: Variable, value: Any, problem: Term) -> None:
        """A dimension, and the length of a sequence, are counted."""
        try:
            array = self.numpy.asarray(value, dtype=float)
        except (TypeError, ValueError):
            raise TermError(f"{symbol} must be a number or an array of numbers") from None
        if not self.numpy.isfinite(array).all():
            raise TermError(f"{symbol} must be finite")
        member, lengths = self._as_sequence(symbol, problem)
        shape = self.scope.shapes.of(member)
        sizes = lengths + [size for size in shape if size != ONE]
        if array.ndim != len(sizes):
            if not sizes:
                raise TermError(f"{symbol} is a number, so it cannot be given a list")
            wanted = " × ".join(str(size or "some") for size in sizes)
            raise TermError(f"{symbol} needs a list of {wanted} numbers")
        for size, length in zip(sizes, array.shape, strict=True):
            if isinstance(size, Variable):
                self.values.setdefault(size, self.numpy.full((1, 1), float(length)))
            if size and self.knows(size) and self._at(size, {}).item() != length:
                raise ModelError(f"{symbol} has {length} values where the model has {size}")
        given = iter(array.shape[len(lengths) :])
        own = [1 if size == ONE else next(given) for size in shape]
        self.values[symbol] = array.reshape((*array.shape[: len(lengths)], *own))

    def _as_sequence(self, symbol: Variable, problem: Term) -> tuple[Term, list[Term | None]]:
        """A member and the length, if that is stated. Any other symbol has no length."""
        for law in stated_laws(self.scope.assumptions):
            for member in law.statement.find(Member) if law.ranges else ():
                if member.base == symbol:
                    _, first, last = law.ranges[0]
                    return member, [last if first == ONE else None]
        indexed = any(isinstance(node, Indexed) and node.base == symbol for node in problem.walk())
        return symbol, [None] * (indexed and self.scope.shapes.of(symbol) == SCALAR)

    def knows(self, term: Term) -> bool:
        return term.symbols <= self.values.keys()

    def of(self, term: Term) -> Any:
        """A float, a flat array or a matrix."""
        if missing := sorted(map(str, term.symbols - self.values.keys())):
            raise TermError(f"{term} needs a value for {', '.join(missing)}")
        try:
            value, shape = self._at(term, {}), self.scope.shapes.of(term)
        except (self.numpy.linalg.LinAlgError, OverflowError, ValueError):
            return math.nan
        return value.item() if shape == SCALAR else value[:, 0] if shape.columns == ONE else value

    def _at(self, term: Term, indices: dict[Term, Any]) -> Any:
        match term:
            case Number() | Constant():
                return self.numpy.full((1, 1), _CONSTANTS.get(term.head) or float(term.head))
            case Variable():
                return indices[term] if term in indices else self.values[term]
            case Named(_, body):
                return self._at(body, indices)
            case Member(base, index):
                whole, places = self._at(base, indices), self._at(index, indices)[..., 0, 0]
                if ((places < 1) | (places > len(whole))).any():
                    raise TermError(f"{term} is not among the values of {base}, which start at 1")
                return (whole if whole.ndim > 2 else whole[:, :, None])[places.astype(int) - 1]
            case Counted():
                fold = term.head or {Sum: "sum", ForEach: "all"}.get(type(term), "prod")
                return getattr(self._run(term, term.body, indices), fold)(axis=0)
            case Relation("∈", left, Space(space)):
                value = self._at(left, indices)
                return (space == "reals") | (value % 1 == 0) & (
                    (space != "naturals") | (value >= 0)
                )
            case Relation("∈", left, Listed() as listed):
                return self.numpy.isin(self._at(left, indices), list(map(self.of, listed.args)))
            case Matrix():
                return self._blocks(term, indices)
            case Call("factorial", (n,)):
                return self._at(Call("gamma", n + 1), indices)
            case Call("log", (Call("gamma" | "factorial" | "binomial", _) as large,)):
                return self._at(_logarithm(large), indices)
        with self.numpy.errstate(all="ignore"):
            return self._applied(term, [self._at(arg, indices) for arg in term.args])

    def _applied(self, term: Term, args: list[Any]) -> Any:
        numpy = self.numpy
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
            case Call("max" | "min" as name):
                return reduce(getattr(numpy, name + "imum"), args)
            case Call(name) if len(args) == 1:
                return self._called(name, args[0])
        raise TermError(f"{term} cannot be evaluated on data")

    def _run(self, term: Counted, body: Term, indices: dict[Term, Any]) -> Any:
        first, last = (round(self._at(end, {}).item()) for end in term.args[1:3])
        run = self.numpy.arange(first, last + 1.0).reshape(-1, *[1] * (len(indices) + 2))
        return self._at(body, {**indices, term.index: run}) + 0 * run

    def _blocks(self, term: Term, indices: dict[Term, Any]) -> Any:
        """A zero takes the size of its row and its column."""
        cells = [[self._at(cell, indices) for cell in row.args] for row in term.args]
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

    def _called(self, name: str, x: Any) -> Any:
        numpy = self.numpy
        functions = {
            "transpose": lambda: x.swapaxes(-1, -2),
            "det": lambda: numpy.linalg.det(x)[..., None, None],
            "trace": lambda: numpy.trace(x, axis1=-2, axis2=-1)[..., None, None],
            "norm": lambda: numpy.linalg.norm(x, axis=(-2, -1), keepdims=True),
            "identity": lambda: numpy.eye(round(x.item())),
            "diag": lambda: x * numpy.eye(x.shape[-2]),
            "indicator": lambda: 1.0 * x,
        }
        if name in functions:
            return functions[name]()
        if name in _SPECIAL:
            return numpy.vectorize(_SPECIAL[name], otypes=[float])(x)
        if not hasattr(numpy, name):
            raise TermError(f"the function {name} is not evaluated on data")
        return getattr(numpy, name)(x)


def _logarithm(call: Term) -> Term:
    """Of a function that soon leaves the range of floats."""
    if call.head == "binomial":
        n, k = call.args
        return Call("loggamma", n + 1) - Call("loggamma", k + 1) - Call("loggamma", n - k + 1)
    return Call("loggamma", call.args[0] + (1 if call.head == "factorial" else 0))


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
