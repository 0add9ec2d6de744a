"""A scope as algebra sees it. Forms need signs and signs need forms, and here they meet."""

from __future__ import annotations

from collections.abc import Hashable
from contextlib import suppress
from typing import Any

from bayesteps.algebra import functions, inequalities, normal, order, rational, sums
from bayesteps.algebra.arrays import definiteness, matrices
from bayesteps.algebra.arrays.words import Rewriting, Words
from bayesteps.algebra.derivatives import differentiated
from bayesteps.algebra.effort import afterwards
from bayesteps.algebra.facts import Knowledge
from bayesteps.algebra.forms import NOUGHT, Atom, Exponent, Form, Unsupported, of_atom
from bayesteps.algebra.keys import Keys, hides_matrix, is_endless
from bayesteps.algebra.relevance import NUMBERS, Topics, relevant, topics_of
from bayesteps.algebra.sign import NO_SIGN, NONNEGATIVE, NONZERO, Sign
from bayesteps.algebra.support import has_mass
from bayesteps.assumptions import Scope, free_of, remembered
from bayesteps.assumptions.shapes import SCALAR, Shape
from bayesteps.errors import ModelError
from bayesteps.terms import (
    ZERO,
    Abbreviation,
    Binder,
    Call,
    Counted,
    Density,
    Derivative,
    Number,
    Ranged,
    Relation,
    Statement,
    Term,
    Times,
    Variable,
    base_of,
)
from bayesteps.terms.term import cached_property

SEARCH = 4  # how deep the search for a sign goes


