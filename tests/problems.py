"""Statements and their scopes, from LaTeX."""

from bayesteps.assumptions import Scope
from bayesteps.reading import read_problem


def problem(claim, *assume, evidence=()):
    """The claim, its scope, and any further terms read with it."""
    read = read_problem([claim, *evidence], assume)
    return read.claims[0], Scope.of(read.assumptions, read.claims[0]), *read.claims[1:]


def bare(claim, *assume, evidence=()):
    """The same, in a scope that does not know the claim to be defined."""
    read = read_problem([claim, *evidence], assume)
    full = Scope.of(read.assumptions, read.claims[0])
    scope = Scope(full.assumptions, Scope.of(read.assumptions).facts)
    return read.claims[0], scope, *read.claims[1:]
