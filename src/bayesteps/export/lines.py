"""A display as lines: a left side, a relation, a right side and a reason."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from bayesteps.export.document import Block, Display, Equation, Prose, Steps, conclusion_of
from bayesteps.export.marking import braced, highlighted
from bayesteps.export.options import Options
from bayesteps.export.phrasing import said, spans
from bayesteps.proof import Proof, Step
from bayesteps.terms import Derivative, Message, Proportional, Relation, State, Term
from bayesteps.terms.printing import Notation, Printer

_BLANK = State("…?")


@dataclass(frozen=True)
class Line:
    left: Term | None  # None where it goes on from the line above
    right: Term
    step: Step | None = None  # None for a formula that stands by itself


def relation_sign(step: Step, notation: Notation) -> str:
    statement, sign = step.fact.statement, notation[step.relation]
    named = isinstance(statement, Proportional) and statement.style == "subscript"
    if named and not step.concludes and (varying := statement.args[2].args):
        return sign + notation.lowered(Printer(notation).listed(varying))
    return sign


def chain_lines(steps: Sequence[Step], start: Term | None = None) -> list[Line]:
    """A step that does not start from the line above says what it does start from."""
    lines: list[Line] = []
    if start is not None and (not steps or steps[0].concludes or steps[0].before != start):
        lines.append(Line(None, start))
    for step in steps:
        above = lines[-1].right if lines else None
        if isinstance(above, Relation | Proportional):
            above = above.right if lines[-1].step else None
        continues = step.concludes or (above is not None and above == step.before)
        lines.append(Line(None if continues else step.before, step.after, step))
    return lines


def display_lines(display: Display, options: Options) -> list[Line]:
    if isinstance(display, Equation):
        return [Line(None, display.statement)]
    proof = display.proof
    if display.hidden:
        lines = chain_lines(proof.steps, proof.start)
        return [
            _set(line, number in display.hidden, number - 1 in display.hidden)
            for number, line in enumerate(lines, len(proof.steps) - len(lines) + 1)
        ]
    if (options.detail == "brief" and not display.solution) or not proof.steps:
        return [Line(None, conclusion_of(proof)[0])]
    steps = tuple(_finest(proof.steps)) if options.detail == "full" else proof.steps
    return list(
        _marked(
            chain_lines(steps, proof.start), proof.start, replace(options, **dict(display.marks))
        )
    )


def _marked(lines: list[Line], start: Term, options: Options) -> Iterator[Line]:
    """Braces go on the first line that they fit, and on the posterior that it comes from."""
    named: dict[int, tuple[Term, Term]] = {}
    for place, line in enumerate(lines if options.braces == "bayes" else ()):
        if line.step and line.step.relation in "=∝" and not named:
            pair = braced(start, line.right, lambda name: said(name, options.language))
            named = {place: pair} if pair else {}
    for place, line in enumerate(lines):
        left = next((pair[0] for pair in named.values() if line.left == start), line.left)
        if place in named:
            yield Line(left, named[place][1], line.step)
        elif options.highlight == "changes" and line.step and not line.step.concludes:
            yield Line(left, highlighted(line.step.before, line.right), line.step)
        else:
            yield replace(line, left=left)


def _set(line: Line, blank: bool, follows_blank: bool) -> Line:
    """The reason stays, as a hint. The substeps on either side of a blank would give it away."""
    if line.step and (blank or follows_blank):
        line = replace(line, step=replace(line.step, substeps=(), lemmas=()))
    return replace(line, right=_BLANK) if blank else line


def _spans_whole(step: Step) -> bool:
    """Whether the substeps run between the step's own two lines, and not within a part."""
    finer = step.substeps
    return (
        bool(finer)
        and not step.concludes
        and (finer[0].before, finer[-1].after) == (step.before, step.after)
    )


def _finest(steps: Sequence[Step]) -> Iterator[Step]:
    for step in steps:
        yield from _finest(step.substeps) if _spans_whole(step) else [step]


def is_derivative(lemma: Proof) -> bool:
    return isinstance(lemma.start, Derivative)


def side_results(step: Step) -> list[Proof]:
    """The lemmas that are shown only on request."""
    return [lemma for lemma in step.lemmas if not is_derivative(lemma)]


def _asides(steps: Sequence[Step]) -> Iterator[Proof]:
    """The lemmas, and the work within a part of a line, each before whatever rests on it."""
    for step in steps:
        for lemma in side_results(step):
            yield from _asides(lemma.steps)
            yield lemma
        yield from _asides(step.substeps)
        if step.substeps and not _spans_whole(step):
            yield Proof(step.substeps[0].before, step.substeps, step.fact)


def with_asides(blocks: Sequence[Block], options: Options) -> Iterator[Block]:
    """In full detail, a format that cannot unfold a step sets out its side results first."""
    for block in blocks:
        if options.detail == "full" and isinstance(block, Steps) and not block.hidden:
            asides = list(_asides(block.proof.steps))
            for position, aside in enumerate(asides):
                yield Prose(
                    spans(Message("Next,") if position else Message("First,"), options.language)
                )
                yield Steps(aside)
            if asides:
                yield Prose(spans(Message("Then"), options.language))
        yield block
