"""What authors leave unsaid: the range of a free index, the parents of a law, the size of I."""

from itertools import pairwise

from bayesteps.errors import TermError
from bayesteps.terms import (
    ONE,
    UNKNOWN,
    And,
    Block,
    Call,
    Counted,
    Definition,
    Density,
    Distributed,
    ForEach,
    Group,
    Law,
    Listed,
    Member,
    Message,
    Minus,
    Named,
    Optimum,
    Over,
    Plus,
    Power,
    Random,
    Relation,
    Space,
    State,
    Sum,
    Takes,
    Term,
    Times,
    Variable,
    base_of,
    conjuncts,
    own_value,
    variable_of,
)
from bayesteps.terms.builders import free_values
from bayesteps.terms.names import spelling

Shape = tuple[Term | None, Term | None]  # rows and columns; None where there is just one
Shapes = dict[Term, Shape]

_OF_VECTORS = ("Categorical", "Multinomial", "Dirichlet")
_ORDERS = ("<", "≤", ">", "≥")


def completed(
    claims: list[Term], assumptions: list[Term], known: list[Term], readings: list[Message]
) -> tuple[list[Term], list[Term]]:
    calls = Group(*[s for s in claims + assumptions if Call in s.kinds]).find(Call)
    runs = [call.args[0] for call in calls if call.head == "diag" and type(call.args[0]) is Block]
    meant: dict[Term, Term] = {Call("diag", run): Call("diag", run.args[0]) for run in runs}
    meant |= {bars: Call("det", *bars.args) for bars in _determinants(claims + assumptions)}
    if meant:
        claims, assumptions = ([_respelt(s, meant) for s in part] for part in (claims, assumptions))
        sizes = [Relation("∈", run.args[0], Space("reals", run.args[2])) for run in runs]
        assumptions = [*dict.fromkeys(assumptions + sizes)]
    assumptions = assumptions + _signed(claims + assumptions, readings)
    if not assumptions and not known:
        return claims, assumptions
    assumptions = assumptions + _lengths(claims + assumptions, known, readings)
    readings += _constant_bounds(claims, assumptions)
    if shapes := _declared(assumptions + known):
        claims = [_sized(claim, shapes) for claim in claims]
        assumptions = [_sized(statement, shapes) for statement in assumptions]
    assumptions = _with_ranges(claims, assumptions, readings)
    claims = [_confined(claim, claim, assumptions) for claim in claims]
    laws = [law for statement in assumptions for law in statement.find(Distributed)]
    lawful = {base_of(item.args[1]): item for law in laws for item in law.density.targets}
    return claims, [_with_parents(statement, lawful, readings) for statement in assumptions]


def _signed(problem: list[Term], readings: list[Message]) -> list[Term]:
    """A variable that is seen as +x or -x has just those two values."""
    uses = [takes for term in problem if State in term.kinds for takes in term.find(Takes)]
    signs = {t.variable: [State(sign + str(t.variable.head)) for sign in "+-"] for t in uses}
    signs = {t.variable: signs[t.variable] for t in uses if t.value in signs[t.variable]}
    readings += [Message("{0} is read as taking the values {1}", x, (*signs[x],)) for x in signs]
    return [Relation("∈", own_value(x).value, Listed(*signs[x])) for x in signs]


def _lengths(problem: list[Term], known: list[Term], readings: list[Message]) -> list[Term]:
    """Beside z ~ Categorical(π), the K of a sum over π_k or p(z = k) is the length of π."""
    laws = [n for term in problem for n in term.find(Distributed) if n.law.head in _OF_VECTORS]
    if not laws or _declared(problem + known):
        return []
    vectors = [n.law.args[-1] for n in laws if isinstance(n.law.args[-1], Variable)]
    related = {*vectors, *[base_of(n.density.targets[0].args[1]) for n in laws]}
    related -= {n.base for law in laws for n in law.density.walk() if isinstance(n, Member)}
    draws = {base_of(n.density.targets[0].args[0]) for n in laws}
    lasts = {
        series.last
        for term in problem
        for series in term.walk()
        if isinstance(series, Counted) and series.first == ONE and type(series.last) is Variable
        for n in series.body.walk()
        if isinstance(n, Member | Takes) and n.args[1] == series.index
        if (n.base in related if isinstance(n, Member) else base_of(n.variable) in draws)
    }
    if len(lasts) != 1 or not vectors:
        return []
    readings.append(Message("{0} is read as having {1} entries", vectors[0], *lasts))
    return [Relation("∈", vectors[0], Space("reals", *lasts))]


