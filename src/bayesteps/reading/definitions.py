"""Turning each use of a defined symbol, event or function into a `Named` term."""

from collections.abc import Iterable

from bayesteps.errors import LimitError, ModelError
from bayesteps.reading.grammar.tokens import MAX_DIGITS
from bayesteps.terms import (
    Apply,
    Binder,
    Definition,
    Event,
    Indexed,
    Member,
    Named,
    Number,
    Statement,
    Tabulated,
    Takes,
    Term,
    Variable,
    base_of,
    substitute,
)

MAX_SIZE = 20_000
MAX_DEPTH = 120
_LARGEST = 10**MAX_DIGITS


def require_modest(term: Term) -> None:
    """Python can build a term that is far larger than any text, so it is measured first."""
    level, size = [term], 0
    for _ in range(MAX_DEPTH):
        if any(
            type(n) is Number and max(map(abs, n.value.as_integer_ratio())) > _LARGEST
            for n in level
        ):
            raise LimitError(f"a number may have {MAX_DIGITS} digits")
        level = [arg for node in level if type(node) is not Tabulated for arg in node.args]
        if (size := size + len(level)) > MAX_SIZE * 5:
            raise LimitError(f"a term may have {MAX_SIZE * 5} parts")
        if not level:
            return
    raise LimitError(f"a term may be nested {MAX_DEPTH} deep")


class Definitions:
    """The definitions among the terms, and those of `earlier` terms that they do not replace.

    `kept` names the defined symbols that are random variables too. They stay as they are.
    """

    def __init__(self, terms: Iterable[Term], kept: set[str], earlier: list[Term]) -> None:
        self.found: dict[tuple[type, Term], Definition] = {}
        self.size = 0
        for definition in (one for term in terms for one in _definitions(term)):
            key = _key(definition.label)
            if self.found.setdefault(key, definition) != definition:
                raise ModelError(f"{definition.label} is defined twice")
        for definition in (one for term in earlier for one in _definitions(term)):
            self.found.setdefault(_key(definition.label), definition)
        self.kept = {Variable(name) for name in kept}
        self.asked = False  # whether a reading has depended on them
        names = {base_of(label) for _, label in self.found}
        self.names = names if all(type(name) is Variable for name in names) else None

    def applied(self, term: Term) -> Term:
        self.asked = True
        return self._applied(term, (), (), 0) if self.found else term

    def _applied(
        self, term: Term, bound: tuple[Term, ...], active: tuple[Definition, ...], depth: int
    ) -> Term:
        untouched = self.names is not None and self.names.isdisjoint(term.symbols)
        self.size += bool(active) and (
            sum(1 for _ in term.walk()) if untouched and active[1:] else 1
        )
        if self.size > MAX_SIZE or depth > MAX_DEPTH:
            raise LimitError("the definitions are too large when written out")
        if untouched or isinstance(term, Named):
            return term

        def inside(arg: Term, names: tuple[Term, ...] = ()) -> Term:
            return self._applied(arg, bound + names, active, depth + 1)

        if isinstance(term, Definition):
            symbols = _parameters(term.label)
            body = self._applied(term.body, bound + symbols, (*active, term), depth + 1)
            return term.with_args(term.label, body)
        if isinstance(term, Binder):
            names = [() if at in term.outer else term.bound for at in range(len(term.args))]
            return term.with_args(*map(inside, term.args, names))
        if isinstance(term, Indexed | Apply | Takes):  # the first argument is a name
            term = term.with_args(term.args[0], *map(inside, term.args[1:]))
        elif term.args:
            return term.map(inside)
        definition = self.found.get((Term, term))
        definition = self.found.get(_key(term, template=True)) if definition is None else definition
        if definition is None or term in bound or base_of(term) in self.kept:
            return term
        if definition in active:
            raise ModelError(f"the definition of {definition.label} is circular")
        symbols = _parameters(definition.label)
        body = self._applied(definition.body, symbols, (*active, definition), depth + 1)
        return Named(term, substitute(body, _matched(definition.label, term)))


def _definitions(term: Term) -> list[Definition]:
    if isinstance(term, Definition):
        return [term]
    nested = isinstance(term, Statement) and Definition in term.kinds
    return [found for arg in term.args for found in _definitions(arg)] if nested else []


def _key(label: Term, template: bool = False) -> tuple[type, Term]:
    """f(x) and c_j are templates, found by their letter. Any other label is matched whole."""
    if isinstance(label, Apply):
        return Apply, base_of(label.function)
    if isinstance(label, Member) and (template or isinstance(label.index, Variable)):
        return Member, label.base
    return Term, label


def _parameters(label: Term) -> tuple[Term, ...]:
    if isinstance(label, Apply):
        return (*_parameters(label.function), *label.args[1].args, *label.args[2].args)
    return (label.index,) if isinstance(label, Member) else ()


def _matched(label: Term, use: Term) -> dict[Term, Term]:
    """What a use puts in the place of each of the label's symbols."""
    if isinstance(label, Variable | Event) or label == use:
        return {}
    formal, actual = _parameters(label), _parameters(use)
    if len(formal) != len(actual):
        raise ModelError(f"{use} does not have the arguments of {label}")
    values: dict[Term, Term] = {}
    for old, new in zip(formal, actual, strict=True):
        pairs = [(old, new)]
        if isinstance(old, Indexed) and type(new) is type(old) and not isinstance(old, Member):
            pairs = list(zip(old.args, new.args, strict=True))
        elif isinstance(old, Member) and isinstance(new, Member) and old.base == new.base:
            # b(x_{t-1}) is b(x_t) one step earlier, unless a subscript has already fixed t.
            moves = (
                isinstance(old.index, Variable) and values.get(old.index, new.index) == new.index
            )
            pairs = [(old.index, new.index)] if moves else pairs
        for key, value in pairs:
            fixed = not isinstance(base_of(key), Variable | Event) and key != value
            if fixed or values.setdefault(key, value) != value:
                raise ModelError(f"{use} does not have the arguments of {label}")
    return values
