"""Numbers, operations and functions."""

from fractions import Fraction

from bayesteps.errors import LimitError
from bayesteps.reading.grammar.syntax import Node, is_set, items_of, label, parts, root, unwrapped
from bayesteps.reading.meaning.reader import Reader, reads
from bayesteps.reading.meaning.symbols import quantity, symbols, with_dots
from bayesteps.reading.opaque import Unmodelled
from bayesteps.terms import (
    EULER,
    FUNCTIONS,
    HALF,
    INFINITY,
    ONE,
    ZERO,
    Apply,
    Block,
    Call,
    Extreme,
    Group,
    Matrix,
    Member,
    Minus,
    Number,
    Over,
    Plus,
    Power,
    Product,
    Statement,
    Sum,
    Takes,
    Term,
    Times,
    Variable,
    all_of,
    as_term,
    plus,
    times,
)

MAX_EXPONENT = 100_000
_DEFINED = {
    "logit": lambda x: Call("log", x / (1 - x)),
    "sigmoid": lambda x: 1 / (1 + Power(EULER, -x, style="exp")),
    "exp": lambda x: Power(EULER, x, style="exp"),
    "sqrt": lambda x: Power(x, HALF, style="root"),
    "ln": lambda x: Call("log", x, style="ln"),
}


@reads("number")
def number(reader: Reader, node: Node) -> Term:
    if node.text.isdigit():
        return Number(Fraction(int(node.text)))
    places = node.text.partition(".")[2]
    padded = places.isdigit() and places.endswith("0")
    return Number(Fraction(node.text), style=f"decimal:{len(places)}" if padded else "decimal")


@reads("%")
def percentage(reader: Reader, node: Node) -> Term:
    if not isinstance(found := reader.term(node.args[0]), Number):
        raise reader.error("% should follow a number", node)
    return Number(found.value / 100, style="decimal")


@reads("∞")
def infinity(reader: Reader, node: Node) -> Term:
    return INFINITY


def constant(term: Term) -> Fraction | None:
    """The value of a term that is made of numbers alone, if it is rational and of modest size."""
    if isinstance(term, Number):
        return term.value
    if not isinstance(term, Minus | Plus | Times | Over | Power) or Variable in term.kinds:
        return None
    values = [value for value in map(constant, term.args) if value is not None]
    if len(values) < len(term.args):
        return None
    first, last = values[0], values[-1]
    match term:
        case Minus():
            return -first
        case Plus():
            return sum(values, Fraction())
        case Over():
            return first / last if last else None
        case Power():
            bits = max(first.numerator.bit_length(), first.denominator.bit_length())
            if bits > 1 and abs(last) * bits > MAX_EXPONENT * 10:
                raise LimitError(f"the number {term} is too large")
            return first ** int(last) if last.denominator == 1 and first else None
    for value in values[1:]:
        first *= value
    return first


@reads("(", "[", "\\{", "list")
def brackets(reader: Reader, node: Node) -> Term:
    if not node.text:
        found = reader.read(node.args[0])
        iverson = node.kind == "[" and isinstance(found, Statement)
        return Call("indicator", found) if iverson else found
    if node.text.strip(",") or node.kind not in "([":
        if node.kind == "\\{":
            raise reader.beyond("sets are modelled only as the range of a symbol", node)
        raise reader.error("these brackets should follow a probability or a function", node)
    return Group(*map(reader.term, node.args))


@reads("+")
def addition(reader: Reader, node: Node) -> Term:
    def series(*args: Term) -> Term:
        return Sum(*args, style="dots")

    terms = with_dots(reader, node.args, lambda term: [reader.term(term)], series)
    return Plus(*terms) if len(terms) > 1 else terms[0]


@reads("-")
def negative(reader: Reader, node: Node) -> Term:
    return Minus(reader.term(node.args[0]))


@reads("/")
def quotient(reader: Reader, node: Node) -> Term:
    return Over(*map(reader.term, node.args), style=node.text)


def _factors(reader: Reader, node: Node) -> list[Node]:
    """The factors of a row. In a(b + c)^2, the power belongs to the brackets."""
    if node.kind == "row":
        return [found for factor in node.args for found in _factors(reader, factor)]
    if node.kind == "call" and reader.glossary.role(node) == "product":
        name = node.args[0]
        if name.is_symbol("f", "g", "h") and name.text in reader.glossary.functions:
            raise reader.beyond(f"{name.text} stands both with its argument and without", node)
        if name.kind == "symbol" and name.text != "pi" and name.text not in reader.glossary.plain:
            if name.text == "delta":
                raise reader.beyond("a delta function cannot be read", node)
            reader.note("{0} is read as a factor, and not as a function", Variable(name.text))
        return list(node.args)
    if node.kind in ("^", "!") and node.args[0].kind in ("call", "^", "!"):
        *before, last = _factors(reader, node.args[0])
        return [*before, node._replace(args=(last, *node.args[1:]))] if before else [node]
    return [node]


