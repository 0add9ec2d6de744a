"""Expectations, variances and covariances."""

from bayesteps.reading.grammar.syntax import NOTHING, Node, parts, root
from bayesteps.reading.meaning.densities import density_of, items, label_of
from bayesteps.reading.meaning.events import is_random
from bayesteps.reading.meaning.reader import Reader, reads
from bayesteps.reading.meaning.symbols import random_variable
from bayesteps.reading.roles.glossary import COEFFICIENTS
from bayesteps.terms import (
    HALF,
    Covariance,
    Density,
    Expectation,
    Group,
    Power,
    Takes,
    Term,
    Variable,
    Variance,
    base_of,
    substitute,
    times,
)
from bayesteps.terms.builders import free_values
from bayesteps.terms.names import GREEK

_AVERAGES = {"E": (Expectation, 1), "Var": (Variance, 1), "Cov": (Covariance, 2)}


def at_bar(reader: Reader, inside: Node) -> tuple[list[Node], list[Term]]:
    (_, bodies), *rest = parts(inside, "|")
    if len(rest) > 1:
        raise reader.error("there may be only one bar here", inside)
    return bodies, items(reader, rest[0][1]) if rest else []


@reads("E()", "Var()", "Cov()")
def average(reader: Reader, node: Node) -> Term:
    (head, inside), role = node.args, reader.glossary.role(node)
    kind, count = _AVERAGES[role]
    nodes, given = at_bar(reader, inside)
    if role == "Cov" and len(nodes) == 1:  # the covariance matrix of a vector
        kind, count = _AVERAGES["Var"]
    if len(nodes) != count or head.kind == "^":
        raise reader.beyond(f"{role} takes {('one term', 'two terms')[count - 1]}", inside)
    script = head.args[1] if head.kind == "_" else NOTHING
    if script.kind == "list" and "~" in script.text:
        script = _drawn(reader, script)
    if script.kind == "row" and role == "E" and not given:  # E_{q(z) q(w)}
        for factor in reversed(script.args):
            node = Node("call", "", (head.but(head.args[0], factor), inside), node.at)
            inside = inside.but(node)
        return average(reader, node)
    if script.is_symbol("q", "Q") or script.kind == "_" and script.args[0].is_symbol("q"):
        script = _only_density(reader, script)
    if script.kind == "call":
        weight = weight_of(reader, script)
        weight = weight.of(weight.targets, weight.given + tuple(given))
        values = [item.args[1] for item in weight.targets]
        return kind(weight, *map(reader.binding(*values).term, nodes), style="subscript")
    bodies = [reader.definitions.applied(reader.term(body)) for body in nodes]
    # E[X Y | Y = y] is E[X y | Y = y].
    fixed = {_own(item): item.value for item in given if isinstance(item, Takes)}
    bodies = [substitute(body, fixed) for body in bodies]
    letter, values, given = _averaged(reader, script, Group(*bodies), given)
    targets = [Takes(random_variable(reader, value), value) for value in values]
    for value in values:
        name, glossary = base_of(value).head, reader.glossary
        coefficient = len(values) > 1 and name in COEFFICIENTS and name not in glossary.subjects
        if coefficient or name in glossary.guessed:
            reader.note("{0} is read as random", base_of(value))
    for value in free_values(Group(*bodies)) if reader.glossary.constants else ():
        if base_of(value).head in reader.glossary.constants:
            reader.note("{0} is read as a constant", base_of(value))
    if not values and any(body.symbols for body in bodies):
        reader.note("nothing in {0} is read as random", tuple(bodies))
    weight = Density(letter, Group(*targets), Group(*given))
    return kind(weight, *bodies, style="" if script is NOTHING else "subscript")


@reads("SD()", "Corr()")
def standardized(reader: Reader, node: Node) -> Term:
    """The standard deviation and the correlation, by their definitions."""
    head, inside = node.args
    bodies, *_ = [run for _, run in parts(inside, "|")]
    if head.args or len(bodies) != (1 if head.text == "SD" else 2):
        raise reader.beyond("write SD(X) or Corr(X, Y)", node)

    def moment(name: str, *terms: Node) -> Term:
        rest = inside.args[len(bodies) :]
        signs = "," * (len(terms) - 1) + inside.text[len(bodies) - 1 :]
        brackets = inside.but(*terms, *rest, text=signs)
        return average(reader, node.but(head.but(text=name), brackets))

    spreads = [Power(moment("Var", body), HALF, style="root") for body in bodies]
    return spreads[0] if head.text == "SD" else moment("Cov", *bodies) / times(*spreads)


