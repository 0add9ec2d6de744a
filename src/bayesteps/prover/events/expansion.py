"""A route written out as a book writes it: one rule a line, and then the numbers."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from bayesteps.assumptions import Scope
from bayesteps.kernel import Fact, Refusal, structure
from bayesteps.kernel.abstract import densities
from bayesteps.kernel.discrete.events import consequence
from bayesteps.proof import Proof, Step, chained, folded
from bayesteps.prover.events.bounds import Bounds, cited
from bayesteps.prover.events.knowledge import Knowledge
from bayesteps.prover.events.moves import Goal, Move, Moves
from bayesteps.prover.events.routes import MOST_GOALS, Routes
from bayesteps.rules.cases import signed_sum
from bayesteps.rules.named.events import worked_out
from bayesteps.rules.rewriting import everywhere, merged, sites
from bayesteps.rules.rule import restated
from bayesteps.terms import (
    ZERO,
    Density,
    Message,
    Or,
    Over,
    Term,
    all_of,
    densities_in,
    equal,
    times,
)

MOST_LINES = 4  # of rules; what lies deeper is worked out in side results
MOST_FACTORS = 24  # in a line
_GOALS_EACH = 16  # that are looked at, for each known probability

REASONS = {
    "bayes": Message("Bayes' theorem"),
    "definition": Message("definition of a conditional"),
    "product_rule": Message("product rule"),
    "total_probability": Message("total probability"),
    "complement": Message("complement rule"),
    "difference": Message("take away the other case"),
    "inclusion_exclusion": Message("inclusion–exclusion"),
    "additivity": Message("disjoint cases add"),
    "same_event": Message("the same event"),
    "known": Message("the same event"),
    "impossible": Message("an impossible event"),
    "certain": Message("a certain event"),
}
_STATED = Message("stated probabilities")
_SLIGHT = ("complement", "same_event", "impossible", "certain")  # done along with the numbers


def _goal(density: Term) -> Goal:
    return Goal(density.args[0].args, density.args[1].args)


def _as_odds(step: Step, scope: Scope) -> Step:
    """In a ratio of two posteriors, the evidence cancels."""
    match step.after:
        case Over(Over(above, evidence), Over(below, same)) if evidence == same:
            with suppress(Refusal):
                fact = densities.definition(equal(step.before, Over(above, below)), scope)
                return Step(fact, step.rule, Message("Bayes' theorem; {0} cancels", evidence))
    return step


class Expansion:
    """Writes probabilities in terms of the stated ones, and of any others that are `wanted`."""

    def __init__(
        self, knowledge: Knowledge, wanted: Iterable[Density] = (), solved: Iterable[Fact] = ()
    ) -> None:
        self.knowledge, self.scope = knowledge, knowledge.scope
        self._solved = {fact.statement.args[0]: fact for fact in solved}
        wanted = [density for density in wanted if density.head == knowledge.like.head]
        self.known = {
            _goal(density): density
            for density in (*wanted, *knowledge.values, *densities_in(*self._solved))
        }
        self.values = {d: fact for d, fact in knowledge.values.items() if d not in wanted}
        # Several sets of wanted probabilities are tried in turn, so each gets less.
        most = min(_GOALS_EACH * (4 + len(self.known)), MOST_GOALS) if wanted else MOST_GOALS
        self.routes = Routes(Moves(knowledge, list(self.known)), most)
        self.numeric = not wanted
        self._lemmas: dict[Term, Proof] = {}

    @cached_property
    def bounds(self) -> Bounds:
        return Bounds(self.knowledge)

    def _own(self, term: Term) -> list[Density]:
        found = [part for _, part, _ in sites(term, Density)]
        return [d for d in densities_in(*found) if d.head == self.knowledge.like.head]

    def reaches(self, density: Density) -> bool:
        if density in self._solved or self.routes.find(_goal(density)):
            return True
        if self.numeric and self.knowledge.facts and (fact := self.bounds.fixed(density)):
            self._solved[density] = fact
        return density in self._solved

    def steps(self, term: Term, scope: Scope) -> list[Step] | None:
        """The lines down to numbers or wanted probabilities, or None if there is no route."""
        if not all(map(self.reaches, self._own(term))):
            return None
        lines: list[Step] = []
        while pending := [d for d in self._own(term) if self._takes_a_line(d)]:
            rule = self.routes.best[max(map(_goal, pending), key=self.routes.height)].rule
            chosen = {d for d in pending if self.routes.best[_goal(d)].rule == rule}
            step = everywhere(term, Density, self._only(chosen), scope)
            assert step
            again = bool(lines) and lines[-1].rule == rule == "independence"
            long = (
                len(lines) - again >= MOST_LINES
                or len([*sites(step.after, Density)]) > MOST_FACTORS
            )
            if self.numeric and lines and long:
                break
            if again:
                both = [lines.pop(), step]
                step = merged(chained(both, scope).fact, both)
            lines.append(_as_odds(step, scope) if rule == "bayes" else step)
            term = lines[-1].after
        if last := everywhere(term, Density, self._value, scope):
            lines.append(last)
        return lines

    def _only(self, chosen: set[Density]) -> Callable[[Term, Scope], Step | None]:
        return lambda density, scope: self._step(density, scope) if density in chosen else None

    def _takes_a_line(self, density: Term) -> bool:
        move = self.routes.best.get(_goal(density))
        if move is None or move.rule == "known" or density in self._solved:
            return False
        slight = move.rule in _SLIGHT and all(
            self.routes.best[goal].rule == "known" for goal in move.goals
        )
        return not (self.numeric and slight)

    def _value(self, density: Term, scope: Scope) -> Step | None:
        """The number for a probability, with whatever small step or side result that takes."""
        if density.head != self.knowledge.like.head:
            return None
        if fact := self._solved.get(density):
            return Step(fact, "stated", Message("by solving {0}", cited(fact)))
        if isinstance(density, Density) and (fact := self.values.get(density)):
            return Step(fact, "stated", _STATED)
        if self._takes_a_line(density):
            lemma = self._lemma(density, scope)
            return Step(lemma.fact, "stated", Message("shown below"), lemmas=(lemma,))
        if self.known.get(_goal(density)) is not None:
            return None
        step = self._step(density, scope)
        if not (rest := everywhere(step.after, Density, self._value, scope)):
            return step
        return folded([step, rest], scope, "stated", _STATED)

    def _lemma(self, density: Term, scope: Scope) -> Proof:
        if density in self._lemmas:
            return self._lemmas[density]
        steps = self.steps(density, scope) or []
        steps += worked_out(steps[-1].after, scope)
        proof = chained(steps, scope)
        if scope is self.scope:
            self._lemmas[density] = proof
        return proof

    def _written(self, move: Move) -> Term:
        def density(goal: Goal) -> Density:
            return self.known[goal] if goal in self.known else self.knowledge.density(*goal)

        above = signed_sum((sign, times(*map(density, factors))) for sign, factors in move.terms)
        return Over(above, density(move.below)) if move.below else above

    def _step(self, density: Term, scope: Scope) -> Step:
        try:
            return self._checked(density, scope)
        except Refusal:
            # The stated numbers may show that the condition has mass.
            given = _goal(density).given
            positive = self.knowledge.density(given) > ZERO
            if not (given and self.knowledge.premises and (mass := self.bounds.shown(positive))):
                raise
        step = self._checked(density, scope.given(positive))
        fact = consequence(step.fact.statement, scope, mass, step.fact)
        return replace(step, fact=fact, substeps=())

    def _checked(self, density: Term, scope: Scope) -> Step:
        move = self.routes.best[goal := _goal(density)]
        statement, rule = equal(density, self._written(move)), move.rule
        if rule == "independence":
            fact, reason = self.knowledge.by_independence(statement, scope)
            return Step(fact, rule, reason)
        if move.fact:
            step = Step(move.fact, rule, Message("since {0}", move.fact.statement))
            return restated(step, density, statement.right, scope)
        if rule == "definition" and move.below:
            joint = self.knowledge.density(goal.targets + move.below.targets, move.below.given)
            if _goal(joint) != _goal(plain := statement.right.args[0]):  # P(A, A ∪ B) is P(A)
                whole = statement.right.with_args(joint, statement.right.args[1])
                same = self.knowledge.added(equal(joint, plain), scope)
                links = (
                    densities.definition(equal(density, whole), scope),
                    structure.congruence(equal(whole, statement.right), scope, same),
                )
                return Step(structure.chain(statement, scope, *links), rule, REASONS[rule])
        if rule in ("bayes", "definition", "product_rule"):
            return Step(densities.definition(statement, scope), rule, REASONS[rule])
        if not move.cases:
            fact = self.knowledge.added(statement, scope)
            union = rule == "complement" and Or in density.kinds and Or not in statement.right.kinds
            return Step(fact, rule, Message("De Morgan's law") if union else REASONS[rule])
        reason = Message("split into the cases {0}", tuple(map(all_of, move.cases)))
        if rule == "splitting":
            return Step(self.knowledge.added(statement, scope), rule, reason)
        joints = [self.knowledge.density(goal.targets + case, goal.given) for case in move.cases]
        split = signed_sum((1, joint) for joint in joints)
        joined = densities.definition(equal(split, statement.right), scope)
        steps = [
            Step(self.knowledge.added(equal(density, split), scope), "splitting", reason),
            Step(joined, "product_rule", REASONS["product_rule"]),
        ]
        return folded(steps, scope, rule, REASONS[rule])
