"""The place where a claim failed, kept so that many variants of it can be tried there cheaply."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from bayesteps import terms
from bayesteps.semantics.arithmetic import Value, agree, sign
from bayesteps.semantics.evaluator import NO_VALUE, Evaluator, Exhausted, Function, Point
from bayesteps.terms import Term

Judge = Callable[[Term], bool]  # whether a statement holds there
_NO_VERDICT = (Exhausted, *NO_VALUE)


class _Blank(Term):
    """The label of a hole."""


def hole(term: Term) -> Term:
    """A place for other terms, which has the symbols and the form of this one."""
    return terms.Named(_Blank(), term)


class Screen:
    """Each subterm is evaluated once at each point, so a variant costs only the path to its hole.

    A variant that passes is no more than a candidate. The screen takes the evaluator over.
    """

    def __init__(self, evaluator: Evaluator, judge: Callable[..., Judge], budget: float) -> None:
        self.evaluator = evaluator
        evaluator.restart(budget, self._watched)
        self._budget, self._share = budget, budget / 4
        self._filling: Function
        self._point: Point | None = None
        self._values: dict[Function, Value] = {}
        self._points: dict[tuple[object, ...], tuple[Point, dict[Function, Value]]] = {}
        self._judge = judge(evaluator)

    def verdicts(self, statement: Term, fillings: Iterable[Term]) -> Iterator[bool | None]:
        """Whether it holds with each term in its hole; None for no value. Raises `Exhausted`."""
        for filling in fillings:
            if self._budget <= 0:
                raise Exhausted
            self._filling = self.evaluator.function(filling, summed=True)
            yield self.verdict(statement)

    def verdict(self, statement: Term) -> bool | None:
        """No one statement, such as a sum that diverges, may take all the budget."""
        evaluator = self.evaluator
        evaluator.budget = self._share
        evaluator.forget(_Blank)
        try:
            return self._judge(statement)
        except _NO_VERDICT:
            return None
        finally:
            self._budget -= 1 + self._share - evaluator.budget

    def _watched(self, term: Term, function: Function) -> Function:
        if _Blank in term.kinds:
            is_hole = type(term) is terms.Named and type(term.label) is _Blank
            return (lambda point: self._filling(point)) if is_hole else function

        def remembered(point: Point) -> Value:
            if point is not self._point:
                # Holding the point keeps the ids of its values unique.
                key = (*point, *map(id, point.values()))
                self._point, self._values = point, self._points.setdefault(key, (point, {}))[1]
            values = self._values
            if (found := values.get(function)) is None:
                found = values[function] = function(point)
            return found

        return remembered if term.args else function


def in_proportion(evaluator: Evaluator, sides: Sequence[Term], points: Iterable[Point]) -> bool:
    """Whether the sides have one sign at the first point, and one ratio at them all."""
    ours, theirs = map(evaluator.function, sides)
    (a, b), *others = [(ours(point), theirs(point)) for point in points]
    return sign(a) == sign(b) and all(agree(a * d, b * c) for c, d in others)
