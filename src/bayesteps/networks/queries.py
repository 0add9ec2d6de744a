"""Queries and claims about a network, whose tables give every probability a value."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from math import prod
from operator import contains

from bayesteps.algebra import holds
from bayesteps.assumptions import Scope
from bayesteps.decision.planning import find_proof
from bayesteps.errors import ModelError, TermError
from bayesteps.kernel import Refusal, structure
from bayesteps.kernel.algebra import sign
from bayesteps.kernel.discrete import tables as kernel
from bayesteps.kernel.discrete.events import consequence, decimal_places, rounding
from bayesteps.kernel.discrete.rows import rational
from bayesteps.networks.elimination import Elimination
from bayesteps.networks.network import Network, impossible
from bayesteps.networks.order import plan
from bayesteps.outcome import Outcome
from bayesteps.proof import Proof, Step, Undecided, backwards, chained, end_of
from bayesteps.prover.events.sums import written_out
from bayesteps.rules.cases import negated, number
from bayesteps.rules.named.events import computed, worked_out
from bayesteps.rules.rewriting import everywhere
from bayesteps.semantics.counterexample import Counterexample
from bayesteps.terms import (
    Density,
    Event,
    Group,
    Independent,
    Listed,
    Message,
    Optimum,
    Random,
    Relation,
    State,
    Statement,
    Takes,
    Term,
    Variable,
    equal,
    subject,
)

MOST_CELLS = 4096  # in which an independence is tested


def answer(query: Term, network: Network) -> Outcome:
    if isinstance(query, Statement):
        raise TermError(f"{query} is a claim, not a query. To check it, use prove")
    query = _resolved(query, network)
    try:
        proof = _evaluation(query, network, network.scope())
    except (Undecided, Refusal) as failure:
        return Outcome(query, reason=failure.reason, readings=network.notes)
    return Outcome(
        proof.fact.statement, network.assumptions.statements, proof, readings=network.notes
    )


def decide(claim: Term, network: Network) -> Outcome:
    """By the numbers, or else by the graph alone."""
    if not isinstance(claim, Statement):
        raise TermError(f"{claim} is not a claim: it has no relation. To find its value, use solve")
    claim = _resolved(claim, network)
    reason = Message("the graph does not give {0}, and no state was found where it fails", claim)
    found: Proof | Counterexample | None = None
    try:
        if isinstance(claim, Relation):
            found = _comparison(claim, network, network.scope())
    except (Undecided, Refusal) as failure:
        reason = failure.reason
    if not found:
        with suppress(Undecided):
            found = find_proof(claim, Scope.of(network.structure(), claim))
    if not found and isinstance(claim, Independent):
        found = _dependence(claim, network)
    if isinstance(found, Proof):
        return Outcome(
            claim, found.fact.scope.assumptions.statements, found, readings=network.notes
        )
    outcome = Outcome(claim, network.assumptions.statements, readings=network.notes)
    return replace(outcome, counterexample=found, reason=None if found else reason)


def _resolved(term: Term, network: Network) -> Term:
    """The term with the model's own states, once each variable and state is known to be one."""
    if term in network.cases:
        return term
    if isinstance(term, Random | Event):
        network.variable(term.head.strip('"'))
        if isinstance(term, Event):
            raise ModelError(f"{term} is a variable of the model, so give it a state")
    if not term.args:
        return term
    term = term.map(lambda arg: _resolved(arg, network))
    if isinstance(term, Density | Group):
        return term
    match term:
        case Relation("=", Optimum(head="argmax") as best, point):
            values = point.args if isinstance(point, Group) else (point,)
            if len(values) == len(best.over) and Density not in point.kinds:
                # Outside a density, the name of a state is read as a symbol.
                named = [State(v.head.strip('"')) if type(v) is Variable else v for v in values]
                states = [
                    _state(i.variable, v, network) for i, v in zip(best.over, named, strict=True)
                ]
                return term.with_args(best, Group(*states) if len(states) > 1 else states[0])
        case Takes(variable, value) | Relation("=" | "≠" | "∈", variable, value):
            if (state := _state(variable, value, network)) != value:
                return term.with_args(variable, state)
    return term


def _state(variable: Term, value: Term, network: Network) -> Term:
    if isinstance(value, Listed):
        return value.map(lambda part: _state(variable, part, network))
    named = value.head if isinstance(value, State) else rational(value)
    if named is None or variable not in network.names:
        return value
    return network.item(network.names[variable], named).value


