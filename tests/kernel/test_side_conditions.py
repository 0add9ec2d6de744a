"""Each primitive takes a true step and refuses its twins. The tables are in `steps/`.

Under a `[primitive]`, a row is `MARK statement ;; assumptions ;; evidence`, with ` ; ` in lists.

    +   a true step. What a later row leaves blank, or writes as ", is as in this one
    -   a statement that is false, or has no value, somewhere in its scope
    ~   a step that is ill formed, or that does not follow, whether or not its statement is true

An assumption marked ? is one without which the step must be refused, and a list of `none` is empty.
Evidence is a term, a `[group & of & terms]`, a `{listed & set}`, `@p(x)` for the argument x, or a
premise: `⊢ statement`, `⊢ statement ⇐ hypothesis`, or `⊩ statement` if it holds for almost all x.
The statement is not known to be defined, so x/0 = 0 in it, unless the heading says `defined`.
If it says `raw`, not even indices are known to be whole or in range. Where a primitive works its
right side out, the heading may name the function that does, and a row then has only the left side.
"""

from dataclasses import dataclass, replace
from pathlib import Path

import pytest

from bayesteps.assumptions import Assumptions, Scope
from bayesteps.kernel import PRIMITIVES, Fact, Refusal
from bayesteps.kernel.fact import _SEAL
from bayesteps.kernel.models import averages, joint, samples, transformations
from bayesteps.reading import read_problem
from bayesteps.terms import ONE, ZERO, Group, Listed, Opaque, Relation, Variable, equal

STRANGER = Variable("stranger")
CHECKS = PRIMITIVES | {
    "as_expectation": averages.as_expectation,
    "factors": lambda density, scope: joint.factors(scope, density),
    "of_statistic": samples.of_statistic,
    "over_statistic": samples.over_statistic,
    "pulled_back": transformations.pulled_back,
    "sources": transformations.sources,
}


@dataclass(frozen=True)
class Row:
    place: str
    primitive: str
    note: str
    mark: str
    statement: str
    assumed: tuple[str, ...]
    evidence: tuple[str, ...]

    def posed(self):
        """The statement, its scope and the evidence, all read together."""
        parts = [_formulas(item) for item in self.evidence]
        texts = [self.statement, *[text for part in parts for text in part]]
        problem = read_problem(texts, [text.lstrip("?") for text in self.assumed])
        assert not any(Opaque in term.kinds for term in problem.claims)
        statement, *terms = problem.claims
        scope = self._scope(problem.assumptions, statement)
        read = [[terms.pop(0) for _ in part] for part in parts]
        evidence = [_item(text[0], at, scope) for text, at in zip(self.evidence, read, strict=True)]
        return statement, scope, *evidence

    def _scope(self, assumed, statement) -> Scope:
        if self.note == "raw":
            assumptions = Assumptions(assumed, claims=[statement])
            return Scope(assumptions, assumptions.facts + assumptions.constraints)
        full = Scope.of(assumed, statement)
        granted = set(map(full.shapes.invertible, full.assumptions.conditions))
        granted -= set((full if self.note == "defined" else Scope.of(assumed)).facts)
        return Scope(full.assumptions, [fact for fact in full.facts if fact not in granted])


def _formulas(item: str) -> list[str]:
    inner = item[1:-1] if item[0] in "[{" else item.lstrip("⊢⊩@")
    return [text for text in inner.replace("⇐", " & ").split(" & ") if text]


def _item(mark: str, terms: list, scope: Scope):
    if mark in "⊢⊩":
        return premise(terms[0], scope, *terms[1:], by="support" if mark == "⊩" else "granted")
    if mark in "[{":
        return (Group if mark == "[" else Listed)(*terms)
    return terms[0].targets[0] if mark == "@" else terms[0]


def premise(statement, scope, *hypotheses, by="granted") -> Fact:
    """Taken on trust, so that a row need not prove it."""
    nothing = Assumptions(claims=scope.shapes.problem)
    return Fact(statement, Scope(nothing, hypotheses), by, (Variable("x"),), _SEAL)


def _listed(column: str, above: tuple[str, ...]) -> tuple[str, ...]:
    if column in ("", "none"):
        return () if column else above
    return tuple(above[at] if item == '"' else item for at, item in enumerate(column.split(" ; ")))


def rows():
    for path in sorted(Path(__file__).with_name("steps").glob("*.txt")):
        for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
            if line.startswith("["):
                name, _, note = line[1:].partition("]")
                true = Row("", name, note.strip(), "+", "", (), ())
            elif line and not line.startswith("#"):
                statement, assumed, evidence, *_ = map(str.strip, f"{line[1:]};;;;".split(";;"))
                lists = _listed(assumed, true.assumed), _listed(evidence, true.evidence)
                heading = f"{path.stem}:{number}", true.primitive, true.note
                row = Row(*heading, line[0], statement or true.statement, *lists)
                true = row if row.mark == "+" else true
                yield row


def each(marks: str):
    chosen = [row for row in rows() if row.mark in marks]
    return pytest.mark.parametrize("row", chosen, ids=lambda row: f"{row.place} {row.primitive}")


def refuses(row: Row, *step) -> bool:
    try:
        CHECKS[row.primitive](*step)
    except Refusal:
        return True
    return False


def test_every_primitive_has_a_table():
    elsewhere = {"contraction", "table_product"}  # tables have no notation: discrete/test_tables.py
    assert {row.primitive for row in rows() if row.mark == "+"} == set(PRIMITIVES) - elsewhere


@each("-~")
def test_a_twin_is_refused(row):
    assert refuses(row, *row.posed())


@each("+")
def test_a_true_step_is_taken_and_none_of_its_parts_can_be_spared(row):
    statement, scope, *evidence = row.posed()
    assert PRIMITIVES[row.primitive](statement, scope, *evidence).statement == statement
    for false in (equal(ZERO, ONE), *_estranged(statement)):
        assert refuses(row, false, scope, *evidence), false
    for needed in (text for text in row.assumed if text.startswith("?")):
        fewer = replace(row, assumed=tuple(text for text in row.assumed if text != needed))
        assert refuses(row, *fewer.posed()), needed
    for at, fact in enumerate(evidence):
        if isinstance(fact, Fact):
            others = [premise(other, scope) for other in _estranged(fact.statement)]
            others += [
                premise(equal(ONE, ONE), scope),
                premise(fact.statement, scope, STRANGER > 0),
            ]
            for other in others:
                swapped = *evidence[:at], other, *evidence[at + 1 :]
                assert refuses(row, statement, scope, *swapped), other.statement


def _estranged(statement):
    """The relation with a new symbol for one side."""
    if isinstance(statement, Relation):
        yield statement.with_args(STRANGER, statement.right)
        yield statement.with_args(statement.left, STRANGER)
