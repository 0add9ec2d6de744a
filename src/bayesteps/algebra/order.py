"""Signs of terms, and whether a statement holds."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bayesteps.algebra.atoms import sign_of_logarithm, sign_over
from bayesteps.algebra.forms import Atom, Form, Unsupported, as_exponent, is_natural
from bayesteps.algebra.functions import gamma_points
from bayesteps.algebra.identity import same
from bayesteps.algebra.sign import (
    ANY,
    NEGATIVE,
    NIL,
    NONNEGATIVE,
    POSITIVE,
    RELATIONS,
    Sign,
    negated,
    sign_of_number,
    sign_of_product,
    sign_of_sum,
    squared,
)
from bayesteps.algebra.support import has_mass
from bayesteps.terms import (
    EULER,
    INFINITY,
    ONE,
    OPPOSITE,
    ZERO,
    Abbreviation,
    And,
    Call,
    Density,
    Every,
    Extreme,
    ForEach,
    Implies,
    Integral,
    Listed,
    Minus,
    Not,
    Number,
    Or,
    Over,
    Plus,
    Power,
    Product,
    Relation,
    Space,
    Sum,
    Term,
    Times,
    Total,
    Where,
)

if TYPE_CHECKING:
    from bayesteps.algebra.context import Context

_ENDS = {INFINITY: POSITIVE, Minus(INFINITY): NEGATIVE}


def sign_of(term: Term, context: Context, wanted: Sign, depth: int) -> Sign:
    """As the term is written first, since multiplying out hides squares."""
    found = context.sign_by_shape(term)
    if len(found) <= 1 or found <= wanted:
        return found
    form = (
        context.factored(term) if isinstance(term, Times | Over | Power) else context.normal(term)
    )
    return found & context.sign(form, wanted | (ANY - found), depth)


def sign_by_shape(term: Term, context: Context) -> Sign:
    def of(part: Term) -> Sign:
        return context.sign_of(part, depth=1)

    if not (term.args or type(term) is Number) or not context.is_scalar(term):
        return ANY
    match term:
        case Number(value):
            return sign_of_number(value)
        case Density():
            return POSITIVE if has_mass(term, context.scope) else NONNEGATIVE
        case Minus(inner):
            return negated(of(inner))
        case Plus():
            return sign_of_sum(map(of, term.args))
        case Times() if context.is_word(term):
            return context.definiteness(term) | NIL
        case Times() | Over():
            return sign_of_product(*map(of, term.args))
        case Power(base, e) if base == EULER and ONE in context.shape(e):  # not of a matrix
            return POSITIVE
        case Power(base, exponent):
            e, sign = as_exponent(context.normal(exponent)), of(base)
            if type(e) is int:
                return sign if e % 2 else squared(sign) if e else POSITIVE
            return sign | POSITIVE if sign <= NONNEGATIVE else ANY
        case Call("log", (x,)) if isinstance(x, Plus | Times | Over):
            return sign_of_logarithm(x, context, 1)
        case Call() if points := gamma_points(term):
            return POSITIVE if all(of(point) <= POSITIVE for point in points) else ANY
        case Call("det", (x,)) if not context.is_scalar(x):
            return context.definiteness(x)
        case Abbreviation():
            return context.sign_by_shape(term.meaning)
        case Total() | Sum() | Integral() | Product() | Extreme():
            return sign_over(term, context.under(term).sign_of(term.body, depth=1), context)
    return ANY


def holds(statement: Term, context: Context) -> bool:
    if statement in context.scope.facts:
        return True
    try:
        match statement:
            case And():
                return all(map(context.holds, statement.args))
            case Or():
                return any(map(context.holds, statement.args))
            case ForEach() | Every():
                for node in statement.walk() if Extreme in statement.kinds else ():
                    if isinstance(node, Extreme) and node.symbols <= statement.symbols:
                        # Meeting it teaches that it bounds each term. Its sign is settled now,
                        # since it cannot be while a search is busy with those terms.
                        context.sign(context.normal(node), depth=1)
                return context.under(statement).holds(statement.body)
            case Implies(premise, conclusion) | Where(conclusion, premise):
                return context.given(premise).holds(conclusion)
            case Not(Relation(head, left, right)) if head in OPPOSITE:
                return context.holds(Relation(OPPOSITE[head], left, right))
            case Relation("∈", left, right):
                return _is_member(left, right, context)
            case Relation("≠", left, right) if right == ZERO and not context.is_scalar(left):
                return context.is_regular(left)  # which is what an inverse needs
            case Relation("≻", left, right):
                gap = left if right == ZERO else left - right
                scalar = context.is_scalar(gap)
                return (context.sign_of(gap) if scalar else context.definiteness(gap)) <= POSITIVE
            case Relation(head, left, right) if head in RELATIONS:
                if head == "=" and same(left, right, context):
                    return True
                return _compared(left, right, RELATIONS[head], context) <= RELATIONS[head]
    except Unsupported:
        pass
    return False


def _compared(left: Term, right: Term, wanted: Sign, context: Context) -> Sign:
    if left in _ENDS or right in _ENDS:
        for side in (left, right):
            if side not in _ENDS:
                context.normal(side)  # it has to be a real number
        return NIL if left == right else _ENDS.get(left) or negated(_ENDS[right])
    if right == ZERO:
        return context.sign_of(left, wanted)
    if left == ZERO:
        return negated(context.sign_of(right, negated(wanted)))
    form = context.normal(left) - context.normal(right)
    found = context.sign(form, wanted, depth=1)
    if not found <= wanted:
        found &= context.sign_by_shape(_difference(left, right))
    return found if found <= wanted else found & context.sign(form, wanted | (ANY - found))


def _difference(left: Term, right: Term) -> Term:
    """Without the terms that both sides have."""
    above, below = (list(side.args if isinstance(side, Plus) else [side]) for side in (left, right))
    for term in list(above):
        if term in below:
            above.remove(term)
            below.remove(term)
    return Plus(ZERO, ZERO, *above, *map(Minus, below))


def _is_member(term: Term, space: Term, context: Context) -> bool:
    if isinstance(space, Space) and space.args:
        return space.head == "reals" and context.shape(term) == (*space.args, ONE)[:2]
    form = context.normal(term)
    if isinstance(space, Listed):
        values = [context.normal(value) for value in space.args]
        listed = context.known.listed.get(form.lone) if form.lone else None
        if form in values or (listed and all(context.normal(value) in values for value in listed)):
            return True
        numbers = sorted({value.constant for value in values if value.is_number})
        run = numbers and numbers == [int(numbers[0]) + k for k in range(len(numbers))]
        if not run or not context.is_integer(form):
            return False
        gaps = form - numbers[0], numbers[-1] - form
        return all(context.shows(gap, NONNEGATIVE) for gap in gaps)
    if not isinstance(space, Space):
        return False
    if space.head == "naturals" and not context.shows(form, NONNEGATIVE):
        return False
    return space.head == "reals" or context.is_integer(form)


def is_integer(form: Form, context: Context) -> bool:
    def is_whole_power(atom: Atom, e: object) -> bool:
        if isinstance(e, Form):
            natural = context.is_integer(e) and context.shows(e, NONNEGATIVE, 1)
            return natural and _is_whole(atom, context)
        return e == 0 or (type(e) is int and is_natural(e) and _is_whole(atom, context))

    whole = all(c.denominator == 1 for c in form.values())
    return whole and all(is_whole_power(atom, e) for atom, e in form.powers())


def _is_whole(atom: Atom, context: Context) -> bool:
    if atom in context.known.integers or not atom.term.args:
        return atom in context.known.integers or type(atom.term) is Number
    home, key = context.home(atom.term), (_is_whole, atom)
    if key not in home.memo:
        home.memo[key] = False  # the terms of a sum may ask about the sum
        home.memo[key] = _is_made_whole(atom, home)
    return home.memo[key]


def _is_made_whole(atom: Atom, context: Context) -> bool:
    match term := atom.term:
        case Call("indicator", _):
            return True
        case Call("abs" | "max" | "min", args):
            return all(context.is_integer(context.normal(arg)) for arg in args)
        case Call("gamma", (x,)):
            return context.is_integer(context.normal(x)) and context.holds(x > ZERO)
        case Sum() | Product() | Extreme() if context.is_finite(term):
            inner = context.under(term)
            return inner.is_integer(inner.normal(term.body))
    return atom.inner is not None and context.is_integer(atom.inner)
