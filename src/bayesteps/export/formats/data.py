"""An outcome as plain data, for JSON. Every formula is LaTeX that the reader takes back."""

from collections.abc import Sequence
from typing import Any

from bayesteps.export.document import conditions_of
from bayesteps.export.lines import relation_sign
from bayesteps.export.phrasing import said
from bayesteps.outcome import Outcome
from bayesteps.proof import Step
from bayesteps.semantics.counterexample import Counterexample
from bayesteps.terms import Term
from bayesteps.terms.printing import LATEX, latex


def to_dict(outcome: Outcome, language: str = "en") -> dict[str, Any]:
    proof, found = outcome.proof, outcome.counterexample
    return {
        "verdict": outcome.verdict.value,
        "claim": latex(outcome.claim),
        "assumptions": [] if outcome.tabulated else list(map(latex, outcome.assumptions)),
        "lines": _lines(proof.start, proof.steps, language) if proof else [],
        "conditions": [latex(condition) for condition in conditions_of(proof, outcome.conditions)],
        "readings": [said(reading, language) for reading in outcome.readings],
        "counterexample": _counterexample(found, language) if found else None,
        "needs": [latex(statement) for statement in outcome.needs],
        "correction": None if outcome.correction is None else latex(outcome.correction),
        "reason": said(outcome.reason, language) if outcome.reason else None,
    }


def _lines(start: Term, steps: Sequence[Step], language: str) -> list[dict[str, Any]]:
    return [{"latex": latex(start)}, *(_line(step, language) for step in steps)]


def _line(step: Step, language: str) -> dict[str, Any]:
    return {
        "relation": relation_sign(step, LATEX),
        "latex": latex(step.after),
        "rule": step.rule,
        "reason": said(step.reason, language),
        "substeps": _lines(step.substeps[0].before, step.substeps, language)
        if step.substeps
        else [],
        "lemmas": [
            {
                "claim": latex(lemma.fact.statement),
                "lines": _lines(lemma.start, lemma.steps, language),
            }
            for lemma in step.lemmas
        ],
    }


def _counterexample(found: Counterexample, language: str) -> dict[str, Any]:
    return {
        "at": {latex(symbol): latex(value) for symbol, value in found.at},
        "left": latex(found.left),
        "right": latex(found.right),
        "exact": found.exact,
        "table": [
            {
                "distribution": table.distribution,
                "values": dict(zip(map(latex, table.variables), map(latex, values), strict=True)),
                "probability": latex(probability),
            }
            for table in found.tables
            for values, probability in table.rows
        ],
        "remarks": [said(remark, language) for remark in found.remarks],
    }
