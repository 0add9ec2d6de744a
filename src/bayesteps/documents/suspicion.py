"""Marks of a slip that need no counterexample."""

from collections.abc import Iterator

from bayesteps import terms
from bayesteps.documents.context import tokens
from bayesteps.terms import Term


def marks(term: Term, bound: tuple[Term, ...] = ()) -> Iterator[str]:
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
        elif not used and terms.Density in term.body.kinds:
            what = "the index" if isinstance(term, terms.Counted) else "the variable"
            yield f"{what} {variable} does not occur in {term.body}"
        if not isinstance(term, terms.Counted) and terms.base_of(variable) in term.body.symbols:
            bound += (variable,)
    # A normaliser may well use the letter again.
    for arg in term.args[:1] if isinstance(term, terms.Over) else term.args:
        if not isinstance(term, terms.Abbreviation | terms.Call):
            yield from marks(arg, bound if isinstance(term, terms.Total | terms.Integral) else ())
    if isinstance(term, terms.Over):
        yield from marks(term.denominator)


def subscripts(text: str) -> Iterator[tuple[str, str]]:
    """Each letter that has just a letter for its subscript, with that letter."""
    found = tokens(text)
    for at, token in enumerate(found[:-2]):
        if token.kind == "symbol" and found[at + 1].kind == "_":
            script = found[at + 2 : at + 5]
            script = script[1:2] if script[0].kind == "{" and script[-1].kind == "}" else script[:1]
            if script and script[0].kind == "symbol" and len(script[0].text) == 1:
                yield token.text, script[0].text


def introduced(text: str) -> set[str]:
    """The letters of a formula, but for those that are only subscripts."""
    letters = [token.text for token in tokens(text) if token.kind == "symbol"]
    for _, letter in subscripts(text):
        letters.remove(letter)
    return set(letters)


def strays(text: str, known: set[str]) -> Iterator[str]:
    """A subscript that the page never introduces, beside one on the same letter that it does."""
    pairs = list(dict.fromkeys(subscripts(text)))
    for letter, script in pairs:
        others = [s for same, s in pairs if same == letter and s in known]
        if script not in known and others and letter not in "pPqf":
            yield f"{script} in {letter}_{script} comes from nowhere; is {letter}_{others[0]} meant?"
