"""Outcomes and proofs, put into sentences, displays and tables."""

from collections.abc import Iterable, Iterator, Sequence

from bayesteps.export.document import Block, Equation, Prose, Steps, Table, spans
from bayesteps.export.lines import is_derivative
from bayesteps.outcome import Outcome, Verdict
from bayesteps.proof import Proof
from bayesteps.semantics import counterexample
from bayesteps.terms import (
    Definition,
    Density,
    Every,
    ForEach,
    Group,
    Implies,
    Message,
    Named,
    Number,
    Part,
    Relation,
    Term,
    Where,
    conjuncts,
    equal,
)

_ANNOUNCEMENTS = {
    Verdict.proved: Message("Proved."),
    Verdict.refuted: Message("Refuted."),
    Verdict.undecided: Message("Undecided."),
}


def proof_blocks(
    proof: Proof, tag: int | str | None = None, conditions: Iterable[Term] = ()
) -> tuple[Block, ...]:
    """The steps, and where they hold."""
    steps = Steps(proof, "" if tag is None else str(tag))
    if conditions := tuple(conditions):
        provided = _sentence(Message("provided that {0}", _series(conditions)), capital=False)
        return steps, provided, *derivative_blocks(proof)
    return steps, *derivative_blocks(proof)


def derivative_blocks(proof: Proof) -> tuple[Block, ...]:
    """The derivatives that locate a maximum. They are the argument itself, so they are set out."""
    lemmas = [lemma for step in proof.steps for lemma in step.lemmas if is_derivative(lemma)]
    if not lemmas:
        return ()
    name = next((node for node in lemmas[0].start.walk() if isinstance(node, Named)), None)
    words = Message("Here, writing {0} for the last objective,", name) if name else Message("Here")
    return Prose(spans(words)), *map(Steps, lemmas)


def outcome_blocks(outcome: Outcome) -> tuple[Block, ...]:
    """The verdict and the claim, then the evidence."""
    return tuple(_outcome(outcome))


def _outcome(outcome: Outcome) -> Iterator[Block]:
    yield Prose(spans(_ANNOUNCEMENTS[outcome.verdict]), outcome.verdict.value)
    yield Equation(outcome.claim)
    assumed = [item for item in outcome.assumptions if not isinstance(item, Definition)]
    if assumed and not outcome.tabulated:
        yield _sentence(Message("assume {0}", _series(assumed)))
    if defined := [item for item in outcome.assumptions if isinstance(item, Definition)]:
        yield _sentence(Message("write {0}", _series(defined)))
    yield from map(_sentence, outcome.readings)
    if outcome.proof:
        yield from proof_blocks(outcome.proof, conditions=outcome.conditions)
    elif outcome.counterexample:
        yield from _counterexample(outcome.counterexample, outcome.claim)
    elif outcome.reason:
        yield _sentence(outcome.reason)
    if outcome.needs:
        yield _sentence(Message("the claim would hold given {0}", _series(outcome.needs)))
    if outcome.correction is not None:
        yield Prose(spans(Message("What does hold is")))
        yield Equation(outcome.correction)


def _counterexample(found: counterexample.Counterexample, claim: Term) -> Iterator[Block]:
    if found.tables:
        yield Prose(spans(Message("Here is a counterexample.")))
        yield from (_table(table, claim) for table in found.tables)
    if found.exact:
        sides = Message("the left side is {0} and the right side is {1}", found.left, found.right)
    else:
        sides = Message(
            "the left side is about {0} and the right side is about {1}", found.left, found.right
        )
    point = tuple(equal(symbol, value) for symbol, value in found.at)
    yield _sentence(Message("at {0}, {1}", point, sides) if point else sides)
    yield from map(_sentence, found.remarks)


def _table(table: counterexample.Table, claim: Term) -> Table:
    densities = (node for node in claim.walk() if isinstance(node, Density))
    letter = next((node.style for node in densities if node.head == table.distribution), "")
    joint = Density(table.distribution, Group(*table.variables), Group(), style=letter)
    header = tuple((term,) for term in (*table.variables, joint))
    rows = tuple(tuple((_flat(term),) for term in (*values, mass)) for values, mass in table.rows)
    return Table(header, rows)


def _flat(term: Term) -> Term:
    """1/8 is easier to read down a column than a stacked fraction."""
    return term.with_style("slash") if isinstance(term, Number) and not term.style else term


def _series(statements: Sequence[Term]) -> Part:
    """a, b and c; or a; b; and c, where a statement holds commas of its own."""
    *most, last = map(_worded, statements)
    if not most:
        return last
    plain = len(most) == 1 and isinstance(most[0], Term)
    if plain or all(isinstance(statement, Relation) for statement in statements):
        return Message("{0} and {1}", tuple(most), last)
    return Message("{0}; and {1}", _separated(most), last)


def _separated(items: Sequence[Part]) -> Part:
    if len(items) == 1:
        return items[0]
    half = len(items) // 2
    return Message("{0}; {1}", _separated(items[:half]), _separated(items[half:]))


def _worded(statement: Term) -> Part:
    """In a sentence, logic is put in words."""
    if isinstance(statement, Every) and statement.style == "said":
        return Message("{0}, for every {1}", _worded(statement.body), statement.bound)
    if isinstance(statement, ForEach):
        first = equal(statement.index, statement.first)
        return Message("{0} for {1}, …, {2}", _worded(statement.body), first, statement.last)
    if isinstance(statement, Where):
        return Message("{0} for {1}", _worded(statement.statement), statement.condition)
    if isinstance(statement, Implies):
        premise = _series([*dict.fromkeys(conjuncts(statement.premise))])
        return Message("{0} wherever {1}", _worded(statement.conclusion), premise)
    return statement


def _sentence(message: Message, capital: bool = True) -> Prose:
    content = list(spans(message))
    if capital and message.template[:1].isalpha() and isinstance(first := content[0], str):
        content[0] = first[0].upper() + first[1:]
    closed = content and isinstance(content[-1], str) and content[-1].endswith((".", "?", ":"))
    return Prose(tuple(content) if closed else (*content, "."))
