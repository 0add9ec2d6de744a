"""From the posterior of a Gaussian pair in information form to its gain form."""

from bayesteps.assumptions import Scope
from bayesteps.closed_form.formulas.monomials import size
from bayesteps.closed_form.lines import linked, rewritten
from bayesteps.closed_form.matrices.gaussians import Pair, is_normal, pair
from bayesteps.closed_form.matrices.writing import covariances, equality, name_of, plain, tidy
from bayesteps.families.multivariate import transpose
from bayesteps.kernel import Fact
from bayesteps.proof import Proof, Step, folded
from bayesteps.terms import Call, Law, Message, Named, Plus, Power, Term, Times, unfolded

MOST_LINES = 10  # past this, the mean is changed in one line


def _pair_of(posterior: Proof, scope: Scope) -> Pair | None:
    lines = [step.before for step in posterior.steps if step.rule == "drop_constants"]
    if lines and len(lines[0].args) == 2 and is_normal(posterior.end) and scope.shapes:
        return pair(lines[0], posterior.end.args[0], scope)
    return None


def in_gain_form(posterior: Proof, scope: Scope) -> Law | None:
    """The posterior by its gain, if the author has a name for that and not for its covariance."""
    found = _pair_of(posterior, scope)
    if found is None or isinstance(posterior.end.args[1].args[1], Named):
        return None
    if (gain := name_of(found.gain, scope)) is None:
        return None
    x, m, p, y, h, predicted, _ = found
    unit = Call("identity", scope.shapes.of(x).rows)
    return Law(
        "Normal", plain(m + gain * (y - predicted), scope), plain((unit - gain * h) * p, scope)
    )


def restated(posterior: Proof, law: Term, scope: Scope) -> tuple[list[Step], list[Fact]]:
    """The lines from a named density to that of the law, and that the parameters are equal."""
    named, stages = posterior.end, [(law, Message("rearrange"))]
    if _needs_the_lemma(named.args[1], law):
        stages = [(law, Message("the matrix inversion lemma"))]
        if found := _pair_of(posterior, scope):
            stages = _stages(found, named.args[1], law, scope)
    steps, stated = [], []
    for law, reason in stages:
        if law != named.args[1]:
            pairs = zip(named.args[1].args, law.args, strict=True)
            facts = [equality(*pair, scope, covariances(scope)) for pair in pairs]
            fact, named = rewritten(named, [((1, at), f) for at, f in enumerate(facts)], scope)
            steps.append(Step(fact, "algebra", reason))
            stated.append(facts)
    if len(posterior.steps) + len(steps) > MOST_LINES and steps[2:]:
        steps[:2] = [folded(steps[:2], scope, "algebra", steps[1].reason)]
    return steps, [linked(scope, *column) for column in zip(*stated, strict=True)]


def _stages(found: Pair, start: Term, end: Term, scope: Scope) -> list[tuple[Term, Message]]:
    """One idea a line: m + V Hᵀ R⁻¹ e, then m + K e, and then the covariance."""
    _, m, p, y, h, predicted, r = found
    error, spread = tidy(y - predicted, scope), start.args[1]
    gain = name_of(found.gain, scope) or Times(p, transpose(h), tidy(found.spread, scope) ** -1)
    corrected, mean = (
        plain(m + weight * error, scope) for weight in (Times(spread, transpose(h), r**-1), gain)
    )
    mean = end.args[0] if abs(size(mean) - size(end.args[0])) < 3 else mean
    lemma = Message("the matrix inversion lemma")
    return [
        (start.with_args(corrected, spread), Message("write the mean as a correction to {0}", m)),
        (start.with_args(mean, spread), Message("the push-through identity")),
        (start.with_args(mean, end.args[1]), lemma),
        (end, Message("rearrange")),
    ]


def _needs_the_lemma(before: Term, after: Term) -> bool:
    """It is at work where the inverse of one sum turns into that of another."""
    old, new = ({node.base for node in unfolded(side).find(Power)} for side in (before, after))
    old, new = ([b for b in bases if _is_update(b)] for bases in (old - new, new - old))
    return bool(old and new) and any(Power in b.kinds for b in old) != any(
        Power in b.kinds for b in new
    )


def _is_update(term: Term) -> bool:
    return isinstance(term, Plus) and any(node.head == "transpose" for node in term.walk())
