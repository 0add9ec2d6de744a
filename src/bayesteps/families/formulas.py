"""The functions and moment formulas that the declarations are written with."""

from collections.abc import Callable
from functools import partial
from math import comb, factorial

from bayesteps.terms import ONE, ZERO, Call, Relation, Space, Term, plus, times

log, gamma, digamma = partial(Call, "log"), partial(Call, "gamma"), partial(Call, "digamma")
beta, choose = partial(Call, "beta"), partial(Call, "binomial")


def positive(*terms: Term) -> tuple[Term, ...]:
    return tuple(term > ZERO for term in terms)


def probability(term: Term) -> tuple[Term, ...]:
    return term >= ZERO, term <= ONE


def count(term: Term, *upper_bounds: Term) -> tuple[Term, ...]:
    """That the term is one of 0, 1, 2, …, up to the bounds."""
    whole = Relation("∈", term, Space("integers"))
    return whole, term >= ZERO, *[term <= bound for bound in upper_bounds]


def power(base: Term, k: int) -> Term:
    return base**k if k > 1 else base if k else ONE


def rising(start: Term, k: int, step: int = 1) -> Term:
    """start (start + 1) ⋯, with k factors. A step of -1 gives the falling factorial."""
    return times(*[start + j * step if j else start for j in range(k)])


def about(centre: Term, k: int, central: Callable[[int], Term]) -> Term:
    """The raw moment of a symmetric law, from its central moments of even order."""
    even = [comb(k, j) * power(centre, k - j) * central(j) for j in range(2, k + 1, 2)]
    return plus(power(centre, k), *even)


def from_factorial(k: int, factorial_moment: Callable[[int], Term]) -> Term:
    """The raw moment of a count, from E[x (x - 1) ⋯] and Stirling's numbers of the second kind."""

    def stirling(j: int) -> int:
        return sum((-1) ** (j - m) * comb(j, m) * m**k for m in range(j + 1)) // factorial(j)

    return plus(*[stirling(j) * factorial_moment(j) for j in range(1, k + 1)])
