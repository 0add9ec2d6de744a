"""Expectations, variances, divergences, entropies and information."""

from bayesteps.reading.grammar.syntax import NOTHING, Node, parts, root
from bayesteps.reading.meaning.densities import density_of, items, label_of
from bayesteps.reading.meaning.events import is_random
from bayesteps.reading.meaning.reader import Reader, reads
from bayesteps.reading.meaning.symbols import random_variable
from bayesteps.reading.roles.glossary import COEFFICIENTS
from bayesteps.terms import (
    HALF,
    Call,
    Covariance,
    Density,
    Divergence,
    Entropy,
    Expectation,
    Group,
    Information,
    Power,
    Random,
    Takes,
    Term,
    Variable,
    Variance,
    base_of,
    own_value,
    substitute,
    times,
)
from bayesteps.terms.builders import free_values
from bayesteps.terms.names import GREEK

_AVERAGES = {"E": (Expectation, 1), "Var": (Variance, 1), "Cov": (Covariance, 2)}
_ANY = Density("p", Group(own_value(Random("x"))), Group())


def _split(reader: Reader, inside: Node) -> tuple[list[Node], list[Term]]:
    (_, bodies), *rest = parts(inside, "|")
    if len(rest) > 1:
        raise reader.error("there may be only one bar here", inside)
    return bodies, items(reader, rest[0][1]) if rest else []


@reads("E()", "Var()", "Cov()")
def average(reader: Reader, node: Node) -> Term:
    (head, inside), role = node.args, reader.glossary.role(node)
    kind, count = _AVERAGES[role]
    nodes, given = _split(reader, inside)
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
        weight = _density(reader, script)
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
    if len({reader.term(node) for node in uses}) > 1:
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
        reader.note("the average is read as over {0}", tuple(values))
        return letter, values, given + list(named.given)
    fixed = [item.value for item in given if isinstance(item, Takes)] + list(reader.bound)
    values = [
        value
        for value in free_values(body)
        if value not in fixed and is_random(reader, base_of(value))
    ]
    whole = [base_of(v) if base_of(v).head in reader.glossary.vectors else v for v in values]
    return letter, [value for value in dict.fromkeys(whole) if value not in fixed], given


def _alone(node: Node) -> Node:
    return Node("list", "", (node,), node.at)


def _density(reader: Reader, node: Node) -> Density:
    found = reader.term(node) if node.kind == "call" else None
    if not isinstance(found, Density) or not all(isinstance(t, Takes) for t in found.targets):
        raise reader.beyond("a density with its variables should stand here, as in q(z)", node)
    return found


@reads("KL()")
def divergence(reader: Reader, node: Node) -> Term:
    inside = node.args[1]
    if inside.text not in ("‖", ",", "|"):
        raise reader.beyond("write a divergence as KL(q(z) \\| p(z))", inside)
    if all(side.is_symbol("p", "q", "P", "Q") for side in inside.args):
        return Divergence(*_unconditional(reader, inside))
    weight = _density(reader, inside.args[0])
    values = [item.args[1] for item in weight.targets]
    return Divergence(weight, reader.binding(*values).term(inside.args[1]))


def _unconditional(reader: Reader, letters: Node) -> list[Density]:
    """The densities of KL(q ‖ p), where the problem leaves no choice of their arguments."""
    cause = "write the densities out, as in KL(q(z) \\| p(z \\mid x))"
    heads = [side.text.lower() for side in letters.args]
    seen = [_density(reader, node) for node in reader.glossary.weights] or [_ANY]
    if len({density.args for density in seen}) == 1:
        return [Density(head, *seen[0].args) for head in heads]
    reader.guess(cause, letters)
    targets = {density.targets for density in seen if density.head == heads[0]}
    found = [{d for d in seen if d.head == head and {d.targets} == targets} for head in heads]
    if any(len(choices) != 1 for choices in found):
        raise reader.beyond(cause, letters)
    densities = [choices.pop() for choices in found]
    reader.note("{0} is read as {1}", tuple(map(Variable, heads)), tuple(densities))
    return densities


def _variables(reader: Reader, nodes: list[Node]) -> list[Term]:
    found = items(reader, nodes)
    if not all(isinstance(item, Takes) and not item.style for item in found):
        raise reader.beyond("random variables should stand here", nodes[0])
    return found


def _averaged_conditions(given: list[Term]) -> tuple[list[Term], list[Term]]:
    """H(X | Y) averages over Y, and H(X | Y = y) does not."""
    bare: list[Term] = [item for item in given if isinstance(item, Takes) and not item.style]
    return bare, [item for item in given if item not in bare]


@reads("H()")
def entropy(reader: Reader, node: Node) -> Term:
    nodes, given = _split(reader, node.args[1])
    if (
        not given
        and len(nodes) < 3
        and all(n.is_symbol(*"pqPQ") for n in nodes)
        and not node.args[0].args
    ):
        weight, other, *_ = 2 * _unconditional(reader, node.args[1])
        if weight == other:
            return Entropy(weight, weight, style="density")
        return -Expectation(weight, Call("log", other), style="subscript")  # the cross-entropy
    if node.args[0].kind == "_" or any(root(n).is_symbol("p", "q") for n in nodes):
        raise reader.beyond("write an entropy as H(X), H(X \\mid Y) or H[q(z)]", node)
    if nodes[0].kind == "call" and len(node.args[1].args) == 1:
        weight = _density(reader, nodes[0])
        return Entropy(weight, weight, style="density")
    targets, (bare, fixed) = _variables(reader, nodes), _averaged_conditions(given)
    weight = Density("p", Group(*targets, *bare), Group(*fixed))
    return Entropy(weight, weight.of(targets, given))


@reads("I()")
def information(reader: Reader, node: Node) -> Term:
    inside = node.args[1]
    runs = list(parts(inside.but(text=";") if inside.text == "," else inside, ";|"))
    if [before for before, _ in runs] not in (["", ";"], ["", ";", "|"]):
        raise reader.beyond("write information as I(X; Y) or I(X; Y \\mid Z)", inside)
    left, right = _variables(reader, runs[0][1]), _variables(reader, runs[1][1])
    given = items(reader, runs[2][1]) if len(runs) > 2 else []
    bare, fixed = _averaged_conditions(given)
    weight = Density("p", Group(*dict.fromkeys(left + right + bare)), Group(*fixed))
    return Information(weight, weight.of(left, given), weight.of(right, given))
