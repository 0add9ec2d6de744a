"""What is assumed of the distribution, sorted by what it is about."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from functools import wraps
from threading import get_ident
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar

from bayesteps.assumptions.definedness import defined
from bayesteps.terms import (
    ZERO,
    Average,
    Binder,
    Block,
    Definition,
    Density,
    Distributed,
    Entropy,
    Every,
    ForEach,
    Group,
    Independent,
    Integral,
    Kind,
    Member,
    Product,
    Proportional,
    Random,
    Relation,
    Takes,
    Term,
    Total,
    Variable,
    Where,
    base_of,
    conjuncts,
    variable_of,
)
from bayesteps.terms.names import is_value_name
from bayesteps.terms.term import cached_property


class Memory:
    """What was worked out. Each thread has its own, as that includes solvers in mid-question."""

    def __init__(self) -> None:
        self._memos: defaultdict[int, dict[Hashable, Any]] = defaultdict(dict)

    @property
    def memo(self) -> dict[Hashable, Any]:
        return self._memos[get_ident()]


class Assumptions(Memory):
    """Statements sorted into laws, constraints on the distribution, and facts about symbols.

    `implied` holds what the notation of the problem says without a statement, such as that a
    variable under a Σ is discrete. `claims` are not assumed, but say what is a random variable.
    """

    def __init__(
        self,
        statements: Iterable[Term] = (),
        implied: Iterable[Term] = (),
        claims: Iterable[Term] = (),
    ) -> None:
        self.statements, self.claims = tuple(statements), tuple(claims)
        self.implied = tuple(implied)
        super().__init__()
        sorts: defaultdict[object, list[Term]] = defaultdict(list)
        for statement in self.statements + self.implied:
            for part in conjuncts(statement):
                sorts[_sort(part)].append(part)
        self.definitions, self.kinds = tuple(sorts[Definition]), tuple(sorts[Kind])
        self.laws, self.independences = tuple(sorts[Distributed]), tuple(sorts[Independent])
        self.constraints, self.facts = tuple(map(_closed, sorts[Density])), tuple(sorts[Relation])

    def __reduce__(self) -> tuple[Any, ...]:
        return Assumptions, (self.statements, self.implied, self.claims)

    @cached_property
    def variables(self) -> frozenset[Term]:
        """The random variables of the problem. A sequence counts as one."""
        return frozenset().union(*[term.find(Random) for term in self.statements + self.claims])

    @cached_property
    def conditions(self) -> tuple[Term, ...]:
        """Where the claims are defined."""
        return defined(*self.claims)

    @cached_property
    def parameters(self) -> frozenset[Variable]:
        """The symbols that the laws, the independences and the ranges of variables hold fixed."""
        found = frozenset().union(*[s.symbols for s in self.independences])
        for fact in self.facts:  # a in X > a
            values = {symbol for symbol in fact.symbols if variable_of(symbol) in self.variables}
            if values and Member not in fact.kinds:
                found |= fact.symbols - values
        for law in self.laws:
            symbols = law.symbols - {base_of(item.value) for item in own_values(law)}
            found |= {symbol for symbol in symbols if variable_of(symbol) not in self.variables}
        return found

    def covers(self, other: Assumptions) -> bool:
        """Whether these say all that the others do. Laws make one model, so they go as a whole."""
        return other is self or (
            set(other.statements + other.implied) <= set(self.statements + self.implied)
            and (not other.laws or set(other.laws) == set(self.laws))
        )

    @cached_property
    def forgotten(self) -> Assumptions:
        """No assumptions. One for each problem, so that what it remembers ends with the problem."""
        return Assumptions()

    def kind_of(self, variable: Term) -> str | None:
        """ "discrete", "continuous", or None where the problem does not say."""
        from bayesteps.assumptions.laws import kind_of

        return kind_of(self, variable)

    def declared_kind(self, variable: Term) -> str | None:
        """The kind that the notation gives it, whatever its law."""
        found = {k.head for k in self.kinds if base_of(k.args[0]) == base_of(variable)}
        return found.pop() if len(found) == 1 else None


def _sort(statement: Term) -> type | None:
    """The class that is typical of the statements that it is kept with."""
    kind = type(core(statement))
    if kind is Kind:
        return Kind if isinstance(statement, Kind) else None
    if kind is Definition or kind is Independent:
        return kind
    if Density not in statement.kinds:
        return Relation
    return Distributed if states_law(statement) else Density


def core(statement: Term) -> Term:
    """A statement without its ranges and quantifiers."""
    while isinstance(statement, (ForEach, Every, Where)):
        statement = statement.statement if isinstance(statement, Where) else statement.body
    return statement


def own_values(term: Term) -> tuple[Takes, ...]:
    """The free arguments whose value is a symbol named after the variable, as in p(x, θ')."""
    if Takes not in term.kinds:
        return ()
    if isinstance(term, Takes):
        value, variable = base_of(term.value), base_of(term.variable)
        named = isinstance(value, Variable) and is_value_name(value.name, variable.head)
        return (term,) if named else ()
    found = dict.fromkeys(item for arg in term.args for item in own_values(arg))
    bound = term.bound if isinstance(term, Binder) else ()
    return tuple(item for item in found if item.value not in bound)


def states_law(statement: Term) -> bool:
    """Whether it is a model statement, or gives a density by a formula."""
    inner = core(statement)
    if isinstance(inner, Distributed):
        return True
    match inner:
        case Relation("=", Density() as density, formula) | Proportional(
            Density() as density, formula
        ):
            values = own_values(density.args[0])
            if Density in formula.kinds or len(values) < len(density.targets):
                return False
            varies = any(base_of(item.value) in formula.symbols for item in values)
            return varies or Where in statement.kinds or isinstance(inner, Proportional)
    return False


def _closed(statement: Term) -> Term:
    """p(x, y) > 0 and p(y) = p(y') speak of all values; p(x) = 0.3 speaks of one."""
    if isinstance(statement, ForEach):
        return statement.with_args(*statement.args[:-1], _closed(statement.body))
    if isinstance(statement, Relation) and not _is_general(statement):
        return statement
    values = [item for item in own_values(statement) if item.symbols <= statement.symbols]
    mentioned: dict[str, set[Term]] = {}
    for density in statement.find(Density):
        mentioned.setdefault(density.head, set()).update(density.arguments)
    if len(mentioned) > 1:  # q(z) = p(z | x) chooses q for the x at hand
        values = [item for item in values if all(item in found for found in mentioned.values())]
    if Product in statement.kinds:  # x_0 in a factor is bound as part of x_{0:T} in the joint
        blocks = {v.value.base for v in values if isinstance(v.value, Block)}
        joint = [
            item for side in statement.args if isinstance(side, Density) for item in side.walk()
        ]
        values = [v for v in values if v in joint or not joint or base_of(v.value) not in blocks]
    return Every(Group(*values), statement) if values else statement


def _is_general(relation: Relation) -> bool:
    sides = sorted((relation.left, relation.right), key=lambda side: Density in side.kinds)
    plain, other = sides
    if Density in plain.kinds or isinstance(other, Average):
        return True
    if plain == ZERO:
        return relation.head != "="
    return bool(plain.symbols) and all(not item.style for item in own_values(other))


def implied_kinds(terms: Iterable[Term]) -> tuple[Term, ...]:
    """A variable under Σ, P or H is discrete, and one under ∫ is continuous."""
    bound: dict[Term, None] = {}
    masses: dict[Term, None] = {}
    terms = tuple(terms)
    stated = [part for term in terms for part in conjuncts(term)]
    real = {s.args[0] for s in stated if s.head == "∈" and s.args[1].head == "reals"}
    for term in terms:
        for node in term.find(Total, Integral, Density, Entropy):
            if isinstance(node, Total):
                kind = "discrete" if node.style.startswith("sum") else "continuous"
                bound[Kind(kind, base_of(node.takes.variable))] = None
            elif isinstance(node, Integral):
                values = [item for item in own_values(node.body) if item.value == node.index]
                bound.update({Kind("continuous", base_of(v.variable)): None for v in values})
            elif isinstance(node, Density) and node.style in ("P", "Pr", "Q"):
                values = [item for item in node.targets if isinstance(item, Takes)]
                masses.update(dict.fromkeys(base_of(item.variable) for item in values))
            elif isinstance(node, Entropy):
                values = [item for item in node.over if real.isdisjoint(item.args)]
                masses.update(dict.fromkeys(base_of(item.variable) for item in values))
    # Authors who integrate P(θ) mean a density.
    settled = {base_of(kind.args[0]) for kind in (*bound, *stated) if isinstance(kind, Kind)}
    return (*bound, *[Kind("discrete", v) for v in masses if v not in settled])


class _Remembers(Protocol):
    @property
    def memo(self) -> dict[Hashable, Any]: ...


Owner = TypeVar("Owner", bound=_Remembers)
Rest = ParamSpec("Rest")
Value = TypeVar("Value")


def remembered(
    function: Callable[Concatenate[Owner, Rest], Value],
) -> Callable[Concatenate[Owner, Rest], Value]:
    """Cache a function on its first argument, a `Scope` or `Assumptions`, while that lives."""

    @wraps(function)
    def cached(owner: Owner, /, *args: Rest.args, **kwargs: Rest.kwargs) -> Value:
        key = (function, args, *kwargs.items()) if kwargs else (function, args)
        if (value := (memo := owner.memo).get(key, cached)) is cached:
            value = memo[key] = function(owner, *args, **kwargs)
        return value

    return cached
