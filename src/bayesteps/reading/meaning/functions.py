"""Known functions, and those that are defined or arbitrary."""

from bayesteps.reading.grammar.syntax import Node, is_set, parts, root
from bayesteps.reading.meaning.dots import as_block, with_dots
from bayesteps.reading.meaning.reader import Reader, reads
from bayesteps.reading.meaning.symbols import symbols
from bayesteps.reading.roles.glossary import is_inverse, letter
from bayesteps.terms import (
    EULER,
    FUNCTIONS,
    HALF,
    ONE,
    ZERO,
    Apply,
    Block,
    Call,
    Derivative,
    Extreme,
    Group,
    Matrix,
    Named,
    Number,
    Over,
    Power,
    Term,
    Variable,
    base_of,
    fresh,
)

_DEFINED = {
    "logit": lambda x: Call("log", x / (1 - x)),
    "sigmoid": lambda x: 1 / (1 + Power(EULER, -x, style="exp")),
    "exp": lambda x: Power(EULER, x, style="exp"),
    "sqrt": lambda x: Power(x, HALF, style="root"),
    "ln": lambda x: Call("log", x, style="ln"),
}
# These keep their names in print.
_NAMED = {
    "sinh": lambda x: (EULER**x - EULER**-x) / 2,
    "cosh": lambda x: (EULER**x + EULER**-x) / 2,
    "cot": lambda x: Call("cos", x) / Call("sin", x),
    "sec": lambda x: 1 / Call("cos", x),
    "csc": lambda x: 1 / Call("sin", x),
}


@reads("function")
def function(reader: Reader, node: Node) -> Term:
    name, inside = node.text, node.args[0]
    if name in ("max", "min"):
        return _extreme(reader, node)
    argument = reader.term(inside)
    if isinstance(argument, Group) and name == "diag":
        return _diagonal(reader, argument.args, inside)
    if isinstance(argument, Group):
        raise reader.beyond(f"{name} takes one argument", inside)
    if name in _DEFINED or name in FUNCTIONS:
        term = _DEFINED[name](argument) if name in _DEFINED else Call(name, argument)
    else:
        term = Apply(Variable(name), Group(argument), Group())
        if name in _NAMED:
            term = Named(term, _NAMED[name](argument))
        else:
            reader.guess(f"{name} is not a known function", node)
    if len(node.args) == 1:
        return term
    other = reader.term(node.args[1])
    if name == "sqrt":
        return Power(argument, Over(ONE, other, style="slash"))
    if name != "log":
        raise reader.beyond(f"{name} takes no subscript", node.args[1])
    return term if other == EULER else Over(term, Call("log", other))


def _diagonal(reader: Reader, entries: tuple[Term, ...], node: Node) -> Term:
    """diag(a, b), or diag(λ_1, …, λ_d), which `completion` makes that of a vector λ."""
    if not any(isinstance(entry, Block) for entry in entries):
        rows = range(len(entries))
        return Matrix(*[Group(*[entries[i] if i == j else ZERO for j in rows]) for i in rows])
    if entries[1:] or entries[0].args[1] != ONE:
        raise reader.beyond("diag takes a vector, or its entries from the first", node)
    return Call("diag", *entries)


def _extreme(reader: Reader, node: Node) -> Term:
    def series(*args: Term) -> Term:
        return Extreme(node.text, *args)

    terms = with_dots(reader, node.args[0].args, lambda item: [reader.term(item)], series)
    if node.args[0].text.strip(",") or len(node.args[0].args) < 2:
        raise reader.beyond(f"{node.text} takes a list, or a variable below it", node)
    return Call(node.text, *terms) if len(terms) > 1 else terms[0]


@reads("gamma()", "digamma()", "Phi()", "beta()", "multigamma()", "besseli()", "binomial()")
def special(reader: Reader, node: Node) -> Term:
    (head, inside), name = node.args, reader.glossary.role(node)
    arguments = [*head.args[1:], *inside.args]
    if len(arguments) != FUNCTIONS[name] or inside.text.strip(","):
        raise reader.beyond(f"this function takes {FUNCTIONS[name]} arguments", node)
    return Call(name, *map(reader.term, arguments))


@reads("name")
def bare_name(reader: Reader, node: Node) -> Term:
    if node.text == "B":
        return Variable("B")
    raise reader.beyond("brackets should follow this", node)