class Context:
    """Everything is worked out when first asked for, and kept for as long as the scope lives.

    A `parent` has some of the same facts and no others, so what it knows holds here. Under a
    binder, it also answers for the terms that do not mention the `bound` symbols.
    """

    def __init__(
        self,
        scope: Scope,
        topics: Topics,
        parent: Context | None = None,
        bound: frozenset[Term] = frozenset(),
    ) -> None:
        self.scope, self.topics, self.parent, self.bound = scope, topics, parent, bound
        self.keys: Keys = parent.keys if parent else Keys(self._commutes)
        self.rewriting: Rewriting | None = parent.rewriting if parent else None
        self.memo: dict[Hashable, Any] = {}
        self.forms: dict[Term, Form] = {}
        self.signs: dict[Form, dict[int, Sign]] = {}  # after each method
        self.children: dict[Hashable, Context] = {}
        self.reading: int = parent.reading if parent else 0  # contexts that wait on their facts
        self.busy: set[tuple[Form, int]] = set()
        self._knowledge: Knowledge | None = None
        self.swayed = False  # by the question at hand

    # What is known.

    @property
    def known(self) -> Knowledge:
        if self._knowledge is None:
            inherited = self.parent.known if self.parent else None
            self._knowledge = Knowledge(self, inherited)
            if self.parent and self.parent.swayed:
                self.discard_later()
            self.reading += 1
            children, self.children = self.children, {}  # any made meanwhile know only a part
            try:
                self._knowledge.read()
            except BaseException:  # the next question starts again, with all the facts
                self._knowledge = None
                self.forget()
                raise
            finally:
                self.reading -= 1
                self.children = children
        return self._knowledge

    @cached_property
    def _has_equations(self) -> bool:
        return any(fact.head == "=" or fact.args[-1].head == "=" for fact in self.scope.facts)

    @property
    def solved(self) -> dict[Atom, Form]:
        """The values that equations give to atoms."""
        return self.known.solved if self._has_equations or self._knowledge else {}

    def forget(self) -> None:
        """Drop what was worked out before an equation was known."""
        for cache in (self.memo, self.forms, self.signs, self.children):
            cache.clear()

    def discard_later(self) -> None:
        """What is worked out from now on depends on this question, so the next starts afresh."""
        if not (self.swayed or self.reading):
            self.swayed = True
            afterwards(self._discard)

    def _discard(self) -> None:
        self.swayed, self._knowledge = False, None
        self.forget()

    def given(self, *facts: Term) -> Context:
        if facts not in self.children:
            scope = self.scope.given(*facts)
            self.children[facts] = (
                self if scope is self.scope else Context(scope, self.topics, self)
            )
        return self.children[facts]

    def under(self, binder: Binder) -> Context:
        kind = Ranged if isinstance(binder, Counted) else type(binder)
        key = (kind, *binder.args[:-1]) if not isinstance(binder, Abbreviation) else binder
        if key not in self.children:
            scope = self.scope.under(binder)
            bound, parent = frozenset(map(base_of, binder.bound)), self
            while parent is not None and not scope.covers(parent.scope):
                bound, parent = bound | parent.bound, parent.parent
            child = self.children[key] = Context(scope, self.topics, parent, bound)
            child.reading = self.reading
        return self.children[key]

    def home(self, term: Term) -> Context:
        """The outermost context in which the term means what it means here."""
        outside = self.parent and self.bound and self.bound.isdisjoint(term.symbols)
        return self.parent.home(term) if self.parent and outside else self

    def is_free(self, term: Term, binder: Binder) -> bool:
        return all(
            base_of(value) not in term.symbols or free_of(term, value, self.scope)
            for value in binder.bound
        )

    def is_finite(self, binder: Binder) -> bool:
        """Whether it runs over finitely many integers."""
        return isinstance(binder, Counted) and not is_endless(binder)

    def shape(self, term: Term) -> Shape:
        try:
            return self.scope.shapes.of(term)
        except ModelError:
            raise Unsupported from None

    def is_scalar(self, term: Term) -> bool:
        return (shape := self.shape(term)) is SCALAR or shape == SCALAR

    def _commutes(self, term: Term) -> bool:
        shapes = self.scope.shapes
        with suppress(ModelError):
            return self.is_scalar(term) and not (shapes and hides_matrix(term, shapes))
        return False

    def rewritten(self, rewriting: Rewriting) -> Context:
        """This context, with the rules applied to each number that is made from matrices."""
        child = Context(self.scope, self.topics, self)
        child.rewriting = rewriting
        return child

    def meet(self, term: Term) -> None:
        self.known.meet(term)

    def deduce(self, single: Form, sign: Sign) -> None:
        if not self.shows(single, sign, 1):
            self.discard_later()
            self.known.deduce(single, sign)

    # Forms.

    def normal(self, term: Term) -> Form:
        """The form of a real term, multiplied out. Raises `Unsupported` for any other."""
        if (form := self.forms.get(term)) is None:
            home = self.home(term)
            form = self.forms[term] = self._normal(term) if home is self else home.normal(term)
        return form

    def _normal(self, term: Term) -> Form:
        if type(term) is Density or type(term) is Variable and self.is_scalar(term):
            return self.atom(term)
        if not self.is_scalar(term) or isinstance(term, Statement):
            raise Unsupported
        if self.scope.shapes and (form := matrices.number_of(term, self)) is not None:
            return form
        if (form := normal.arithmetic(term, self)) is not None:
            return form
        if isinstance(term, Call):
            return functions.function(term, self)
        if isinstance(term, Derivative) and (slope := differentiated(term, self)) is not None:
            return self.normal(slope)
        if isinstance(term, Binder):
            return sums.bound_form(term, self)
        return functions.opaque(term, self)

    @remembered
    def factored(self, term: Term) -> Form:
        home = self.home(term)
        if home is not self:
            return home.factored(term)
        if not self.is_scalar(term):
            raise Unsupported
        return normal.factored(term, self)

    @remembered
    def words(self, term: Term) -> Words:
        _ = self.known
        return matrices.words_of(term, self)

    def is_word(self, term: Term) -> bool:
        """Whether it is a product with a vector or a matrix among its factors."""
        return isinstance(term, Times) and not all(map(self.is_scalar, term.args))

    def summed_trace(self, binder: Binder, bound: Form) -> Form | None:
        return matrices.summed_trace(binder, bound, self)

    @remembered
    def factor(self, form: Form) -> Form:
        return rational.factor(form, self)

    def atom(self, term: Term) -> Form:
        atom = Atom(self.keys.of(term), term)
        if solved := self.solved:
            if atom in solved:
                return solved[atom]
            if isinstance(term, Density) and self._is_within_null(term):
                return NOUGHT
        return of_atom(atom)

    def _is_within_null(self, density: Density) -> bool:
        null = [a.term for a, value in self.solved.items() if not value]
        scope = self.scope.given(Relation("≠", density, ZERO))
        return any(isinstance(term, Density) and has_mass(term, scope) for term in null)

    def is_settled(self, atom: Atom, e: Exponent) -> bool:
        """A quick test that a power has no simpler form."""
        if atom.solid:
            return type(atom.term) is not Number
        if e == 1 or (e == -1 and type(atom.term) is Density):
            return True
        return bool(e) and not self.is_binary(atom) and self.square(atom) is None

    def square(self, atom: Atom) -> Form | None:
        """The square of an atom, as a monomial without it, if there is one."""
        if (inner := rational.operand(atom, "abs")) is not None:
            return self.factored(inner) ** 2
        return self.known.squares.get(atom) if self._has_equations else None

    # Signs.

    def sign(self, form: Form, wanted: Sign = NO_SIGN, depth: int = SEARCH) -> Sign:
        """The signs that the form may have. The search stops once they are among those wanted."""
        return inequalities.sign(form, self, wanted, depth)

    def shows(self, form: Form, wanted: Sign, depth: int = SEARCH) -> bool:
        return self.sign(form, wanted, depth) <= wanted

    def is_nonzero(self, atom: Atom) -> bool:
        """Mass is asked for first, since it needs no reading of the facts about numbers."""
        if type(atom.term) is Density:
            if has_mass(atom.term, self.scope):
                return True
            if not any(fact.head != "≠" for fact in self._of_densities):
                return False
        return self.shows(of_atom(atom), NONZERO)

    @cached_property
    def _of_densities(self) -> list[Term]:
        return [fact for fact in relevant(self.scope, self.topics) if Density in fact.kinds]

    def sign_of(self, term: Term, wanted: Sign = NO_SIGN, depth: int = SEARCH) -> Sign:
        return order.sign_of(term, self, wanted, depth)

    @remembered
    def sign_by_shape(self, term: Term) -> Sign:
        return order.sign_by_shape(term, self)

    @remembered
    def definiteness(self, term: Term) -> Sign:
        return definiteness.definiteness(term, self)

    def is_regular(self, term: Term) -> bool:
        return definiteness.is_regular(term, self)

    def holds(self, statement: Term) -> bool:
        return order.holds(statement, self)

    def is_integer(self, form: Form) -> bool:
        return order.is_integer(form, self)

    @remembered
    def is_binary(self, atom: Atom) -> bool:
        """Whether the atom is 0 or 1."""
        if isinstance(atom.term, Density) or atom.inner is not None:
            return False
        form = of_atom(atom)
        return rational.operand(atom, "indicator") is not None or (
            self.is_integer(form)
            and self.shows(form, NONNEGATIVE, 1)
            and self.shows(1 - form, NONNEGATIVE, 1)
        )


def context_of(scope: Scope, *question: Term) -> Context:
    """The context with those facts of the scope that bear on the terms."""
    return _context_of(scope, topics_of(*question))


@remembered
def _context_of(scope: Scope, topics: Topics) -> Context:
    """Scopes of one problem share a context for what they know of numbers."""
    facts = relevant(scope, topics)
    if not (scope.assumptions.statements or scope.assumptions.implied):
        return Context(scope, topics)
    shared: dict[frozenset[Term], Context] = scope.assumptions.memo.setdefault(Context, {})
    plain = [fact for fact in facts if Density not in fact.kinds]
    if (numbers := shared.get(key := frozenset(plain))) is None:
        parent = shared.get(max(filter(key.issuperset, shared), key=len, default=key))
        numbers = shared[key] = Context(Scope(scope.assumptions, plain), NUMBERS, parent)
    whole = Density not in topics and len(plain) == len(facts)
    return numbers if whole else Context(scope, topics, numbers)
