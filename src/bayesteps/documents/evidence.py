"""What the engine can say of one step: a proof, trials that it passed, or one that it failed."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice

from bayesteps import terms
from bayesteps.assumptions import Scope, core
from bayesteps.decision import find_proof
from bayesteps.decision.consistency import check_consistent
from bayesteps.decision.planning import spelled_out
from bayesteps.decision.verdicts import doubt, refute
from bayesteps.errors import BayestepsError, ReadError
from bayesteps.proof import Proof, Undecided
from bayesteps.reading import read_problem
from bayesteps.semantics import Counterexample, numerical, tables
from bayesteps.terms import Call, Law, Number, Power, Relation, Term, Variable
from bayesteps.terms.names import spelling

TRIALS, FEWEST_TRIALS, FIRST_TRIALS = 20, 8, 1
BUDGET, SMALL_BUDGET = 8_000, 2_500
_CONSTANT = re.compile(r"\+\s*(?:\\[a-z]+\s*\{\s*[cC]onst[^{}]*\}|[cC]onst(?:ant)?\b)")
_ARRAYS = ("transpose", "det", "trace", "norm")


@dataclass(frozen=True)
class Evidence:
    """`kind` is "proved", "held", "failed", "open" or "unread"."""

    kind: str
    claim: Term | None = None
    assumptions: tuple[Term, ...] = ()
    proof: Proof | None = None
    note: str = ""  # why it is open or unread, or how far it was tried
    conventions: tuple[Term, ...] = ()  # what was assumed from the look of the symbols

    reading: str = ""

    @property
    def holds(self) -> bool:
        return self.kind in ("proved", "held")

    def counterexample(self) -> Counterexample | None:
        assert self.claim is not None
        scope = Scope.of(self.assumptions, self.claim)
        return refute(self.claim, scope)


def cause(error: BayestepsError) -> str:
    return error.cause if isinstance(error, ReadError) else str(error)


def weigh(text: str, given: list[str], head: str = "") -> Evidence:
    """The evidence on a statement. A ∝ in it varies as it would with `head` on its left."""
    text, constants = _CONSTANT.subn(" ", text)
    try:
        problem = read_problem([text, head] if head else [text], given)
        claim, assumptions = spelled_out(problem.claims[0]), problem.assumptions
        if isinstance(claim, terms.Opaque):
            return Evidence("open", note=str(claim.cause))
        if not isinstance(claim, terms.Statement):
            return Evidence("unread", note="this is not a statement")
        if constants:
            return _up_to_constant(claim, assumptions)
        if head and isinstance(claim, terms.Proportional) and not claim.varying:
            ends = terms.Proportional(problem.claims[1], claim.right, terms.Group())
            varying = [reading.args[2] for reading in terms.proportional_readings(ends)]
            found = [weighed(claim.with_args(*claim.args[:2], v), assumptions) for v in varying]
            if found:
                return min(found, key=lambda e: (not e.holds, e.kind == "failed"))
        return weighed(claim, assumptions)
    except BayestepsError as error:
        return Evidence("unread", note=cause(error))


def weighed(claim: Term, assumptions: tuple[Term, ...]) -> Evidence:
    """A step is tried as it stands, and then with what its symbols are taken for."""
    for node in claim.walk():
        if isinstance(node, terms.Derivative) and node.symbol not in node.body.symbols:
            return Evidence("open", note=f"it is not said how {node.body} depends on {node.symbol}")
        if _may_be_matrices(node):
            return Evidence("open", note=f"{node} may be made of matrices: set them in bold")
    shapes, signs = _shapes(claim, assumptions), _signs(claim) + _values(claim)
    bare = not shapes or any(node.head in _ARRAYS for node in claim.walk() if type(node) is Call)
    found = _tried(claim, assumptions) if bare else None
    if found is None or found.kind != "proved" and (shapes or signs and _may_be_sign(found, signs)):
        with suppress(BayestepsError):
            conventions = shapes or signs
            found = replace(_tried(claim, assumptions + conventions), conventions=conventions)
    return found or Evidence("open", claim, assumptions, note="its matrices have no stated shapes")


def _may_be_matrices(term: Term) -> bool:
    """Whether it is (AB)^T or (AB)^-1 in plain capitals, which would be taken to commute."""
    if not isinstance(term, Power) or not isinstance(term.base, terms.Times):
        return False
    capitals = [x for x in term.base.args if isinstance(x, Variable) and len(x.name) == 1]
    return sum(x.name.isupper() for x in capitals) > 1 and str(term.exponent) in ("T", "-1")


def _up_to_constant(claim: Term, assumptions: tuple[Term, ...]) -> Evidence:
    """Sides with a "+ const" have the same derivative, in one of their first symbols."""
    left, right = sides(claim)
    shared = [node for node in right.walk() if node in left.symbols & right.symbols]
    for x in [*dict.fromkeys(shared)][:3] if claim.head == "=" else ():
        slopes = terms.equal(*[terms.Derivative(x, x, side) for side in (left, right)])
        if (found := weighed(slopes, assumptions)).holds:
            return replace(found, reading=f"the constant is free of {x}")
    return Evidence(
        "open", claim, assumptions, note="the sides were not shown to differ by a constant"
    )


def _values(claim: Term) -> tuple[Term, ...]:
    """That a variable which is shown at several values has no others."""
    shown: dict[Term, dict[Term, None]] = {}
    for node in claim.walk():
        if isinstance(node, terms.Takes) and isinstance(node.value, Number | terms.State):
            shown.setdefault(node.variable, {})[node.value] = None
    return tuple(Relation("∈", x, terms.Listed(*at)) for x, at in shown.items() if len(at) > 1)


def _may_be_sign(found: Evidence, signs: tuple[Term, ...]) -> bool:
    assert found.claim is not None
    return found.kind != "failed" or passes(found.claim, found.assumptions + signs) is not False


def _tried(claim: Term, assumptions: tuple[Term, ...]) -> Evidence:
    scope = Scope.of(assumptions, claim)
    if reason := doubt(claim, scope):
        return Evidence("open", claim, assumptions, note=str(reason))
    results = _trials(claim, scope, BUDGET)
    # A false step fails at once, and would keep the planners searching.
    first = [] if scope.assumptions.laws else list(islice(results, FIRST_TRIALS))
    if all(first):
        if assumptions:
            check_consistent(scope)
        try:
            return Evidence("proved", claim, assumptions, find_proof(claim, scope))
        except Undecided as undecided:
            tried = [*first, *islice(results, TRIALS - len(first))]
            if all(tried):
                if (passed := len(tried)) < FEWEST_TRIALS:
                    return Evidence("open", claim, assumptions, note=str(undecided.reason))
                return Evidence("held", claim, assumptions, note=f"held in {passed} trials")
    if isinstance(claim, terms.Proportional) and terms.Event in claim.left.kinds:
        return Evidence("open", claim, assumptions, note="the ∝ may be in what is read as an event")
    return Evidence("failed", claim, assumptions)


def _trials(claim: Term, scope: Scope, budget: int) -> Iterator[bool]:
    return chain(tables.trials(claim, scope, budget), numerical.trials(claim, scope, budget))


def passes(claim: Term, assumptions: tuple[Term, ...], most: int = 10) -> bool | None:
    """Whether it held in a few quick trials. None if there could be none."""
    with suppress(BayestepsError):
        results = islice(_trials(claim, Scope.of(assumptions, claim), SMALL_BUDGET), most)
        first = next(results, None)
        return first and all(results)
    return None


def _signs(claim: Term) -> tuple[Term, ...]:
    """That what stands alone under a root, a logarithm or a symbolic power is positive."""
    found: dict[Term, None] = {}
    for node in terms.unfolded(claim, terms.Named).walk():
        if isinstance(node, Power) and not _is_whole(node.exponent) or node.head == "log":
            above, below = terms.fraction_parts(node.args[0]) if node.args else ((), ())
            found |= dict.fromkeys(f.base if isinstance(f, Power) else f for f in (*above, *below))
        elif isinstance(node, terms.Counted):
            found[node.last] = None
    found |= {x: None for x in sorted(claim.symbols, key=str) if x.name.startswith("sigma")}
    return tuple(x > 0 for x in found if isinstance(x, Variable) and x in claim.symbols)


def _is_whole(exponent: Term) -> bool:
    size = exponent.operand if isinstance(exponent, terms.Minus) else exponent
    return isinstance(size, Number) and size.value.denominator == 1


def _shapes(claim: Term, assumptions: tuple[Term, ...]) -> tuple[Term, ...]:
    """Bold capitals as square matrices, Σ as a covariance, and small bold letters as vectors."""
    nodes = [node for term in (claim, *assumptions) for node in term.walk()]
    if any(isinstance(node, terms.Space) and node.args for node in nodes):
        return ()
    outside = {n for n in outside_densities(claim) if isinstance(n, Variable)} & claim.symbols
    spelt = {x: name for x in sorted(outside, key=str) if (name := spelling(x.name))}
    bold = {x: name.letter for x, name in spelt.items() if "bold" in name.accents}
    if not any(letter[0].isupper() for letter in bold.values()) and not any(
        type(node) is Call and node.head in _ARRAYS for node in nodes
    ):
        return ()
    size, found = Number(2), []
    for x, letter in bold.items():
        shape = (size, size) if letter[0].isupper() else (size,)
        found += [Relation("∈", x, terms.Space("reals", *shape))]
        found += [Relation("≻", x, terms.ZERO)] * (letter in ("Sigma", "Psi", "Lambda"))
        found += [terms.equal(x, Call("identity", size))] * (letter == "I")
    return tuple(found)


def outside_densities(term: Term) -> Iterator[Term]:
    yield term
    if not isinstance(term, terms.Density):
        for arg in term.args:
            yield from outside_densities(arg)


def other_reading(failed: Evidence) -> Evidence | None:
    """The evidence for a failed step under another convention, if one makes it hold."""
    assert failed.claim is not None
    everything = (failed.claim, *failed.assumptions)
    for meaning, head, change in _READINGS:

        def changed(term: Term, head: str = head, change=change) -> Term:
            term = term.map(changed)
            named = term.head == head and isinstance(term, Law | Call)
            return change(term) if named or type(term).__name__ == head else term

        claim, *assumptions = map(changed, everything)
        if (claim, *assumptions) != everything and passes(claim, (*assumptions,)):
            return Evidence("held", claim, (*assumptions,), note=f"holds if {meaning}")
    return None


def _last(law: Term, parameter: Term) -> Term:
    return law.with_args(*law.args[:-1], parameter)


def _narrowed(product: Term) -> Term:
    """The product without the last factors of its body that are free of its index."""
    index, body = product.args[0], product.args[-1]
    factors = body.args if isinstance(body, terms.Times) else (body,)
    end = max((at for at, factor in enumerate(factors, 1) if index in factor.symbols), default=1)
    return terms.times(
        product.with_args(*product.args[:-1], terms.times(*factors[:end])), *factors[end:]
    )


def _squared_inside(power: Term) -> Term:
    """E[X - c]² as the mean of the square."""
    mean, exponent = power.args
    if not isinstance(mean, terms.Expectation) or not isinstance(mean.body, terms.Plus):
        return power
    return mean.map(lambda arg: arg**exponent if arg is mean.body else arg)


def _inverted(law: Term) -> Term:
    return _last(law, terms.ONE / law.args[-1])


_READINGS = (
    ("a product ends where its index does", "Product", _narrowed),
    ("a power is inside its expectation", "Power", _squared_inside),
    ("a Normal has its standard deviation", "Normal", lambda law: _last(law, law.args[1] ** 2)),
    ("a Normal has its precision", "Normal", _inverted),
    ("a Gamma has its scale", "Gamma", _inverted),
    ("an inverse Gamma has its rate", "InvGamma", _inverted),
    ("an Exponential has its mean", "Exponential", _inverted),
    ("log is to base 10", "log", lambda log: log / Call("log", Number(10))),
    ("log is to base 2", "log", lambda log: log / Call("log", Number(2))),
)


def sides(claim: Term) -> tuple[Term, Term]:
    """The two sides of a step, inside any range that it has."""
    statement = core(claim)
    statement = statement.statement if isinstance(statement, terms.Where) else statement
    return statement.args[0], statement.args[1]
