"""Which symbols are vectors and matrices, and the shape of any term.

A shape is declared, or follows from a law or from a sum. In a problem that has matrices, a symbol
that is used like one is taken for one, of unknown size: that only keeps it from commuting.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple

from bayesteps.assumptions.arrays import (
    NOT_ENTRYWISE,
    OF_ARRAYS,
    Name,
    bold_factors,
    bold_operands,
    is_capital,
    name_of,
    operands,
    shows_arrays,
    shows_bold_arrays,
)
from bayesteps.assumptions.assumptions import Assumptions, core, remembered
from bayesteps.errors import ModelError
from bayesteps.families import FAMILIES, Family, MultivariateNormal
from bayesteps.terms import (
    ONE,
    ZERO,
    Average,
    Binder,
    Block,
    Call,
    Counted,
    Covariance,
    Definition,
    Derivative,
    Distributed,
    Expectation,
    Group,
    Implies,
    LawDensity,
    Matrix,
    Member,
    Minus,
    Named,
    Optimum,
    Over,
    Plus,
    Power,
    Relation,
    Space,
    Statement,
    Takes,
    Term,
    Times,
    Variable,
    Variance,
    plus,
    tidy_index,
)
from bayesteps.terms.term import cached_property

_ELEMENTWISE = ("log", "abs", "gamma", "digamma", "factorial", "Phi", "tanh")
_ALIKE = (Plus, Relation, Takes, Definition, Distributed, LawDensity)  # whose parts must agree


class Shape(NamedTuple):
    """A vector is a column. A size that is not known is a symbol whose name starts with "?"."""

    rows: Term
    columns: Term


SCALAR = Shape(ONE, ONE)
_UNDEFINED = "{1} times {2} is not defined, in {0}"


class _Misfit(ModelError):
    """Worded only if it is shown, since shapes often misfit until more of them are known."""

    def __str__(self) -> str:
        template, term, *shapes = self.args
        return template.format(term, *map(_size, shapes))


def is_known(size: Term) -> bool:
    return not any(symbol.name.startswith("?") for symbol in size.symbols)


class Shapes:
    def __init__(self, problem: Iterable[Term] = ()) -> None:
        self.table: dict[Name | None, Shape] = {}
        self.memo: dict[Hashable, Any] = {}
        self.problem = tuple(problem)
        self.written_out = any(Matrix in term.kinds for term in self.problem)
        if not any(shows_arrays(term) or shows_bold_arrays(term) for term in self.problem):
            return
        for fact in self._nodes(Relation):
            if isinstance(space := fact.args[1], Space):
                self._assign(fact.args[0], Shape(*map(tidy_index, (*space.args, ONE, ONE)[:2])))
        squares = self._nodes(Distributed, LawDensity, Relation, Call, Power)
        sources = (  # the surest first
            (self._inferred, self._nodes(*_ALIKE)),
            (self._squares, squares + [*filter(bold_factors, self._nodes(Times))]),
            (self._guessed, self._nodes(Call, Times, Plus)),
            (self._emboldened, self._nodes(*NOT_ENTRYWISE)),
        )
        while any(self._learned(nodes, source) for source, nodes in sources):
            pass

    def _nodes(self, *kinds: type[Term]) -> list[Term]:
        return [node for node in self._subterms if type(node) in kinds]

    @cached_property
    def _subterms(self) -> dict[Term, None]:
        return dict.fromkeys([node for term in self.problem for node in term.walk() if node.args])

    def __bool__(self) -> bool:
        table = self.table
        return self.written_out or bool(table) and any(shape != SCALAR for shape in table.values())

    def has_arrays(self, term: Term) -> bool:
        """Whether a vector or a matrix occurs in it."""
        if not self.table:
            return Matrix in term.kinds or LawDensity in term.kinds and shows_arrays(term)
        symbols = (node for node in term.walk() if name_of(node) in self.table)
        return shows_arrays(term) or any(self.of(symbol) != SCALAR for symbol in symbols)

    @property
    def dimensions(self) -> list[Term]:
        """That each dimension is a whole number, and at least 1."""
        sizes = dict.fromkeys(size for shape in self.table.values() for size in shape)
        symbols = [size for size in sizes if isinstance(size, Variable)]
        return [c for size in symbols for c in (Relation("∈", size, Space("integers")), size >= 1)]

    def is_news(self, fact: Term) -> bool:
        """Whether it declares an array that the problem does not have."""
        if Space not in fact.kinds or not isinstance(fact := core(fact), Relation):
            return False
        declares = isinstance(fact.right, Space) and fact.right.args
        return bool(declares and name_of(fact.left) and name_of(fact.left) not in self.table)

    def invertible(self, condition: Term) -> Term:
        """A condition of definedness, in which a matrix "is not zero" if it has an inverse."""
        if not self:
            return condition
        if isinstance(condition, Implies | Binder):
            return condition.with_args(*condition.args[:-1], self.invertible(condition.args[-1]))
        if condition.head == "≠" and self.of(condition.args[0]) != SCALAR:
            return condition.with_args(Call("det", condition.args[0]), ZERO)
        return condition

    def check(self) -> None:
        """Raise `ModelError`, naming the statement, if shapes in it do not match."""
        for statement in self.problem if self else ():
            try:
                for node in (node for node in statement.walk() if node.args):
                    self.of(node)
                    for term, shape in self._inferred(node) if type(node) in _ALIKE else ():
                        _common(node, [shape, self.of(term)] if term != ZERO else [shape])
            except ModelError as error:
                raise ModelError(f"{statement}: {error}") from None

    def of(self, term: Term) -> Shape:
        """Raises `ModelError` if the parts of the term do not fit together."""
        if not term.args:
            return self.table.get(name_of(term), SCALAR) if self.table else SCALAR
        if not self.table and term.kinds.isdisjoint((Call, Matrix)):
            return SCALAR
        return self._of(term)

    @remembered
    def _of(self, term: Term) -> Shape:
        if (name := name_of(term)) in self.table:
            return self.table[name]
        match term:
            case Plus():
                return _common(
                    term, [self.of(arg) for arg in term.args if arg not in (ZERO, -ZERO)]
                )
            case Times():
                return self._of_product(term)
            case Minus(inner) | Named(_, inner) | Over(inner, _) | Power(inner, _):
                return self.of(inner)
            case Member(base, _) if (shape := self.of(base)).columns != ONE:
                return _unknown(str(base.head), square=False)  # a row or a column
            case Call("transpose", (inner,)):
                return Shape(*reversed(self.of(inner)))
            case Call("identity", size):
                return Shape(*map(tidy_index, size * 2)) if size else _unknown("I", square=True)
            case Call("diag", (inner,)):
                shape = self.of(inner)
                return Shape(shape.rows, shape.rows if shape.columns == ONE else ONE)
            case Call(head, (inner,)) if head in _ELEMENTWISE:
                return self.of(inner)
            case Matrix():
                return self._of_blocks(term)
            case Variance() | Covariance():
                return Shape(self.of(term.args[1]).rows, self.of(term.body).rows)
            case Derivative(symbol, _, body) if (shape := self.of(symbol)) != SCALAR:
                return shape if self.of(body) == SCALAR else _unknown("∂", square=False)
            case Optimum() if term.head.startswith("arg"):
                return self.of(term.bound[0]) if len(term.bound) == 1 else SCALAR
            case Binder() if isinstance(term, Expectation) or not isinstance(term, Average):
                return SCALAR if isinstance(term, Statement) else self.of(term.body)
        return SCALAR

    def _of_product(self, term: Times) -> Shape:
        """A run of factors that is 1 × 1 is a number, as xᵀ y is in xᵀ y A."""
        shape = SCALAR
        waiting: list[Shape] = []
        for other in map(self.of, term.args):
            if other == SCALAR:
                continue
            if shape == SCALAR:
                shape = other
            elif other.rows == ONE != shape.columns:
                waiting, shape = [*waiting, shape], other
            elif _fits(shape.columns, other.rows):
                shape = Shape(shape.rows, other.columns)
            else:
                raise _Misfit(_UNDEFINED, term, shape, other)
            if shape == SCALAR and waiting:
                shape = waiting.pop()
        if waiting:
            raise _Misfit(_UNDEFINED, term, waiting[-1], shape)
        return shape

    def _of_blocks(self, term: Matrix) -> Shape:
        grid = [row.args for row in term.args]
        sizes = []
        for lines, side in ((grid, 0), (zip(*grid, strict=True), 1)):
            found = [[self.of(cell)[side] for cell in line if cell != ZERO] for line in lines]
            if any(size != ONE for line in found for size in line):  # zeros may be any size
                found = [line or [Variable("?0")] for line in found]
            each = [_common(term, [Shape(size, ONE) for size in line]).rows for line in found]
            sizes.append(tidy_index(plus(*each)))
        return Shape(*sizes)

    def _assign(self, term: Term, shape: Shape) -> None:
        if (name := name_of(term)) is not None and name not in self.table:
            self.table[name] = shape
            self.memo.clear()

    def _learned(self, nodes: list[Term], source: Any) -> bool:
        size = len(self.table)
        for node in nodes:
            with suppress(ModelError):  # it may fit once more is known
                for term, shape in source(node):
                    self._assign(term, shape)
        return len(self.table) > size

    def _inferred(self, node: Term, unknown: Term | None = None) -> Iterator[tuple[Term, Shape]]:
        """The shapes that the node's parts must have."""
        match node:
            case Plus(args=alike) | Relation("=", args=alike) | Takes(args=alike):
                parts = [part.operand if isinstance(part, Minus) else part for part in alike]
                found = [shape for shape in map(self.of, parts) if shape != SCALAR]
                yield from ((part, found[0]) for part in parts if found)
            case Definition(Variable() as label, body) if self.of(body) != SCALAR:
                yield label, self.of(body)
            case Distributed(density, law) if density.targets:
                values = [item.args[-1] for item in density.targets if item.args]
                yield from self._of_law(point_of(values), law, unknown) if values else ()
            case LawDensity(value, law):
                yield from self._of_law(value, law, unknown)

    def _of_law(self, value: Term, law: Term, unknown: Term | None) -> Iterator[tuple[Term, Shape]]:
        """Which of the value and the parameters are vectors, and which square matrices."""
        vectors, squares = {
            "Normal": ((value, *law.args[:1]), law.args[1:]),
            "Dirichlet": ((value, *law.args), ()),
            "Multinomial": ((value, *law.args[1:]), ()),
            "Categorical": (law.args, ()),
            "Wishart": ((), (value, *law.args[1:])),
            "InvWishart": ((), (value, *law.args[1:])),
        }.get(law.head, ((), ()))
        sizes = [size for term in vectors + squares if (size := self.of(term).rows) != ONE]
        sizes += [unknown] if unknown is not None and law.head != "Normal" else []
        if sizes:
            size = next(filter(is_known, sizes), sizes[0])
            yield from ((term, Shape(size, ONE)) for term in vectors if not isinstance(term, Group))
            yield from ((term, Shape(size, size)) for term in squares)

    def _squares(self, node: Term) -> Iterator[tuple[Term, Shape]]:
        match node:
            case Distributed() | LawDensity():
                yield from self._inferred(node, Variable("?" + node.law.head))
            case Times():  # before a sum can take C A m for a matrix, as it knows only C
                yield from self._guessed(node)
            case Relation("≻", inner, _) | Call("det" | "trace", (inner,)) | Power(inner, Minus()):
                fits = is_capital(inner) or not isinstance(node, Power)
                if fits and (name := name_of(inner)) and not self._is_number(inner):
                    yield inner, _unknown(name[0], square=True)

    def _guessed(self, node: Term) -> Iterator[tuple[Term, Shape]]:
        """Capitals are matrices and small letters vectors, where they stand as such."""
        match node:
            case Call(head, (inner,)) if head in OF_ARRAYS and self.of(inner) == SCALAR:
                found = list(operands(inner))
            case Times(args=args) if bold_factors(node) or any(self.of(x) != SCALAR for x in args):
                found = bold_factors(node) + self._capitals(args)
                found += [arg for before, arg in pairwise(args) if self.of(before).columns != ONE]
            case Plus(args=args) if any(x.head == "identity" for x in operands(node)):
                found = self._capitals(args)
            case _:
                found = []
        for term in found:
            if (name := name_of(term)) and name not in self.table and not self._is_number(term):
                shape = _unknown(name[0], square=False)
                yield term, shape if is_capital(term) else Shape(shape.rows, ONE)

    def _emboldened(self, node: Term) -> Iterator[tuple[Term, Shape]]:
        for term in bold_operands(node):
            if (name := name_of(term)) and not self._is_number(term):
                shape = _unknown(name[0], square=True)
                yield term, Shape(shape.rows, ONE) if isinstance(node, Covariance) else shape

    def _capitals(self, terms: tuple[Term, ...]) -> list[Term]:
        """Those that are factors, also of a sum or a power, and are not in a denominator."""
        return [part for term in terms for part in operands(term) if is_capital(part)]

    def _is_number(self, term: Term) -> bool:
        """Whether it is compared with something, or is an index or an entry of a vector."""
        if isinstance(term, Member) and name_of(term.base) in self.table:
            return True
        return term in self._numbers

    @cached_property
    def _numbers(self) -> set[Term]:
        found: set[Term] = set()
        for node in self._subterms:
            compares = isinstance(node, Relation) and node.head in "<≤>≥"
            if compares or isinstance(node, Space) or node.head == "identity":
                found.update(node.args)
            elif isinstance(node, Counted | Block):
                found.update(node.args[1:3])
        return found


