"""Find the guards of a module, and compile it with a switch on each.

A guard is any of these. Switched off, it lets through what it would have stopped.

- The condition of a `require`, of a `case`, or of a comprehension.
- The condition under which a function raises, skips an item, or returns nothing (`False`, `None`).
- One conjunct of any `and`.
- A question to the scope, such as `positive(x, scope)`.
- A call of `require_…`, a premise's `.under(scope)`, or a `raise` with no condition of its own.
"""

import ast
from dataclasses import dataclass, field

QUESTIONS = {
    *("positive", "nonnegative", "nonzero", "is_integer", "has_mass", "holds", "shown"),
    *("identical", "agree", "free_of", "free_of_all", "at_most", "continuous"),
}
NOTHING = {"False", "None", "0", "()", "[]"}


@dataclass(eq=False)
class Guard:
    name: str  # file, function and text, which outlast a change of line numbers
    line: int
    off: bool = False
    fired: bool = False  # whether it has stopped something in the test that is running
    tests: list = field(default_factory=list)  # those in which it did

    def answer(self, value, harmless: bool):
        is_term = hasattr(value, "args")  # a statement has no truth value
        if is_term or bool(value) == harmless:
            return value
        self.fired = True
        return harmless if self.off else value

    def call(self, check, *args, **options):
        try:
            return check(*args, **options)
        except Exception:
            self.fired = True
            if not self.off:
                raise
            return getattr(getattr(check, "__self__", None), "statement", None)


def _is_switched(value) -> bool:
    if isinstance(value, ast.Call):
        return ast.unparse(value.func) in QUESTIONS
    return isinstance(value, ast.BoolOp) and isinstance(value.op, ast.And)


class Switches(ast.NodeTransformer):
    """The rewritten module finds its guards in the global `__guards__`."""

    def __init__(self, path: str) -> None:
        self.path, self.function, self.guards = path, "", []
        self.named: set[str] = set()

    def _switch(self, node, method: str, *args):
        text = " ".join(node.text.split())[:90]
        name = f"{self.path} {self.function}: {text}"
        name += "'" * sum(guard.name.rstrip("'") == name for guard in self.guards)
        self.guards.append(Guard(name, node.lineno))
        switch = ast.parse(f"__guards__[{len(self.guards) - 1}].{method}", mode="eval").body
        return ast.copy_location(ast.Call(switch, list(args), getattr(node, "options", [])), node)

    def _condition(self, node, harmless: bool):
        match node:
            case ast.UnaryOp(ast.Not(), operand):
                node.operand = self._condition(operand, not harmless)
                return node
            case ast.BoolOp(op, values) if isinstance(op, ast.And) == harmless:
                node.values = [self._condition(value, harmless) for value in values]
                return node
            case ast.Tuple() | ast.List():
                return self.generic_visit(node)  # the value of an `and`, not a test
            case ast.Name(name) if harmless and name in self.named:
                return node  # its parts are guards already
        node.text = ast.unparse(node)
        inner = self.generic_visit(node)
        return self._switch(node, "answer", inner, ast.Constant(harmless))

    def visit_FunctionDef(self, node):
        outer, self.function = self.function, self.function or node.name
        self.named = {
            ast.unparse(line.targets[0])
            for line in ast.walk(node)
            if isinstance(line, ast.Assign) and _is_switched(line.value)
        }
        self.generic_visit(node)
        self.function = outer
        return node

    def visit_BoolOp(self, node):
        if isinstance(node.op, ast.And):
            return self._condition(node, True)
        return self.generic_visit(node)

    def visit_Call(self, node):
        name, node.text = ast.unparse(node.func), ast.unparse(node)
        if name == "require" and len(node.args) > 1:  # a condition, and the words of a refusal
            node.args[0] = self._condition(node.args[0], True)
            return node
        if name in QUESTIONS:
            return self._condition(node, True)
        owner, _, method = name.rpartition(".")
        premise = method == "under" and self.path.startswith("kernel/") and owner != "scope"
        self.generic_visit(node)
        if premise or name.lstrip("_").startswith("require"):
            node.options = node.keywords
            return self._switch(node, "call", node.func, *node.args)
        return node

    def visit_If(self, node):
        match node.body:
            case [ast.Raise() | ast.Continue()]:
                pass
            case [ast.Return(value)] if value and ast.unparse(value) in NOTHING:
                pass
            case _:
                return self.generic_visit(node)
        node.test = self._condition(node.test, False)
        node.orelse = [self.visit(statement) for statement in node.orelse]
        return node

    def visit_IfExp(self, node):
        refuses = [ast.unparse(branch) in NOTHING for branch in (node.body, node.orelse)]
        if sum(refuses) != 1:
            return self.generic_visit(node)
        node.test = self._condition(node.test, refuses[1])
        node.body, node.orelse = self.visit(node.body), self.visit(node.orelse)
        return node

    def visit_Raise(self, node):
        node.text = ast.unparse(node)
        test = self._switch(node, "answer", ast.Constant(True), ast.Constant(False))
        return ast.copy_location(ast.If(test, [node], []), node)

    def visit_match_case(self, node):
        node.guard = node.guard and self._condition(node.guard, True)
        node.body = [self.visit(statement) for statement in node.body]
        return node

    def visit_comprehension(self, node):
        node.iter = self.visit(node.iter)
        node.ifs = [self._condition(test, True) for test in node.ifs]
        return node


def switched(source: str, filename: str, path: str):
    """The module's code, and its guards."""
    switches = Switches(path)
    tree = ast.fix_missing_locations(switches.visit(ast.parse(source)))
    return compile(tree, filename, "exec", dont_inherit=True), switches.guards
