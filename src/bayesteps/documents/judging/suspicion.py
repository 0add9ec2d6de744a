"""Marks of a slip that need no counterexample."""

import re
from collections.abc import Iterator
from itertools import chain, pairwise

from bayesteps import terms
from bayesteps.documents.context.spelling import parsed, symbols, tokens, written
from bayesteps.terms import Term


def marks(text: str) -> Iterator[str]:
    yield from _odd_cases(text)
    if (term := parsed(text)) is not None:
        yield from _in_binders(term)


def _odd_cases(text: str) -> Iterator[str]:
    """The N and n of X_N = x_n, in a list of values."""
    for variable, value in pairwise(name for name in written(text) if name.subscript):
        paired = value.start == variable.end + 1 and tokens(text)[variable.end].kind == "="
        ours, theirs = variable.subscript, value.subscript
        alike = variable.letter != value.letter == variable.letter.lower()
        if paired and alike and ours != theirs and ours.lower() == theirs.lower():
            yield f"the indices of {variable} = {value} differ in case"


def _in_binders(term: Term, bound: tuple[Term, ...] = ()) -> Iterator[str]:
    """An unused index, a variable bound twice, or the wrong differential."""
    if isinstance(term, terms.Sum | terms.Product | terms.Total | terms.Integral):
        (variable,) = term.bound
        inside = [node for node in term.body.walk() if isinstance(node, terms.Variable)]
        used = terms.base_of(variable) in inside or any(
            str(variable.head) in node.name.partition("_")[2] + node.name.partition("^")[2]
            for node in inside
        )
        if variable in bound and isinstance(term, terms.Total | terms.Integral):
            yield f"{variable} is bound twice"
        elif not used and terms.Density in term.body.kinds and "_" not in str(variable):
            what = "the index" if isinstance(term, terms.Counted) else "the variable"
            yield f"{what} {variable} does not occur in {term.body}"
        if not isinstance(term, terms.Counted) and terms.base_of(variable) in term.body.symbols:
            bound += (variable,)
    # A normalizer may well use the letter again.
    for arg in term.args[:1] if isinstance(term, terms.Over) else term.args:
        if not isinstance(term, terms.Abbreviation | terms.Call):
            yield from _in_binders(
                arg, bound if isinstance(term, terms.Total | terms.Integral) else ()
            )
    if isinstance(term, terms.Over):
        yield from _in_binders(term.denominator)


def strays(left: str, right: str) -> Iterator[tuple[str, str]]:
    """A shifted index or a number that a step has once, on its right, and that side without it."""
    return chain(_without_shift(left, right), _without_number(left, right))


def _without_shift(left: str, right: str) -> Iterator[tuple[str, str]]:
    found, every = written(right), tokens(right)
    for name in found:
        shifted = re.fullmatch(r"([a-z])[-+]\d", name.subscript)
        if shifted and str(name) not in symbols(left) and [*map(str, found)].count(str(name)) == 1:
            start, end = every[name.start].at, every[name.end].at
            old = right[start:end]
            new = f"{old.partition('_')[0]}_{shifted[1]} "
            yield f"{parsed(old)} may be {parsed(new)}", right[:start] + new + right[end:]


def _without_number(left: str, right: str) -> Iterator[tuple[str, str]]:
    every = tokens(right)
    numbers = [at for at, token in enumerate(every) if token.kind == "number"]
    for at in numbers if symbols(right) else ():
        before, after = every[at - 1].kind if at else "+", every[at + 1].kind
        alone = [token.text for token in (*tokens(left), *every)].count(every[at].text) == 1
        if (
            alone
            and before in ("+", "-", "(")
            and after in ("symbol", "name", "accent", "\\frac", "∑", "∏", "∫", "(")
        ):
            yield (
                f"the factor {every[at].text} may be stray",
                right[: every[at].at] + right[every[at + 1].at :],
            )
