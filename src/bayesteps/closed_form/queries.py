"""The answer to a query about a model whose laws are stated."""

from contextlib import suppress
from dataclasses import replace

from bayesteps.assumptions import Scope, core, own_values
from bayesteps.assumptions.laws import counts, range_of
from bayesteps.assumptions.shapes import declares_shape
from bayesteps.closed_form.claims import (
    concerns_a_model,
    distributed,
    extended,
    is_unnormalized,
    jointly,
)
from bayesteps.closed_form.evaluation import closed, kernel_of, solved
from bayesteps.closed_form.formulas.forms import forms
from bayesteps.closed_form.lines import Provided, simplification
from bayesteps.closed_form.matrices import gains
from bayesteps.closed_form.parts import is_abstract
from bayesteps.closed_form.posteriors import Improper
from bayesteps.closed_form.provisos import with_provisos
from bayesteps.kernel import Refusal
from bayesteps.kernel.calculus import supports
from bayesteps.kernel.models import laws
from bayesteps.kernel.models.laws import at_any
from bayesteps.proof import Proof, Step, Undecided, chained
from bayesteps.terms import (
    Average,
    Density,
    Distributed,
    Group,
    LawDensity,
    Message,
    Proportional,
    Relation,
    Term,
    equal,
    variable_of,
)


def solve(query: Term, scope: Scope) -> Proof | None:
    """The closed form of a term, with any conditions that it needs stated beside it."""
    if not concerns_a_model(query, scope):
        return None

    def attempt(*conditions: Term) -> Proof:
        return _answer(query, supports.supposing(_at_large(query, scope), *conditions))

    defining = Group(*scope.assumptions.definitions).symbols
    fixed = {s for s in defining if variable_of(s) not in scope.assumptions.variables}
    return with_provisos(attempt, scope, query.symbols | scope.assumptions.parameters | fixed)


def _answer(query: Term, scope: Scope) -> Proof:
    if not isinstance(query, Density):
        steps = closed(query, scope) or _written_out(query, scope)
        if Density in steps[-1].after.kinds:
            raise Undecided(Message("the model does not determine {0}", steps[-1].after))
        return _finished(chained(steps, scope), scope)
    try:
        proof = jointly(solved(scope, query), scope)
    except (Provided, Improper):
        raise
    except (Undecided, Refusal) as failure:
        return _up_to_a_factor(query, scope, failure)
    if isinstance(proof.end, LawDensity) and own_values(query.args[0]):
        with suppress(Refusal):
            if (law := gains.in_gain_form(proof, scope)) is not None:
                return distributed(Distributed(query, law), scope)
            statement = Distributed(query, proof.end.law)
            return replace(proof, fact=laws.distributed(statement, scope, proof.fact))
    return _finished(proof, scope)


def _at_large(query: Term, scope: Scope) -> Scope:
    """An answer shows the support of its density, so only the author may narrow the value."""
    if not (
        isinstance(query, Density) and len(own_values(query.args[0])) == len(query.targets) == 1
    ):
        return scope
    anywhere = at_any(scope, *query.targets)
    stated = [*scope.assumptions.facts, *counts(scope.assumptions)]
    stated = [fact for fact in stated if fact in scope.facts and not declares_shape(fact)]
    return supports.supposing(anywhere, *stated) if scope.covers(anywhere) else scope


def _written_out(term: Term, scope: Scope) -> tuple[Step, ...]:
    fact = supports.formula(equal(term, forms(scope).tidy(supports.opened(term, scope))), scope)
    return (Step(fact, "formula", Message("write out the density")),)


def _finished(proof: Proof, scope: Scope) -> Proof:
    """Put in the numbers that are known, and work out what has only numbers in it."""
    last = proof.steps[-1]
    plain = supports.opened(proof.end, scope)
    if isinstance(proof.end, LawDensity):
        steps = _written_out(proof.end, scope)
    elif plain == proof.end and (
        last.rule != "model" or len(proof.steps) > 1 or _has_numbers(proof)
    ):
        steps = simplification(proof.end, scope) if _may_shrink(proof, scope) else ()
    else:
        steps = ()
    return extended(proof, steps, scope)


def _has_numbers(proof: Proof) -> bool:
    return not own_values(proof.start.args[0])


def _may_shrink(proof: Proof, scope: Scope) -> bool:
    known = any(fact.head == "=" for fact in scope.facts)
    return known or proof.steps[-1].rule in ("model", "lemma")


def _up_to_a_factor(density: Density, scope: Scope, failure: Exception) -> Proof:
    """A posterior whose normalizer has no closed form is given by its kernel."""
    if not is_unnormalized(density, scope) or is_abstract(density, scope):
        raise failure
    if not density.given:  # the formula may fail just at an end of the range
        real = [
            t for t in own_values(density) if scope.assumptions.kind_of(t.variable) == "continuous"
        ]
        ends = [c for t in real for c in range_of(scope.assumptions, t) if c.head in ("≤", "≥")]
        strict = [Relation("<" if c.head == "≤" else ">", *c.args) for c in ends]
        raise Provided(density, strict) if supports.unsettled(strict, scope) else failure
    steps = kernel_of(density, at_any(scope, *density.targets))
    proof = chained(steps, scope)
    if not isinstance(proof.fact.statement, Proportional):
        raise failure
    reason = Message("{0}; no closed form was found for the normalizer", steps[-1].reason)
    return replace(proof, steps=(*steps[:-1], replace(steps[-1], reason=reason)))


def correction(claim: Term, scope: Scope) -> Term | None:
    """What is true of the density or the moment that a false claim is about."""
    subject = core(claim).args[0]
    if isinstance(subject, Density | Average):
        with suppress(Refusal, Undecided):
            proof = solve(subject, scope)
            return proof.fact.statement if proof else None
    return None