def _constant_bounds(claims: list[Term], assumptions: list[Term]) -> list[Message]:
    """The Y of X ≥ Y beside E[X] looks like a random variable, but nothing makes it one."""
    bounds = [fact for s in assumptions for fact in conjuncts(s) if fact.head in _ORDERS]
    if not bounds:
        return []
    variables = frozenset().union(*[term.find(Random) for term in claims + assumptions])
    return [
        Message("{0} is read as a constant", other)
        for fact in bounds
        for one, other in (fact.args, fact.args[::-1])
        if isinstance(one, Variable) and isinstance(other, Variable)
        if one.name.isupper() and other.name.isupper()
        if variable_of(one) in variables and variable_of(other) not in variables
    ]


def _confined(term: Term, claim: Term, assumptions: list[Term]) -> Term:
    """Beside argmax_x of a plain formula, an assumed x > 0 can only be the range of x."""
    if Optimum not in term.kinds or any(Density in s.kinds for s in [claim, *assumptions]):
        return term
    if not isinstance(term, Optimum):
        return term.map(lambda part: _confined(part, claim, assumptions))
    unknowns = set(term.bound) - claim.symbols
    facts = [fact for statement in assumptions for fact in conjuncts(statement)]
    limits = [f for f in facts if f.head in _ORDERS and unknowns & f.symbols]
    return term.with_args(
        term.args[0], Group(*dict.fromkeys([*term.constraints, *limits])), term.body
    )


def _with_ranges(
    claims: list[Term], assumptions: list[Term], readings: list[Message]
) -> list[Term]:
    """c_i > 0 beside i = 1, …, n holds for each i, unless the problem is about one i."""
    loose = [_free_indices(statement) for statement in assumptions]
    if not any(loose):
        return assumptions
    about_one = [*claims, *[s for s in assumptions if Member not in s.kinds]]
    particular = frozenset().union(*[term.symbols for term in about_one])
    nodes = [node for term in assumptions + claims for node in term.walk()]
    ranged = sorted(
        (n for n in nodes if isinstance(n, Counted)), key=lambda n: type(n) is not ForEach
    )
    found: list[Term] = []
    for statement, indices in zip(assumptions, loose, strict=True):
        for index, base in indices.items():
            options = [node for node in ranged if node.index == index]
            options += [n for n in nodes if isinstance(n, Block) and n.base == base]
            options += [n for n in ranged if _free_indices(n.body).get(n.index) == base]
            options = [n for n in options if index not in n.first.symbols | n.last.symbols]
            if options and index not in particular:
                first, last = options[0].first, options[0].last
                readings.append(
                    Message(
                        "{0} is read as holding for {1} from {2} to {3}",
                        statement,
                        index,
                        first,
                        last,
                    )
                )
                statement = ForEach(index, first, last, statement)
        found.append(statement)
    return found


def _free_indices(statement: Term) -> dict[Term, Term]:
    """Each free symbol that numbers a member, with the sequence."""
    if Member not in statement.kinds or Definition in statement.kinds:
        return {}
    plain = [member for member in statement.find(Member) if member.index in statement.symbols]
    return {member.index: member.base for member in reversed(plain)}


def _with_parents(statement: Term, lawful: dict[Term, Term], readings: list[Message]) -> Term:
    """x ~ N(μ, 1) beside a law for μ is x | μ ~ N(μ, 1)."""
    if isinstance(statement, ForEach | And):
        return statement.map(lambda arg: _with_parents(arg, lawful, readings))
    if not isinstance(statement, Distributed):
        return statement
    density = statement.density
    listed = {base_of(item.args[1]) for item in density.given if isinstance(item, Takes)}
    missing: list[Term] = []
    for value in free_values(statement.law):
        if (base := base_of(value)) in lawful and base not in listed:
            variable = base_of(lawful[base].args[0])
            whole = value.with_args(variable, *value.args[1:]) if value.args else variable
            missing += [Takes(whole, value)] * (Takes(whole, value) not in density.targets)
    if not missing:
        return statement
    full = Distributed(density.of(density.targets, (*density.given, *missing)), statement.law)
    readings.append(Message("{0} is read as {1}", statement, full))
    return full


