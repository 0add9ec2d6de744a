"""The best vector or matrix for three concave objectives. Each has no other best point."""

from bayesteps.algebra import identical
from bayesteps.assumptions import Scope
from bayesteps.families.formulas import log
from bayesteps.families.multivariate import definite, det, simplex, trace, transpose
from bayesteps.kernel.calculus.supports import require_all
from bayesteps.kernel.fact import primitive, require, sides
from bayesteps.kernel.optima.maximum import candidates
from bayesteps.kernel.optima.objectives import admission, as_optimum, moves
from bayesteps.terms import (
    HALF,
    ONE,
    ZERO,
    Density,
    ForEach,
    Group,
    Member,
    Optimum,
    Product,
    Sum,
    Term,
    Times,
)


def _unknown(statement: Term, scope: Scope, head: str, *fixed: Term) -> tuple[Term, Optimum]:
    """The one unknown and its optimum, if the stated point is a candidate."""
    left, point = sides(statement)
    optimum = as_optimum(left)
    plain = optimum.head == head and len(optimum.bound) == 1 and Density not in optimum.body.kinds
    require(plain, "{0} is not the {1} of a formula in one unknown", optimum, head)
    require(not moves(Group(*fixed), optimum), "{0} depends on {1}", fixed, optimum.bound)
    (x,) = optimum.bound
    require(scope.shapes.of(point) == scope.shapes.of(x), "{0} has another shape", point)
    require_all(admission(optimum, scope, optimum.body, point), scope)
    return x, optimum


def _require_same(one: Term, other: Term, scope: Scope) -> None:
    require(identical(one, other, scope), "{0} was not shown to be {1}", one, other)


@primitive
def vertex(statement: Term, scope: Scope, a: Term, b: Term) -> None:
    """For A ≻ 0, xᵀ A x - 2 xᵀ b exceeds its value at v = A⁻¹ b by (x - v)ᵀ A (x - v)."""
    x, optimum = _unknown(statement, scope, "argmin", a, b)
    require(scope.shapes.of(x).columns == ONE, "{0} is not a vector", x)
    require_all([definite(a)], scope)
    square = Times(transpose(x), a, x) - Times(2, transpose(x), b)
    _require_same(optimum.body, square, candidates(optimum, scope))
    _require_same(statement.args[1], ZERO if b == ZERO else Times(a**-1, b), scope)


@primitive
def scatter(statement: Term, scope: Scope, k: Term, c: Term, matrix: Term) -> None:
    """Over M ≻ 0, which is x or x⁻¹, k log det M - tr(C M)/2 is largest at M = 2 k C⁻¹.

    In the eigenvalues λ of C M it is a constant plus Σ (k log λ - λ/2).
    """
    x, optimum = _unknown(statement, scope, "argmax", k, c)
    require(matrix in (x, x**-1), "{0} is not {1} or its inverse", matrix, x)
    region = candidates(optimum, scope)
    require_all([definite(x)], region)
    require_all([k > ZERO, definite(c)], scope)
    _require_same(optimum.body, k * log(det(matrix)) - HALF * trace(Times(c, matrix)), region)
    _require_same(statement.args[1], 2 * k * c**-1 if matrix == x else c / (2 * k), scope)


@primitive
def frequencies(statement: Term, scope: Scope, counts: Term, j: Term) -> None:
    """Over proportions x, Π x_j^{c_j} is largest at c/Σ c_j, by Gibbs' inequality."""
    x, optimum = _unknown(statement, scope, "argmax", counts)
    size = scope.shapes.of(x).rows
    require(not j.args and j not in Group(x, counts, size).symbols, "{0} is no new index", j)
    region, total = candidates(optimum, scope), Sum(j, ONE, size, Member(counts, j))
    require_all(simplex(x, size), region)
    require_all([ForEach(j, ONE, size, Member(counts, j) >= ZERO), total > ZERO], scope)
    _require_same(optimum.body, Product(j, ONE, size, Member(x, j) ** Member(counts, j)), region)
    _require_same(statement.args[1], counts / total, scope)
