"""Putting terms in place of symbols, without capture, and in place of subterms."""

from collections.abc import Collection, Iterator, Mapping

from bayesteps.errors import TermError
from bayesteps.terms.abbreviations import Named
from bayesteps.terms.binders import Binder
from bayesteps.terms.names import stem
from bayesteps.terms.probability import Density, Random
from bayesteps.terms.sequences import Indexed, base_of
from bayesteps.terms.term import (
    And,
    Plus,
    Relation,
    Term,
    Times,
    Variable,
    as_term,
    conjuncts,
    plus,
    times,
)

Path = tuple[int, ...]


def substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    """Replace free occurrences of the keys, all at once. A key is matched as it is written."""
    values = {old: new for old, new in values.items() if old != new}
    return _substitute(term, values) if values else term


def _substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    if term in values:
        return values[term]
    if not term.args:
        return term
    if isinstance(term, Binder):
        return _substitute_under(term, values)
    result = term.map(lambda arg: _substitute(arg, values))
    if isinstance(term, Named) and isinstance(result, Named):
        # A label that stayed the same would hide the change.
        return result.body if result.label == term.label and result is not term else result
    return result


def _substitute_under(binder: Binder, values: Mapping[Term, Term]) -> Term:
    bound, inner = binder.bound, dict[Term, Term]()
    for old, new in values.items():
        if old not in bound and old.symbols <= binder.symbols and old.symbols.isdisjoint(bound):
            inner[old] = new
    # Putting t - 1 for t already puts x_{t-1} for x_t.
    indices: dict[Term, Term] = {
        old: new for old, new in inner.items() if isinstance(old, Variable)
    }
    inner = indices | {old: new for old, new in inner.items() if substitute(old, indices) != new}
    incoming = frozenset().union(*[new.symbols for new in inner.values()])
    taken = set(incoming.union(*[arg.symbols for arg in binder.args]))
    for target in bound:
        if isinstance(target, Variable) and target in incoming:
            taken.add(renamed := fresh(target, taken))
            inner[target] = renamed
        elif isinstance(target, Indexed) and (
            target.base in incoming or any(base_of(old) == target.base for old in inner)
        ):
            raise TermError(f"cannot substitute into {binder}, which binds part of {target.base}")
    args = [
        substitute(arg, values if position in binder.outer else inner)
        for position, arg in enumerate(binder.args)
    ]
    unchanged = all(new is old for new, old in zip(args, binder.args, strict=True))
    return binder if unchanged else binder.with_args(*args)


def fresh(symbol: Variable, taken: Collection[Variable]) -> Variable:
    """The symbol, with as many primes as it takes to be new."""
    while symbol in taken:
        symbol = Variable(symbol.name + "'")
    return symbol


def rename_or_substitute(term: Term, rule: Mapping[object, object]) -> Term:
    """SymPy's `subs`: another random variable renames one, and anything else is a value of it."""
    values = {as_term(old): as_term(new) for old, new in rule.items()}
    renamed: dict[Term, Term] = {
        Random(old.name): Random(stem(new.name))
        for old, new in values.items()
        if isinstance(old, Variable) and isinstance(new, Variable) and new.style != "parameter"
        if old in term.symbols
    }
    return substitute(term, {**renamed, **values})


def subterm(term: Term, path: Path) -> Term:
    for position in path:
        term = term.args[position]
    return term


def replace_at(term: Term, path: Path, new: Term) -> Term:
    """Put a term at a place. Its symbols are those in scope there, so binders do capture them."""
    if not path:
        return new
    args = list(term.args)
    args[path[0]] = replace_at(args[path[0]], path[1:], new)
    return term.with_args(*args)


def places(term: Term, path: Path = ()) -> Iterator[tuple[Path, Term]]:
    """Every subterm that is shown, with its path, in reading order, outermost first."""
    yield path, term
    if not isinstance(term, Named):
        for position, arg in enumerate(term.args):
            yield from places(arg, (*path, position))


def flattened(term: Term) -> Term:
    """The term without brackets around a product in a product, a sum in a sum, or A ∩ B in p(…)."""
    if term.kinds.isdisjoint((Times, Plus, And)):
        return term
    term = term.map(flattened)
    if isinstance(term, Plus | Times) and any(type(arg) is type(term) for arg in term.args):
        return (plus if isinstance(term, Plus) else times)(*term.args).with_style(term.style)
    if isinstance(term, Density) and any(_is_meet(item) for item in term.arguments):
        left, right = [[part for item in group.args for part in _met(item)] for group in term.args]
        return term.of(dict.fromkeys(left), dict.fromkeys(right))
    return term


def _is_meet(item: Term) -> bool:
    return isinstance(item, And) and not all(isinstance(arg, Relation) for arg in item.args)


def _met(item: Term) -> tuple[Term, ...]:
    return conjuncts(item) if _is_meet(item) else (item,)
