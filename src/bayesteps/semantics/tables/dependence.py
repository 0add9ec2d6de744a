"""When a few states can stand for the whole range of a sum, an integral or a maximum."""

from bayesteps.terms import (
    Abbreviation,
    Apply,
    Binder,
    Block,
    Density,
    Integral,
    Minus,
    Number,
    Over,
    Plus,
    Power,
    Product,
    Sum,
    Takes,
    Term,
    Times,
    Total,
    base_of,
)


def is_label(takes: Takes, term: Term) -> bool:
    """Whether the value only names a state of its variable, so that its size does not matter."""
    if base_of(takes.value) not in term.symbols:
        return True
    if isinstance(term, Abbreviation):
        return is_label(takes, term.meaning)
    if isinstance(term, Takes):
        return _alike(term, takes)
    if isinstance(term, Apply):
        arguments = [argument for group in term.args[1:] for argument in group.args]
        return all(base_of(a) == base_of(takes.value) or is_label(takes, a) for a in arguments)
    if isinstance(term, Binder) and takes.value in term.bound:
        return all(is_label(takes, term.args[position]) for position in term.outer)
    return bool(term.args) and all(is_label(takes, arg) for arg in term.args)


def is_weighted(takes: Takes, term: Term) -> bool:
    """Whether the term is zero at every value of the variable that has no mass."""
    return _order(takes, term) > 0


def _order(takes: Takes, term: Term) -> float:
    """The power of the value's mass in the term, so that p(x)/p(x) is no weight."""
    match term:
        case Abbreviation():
            return _order(takes, term.meaning)
        case Density():
            return any(
                item == takes or Block in item.kinds | takes.kinds and _alike(item, takes)
                for item in term.targets
            )
        case Times():
            return sum(_order(takes, factor) for factor in term.args)
        case Product() if isinstance(takes.value, Block):
            return _order(takes, term.body)
        case Plus() | Minus():
            return min(_order(takes, part) for part in term.args)
        case Over(numerator, denominator):
            return _order(takes, numerator) - _order(takes, denominator)
        case Power(base, Number(exponent)):
            return _order(takes, base) * float(exponent)
        case Power(base, Minus(args=(Number(exponent),))):
            return -_order(takes, base) * float(exponent)
        case Total() | Sum() | Integral() if takes.value not in term.bound:
            return _order(takes, term.body)
    return 0


def _alike(item: Term, takes: Takes) -> bool:
    """Whether both give the same symbol, or members of it, to the same variable."""
    return isinstance(item, Takes) and [*map(base_of, item.args)] == [*map(base_of, takes.args)]
