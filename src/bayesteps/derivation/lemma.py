"""A proved derivation as a rule. Each use is derived again for its own variables."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from bayesteps.assumptions import Scope
from bayesteps.derivation.justification import justified
from bayesteps.kernel import Refusal
from bayesteps.proof import Proof, Step, Undecided, folded
from bayesteps.rules import Rule
from bayesteps.rules.rule import Move, Place
from bayesteps.terms import (
    Binder,
    Event,
    Message,
    Named,
    Takes,
    Term,
    Variable,
    equal,
    fresh,
    own_value,
    subject,
)

Renaming = dict[Term, Term]


class Lemma(Rule):
    def __init__(self, proof: Proof, name: str) -> None:
        self.lines = (proof.start, *[step.after for step in proof.steps])
        self.name, self.reason = name, Message("{0}", name)

    def forward(self, place: Place, **_: Any) -> Iterator[Move]:
        return self._moves(place, self.lines)

    def backward(self, place: Place) -> Iterator[Move]:
        return self._moves(place, self.lines[::-1])

    def _moves(self, place: Place, lines: tuple[Term, ...]) -> Iterator[Move]:
        renaming: Renaming = {}
        if _matches(lines[0], place.term, renaming) and len(set(renaming.values())) == len(
            renaming
        ):
            renaming |= _new_names(lines, place.whole, renaming)
            renamed = (place.term, *[_renamed(line, renaming) for line in lines[1:]])
            yield Move(place, renamed[-1], partial(self._derived, renamed, place.scope))

    def _derived(self, lines: tuple[Term, ...], scope: Scope) -> Step:
        try:
            steps = [
                justified(equal(*pair), (), scope) for pair in zip(lines, lines[1:], strict=False)
            ]
        except Undecided as undecided:
            raise Refusal(undecided.reason) from None
        return folded(steps, scope, self.name, self.reason)


def _new_names(lines: tuple[Term, ...], whole: Term, renaming: Renaming) -> Renaming:
    """A name that the lemma brings in must not have another meaning in the line already."""
    taken = whole.symbols.union(*[n.label.symbols for n in whole.walk() if isinstance(n, Named)])
    labels = [node.label for line in lines for node in line.walk() if isinstance(node, Named)]
    return {x: fresh(x, taken) for x in labels if isinstance(x, Variable) and x not in renaming}


def _matches(pattern: Term, term: Term, renaming: Renaming) -> bool:
    if isinstance(pattern, Takes | Event | Variable):
        return renaming.setdefault(pattern, term) == term
    alike = (type(pattern), pattern.head, len(pattern.args)) == (
        type(term),
        term.head,
        len(term.args),
    )
    return alike and all(
        _matches(p, t, renaming) for p, t in zip(pattern.args, term.args, strict=True)
    )


def _renamed(term: Term, renaming: Renaming) -> Term:
    if term in renaming:
        return renaming[term]
    if isinstance(term, Binder):
        # A sum runs over all values of the new variable, whichever value it has outside.
        variables = {subject(old): new for old, new in renaming.items() if isinstance(new, Takes)}
        bound = [item for item in term.over if item.variable in variables]
        renaming = renaming | {x: own_value(subject(variables[x.variable])) for x in bound}
    return term.map(lambda arg: _renamed(arg, renaming))
