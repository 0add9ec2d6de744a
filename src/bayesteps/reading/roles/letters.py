"""The first pass over a problem, which tells the letters that are functions from the factors."""

from bayesteps.reading.grammar.syntax import Node, root
from bayesteps.reading.roles.glossary import (
    Glossary,
    is_arithmetic,
    is_capital,
    is_inverse,
    is_word,
    letter,
)
from bayesteps.terms.names import GREEK, stem


def sort_letters(glossary: Glossary, statement: Node) -> None:
    plain, others = statement.letters = statement.letters or _letters(statement)
    glossary.plain |= plain
    for node in others:
        if node.kind == "call":
            _sort_call(glossary, *node.args)
        elif node.kind == "^" and (found := glossary.spelled(node)) and found.script:
            glossary.raised.add(stem(found.base))
            glossary.raised.update([root(node).text] if found.script.free else [])
        elif node.kind == "≔" and node.args[0].kind == "call":
            glossary.defined_functions |= {letter(node.args[0].args[0])} - {"p", "P", "q"}
        elif node.kind == "relation" and node.text == "∈" and node.args[1].kind == "^":
            glossary.arrays.add(root(node.args[0]).text)
        elif node.kind == "relation" and "=" in node.text:
            _density_by_equation(glossary, node)


def _letters(statement: Node) -> tuple[frozenset[str], list[Node]]:
    """The letters that stand without an argument, and the nodes that say more of a letter."""
    plain: set[str] = set()
    others: list[Node] = []
    heads: set[Node] = set()
    for node in statement.walk():
        kind = node.kind
        if kind in ("symbol", "word", "_", "^") and node not in heads:
            plain.add(letter(node) if node.args else node.text)
        if kind == "call":
            head, brackets = node.args
            if head.kind != "^" or not is_arithmetic(brackets) or is_inverse(head):
                heads.add(head)
        elif kind in "_^":
            heads.add(node.args[0])
            heads.update(node.args[1].args if kind == "_" and is_word(node.args[1]) else ())
        if kind in ("call", "≔", "relation") or kind == "^" and node.args[1].kind == "(":
            others.append(node)
    return frozenset(plain), others


def _sort_call(glossary: Glossary, head: Node, brackets: Node) -> None:
    key = letter(head)
    if head.kind != "^" and not is_arithmetic(brackets):
        glossary.functions.add(key)
    barred = "|" in brackets.text or ";" in brackets.text
    if key == "Pbold" and (barred or any(is_capital(root(n).text) for n in brackets.args)):
        glossary.densities[key] = ""
    if key == "f" and barred or key == "pi" and (barred or brackets.args[0].text in GREEK):
        glossary.densities.setdefault(key, "")


def _density_by_equation(glossary: Glossary, relation: Node) -> None:
    """f is the density of X in ∫ f(x) dx = P(a ≤ X ≤ b) and in f(x) = P(X = x)."""
    sides = [side.args[2] if side.kind == "∫" else side for side in relation.args]
    calls = {letter(side.args[0]): side.args[1] for side in sides if side.kind == "call"}
    event = calls.get("P") or calls.get("Pr")
    if "f" not in calls or event is None or event.text or event.args[0].kind != "relation":
        return
    capitals = {n.text for n in event.walk() if n.kind == "symbol" and is_capital(n.text)}
    integrated = any(side.kind == "∫" for side in relation.args)
    if len(capitals) == 1 and integrated != (event.args[0].text == "="):
        glossary.densities["f"] = capitals.pop()
