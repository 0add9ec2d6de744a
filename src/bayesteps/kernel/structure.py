"""The rules that put facts together, whatever they are about."""

from bayesteps.assumptions import Scope, free_of_all
from bayesteps.kernel.fact import Fact, primitive, require, sides
from bayesteps.terms import (
    CONVERSE,
    Abbreviation,
    Call,
    Counted,
    Density,
    Expectation,
    Group,
    Integral,
    Law,
    LawDensity,
    Matrix,
    Minus,
    Over,
    Plus,
    Power,
    Proportional,
    Relation,
    Statement,
    Term,
    Times,
    Total,
    conjuncts,
    flattened,
    unfolded,
)


@primitive
def hypothesis(statement: Term, scope: Scope) -> None:
    """A fact of the scope."""
    require(statement in scope.facts, "{0} was not assumed", statement)


@primitive
def conjunction(statement: Term, scope: Scope, *parts: Fact) -> None:
    shown = {piece for part in parts for piece in conjuncts(part.under(scope))}
    require(shown.issuperset(conjuncts(statement)), "a part of {0} was not shown", statement)


@primitive
def notation(statement: Term, scope: Scope) -> None:
    """Both sides are one term, but for notation and brackets."""
    left, right = sides(statement)
    require(flattened(left) == flattened(right), "{0} and {1} differ", left, right)


@primitive
def unfolding(statement: Term, scope: Scope) -> None:
    """Both sides are one term once their definitions are written out."""
    left, right = sides(statement)
    same = flattened(unfolded(left)) == flattened(unfolded(right))
    require(same, "{0} and {1} differ by more than definitions", left, right)


@primitive
def converse(statement: Term, scope: Scope, premise: Fact) -> None:
    """b ≥ a from a ≤ b, and so on."""
    known = premise.under(scope)
    if isinstance(known, Proportional):
        turned = known.with_args(known.right, known.left, known.args[2])
    else:
        left, right = sides(known, *CONVERSE)
        turned = Relation(CONVERSE[known.head], right, left)
    require(statement == turned, "{0} is not the converse of {1}", statement, known)


def joined(*links: Term) -> Term:
    """The relation between the ends of a chain of relations."""
    for link in links:
        if not isinstance(link, Proportional):
            sides(link, *CONVERSE)
    for above, below in zip(links, links[1:], strict=False):
        require(above.args[1] == below.args[0], "{0} does not go on from {1}", below, above)
    first, last = links[0].args[0], links[-1].args[1]
    heads = {link.head for link in links if isinstance(link, Relation)} - {"="}
    if loose := [link for link in links if isinstance(link, Proportional)]:
        varying = loose[0].varying
        alike = all(set(link.varying) == set(varying) for link in loose)
        require(varying and alike and not heads, "these steps mix ∝ with other relations")
        return loose[0].with_args(first, last, loose[0].args[2])
    apart = heads == {"≠"} and sum(link.head == "≠" for link in links) == 1
    require(apart or heads <= {"<", "≤"} or heads <= {">", "≥"}, "these relations do not chain")
    return Relation(min(heads, default="="), first, last)  # < and > sort before ≤ and ≥


_WEAKER = {"=": "≤≥", "<": "≤≠", ">": "≥≠"}


@primitive
def chain(statement: Term, scope: Scope, *links: Fact) -> None:
    """Transitivity. The statement may be weaker than the chain, as ≤ is than =."""
    require(links, "a chain needs a step")
    shown = joined(*[link.under(scope) for link in links])
    weaker = (
        isinstance(statement, Relation)
        and statement.args == shown.args
        and statement.head in _WEAKER.get(shown.head, "")
    )
    require(statement == shown or weaker, "the steps show {0}, not {1}", shown, statement)
    if isinstance(statement, Proportional):
        require_varying(statement, scope)


def require_varying(statement: Proportional, scope: Scope) -> None:
    """∝ compares all values, so it cannot rest on what was assumed of one."""
    for fact in scope.assumptions.constraints + scope.assumptions.facts:
        if isinstance(fact, Relation) and fact.head == "=" and fact in scope.facts:
            pins = Density in fact.kinds or not set(fact.args).isdisjoint(statement.varying)
            free = not pins or free_of_all(fact, statement.varying, scope)
            require(free, "{0} is about one value, and ∝ is about all", fact)


def open_positions(term: Term) -> range:
    """The arguments that may be replaced by equal ones."""
    if isinstance(term, Total | Counted | Integral | Expectation):
        return range(0 if isinstance(term, Statement) else len(term.args))[-1:]
    if isinstance(term, Abbreviation) or isinstance(term, Call) and term.head == "indicator":
        return range(0)
    plain = Plus | Minus | Times | Over | Power | Call | Group | Matrix | Law | LawDensity
    return range(len(term.args) if isinstance(term, plain) else 0)


def only_change(one: Term, other: Term, premise: Fact) -> int:
    """The one argument in which two terms differ, on the way down to the premise."""
    alike = (type(one), one.head, len(one.args)) == (type(other), other.head, len(other.args))
    changed = [at for at, arg in enumerate(one.args) if alike and arg != other.args[at]]
    require(len(changed) == 1, "{0} does not follow from {1}", other, premise.statement)
    return changed[0]


@primitive
def congruence(statement: Term, scope: Scope, premise: Fact) -> None:
    """Replace one subterm by an equal one. The premise may use what is known at that place."""
    left, right = sides(statement)
    old, new = sides(premise.statement)
    while (left, right) != (old, new):
        position = only_change(left, right, premise)
        follows = position in open_positions(left)
        require(follows, "{0} does not follow from {1}", statement, premise.statement)
        scope = scope.inside(left, position)
        left, right = left.args[position], right.args[position]
    premise.under(scope)
