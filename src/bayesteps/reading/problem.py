"""A whole problem, read at once: what a symbol is in the claim may be said in an assumption."""

from collections.abc import Iterable
from dataclasses import dataclass

from bayesteps.errors import TermError
from bayesteps.reading.completion import completed
from bayesteps.reading.definitions import Definitions, require_modest
from bayesteps.reading.grammar import syntax_of
from bayesteps.reading.grammar.syntax import Node
from bayesteps.reading.graphs import factorization, is_graph
from bayesteps.reading.meaning import Reader
from bayesteps.reading.opaque import Unmodelled, opaque
from bayesteps.reading.roles.conclusions import glossary_of
from bayesteps.reading.roles.matrices import with_matrices
from bayesteps.reading.series import over_all_values
from bayesteps.terms import (
    Definition,
    Message,
    Named,
    Opaque,
    Random,
    Statement,
    Takes,
    Term,
    as_term,
    substitute,
)


@dataclass(frozen=True)
class Problem:
    """`readings` says how notation that could have meant something else was understood.

    `guess` says why a formula is not modelled, if a stand-in was read for part of it: an arbitrary
    function or set, say. A proof then covers what was meant, and a counterexample need not.
    """

    claims: tuple[Term, ...]
    assumptions: tuple[Term, ...]
    readings: tuple[Message, ...] = ()
    guess: str = ""


def parse(text: str, symbols: Iterable[object] = (), *, guessing: bool = False) -> Term:
    r"""The term or statement in a formula. The symbols of the given terms keep their kinds.

    >>> parse(r"p(\theta \mid x) \propto p(x \mid \theta) p(\theta)")
    p(θ | x) ∝ p(x | θ) p(θ)
    """
    return read_problem([text], (), symbols, guessing=guessing).claims[0]


def read_problem(
    claims: Iterable[object],
    assume: Iterable[object] = (),
    symbols: Iterable[object] = (),
    *,
    guessing: bool = False,
) -> Problem:
    """Claims (or queries) and assumptions, each a string or a term, as terms.

    Without `guessing`, a formula that would need a stand-in is opaque.
    """
    claims, assume = _listed(claims), _listed(assume)
    syntax = {t: syntax_of(t) for t in claims + assume if isinstance(t, str)}
    if graphs := [t for t in assume if isinstance(t, str) and is_graph(syntax[t])]:
        assume = [item for item in assume if item not in graphs[1:]]
        syntax[graphs[0]] = factorization([syntax[text] for text in graphs])
    known = [as_term(symbol) for symbol in _listed(symbols)]
    written = [item if isinstance(item, str) else as_term(item) for item in claims + assume]
    terms = [item for item in written if isinstance(item, Term)]
    for term in terms:
        require_modest(term)
    readings: list[Message] = []
    guesses: list[str] | None = [] if guessing else None
    syntax = with_matrices(syntax, terms + known, readings, guesses)
    stated = [syntax[item] for item in assume if isinstance(item, str)]
    glossary = glossary_of([*syntax.values()], stated, terms + known)
    kept = glossary.defined & glossary.subjects - _events(glossary.defined, glossary.quantities)

    def read(position: int, definitions: Definitions) -> Term:
        item, assumed = written[position], position >= len(claims)
        if isinstance(item, str):
            reader = Reader(item, glossary, definitions, readings, guesses, assumed)
            try:
                return reader.statement(syntax[item]) if assumed else reader.read(syntax[item])
            except Unmodelled as error:
                return opaque(item, error.cause)
        if assumed and not isinstance(item, Statement):
            raise TermError(f"an assumption must be a statement, and {item} is not one")
        return item

    # Definitions come first, since what is random in E[s] depends on what s stands for.
    found = {at: item for at, item in enumerate(written) if not isinstance(item, str)}
    earlier = [*known, *[_as_definition(n) for t in known for n in t.walk() if type(n) is Named]]
    again: set[int] = set()
    for at, item in enumerate(written):
        if isinstance(item, str) and _defines(syntax[item]):
            averages = any(node.kind == "call" for node in syntax[item].walk())
            so_far = Definitions([*found.values()] * averages, kept, earlier * averages)
            found[at] = read(at, so_far)
            again |= {at} if so_far.asked else set()
    definitions = Definitions(found.values(), kept, earlier)
    resolved = [
        found[at] if at in found and at not in again else read(at, definitions)
        for at in range(len(written))
    ]
    if any(Opaque in term.kinds for term in resolved):
        return Problem((*resolved[: len(claims)],), (*resolved[len(claims) :],))
    resolved = [_linked(term, known, glossary.arrays) for term in resolved] if known else resolved
    definitions = Definitions(resolved, kept, earlier) if again or known else definitions
    resolved = over_all_values([definitions.applied(term) for term in resolved], readings)
    claimed, assumed = completed(resolved[: len(claims)], resolved[len(claims) :], known, readings)
    guess = guesses[0] if guesses else ""
    return Problem(tuple(claimed), tuple(assumed), tuple(dict.fromkeys(readings)), guess)


def _linked(term: Term, known: list[Term], arrays: set[str]) -> Term:
    """X in X = x or X = x_i is the variable that the known terms call x or x_i."""
    names = {node.head for other in known for node in other.walk() if isinstance(node, Random)}
    same = {Random(n[0].upper() + n[1:]): Random(n, style="capital") for n in names}
    for node in term.walk():
        if isinstance(node, Takes) and (name := node.value.head) in names and "_" in name:
            same.setdefault(Random(name[0].upper()), Random(name, style="initial"))
    return substitute(
        term, {new: old for new, old in same.items() if new.head not in names | arrays}
    )


def _listed(items: Iterable[object]) -> list[object]:
    return [items] if isinstance(items, str | Term) else list(items)


def _events(names: set[str], quantities: set[str]) -> set[str]:
    return {name for name in names if name.partition("_")[0] not in quantities}


def _defines(node: Node) -> bool:
    return node.kind == "≔" or node.kind == "clauses" and any(map(_defines, node.args))


def _as_definition(use: Named) -> Definition:
    return Definition(use.label, use.body)
