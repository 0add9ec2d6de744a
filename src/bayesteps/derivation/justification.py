"""Checking a line that the author wrote, and saying why it fails if it does."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bayesteps import rules
from bayesteps.assumptions import Scope
from bayesteps.decision import decide, explained, find_proof
from bayesteps.errors import StepError
from bayesteps.kernel import Refusal
from bayesteps.outcome import Outcome
from bayesteps.proof import Step, Undecided, chained, folded
from bayesteps.prover.equality import RULES
from bayesteps.prover.search import descend, spliced
from bayesteps.rules import Rule
from bayesteps.rules.named.dependence import together_reason
from bayesteps.rules.rule import Move, Place, places, restated
from bayesteps.rules.shape import shape
from bayesteps.terms import Density, Independent, Message, Term, base_of

_MOST_REASONS = 3
_ALIKE = {
    rules.product_rule: (rules.chain_rule,),
    rules.chain_rule: (rules.product_rule,),
    rules.marginalization: (rules.splitting,),
    rules.total_probability: (rules.by_cases,),
}


class _EitherWay(Rule):
    def __init__(self, rule: Rule) -> None:
        self.rule = rule

    def shortening(self, place: Place) -> Iterator[Move]:
        yield from self.rule.shortening(place)
        yield from self.rule.forward(place)


def justified(statement: Term, by: Sequence[Rule], scope: Scope) -> Step:
    """The statement as one line, by those rules alone if any are named. Raises `Undecided`."""
    try:
        steps = _by_rules(statement, by, scope) if by else _by_any(statement, scope)
        fact = chained(steps, scope, statement).fact
    except Refusal as refusal:
        raise Undecided(refusal.reason) from None
    if len(steps) == 1:
        return replace(steps[0], fact=fact)
    named = list({step.rule: step for step in steps if step.rule != "algebra"}.values()) or steps
    reason = together_reason(named) if len(named) <= _MOST_REASONS else Message("in several steps")
    rule = named[0].rule if len(named) == 1 else "steps"
    return replace(folded(steps, scope, rule, reason), fact=fact)


def _by_any(statement: Term, scope: Scope) -> Sequence[Step]:
    left, right = statement.args[:2]
    if statement.head == "=" and (found := descend(left, right, RULES, scope)).met:
        return spliced(left, right, found.left, found.right, scope)
    proof = find_proof(statement, scope)
    if (proof.start, proof.end) == (left, right):
        return proof.steps
    return [Step(proof.fact, "lemma", Message("shown below"), lemmas=(proof,))]


def _by_rules(statement: Term, by: Sequence[Rule], scope: Scope) -> Sequence[Step]:
    left, right = statement.args[:2]
    if statement.head == "=":
        alike = [other for rule in by for other in (*_ALIKE.get(rule, ()), rule)]
        equalities = [_EitherWay(rule) for rule in alike if rule is not rules.bayes_proportional]
        found = descend(left, right, equalities, scope)
        if found.met and (found.left or found.right or rules.algebra in by):
            return spliced(left, right, found.left, found.right, scope)
    else:
        varying = statement.args[2].args if len(statement.args) > 2 else None
        start = next(places(left, scope, right))
        for move in (move for rule in by for move in rule.forward(start, varying=varying)):
            if shape(move.line) == shape(right):
                return [restated(move.step(), left, right, scope)]
    raise Undecided(Message("it is not {0}", tuple(map(str, by))))


def failure(
    number: int, statement: Term, by: Sequence[Rule], assumed: tuple[Term, ...]
) -> StepError:
    """Tell a false step from a true one under the wrong name, and from one that is not settled."""
    outcome = explained(decide(statement, assumed))
    if outcome.proof and by:
        reasons = "; ".join(dict.fromkeys(str(step.reason) for step in outcome.proof.steps))
        heading = f"step {number} is true, but not by {' and '.join(map(str, by))}."
        advice = [f"It follows by: {reasons}.", "Name those rules, or leave out `by`."]
    elif outcome.proof:
        heading = f"step {number} is true, but was not shown where the earlier lines are defined."
        advice = ["Derive it by itself."]
    elif outcome.counterexample:
        heading, advice = f"step {number} does not follow.", _way_out(outcome)
    else:
        heading = f"step {number} was neither shown to follow nor refuted."
        advice = [f"What stopped it: {outcome.reason}.", "Try writing it as smaller steps."]
    lines = [heading, f"    from  {statement.args[0]}", f"    to    {statement.args[1]}", *advice]
    error = StepError("\n".join(lines))
    error.outcome = outcome
    return error


def _way_out(outcome: Outcome) -> list[str]:
    assert (found := outcome.counterexample)
    if not outcome.needs:
        at = ", ".join(f"{symbol} = {value}" for symbol, value in found.at)
        table = " in the table that the error's `outcome` holds" if found.tables else ""
        return [
            f"{f'At {at}' if at else 'Here'}{table}, the sides are {found.left} and {found.right}."
        ]
    stated = [s for s in outcome.assumptions if isinstance(s, Independent) or Density in s.kinds]
    assumed = f"you assumed only {_joined(stated)}" if stated else "you assumed no independence"
    code = " and ".join(map(_as_code, outcome.needs))
    return [f"It needs {_joined(outcome.needs)}; {assumed}.", f"Add {code} to `assume`."]


def _joined(statements: Sequence[Term]) -> str:
    return " and ".join(map(str, statements))


def _as_code(statement: Term) -> str:
    def name(item: Term) -> str:
        if base_of(item) is item:
            return item.head if isinstance(item.head, str) else str(item)
        return f"{item.args[0].head}[{':'.join(map(str, item.args[1:]))}]"

    def names(group: Term) -> str:
        written = ", ".join(map(name, group.args))
        return written if len(group.args) == 1 else f"[{written}]"

    left, right, given = statement.args
    condition = f", given={names(given)}" if given.args else ""
    return f"independent({names(left)}, {names(right)}{condition})"
