"""A counterexample, as a reader needs it to check the claim by hand."""

from dataclasses import dataclass

from bayesteps.terms import Message, Term


@dataclass(frozen=True)
class Table:
    """One distribution ("p" or "q"): a heading for each variable, then a row for each outcome."""

    distribution: str
    variables: tuple[Term, ...]
    rows: tuple[tuple[tuple[Term, ...], Term], ...]  # (values, probability or density)


@dataclass(frozen=True)
class Counterexample:
    at: tuple[tuple[Term, Term], ...]  # (free symbol, value)
    left: Term
    right: Term
    exact: bool = True  # otherwise the sides are decimals, right to the digits shown
    tables: tuple[Table, ...] = ()
    remarks: tuple[Message, ...] = ()