@reads("row", "product()")
def multiplication(reader: Reader, node: Node) -> Term:
    def series(*args: Term) -> Term:
        return Product(*args, style="dots")

    def read(factor: Node) -> list[Term]:
        term = reader.term(factor)
        return list(term.args) if factor.kind == "∏" and isinstance(term, Times) else [term]

    nodes = tuple(_factors(reader, node))
    words = [one for one in map(unwrapped, nodes) if one.kind == "word"]
    if not node.text and 0 < len(words) < len(nodes):
        raise reader.beyond(f'"{words[0].text}" may be a remark, and not a factor', words[0])
    factors = with_dots(reader, nodes, read, series)
    style = node.text if len(nodes) == len(node.args) else ""
    return Times(*factors, style=style) if len(factors) > 1 else factors[0]


@reads("!")
def factorial(reader: Reader, node: Node) -> Term:
    if len(_factors(reader, node)) > 1:
        return multiplication(reader, node)
    if node.args[0].kind == "!":
        raise reader.beyond("a double factorial cannot be read", node)
    return Call("factorial", reader.term(node.args[0]))


@reads("^")
def power(reader: Reader, node: Node) -> Term:
    glossary, (below, above) = reader.glossary, node.args
    if glossary.spelled(node):
        return quantity(reader, node)
    if len(_factors(reader, node)) > 1:
        return multiplication(reader, node)
    mean = below.kind == "call" and glossary.role(below) == "E" and below.args[1].kind == "("
    if mean and below.args[1].args[0].kind == "+":
        raise reader.beyond("a power may be inside or outside E; use square brackets", above)
    if _is_transpose(reader, below, above):
        if not glossary.arrays:
            reader.note("no shape is declared, so {0} is a number", reader.term(below))
        return Call("transpose", reader.term(below))
    if above.kind == "-" and _is_transpose(reader, below, above.args[0]):
        return Power(Call("transpose", reader.term(below)), -1)
    exponent = reader.term(above)
    if above.is_symbol("T") and not glossary.ranges:
        reader.note("no shape is declared, so {0} is read as a power", exponent)
    if (found := glossary.spelled(below)) and found.name in glossary.squares:
        square, value = Variable(found.name + "^2"), constant(exponent)
        if value is not None and value % 2 == 0:
            return Power(square, as_term(value / 2))
    term = Power(reader.term(below), exponent)
    if abs(constant(exponent) or 0) > MAX_EXPONENT:
        raise LimitError(f"an exponent may be at most {MAX_EXPONENT}")
    constant(term)
    return term


def _is_transpose(reader: Reader, below: Node, above: Node) -> bool:
    if above.kind == "mark":
        return above.text == "⊤" or above.text == "'" and bool(reader.glossary.arrays)
    if not above.is_symbol("T"):
        return False
    # Without arrays, or on a number where T is a length, it is a power.
    arrays = reader.glossary.arrays
    if any(node.kind == "symbol" and node.text.endswith(("bold", "vec")) for node in below.walk()):
        return True
    length = any(limits[1].mentions("T") for limits in reader.glossary.ranges.values())
    return bool(arrays) and (not length or any(map(below.mentions, arrays)))


@reads("reach")
def reach(reader: Reader, node: Node) -> Term:
    """Say how far an operator was taken to reach, where print leaves that open."""
    inner = node.args[0]
    term = reader.term(inner)
    if node.text == "/" and isinstance(term, Times):
        if inner.kind == "call" and reader.text[inner.args[1].at - 1].isspace():
            raise reader.beyond("a bracket after / may be above or below the line", inner.args[1])
        reader.note("all of {0} is read as the denominator", term)
    elif node.text in "∑∏":
        reader.note("{0} is read as ending there", term)
    elif node.text != "/" and (inner.kind != "row" or inner.args[0].kind != "number"):
        reader.note("all of {0} is read as inside the {1}", term, node.text)
    return term


@reads("function")
def function(reader: Reader, node: Node) -> Term:
    name, inside = node.text, node.args[0]
    if name in ("max", "min"):
        return _extreme(reader, node)
    if name not in _DEFINED and name not in FUNCTIONS:
        raise reader.beyond(f"{name} is not a known function", node)
    argument = reader.term(inside)
    if isinstance(argument, Group):
        raise reader.beyond(f"{name} takes one argument", inside)
    term = _DEFINED[name](argument) if name in _DEFINED else Call(name, argument)
    if len(node.args) == 1:
        return term
    other = reader.term(node.args[1])
    if name == "sqrt":
        return Power(argument, Over(ONE, other, style="slash"))
    if name != "log":
        raise reader.beyond(f"{name} takes no subscript", node.args[1])
    calls = reader.glossary.calls
    if other != EULER and any(reader.glossary.role(call) in ("H", "I", "KL") for call in calls):
        raise reader.beyond("information is modelled only with natural logarithms", node)
    return term if other == EULER else Over(term, Call("log", other))


