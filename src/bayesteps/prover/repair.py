"""The independences that would make a refuted claim true, as weak as can be found."""

from collections.abc import Callable, Iterator
from itertools import chain, product

from bayesteps.assumptions import Scope
from bayesteps.independence import certificate, pieces
from bayesteps.kernel.abstract.densities import needed_independence
from bayesteps.proof import end_of
from bayesteps.prover.joints import Exponents, without_sums
from bayesteps.rules.factors import united, without
from bayesteps.rules.named.dependence import assumes_independence
from bayesteps.terms import (
    Binder,
    Density,
    Group,
    Independent,
    Optimum,
    Over,
    Proportional,
    Relation,
    Takes,
    Term,
    densities_in,
    subject,
    unfolded,
)

Statements = tuple[Term, ...]
GUESSES_TRIED, MOST_VARIABLES = 60, 40


def needs(claim: Term, scope: Scope, mends: Callable[[Statements], bool]) -> Statements:
    """`mends` says whether the claim is proved once the statements are assumed too."""
    answers: dict[Statements, bool] = {}

    def enough(statements: Statements) -> bool:
        if statements not in answers and len(answers) < GUESSES_TRIED:
            answers[statements] = mends(statements)
        return answers.get(statements, False)

    def new(guess: list[Independent]) -> Statements:
        return tuple(s for s in dict.fromkeys(guess) if not certificate(s, scope))

    if isinstance(claim, Independent):
        return _weakest((claim,), enough, scope) if enough((claim,)) else ()
    densities = _densities(claim)
    cut = pieces(united(*[density.arguments for density in densities]), scope)
    items = united(*[map(subject, part) for part in cut.values()])
    if not 1 < len(items) <= MOST_VARIABLES:
        return ()
    exact = new([_oriented(each, densities) for each in _from_exponents(claim, scope)])
    if len(exact) == 1 and claim.head == "=" and not assumes_independence(scope) and enough(exact):
        return exact  # it says what the claim says, so nothing weaker will do
    guesses = filter(None, chain([exact], map(new, _guesses(densities, items))))
    found = next(guesses, ())
    if found and not enough(found):
        # This implies every other guess, so if it fails they will, unless a number rules it out.
        strongest = new([_statement((item,), items[:at]) for at, item in enumerate(items) if at])
        numbers = any(isinstance(fact, Relation) for fact in scope.assumptions.constraints)
        hopeful = bool(strongest) and (enough(strongest) or numbers)
        found = next(filter(enough, chain(guesses, [strongest])), ()) if hopeful else ()
    return found and _weakest(found, enough, scope)


def _statement(left: Statements, right: Statements, given: Statements = ()) -> Independent:
    return Independent("p", *[Group(*united(map(subject, part))) for part in (left, right, given)])


def _densities(claim: Term) -> list[Density]:
    return [d for d in densities_in(unfolded(claim)) if d.head == "p"]


def _guesses(densities: list[Density], items: Statements) -> Iterator[list[Independent]]:
    # A condition that the other densities have, and one lacks.
    conditions = united(*[density.given for density in densities])
    for density in densities:
        targets = [item for d in densities if d.given != density.given for item in d.targets]
        if missing := without(conditions, (*density.arguments, *targets)):
            yield [_statement(density.targets, missing, density.given)]
    # A condition that one density has and its namesake lacks.
    for one, other in ((a, b) for a in densities for b in densities):
        if set(one.targets) == set(other.targets) and set(other.given) < set(one.given):
            yield [_statement(*[group.args for group in needed_independence(one, other).args])]
    yield from ([_statement((item,), without(items, [item]))] for item in items)


def _oriented(statement: Independent, densities: list[Density]) -> Independent:
    """With the variables of the density that lost a condition first."""
    left, right, given = statement.args
    for density in densities:
        found = _statement(density.targets, (), density.given)
        if set(found.given) == set(given.args) and found.args[0] in (left, right):
            return _statement(
                found.left, (right if found.args[0] == left else left).args, given.args
            )
    return statement


def _from_exponents(claim: Term, scope: Scope) -> list[Independent]:
    """Read the statements off the marginals that do not cancel, the largest first."""
    if not isinstance(claim, Relation | Proportional):
        return []
    sides, varying = list(claim.args[:2]), ()
    if isinstance(claim, Proportional):
        varying = claim.varying or tuple(
            t.args[1] for d in _densities(sides[0])[:1] for t in d.targets if isinstance(t, Takes)
        )
    elif isinstance(first := sides[0], Optimum) and isinstance(sides[1], Binder):
        sides, varying = [side.args[-1] for side in sides], first.bound
    ends = [end_of(side, without_sums(side, scope)) for side in sides]
    vector, found = Exponents(Over(*ends), scope), list[Independent]()
    for _ in range(len(vector.powers)):
        left = [(f, power) for f, power in vector.left() if isinstance(f, Density)]
        left = [(f, k) for f, k in left if not varying or not f.symbols.isdisjoint(varying)]
        if not left:
            break
        whole, power = max(left, key=lambda pair: len(pair[0].targets))
        items = whole.targets
        parts = [f.targets for f, k in left if k * power < 0 and set(f.targets) < set(items)]
        if not parts:
            return []
        # With one part, what is left of the whole was taken for a constant.
        first_part = max(parts, key=len)
        covering = [part for part in parts if set(part) | set(first_part) == set(items)]
        fixed = tuple(item for item in items if varying and item.symbols.isdisjoint(varying))
        second = max(covering, key=len, default=united(without(items, first_part), fixed))
        shared = tuple(item for item in first_part if item in second)
        if not without(first_part, shared):
            return []
        found.append(_statement(without(first_part, shared), without(second, shared), shared))
        for part, sign in ((items, -1), (first_part, 1), (second, 1), (shared, -1)):
            if part:
                vector.multiply(whole.of(part), sign * power)
    return found


def _weakest(
    statements: Statements, enough: Callable[[Statements], bool], scope: Scope
) -> Statements:
    """One pass will do, since a change that fails would fail after other changes too."""
    for statement in statements:
        if len(statements) > 1 and enough(fewer := without(statements, [statement])):
            statements = fewer
    for at, side in product(range(len(statements)), (1, 0)):
        for item in statements[at].args[side].args:
            changed = (
                (*statements[:at], weaker, *statements[at + 1 :])
                for weaker in _weakenings(statements[at], side, item)
                if not certificate(weaker, scope)
            )
            statements = next(filter(enough, changed), statements)
    return statements


def _weakenings(statement: Term, side: int, item: Term) -> Iterator[Independent]:
    """Leave out a variable, or move it behind the bar."""
    parts = [without(group.args, [item]) for group in statement.args]
    for given in (parts[2], (*parts[2], item)) if parts[side] else ():
        yield Independent(statement.head, *parts[:2], given)
