"""Probabilities and densities, their arguments, events, likelihoods and named laws."""

from collections.abc import Sequence

from bayesteps.families import FAMILIES
from bayesteps.reading.grammar.syntax import (
    NOTHING,
    Node,
    index_range,
    is_set,
    items_of,
    label,
    parts,
    root,
    unwrapped,
)
from bayesteps.reading.meaning.arithmetic import arguments, as_block
from bayesteps.reading.meaning.reader import Reader, reads
from bayesteps.reading.meaning.symbols import random_variable, symbols, whole, with_dots
from bayesteps.reading.roles.glossary import family, is_capital, unbarred
from bayesteps.reading.roles.survey import split_law
from bayesteps.terms import (
    And,
    Apply,
    Block,
    Call,
    Density,
    Event,
    Group,
    Indexed,
    Law,
    LawDensity,
    Named,
    Not,
    Or,
    Random,
    Relation,
    State,
    Takes,
    Term,
    Variable,
    base_of,
    require_distinct,
    substitute,
)


@reads("density()")
def density(reader: Reader, node: Node) -> Term:
    head, inside = node.args
    letter, script = root(head).text, head.args[1] if head.kind == "_" else NOTHING
    variables = _subscript_variables(reader, script, inside)
    if name := reader.glossary.densities.get(letter):
        variables = variables or [Random(name)]
    found = density_of(reader, inside, letter, variables, "subscript" * (script is not NOTHING))
    if script is not NOTHING and not variables:
        parameters = [unwrapped(item) for item in items_of(script)]
        if not all(root(item).kind == "symbol" for item in parameters):
            raise reader.beyond("the subscript of a density names variables or parameters", script)
        given = [item.with_style("subscript") for item in items(reader, parameters)]
        found = found.of(found.targets, (*found.given, *given))
    if variables and all(item.style == "equation" for item in found.arguments):
        found = found.with_args(found.args[0], found.args[1].with_style("labelled"))
    require_distinct(found.args[0].args + found.args[1].args)
    return found


def _subscript_variables(reader: Reader, script: Node, inside: Node) -> list[Term]:
    """The X and Y of p_{X|Y}(x | y). None if the subscript is a parameter, as in p_θ(x)."""
    several = script.kind in ("list", "∩", "row")
    named = list(script.args) if several else [script]
    if not all(root(item).kind == "symbol" for item in named):
        return []
    own = [label(item) for item in named] == [label(item) for item in inside.args]
    if not own and not all(is_capital(root(item).text) for item in named):
        return []
    return [random_variable(reader, symbols(reader, item)[0]) for item in named]


def density_of(
    reader: Reader, inside: Node, letter: str = "p", variables: Sequence[Term] = (), style: str = ""
) -> Density:
    """The density of a listing such as x, y | z; θ. `variables` says whose values come first."""
    if inside.text.count("|") > 1 or inside.text.strip(",|;"):
        raise reader.error("a probability takes a list with at most one bar", inside)
    targets: list[Term] = []
    given: list[Term] = []
    waiting, joint = list(variables), ""
    for before, run in parts(inside, "|;"):
        if len(run) == 1 and unwrapped(run[0]).kind == "∩":
            joint = "cap"
        run = [found for item in run for found in _conjoined(item)]
        found: list[Term] = []
        while run and waiting:
            item, variable = run.pop(0), waiting.pop(0)
            if item.kind == "relation":
                found += items(reader, [item])
            else:
                found.append(Takes(variable, _value(reader, item), style=style))
        found += items(reader, run, mass=letter in ("P", "Pr") and not before)
        if before == ";" and "|" not in inside.text and run and all(map(_states_outcome, run)):
            reader.note("the semicolon before {0} is read as a comma", tuple(found))
            before = ""
        if before == ";":
            found = [item.with_style("parameter") if _is_bare(item) else item for item in found]
        (given if before else targets).extend(found)
    if waiting:
        raise reader.beyond("each variable in the subscript needs a value", inside)
    if letter in ("P", "Pr", "Q"):
        targets = [_point(reader, item) for item in targets]
    head = "q" if letter in ("q", "Q") else "p"
    groups = Group.build(None, (*targets,), joint), Group.build(None, (*given,), joint)
    return Density.build(head, groups, letter)


