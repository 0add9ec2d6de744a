"""Proofs as JSON. Loading makes every kernel call again, so a file is not trusted.

Terms, assumptions, scopes and facts are tables whose rows refer to earlier rows by number.
"""

import re
from collections.abc import Callable, Hashable
from fractions import Fraction
from typing import Any

from bayesteps import terms
from bayesteps.assumptions import Assumptions, Scope
from bayesteps.errors import LimitError
from bayesteps.kernel import PRIMITIVES, Fact
from bayesteps.proof.record import Proof, Step
from bayesteps.terms import FUNCTIONS, Call, Density, Message, Named, Number, Term
from bayesteps.terms.message import Part, Reference
from bayesteps.terms.term import Headed

# The nodes that a file may hold, by their number of arguments; None is any number.
_ARITIES = {
    0: "Number Constant Variable Random Event State",
    1: "Minus Not Kind",
    2: """Over Power Relation Member Takes Density LawDensity Total Named Expectation Variance
       Divergence Entropy Distributed Definition Where Every Implies""",
    3: "Block Optimum Derivative Apply Covariance Information Proportional Independent Tabulated",
    4: "Sum Product Extreme Integral ForEach",
    None: "Plus Times Call Group And Or Law Space Listed Matrix",
}
_NODES = {name: arity for arity, names in _ARITIES.items() for name in names.split()}
_LABELS = (terms.Variable, terms.Random, terms.Event, terms.Indexed, terms.Apply)
MOST_NODES = 200_000
Json = dict[str, Any]


class Writer:
    def __init__(self) -> None:
        self.tables: Json = {"terms": [], "assumptions": [], "scopes": [], "facts": []}
        self._rows: dict[Hashable, int] = {}
        self._kept: list[object] = []  # so that no id is used twice

    def _row(self, table: str, value: object, make: Callable[[], list[Any]]) -> int:
        if id(value) not in self._rows:
            row = make()
            if (key := (table, repr(row))) not in self._rows:
                self._rows[key] = len(self.tables[table])
                self.tables[table].append(row)
            self._rows[id(value)] = self._rows[key]
            self._kept.append(value)
        return self._rows[id(value)]

    def term(self, term: Term) -> int:
        head = None if term.head is None else str(term.head)
        kind = type(term).__name__
        return self._row("terms", term, lambda: [kind, head, term.style, self.terms(term.args)])

    def terms(self, items: tuple[Term, ...]) -> list[int]:
        return [self.term(item) for item in items]

    def scope(self, scope: Scope) -> int:
        given = scope.assumptions
        parts = given.statements, given.implied, given.claims
        row = self._row("assumptions", given, lambda: [self.terms(part) for part in parts])
        return self._row("scopes", scope, lambda: [row, self.terms(scope.facts)])

    def fact(self, fact: Fact) -> int:
        def row() -> list[Any]:
            evidence = [
                {"fact": self.fact(e)} if isinstance(e, Fact) else {"term": self.term(e)}
                for e in fact.evidence
            ]
            return [fact.primitive, self.term(fact.statement), self.scope(fact.scope), evidence]

        return self._row("facts", fact, row)

    def part(self, part: Part) -> Any:
        if isinstance(part, Message):
            return {"template": part.template, "parts": self.part(part.parts)}
        if isinstance(part, Reference):
            return {"tag": part.tag}
        if isinstance(part, Term):
            return self.term(part)
        return [self.part(item) for item in part] if isinstance(part, tuple) else part

    def step(self, step: Step) -> Json:
        return {
            "fact": self.fact(step.fact),
            "rule": step.rule,
            "reason": self.part(step.reason),
            "substeps": [self.step(substep) for substep in step.substeps],
            "lemmas": [self.proof(lemma) for lemma in step.lemmas],
            "concludes": step.concludes,
        }

    def proof(self, proof: Proof) -> Json:
        steps = [self.step(step) for step in proof.steps]
        return {"start": self.term(proof.start), "steps": steps, "fact": self.fact(proof.fact)}


class Reader:
    """Raises `Refusal` where a step does not follow, and a plain error for other damage."""

    def __init__(self, tables: Json) -> None:
        self.terms: list[Term] = []
        sizes: list[int] = []
        for kind, head, style, args in tables["terms"]:
            # Rows share their parts, so a short file could hold a vast term.
            sizes.append(1 + sum(sizes[row] for row in args))
            if sizes[-1] > MOST_NODES:
                raise LimitError(f"a saved term may have at most {MOST_NODES} nodes")
            self.terms.append(_node(kind, head, style, self.some(args)))
        assumptions = [Assumptions(*map(self.some, row)) for row in tables["assumptions"]]
        scopes = [Scope(assumptions[row], self.some(facts)) for row, facts in tables["scopes"]]
        self.facts: list[Fact] = []
        for name, statement, scope, evidence in tables["facts"]:
            found = [
                self.facts[e["fact"]] if "fact" in e else self.terms[e["term"]] for e in evidence
            ]
            self.facts.append(PRIMITIVES[name](self.terms[statement], scopes[scope], *found))

    def some(self, rows: list[int]) -> tuple[Term, ...]:
        return tuple(self.terms[row] for row in rows)

    def part(self, data: Any) -> Part:
        if isinstance(data, dict) and "tag" in data:
            return Reference(str(data["tag"]))
        if isinstance(data, dict):
            parts = [self.part(part) for part in data["parts"]]
            fields = re.findall(r"\{([^{}]*)\}|[{}]", data["template"])
            if not all(field.isdigit() and int(field) < len(parts) for field in fields):
                raise ValueError("a reason has a field with nothing to fill it")
            return Message(data["template"], *parts)
        if isinstance(data, list):
            return tuple(map(self.part, data))
        return data if isinstance(data, str) else printable(self.terms[data])

    def step(self, data: Json) -> Step:
        if not isinstance(reason := self.part(data["reason"]), Message):
            raise ValueError("a step has no reason")
        substeps = tuple(map(self.step, data["substeps"]))
        lemmas = tuple(map(self.proof, data["lemmas"]))
        printable((fact := self.facts[data["fact"]]).statement)
        return Step(fact, str(data["rule"]), reason, substeps, lemmas, bool(data["concludes"]))

    def proof(self, data: Json) -> Proof:
        steps = tuple(map(self.step, data["steps"]))
        return Proof(printable(self.terms[data["start"]]), steps, self.facts[data["fact"]])


def printable(term: Term) -> Term:
    """One that is ill formed must fail on loading, and not when it is shown."""
    _ = str(term), term._latex()
    return term


def _node(kind: str, head: str | None, style: str, args: tuple[Term, ...]) -> Term:
    node: type[Term] = getattr(terms, kind if kind in _NODES else "")
    arity = FUNCTIONS[str(head)] if node is Call else _NODES[kind]
    named = isinstance(head, str) and head != "" if issubclass(node, Headed) else head is None
    if arity not in (None, len(args)) or not named or not isinstance(style, str):
        raise ValueError(f"a {kind} is malformed")
    if node is Named and (Density in args[0].kinds or not isinstance(args[0], _LABELS)):
        raise ValueError("a name looks like a formula")
    if node is Number and not re.fullmatch(r"-?\d+(/[1-9]\d*)?", str(head)):
        raise ValueError(f"{head} is not a number")
    return node.build(Fraction(str(head)) if node is Number else head, args, style)
