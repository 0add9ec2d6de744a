"""A term as factors above and below a line."""

from bayesteps.terms.term import ONE, Number, Over, Term, Times, times


def fraction_parts(term: Term) -> tuple[list[Term], list[Term]]:
    """The factors above and below the line, in the author's order, without ones."""
    if isinstance(term, Over):
        (a, b), (c, d) = fraction_parts(term.numerator), fraction_parts(term.denominator)
        return a + d, b + c
    if isinstance(term, Times):
        above, below = [], []
        for more, less in map(fraction_parts, term.args):
            above += more
            below += less
        return above, below
    return ([] if type(term) is Number and term == ONE else [term]), []


def fraction(above: list[Term], below: list[Term]) -> Term:
    return Over(times(*above), times(*below)) if below else times(*above)