def _states_outcome(item: Node) -> bool:
    """Z = k is no parameter, as θ = 0 and N = 10 may be."""
    return item.text == "=" and root(item.args[0]).is_symbol("X", "Y", "Z")


def _is_bare(item: Term) -> bool:
    return isinstance(item, Takes) and not item.style


def _conjoined(node: Node) -> list[Node]:
    node = unwrapped(node)
    if node.kind == "∩" or node.kind == "(" and not node.text.strip(","):
        return [found for item in node.args for found in _conjoined(item)]
    return [node]


def _point(reader: Reader, item: Term) -> Term:
    """P(X = x) is the probability of an event, and not a mass, where X is continuous."""
    stated = isinstance(item, Takes) and item.style
    if not stated or base_of(item.args[0]).head not in reader.glossary.continuous:
        return item
    event = Relation("=", *item.args)
    reader.note("{0} is continuous, so {1} is read as an event", event.left, event)
    return event


def items(reader: Reader, nodes: list[Node], mass: bool = False) -> list[Term]:
    """Arguments of a density: values of variables, and events."""
    return with_dots(reader, tuple(nodes), lambda node: _item(reader, node, mass), as_block)


def _item(reader: Reader, node: Node, mass: bool) -> list[Term]:
    glossary, node = reader.glossary, unwrapped(node)
    if node.kind == "symbol" and node.text in glossary.arguments:
        return [glossary.arguments[node.text]]
    if glossary.spelled(node) and not glossary.is_event(node):
        found: list[Term] = [_takes(reader, value, node) for value in symbols(reader, node)]
        if node.kind == "symbol" and node.text not in glossary.sequences:
            glossary.arguments[node.text] = found[0]
        return found
    if node.kind == "⋂" and (limits := index_range(*node.args[:2])) and limits[0].kind == "symbol":
        index, (first, last) = Variable(limits[0].text), map(reader.term, limits[1:])
        return [as_block(index, first, last, item) for item in items(reader, [node.args[2]], mass)]
    if node.kind == "row" and any(factor.kind == "…" for factor in node.args):
        return items(reader, list(node.args))
    if node.kind == "row" and any(factor.kind == "|" for factor in node.args):
        raise reader.error("a probability takes a list with at most one bar", node.args[1])
    if _is_intersection(reader, node):
        if len({label(factor) or factor for factor in node.args}) < len(node.args):
            raise reader.beyond("a run of outcomes, such as HH, is not modelled", node)
        return [event(reader, factor) for factor in node.args]
    if node.kind == "relation" and node.text == "=" and glossary.spelled(node.args[0]):
        symbol = symbols(reader, node.args[0])[0]
        derived = mass and base_of(symbol).head in glossary.defined - glossary.subjects
        value = _value(reader, node.args[1])
        # In P(X = Z) with Z := |X|, the name stands for a random variable and not for a value.
        event_like = mass or is_capital(root(node.args[0]).text)
        meant = reader.definitions.applied(value) if event_like else value
        if not derived and not any(_is_compared(reader, other) for other in meant.symbols):
            return [Takes(random_variable(reader, symbol), value, style="equation")]
    return [event(reader, node)]


def _takes(reader: Reader, value: Term, node: Node) -> Takes:
    glossary, name = reader.glossary, base_of(value).head
    if name in glossary.squares:
        raise reader.error(f"{value}² is the variable elsewhere; write that here too", node)
    value = whole(reader, value)
    if name in glossary.separate:
        reader.note(
            "{0} meets a marked {0} in one density, so they are two variables", Variable(name)
        )
    return Takes(random_variable(reader, value), value)


def _value(reader: Reader, node: Node) -> Term:
    return State(node.text) if node.kind == "word" else reader.term(node)


def _is_intersection(reader: Reader, node: Node) -> bool:
    """Events side by side, as in P(AB)."""
    events = (is_set(unwrapped(one)) or reader.glossary.is_event(one) for one in node.args)
    return node.kind in ("row", "call") and not node.text and all(events)


