"""The file format of a derivation."""

import json
from collections.abc import Iterable, Iterator, Sequence

from bayesteps.assumptions import Scope, core, own_values
from bayesteps.decision.consistency import check_consistent
from bayesteps.decision.doubts import doubt
from bayesteps.derivation.builder import Derivation
from bayesteps.errors import BayestepsError, FormatError
from bayesteps.kernel import Fact, Refusal, structure
from bayesteps.kernel.quantifiers import supposing
from bayesteps.proof import Proof, Step
from bayesteps.proof.storage import Reader, Writer, printable
from bayesteps.terms import ZERO, Definition, Density, Every, Group, Independent, Named, Term

FORMAT, VERSION = "bayesteps derivation", 1


def to_json(derivation: Derivation) -> str:
    writer = Writer()
    content = {
        "format": FORMAT,
        "version": VERSION,
        "statement": derivation.statement._latex(),
        "tag": derivation.label,
        "assume": writer.terms(derivation.assumptions),
        "relied_on": writer.terms(derivation.relied_on),
        "mentioned": writer.terms(derivation.mentioned),
        "proof": writer.proof(derivation.proof),
    }
    return json.dumps(content | writer.tables, ensure_ascii=False)


def from_json(text: str | bytes) -> Derivation:
    try:
        try:
            return _replayed(json.loads(text))
        except Refusal as refusal:  # whose reason may hold a term too damaged to print
            raise FormatError(f"the saved derivation no longer follows: {refusal.reason}") from None
    except json.JSONDecodeError as error:
        raise FormatError(f"the saved derivation is not JSON: {error}") from None
    except FormatError:
        raise
    except (BayestepsError, *_DAMAGE) as error:
        raise FormatError(f"the saved derivation is damaged: {error}") from None


_DAMAGE = (
    ArithmeticError,
    AssertionError,
    AttributeError,
    LookupError,
    RecursionError,
    TypeError,
    ValueError,
)


def _premises(conclusion: Fact) -> set[Fact]:
    found, waiting = {conclusion}, [conclusion]
    while waiting:
        new = {item for item in waiting.pop().evidence if isinstance(item, Fact)} - found
        found |= new
        waiting += new
    return found


def _replayed(content: dict) -> Derivation:
    if content.get("format") != FORMAT:
        raise FormatError("this is not a saved derivation")
    if content["version"] != VERSION:
        raise FormatError(f"format version {content['version']} needs a later bayesteps")
    reader = Reader(content)
    proof = reader.proof(content["proof"])
    assumed, relied_on, mentioned = [
        reader.some(content[k]) for k in ("assume", "relied_on", "mentioned")
    ]
    label = None if content["tag"] is None else str(content["tag"])
    derivation = Derivation(proof.start, assumed, proof.steps, label, relied_on, mentioned, proof)
    # The file's own scopes count for nothing: every line must hold under what is displayed.
    _check_lines(proof, derivation.scope, Scope.of(assumed, proof.fact.statement))
    _check_details(proof)
    _check_names(derivation)
    links = [step.fact.statement for step in proof.steps if not step.concludes]
    if links and structure.joined(*links).args[0] != proof.start:
        raise FormatError("the saved derivation does not start at its first line")
    if proof.fact.statement._latex() != content["statement"]:
        raise FormatError(
            f"the saved steps show {proof.fact.statement}, not {content['statement']}"
        )
    for term in (*assumed, *derivation.conditions):
        printable(term)
    return derivation


def _check_lines(proof: Proof, of_lines: Scope, of_statement: Scope) -> None:
    statement = proof.fact.statement
    check_consistent(scope := _covering(proof.fact, (of_lines, of_statement)))
    if reason := doubt(statement, of_statement):
        raise Refusal(reason)
    for step in proof.steps:
        _covering(step.fact, [*_suppositions(statement, scope, step.fact)])


def _covering(fact: Fact, scopes: Sequence[Scope]) -> Scope:
    """The first scope in which the fact holds. Raises `Refusal` if there is none."""
    fact.under(scope := next((one for one in scopes if one.covers(fact.scope)), scopes[0]))
    return scope


def _suppositions(statement: Term, scope: Scope, line: Fact) -> Iterator[Scope]:
    """A line may suppose what the statement itself does, as for "… where a > 1"."""
    yield scope
    if (inner := supposing(statement, scope)) is not None:
        yield from _suppositions(*inner, line)
    elif isinstance(statement, Independent):  # it speaks of all values that have mass
        anywhere = scope.under(Every(Group(*own_values(line.statement)), statement))
        yield scope.given(*anywhere.facts, *filter(_is_positivity, line.scope.facts))


def _is_positivity(fact: Term) -> bool:
    inner = core(fact)
    return inner.head == ">" and isinstance(inner.args[0], Density) and inner.args[1] == ZERO


def _check_details(proof: Proof) -> None:
    """Substeps and lemmas are shown too, so they may suppose only what the proof itself does."""
    used = _premises(proof.fact).union(*[_premises(step.fact) for step in proof.steps])
    scopes = {fact.scope for fact in used}
    for fact in _shown(proof.steps):
        if fact not in used and not any(scope.covers(fact.scope) for scope in scopes):
            fact.under(proof.fact.scope)


def _shown(steps: Iterable[Step]) -> Iterator[Fact]:
    for step in steps:
        yield step.fact
        yield from _shown(step.substeps)
        for lemma in step.lemmas:
            yield from (lemma.fact, *_shown(lemma.steps))


def _check_names(derivation: Derivation) -> None:
    """A name carries its meaning, which must be the one that its definition displays."""
    stated = {s.args[0]: s.args[1] for s in derivation.assumptions if isinstance(s, Definition)}
    for name in (node for line in derivation.lines for node in line.walk()):
        plain = isinstance(name, Named) and not name.label.args
        if plain and stated.get(name.args[0], name.args[1]) != name.args[1]:
            raise FormatError(f"the saved steps use another definition of {name}")
