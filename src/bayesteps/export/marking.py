"""Marks on a line: a box round what has changed, and braces that name the parts of Bayes' rule."""

from collections.abc import Callable

from bayesteps.export.fitting.measure import formula_width
from bayesteps.terms import (
    Call,
    Counted,
    Density,
    Message,
    Minus,
    Optimum,
    Over,
    Plus,
    Term,
    Times,
    Total,
)
from bayesteps.terms.printing import Marked, latex

_WIDEST = 20  # ems; a line cannot break inside a box


def highlighted(before: Term, after: Term) -> Term:
    """The new line with its new parts boxed. If all of it is new, no part stands out."""
    marked = _boxed(before, after)
    return after if isinstance(marked, Marked) else marked


def _boxed(old: Term, new: Term) -> Term:
    if old == new:
        return new
    alike = type(old) is type(new) and old.head == new.head
    if isinstance(new, Plus | Times):
        known = old.args if alike else (old,)
        gone = [part for part in known if part not in new.args]
        fresh = [part for part in new.args if part not in known]
        if len(gone) == len(fresh) == 1:
            return new.map(lambda part: part if part in known else _boxed(gone[0], part))
        if len(fresh) < len(new.args):
            return new.map(lambda part: part if part in known else _box(part))
    elif alike and isinstance(new, Over | Minus | Call) and len(old.args) == len(new.args):
        return new.with_args(*map(_boxed, old.args, new.args))
    elif alike and isinstance(new, Total | Counted | Optimum) and old.args[:-1] == new.args[:-1]:
        return new.with_args(*new.args[:-1], _boxed(old.args[-1], new.args[-1]))
    return _box(new)


def _box(term: Term) -> Term:
    if isinstance(term, Minus):
        return term.map(_box)
    return Marked(("box", ""), term) if formula_width(latex(term)) <= _WIDEST else term


def braced(start: Term, line: Term, say: Callable[[Message], str]) -> tuple[Term, Term] | None:
    """A posterior and a line of its working, labelled, if the line has a likelihood and a prior."""
    if not isinstance(start, Density):
        return None
    unknown, data, above = set(start.targets), set(start.given), isinstance(line, Over)
    product = line.args[0] if above else line

    def labelled(term: Term, name: Message, side: str = "underbrace") -> Term:
        return Marked((side, say(name)), term)

    names: dict[Term, Message] = {}
    for factor in product.args if isinstance(product, Times) else ():
        if isinstance(factor, Density):
            if set(factor.targets) == unknown and set(factor.given) < data:
                names[factor] = Message("prior")
            elif set(factor.targets) <= data and unknown <= set(factor.given):
                names[factor] = Message("likelihood")
    if len(set(names.values())) < 2:
        return None
    side = "overbrace" if above else "underbrace"
    product = product.map(lambda f: labelled(f, names[f], side) if f in names else f)
    if above:  # the denominator is the evidence only under the likelihood and the prior alone
        below, whole = line.args[1], all(isinstance(f, Marked) for f in product.args)
        product = line.with_args(product, labelled(below, Message("evidence")) if whole else below)
    return labelled(start, Message("posterior")), product