def _is_compared(reader: Reader, symbol: Variable) -> bool:
    """Whether a symbol on the right of X = … is a random variable too, and not a value."""
    glossary, name = reader.glossary, symbol.name
    capital = is_capital(name.partition("_")[0]) and name in glossary.random
    lawful = name in glossary.lawful and name not in glossary.capitals
    return (capital or lawful) and symbol not in reader.bound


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
    if _is_intersection(reader, node):
        return And(*[event(reader, factor) for factor in node.args])
    if node.kind == "relation":
        return _relation_event(reader, node)
    if glossary.spelled(node):
        raise reader.beyond("this is a variable, and an event should stand here", node)
    raise reader.beyond("a probability takes variables, values such as X = 1, and events", node)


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
    statement = reader.definitions.applied(reader._replace(assumed=False).statement(node))
    chosen = [symbol for symbol in ordered(statement) if is_random(reader, symbol)]
    if not chosen:
        subject = reader.term(sides[1 if len(sides) == 3 else 0])
        chosen = ordered(reader.definitions.applied(subject)) or ordered(statement)
        if not chosen:
            raise reader.beyond("this event mentions no random variable", node)
        reader.note("in {0}, {1} is read as random", statement, tuple(chosen))
    return substitute(statement, {symbol: random_variable(reader, symbol) for symbol in chosen})


def ordered(term: Term) -> list[Variable]:
    """The free symbols, in reading order."""
    free = term.symbols
    return list(dict.fromkeys(n for n in term.walk() if isinstance(n, Variable) and n in free))


def is_random(reader: Reader, symbol: Term) -> bool:
    return symbol.head in reader.glossary.random and symbol not in reader.bound


@reads("likelihood()")
def likelihood(reader: Reader, node: Node) -> Term:
    """L(θ | x) is p(x | θ), and ℓ(θ | x) is its logarithm."""
    head, inside = node.args
    runs = [items(reader, run) for _, run in parts(inside, "|;")]
    if len(runs) != 2 or not all(isinstance(item, Takes) for run in runs for item in run):
        raise reader.beyond("a likelihood takes parameters, a bar, and values of variables", inside)
    body = Density("p", Group(*runs[1]), Group(*runs[0]))
    require_distinct(body.arguments)
    shown = [Group(*[item.args[1] for item in run]) for run in runs]
    name = Apply(Variable(head.text), *shown, style="semicolon" * (";" in inside.text))
    meaning = Call("log", body) if head.text in ("ell", "l") else body
    reader.note("{0} is read as {1}", name, meaning)
    return Named(name, meaning)


@reads("cdf()")
def distribution_function(reader: Reader, node: Node) -> Term:
    head, inside = node.args
    value = reader.term(inside)
    below = Relation("≤", Random(head.args[1].text), value)
    name = Apply(Variable(f"F_{head.args[1].text}"), Group(value), Group())
    return Named(name, Density("p", Group(below), Group(), style="P"))


def law(reader: Reader, head: Node, parameters: list[Node]) -> Law:
    if (name := family(head)) is None:
        raise reader.beyond(f"the known families are {', '.join(FAMILIES)}", head)
    wanted = FAMILIES[name].parameters
    values = arguments(reader, parameters)
    if len(wanted) == 1 and len(values) == 1 and isinstance(values[0], Block):
        values = [values[0].base]
    if len(values) != len(wanted) or head.kind == "_":
        raise reader.beyond(f"{name} takes the parameters {', '.join(wanted)}", head)
    return Law(name, *values)


def stated_law(reader: Reader, node: Node) -> Law:
    head, inside = split_law(node)
    if inside.text.count("|") + inside.text.count(";") == 1:  # x ~ N(x | m, v)
        return law(reader, head, list(parts(inside, "|;"))[1][1])
    return law(reader, head, list(inside.args))


@reads("law()")
def law_density(reader: Reader, node: Node) -> Term:
    head, inside = node.args
    runs = [run for _, run in parts(inside, "|;")]
    if len(runs) == 1 and len(runs[0]) > len(FAMILIES[family(head) or ""].parameters):
        runs = [runs[0][:1], runs[0][1:]]  # N(x, m, v)
    if len(runs) != 2 or len(runs[0]) != 1:
        raise reader.beyond("a density needs its value, as in \\mathcal{N}(x \\mid m, v)", node)
    style = "semicolon" * (";" in inside.text)
    return LawDensity(reader.term(runs[0][0]), law(reader, head, runs[1]), style=style)
