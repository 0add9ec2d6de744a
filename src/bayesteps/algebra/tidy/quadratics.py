"""Reading the coefficients of a vector or a matrix off a number that is made from it."""

from collections.abc import Sequence

from bayesteps.algebra.arrays.matrices import letters_of
from bayesteps.algebra.arrays.words import transpose
from bayesteps.algebra.context import context_of
from bayesteps.algebra.effort import budgeted
from bayesteps.algebra.forms import Form, Unsupported
from bayesteps.algebra.rational import operand, written
from bayesteps.algebra.sums import split
from bayesteps.algebra.tidy.writer import Writer
from bayesteps.assumptions import Scope, free_of, free_of_all
from bayesteps.terms import ZERO, Call, Term, plus, times


@budgeted
def quadratic(
    term: Term, vector: Term, scope: Scope, keep: Sequence[Term] = ()
) -> tuple[Term, Term, Term] | None:
    """A symmetric A, b and c, free of the vector x, with the term equal to -xᵀ A x/2 + bᵀ x + c."""
    context = context_of(scope, term, *keep)
    squares, linear, rest = [], [], Form()
    try:
        for monomial, c in context.normal(term).items():
            free, bound = split(monomial, lambda part: free_of(part, vector, scope))
            weight, sides = written(free * c, context), []
            for atom, e in bound.powers():
                if (word := operand(atom, "trace")) is None or e not in (1, 2):
                    return None
                factors = [letter.term for letter in letters_of(word, context)]
                if factors[-1:] != [vector]:
                    factors = [transpose(factor) for factor in reversed(factors)]
                if not factors or context.words(factors[-1]) != context.words(vector):
                    return None
                sides += [factors[:-1]] * (1 if e == 1 else 2)
            match sides:
                case []:
                    rest += free * c
                case [[first, *middle]] if not free_of(first, vector, scope):
                    if context.words(first) != context.words(transpose(vector)):
                        return None
                    unit = Call("identity", context.shape(vector).rows)
                    squares.append(weight * times(*middle or [unit]))
                case [row]:
                    linear.append(weight * transpose(times(*row)))
                case [one, other]:
                    squares.append(weight * transpose(times(*one)) * times(*other))
                case _:
                    return None
    except Unsupported:
        return None
    a, b = -(plus(*squares) + transpose(plus(*squares))) if squares else ZERO, plus(*linear)
    if not (free_of(a, vector, scope) and free_of(b, vector, scope)):
        return None
    writer = Writer(context, term, keep)
    return writer.term(a), writer.term(b), writer.form(rest)


@budgeted
def traced(term: Term, matrix: Term, scope: Scope, keep: Sequence[Term] = ()) -> tuple[Term, Term]:
    """C and a rest, such that the term is tr(C M) + rest. M may be a symbol or its inverse.

    C is free of M's symbols, and symmetric if M is.
    """
    context = context_of(scope, term, *keep)
    parts, rest = [], Form()

    def is_free(part: Term) -> bool:
        return free_of_all(part, matrix.symbols, scope)

    for monomial, c in context.normal(term).items():
        free, bound = split(monomial, is_free)
        word = operand(bound.lone, "trace") if bound.lone else None
        factors = [letter.term for letter in letters_of(word, context)] if word else []
        match [at for at, factor in enumerate(factors) if not is_free(factor)]:
            case [at] if context.words(factors[at]) == context.words(matrix):
                others = factors[at + 1 :] + factors[:at]
                unit = Call("identity", context.shape(matrix).rows)
                parts.append(written(free * c, context) * times(*others or [unit]))
            case _:
                rest[monomial] = c
    found = plus(*parts)
    if parts and context.words(transpose(matrix)) == context.words(matrix):
        found = (found + transpose(found)) / 2
    writer = Writer(context, term, keep)
    return writer.term(found), writer.form(rest)