@reads("function()", "value()")
def application(reader: Reader, node: Node) -> Term:
    glossary, (head, inside) = reader.glossary, node.args
    function = symbols(reader, head)[0]
    if any(item.text == "=" for item in inside.args):
        function, inside = _at_stated_values(reader, function, node)
    runs = [arguments(reader, items) for _, items in parts(inside, "|;")]
    if len(runs) > 2 or inside.text.strip(",|;"):
        raise reader.beyond("a function takes its arguments with at most one bar", inside)
    style = "semicolon" if ";" in inside.text else ""
    term = Apply(function, Group(*runs[0]), Group(*sum(runs[1:], [])), style=style)
    name, defined = root(head).text, {key.rstrip("_") for key in glossary.defined_functions}
    if name in defined:
        return term
    if name.rstrip("'") in defined and len(runs[0]) == 1:
        return _derived(reader, term)
    if root(head).kind == "word":
        reader.guess(f"{name} is not a known function; define it with :=", head)
    elif name.endswith("'") and inside.args[0].kind != "_":
        reader.guess("a prime is a derivative only of a function that is defined with :=", head)
    elif glossary.role(node) == "value":
        reader.guess(f"{function} may be a function or a factor", head)
    reader.note("{0} is read as an arbitrary function", function)
    return term


def _derived(reader: Reader, term: Apply) -> Term:
    """f'(a) is the derivative of f at a."""
    function, (point,), given = term.function, term.args[1].args, term.args[2]
    name = base_of(function).head
    plain = Variable(name.rstrip("'"))
    plain = function.with_args(plain, *function.args[1:]) if function.args else plain
    own = isinstance(point, Variable) and point not in given.symbols | function.symbols
    symbol = point if isinstance(point, Variable) and own else fresh(Variable("t"), term.symbols)
    body = term.with_args(plain, Group(symbol), given)
    for _ in range(name.count("'") - 1):
        body = Derivative(symbol, symbol, body, style="d")
    reader.note("{0} is read as {1}", term, found := Derivative(symbol, point, body, style="d"))
    return found


def _at_stated_values(reader: Reader, function: Term, call: Node) -> tuple[Term, Node]:
    """α(h = 1) is α(1), if α is always a function of h. Otherwise it is α_h(1)."""
    head, inside = call.args
    values = inside.but(*[item.args[1] if item.text == "=" else item for item in inside.args])
    numbers = all(value.kind == "number" for value in values.args if value not in inside.args)
    if numbers and len(reader.glossary.signatures.get(head.label, ())) == 1:
        return function, values
    cause = "a function of several different equations is not modelled"
    names = [item.args[0].label or "" for item in inside.args if item.text == "="]
    binds = any(
        name in Group(*reader.bound).symbols
        for item in inside.args
        if item.text == "="
        for name in map(Variable, item.args[0].free)
    )
    if (
        function.args
        or binds
        or not all(names)
        or letter(head) in reader.glossary.defined_functions
    ):
        raise reader.beyond(cause, call)
    reader.guess(cause, call)
    return Variable(f"{function.head}_{','.join(names)}"), values


def arguments(reader: Reader, items: list[Node]) -> list[Term]:
    def argument(item: Node) -> list[Term]:
        of_event = is_set(item) or reader.glossary.is_event(item)  # as in odds, O(A)
        return [reader.read(Node("event", "", (item,), item.at)) if of_event else reader.term(item)]

    return with_dots(reader, items, argument, as_block)


@reads("power()")
def powered_function(reader: Reader, node: Node) -> Term:
    """f²(x) is the square of f(x), and f⁻¹ is another function."""
    (head, inside), cause = (
        node.args,
        "write the power after the brackets, or give the inverse a name",
    )
    name, exponent = head.args
    if exponent.text == "2":
        return Power(reader.term(node.but(name, inside)), Number(2))
    function = symbols(reader, name)[0]
    if not is_inverse(head) or function.args or inside.text:
        raise reader.beyond(cause, node)
    reader.guess(cause, node)
    inverse = Variable(function.head + "^-1")
    reader.note("{0} is read as an arbitrary function", inverse)
    return Apply(inverse, Group(reader.term(inside)), Group())