@remembered
def shapes_of(assumptions: Assumptions) -> Shapes:
    return Shapes(assumptions.statements + assumptions.claims)


def declares_shape(fact: Term) -> bool:
    space = fact.right if isinstance(fact, Relation) else None
    return isinstance(space, Space) and space.head == "reals" and bool(space.args)


def point_of(values: list[Term]) -> Term:
    """One value, or several stacked as a vector."""
    return values[0] if len(values) == 1 else Matrix(*[[value] for value in values])


def sized(density: LawDensity, shapes: Shapes) -> tuple[Family, tuple[Term, ...]]:
    """The family, and what its formulas take: the parameters, and for arrays the dimension."""
    law = density.law
    sizes = [shapes.of(term).rows for term in (law.args[-1], density.value)]
    size = max(sizes, key=lambda n: (n != ONE, is_known(n)))
    family = MultivariateNormal if law.head == "Normal" and size != ONE else FAMILIES[law.head]
    return family, law.args + (size,) * family.multivariate


def _unknown(name: str, square: bool) -> Shape:
    return Shape(Variable(f"?{name}"), Variable(f"?{name}" if square else f"?{name}'"))


def _fits(one: Term, other: Term) -> bool:
    return one == other or (ONE not in (one, other) and not (is_known(one) and is_known(other)))


def _common(term: Term, shapes: list[Shape]) -> Shape:
    if len(set(shapes)) == 1:
        return shapes[0]
    best = max(shapes, key=lambda shape: sum(map(is_known, shape)), default=SCALAR)
    for shape in shapes:
        if not all(map(_fits, shape, best)):
            raise _Misfit("{0} mixes the shapes {1} and {2}", term, best, shape)
    return best


def _size(shape: Shape) -> str:
    return " × ".join(str(size) if is_known(size) else "?" for size in shape)
