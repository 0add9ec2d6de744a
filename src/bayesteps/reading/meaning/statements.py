"""Relations, independences, model statements, definitions, and the ranges that trail them."""

from bayesteps.families import FAMILIES
from bayesteps.reading.grammar.syntax import (
    Node,
    index_range,
    is_named_set,
    is_set,
    items_of,
    unwrapped,
)
from bayesteps.reading.meaning.arithmetic import constant
from bayesteps.reading.meaning.binders import bound_takes, is_everything
from bayesteps.reading.meaning.conditions import condition, is_otherwise, membership
from bayesteps.reading.meaning.densities import density_of, items, stated_law
from bayesteps.reading.meaning.events import event
from bayesteps.reading.meaning.reader import Reader, reads
from bayesteps.reading.meaning.symbols import random_variable, symbols
from bayesteps.reading.roles.glossary import family
from bayesteps.terms import (
    ZERO,
    And,
    Apply,
    Block,
    Definition,
    Density,
    Distributed,
    Event,
    Every,
    ForEach,
    Group,
    Implies,
    Independent,
    Indexed,
    Kind,
    Matrix,
    Member,
    Not,
    Or,
    Proportional,
    Relation,
    State,
    Takes,
    Term,
    Variable,
    Where,
    all_of,
    base_of,
    conjuncts,
    fresh,
    require_distinct,
)


@reads("relation")
def relation(reader: Reader, node: Node) -> Term:
    first, last = node.args[0], node.args[-1]
    if "→" in node.text or "←" in node.text:
        raise reader.beyond("arrows are modelled only in a graph that is assumed", node)
    if node.text in ("∈", "∉"):
        inside = membership(reader, reader.term(first), last)
        return inside if node.text == "∈" else Not(inside, style="neg")
    if node.text in ("⊂", "⊃") or node.text == "=" and any(map(is_set, node.args)):
        return _inclusion(reader, node)
    if reader.assumed and last.kind == "cases" and len(last.args) == 4 and len(node.text) == 1:
        value, holds, other, rest = last.args
        if first.kind == "call" and other.text == "0" and is_otherwise(rest):
            return Where(reader.read(node.but(first, value)), condition(reader, holds))
    law = last.kind == "call" and reader.glossary.role(last) == "law"
    bare = law and node.text in ("=", "∝") and not last.args[1].text.strip(",")
    bare = bare and len(last.args[1].args) <= len(FAMILIES[family(last.args[0]) or ""].parameters)
    if bare and isinstance(left := reader.term(first), Density):
        return Distributed(left, stated_law(reader, last))
    if reader.assumed and node.text == "=" and last.kind == "word" and first.kind != "call":
        return Relation("=", reader.term(first), State(last.text))
    sides = [reader.term(s.args[1] if s.kind == "varying" else s) for s in node.args]
    links: list[Term] = []
    for at, sign in enumerate(node.text):
        left, right, written = sides[at], sides[at + 1], node.args[at + 1]
        if sign in "∈∉⊂⊃":
            raise reader.beyond(f"{sign} cannot be part of a chain", written)
        if sign == "∝":
            named = items_of(written.args[0]) if written.kind == "varying" else ()
            values = [value for item in named for value in symbols(reader, item)]
            links.append(Proportional(left, right, Group(*values), style="subscript" * bool(named)))
            continue
        if reader.assumed and sign == "=":
            _require_probability(reader, left, right, written)
            _require_probability(reader, right, left, node.args[at])
        links.append(Relation("=" if sign == "≡" else sign, left, right))
    return all_of(links, "chain")


def _require_probability(reader: Reader, density: Term, number: Term, node: Node) -> None:
    if isinstance(density, Density) and (value := constant(number)) is not None:
        events = not any(isinstance(item, Takes) for item in density.targets)
        stated = all(item.style for item in density.targets) and density.style in ("P", "Pr")
        if value < 0 or value > 1 and (events or stated):
            raise reader.error("a probability lies between 0 and 1", node)


