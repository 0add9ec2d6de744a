"""The syntax of cases and matrices."""

from bayesteps.reading.grammar.clauses import statement_of
from bayesteps.reading.grammar.parser import CONSTRUCTS, Parser
from bayesteps.reading.grammar.syntax import Node, unwrapped
from bayesteps.reading.grammar.tokens import Token


def _cases(parser: Parser, token: Token) -> Node:
    """Values and their conditions, in turn."""
    cells: list[Node] = []
    outer, parser.closer = parser.closer, "end"
    while not parser.accept("end"):
        cells.append(parser.sum())
        while parser.next.kind in ",;:&":
            parser.take()
        conditions = [parser.item()]
        while parser.next.kind in ",.;&":
            if parser.take() and parser.next.kind not in ("\\\\", "end"):
                conditions.append(parser.item())
        cells.append(_condition(parser, conditions))
        if not parser.accept("\\\\") and parser.next.kind != "end":
            raise parser.error("these cases are never closed", token.at)
    if not cells:
        raise parser.error("there are no cases here", token.at)
    parser.closer = outer
    return Node("cases", "", (*cells,), token.at)


def _condition(parser: Parser, items: list[Node]) -> Node:
    """Conditions joined by commas, "and" or "or". They are no events, as they are under P."""
    node = unwrapped(items[0])
    if items[1:]:
        if node.kind != "relation":
            parser.beyond("a case with a list of conditions is not modelled")
            return node
        node = statement_of(Node("list", "," * len(items[1:]), (*items,), node.at), parser.text)
    if node.kind not in ("∩", "∪", "clauses"):
        return node
    parts = [_condition(parser, [part]) for part in node.args]
    return node.but(*parts, kind="either" if node.kind == "∪" else "both")


def _matrix(parser: Parser, token: Token) -> Node:
    if parser.tokens[parser.position - 1].text == "array":
        parser.skip_group()
    if token.text in ("cases", "dcases", "\\{"):
        return _cases(parser, token)
    if token.text not in ("pmatrix", "bmatrix", "matrix", "vmatrix", "array", "smallmatrix"):
        raise parser.error(f"the {token.text} environment cannot be read", token.at)
    rows: list[Node] = []
    while not parser.accept("end"):
        cells = [parser.sum()]
        while parser.accept("&"):
            cells.append(parser.sum())
        if rows and len(cells) != len(rows[0].args):
            raise parser.error("the rows of this matrix differ in length", cells[0].at)
        rows.append(Node("list", "", (*cells,), cells[0].at))
        if not parser.accept("\\\\") and parser.next.kind != "end":
            raise parser.error("this matrix is never closed", token.at)
    if not rows:
        raise parser.error("this matrix is empty", token.at)
    node = Node("matrix", token.text, (*rows,), token.at)
    return Node("function", "det", (node,), token.at) if token.text == "vmatrix" else node


CONSTRUCTS["begin"] = _matrix
