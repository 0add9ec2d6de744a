"""Shorten both sides by named rules until they meet. This finds the textbook's route."""

from __future__ import annotations

import heapq
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from itertools import count, groupby

from bayesteps.assumptions import Scope
from bayesteps.kernel import Refusal
from bayesteps.proof import Step, backwards, end_of
from bayesteps.rules import Rule, cancel
from bayesteps.rules.named.dependence import together
from bayesteps.rules.rule import Move, places, rearranged, restated
from bayesteps.rules.shape import shape
from bayesteps.terms import Abbreviation, Binder, Call, Density, Message, Term
from bayesteps.terms.abbreviations import has_abbreviation

LINES_TRIED = 24


@dataclass(eq=False)
class _Line:
    term: Term
    side: int
    above: _Line | None = None
    move: Move | None = None
    sure: bool = True  # so that its check can wait until the line is known to be used
    step: Step | None = None
    refused: bool = False

    def checked(self) -> bool:
        """Whether the kernel accepts the move to this line, which is asked once."""
        if self.move and not self.step and not self.refused:
            try:
                self.step = self.move.step()
            except Refusal:
                self.refused = True
        return not self.refused

    def reached(self) -> bool:
        return all(line.checked() for line in self.path())

    def path(self) -> list[_Line]:
        return [*self.above.path(), self] if self.above else []

    def steps(self) -> list[Step]:
        return [line.step for line in self.path() if line.step]


@dataclass(frozen=True)
class Descent:
    """The steps from each side to its shortest line, and whether those lines are one."""

    left: list[Step]
    right: list[Step]
    met: bool


def _size(term: Term) -> int:
    if isinstance(term, Density):
        # A second distribution is worth replacing by an assumed equal.
        return 4 + (term.head != "p") + 8 * has_abbreviation(term)
    if isinstance(term, Abbreviation):
        return 16 + _size(term.meaning)
    return 2 * isinstance(term, Binder | Call) + sum(map(_size, term.args))


def descend(left: Term, right: Term, rules: Sequence[Rule], scope: Scope) -> Descent:
    """Go on from the shortest line so far, the newest first, on whichever side it is."""
    roots = [_Line(left, 0), _Line(right, 1)]
    seen: list[dict[Hashable, _Line]] = [{shape(root.term): root} for root in roots]
    if seen[0].keys() == seen[1].keys():
        return Descent([], [], True)
    order = count(0, -1)
    queue = [(-1, next(order), root) for root in roots]
    best = [(_size(root.term), root) for root in roots]
    meetings: list[tuple[_Line, _Line]] = []
    for _ in range(LINES_TRIED):
        if not queue:
            break
        size, _, line = heapq.heappop(queue)
        if not (line.sure or line.checked()):
            continue
        if 0 <= size < best[line.side][0]:
            best[line.side] = size, line
        here, there = seen[line.side], seen[1 - line.side]
        found: list[_Line] = []
        for place in places(line.term, scope, roots[1 - line.side].term):
            for rule, move in ((r, move) for r in rules for move in r.shortening(place)):
                if (key := shape(move.line)) not in here or here[key].refused:
                    here[key] = new = _Line(move.line, line.side, line, move, rule.unconditional)
                    found.append(new)
                    if key in there:
                        meetings.append((there[key], new) if line.side else (new, there[key]))
        # One step from the other side may be shorter still.
        if not (queue and queue[0][0] < 0) or any(not a.above or not b.above for a, b in meetings):
            for one, other in sorted(meetings, key=lambda pair: sum(len(x.path()) for x in pair)):
                if one.reached() and other.reached():
                    return Descent(one.steps(), other.steps(), True)
            meetings.clear()
        for new in reversed(found):
            heapq.heappush(queue, (_size(new.term), next(order), new))
    down, up = [line.steps() if line.reached() else [] for _, line in best]
    return Descent(down, up, False)


def condensed(steps: Sequence[Step], scope: Scope) -> list[Step]:
    """One line for each run of one rule."""
    return [together(list(run), scope) for _, run in groupby(steps, key=lambda step: step.rule)]


def upwards(steps: Sequence[Step], scope: Scope) -> list[Step]:
    """Steps that shortened a line, read as steps that build it."""
    return condensed([_uncancelled(step) for step in backwards(steps)], scope)


def _uncancelled(step: Step) -> Step:
    if step.rule != cancel.name or not step.reason.parts:
        return step
    return replace(step, reason=Message("multiply and divide by {0}", *step.reason.parts))


def spliced(left: Term, right: Term, down: list[Step], up: list[Step], scope: Scope) -> list[Step]:
    """The steps from the left, then those from the right backwards, where they met."""
    down, up = condensed(down, scope), upwards(up, scope)
    if up:
        up[0] = restated(up[0], end_of(left, down), up[0].after, scope)
    elif down:
        down[-1] = restated(down[-1], down[-1].before, right, scope)
    else:
        fact = rearranged(left, right, scope)
        if left == right:
            return [Step(fact, "notation", Message("the same, in other notation"))]
        return [Step(fact, "rearrangement", Message("the same, in another order"))]
    return down + up
