"""A string for each term, such that terms with the same string have the same value.

It ignores the names of bound symbols, and the order of terms, of factors that commute, of a
density's arguments and of nested sums.
"""

from collections.abc import Callable, Iterator
from itertools import permutations
from math import factorial, prod

from bayesteps.algebra.effort import spend
from bayesteps.assumptions.shapes import Shapes
from bayesteps.errors import LimitError
from bayesteps.terms import (
    INFINITY,
    ONE,
    Abbreviation,
    And,
    Binder,
    Call,
    Density,
    Indexed,
    Integral,
    Number,
    Or,
    Over,
    Plus,
    Power,
    Ranged,
    Sum,
    Term,
    Times,
    Total,
    Variable,
    base_of,
    conjuncts,
)

MAX_LENGTH = 500_000
Names = dict[Term, str]
_SERIES = ("sin", "cos", "tan", "arctan", "erf")


class Keys:
    def __init__(self, commutes: Callable[[Term], bool]) -> None:
        self.commutes = commutes
        self.closed: dict[Term, str] = {}

    def of(self, term: Term, names: Names | None = None, depth: int = 0) -> str:
        if names:
            return self._spelled(term, names, depth)
        if (key := self.closed.get(term)) is None:
            key = self.closed[term] = self._spelled(term, {}, 0)
        return key

    def _spelled(self, term: Term, names: Names, depth: int) -> str:
        kind, args = type(term), term.args
        if kind is Variable:
            return names.get(term) or repr(term.head)
        if kind is Number:
            return f"{term.head.numerator:x}/{term.head.denominator:x}"
        if isinstance(term, Abbreviation):
            return self.of(term.meaning, names, depth)
        if isinstance(term, Total | Sum | Integral):
            return self._of_sums(term, names, depth)
        if isinstance(term, Binder):
            inner = names | {v: f"#{depth + at}" for at, v in enumerate(term.bound) if not v.args}
            below = depth + len(term.bound)
            parts = [
                self.of(arg, names, depth) if at in term.outer else self.of(arg, inner, below)
                for at, arg in enumerate(args)
            ]
        elif kind is Density:
            sides = [[c for item in side.args for c in conjuncts(item)] for side in args]
            parts = ["&".join(sorted({self.of(c, names, depth) for c in side})) for side in sides]
        else:
            parts = [self.of(arg, names, depth) for arg in args]
            if kind in (Plus, And, Or):
                parts.sort()
            elif kind is Times:
                pairs = list(zip(parts, map(self.commutes, args), strict=True))
                parts = sorted(p for p, free in pairs if free) + [p for p, f in pairs if not f]
        key = f"{kind.__name__}{term.head!r}({','.join(parts)})"
        spend(1)
        if len(key) > MAX_LENGTH:
            raise LimitError("a term is too large once its definitions are written out")
        return key

    def _of_sums(self, term: Binder, names: Names, depth: int) -> str:
        """Nested sums are put in the order of their ranges, and ties are tried in every order."""
        run = list(_run(term))
        labels = [(self._label(binder, names, depth), binder) for binder in run]
        labels.sort(key=lambda pair: pair[0])
        heads = [label for label, _ in labels]
        orders = [labels]
        if len(run) <= 4 and depth <= 4 and prod(factorial(heads.count(h)) for h in set(heads)) > 1:
            orders = [o for o in permutations(labels) if [label for label, _ in o] == heads]
        bodies = []
        for order in orders:
            renamed = {
                base_of(binder.bound[0]): f"#{depth + at}"
                for at, (label, binder) in enumerate(order)
                if not label.startswith("=")
            }
            bodies.append(self.of(run[-1].body, names | renamed, depth + len(run)))
        return f"Over[{';'.join(heads)}]({min(bodies)})"

    def _label(self, binder: Binder, names: Names, depth: int) -> str:
        """What the binder ranges over. It starts with "=" if the bound symbol keeps its name."""
        if not isinstance(binder, Total):
            parts = binder.args[1:3]
        elif _can_rename(binder):
            value = binder.takes.value
            parts = (binder.takes.variable, *value.args[1:])
        else:
            return "=" + self.of(binder.takes, names, depth)
        return type(binder).__name__ + ",".join(self.of(part, names, depth) for part in parts)


def hides_matrix(term: Term, shapes: Shapes) -> bool:
    """Whether it has a part such as e^A, 1/A or sin A, which has a number's shape but is none."""
    nodes = (
        n for n in term.walk() if type(n) in (Power, Over) or type(n) is Call and n.head in _SERIES
    )
    return any(ONE not in shapes.of(node.args[-1]) for node in nodes)


def is_endless(binder: Ranged) -> bool:
    return any(node == INFINITY for limit in binder.args[1:3] for node in limit.walk())


def _run(term: Term) -> Iterator[Binder]:
    """The sums at the head of a term that may be taken in any order.

    Two integrals or series need not converge absolutely, so they keep theirs.
    """
    taken: list[Binder] = []
    limiting = 0
    while isinstance(term, Total | Sum | Integral):
        limiting += isinstance(term, Integral) or (isinstance(term, Sum) and is_endless(term))
        if limiting > 1 or not all(_exchange(outer, term) for outer in taken):
            return
        taken.append(term)
        yield term
        term = term.body


def _exchange(outer: Binder, inner: Binder) -> bool:
    (above,), (below,) = outer.bound, inner.bound
    extent = (
        inner.args[1:3] if isinstance(inner, Ranged) else (inner.over[0].variable, *below.args[1:])
    )
    if any(base_of(above) in part.symbols for part in extent):
        return False
    if base_of(above) != base_of(below):
        return True
    if not (isinstance(above, Indexed) and isinstance(below, Indexed)) or above == below:
        return False
    return base_of(outer.over[0].variable) == base_of(inner.over[0].variable)


def _can_rename(total: Total) -> bool:
    """Whether what is bound is a whole symbol, or the only part of its sequence in the body."""
    value = total.takes.value
    if not isinstance(value, Indexed):
        return isinstance(value, Variable)
    nodes = list(total.body.walk())
    rebound = {base_of(v) for node in nodes if isinstance(node, Binder) for v in node.bound}
    return nodes.count(value) == nodes.count(value.base) and rebound.isdisjoint(value.symbols)