def _extreme(reader: Reader, node: Node) -> Term:

    def series(*args: Term) -> Term:
        return Extreme(node.text, *args)

    terms = with_dots(reader, node.args[0].args, lambda item: [reader.term(item)], series)
    if node.args[0].text.strip(",") or len(node.args[0].args) < 2:
        raise reader.beyond(f"{node.text} takes a list, or a variable below it", node)
    return Call(node.text, *terms) if len(terms) > 1 else terms[0]


@reads("binomial")
def binomial(reader: Reader, node: Node) -> Term:
    term = Call("binomial", *map(reader.term, node.args))
    if node.text:
        reader.note("a column in brackets is read as {0}", term)
    return term


@reads("|", "‖")
def magnitude(reader: Reader, node: Node) -> Term:
    return Call("abs" if node.kind == "|" else "norm", reader.term(node.args[0]))


@reads("cases")
def cases(reader: Reader, node: Node) -> Term:
    """Each value times the indicator that its condition is the first to hold."""
    terms: list[Term] = []
    earlier: list[Term] = []
    for value, condition in zip(node.args[::2], node.args[1::2], strict=True):
        holds = [] if is_otherwise(condition) else [_indicator(reader, condition)]
        if (term := reader.term(value)) != ZERO:
            terms.append(times(term, *earlier, *holds))
        earlier.append(1 - times(*holds))
    return plus(*terms)


def is_otherwise(node: Node) -> bool:
    words = ("otherwise", "else", "elsewhere", "o.w", "その他", "それ以外")
    return (label(node) or "").lower().rstrip(".") in words


@reads("matrix")
def matrix(reader: Reader, node: Node) -> Term:
    return Matrix(*[Group(*map(reader.term, row.args)) for row in node.args])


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


@reads("indicator()", "indicator_")
def indicator(reader: Reader, node: Node) -> Term:
    inside = unwrapped(node.args[1])
    if node.kind == "call" and node.args[0].kind == "_":  # 1_{[a, b]}(x)
        inside = Node("relation", "∈", (inside, node.args[0].args[1]), node.at)
    return _indicator(reader, inside)


def _indicator(reader: Reader, condition: Node) -> Term:
    parts = condition.args if condition.kind == "∩" else items_of(condition)
    if any(part.kind != "relation" or any(map(is_set, part.args)) for part in parts):
        raise reader.beyond("only a condition such as x > 0 is modelled here", condition)
    found = [reader.statement(part) for part in parts]
    return Call("indicator", all_of(found))


@reads("function()")
def application(reader: Reader, node: Node) -> Term:
    head, inside = node.args
    if any(item.text == "=" for item in inside.args):
        inside = inside._replace(args=_stated_values(reader, node))
    runs = [arguments(reader, items) for _, items in parts(inside, "|;")]
    if len(runs) > 2 or inside.text.strip(",|;"):
        raise reader.beyond("a function takes its arguments with at most one bar", inside)
    style = "semicolon" if ";" in inside.text else ""
    term = Apply(symbols(reader, head)[0], Group(*runs[0]), Group(*sum(runs[1:], [])), style=style)
    if root(head).text not in {key.rstrip("_") for key in reader.glossary.defined_functions}:
        if root(head).kind == "word":
            raise reader.beyond(
                f"{root(head).text} is not a known function; define it with :=", head
            )
        reader.note("{0} is read as an arbitrary function", term.function)
    return term


def _stated_values(reader: Reader, call: Node) -> tuple[Node, ...]:
    """α(h = 1) is α(1), if α is always a function of h."""
    head, inside = call.args
    values = tuple(item.args[1] if item.text == "=" else item for item in inside.args)
    named = any(value.kind != "number" for value in values if value not in inside.args)
    if named or len(reader.glossary.signatures.get(label(head), ())) != 1:
        raise reader.beyond("a function of several different equations is not modelled", call)
    return values


def arguments(reader: Reader, items: list[Node]) -> list[Term]:
    def argument(item: Node) -> list[Term]:
        of_event = is_set(item) or reader.glossary.is_event(item)  # as in odds, O(A)
        return [reader.read(Node("event", "", (item,), item.at)) if of_event else reader.term(item)]

    return with_dots(reader, tuple(items), argument, as_block)


def as_block(index: Variable, first: Term, last: Term, body: Term) -> Term:
    """x_1, …, x_n as one block, and likewise X_1 = x_1, …, X_n = x_n."""
    if isinstance(body, Member) and body.index == index:
        return Block(body.base, first, last, style="dots")
    if isinstance(body, Takes):
        return body.with_args(*[as_block(index, first, last, arg) for arg in body.args])
    raise Unmodelled("dots in a list should stand between members of one sequence", "", 0)


@reads("power()")
def powered_function(reader: Reader, node: Node) -> Term:
    raise reader.beyond("write the power after the brackets, or give the inverse a name", node)
