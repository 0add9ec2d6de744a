"""Writing a form as a book would: the shortest of several ways, in the author's order."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from functools import cached_property
from itertools import count
from typing import Any

from bayesteps.algebra.context import Context
from bayesteps.algebra.effort import spend
from bayesteps.algebra.forms import E_ATOM, PI_ATOM, Atom, Form, Unsupported, of_atom
from bayesteps.algebra.rational import expanded, operand, reduced, replaced
from bayesteps.algebra.sign import NONZERO
from bayesteps.algebra.tidy.additions import addition
from bayesteps.algebra.tidy.arrays import array, word
from bayesteps.algebra.tidy.layout import size
from bayesteps.algebra.tidy.products import multiplication
from bayesteps.assumptions import remembered
from bayesteps.terms import (
    ZERO,
    Binder,
    Density,
    Group,
    Law,
    Matrix,
    Named,
    Number,
    Over,
    Plus,
    Power,
    Relation,
    Term,
    Times,
    Variable,
    base_of,
)


class Writer:
    """It follows the order of the term `like`, and uses the `Named` terms in `keep`."""

    def __init__(self, context: Context, like: Term, keep: Iterable[Term] = ()) -> None:
        self.context, self.like = context, like
        self.keep = sorted(keep, key=lambda term: sum(1 for _ in term.walk()))
        self.memo: dict[Hashable, Any] = {}
        self.tries = count()

    def term(self, term: Term) -> Term:
        if type(term) is Variable and not self.context.solved or term in self.keep:
            return term
        if isinstance(term, Group | Law | Relation | Matrix):
            return term.map(self.term)
        try:
            if not self.context.is_scalar(term):
                return array(term, self)
            if isinstance(term, Times | Over | Power):
                return self.form(self.context.factored(term))
            return self.form(self.context.normal(term))
        except Unsupported:
            return term

    @remembered
    def form(self, form: Form) -> Term:
        """A sum over the data always goes by its name; anything else, if that is no longer."""
        best = None
        for fold in self.folds:
            if (folded := self._folded(form, fold)) is form:
                continue
            if any(isinstance(atom.term, Binder) for atom in fold):
                form, best = folded, None
            elif size(other := self._shortest(folded)) <= size(
                best := best or self._shortest(form)
            ):
                form, best = folded, other
        return self._shortest(form) if best is None else best

    def _shortest(self, form: Form) -> Term:
        if not (single := self.context.factor(form)):
            return ZERO
        products = list(dict.fromkeys([form, single] if len(form) == 1 else [single]))
        plain = expanded(form, self.context) if _is_short_product(form) else form
        if len(plain) > 1 and (_weighs_a_logarithm(single) or _is_bare(single, plain)):
            return addition(plain, self)
        ways = [self.product(way) for way in products]
        if len(plain) > 1 and size(ways[-1]) >= min(2 * len(plain) - 1, 12):
            ways.insert(0, addition(plain, self))
        return min(ways, key=size)

    @cached_property
    def folds(self) -> list[dict[Atom, Form]]:
        """Each definition, solved for its largest atom, as Σ x_i = n x̄."""
        context, folds = self.context, []
        for named in filter(context.is_scalar, self.keep):
            form, label = context.normal(named), Atom("~" + context.keys.of(named), named)
            for fold in folds:
                form = self._folded(form, fold)
            for atom in sorted(form.atoms(), key=lambda a: (a.startswith("~"), -len(a))):
                parts = form.by_powers(atom)
                rest = parts.pop(None, Form())
                if parts.keys() == {1} and not atom.solid and context.shows(parts[1], NONZERO, 1):
                    value = (of_atom(label) - rest) * context.factor(parts[1]) ** -1
                    folds.append({atom: expanded(value, context)})
                    break
        return folds

    def _folded(self, form: Form, fold: dict[Atom, Form]) -> Form:
        context, values = self.context, dict(fold)
        for atom in form.atoms():
            if (
                atom.inner is not None
                and (inner := self._folded(atom.inner, fold)) is not atom.inner
            ):
                values[atom] = context.factor(inner)
        if values.keys().isdisjoint(form.atoms()):
            return form
        folded = replaced(form, values, context)
        return folded if len(form) == 1 == len(folded) else expanded(folded, context)

    @remembered
    def bracket(self, form: Form) -> Term:
        """A sum that is known not to factor."""
        return addition(form, self) if len(form) > 1 else self.form(form)

    def word(self, product: Term) -> Term:
        return word(product, self)

    @remembered
    def product(self, single: Form) -> Term:
        spend(size(product := multiplication(single, self)))
        return product

    def lowest(self, form: Form) -> Form:
        return reduced(form, self.context)

    @remembered
    def under(self, binder: Binder) -> Writer:
        keep = [named for named in self.keep if self.context.is_free(named, binder)]
        return Writer(self.context.under(binder), self.like, keep)

    # The author's order.

    @cached_property
    def _order(self) -> dict[Term, int]:
        return {node: at for at, node in enumerate(dict.fromkeys(self.like.walk()))}

    @cached_property
    def _sums(self) -> dict[str, Term]:
        sums = [node for node in self._order if isinstance(node, Plus) and size(node) < 20]
        return {self.context.keys.of(node): node for node in reversed(sums)}

    def as_written(self, term: Term) -> Term | None:
        """The author's own order for this sum, if the author wrote it."""
        found = self._sums.get(self.context.keys.of(term)) if size(term) < 20 else None
        return found if found is not None and set(found.args) == set(term.args) else None

    @remembered
    def first_seen(self, term: Term) -> int:
        if isinstance(term, Density | Named) and term in self._order:
            return self._order[term]
        seen = [self._order[symbol] for symbol in term.symbols if symbol in self._order]
        return min(seen, default=len(self._order))

    def rank(self, atom: Atom) -> tuple[int, int, str]:
        """Numbers, π, counts, other symbols, brackets, functions, exponentials, and then sums."""
        term = atom.term
        if type(term) is Number or atom == PI_ATOM:
            kind = int(atom == PI_ATOM)
        elif isinstance(base_of(term), Variable):
            kind = 2 if atom in self.context.known.integers and not term.args else 3
        elif isinstance(term, Named | Plus):
            kind = 4
        else:
            kind = 7 if isinstance(term, Binder) else 6 if atom == E_ATOM else 5
        return kind, self.first_seen(term), atom


def _is_short_product(form: Form) -> bool:
    """Whether it is one bracket times what is not, which may read better multiplied out."""
    above = [e for atom, e in form.powers() if atom.inner is not None and e != -1]
    return len(form) == 1 and above == [1] and all(type(e) is int for _, e in form.powers())


def _is_bare(single: Form, form: Form) -> bool:
    return single.lone is not None and single.lone.inner == form


def _weighs_a_logarithm(single: Form) -> bool:
    """Whether factoring gave something like (u + v log x)/v."""
    sums = [atom.inner for atom in single.atoms() if atom.inner is not None]
    weighted = [m for form in sums for m in form if len(m) > 1]
    return any(operand(atom, "log") is not None for m in weighted for atom, _ in m)