def _inclusion(reader: Reader, node: Node) -> Term:
    """A ⊂ B and A ∩ B = ∅ say, for probabilities, that some event has none."""
    if not reader.assumed:
        raise reader.beyond("a relation between events can be assumed, but not claimed", node)
    left, right = (event(reader, side) for side in node.args)
    pairs = {"⊂": [(left, right)], "⊃": [(right, left)], "=": [(left, right), (right, left)]}
    found: list[Term] = []
    for part, whole in pairs[node.text]:
        if part != Or() and (whole != And()):  # ∅ ⊂ A ⊂ Ω
            outside = [*conjuncts(part), *([Not(whole)] if whole != Or() else [])]
            group = Group(*outside, style="cap")
            found.append(Relation("=", Density("p", group, Group(), style="P"), ZERO))
    if not found:
        raise reader.error("this says nothing of any event", node)
    return all_of(found)


@reads("⊥")
def independence(reader: Reader, node: Node) -> Term:
    sides = [items(reader, list(side.args)) for side in node.args]
    bare = [[i.args[0] if type(i) is Takes and not i.style else i for i in side] for side in sides]
    if events := tuple(item for item in bare[2] if isinstance(base_of(item), Event)):
        reader.note("{0} is read as an event, so nothing is said given its complement", events)
    return Independent(node.text, *[Group(*side) for side in bare])


@reads("denial")
def denial(reader: Reader, node: Node) -> Term:
    return Not(reader.read(node.args[0]), style="neg")


@reads("~")
def distributed(reader: Reader, node: Node) -> Term:
    listing, written = node.args
    if reader.assumed and written.kind == "call" and written.args[0].is_symbol("p", "P"):
        named = reader.term(written)  # x ~ p(x) only names the density
        if isinstance(named, Density) and named.targets == density_of(reader, listing).targets:
            return Relation("=", named, named)
    if listing.args[0].kind in ("+", "-", "/"):
        raise reader.beyond("name what has this law, as in Z := X + Y", listing)
    law = stated_law(reader, written)
    joint = listing.args[0].kind in ("matrix", "(") or Matrix in law.kinds
    if (stack := listing.args[0]).kind == "matrix":
        cells = tuple(cell for row in stack.args for cell in row.args)
        listing = listing.but(Node("(", "," * (len(cells) - 1), cells, stack.at), *listing.args[1:])
    density = density_of(reader, listing)
    require_distinct(density.arguments)
    if not all(isinstance(item, Takes) and not item.style for item in density.targets):
        raise reader.beyond("a variable should stand before \\sim", listing)
    if joint:
        return Distributed(density, law)
    if len(density.targets) > 1:
        reader.note("{0} are read as independent, each with that law", density.targets)
    return all_of([_each(density, item, law) for item in density.targets])


def _each(density: Density, item: Term, law: Term) -> Term:
    """x_1, …, x_n ~ law is a statement about each member."""
    if not isinstance(block := item.args[1], Block):
        return Distributed(density.of([item], density.given), law)
    index = fresh(Variable("i"), density.symbols | law.symbols)
    member = Takes(*[Member(base_of(arg), index) for arg in item.args])
    return ForEach(index, block.first, block.last, _each(density, member, law))


@reads("≔")
def definition(reader: Reader, node: Node) -> Term:
    name, written = node.args
    if is_set(written) or written.kind in ("\\{", "(") and unwrapped(written).kind == "relation":
        return Definition(event(reader, name), event(reader, written))
    label = symbols(reader, name)[0] if reader.glossary.spelled(name) else reader.term(name)
    if isinstance(label, Density):
        return Relation("=", label, reader.term(written))
    if not isinstance(label, Variable | Member | Apply):
        raise reader.beyond("a symbol or a function should stand before :=", name)
    body = reader.term(written)
    own = label.function if isinstance(label, Apply) else label
    if isinstance(own, Member) and any(n.base == own.base and n != own for n in body.find(Member)):
        reader.guess("a recursion is not modelled as a definition; write it with =", node)
        return Relation("=", label, body)
    return Definition(label, body)


