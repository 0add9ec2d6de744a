"""Probabilities and densities, their arguments, likelihoods and named laws."""

from collections.abc import Sequence

from bayesteps.families import FAMILIES
from bayesteps.reading.grammar.syntax import (
    NOTHING,
    Node,
    as_slice,
    index_range,
    items_of,
    parts,
    root,
    unwrapped,
)
from bayesteps.reading.meaning.dots import as_block, with_dots
from bayesteps.reading.meaning.events import ARGUMENTS, event, is_intersection
from bayesteps.reading.meaning.functions import arguments
from bayesteps.reading.meaning.reader import Reader, reads
from bayesteps.reading.meaning.symbols import random_variable, symbols, whole
from bayesteps.reading.roles.glossary import (
    family,
    has_label,
    is_capital,
    script_names,
    split_law,
)
from bayesteps.terms import (
    LABEL,
    Apply,
    Block,
    Call,
    Density,
    Group,
    Law,
    LawDensity,
    Named,
    Random,
    Relation,
    State,
    Takes,
    Term,
    Variable,
    base_of,
    own_value,
    require_distinct,
    tidy_index,
)


@reads("density()")
def density(reader: Reader, node: Node) -> Term:
    head, inside = node.args
    letter, script = root(head).text, head.args[1] if head.kind == "_" else NOTHING
    letter = "P" if letter == "Pbold" else letter
    if script is NOTHING and letter not in reader.glossary.densities:
        require_distinct((found := density_of(reader, inside, letter)).arguments)
        return found
    labelled = has_label(node) or reader.glossary.labelled and script.is_symbol(*"ijkmnst")
    variables = [] if labelled else _subscript_variables(reader, script, inside)
    if name := reader.glossary.densities.get(letter):
        variables = variables or [Random(name)]
    found = density_of(reader, inside, letter, variables, "subscript" * (script is not NOTHING))
    if script is not NOTHING and not variables:
        parameters = [unwrapped(item) for item in items_of(script)]
        given = [label_of(reader, script)] if labelled else items(reader, parameters)
        found = found.of(found.targets, (*found.given, *[x.with_style("subscript") for x in given]))
    if variables and all(item.style == "equation" for item in found.arguments):
        found = found.with_args(found.args[0], found.args[1].with_style("labelled"))
    require_distinct(found.args[0].args + found.args[1].args)
    return found


def label_of(reader: Reader, script: Node) -> Takes:
    """Distributions such as p_0 and p_{t-1} are one distribution, given different labels."""
    cause = "the subscript of a density names variables or parameters"
    reader.guess(cause, script)
    bound = not script.free.isdisjoint(str(symbol.head) for symbol in Group(*reader.bound).symbols)
    if script.kind in ("row", "list", "word") and script.label and not bound:
        return Takes(LABEL, State(script.label))
    if not script.free <= {*"ijkmnst", *"KNT"} or script.kind not in ("symbol", "number", "+"):
        raise reader.beyond(cause, script)
    return Takes(LABEL, tidy_index(reader.term(script)))


def _subscript_variables(reader: Reader, script: Node, inside: Node) -> list[Term]:
    """The X and Y of p_{X|Y}(x | y). None if the subscript is a parameter, as in p_θ(x)."""
    named = script_names(script)
    if not all(root(item).kind == "symbol" for item in named):
        return []
    own = [item.label for item in named] == [item.label for item in inside.args]
    changed = script.text.removesuffix("bold") in ("x", "y", "z", "u", "h") and not inside.text
    own |= changed and not reader.glossary.spelled(inside.args[0])  # p_x(g(y))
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
        if any(item.kind == "\\{" and unwrapped(item).kind == "_" for item in run):
            raise reader.beyond("give the members of a set, as in \\{x_i\\}_{i=1}^n", inside)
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
    if not node.args:
        return [node]
    node = unwrapped(node)
    dotted = node.kind == "\\{" and any(item.kind == "…" for item in node.args)
    if node.kind == "∩" or (node.kind == "(" or dotted) and not node.text.strip(","):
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
    return with_dots(reader, nodes, lambda node: _item(reader, node, mass), as_block)


def _item(reader: Reader, node: Node, mass: bool) -> list[Term]:
    glossary, node = reader.glossary, as_slice(unwrapped(node)) if node.args else node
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
    if is_intersection(reader, node):
        if len({factor.label or factor for factor in node.args}) < len(node.args):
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
    if node.kind == "call" and (name := _own_name(reader, node)):
        reader.guess(ARGUMENTS, node)
        return [own_value(Random(name))]
    return [event(reader, node)]


def _own_name(reader: Reader, call: Node) -> str:
    """A name for the argument y(t) or pa(x), if none of its symbols varies."""
    glossary, (head, inside) = reader.glossary, call.args
    labels = [node.label or "" for node in (head, *inside.args)]
    bound = {symbol.name.partition("_")[0] for symbol in Group(*reader.bound).symbols}
    averaged = any(glossary.role(other) in ("E", "Var", "Cov") for other in glossary.calls)
    if averaged or not all(labels) or bound & call.free or inside.text.strip(","):
        return ""
    plain = (
        glossary.role(call) in ("function", "product", "law") and not call.free & glossary.defined
    )
    return f"{labels[0]}({','.join(labels[1:])})" * plain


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


def _is_compared(reader: Reader, symbol: Variable) -> bool:
    """Whether a symbol on the right of X = … is a random variable too, and not a value."""
    glossary, name = reader.glossary, symbol.name
    capital = is_capital(name.partition("_")[0]) and name in glossary.random
    lawful = name in glossary.lawful and name not in glossary.capitals
    return (capital or lawful) and symbol not in reader.bound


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
    values, named = [*map(reader.term, inside.args)], script_names(head.args[1])
    below = [Relation("≤", Random(x.text), at) for x, at in zip(named, values, strict=True)]
    name = Apply(Variable(f"F_{head.args[1].label}"), Group(*values), Group())
    return Named(name, Density("p", Group(*below), Group(), style="P"))


def law(reader: Reader, head: Node, parameters: list[Node]) -> Law:
    if (name := family(head)) is None:
        raise reader.beyond(f"the known families are {', '.join(FAMILIES)}", head)
    wanted = FAMILIES[name].parameters
    values = arguments(reader, parameters)
    if name in ("Dirichlet", "Categorical", "Multinomial") and values:  # of (p_1, …, p_k)
        vector = values[-1].args if isinstance(values[-1], Group) else values[-1:]
        values[-1] = vector[0].args[0] if [*map(type, vector)] == [Block] else values[-1]
    if head.kind == "_" and name == "Normal" and not head.args[1].args:
        reader.guess("declare the dimension of a Normal, as in x \\in \\mathbb{R}^d", head)
    elif head.kind == "_":
        values = []
    if len(values) != len(wanted) or any(isinstance(value, Block) for value in values):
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
