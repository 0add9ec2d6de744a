"""The atoms into which some events cut the sample space, so that an event is a set of atoms.

An atom is left out only where it is shown to be empty. Keeping an empty one can only make an
identity fail.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import reduce
from itertools import permutations
from math import ceil, floor
from operator import and_, or_

from bayesteps.algebra import holds
from bayesteps.assumptions import Scope, remembered
from bayesteps.assumptions.laws import laws_of
from bayesteps.kernel.fact import require
from bayesteps.terms import (
    CONVERSE,
    And,
    Density,
    Event,
    Listed,
    Member,
    Named,
    Not,
    Number,
    Or,
    Random,
    Relation,
    Space,
    State,
    Takes,
    Term,
    as_term,
    base_of,
    equal,
    own_value,
    substitute,
    unfolded,
)

MOST_ATOMS = 4096
MOST_VALUES = 64  # in a run of integers that is written out


def bits(mask: int) -> Iterator[int]:
    """The positions of the atoms in a mask."""
    while mask:
        yield (lowest := mask & -mask).bit_length() - 1
        mask ^= lowest


def is_variable(term: Term) -> bool:
    return isinstance(term, Random) or isinstance(term, Member) and isinstance(term.base, Random)


def variables_in(term: Term) -> tuple[Term, ...]:
    if is_variable(term):
        return (term,)
    if isinstance(term, Density):  # a number
        return ()
    return tuple(dict.fromkeys(found for arg in term.args for found in variables_in(arg)))


@remembered
def stated_range(scope: Scope, variable: Term) -> tuple[Term, ...] | None:
    """The values that a variable was said to be among: a list, or a short run of integers."""
    if not is_variable(variable) or laws_of(scope.assumptions, base_of(variable)):
        return None  # beside a law, such a statement is about one value
    own = [variable, own_value(variable).value]
    ends: dict[str, int] = {}
    whole = False
    for fact in scope.assumptions.facts:
        match fact:
            case Relation("∈", named, Listed() as values) if named in own:
                unshadowed = not values.symbols or fact in scope.facts
                return values.args if unshadowed and not variables_in(values) else None
            case Relation("∈", named, Space("integers", ())) if named in own:
                whole = True
            case Relation("≤", Number(low), named) if named in own:
                ends["low"] = ceil(low)
            case Relation("≤", named, Number(high)) if named in own:
                ends["high"] = floor(high)
    if whole and len(ends) == 2 and 0 <= ends["high"] - ends["low"] < MOST_VALUES:
        return tuple(map(as_term, range(ends["low"], ends["high"] + 1)))
    return None


@remembered
def _has_stated_mass(scope: Scope, variable: Term) -> bool:
    """p(x = 1) = 0.4 is read as a mass, if nothing says that x is continuous."""
    return any(
        isinstance(item, Takes) and item.variable == variable and isinstance(item.value, Number)
        for stated in scope.assumptions.constraints
        if isinstance(stated, Relation) and stated.head == "=" and Density not in stated.right.kinds
        if isinstance(stated.left, Density)
        for item in stated.left.targets
    )


def is_event(item: Term, scope: Scope) -> bool:
    """Whether an argument has a probability. A value has one only if its variable is discrete."""
    if isinstance(item, Takes):
        if kind := scope.assumptions.kind_of(item.variable):
            return kind == "discrete"
        listed = isinstance(item.value, State) or stated_range(scope, item.variable) is not None
        return listed or _has_stated_mass(scope, item.variable)
    if isinstance(item, Named):
        return is_event(item.body, scope)
    if isinstance(item, Not | And | Or):
        return all(is_event(part, scope) for part in item.args)
    return isinstance(item, Relation) or isinstance(base_of(item), Event)


@remembered
def related(scope: Scope, head: str, left: Term, right: Term) -> bool:
    """Whether two values are shown to be unequal ("≠") or in order ("<")."""
    if isinstance(left, State) or isinstance(right, State):
        return head == "≠" and type(left) is type(right) and left != right
    if isinstance(left, Number) and isinstance(right, Number):
        return left.value < right.value if head == "<" else left != right
    return holds(Relation(head, left, right), scope)


def spelled(event: Term) -> Term:
    """The event, with a variable compared to a value only by X = a and X < a."""
    match event:
        case Takes(variable, value):
            return equal(variable, value)
        case _ if Named in event.kinds:
            return spelled(unfolded(event, Named))
        case Not() | And() | Or():
            return event.map(spelled)
        case Relation("∈", left, Listed() as values):
            return Or(*[spelled(equal(left, value)) for value in values.args])
        case Relation(head, left, right) if head in CONVERSE:
            if not variables_in(left):
                head, left, right = CONVERSE[head], right, left
            below, at = Relation("<", left, right), equal(left, right)
            ways = {"=": at, "<": below, "≤": Or(below, at)}
            return ways[head] if head in ways else Not(ways[{"≠": "=", "≥": "<", ">": "≤"}[head]])
    return event


def leaves_of(event: Term) -> Iterator[Term]:
    if isinstance(event, Not | And | Or):
        for part in event.args:
            yield from leaves_of(part)
    else:
        yield event


def _compares(leaf: Term) -> bool:
    """Whether it compares something random with a fixed value."""
    return isinstance(leaf, Relation) and leaf.head in "=<" and not variables_in(leaf.right)


class Atoms:
    """Each atom says which of the `leaves` occur. An event is a mask, with a bit for each atom."""

    def __init__(self, events: Iterable[Term], scope: Scope) -> None:
        self.scope = scope
        found = [leaf for event in events for leaf in leaves_of(spelled(event))]
        variables = dict.fromkeys(v for leaf in found for v in variables_in(leaf))
        ranges = [[equal(v, a) for a in stated_range(scope, v) or ()] for v in variables]
        found = dict.fromkeys([leaf for leaves in ranges for leaf in leaves] + found)
        # Values come first, since they decide the other relations.
        self.leaves = sorted(found, key=lambda leaf: not self._is_value(leaf))
        self._bit = {leaf: 1 << at for at, leaf in enumerate(self.leaves)}
        outside = [(0, sum({self._bit[leaf] for leaf in leaves})) for leaves in ranges]
        empty = [*self._clashes(), *outside]
        self.atoms = [0]
        for leaf, bit in self._bit.items():
            due = [(yes, no) for yes, no in empty if bit <= yes | no < 2 * bit]
            self.atoms = [
                atom
                for earlier in self.atoms
                for atom in self._extended(earlier, leaf)
                if not any(atom & yes == yes and not atom & no for yes, no in due)
            ]
            require(len(self.atoms) <= MOST_ATOMS, "these events have too many combinations")
        self.everything = (1 << len(self.atoms)) - 1
        self._masks = {
            leaf: sum(1 << at for at, atom in enumerate(self.atoms) if atom & bit)
            for leaf, bit in self._bit.items()
        }

    def mask(self, *events: Term) -> int:
        """The atoms in which all of the events occur."""
        found = self.everything
        for event in events:
            if event not in self._masks:
                self._masks[event] = self._mask(spelled(event))
            found &= self._masks[event]
        return found

    def _mask(self, event: Term) -> int:
        match event:
            case Not(operand):
                return self.everything ^ self._mask(operand)
            case And():
                return reduce(and_, map(self._mask, event.args), self.everything)
            case Or():
                return reduce(or_, map(self._mask, event.args), 0)
        return self._masks[event]

    @staticmethod
    def _is_value(leaf: Term) -> bool:
        return _compares(leaf) and leaf.head == "=" and is_variable(leaf.args[0])

    def _clashes(self) -> Iterator[tuple[int, int]]:
        """Leaves that occur and leaves that do not, which cannot be so together."""
        compared = [(leaf, bit) for leaf, bit in self._bit.items() if _compares(leaf)]
        for (one, first), (other, second) in permutations(compared, 2):
            (left, a), (right, b) = one.args, other.args
            if left != right:
                continue
            if other.head == "<" and related(self.scope, "<", a, b):
                yield first, second
            elif one.head == "=" and (
                related(self.scope, "≠", a, b)
                if other.head == "="
                else a == b or related(self.scope, "<", b, a)
            ):
                yield first | second, 0

    def _extended(self, atom: int, leaf: Term) -> tuple[int, ...]:
        """The atom with the leaf and without, unless the values in it decide, as of X + Y = 7."""
        both = (atom | self._bit[leaf], atom)
        if not isinstance(leaf, Relation) or leaf.head not in "=<" or self._is_value(leaf):
            return both
        values = {
            known.args[0]: known.args[1]
            for known, bit in self._bit.items()
            if atom & bit and self._is_value(known)
        }
        if Density in leaf.kinds or not values.keys() >= set(variables_in(leaf)):
            return both
        occurs = _decided(self.scope, substitute(leaf, values))
        return both if occurs is None else both[:1] if occurs else both[1:]


def occurs(event: Term, values: Mapping[Term, Term], scope: Scope) -> bool:
    """Whether an event occurs where its variables have these values."""
    if isinstance(event, Takes) and event.variable in values:
        value = values[event.variable]
        if value == event.value or related(scope, "≠", value, event.value):
            return value == event.value
    match event := spelled(event):
        case Not(operand):
            return not occurs(operand, values, scope)
        case And() | Or():
            return (all if type(event) is And else any)(
                occurs(e, values, scope) for e in event.args
            )
    compares = isinstance(event, Relation) and event.head in "=<" and Density not in event.kinds
    found = _decided(scope, substitute(event, values)) if compares else None
    require(found is not None, "the states do not decide {0}", event)
    return bool(found)


@remembered
def _decided(scope: Scope, relation: Term) -> bool | None:
    """Whether a = b or a < b is true of fixed values, if that is shown."""
    left, right = relation.args
    if left == right:
        return relation.head == "="
    if State in relation.kinds:
        return False if relation.head == "=" and related(scope, "≠", left, right) else None
    if holds(relation, scope):
        return True
    denial = Relation("≠" if relation.head == "=" else "≥", left, right)
    return False if holds(denial, scope) else None