def _evaluation(term: Term, network: Network, scope: Scope) -> Proof:
    elimination = Elimination(network, scope)
    if isinstance(term, Optimum):
        return _mode(term, network, scope)
    if isinstance(term, Density) and (network.cases.issuperset(term.arguments) or not term.symbols):
        return elimination.proof(term)

    def value(density: Term, _: Scope) -> Step:
        if density.symbols or not isinstance(density, Density):
            raise Undecided(
                Message(
                    "{0} needs a state for each variable; Model.posterior gives a table",
                    density,
                )
            )
        proof = elimination.proof(density)
        return Step(proof.fact, "elimination", Message("variable elimination"), lemmas=(proof,))

    steps = written_out(term, scope)
    if numbers := everywhere(end_of(term, steps), Density, value, scope):
        steps.append(numbers)
    end = end_of(term, steps)
    if State in end.kinds and Density not in end.kinds:
        raise ModelError(f"{term} needs states that are numbers")
    if Density in end.kinds:
        raise Undecided(Message("the tables do not make {0} a number", term))
    steps += worked_out(end, scope)
    return (
        chained(steps, scope)
        if steps
        else Proof(term, (), structure.notation(equal(term, term), scope))
    )


def _mode(best: Optimum, network: Network, scope: Scope) -> Proof:
    density, tables = best.body, network.checked
    if best.head != "argmax" or not isinstance(density, Density) or best.over != density.targets:
        raise Undecided(Message("{0} is not the most probable point of a posterior", best))
    free = tables.axes(density.targets)
    orders = [
        plan(tables, (axis,), tables.axes(density.given), free).order(tables) for axis in free
    ]
    states = kernel.modes(density, scope, *orders)
    if not all(states):
        raise impossible(density)
    for item, tied in zip(density.targets, states, strict=True):
        if len(tied) > 1:
            raise Undecided(
                Message("there is a tie: {0} may be any of {1}", subject(item), tuple(tied))
            )
    point = Group(*[state for (state,) in states]) if len(states) > 1 else states[0][0]
    fact = kernel.contraction(equal(best, point), scope, *orders)
    return Proof(
        best, (Step(fact, "elimination", Message("sum out the rest, and take the largest")),), fact
    )


def _comparison(claim: Relation, network: Network, scope: Scope) -> Proof | Counterexample:
    left, right = claim.args
    down = _evaluation(left, network, scope)
    up = _evaluation(right, network, scope) if Density in right.kinds else None
    ends = Relation(claim.head, down.end, up.end if up else right)
    refuted = Counterexample(
        (), ends.left, ends.right, remarks=(Message("these are the values in the model"),)
    )
    if ends.left == ends.right and claim.head == "=" and not up:
        return down
    if isinstance(left, Optimum) or isinstance(right, Optimum):
        if (
            claim.head == "="
            and not up
            and isinstance(left, Optimum)
            and _is_point(ends.right, left, network)
        ):
            return refuted
        raise Undecided(Message("{0} was not compared with {1}", left, right))
    if claim.head == "≈":
        if rational(ends.left) is None or decimal_places(right) is None:
            raise Undecided(Message("{0} is not a decimal to round to", right))
        try:
            last = Step(rounding(ends, scope), "rounding", Message("rounding"))
        except Refusal:
            return refuted
        return Proof(left, (*down.steps, last), rounding(claim, scope, down.fact))
    if not ends.symbols and claim.head in "=≠<≤>≥" and holds(negated(ends), scope):
        return refuted
    middle = Step(sign(ends, scope), "arithmetic", Message("compare the values"))
    if claim.head == "=" and down.steps and not up and down.steps[-1].rule == "arithmetic":
        return chained(
            [*down.steps[:-1], computed(down.steps[-1].before, right, scope)], scope, claim
        )
    steps = (*down.steps, middle, *backwards(up.steps if up else ()))
    if claim.head == "≠":
        return Proof(left, steps, consequence(claim, scope, *[step.fact for step in steps]))
    return chained(steps, scope, claim)


def _is_point(point: Term, best: Optimum, network: Network) -> bool:
    states = [network.checked.states[axis] for axis in network.checked.axes(best.over)]
    values = point.args if isinstance(point, Group) else (point,)
    return len(values) == len(states) and all(map(contains, states, values))


def _dependence(claim: Independent, network: Network) -> Counterexample | None:
    """States at which P(a, b | c) is not P(a | c) P(b | c)."""
    items = claim.left + claim.right + claim.given
    names = [network.names[item] for item in items if item in network.names]
    cells = prod(len(network.states[name]) for name in names)
    if claim.head != "p" or len({*names}) < len(items) or cells > MOST_CELLS:
        return None
    one, two = len(claim.left), len(claim.left + claim.right)
    joint = network.posterior(names, {}).entries
    margins: dict[tuple[object, ...], Fraction] = defaultdict(Fraction)

    def keys(cell: tuple[object, ...]) -> list[tuple[object, ...]]:
        return [("a", cell[:one], cell[two:]), ("b", cell[one:]), ("c", cell[two:])]

    for cell, mass in joint.items():
        for key in keys(cell):
            margins[key] += mass
    for cell, mass in joint.items():
        a, b, c = [margins[key] for key in keys(cell)]
        if mass * c != a * b:
            at = tuple(
                (network.symbols[n], network.item(n, s).value)
                for n, s in zip(names, cell, strict=True)
            )
            sides = [number(value, network.decimals) for value in (mass / c, a * b / c**2)]
            remark = Message("the sides are the joint probability and the product of its parts")
            return Counterexample(at, sides[0], sides[1], remarks=(remark,))
    return None