def _determinants(statements: list[Term]) -> set[Term]:
    """The bars around a matrix that was not declared: |𝐀|, |2πΣ|, and |S| beside xᵀ S⁻¹."""
    problem = Group(*[s for s in statements if Call in s.kinds])
    if not (bars := [call for call in problem.find(Call) if call.head == "abs"]):
        return set()
    pairs = [pair for word in problem.find(Times) for pair in pairwise(word.args)]
    inverted = {b.base for a, b in pairs if a.head == "transpose" and isinstance(b, Power)}
    scaled = {part for call in bars for part in call.args[0].args}  # |Σ| alone may be a count
    declared = _declared(statements)

    def is_matrix(term: Term) -> bool:
        match term:
            case Variable() | Member() if name := spelling(base_of(term).head):
                bold = "bold" in name.accents and name.letter not in "XYZ"
                marked = bold or name.letter == "Sigma" and term in scaled
                meant = term in inverted or marked and _any_member(term) not in declared
                return meant and name.letter[0].isupper()
            case Minus() | Power() | Over() | Call("transpose", _):
                return is_matrix(term.args[0])
            case Plus():
                return any(map(is_matrix, term.args))
            case Times(args=(*leading, last)):
                rows = [arg for arg in leading if arg.head == "transpose" and not is_matrix(arg)]
                return is_matrix(last) and not rows
        return False

    return {call for call in bars if is_matrix(call.args[0])}


def _respelt(term: Term, meant: dict[Term, Term]) -> Term:
    return meant[term] if term in meant else term.map(lambda arg: _respelt(arg, meant))


def _declared(statements: list[Term]) -> Shapes:
    shapes: Shapes = {}
    for node in (node for s in statements if Space in s.kinds for node in s.walk()):
        match node:
            case Relation("∈", left, Space(_, (rows, *columns))):
                shapes[_any_member(left)] = rows, columns[0] if columns else None
    return shapes


def _shape(term: Term, shapes: Shapes) -> Shape | None:
    """The shape of a term, or None for a number or where it is not known."""
    match term:
        case Variable() | Member():
            return shapes.get(_any_member(term))
        case Call("identity", (size,)):
            return None if size == UNKNOWN else (size, size)
        case Call("transpose", (inner,)):
            found = _shape(inner, shapes)
            return found and (found[1], found[0])
        case Named() | Sum():
            return _shape(term.args[-1], shapes)
        case Minus() | Power() | Over():
            return _shape(term.args[0], shapes)
        case Plus() | Times():
            found = [shape for arg in term.args if (shape := _shape(arg, shapes))]
            if not found or isinstance(term, Plus):
                return found[0] if found else None
            whole = found[0][0], found[-1][1]
            return None if whole == (None, None) else whole
    return None


def _any_member(term: Term) -> Term:
    return Member(term.base, UNKNOWN) if isinstance(term, Member) else term


def _sized(term: Term, shapes: Shapes, size: Term | None = None) -> Term:
    """The term with each I given its size, and with |A| of a matrix as its determinant."""
    if Call not in term.kinds:
        return term
    if term == Call("identity", UNKNOWN):
        sizes = {side for shape in shapes.values() for side in shape} - {None}
        if size is None and len(sizes) != 1:
            raise TermError("the size of the identity matrix is not clear; write it as in I_d")
        return Call("identity", sizes.pop() if size is None else size)
    if isinstance(term, Plus | Law | Relation):
        found = [shape[0] for arg in term.args if (shape := _shape(arg, shapes))]
        size = found[0] if found else size
    elif isinstance(term, Distributed):
        size = shapes.get(_any_member(term.density.targets[0].args[1]), (None,))[0]
    term = term.map(lambda arg: _sized(arg, shapes, size))
    if isinstance(term, Call) and term.head == "abs":
        shape = _shape(term.args[0], shapes)
        return Call("det", *term.args) if shape and None not in shape else term
    return term
