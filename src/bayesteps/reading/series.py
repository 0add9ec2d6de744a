"""That a sum or an integral between limits runs through all the values of a variable."""

from bayesteps.reading.roles.limits import SIZES
from bayesteps.terms import (
    INFINITY,
    ONE,
    ZERO,
    Density,
    Distributed,
    ForEach,
    Indexed,
    Integral,
    Listed,
    Message,
    Named,
    Random,
    Relation,
    Space,
    Sum,
    Takes,
    Term,
    Times,
    Total,
    Where,
    conjuncts,
    own_value,
    unfolded,
)
from bayesteps.terms.names import GREEK, spelling


def over_all_values(terms: list[Term], readings: list[Message]) -> list[Term]:
    """Σ_{k=1}^K p(z = k) … is over all the values of z, if K serves only to count them.

    So is ∫_0^1 p(x | θ) p(θ) dθ over all those of θ, if nothing else is said of them.
    """
    series = [n for t in terms if Density in t.kinds for n in t.find(Sum, Integral)]
    variables = {id(node): _counted_variable(node) for node in series}
    for variable in dict.fromkeys(v for v in variables.values() if v is not None):
        own = [node for node in series if variables[id(node)] == variable]
        first, last = own[0].first, own[0].last
        if any(node.args[1:3] != (first, last) for node in own):
            continue
        counts = last.head in SIZES and first in (ZERO, ONE) and type(own[0]) is Sum
        if not counts and not _is_support(own, variable, terms):
            continue
        changed = [_as_totals(term, variable, own) for term in terms]
        statements = [part for term in changed for part in conjuncts(term)]
        if all(_allows(part, variable, first, last) for part in statements):
            template = "{0} is read as taking the values {1} to {2}"
            readings.append(Message(template, variable, first, last))
            terms = changed
    return terms


def _is_support(own: list[Sum | Integral], variable: Term, terms: list[Term]) -> bool:
    """Whether the limits are those of a chance or a size, which the series only marginalizes."""
    if own[0].first != ZERO or own[0].last not in (ONE, INFINITY):
        return False
    indices = {node.index for node in own}
    others = [
        n for t in terms for n in t.find(Sum, Integral) if n.index in indices and n not in own
    ]
    greek = (name := spelling(str(variable.head))) and name.letter in GREEK
    for node in own:
        factors = node.body.args if isinstance(node.body, Times) else (node.body,)
        if any(
            node.index in f.symbols and f != node.index and type(f) is not Density for f in factors
        ):
            return False
        if not greek and {item.variable for item in node.body.find(Takes)} == {variable}:
            return False  # ∫_0^1 p(x) dx may be the chance of that interval
    return not others


def _counted_variable(series: Sum | Integral) -> Term | None:
    """The z whose values are the index, if the index numbers no sequence."""
    nodes = list(unfolded(series.body, Named).walk())
    found = {n.variable for n in nodes if isinstance(n, Takes) and n.value == series.index}
    numbers = any(isinstance(n, Indexed) and series.index in n.symbols for n in nodes)
    shifted = any(
        series.index in item.symbols and item.args[1:] != (series.index,)
        for n in nodes
        if isinstance(n, Density)
        for item in n.arguments
    )
    return found.pop() if len(found) == 1 and not (numbers or shifted) else None


def _as_totals(term: Term, variable: Term, own: list[Sum | Integral]) -> Term:
    if term.kinds.isdisjoint((Sum, Integral)):
        return term
    inner = term.map(lambda arg: _as_totals(arg, variable, own))
    if term not in own or not isinstance(inner, Sum | Integral):
        return inner
    style = "sum" if isinstance(inner, Sum) else "integral"
    if inner.last.symbols:
        return Total(
            Takes(variable, inner.index, style="equation"),
            inner.body,
            style=f"sum:{inner.first}:{inner.last}",
        )
    return Total(Takes(variable, inner.index), inner.body, style=style)


def _allows(statement: Term, variable: Term, first: Term, last: Term) -> bool:
    """Whether a statement leaves the limits to be the range of the variable."""
    value = own_value(variable).value
    bounds = (first <= value, first < value, value >= first, value > first)
    if statement in (*bounds, value <= last, value < last, Relation("∈", value, Space("integers"))):
        return True
    plain = isinstance(statement, Relation) and Density not in statement.kinds
    if plain and value.symbols & statement.symbols:  # it may give the variable other values
        return last == ONE and statement == Relation("∈", value, Listed(first, last))
    if last in statement.symbols or Distributed in statement.kinds:
        return False
    inner = statement.body if isinstance(statement, ForEach) else statement
    inner = inner.statement if isinstance(inner, Where) else inner
    if isinstance(inner, Relation) and Density in inner.kinds:
        formula = isinstance(inner.left, Density) and Density not in inner.right.kinds
        if inner.head != "=" or formula and variable in inner.left.args[0].walk():
            return False
    # P(X = 0) may be the term that the sum leaves out.
    return not any(
        node.args[0] == variable and not node.args[1].symbols
        if isinstance(node, Takes)
        else isinstance(node, Relation) and node.head != "=" and Random in node.kinds
        for node in statement.walk()
    )
