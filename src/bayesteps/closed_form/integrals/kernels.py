"""A density as a function of one variable: its logarithm, collected by sufficient statistics."""

from itertools import combinations
from typing import NamedTuple

from bayesteps.algebra import positive
from bayesteps.closed_form.formulas.answers import gammas, neat
from bayesteps.closed_form.formulas.forms import Forms
from bayesteps.closed_form.formulas.monomials import (
    Exponent,
    Monomial,
    is_whole,
    product,
    raised,
    size,
    written,
    written_sum,
)
from bayesteps.families.formulas import log
from bayesteps.terms import (
    EULER,
    ONE,
    ZERO,
    Call,
    Minus,
    Plus,
    Term,
    Variable,
    as_term,
    plus,
    substitute,
)
from bayesteps.terms.builders import exp

X = Variable("the value")


class Statistic(NamedTuple):
    """A function of x, up to the `values` that place it: (x - m)² is a "square" at m."""

    kind: tuple[object, ...]
    values: tuple[Term, ...] = ()


class Form(NamedTuple):
    """One way to write a term, as a factor that is free of x times the rest."""

    constant: Term
    kernel: Term


class Kernel(NamedTuple):
    """A term that equals `scale` times exp(Σ coefficient × statistic)."""

    scale: Term
    statistics: dict[Statistic, Term]
    gathered: Form  # with like factors multiplied together
    completed: Form  # and squares completed


class Collected(NamedTuple):
    """constant + Σ coefficient × term + Σ weight × (term - centre)²."""

    constant: Term
    linear: dict[Term, Term]
    squares: dict[Term, tuple[Term, Term]]

    def varying(self, forms: Forms) -> Term:
        terms = [weight * (term - centre) ** 2 for term, (weight, centre) in self.squares.items()]
        terms += [coefficient * term for term, coefficient in self.linear.items()]
        return written_sum([forms.monomial(term) for term in terms])


def line(term: Term, forms: Forms) -> tuple[Term, Term, Term] | None:
    """The statistic, slope and intercept of a term that is linear in one statistic."""
    if not isinstance(term, Plus | Minus) and term == forms.x:
        return term, ONE, ZERO
    groups = forms.grouped(term)
    intercept = forms.total(groups.pop(ONE, []))
    if len(groups) != 1:
        return None
    ((statistic, parts),) = groups.items()
    return statistic, forms.total(parts), intercept


class _Square(NamedTuple):
    """weight × (slope × statistic - level)²."""

    weight: Term
    slope: Term
    level: Term


def collected(term: Term, forms: Forms) -> Collected:
    constant: list[Monomial] = []
    linear: dict[Term, list[Monomial]] = {}
    squares: dict[Term, dict[tuple[Term, Term], list[Monomial]]] = {}
    waiting = forms.expanded(term, 1)
    for part in waiting:
        fixed, moving = forms.split(part)
        if [*moving.powers.values()] == [2] and (found := line(next(iter(moving.powers)), forms)):
            statistic, slope, intercept = found
            if isinstance(slope, Minus):
                slope, intercept = slope.operand, -intercept
            place = slope, forms.tidy(-intercept)
            squares.setdefault(statistic, {}).setdefault(place, []).append(fixed)
        elif not moving.powers:
            constant.append(fixed)
        elif len(parts := forms.expanded(written(part), 4)) > 1:
            waiting += parts
        else:
            linear.setdefault(written(moving), []).append(fixed)
    slopes = {statistic: forms.total(parts) for statistic, parts in linear.items()}
    vertices = {}
    for statistic, weights in squares.items():
        terms = [_Square(forms.total(parts), *place) for place, parts in weights.items()]
        weight, centre, rest = _vertex(terms, slopes.pop(statistic, ZERO), forms)
        constant += forms.summands(rest)
        if weight != ZERO:
            vertices[statistic] = weight, centre
        else:
            slopes[statistic] = forms.tidy(-2 * centre)
    slopes = {statistic: slope for statistic, slope in slopes.items() if slope != ZERO}
    return Collected(forms.total(constant), slopes, vertices)


def _vertex(squares: list[_Square], slope: Term, forms: Forms) -> tuple[Term, Term, Term]:
    """Squares + slope x = weight (x - centre)² + rest. If the weight is 0, -2 centre x is left."""
    weight = forms.tidy(plus(*[w * a**2 for w, a, _ in squares]))
    moment = forms.tidy(plus(*[w * a * c for w, a, c in squares], -slope / 2))
    levels = plus(*[w * c**2 for w, _, c in squares])
    if weight == ZERO:
        return ZERO, moment, levels
    if slope != ZERO and len(squares) == 1:  # the square only moves
        centre, shift = squares[0].level / squares[0].slope, forms.tidy(-slope / (2 * weight))
        return weight, forms.tidy(centre + shift), centre * slope + slope * shift / 2
    if slope != ZERO:
        return weight, forms.tidy(moment / weight), levels - moment**2 / weight
    terms = []  # Lagrange's identity keeps the rest a sum of squares
    for (v, a, c), (w, b, d) in combinations(squares, 2):
        ways = [v * w / weight, *[1 / (b**2 / v + a**2 / w)] * (len(squares) == 2)]
        terms.append(min(map(forms.tidy, ways), key=size) * (a * d - b * c) ** 2)
    return weight, neat(moment / weight, forms), plus(*terms)


