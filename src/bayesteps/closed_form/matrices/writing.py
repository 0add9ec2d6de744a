"""Formulas in arrays as a book prints them: in the author's names, with no zeros left in."""

from collections.abc import Iterable

from bayesteps.algebra import identical, simplified
from bayesteps.assumptions import Scope, core, remembered
from bayesteps.assumptions.shapes import SCALAR
from bayesteps.closed_form.formulas.monomials import size
from bayesteps.families.multivariate import transpose
from bayesteps.kernel import Fact, Refusal, structure
from bayesteps.kernel.calculus import supports
from bayesteps.kernel.models import multivariate
from bayesteps.terms import (
    ONE,
    ZERO,
    Call,
    Definition,
    Density,
    Group,
    Matrix,
    Member,
    Minus,
    Named,
    Over,
    Plus,
    Power,
    Random,
    Term,
    Times,
    Variable,
    equal,
    flattened,
    fresh,
    plus,
    times,
)


@remembered
def names(scope: Scope) -> tuple[Named, ...]:
    """The author's definitions of formulas. One that defines a random variable is no name."""
    found = [d for d in map(core, scope.assumptions.definitions) if isinstance(d, Definition)]
    random = {variable.head for variable in scope.assumptions.variables}
    return tuple(
        Named(d.label, d.body)
        for d in found
        if isinstance(d.label, Variable) and d.label.name not in random
        if Density not in d.body.kinds
    )


def name_of(term: Term, scope: Scope) -> Named | None:
    shape = scope.shapes.of(term)
    for name in names(scope) if term.args else ():
        alike = name.symbols == term.symbols and scope.shapes.of(name) == shape
        if alike and identical(name, term, scope):
            return name
    return None


def tidy(term: Term, scope: Scope) -> Term:
    """The shortest of the term as it stands, its simplified form, and the author's name for it."""
    term = plain(term, scope)
    if size(term) < 3:
        return term
    return name_of(term, scope) or min(term, simplified(term, scope, names(scope)), key=size)


def plain(term: Term, scope: Scope) -> Term:
    """Without the zeros, ones, identities and double inverses that substitution leaves."""
    if isinstance(term, Named | Density):
        return term
    term = term.map(lambda arg: plain(arg, scope))
    match term:
        case Plus():
            return plus(*[arg for arg in term.args if arg != ZERO])
        case Times() if ZERO in term.args:
            return ZERO
        case Times():
            numbers, word = numbers_and_word(term, scope)
            args = [arg for arg in (*numbers, *_factors(word)) if arg != ONE]
            shorter = times(*[arg for arg in args if arg.head != "identity"])
            return shorter if scope.shapes.of(shorter) == scope.shapes.of(term) else times(*args)
        case Minus(inner) | Over(inner, _) if inner == ZERO:
            return ZERO
        case Call("transpose", (inner,)) | Power(inner, Minus()) if inner.head == "identity":
            return inner
        case Minus(Minus(inner)):
            return inner
        case Member(Plus() | Minus() as vector, index):
            return plain(vector.map(lambda arg: Member(arg, index)), scope)
        case Member(Over(vector, number), index):
            return plain(Member(vector, index), scope) / number
        case Call("det", (Call("identity", _),)):
            return ONE
        case Call("transpose", (inner,)) if scope.shapes.of(inner) == SCALAR:
            return inner
        case Call("transpose", (Call("transpose", (inner,)),)):
            return inner
        case Power(Power(inner, minus), exponent) if minus == exponent == -ONE:
            return inner
    return term


def _factors(term: Term) -> tuple[Term, ...]:
    return times(*term.args).args if isinstance(term, Times) else (term,)


def numbers_and_word(term: Term, scope: Scope) -> tuple[list[Term], Term]:
    """The factors of a product that are numbers, and the product of the others, in their order."""
    numbers = [factor for factor in _factors(term) if scope.shapes.of(factor) == SCALAR]
    return numbers, times(*[factor for factor in _factors(term) if factor not in numbers])


def scale_of(array: Term, scope: Scope) -> tuple[Term, Term]:
    """The number that multiplies every term of an array, and the array without it."""
    if isinstance(array, Minus):
        number, rest = scale_of(array.operand, scope)
        return number, Minus(rest)
    if isinstance(array, Plus):
        numbers, rests = zip(*[scale_of(arg, scope) for arg in array.args], strict=True)
        return (numbers[0], plus(*rests)) if len(set(numbers)) == 1 else (ONE, array)
    numbers, word = numbers_and_word(array, scope)
    number, rest = scale_of(word, scope) if isinstance(word, Plus) else (ONE, word)
    if isinstance(word, Times) and isinstance(word.args[-1], Plus):
        number, last = scale_of(word.args[-1], scope)
        rest = times(*word.args[:-1], last)
    return plain(times(*numbers, number), scope), rest


def inverse(matrix: Term, scope: Scope) -> Term:
    """The inverse, by the author's name for it if there is one."""
    if name := name_of(matrix**-1, scope):
        return name
    number, rest = scale_of(matrix, scope)
    term = plain(rest**-1, scope)
    term = name_of(term, scope) or term
    return term if number == ONE else plain(tidy(1 / number, scope) * term, scope)


def centre(covariance: Term, b: Term, scope: Scope) -> Term:
    """A⁻¹ b, with any number in front."""
    (one, matrix), (other, vector) = scale_of(covariance, scope), scale_of(b, scope)
    mean = plain(Times(simplified(one * other, scope), matrix, vector), scope)
    return name_of(mean, scope) or (mean if Plus in matrix.kinds else tidy(mean, scope))


def form(matrix: Term, vector: Term) -> Term:
    """xᵀ A x."""
    return Times(transpose(vector), matrix, vector)


def equality(left: Term, right: Term, scope: Scope, parts: Iterable[Term] = ()) -> Fact:
    """An identity, shown without looking into those parts if that is enough."""
    statement = equal(left, right)
    if flattened(left) == flattened(right):
        return structure.notation(statement, scope)
    if parts := [part for part in dict.fromkeys(parts) if part.args]:
        try:
            return multivariate.in_general(statement, scope, *parts)
        except Refusal:
            pass
    return supports.formula(statement, scope)


def covariances(scope: Scope) -> list[Term]:
    """The definite matrices that the model builds from others, and the author's names for sums."""
    stated = [fact.args[0] for fact in scope.facts if fact.head == "≻"]
    sums = [name for name in names(scope) if isinstance(name.body, Plus)]
    return [part for part in stated + sums if not isinstance(part, Matrix)] if scope.shapes else []


def unused(letters: tuple[str, ...], term: Term, scope: Scope) -> Variable:
    """The first of these symbols that the problem does not use."""
    problem = Group(term, *scope.assumptions.statements, *scope.assumptions.claims)
    names = {node.head for node in problem.find(Variable, Random)}
    letter = next((letter for letter in letters if letter not in names), letters[0])
    return fresh(Variable(letter), set(map(Variable, names)))
