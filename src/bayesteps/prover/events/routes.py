"""The cheapest tree of moves that takes a probability down to known ones."""

from collections.abc import Iterable
from itertools import count

from bayesteps.prover.events.moves import Goal, Move, Moves

MOST_GOALS = 1200
FEW_GOALS = 100  # while there are so few, look further for a better route

# A textbook cites Bayes' theorem or total probability sooner than the two steps behind each.
_COSTS = {"same_event": 2, "impossible": 3, "certain": 3, "independence": 4}
_COST = 10


class Routes:
    """A breadth-first search from the goals, with costs passed back from the known ones."""

    def __init__(self, moves: Moves, most: int = MOST_GOALS) -> None:
        self.moves, self._most = moves, most
        self.best: dict[Goal, Move] = {}
        self._costs: dict[Goal, int] = {}
        self._users: dict[Goal, list[tuple[Goal, Move]]] = {}
        self._next: dict[Goal, list[Goal]] = {}

    def find(self, goal: Goal) -> bool:
        level, seen = [goal], {goal}
        for depth in count():
            solved = goal in self._costs and (len(seen) > FEW_GOALS or depth > self.height(goal))
            if solved or not level or len(self._next) > self._most:
                break
            if depth == 1 and goal not in self._costs and not self.moves.may_reach(goal):
                break
            following = [new for old in level[: self._most] for new in self._expanded(old)]
            level = [new for new in dict.fromkeys(following) if new not in seen]
            seen.update(level)
        return goal in self._costs

    def _expanded(self, goal: Goal) -> list[Goal]:
        self._meet(goal)
        if goal not in self._next:
            moves = list(self.moves.of(goal))
            self._next[goal] = [other for move in moves for other in move.goals]
            for move in moves:
                for other in move.goals:
                    self._meet(other)
                    self._users[other].append((goal, move))
            self._offer([(goal, move) for move in moves])
        return self._next[goal]

    def _meet(self, goal: Goal) -> None:
        if goal not in self._users:
            self._users[goal] = []
            if move := self.moves.at_hand(goal):
                self.best[goal], self._costs[goal] = move, 1 if move.rule == "known" else 3
                self._next[goal] = []
                for known in move.goals:
                    self._meet(known)

    def _offer(self, offers: Iterable[tuple[Goal, Move]]) -> None:
        queue = list(offers)
        for goal, move in queue:
            costs = [self._costs.get(other, 0) for other in move.goals]
            cost = _COSTS.get(move.rule, _COST) + sum(costs)
            if all(costs) and cost < self._costs.get(goal, cost + 1):
                self.best[goal], self._costs[goal] = move, cost
                queue += self._users[goal]

    def height(self, goal: Goal) -> int:
        move = self.best[goal]
        return 0 if move.rule == "known" else 1 + max(map(self.height, move.goals), default=0)
