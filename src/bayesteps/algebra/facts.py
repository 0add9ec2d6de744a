"""The facts of a scope, as signs of atoms, linear rows and solved equations."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from bayesteps.algebra.arrays.definiteness import consequences
from bayesteps.algebra.arrays.words import Words, transpose
from bayesteps.algebra.effort import spend
from bayesteps.algebra.forms import Atom, Form, Monomial, Unsupported, of_atom
from bayesteps.algebra.inequalities import sign_of_power
from bayesteps.algebra.polynomials import primitive
from bayesteps.algebra.rational import expanded, magnitude, replaced, unsigned
from bayesteps.algebra.relevance import relevant
from bayesteps.algebra.sign import (
    ANY,
    NIL,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    RELATIONS,
    Sign,
    negated,
    sign_of_number,
    sign_of_product,
)
from bayesteps.errors import LimitError
from bayesteps.terms import (
    HALF,
    OPPOSITE,
    ZERO,
    And,
    Call,
    Density,
    Extreme,
    ForEach,
    Implies,
    Integral,
    Listed,
    Member,
    Not,
    Plus,
    Product,
    Relation,
    Space,
    Sum,
    Term,
    Total,
    substitute,
)

if TYPE_CHECKING:
    from bayesteps.algebra.context import Context

MAX_INSTANCES = 200
_BINDERS = (Total, Sum, Integral, Product, Extreme)


class Row(NamedTuple):
    """That a form is not negative, or if `strict`, that it is positive."""

    form: Form
    strict: bool


class Knowledge:
    """It only grows. Everything in it follows from the facts of the scope."""

    def __init__(self, context: Context, parent: Knowledge | None) -> None:
        self.context = context
        self.learned: dict[Term, None] = dict(parent.learned) if parent else {}
        self.signs: dict[Atom, Sign] = dict(parent.signs) if parent else {}
        self.rows: dict[Monomial, tuple[Row, ...]] = dict(parent.rows) if parent else {}
        self.solved: dict[Atom, Form] = dict(parent.solved) if parent else {}
        self.squares: dict[Atom, Form] = dict(parent.squares) if parent else {}
        self.listed: dict[Atom, tuple[Term, ...]] = dict(parent.listed) if parent else {}
        self.integers: set[Atom] = set(parent.integers) if parent else set()
        self.apart: set[Form] = set(parent.apart) if parent else set()  # primitive, and not zero
        self.universals: list[ForEach] = list(parent.universals) if parent else []
        self.waiting: list[Implies] = list(parent.waiting) if parent else []
        self.symmetric: set[str] = set(parent.symmetric) if parent else set()  # by their keys
        self.definite: list[Words] = list(parent.definite) if parent else []
        self.regular: list[Words] = list(parent.regular) if parent else []
        self.vanishing: list[Words] = list(parent.vanishing) if parent else []
        self.members: dict[Member, None] = {}
        self.instances = 0

    def read(self) -> None:
        """Small facts come first, since they give the signs that large ones need."""
        facts = relevant(self.context.scope, self.context.topics)
        facts = [fact for fact in facts if fact not in self.learned]
        if self.context.reading > 2:  # a sum in a fact has a scope, in which that fact is read
            facts = [fact for fact in facts if fact.kinds.isdisjoint(_BINDERS)]
        for fact in sorted(facts, key=_difficulty):
            self.learn(fact)
        while self.context.reading <= 2 and (
            ready := [rule for rule in self.waiting if self.context.holds(rule.premise)]
        ):
            self.waiting = [rule for rule in self.waiting if rule not in ready]
            for rule in ready:
                self.learn(rule.conclusion)
        spend(0)  # a fact that was left out for want of steps should not stay out
        self.context.memo.clear()

    def learn(self, fact: Term) -> None:
        if fact not in self.learned:
            self.learned[fact] = None
            self._use(fact)

    def _use(self, fact: Term) -> None:
        # Leaving a fact out only weakens what can be shown.
        with suppress(Unsupported, LimitError):
            match fact:
                case And():
                    for part in fact.args:
                        self.learn(part)
                case Implies():
                    self.waiting.append(fact)
                case ForEach():
                    self.universals.append(fact)
                    for member in list(self.members):
                        self._instantiate(fact, member)
                case Not(Relation(head, left, right)) if head in OPPOSITE:
                    self.learn(Relation(OPPOSITE[head], left, right))
                case Relation("∈", left, right):
                    self._membership(left, right)
                case Relation("≻", left, right):
                    self._definite(left if right == ZERO else left - right)
                case Relation("=", left, right) if not self.context.is_scalar(left):
                    self._of_arrays(left, right)
                case Relation(head, left, right) if head in RELATIONS:
                    self._relation(RELATIONS[head], left, right)
        self.context.signs.clear()

    def _definite(self, term: Term) -> None:
        context = self.context
        if context.is_scalar(term):
            return self.learn(term > ZERO)
        self.symmetric.add(context.keys.of(term))
        context.memo.clear()
        for fact in consequences(term, context):
            self.learn(fact)
        self.definite.append(context.words(term))
        self.regular.append(context.words(term))
        context.memo.clear()

    def _of_arrays(self, left: Term, right: Term) -> None:
        for one, other in ((left, right), (right, left)):
            if one == transpose(other):
                self.symmetric.add(self.context.keys.of(other))
                return self.context.memo.clear()
        gap = left if right == ZERO else left - right
        self.vanishing += [self.context.words(gap), self.context.words(transpose(gap))]

    def _membership(self, term: Term, space: Term) -> None:
        form = self.context.normal(term)
        shifted = form - form.constant
        atom = (shifted.lone or (-shifted).lone) if type(form.constant) is int else None
        if isinstance(space, Space) and not space.args and space.head in ("integers", "naturals"):
            self.integers |= {atom} if atom else set()
            self.record(form, NONNEGATIVE if space.head == "naturals" else ANY)
        elif isinstance(space, Listed) and space.args:
            values = [self.context.normal(value) for value in space.args]
            self.listed |= {form.lone: space.args} if form.lone else {}
            if all(value.is_number for value in values):
                numbers = [value.constant for value in values]
                self.integers |= {atom} if atom and {type(n) for n in numbers} == {int} else set()
                self.record(form - min(numbers), NONNEGATIVE)
                self.record(form - max(numbers), NONPOSITIVE)

    def _relation(self, sign: Sign, left: Term, right: Term) -> None:
        context = self.context
        if left == ZERO:
            sign, left, right = negated(sign), right, left
        if right == ZERO and sign != NIL and not isinstance(left, Plus):
            if (single := context.factored(left)).lone:
                return self.record(single, sign)
            self.deduce(single, sign)
            if sign != NONZERO and all(atom.inner is None for atom in single.atoms()):
                self.record(single, sign)
            elif sign != NONZERO:
                self.record(context.normal(left), sign)
            return
        form = context.normal(left) - context.normal(right)
        if sign == NIL and self._solve(form, context.normal(left).lone):
            return
        self.record(form, sign)
        if not all(len(m) < 2 and all(e == 1 for _, e in m) for m in form):
            self.deduce(context.factor(form), sign)

    def record(self, form: Form, sign: Sign) -> None:
        if form.is_number or sign == ANY:
            return
        if len(form) == 1 and len((single := form.single)[0]) == 1 and single[0][0][1] == 1:
            return self._of_atom(single[0][0][0], sign_of_product(sign, sign_of_number(single[1])))
        if sign == NONZERO:
            self.apart.add(primitive(form)[1])
            sign &= self.context.sign(form, depth=1)
        for side, shown in ((form, sign <= NONNEGATIVE), (-form, sign <= NONPOSITIVE)):
            for monomial in side if shown else ():
                if monomial:
                    self.rows[monomial] = (*self.rows.get(monomial, ()), Row(side, 0 not in sign))

    def deduce(self, single: Form, sign: Sign) -> None:
        """What the sign of a monomial says of its atoms."""
        if not single or sign == ANY:
            return
        monomial, c = single.single
        for atom, _ in monomial if sign <= NONZERO else ():
            self._of_atom(atom, NONZERO)
        if sign == NONZERO:
            return
        signs = [sign_of_power(atom, e, self.context, 1) for atom, e in monomial]
        for at, (atom, e) in enumerate(monomial):
            others = signs[:at] + signs[at + 1 :]
            if type(e) is int and e % 2 and all(len(s) == 1 and s != NIL for s in others):
                self._of_atom(atom, sign_of_product(sign, sign_of_number(c), *others))

    def _of_atom(self, atom: Atom, sign: Sign) -> None:
        before = self.signs.get(atom, ANY)
        if atom.solid or before <= sign:
            return
        self.signs[atom] = sign = before & sign
        self.context.signs.clear()
        if atom.inner is not None:
            self.record(atom.inner, sign)
        elif sign <= NONZERO:
            match atom.term:
                case Call("log", (inner,)):
                    self.learn(inner > ZERO)
                case Call("det", (inner,)):
                    self.regular += map(self.context.words, (inner, transpose(inner)))
                    self.context.memo.clear()
                case Call("abs", (inner,)):
                    self.learn(Relation("≠", inner, ZERO))
                case Call("indicator", (statement,)):
                    self.learn(statement)
                case Product(index, first, last, body):
                    self.learn(ForEach(index, first, last, Relation("≠", body, ZERO)))

    def _solve(self, form: Form, preferred: Atom | None) -> bool:
        """Use an equation to eliminate an atom. Those on densities are left to their own rules."""
        context = self.context
        atoms = [a for a in form.atoms() if not a.solid and a.inner is None]
        for atom in sorted(atoms, key=lambda a: (a != preferred, -len(a), a)):
            parts = form.by_powers(atom)
            rest = parts.pop(None, Form())
            if len(parts) != 1 or (Density in atom.term.kinds and rest):
                continue
            ((e, slope),) = parts.items()
            if e not in (1, 2) or atom in "".join(_spellings(rest, slope)):
                continue
            if not context.shows(slope, NONZERO, 1):
                continue
            value = expanded(-rest * context.factor(slope) ** -1, context)
            if e == 2 and value:
                if not (value.is_number and value.constant > 0):
                    continue
                self.squares[atom] = value
                atom, value = unsigned(atom, context), magnitude(value, HALF.value, context)
            self._eliminate(atom, value)
            return True
        return False

    def _eliminate(self, atom: Atom, value: Form) -> None:
        context = self.context
        sign, earlier = context.sign(of_atom(atom), depth=1), list(self.learned)
        for other, known_value in self.solved.items():
            if atom in known_value.atoms():
                self.solved[other] = expanded(
                    replaced(known_value, {atom: value}, context), context
                )
        self.solved[atom] = value
        context.forget()
        self.record(value, sign)
        for fact in earlier:
            mentions = not fact.symbols.isdisjoint(atom.term.symbols)
            if mentions and isinstance(fact, Relation) and fact.head != "=":
                self._use(fact)

    def meet(self, term: Term) -> None:
        """Take up what facts about every member say of this one, and what a maximum says."""
        if isinstance(term, Extreme) and term.index not in term.symbols:
            bound = Relation("≤" if term.head == "max" else "≥", term.body, term)
            if (fact := ForEach(*term.args[:3], bound)) not in self.learned:
                self.learn(fact)
                self.context.children.clear()
        elif isinstance(term, Member) and term not in self.members:
            self.members[term] = None
            for fact in list(self.universals):
                self._instantiate(fact, term)

    def _instantiate(self, fact: ForEach, member: Member) -> None:
        context, index = self.context, fact.index
        for node in dict.fromkeys(fact.body.walk()) if member.base in fact.symbols else ():
            if isinstance(node, Member) and node.base == member.base and index in node.symbols:
                shifted = Member(node.base, member.index + index - node.index).index
                point = member.index if node.index == index else shifted
                instance = substitute(fact.body, {index: point})
                if instance in self.learned or instance in context.scope.facts:
                    continue
                inside = (fact.first <= point) & (point <= fact.last)
                if self.instances < MAX_INSTANCES and context.holds(
                    Relation("∈", point, Space("integers")) & inside
                ):
                    self.instances += 1
                    context.discard_later()
                    self.learn(instance)


def _difficulty(fact: Term) -> tuple[int, int]:
    if not isinstance(fact, Relation) or fact.head == "∈":
        return 0, 0
    if Density in fact.kinds:
        return 1000, 0
    return sum(1 for _ in fact.walk()), "=≥≤><≠".find(fact.head)


def _spellings(*forms: Form) -> list[str]:
    """The keys of all atoms in the forms. An atom inside another shows in its key."""
    powers = [power for form in forms for power in form.powers()]
    inside = [key for _, e in powers if isinstance(e, Form) for key in _spellings(e)]
    return [atom for atom, _ in powers] + inside