@reads("kind")
def kind(reader: Reader, node: Node) -> Term:
    return Kind(node.text, random_variable(reader, symbols(reader, node.args[0])[0]))


@reads("⇒", "⇔")
def implication(reader: Reader, node: Node) -> Term:
    left, right = map(reader.statement, node.args)
    forward = Implies(left, right)
    return forward if node.kind == "⇒" else And(forward, Implies(right, left))


@reads("clauses")
def clauses(reader: Reader, node: Node) -> Term:
    """A statement with what trails it: ranges, indices, quantifiers, and further statements."""
    main, *rest = sorted(node.args, key=lambda clause: clause.kind == "∀")
    if index_range(main) and rest and _indexes(reader, main, rest[-1]):  # ∀ i ∈ {1, …, n}: …
        main, rest = rest[-1], [*rest[:-1], main]
    statement = reader.statement(main)
    counted = [clause for clause in rest if _indexes(reader, clause, main)]
    conditions: list[Term] = []
    others: list[Term] = []
    for clause in rest:
        if clause.text == "∈" and is_named_set(clause.args[1]) and is_everything(*clause.args):
            continue  # x ∈ 𝒳 says nothing
        if clause.kind != "∀" and clause not in counted:
            found = reader.statement(clause)
            (conditions if _restricts(reader, found, statement) else others).append(found)
    if conditions:
        statement = Where(statement, all_of(conditions))
    statement = all_of([statement, *others])
    for clause in rest:
        if clause.kind == "∀":
            values = [value for item in clause.args for value in symbols(reader, item)]
            values = [value for value in values if value not in _indices(statement)]
            over = [bound_takes(reader, value, statement) for value in values]
            statement = Every(Group(*over), statement, style="said") if over else statement
        elif clause in counted and (limits := index_range(clause)):
            first, last = reader.term(limits[1]), reader.term(limits[2])
            statement = ForEach(Variable(limits[0].text), first, last, statement)
    return statement


def _indices(term: Term) -> set[Variable]:
    found = [node for node in term.walk() if isinstance(node, Indexed)]
    return {symbol for node in found for arg in node.args[1:] for symbol in arg.symbols}


def _indexes(reader: Reader, clause: Node, statement: Node) -> bool:
    """Whether the clause is the range of an index in the statement."""
    limits = index_range(clause)
    if limits is None or limits[0].kind != "symbol" or clause.text != "∈" and not reader.assumed:
        return False
    spelled = [reader.glossary.spelled(n) for n in statement.walk() if n.kind in ("_", "^")]
    return any(one and one.script and one.script.mentions(limits[0].text) for one in spelled)


def _restricts(reader: Reader, clause: Term, statement: Term) -> bool:
    """Whether a trailing clause is the statement's range, and not a statement beside it."""
    parts = conjuncts(clause)
    if not all(isinstance(part, Relation) for part in parts):
        return False
    if not reader.assumed:
        return any(part.head != "=" for part in parts)
    if Density in clause.kinds:
        return False
    of_indices = bool(clause.symbols) and clause.symbols <= _indices(statement)
    return of_indices or _bounds_value(clause, statement)


def _bounds_value(clause: Term, statement: Term) -> bool:
    """Whether the clause is about an argument of the density or function that is being given."""
    head = (
        statement.args[0] if isinstance(statement, Relation | Proportional | Definition) else ZERO
    )
    if isinstance(head, Density):
        return not clause.symbols.isdisjoint(
            {symbol for item in head.targets for symbol in item.symbols} - _indices(head)
        )
    return isinstance(head, Apply) and not clause.symbols.isdisjoint(head.args[1].symbols)