def _drawn(reader: Reader, script: Node) -> Node:
    """The density of x ~ p(x), x ~ p, or the product for several such."""
    if script.text in ("~,~", "~,~,~") and all(law.kind == "call" for law in script.args[1::2]):
        return Node("row", "", script.args[1::2], script.at)
    if script.text.lstrip(",") != "~":
        raise reader.beyond("write the subscript as x \\sim p(x)", script)
    *values, law = script.args
    if law.kind == "call":
        return law
    if root(law).kind != "symbol":
        raise reader.beyond("write the subscript as x \\sim p(x)", script)
    if not root(law).is_symbol("p", "P", "q", "Q"):  # x ~ 𝒟 is x ~ p_𝒟(x)
        reader.guess("write the subscript as x \\sim p(x)", script)
        law = Node(
            "_",
            "",
            (Node("symbol", "p", (), law.at), law.but(kind="word", text=law.label or "")),
            law.at,
        )
    uses = [use for use in reader.glossary.weights if root(use.args[0]).text == law.text]
    if law.text in "qQ" and uses:
        return law
    return Node("call", "", (law, Node("(", script.text[:-1], (*values,), law.at)), law.at)


def _only_density(reader: Reader, letter: Node) -> Node:
    """The q(z | x) that a bare q stands for, if the problem has one."""
    name = root(letter).text
    uses = [node for node in reader.glossary.weights if root(node.args[0]).text == name]
    if len({reader.elsewhere(node) for node in uses}) > 1:
        raise reader.beyond(f"which density is this? Write it out, as in {name}(z)", letter)
    return uses[0] if uses else letter


def _own(item: Takes) -> Term:
    """The symbol that stands for a variable inside an average."""
    variable = item.variable
    if item.style != "equation":
        return item.value
    symbol = Variable(base_of(variable).head)
    return variable.with_args(symbol, *variable.args[1:]) if variable.args else symbol


def _averaged(
    reader: Reader, script: Node, body: Term, given: list[Term]
) -> tuple[str, list[Term], list[Term]]:
    """The distribution, the values averaged over and the conditions, from E, E_q, E_X or E_θ."""
    letter = "p"
    if root(script).is_symbol("p", "q", "P", "Q"):
        letter = root(script).text.lower()
        if script.kind == "_" and root(script.args[1]).kind != "symbol":
            given = [*given, label_of(reader, script.args[1]).with_style("subscript")]
        elif script.kind == "_":
            given = given + [
                item.with_style("subscript") for item in items(reader, [script.args[1]])
            ]
    elif script is not NOTHING:
        if script.text in GREEK and script.text not in reader.glossary.random:  # E_θ[X]
            return _averaged(reader, NOTHING, body, given + items(reader, [script]))
        if (
            script.kind == "number"
            or script.is_symbol(*"ijkt")
            and Variable(script.text) not in body.symbols
        ):
            return _averaged(reader, NOTHING, body, [*given, label_of(reader, script)])
        named = density_of(reader, script if script.kind == "list" else _alone(script))
        values = [item.value for item in named.targets if isinstance(item, Takes)]
        if len(values) < len(named.targets):
            raise reader.beyond("the subscript of an average names variables or a density", script)
        if script.kind != "list" and body.symbols.isdisjoint(map(base_of, values)):
            raise reader.beyond("the subscript of an average names none of its symbols", script)
        others = {takes.value for takes in body.find(Takes)} - {*values}
        if others and script.kind != "list" and not given:
            reader.guess("say which density the average is under, as in E_{p(z \\mid x)}", script)
        reader.note("the average is read as over {0}", tuple(values))
        return letter, values, given + list(named.given)
    fixed = [item.value for item in given if isinstance(item, Takes)] + list(reader.bound)
    values = [
        value
        for value in free_values(body)
        if value not in fixed and is_random(reader, base_of(value))
    ]
    kept = reader.glossary.defined & reader.glossary.subjects - reader.glossary.random
    if any(base_of(value).head in kept and value not in fixed for value in free_values(body)):
        raise reader.beyond(
            "an average over a defined variable that is also a condition is not modelled", script
        )
    whole = [base_of(v) if base_of(v).head in reader.glossary.vectors else v for v in values]
    return letter, [value for value in dict.fromkeys(whole) if value not in fixed], given


def _alone(node: Node) -> Node:
    return Node("list", "", (node,), node.at)


def weight_of(reader: Reader, node: Node, away: bool = False) -> Density:
    found = (reader.elsewhere if away else reader.term)(node) if node.kind == "call" else None
    if not isinstance(found, Density) or not all(isinstance(t, Takes) for t in found.targets):
        raise reader.beyond("a density with its variables should stand here, as in q(z)", node)
    return found
