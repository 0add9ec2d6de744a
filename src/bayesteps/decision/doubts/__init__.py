"""Why a statement that the kernel accepts may not be what its author means.

Every route to a verdict passes here: a claim, a query, an author's step, a saved file and a page.
The modules about stated laws need closed forms, so they are imported when a problem has a law.
"""

from bayesteps.assumptions import Scope
from bayesteps.assumptions.laws import stated_laws
from bayesteps.decision.doubts.equations import misused_name, nothing_random, unused_constraint
from bayesteps.decision.doubts.increments import increments
from bayesteps.decision.doubts.proofs import contradicted, denied, lost_indicator, point_mass
from bayesteps.terms import Density, Message, Optimum, Term


def doubt(statement: Term, scope: Scope) -> Message | None:
    return misreading(statement, scope) or emptiness(statement, scope)


def misreading(problem: Term, scope: Scope) -> Message | None:
    """An assumption that would be passed over, or taken in another sense. It bars any verdict."""
    reason = misused_name(problem, scope) or unused_constraint(problem, scope)
    if (reason := reason or nothing_random(problem) or increments(problem)) or not has_model(scope):
        return reason
    from bayesteps.decision.doubts.laws import passed_over

    return next(passed_over(problem, scope), None)


def emptiness(statement: Term, scope: Scope) -> Message | None:
    """Why a proved statement may be true of nothing."""
    reason = denied(statement, scope) or point_mass(statement, scope)
    if reason or not has_model(scope):
        return reason
    from bayesteps.decision.doubts.moments import missing_values

    return lost_indicator(statement, scope) or next(missing_values(statement, scope), None)


def hypotheses(scope: Scope, *proved: Term) -> tuple[Term, ...]:
    """What is taken on trust: that formulas add up to 1, and that a proof's moments are finite."""
    if not scope.assumptions.laws:
        return ()
    from bayesteps import closed_form
    from bayesteps.decision.doubts.moments import unsettled

    moments = [condition for statement in proved for condition in unsettled(statement, scope)]
    return (*closed_form.hypotheses(scope), *dict.fromkeys(moments))


def readings(problem: Term, scope: Scope) -> tuple[Message, ...]:
    """How assumptions were taken that could also be meant otherwise."""
    if Optimum in problem.kinds or not has_model(scope):
        return ()
    from bayesteps.decision.doubts.laws import cuts

    targets = {item for density in problem.find(Density) for item in density.targets}
    facts = tuple(fact for fact, item in cuts(scope) if item in targets)
    template = "{0} is read as a condition on one value, and does not truncate a law"
    return (Message(template, facts),) if facts else ()


def has_model(scope: Scope) -> bool:
    """Whether there are laws, other than the rows of a table."""
    given = scope.assumptions
    return bool(given.laws) and not all(law.partial for law in stated_laws(given))
