"""The search for an inference by the semigraphoid rules. It is not trusted."""

from collections.abc import Iterator
from functools import cached_property, reduce
from itertools import permutations
from operator import or_

from bayesteps.independence.semigraphoid import Inference, Triple, is_sound

MOST_PAIRS = 60_000  # of triples to combine; a tenth of it where the quick test may be wrong
_FEW = 32
_FIRST = 2**14 - 1  # a quick test looks at these variables, and takes the others for constants


class Closure:
    """What follows from some triples, worked out only as far as the questions need."""

    def __init__(self, known: list[Inference], positive: tuple[int, ...]) -> None:
        self.known, self.positive = known, positive
        self._found, self._more = list(known), _inferences(known, positive)

    def inference(self, goal: Triple) -> Inference | None:
        """The first, which is among the shortest, that includes the goal."""
        if not self._may_follow(goal):
            return None
        for step in self._found:
            if step.triple.includes(goal):
                return step
        for step in self._more:
            self._found.append(step)
            if step.triple.includes(goal):
                return step
        return None

    def _may_follow(self, goal: Triple) -> bool:
        """A triple is the sum of statements about two variables each, as in the chain rule."""
        if any(goal.right & ~self._parted(a) for a in _bits(goal.left)):
            return False
        left, right, given = (side & _FIRST for side in goal)
        return bool(self.positive) or all(
            self._conditions[a][b] >> (given | left & a - 1 | right & b - 1) & 1
            for a in _bits(left)
            for b in _bits(right)
        )

    def _parted(self, bit: int) -> int:
        """No rule parts two variables that no known triple parts."""
        parted = 0
        for (left, right, _), *_ in self.known:
            parted |= right if bit & left else left if bit & right else 0
        return parted

    @cached_property
    def _conditions(self) -> dict[int, dict[int, int]]:
        """For two variables, the sets given which they are independent: set s is bit s."""
        table: dict[int, dict[int, int]] = {}
        for inference in self.known:
            left, right, given = (side & _FIRST for side in inference.triple)
            for a, b in ((a, b) for a in _bits(left) for b in _bits(right)):
                sets = _subsets((left | right) ^ a ^ b) << given | table.setdefault(a, {}).get(b, 0)
                table[a][b] = table.setdefault(b, {})[a] = sets
        every = reduce(or_, [inference.triple.whole for inference in self.known]) & _FIRST
        lacking = {a: _subsets(every ^ a) for a in table}
        waiting = set(table)
        while waiting:
            row = table[a := waiting.pop()]
            for b, c in permutations(row, 2):  # a ⊥ c | S and a ⊥ b | c, S swap b with c
                both = row[c] & row[b] >> c & lacking[b] & lacking[c]
                for other, sets in (b, both), (c, both << b):
                    if sets & ~row[other]:
                        row[other] = table[other][a] = row[other] | sets
                        waiting |= {a, other}
        return table


def _bits(variables: int) -> Iterator[int]:
    while variables:
        yield (bit := variables & -variables)
        variables ^= bit


def _subsets(variables: int) -> int:
    return reduce(lambda sets, bit: sets | sets << bit, _bits(variables), 1)


def _inferences(known: list[Inference], positive: tuple[int, ...]) -> Iterator[Inference]:
    """What is new, the shortest inferences first, as far as the budget goes."""
    found, pairs, met = list(known), 0, set[Triple]()
    most = MOST_PAIRS // (1 if all(i.triple.whole <= _FIRST for i in known) else 10)
    strongest = {inference.triple: None for inference in known}
    for position, new in enumerate(found):  # the list grows as it is read
        if new.triple not in strongest:
            continue
        # While there are few, a weaker premise is kept, since it may cite fewer assumptions.
        for old in [i for i in found[:position] if position < _FEW or i.triple in strongest]:
            if (pairs := pairs + 1 + len(strongest) // 16) > most:
                return
            for step in _combined(old, new, positive):
                if step.triple in met:
                    continue
                met.add(step.triple)
                if not any(other.includes(step.triple) for other in reversed(strongest)):
                    strongest = {t: None for t in strongest if not step.triple.includes(t)}
                    strongest[step.triple] = None
                    found.append(step)
                    yield step


def _combined(one: Inference, other: Inference, positive: tuple[int, ...]) -> Iterator[Inference]:
    """The most that contraction and intersection give from what two triples include."""
    if one.triple.given & ~other.triple.whole or other.triple.given & ~one.triple.whole:
        return
    for premises in (one, other), (other, one):
        p, q = (premise.triple for premise in premises)
        for a, b, c in p, p.turned:
            for d, e, f in q, q.turned:
                left, first = a & d, b & q.whole
                if left and first and (rest := e & ~c & ~first):
                    triple = Triple(left, first | rest, c | a & f)
                    yield Inference(triple, None, "contraction", first, premises)
                for whole in positive:
                    right = first | e & p.whole
                    triple = Triple(left & whole, right & whole, (c | f) & ~right)
                    step = Inference(triple, None, "intersection", first, premises)
                    if triple.left and first and triple.right & ~first and is_sound(step, positive):
                        yield step
