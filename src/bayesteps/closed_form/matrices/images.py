"""Linear functions of a vector: their covariance, and their law if it is Gaussian."""

from bayesteps.assumptions import Scope
from bayesteps.closed_form.lines import Closer, linked
from bayesteps.closed_form.matrices.gaussians import in_words, replaced, slope
from bayesteps.closed_form.matrices.posteriors import require_proper
from bayesteps.closed_form.matrices.writing import tidy
from bayesteps.families.multivariate import transpose
from bayesteps.kernel import Fact
from bayesteps.kernel.models import multivariate
from bayesteps.kernel.models.laws import at_any
from bayesteps.kernel.models.transformations import sources
from bayesteps.proof import Proof, Step, Undecided, chained
from bayesteps.terms import Average, Density, LawDensity, Message, Term, Times, equal


def _lemma(density: Density, scope: Scope, close: Closer) -> Proof:
    inner = at_any(scope, *density.targets)
    steps = close(density, inner)
    if not steps:
        raise Undecided(Message("no law is stated for {0}", density.targets))
    return steps[0].lemmas[0] if len(steps) == 1 and steps[0].lemmas else chained(steps, inner)


def _cited(fact: Fact, rule: str, reason: Message, lemma: Proof) -> Step:
    stated = all(step.rule in ("model", "factorization") for step in lemma.steps)
    return Step(fact, rule, reason, lemmas=() if stated else (lemma,))


def transformed(density: Density, scope: Scope, close: Closer) -> list[Step]:
    body, found = sources(density, scope)
    joint = _lemma(density.of(found, density.given), scope, close)
    factors = joint.end.args if isinstance(joint.end, Times) else (joint.end,)
    if not all(isinstance(factor, LawDensity) for factor in factors):
        raise Undecided(Message("{0} is not a product of normal densities", joint.end))
    slopes = tuple(slope(body, factor.args[0], scope) for factor in factors)
    raw = multivariate.image(density, joint.end, slopes, scope)
    require_proper(raw, scope)
    fact = multivariate.linear_image(equal(density, raw), scope, joint.fact, *slopes)
    fact = linked(scope, fact, replaced(raw, in_words(raw, scope), scope))
    reason = Message("a linear function of independent normal variables is normal")
    if len(factors) == 1:
        reason = Message("a linear function of a normal variable is normal")
    return [_cited(fact, "linear_image", reason, joint)]


def covariance(term: Average, scope: Scope, close: Closer) -> tuple[Step, ...]:
    law = _lemma(term.weight, scope, close)
    if not isinstance(law.end, LawDensity) or len(term.over) != 1:
        raise Undecided(Message("{0} is not a function of one vector with a named law", term))
    slopes: list[Term] = [slope(body, law.end.value, scope) for body in term.args[1:]]
    value = Times(slopes[0], multivariate.spread(law.end, scope), transpose(slopes[-1]))
    fact = multivariate.covariance(equal(term, tidy(value, scope)), scope, law.fact, *slopes)
    reason = Message("the covariance of {0}", law.end.law)
    return (_cited(fact, "covariance", reason, law),)
