"""Events: named ones, their unions and complements, and relations between random variables."""

from bayesteps.reading.grammar.syntax import Node, is_set, unwrapped
from bayesteps.reading.meaning.conditions import condition
from bayesteps.reading.meaning.reader import Reader, reads
from bayesteps.reading.meaning.symbols import random_variable, symbols
from bayesteps.reading.roles.glossary import unbarred
from bayesteps.terms import (
    And,
    Event,
    Indexed,
    Not,
    Or,
    Relation,
    State,
    Term,
    Variable,
    base_of,
    substitute,
)

ARGUMENTS = "a probability takes variables, values such as X = 1, and events"


def is_intersection(reader: Reader, node: Node) -> bool:
    """Events side by side, as in P(AB)."""
    events = (is_set(unwrapped(one)) or reader.glossary.is_event(one) for one in node.args)
    return node.kind in ("row", "call") and not node.text and all(events)


@reads("∩", "∪", "¬", "∅", "⋃", "⋂", "event")
def event(reader: Reader, node: Node) -> Term:
    glossary, node = reader.glossary, unwrapped(node.args[0] if node.kind == "event" else node)
    if node.kind in ("∩", "∪"):
        if any(item.kind == "…" for item in node.args):
            raise reader.beyond("a union of n events is not modelled", node)
        return (And if node.kind == "∩" else Or)(*[event(reader, item) for item in node.args])
    if node.kind == "¬":
        return Not(event(reader, node.args[0]), style=node.text)
    if node.kind in ("⋃", "⋂"):
        raise reader.beyond("a union of n events is not modelled", node)
    if node.kind == "∅":
        return Or()
    if node.is_symbol("Omega"):
        return And()
    if node.kind == "^" and (is_set(node) or node.args[1].text in ("c", "'")):
        return Not(event(reader, node.args[0]), style="c")
    if glossary.is_event(node):
        return _named_event(reader, node)
    if is_intersection(reader, node):
        return And(*[event(reader, factor) for factor in node.args])
    if node.kind == "relation":
        return _relation_event(reader, node)
    if glossary.spelled(node):
        raise reader.beyond("this is a variable, and an event should stand here", node)
    raise reader.beyond(ARGUMENTS, node)


def _named_event(reader: Reader, node: Node) -> Term:
    found = symbols(reader, node)[0]
    name = base_of(found).head
    letter, mark, rest = name.partition("_")
    primed = name.endswith("'")
    plain = Event((unbarred(letter) + mark + rest).removesuffix("'"))
    term = found.with_args(plain, *found.args[1:]) if isinstance(found, Indexed) else plain
    if primed:
        reader.note("{0} is read as the complement of {1}", name, term)
    return term if plain.head == name else Not(term, style="c" * primed)


def _relation_event(reader: Reader, node: Node) -> Term:
    sides = node.args
    if node.text in ("=", "≠") and reader.glossary.spelled(sides[0]):
        variable = random_variable(reader, symbols(reader, sides[0])[0])
        if sides[1].kind == "word":
            return Relation(node.text, variable, State(sides[1].text))
    statement = reader.definitions.applied(condition(reader, node))
    chosen = [symbol for symbol in _ordered(statement) if is_random(reader, symbol)]
    if not chosen:
        subject = reader.term(sides[len(sides) == 3])
        chosen = _ordered(reader.definitions.applied(subject)) or _ordered(statement)
        if not chosen:
            raise reader.beyond("this event mentions no random variable", node)
        reader.note("in {0}, {1} is read as random", statement, tuple(chosen))
    return substitute(statement, {symbol: random_variable(reader, symbol) for symbol in chosen})


def _ordered(term: Term) -> list[Variable]:
    """The free symbols, in reading order."""
    free = term.symbols
    return list(dict.fromkeys(n for n in term.walk() if isinstance(n, Variable) and n in free))


def is_random(reader: Reader, symbol: Term) -> bool:
    return symbol.head in reader.glossary.random and symbol not in reader.bound