def kernel(term: Term, forms: Forms, discrete: bool) -> Kernel:
    fixed, moving = forms.split(forms.monomial(term))
    exponents, powers = [], {}
    for base, order in moving.powers.items():
        if forms.varies(order) and not forms.varies(base):
            exponents.append(as_term(order) if base == EULER else as_term(order) * log(base))
        else:
            powers[base] = order

    def form(constant: Term, bases: dict[Term, Exponent], exponent: Term) -> Form:
        if discrete:  # θ^k is not written as exp(k log θ)
            return Form(written(fixed), written(moving))
        shown = [raised(base, order) for base, order in bases.items()]
        return Form(product(written(fixed), _exp(constant)), product(*shown, _exp(exponent)))

    exponent = collected(plus(*exponents), forms)
    scale = [written(fixed), _exp(exponent.constant)]
    statistics = _of_exponent(exponent, forms, scale)
    vertices: dict[Term, Exponent] = {}
    for base, order in powers.items():
        parts, factor, shown = _of_base(base, forms)
        vertices[shown] = order
        scale.append(ONE if factor == ONE else raised(factor, order))
        if forms.varies(order):
            parts = [(_other(raised(base, order), forms), 1)]
        elif discrete and is_whole(order) and [kind for (kind, _), _ in parts] == [("log", 1)]:
            (shift,) = parts[0][0].values  # x + c is Γ(x + c + 1)/Γ(x + c)
            parts = [
                (Statistic(("gamma", ONE), (forms.tidy(shift + k),)), 2 * k - 1) for k in (0, 1)
            ]
        for statistic, sign in parts:
            statistics[statistic] = statistics.get(statistic, ZERO) + sign * as_term(order)
    tidied = {statistic: forms.tidy(value) for statistic, value in statistics.items()}
    completed = form(exponent.constant, vertices, exponent.varying(forms))
    gathered = completed
    if any(centre != ZERO for _, centre in exponent.squares.values()):
        parts = forms.expanded(plus(*exponents), 1)
        constant = forms.total(part for part in parts if not forms.split(part)[1].powers)
        parts = [part for part in parts if forms.split(part)[1].powers]
        if len(parts) > 2 and any(forms.split(part)[1].powers == {forms.x: 1} for part in parts):
            constant, parts = _by_powers(plus(*exponents), forms)
        gathered = form(constant, dict(powers), written_sum(parts))
    elif vertices != powers:
        gathered = form(exponent.constant, dict(powers), exponent.varying(forms))
    if size(gathered.kernel) == size(completed.kernel):
        gathered = completed
    kept = {statistic: value for statistic, value in tidied.items() if value != ZERO}
    return Kernel(product(*scale), kept, gathered, completed)


def _by_powers(exponent: Term, forms: Forms) -> tuple[Term, list[Monomial]]:
    """Once the squares over the data are multiplied out, so are the others: c, and a x² + b x."""
    groups = forms.grouped(exponent, 2)
    constant = forms.total(groups.pop(ONE, []))
    powers = sorted(groups, key=size, reverse=True)
    return constant, [forms.monomial(forms.total(groups[power]) * power) for power in powers]


def _exp(exponent: Term) -> Term:
    return ONE if exponent == ZERO else exp(exponent)


def _other(term: Term, forms: Forms) -> Statistic:
    return Statistic(("other", substitute(term, {forms.x or X: X})))


def _of_exponent(exponent: Collected, forms: Forms, scale: list[Term]) -> dict[Statistic, Term]:
    found = {
        Statistic(("square", _other(term, forms)), (centre,)): weight
        for term, (weight, centre) in exponent.squares.items()
    }
    for term, coefficient in exponent.linear.items():
        powers = forms.monomial(term).powers
        inner = line(term.args[0], forms) if isinstance(term, Call) else None
        if list(powers) == [forms.x] and not forms.varies(order := powers[forms.x or X]):
            parts = [(Statistic(("power",), (as_term(order),)), 1)]
        elif (
            inner and term.head in ("abs", "cos") and inner[:2] in ((forms.x, ONE), (forms.x, -ONE))
        ):
            parts = [(Statistic((term.head,), (forms.tidy(-inner[2] / inner[1]),)), 1)]
        elif term.head == "log":
            parts, factor, _ = _of_base(term.args[0], forms)
            scale.append(ONE if factor == ONE else factor**coefficient)
        else:
            parts = [(_other(term, forms), 1)]
        for statistic, sign in parts:
            found[statistic] = found.get(statistic, ZERO) + sign * coefficient
    return found


def _of_base(base: Term, forms: Forms) -> tuple[list[tuple[Statistic, int]], Term, Term]:
    """log(base) as statistics, the constant factor that they leave out, and how to write it."""
    if isinstance(base, Call) and gammas(base):
        parts, factor = [], []
        for argument, shown, sign in gammas(base):
            argument, shown = forms.tidy(argument), forms.tidy(shown)
            found = line(argument, forms) if forms.varies(argument) else None
            if found and found[0] == forms.x:
                parts.append((Statistic(("gamma", found[1]), (found[2],)), sign))
            elif forms.varies(argument):
                parts.append((_other(shown, forms), sign))
            else:
                factor.append(shown if sign > 0 else 1 / shown)
        return parts, product(*factor), base
    if base == forms.x:
        return [(Statistic(("log", 1), (ZERO,)), 1)], ONE, base
    if isinstance(base, Plus):
        constant, linear, squares = found = collected(base, forms)
        if list(linear) == [forms.x] and not squares:
            (slope,) = linear.values()
            for sign in (1, -1):
                if positive(steepness := forms.tidy(sign * slope), forms.scope):
                    shift = forms.tidy(constant / steepness)
                    return [(Statistic(("log", sign), (shift,)), 1)], steepness, base
        if list(squares) == [forms.x] and not linear:
            ((weight, centre),) = squares.values()
            if positive(weight, forms.scope):
                constant = neat(constant, forms)
                statistic = Statistic(("log", "square"), (centre, forms.tidy(constant / weight)))
                return [(statistic, 1)], weight, constant + found.varying(forms)
    return [(_other(base, forms), 1)], ONE, base
