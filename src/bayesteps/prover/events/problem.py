"""The routes from one side of a relation between probabilities to the other, best first."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import combinations, permutations, product

from bayesteps.algebra import holds, identical
from bayesteps.assumptions import Scope
from bayesteps.kernel import Fact, Refusal, structure
from bayesteps.kernel.discrete.events import consequence, independence_in
from bayesteps.kernel.discrete.rows import rational
from bayesteps.proof import Step, Undecided, backwards, chained, end_of
from bayesteps.prover.events import linear
from bayesteps.prover.events.bounds import cited
from bayesteps.prover.events.expansion import MOST_LINES, Expansion
from bayesteps.prover.events.knowledge import Knowledge
from bayesteps.prover.events.moves import Goal
from bayesteps.rules.cases import Items, number
from bayesteps.rules.named.events import computed, numbers, worked_out
from bayesteps.rules.rewriting import merged
from bayesteps.terms import (
    ONE,
    ZERO,
    Call,
    Density,
    Group,
    Message,
    Not,
    Or,
    Relation,
    Term,
    densities_in,
)

MOST_EVENTS = 4  # for which a whole basis is written down
_SMALL = ("same_event", "complement", "difference")

Steps = list[Step]
Basis = tuple[Density, ...]


def _condensed(steps: Steps, scope: Scope) -> Steps:
    """In a long proof, a small step shares the line above it."""
    for small in _SMALL:
        for at in reversed(range(1, len(steps))):
            pair = steps[at - 1 : at + 1]
            equations = all(step.relation == "=" for step in pair)
            if len(steps) > MOST_LINES and equations and pair[1].rule == small:
                line = replace(
                    merged(chained(pair, scope).fact, pair), substeps=tuple(pair), lemmas=()
                )
                steps = [*steps[: at - 1], line, *steps[at + 1 :]]
    return steps


def _has_a_meet(density: Density) -> bool:
    """Whether it shows how the author writes an intersection."""
    return max(len(density.targets), len(density.given)) > 1


class Problem:
    def __init__(self, scope: Scope, term: Term) -> None:
        self.scope = scope
        written = densities_in(term, *scope.assumptions.constraints)
        likes = {
            head: max((d for d in written if d.head == head), key=_has_a_meet)
            for head in reversed([density.head for density in densities_in(term)])
        }
        if Or in term.kinds:  # whoever writes ∪ writes ∩
            meet = Group(style="cap")
            likes = {
                h: d if _has_a_meet(d) else Density(h, meet, meet, style=d.style)
                for h, d in likes.items()
            }
        self.numbers = [Expansion(Knowledge(scope, like, [term])) for like in likes.values()]
        self.knowledge = self.numbers[-1].knowledge

    def evaluated(self, term: Term) -> Steps | None:
        """The lines that put a stated value in place of every probability."""
        lines: Steps = []
        for expansion in self.numbers:
            if (more := expansion.steps(end_of(term, lines), self.scope)) is None:
                return self._by_ratios(term)
            lines += more
        return None if Density in end_of(term, lines).kinds else lines

    def _by_ratios(self, term: Term) -> Steps | None:
        """The lines to a value where only ratios of some probabilities are stated, as odds are."""
        knowledge, bounds = self.knowledge, self.numbers[-1].bounds
        multiples = [f.statement.args[1] for f in knowledge.facts if f.statement.head == "="]
        free = [d for d in densities_in(*multiples) if not bounds.fixed(d)]
        if not free:
            return None
        solved = [bounds.fixed(knowledge.density((event,))) for event in knowledge.events]
        new = [fact for fact in solved if fact and fact.statement.args[0] not in knowledge.values]
        if (lines := Expansion(knowledge, free, new).steps(term, self.scope)) is None:
            return None
        lines += worked_out(end_of(term, lines), self.scope)
        return None if Density in end_of(term, lines).kinds else lines

    def gap(self, term: Term) -> Message:
        """Why the term has no value."""
        for expansion, density in product(self.numbers, densities_in(term)):
            if density.head == expansion.knowledge.like.head and not expansion.reaches(density):
                bounds = expansion.bounds
                found = bounds.interval(density)
                like = [premise.fact.statement for premise in bounds.premises]
                ends = [number(end, like) for end in found or ()]
                if ends and bounds.complete:
                    template = (
                        "the assumptions do not fix {0}: they leave it anywhere from {1} to {2}"
                    )
                    return Message(template, density, *ends)
                if ends and found != (0, 1):
                    return Message(
                        "no value was found for {0}; it is from {1} to {2}", density, *ends
                    )
                return Message("no value was found for {0} from the stated probabilities", density)
        return Message("the values that {0} adds up over are not known", term)

    def steps(self, claim: Relation) -> Steps:
        for route in self._routes(claim):
            with suppress(Refusal):
                if steps := route():
                    return _condensed(steps, self.scope)
        if self.knowledge.values and self.evaluated(claim.left) is None:
            raise Undecided(self.gap(claim.left))
        raise Undecided(Message("no rule for events takes {0} to {1}", claim.left, claim.right))

    def _routes(self, claim: Relation) -> Iterator[Callable[[], Steps | None]]:
        knowledge, bounds = self.knowledge, self.numbers[-1].bounds
        left, right = [densities_in(side) for side in claim.args]
        by_adding = linear.identity if claim.head == "=" else linear.with_remainder
        if left and right or not knowledge.values:
            yield partial(by_adding, claim, knowledge, self.scope)
            yield partial(self._by_parts, claim)
        if left and right and claim.head == "=":
            yield partial(self._from_first_principles, claim)
            yield from (partial(self.in_terms_of, claim, basis) for basis in (right, left))
        if knowledge.values or knowledge.premises and not (left and right):
            yield partial(self._by_numbers, claim)
            if claim.head != "=" and not (left and right):
                yield from (partial(self.in_terms_of, claim, (free,)) for free in self._unstated())
        yield partial(linear.from_premises, claim, bounds)
        if knowledge.values:
            yield partial(self._once_linear, claim)
        if left and right and claim.head != "=":
            yield partial(self._by_parts, claim)
        yield from (partial(self.in_terms_of, claim, basis) for basis in self._bases(claim))

    def _from_first_principles(self, claim: Relation) -> Steps | None:
        """That complements of independent events are independent is derived, not cited."""
        if Not not in claim.kinds or not independence_in(claim) or self.knowledge.values:
            return None
        plain = Problem(self.scope, claim)
        plain.knowledge.complements = False
        simple = tuple(
            self.knowledge.density((e,), d.given)
            for d in densities_in(claim.right)
            for e in self.knowledge.events
            if e not in d.given
        )
        return plain.in_terms_of(claim, simple)

    def _by_numbers(self, claim: Relation) -> Steps | None:
        down, up = map(self.evaluated, claim.args)
        if down is None or up is None:
            return None
        if claim.head != "=":
            down += worked_out(end_of(claim.left, down), self.scope) if down else []
            up += worked_out(end_of(claim.right, up), self.scope) if up else []
        one, other = end_of(claim.left, down), end_of(claim.right, up)
        if steps := self._met(claim, down, up):
            return steps
        values = rational(one), rational(other)
        if values[0] is None or values[1] is None:
            return None
        sides = [number(value, [one, other]) for value in values if value is not None]
        raise Undecided(Message("the stated probabilities make the sides {0} and {1}", *sides))

    def _once_linear(self, claim: Relation) -> Steps | None:
        """A product of probabilities is linear once the stated factors are put in."""
        down, up = [[*filter(None, [numbers.everywhere(side, self.scope)])] for side in claim.args]
        rest = Relation(claim.head, end_of(claim.left, down), end_of(claim.right, up))
        middle = linear.from_premises(rest, self.numbers[-1].bounds) if down or up else None
        return middle and [*down, *middle, *backwards(up)]

    def in_terms_of(self, claim: Relation, basis: Basis) -> Steps | None:
        """Both sides in the probabilities of a basis and the stated ones, and then algebra."""
        expansion = Expansion(self.knowledge, basis)
        down = expansion.steps(claim.left, self.scope)
        up = None if down is None else expansion.steps(claim.right, self.scope)
        if down is None or up is None:
            return None
        return self._met(claim, down, up, self._positives(expansion) if claim.head != "=" else ())

    def _positives(self, expansion: Expansion) -> Iterator[Fact]:
        """That the claim's conditions have mass, in the basis."""
        for fact in self.knowledge.facts:
            density = fact.statement.args[0]
            if fact.statement == (density > ZERO) and (
                steps := expansion.steps(density, self.scope)
            ):
                links = [step.fact for step in backwards(steps)]
                yield structure.chain(steps[-1].after > ZERO, self.scope, *links, fact)

    def _met(
        self, claim: Relation, down: Steps, up: Steps, facts: Iterable[Fact] = ()
    ) -> Steps | None:
        one, other = end_of(claim.left, down), end_of(claim.right, up)
        middle: Steps = []
        if claim.head in "=≤≥" and (one == other or identical(one, other, self.scope)):
            middle = [] if one == other and (down or up) else [computed(one, other, self.scope)]
        elif claim.head == "=" or not (
            middle := self._compared(Relation(claim.head, one, other), [*facts])
        ):
            return None
        return [*down, *middle, *backwards(up)]

    def _compared(self, relation: Relation, facts: list[Fact]) -> Steps:
        """By algebra, from the assumed inequalities and what is true of any probabilities."""
        shown = densities_in(relation)
        assumed = [c for c in self._inequalities() if {*densities_in(c)} & {*shown}]
        for density in densities_in(*assumed):  # a probability above another is positive
            with suppress(Refusal):
                facts.append(consequence(density > ZERO, self.scope))
        known = self.scope.given(*[fact.statement for fact in facts])
        if holds(relation, known):
            used = tuple(assumed or [d <= ONE for d in shown if len(shown) == 1])
            plain = Message("no probability is outside [0, 1]" if shown else "compare the values")
            reason = Message("since {0}", used) if used else plain
            return [Step(consequence(relation, self.scope, *facts), "order", reason)]
        for bound in self._monotone(shown):
            if holds(relation, known.given(bound.statement)):
                fact = consequence(relation, self.scope, *facts, bound)
                return [Step(fact, "order", Message("since {0}", (*cited(bound), bound.statement)))]
        return []

    def _monotone(self, shown: Basis) -> Iterator[Fact]:
        """That one event is no likelier than another that holds it, or Bonferroni's bound."""
        pairs = [one <= other for one, other in permutations(shown, 2)]
        pairs += [
            a + b <= ONE + c
            for (a, b), c in product(combinations(shown, 2), shown)
            if c not in (a, b)
        ]
        for bound in pairs if len(shown) <= MOST_EVENTS else ():
            with suppress(Refusal):
                yield self.knowledge.added(bound, self.scope)

    def _inequalities(self) -> list[Term]:
        stated = self.scope.assumptions.constraints
        linked = [fact.statement for fact in self.knowledge.facts]
        return [c for c in linked if c in stated and c.head in "<≤>≥"]

    def _by_parts(self, claim: Relation) -> Steps | None:
        """To be below a minimum, or above a maximum, is to be so for each of its terms."""
        for at, side in enumerate(claim.args):
            wanted = "min" if (claim.head in "<≤") == (at == 1) else "max"
            if claim.head in "<≤>≥" and isinstance(side, Call) and side.head == wanted:
                ends = [(claim.left, part) if at else (part, claim.right) for part in side.args]
                parts = [Relation(claim.head, *pair) for pair in ends]
                lemmas = tuple(chained(self.steps(part), self.scope, part) for part in parts)
                fact = consequence(claim, self.scope, *[lemma.fact for lemma in lemmas])
                return [Step(fact, "order", Message("since {0}", tuple(parts)), lemmas=lemmas)]
        return None

    def _unstated(self) -> Iterator[Density]:
        """What a table of conditionals lacks: a stated event under a case that has no entry."""
        moves = self.numbers[-1].routes.moves
        stated = dict.fromkeys(goal.targets for goal in moves.known.values() if goal.given)
        cases = dict.fromkeys(case for partition in moves.partitions for case in partition)
        found = (
            self.knowledge.density(*goal)
            for goal in product(stated, cases)
            if {*goal[0]}.isdisjoint(goal[1])
        )
        yield from [d for d in found if not self.numbers[-1].reaches(d)][:MOST_EVENTS]

    def _bases(self, claim: Relation) -> Iterator[Basis]:
        """Sets of probabilities from which the others follow, and that are free of each other."""
        knowledge = self.knowledge
        events = knowledge.events
        if len(events) > MOST_EVENTS:
            return
        compared = [c for c in self._inequalities() if rational(c.args[1]) != 0]
        if assumed := densities_in(*compared):
            shared = [i for i in events if any(i in d.given for d in assumed)]
            for given in dict.fromkeys(
                [(), *[(i,) for i in events if all(i in d.given for d in assumed)]]
            ):
                singles = [knowledge.density((e,), given) for e in shared if e not in given]
                yield (*assumed, *singles)
                others = [d.of([knowledge.opposite(*d.targets)], given) for d in singles]
                yield (*assumed, *singles, *others)
        yield tuple(self._moments(events))
        if claim.head != "=":
            cells = product(*[(event, knowledge.opposite(event)) for event in events])
            yield tuple(knowledge.density(c) for c in cells if knowledge.live & knowledge.mask(c))
        if knowledge.has_independences:
            stated = [s.args[2].args for s in self.scope.assumptions.independences if s.args[2:]]
            first = [e for e in events if any(e in given for given in stated)]
            yield tuple(self._chain((*first, *[e for e in events if e not in first])))

    def _moments(self, events: Items) -> Iterator[Density]:
        """The intersections that no independence splits."""
        for size in range(1, len(events) + 1):
            for chosen in combinations(events, size):
                splits = (
                    self.knowledge.independence((one,), tuple(e for e in chosen if e != one), ())
                    for one in chosen
                )
                assumed = self.numbers[-1].routes.moves.assumed.get(Goal(chosen, ()))
                possible = not assumed and self.knowledge.live & self.knowledge.mask(chosen)
                if possible and (size == 1 or not any(splits)):
                    yield self.knowledge.density(chosen)

    def _chain(self, events: Items) -> Iterator[Density]:
        """Each event under each case of the earlier ones, less those that it does not depend on."""
        knowledge = self.knowledge
        for at, event in enumerate(events):
            for given in product(*[(e, knowledge.opposite(e)) for e in events[:at]]):
                kept = (
                    stay
                    for size in range(at)
                    for stay in combinations(given, size)
                    if knowledge.independence(
                        (event,), tuple(i for i in given if i not in stay), stay
                    )
                )
                yield knowledge.density((event,), next(kept, given))
