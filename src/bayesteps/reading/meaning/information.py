"""Divergences, entropies and mutual information."""

from bayesteps.families import FAMILIES
from bayesteps.reading.grammar.syntax import Node, parts, root
from bayesteps.reading.meaning.averages import at_bar, weight_of
from bayesteps.reading.meaning.densities import items, stated_law
from bayesteps.reading.meaning.reader import Reader, reads
from bayesteps.reading.roles.glossary import family, split_law
from bayesteps.terms import (
    EULER,
    INFINITY,
    Call,
    Density,
    Divergence,
    Entropy,
    Expectation,
    Group,
    Information,
    Integral,
    LawDensity,
    Random,
    Sum,
    Takes,
    Term,
    Variable,
    fresh,
    own_value,
)

_ANY = Density("p", Group(own_value(Random("x"))), Group())


def _divergence(reader: Reader, node: Node) -> Term:
    inside = node.args[1]
    if inside.text not in ("‖", ",", "|"):
        raise reader.beyond("write a divergence as KL(q(z) \\| p(z))", inside)
    if all(side.is_symbol("p", "q", "P", "Q") for side in inside.args):
        return Divergence(*_unconditional(reader, inside))
    if all(side.kind in ("call", "row") and family(split_law(side)[0]) for side in inside.args):
        return _between_laws(reader, inside)
    weight = weight_of(reader, inside.args[0])
    values = [item.args[1] for item in weight.targets]
    return Divergence(weight, reader.binding(*values).term(inside.args[1]))


def _between_laws(reader: Reader, inside: Node) -> Term:
    """KL(N(m, v) ‖ N(0, 1)) is an integral of the two densities, and a sum for counts."""
    laws = [stated_law(reader, side) for side in inside.args]
    kinds = {FAMILIES[law.head].discrete for law in laws}
    if len(kinds) > 1 or any(FAMILIES[law.head].multivariate for law in laws):
        raise reader.beyond("write a divergence as KL(q(z) \\| p(z))", inside)
    if reader.glossary.arrays or reader.glossary.has_matrices:
        raise reader.beyond("write a divergence as KL(q(z) \\| p(z))", inside)
    value = fresh(
        Variable("t"), frozenset(Variable(x) for n in reader.glossary.statements for x in n.free)
    )
    first, second = (LawDensity(value, law) for law in laws)
    body = first * Call("log", first / second)
    return (
        Sum(value, 0, INFINITY, body) if kinds.pop() else Integral(value, -INFINITY, INFINITY, body)
    )


def _unconditional(reader: Reader, letters: Node) -> list[Density]:
    """The densities of KL(q ‖ p), where the problem leaves no choice of their arguments."""
    cause = "write the densities out, as in KL(q(z) \\| p(z \\mid x))"
    heads = [side.text.lower() for side in letters.args]
    seen = [weight_of(reader, node, away=True) for node in reader.glossary.weights] or [_ANY]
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


def _entropy(reader: Reader, node: Node) -> Term:
    nodes, given = at_bar(reader, node.args[1])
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
        weight = weight_of(reader, nodes[0])
        return Entropy(weight, weight, style="density")
    targets, (bare, fixed) = _variables(reader, nodes), _averaged_conditions(given)
    weight = Density("p", Group(*targets, *bare), Group(*fixed))
    return Entropy(weight, weight.of(targets, given))


def _information(reader: Reader, node: Node) -> Term:
    inside = node.args[1]
    runs = list(parts(inside.but(text=";") if inside.text == "," else inside, ";|"))
    if [before for before, _ in runs] not in (["", ";"], ["", ";", "|"]):
        raise reader.beyond("write information as I(X; Y) or I(X; Y \\mid Z)", inside)
    left, right = _variables(reader, runs[0][1]), _variables(reader, runs[1][1])
    given = items(reader, runs[2][1]) if len(runs) > 2 else []
    bare, fixed = _averaged_conditions(given)
    weight = Density("p", Group(*dict.fromkeys(left + right + bare)), Group(*fixed))
    return Information(weight, weight.of(left, given), weight.of(right, given))


@reads("KL()", "H()", "I()")
def in_units(reader: Reader, node: Node) -> Term:
    """Information is in the base of the logarithms beside it."""
    rule = {"KL": _divergence, "H": _entropy, "I": _information}[reader.glossary.role(node)]
    logs = [n for n in reader.glossary.nodes if n.kind == "function" and n.text in ("log", "ln")]
    bases = {reader.term(log.args[1]) if log.args[1:] else EULER for log in logs}
    if bases <= {EULER}:
        return rule(reader, node)
    cause = "information is modelled only with natural logarithms"
    if len(bases) > 1:
        raise reader.beyond(cause, node)
    reader.guess(cause, node)
    return rule(reader, node) / Call("log", *bases)
