"""The derivatives that a reader sees beside a maximum."""

from contextlib import suppress
from dataclasses import replace

from bayesteps.assumptions import Scope
from bayesteps.closed_form.estimators.slopes import (
    Slope,
    differentiated,
)
from bayesteps.closed_form.formulas.monomials import size
from bayesteps.closed_form.matrices.writing import unused
from bayesteps.kernel import Refusal, quantifiers, structure
from bayesteps.kernel.algebra import algebra
from bayesteps.kernel.calculus.supports import INFINITE, supposing
from bayesteps.proof import Proof, Step, Undecided, chained
from bayesteps.terms import (
    ONE,
    Density,
    Derivative,
    Group,
    Message,
    Minus,
    Named,
    Over,
    Plus,
    Power,
    Term,
    Variable,
    Where,
    all_of,
    equal,
    substitute,
)


def signed_derivative(
    slope: Slope, start: Term, rising: bool, inside: Scope, kinked: bool
) -> Proof:
    """The derivative, then in a form that shows its sign."""
    (lower, upper, turn, _, gap), x = slope.stretch, start.args[0]
    verdict = Message("which is zero at {0}", equal(x, turn))
    if x not in gap.symbols:
        up = (gap == ONE) == rising
        verdict = Message("which is positive") if up else Message("which is negative")
    if kinked:
        verdict = Message("for {0}, {1}", _range(x, lower, upper), verdict)
    terms, factored = slope.terms, slope.factored
    if isinstance(terms, Plus) and kinked and size(factored) < size(terms):
        terms = factored
    plain = not isinstance(terms, Plus) or Over not in terms.kinds
    if plain or factored == terms or size(factored) > 2 * size(terms):
        return chained([_line(start, terms, verdict, inside)], inside)
    first = _line(start, terms, Message("differentiate"), inside)
    return chained([first, _line(terms, factored, verdict, inside)], inside)


def called(objective: Term, scope: Scope) -> Named:
    """The objective under a short name: ℓ for a log-likelihood, and otherwise g."""
    problem = Group(*scope.assumptions.statements, *scope.assumptions.claims)
    is_logarithm = Density in problem.kinds and isinstance(objective, Plus | Minus)
    return Named(unused(("ell" if is_logarithm else "g",), objective, scope), objective)


def _merged(term: Term) -> Term:
    """With σ⁴ for (σ²)²."""
    if isinstance(term, Power) and isinstance(term.base, Variable) and not term.style:
        return term.with_style("merged")
    return term if isinstance(term, Named) else term.map(_merged)


def _range(x: Term, lower: Term, upper: Term) -> Term:
    if lower in INFINITE or upper in INFINITE:
        return x < upper if lower in INFINITE else x > lower
    return ((lower < x) & (x < upper)).with_style("chain")


def _line(before: Term, after: Term, reason: Message, scope: Scope) -> Step:
    return Step(algebra(equal(_merged(before), _merged(after)), scope), "derivative", reason)


def partial_derivative(lemma: Proof, f: Term, setting: Term) -> Proof:
    """The derivative of a profile, as the partial derivative at the best value of the other."""
    y, inside = lemma.start.args[0], lemma.fact.scope
    start, scope = Derivative(y, y, called(f, inside)), supposing(inside, setting)
    reason = Message("at {0}; {1}", setting, lemma.steps[-1].reason)
    with suppress(Refusal, Undecided):
        whole = differentiated(f, y, inside)
        first = _line(start, whole, Message("differentiate"), inside)
        return chained([first, _line(whole, lemma.end, reason, scope)], scope)
    # At an end of its range, the other unknown need not be where its derivative vanishes.
    x, value = setting.args
    start = Derivative(y, y, substitute(f, {x: value}))
    return chained([_line(start, lemma.end, reason, inside)], inside)


def citing(step: Step, scope: Scope) -> Step:
    """The step, resting on its lemmas, each stated with the range in which it holds."""
    lemmas = []
    for lemma in step.lemmas:
        if supposed := [fact for fact in lemma.fact.scope.facts if fact not in scope.facts]:
            statement = Where(lemma.fact.statement, all_of(supposed))
            lemma = replace(lemma, fact=quantifiers.generalization(statement, scope, lemma.fact))
        lemmas.append(lemma)
    facts = [step.fact, *[lemma.fact for lemma in lemmas]]
    fact = structure.conjunction(step.fact.statement, scope, *facts)
    return replace(step, fact=fact, lemmas=tuple(lemmas))
