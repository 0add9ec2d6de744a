"""One pass over a whole problem, to learn what its symbols are from how they are used."""

from collections.abc import Sequence

from bayesteps.families import FAMILIES
from bayesteps.reading.grammar.syntax import (
    NOTHING,
    Node,
    as_slice,
    bound_items,
    index_range,
    is_gap,
    is_named_set,
    is_set,
    items_of,
    parts,
    root,
    unwrapped,
)
from bayesteps.reading.roles.glossary import family, has_label, is_capital, letter, split_law
from bayesteps.reading.roles.uses import Uses
from bayesteps.terms.names import stem

_SERIES = frozenset([*"∑∏⋃⋂", "optimum"])
_SETS = frozenset("∩∪¬⋃⋂∅^")
_STATEMENTS = frozenset([*"~⊥≔", "kind", "clauses", "relation"])


class Survey(Uses):
    def visit(self, node: Node) -> None:
        kind = node.kind
        if kind in ("symbol", "word") or kind in "_^" and self.glossary.spelled(node):
            self.symbol(node)
        elif kind == "call":
            self.call(node)
        elif kind in _SETS and is_set(node):
            self.argument(node)
        elif not node.args:
            return
        elif kind in _SERIES:
            self.series(node)
        elif kind == "+" and node.args[0].text == "1" and node.args[1].kind == "-":  # 1 - π
            self.declared += [item for item in node.args[1].args if item.is_symbol("pi")]
            self.visit_all(node.args)
        elif kind == "^" and node.args[1].text == "⊤" and node.args[0].is_symbol("e", "pi"):
            self.declared.append(node.args[0])
            self.visit_all(node.args)
        elif kind in ("∫", "∂"):
            for symbol in bound_items(node.args[3 if kind == "∫" else 0]):
                self.binder(symbol)
            self.visit_all(node.args)
        elif kind in _STATEMENTS:
            self.statement(node)
        else:
            self.visit_all(node.args)

    def visit_all(self, nodes: Sequence[Node]) -> None:
        for node in self.with_dots(nodes) if len(nodes) > 2 else nodes:
            if node.kind == "symbol":
                self.letter(node)
            elif node.kind != "number":
                self.visit(node)

    def letter(self, node: Node) -> None:
        self.glossary.quantities.add(node.text)
        self.outside.add(node.text) if self.inside is None else self.inside.append(node)

    def symbol(self, node: Node, quantity: bool = True) -> None:
        if (found := self.glossary.spelled(node)) is None:
            return self.visit(node)
        if quantity:
            self.glossary.quantities.add(found.base)
        if self.inside is None:
            self.outside.add(found.base)
        else:
            self.inside.append(node)
        if script := found.script:
            self.scripted.append(node)
            base = stem(found.base)
            if not script.args:
                return self.glossary.from_zero.add(base) if script.text == "0" else None
            if script.kind in ("side", "-", "¬") or script.kind == "list" and ":" in script.text:
                self.sliced.add(base)
            if script.kind == "list" and script.text == ":":
                self.glossary.ranges.setdefault(base, (script.args[0], script.args[1]))
                self.limits.add(script.args[1].text)
            if items_of(script)[0].text == "0":
                self.glossary.from_zero.add(base)
            if script.kind == "_":  # π_{z_i}
                self.glossary.sequences.add(base)
            if script.kind != "row":
                inside, self.inside = self.inside, None
                self.visit_all(script.args if script.kind == "¬" else [script])
                self.inside = inside

    def argument(self, node: Node, bare: list[Node] | None = None, mass: bool = False) -> None:
        """An argument of a density, an item of an independence, or an event."""
        node = as_slice(unwrapped(node)) if node.args else node
        self.square(node)
        if node.kind == "^" and not (is_set(node) or self.glossary.spelled(node)):
            found, mark = self.glossary.spelled(node.args[0]), node.args[1]
            if found and (mark.kind == "symbol" or mark.text == "0"):
                self.glossary.marked.add((found.name, mark.text))
        if self.glossary.spelled(node):
            self.symbol(node, quantity=False)
            bare.append(node) if bare is not None else None
            name = root(node).text
            if mass or name[1:] == "bar":
                self.eventful.add(name[0])
            if node.kind == "_" and is_gap(node.args[1]):
                self.gapped.add(name)
        elif node.kind in ("⋃", "⋂"):
            self.series(node)
        elif node.kind == "^" and is_set(node):
            self.argument(node.args[0], mass=True)
        elif node.kind in ("∩", "∪", "¬", "row", "(", "list", "\\{"):
            if node.text == "neg" and node.args[0].kind == "symbol":
                self.glossary.propositions.add(node.args[0].text)
            for item in self.with_dots(node.args):
                self.argument(item, bare, mass or node.kind in "∪¬")
        elif node.kind == "relation":
            self.event(node, mass)
        elif node.kind == "call" and is_set(unwrapped(node.args[1])):
            self.argument(node.but(kind="row"))
        elif node.kind != "∅":
            self.visit(node)

    def event(self, relation: Node, mass: bool) -> None:
        left, right = relation.args[:2]
        if relation.text in "∈∉" and is_named_set(right):
            self.symbol(right, quantity=False) if right.kind == "_" else None
            relation = relation.but(left)
        self.square(left)
        compared = relation.args[1] if len(relation.args) == 3 else left
        if relation.text == "=" and (variable := self.glossary.spelled(left)):
            self.targets.append(left)
            self.subjects += [] if mass else [left]
            value = self.glossary.spelled(right)
            capital = is_capital(variable.name)
            if capital and value and value.script and stem(value.base) == variable.base.lower():
                self.stated_values.add(stem(value.base))
        elif self.glossary.spelled(compared) and len(relation.args) == 3:
            self.treated.append(compared)
        self.treated += [n for side in relation.args for n in self.capitals(side)]
        sides = [side for side in relation.args if side.kind != "word" or side is left]
        self.compared += self.symbols_in(sides)

    def symbols_in(self, nodes: Sequence[Node]) -> list[Node]:
        """Survey the nodes, and return their symbols that stand outside any average."""
        outer, self.inside = self.inside, (found := [])
        self.visit_all(nodes)
        self.inside = outer
        if outer is None:
            self.outside.update(root(node).text for node in found)
        else:
            outer += found
        return found

    def density(self, listing: Node, mass: bool = False) -> list[Node]:
        """Survey the arguments, and return the variables before the bar."""
        runs = [[], []]
        for before, items in parts(listing, "|;"):
            for item in self.with_dots(items):
                self.argument(item, runs[bool(before)], mass and not before)
            self.fixed += items if before == ";" else []
        self.together.append(runs[0] + runs[1])
        self.subjects += runs[0] + runs[1]
        self.probable += runs[0] + runs[1]
        self.targets += runs[0]
        return runs[0]

    def call(self, node: Node) -> None:
        head, brackets = node.args
        role, script = self.glossary.role(node), head.args[1] if head.kind == "_" else NOTHING
        capitals = self.capitals(script) if script is not NOTHING else []
        if role == "cdf" or role == "density" and capitals and not has_label(node):
            self.treated += capitals
            self.glossary.quantities.update(root(capital).text for capital in capitals)
            for item in brackets.args:
                found = self.glossary.spelled(item)
                if (
                    found
                    and found.script
                    and any(c.is_symbol(found.base.upper()) for c in capitals)
                ):
                    self.stated_values.add(found.base)
            # The a of F_X(a) is a number, and no variable of its own.
            own = {root(capital).text.lower() for capital in capitals}
            numbers = [
                n
                for n in brackets.args[: len(capitals)]
                if n.kind == "symbol" and n.text.islower() and stem(n.text) not in own
            ]
            self.visit_all(numbers)
            self.density(brackets.but(*[NOTHING if n in numbers else n for n in brackets.args]))
        elif role in ("density", "likelihood"):
            self.density(brackets, mass=root(head).text in ("P", "Pr", "Pbold"))
            if role == "density":
                self.glossary.weights.append(node)
            else:
                self.glossary.quantities.update(root(item).text for item in brackets.args)
            if has_label(node):
                self.glossary.labelled = True
            elif script is not NOTHING and script.text != brackets.args[0].text:
                self.density(Node("list", ";", (NOTHING, script), 0))
        elif role in ("E", "Var", "Cov", "SD", "Corr", "H", "I", "KL"):
            self.average(role, script, brackets)
        elif role == "product":
            self.visit_all(node.args)
        elif role == "power" and head.args[1].kind == "number":
            self.visit(node.but(head.args[0], brackets))
        else:
            if role == "function" and head.kind == "_":
                self.symbol(head, quantity=False)
            for item in brackets.args if role == "function" else ():
                self.square(item) if brackets.text else None
            named = role == "function" and (
                head.kind == "word" or letter(head) in self.glossary.defined_functions
            )
            for item in self.with_dots(brackets.args):
                capital = named and is_capital(item.text.removesuffix("bar"))
                self.symbol(item, quantity=False) if capital else self.visit(item)

    def average(self, role: str, script: Node, brackets: Node) -> None:
        outer, (_, bodies), *conditions = self.inside, *parts(brackets, "|")
        if script.kind == "list" and "~" not in script.text:
            self.density(script)
            self.glossary.quantities.update(root(item).text for item in script.args)
        elif script.kind in ("call", "list", "row"):
            self.visit_all(script.args if script.kind != "call" else [script])
            self.treated += self.capitals(script) if script.kind != "call" else []
        elif script is not NOTHING and not root(script).is_symbol("p", "q", "P", "Q"):
            self.treated += self.capitals(script)
            self.glossary.quantities.update(root(n).text for n in self.capitals(script))
        for body in bodies:
            self.inside = []
            self.visit(body)
            if role in ("H", "I") and body.kind != "call" and not body.is_symbol(*"pqPQ"):
                self.targets += self.inside
            elif role not in ("KL", "H") and script.kind not in ("call", "list", "row"):
                self.averaged.append(self.inside)
                self.alone += [body] * (self.inside == [body])
                self.treated += [n for n in self.inside if is_capital(root(n).text)]
        self.inside = []
        for _, items in conditions:
            given: list[Node] = []
            for item in self.with_dots(items):
                self.argument(item, given)
            self.subjects += given
            self.conditions += given
        self.inside = outer

    def series(self, node: Node) -> None:
        below, above, body = node.args
        self.all_series.append(node)
        self.visit(body) if node.kind not in "⋃⋂" else self.argument(body)
        counted = above is not NOTHING or node.kind == "optimum" and index_range(below) is not None
        for item in bound_items(below):
            uses = self.uses(item, body)
            if counted and (limits := index_range(below, above)) and uses:
                self.glossary.ranges.setdefault(item.text, limits[1:])
            if uses and item.text not in "xy" and not is_capital(item.text):
                if node.kind == "∑" and _only_index(item, uses, body):
                    self.sums.append((node, uses[0]))
                else:
                    self.index(item, uses)
            elif not counted:
                self.binder(item)
                found = self.glossary.spelled(item)
                if node.kind == "∑" and found and found.script and found.script.kind == "symbol":
                    self.summed_values.add(found.base)
        self.limits.update(limit.text for limit in above.walk())
        self.visit_all([below, above])

    def statement(self, node: Node) -> None:
        first, last = node.args[0], node.args[-1]
        match node.kind:
            case "~":
                self.law(first, last)
            case "⊥":
                bare: list[Node] = []
                for item in (item for side in node.args for item in self.with_dots(side.args)):
                    self.argument(item, bare)
                self.together.append(bare)
                self.independences.append(bare)
                self.several |= len(first.args) > 1 or len(node.args[1].args) > 1
                self.subjects += bare
                self.targets += bare
            case "≔":
                self.definition(first, last)
            case "kind":
                self.visit(first)
                self.treated.append(first)
                self.continuous += [first] * (node.text == "continuous")
            case "clauses":
                for clause in node.args[1:]:
                    if (found := index_range(clause)) and self.index_over(found[0], first):
                        self.glossary.ranges[found[0].text] = found[1:]
                        self.limits.add(found[2].text)
                        for base, script in self.indexed(first):
                            if script.is_symbol(found[0].text):
                                self.glossary.ranges.setdefault(base, found[1:])
                    elif clause.kind == "relation":
                        self.support(first, clause)
                self.visit_all(node.args)
            case _ if node.text in "⊂⊃" or node.text == "=" and any(map(is_set, node.args)):
                for side in node.args:
                    self.argument(side)
            case _:
                if node.text == "∈" and root(last).kind == "name":
                    self.declared.append(first)
                    self.vectors += [first] * (last.kind == "^" and last.args[1].kind != "row")
                if node.text in ("<<", "≤≤", "∈") and last.text in ("1", ","):  # 0 < π < 1
                    self.declared += [side for side in node.args if side.is_symbol("pi")]
                self.visit_all(node.args)

    def formula(self, assumption: Node) -> None:
        """A density that is given by a formula is a law."""
        main = assumption.args[0] if assumption.kind == "clauses" else assumption
        if main.kind != "relation" or main.text not in ("=", "∝"):
            return
        calls = [node for node in main.walk() if node.kind == "call" == main.args[0].kind]
        if [node for node in calls if self.glossary.role(node) == "density"] == [main.args[0]]:
            _, targets = parts(main.args[0].args[1], "|;")[0]
            varies = any(main.args[1].mentions(root(target).text) for target in targets)
            if root(main.args[0].args[0]).is_symbol("q", "Q"):  # beside X ~ …, of the same X
                named = {root(node).text.lower() for node in self.lawful}
                targets = [target for target in targets if root(target).text not in named]
            if varies or main is not assumption or main.text == "∝":
                self.lawful += [target for target in targets if target.kind != "relation"]

    def support(self, statement: Node, condition: Node) -> None:
        """p(x) = 2x, 0 < x < 1 makes x continuous."""
        density = statement.args[0] if statement.kind == "relation" else NOTHING
        if density.kind == "call" and root(density.args[0]).is_symbol("p", "f"):
            target = density.args[1].args[0]
            interval = condition.text[:1] in "<>" or len(condition.args) == 3
            if (interval or condition.args[1].text == "reals") and target.kind != "relation":
                self.continuous += [target] * condition.mentions(root(target).text)

    def law(self, density: Node, law: Node) -> None:
        if density.args[0].kind == "matrix":
            cells = [cell for row in density.args[0].args for cell in row.args]
            density = density.but(*cells, text="," * (len(cells) - 1))
        targets = self.density(density)
        self.lawful += targets
        self.treated += self.together[-1]
        self.glossary.quantities.update(root(target).text for target in targets)
        for given in self.together[-1][len(targets) :]:
            if given.kind == "symbol" and given.text not in "xy":  # x | z ~ N(μ_z, 1)
                self.index_over(given, law)
        head, brackets = split_law(law)
        if (name := family(head)) and not FAMILIES[name].discrete:
            self.continuous += targets
        elif name:  # Binomial(n, π)
            self.declared += [item for item in brackets.args if item.is_symbol("pi", "e")]
        if name == "Normal" and any(item.text in self.glossary.arrays for item in brackets.args):
            self.vectors += targets
        if name in ("Dirichlet", "Multinomial", "Categorical") and brackets.args:
            self.vectors += [brackets.args[-1], *(targets if name != "Categorical" else [])]
        self.fixed += self.symbols_in(brackets.args)

    def definition(self, name: Node, body: Node) -> None:
        self.square(name)
        head = name.args[0] if name.kind == "call" else name
        self.labels.append(head)
        indexed = name.kind == "call" and head.kind == "_" and head.args[1].kind == "symbol"
        if indexed and body.mentions(head.args[1].text):
            self.index_over(head.args[1], Node("list", "", (name, body), 0))
        if is_set(body) or unwrapped(body).kind == "relation":
            self.argument(name)
            self.argument(body)
        else:
            self.visit(name)
            self.meanings.append((head, self.symbols_in([body])))


def _only_index(index: Node, uses: list[Node], body: Node) -> bool:
    """Whether the index serves only to number one symbol, as in Σ_i x_i P(x_i)."""
    same = all(use.kind == "_" and use.args[1].kind == "symbol" for use in uses)
    bases = {use.args[0].text for use in uses}
    count = sum(node.is_symbol(index.text) for node in body.walk())
    return same and len(bases) == 1 and count == len(uses)
