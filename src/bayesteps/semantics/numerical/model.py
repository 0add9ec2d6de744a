"""Densities, probabilities and averages under the stated laws."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from flint import fmpq

from bayesteps import terms
from bayesteps.assumptions import Scope, core
from bayesteps.assumptions.laws import StatedLaw, laws_of, range_of, stated_laws
from bayesteps.semantics import arithmetic
from bayesteps.semantics.arithmetic import Pole, Undefined, Unmodelled, Unsure, Value, divide
from bayesteps.semantics.calculus import seen_through
from bayesteps.semantics.evaluator import Function, Key, Point, Watch, name_of, root_of
from bayesteps.semantics.gaussian import bell, is_linear
from bayesteps.semantics.numerical.graph import Graph
from bayesteps.semantics.numerical.marginal import Factor, Latent, Marginal, World
from bayesteps.semantics.unknowns import Functions, Interpretation
from bayesteps.terms import Density, Takes, Term
from bayesteps.terms.term import cached_property


class Model(Interpretation):
    def __init__(self, scope: Scope, budget: int, functions: Functions | None = None) -> None:
        super().__init__(budget)
        self.shapes, self.functions, assumptions = scope.shapes, functions, scope.assumptions
        self.assumptions, self.laws = assumptions, tuple(map(_named, stated_laws(assumptions)))
        self.stated = {name_of(variable) for law in self.laws for variable in law.variables}
        self.hasty = bool(functions and functions.smooth)
        self.improper = any(law.weight for law in self.laws)

    def restart(self, budget: float, watch: Watch | None = None) -> None:
        super().restart(budget, watch)
        self._graphs: dict[Hashable, Graph] = {}
        self._memo: dict[frozenset[type], dict[Hashable, tuple[object, Value]]] = {}

    def forget(self, kind: type[Term]) -> None:
        for kinds in [kinds for kinds in self._memo if kind in kinds]:
            del self._memo[kinds]

    def has_law(self, symbol: Term) -> bool:
        return f"~{symbol.head}" in self.stated

    def is_fixed(self, density: Density, varying: set[Term]) -> bool:
        """Whether its normalizer stays the same as those symbols vary, so its joint will do."""
        return varying.isdisjoint(density.args[1].symbols) and all(map(self.has_law, varying))

    def is_normalized(self, point: Point) -> bool:
        """Whether each density by formula integrates to 1 at these parameters."""
        for head in sorted({law.density.head for law in self.laws if not (law.law or law.weight)}):
            graph = self._graph(head, point)
            for node in graph.ancestry(graph):
                if not (node.law.law or node.law.weight):
                    factor = Factor(node.term, point | node.indices, node.targets, node.law)
                    latents = [Latent(key, node.law, (1, 1)) for key in node.targets.values()]
                    excess = Marginal(self, [factor], latents, None).value({}) - 1
                    if abs(excess) > 0 or not abs(excess) < fmpq(1, 100):
                        return False
        return True

    # The evaluator's hooks.

    def density(self, term: Density, point: Point) -> Value:
        def compute() -> Value:
            return divide(self.joint(term, point), self._evidence(term, point))

        return self._remembered(term, point, compute)

    def total(self, term: terms.Total, point: Point) -> Value:
        laws = laws_of(self.assumptions, term.takes.variable)
        keys = self.keys(term.takes.value, point)
        whole_line = Density not in term.kinds and (
            term.style == "line" or not laws and _is_spread(term)
        )
        if len(keys) != 1 or bool(laws) == whole_line or self.is_array(term.takes.value):
            raise Unmodelled  # its range is not known
        if any(law.multivariate and not law.discrete for law in laws):
            raise Unmodelled
        if len({law.discrete for law in laws}) > 1:
            raise Unmodelled  # it is a sum under one law and an integral under another
        self.require_smooth(term)
        discrete, support = (
            any(law.discrete for law in laws),
            range_of(self.assumptions, term.takes),
        )
        return self.along(keys[0], term.body, point, discrete, support=support if laws else ())

    def other(self, term: Term, point: Point) -> Value:
        if not isinstance(term, terms.Independent):
            return super().other(term, point)
        left, right, given = (
            {key for item in side for key in self.keys(item, point)}
            for side in (term.left, term.right, term.given)
        )
        given = {key for key in given if root_of(key) not in self._conditions}
        if not self._graph(term.head, point).separates(left, right, given):
            raise Unsure
        return True

    def _expression(self, term: Term, summed: bool) -> Function:
        match term:
            case terms.Expectation(weight, body):
                return lambda point: self._mean(weight, body, point)
            case terms.Divergence():
                return self.function(term.mean(terms.Call("log", term.weight / term.body)))
            case terms.Entropy():
                return self.function(-term.mean(terms.Call("log", term.body)))
            case terms.Call("indicator", (statement,)) if statement.symbols & self._continuous:
                conditions = terms.conjuncts(statement)
                return lambda point: fmpq(int(self.within(conditions, point, discrete=False)))
        return super()._expression(term, summed)

    def switches(self, term: Term, point: Point) -> Iterator[Function]:
        yield from super().switches(term, point)
        if isinstance(term, Density):
            with suppress(KeyError, Unsure):
                takes = [item for item in term.arguments if isinstance(item, Takes)]
                known = {k: fmpq(0) for item in takes for k in self.keys(item.variable, point)}
                for switch in self._marginal(term.head, term.arguments, point, known).switches:
                    yield seen_through(switch, partial(self._world, takes))

    def edges(self, term: Term) -> Iterator[Term]:
        """With the supports and the definitions behind each density, at its own values."""
        yield from super().edges(term)
        densities = term.find(Density) if Density in term.kinds else ()
        for item in [x for density in densities for x in density.arguments if type(x) is Takes]:
            if name_of(terms.base_of(item.variable)) in self.defined:
                yield terms.equal(item.variable, item.value)
            for law in laws_of(self.assumptions, item.variable):
                for condition in law.support if not isinstance(item.variable, terms.Block) else ():
                    at_value = terms.substitute(condition, {law.takes.value: item.value})
                    yield from super().edges(at_value)

    # Marginals.

    def joint(self, term: Density, point: Point) -> Value:
        """The density of all its arguments together; with an improper law, up to a constant."""
        graph, world = self._graph(term.head, point), self._world(term.arguments, point)
        for item in term.targets:
            for key in self.keys(item.variable, point) if isinstance(item, Takes) else ():
                if key not in graph and key not in self.defined:
                    raise Unsure if root_of(key) in self.stated else Unmodelled
                laws = [node.law for node in graph[key]] if key in graph else self.laws
                is_mass = term.style in ("P", "Pr", "Q") and item.style == "equation"
                if is_mass and not all(law.discrete for law in laws):
                    raise Unmodelled  # by P(X = x) some authors mean 0, and some the density
        return self._marginal(term.head, term.arguments, point, world).value(world)

    def _evidence(self, term: Density, point: Point) -> Value:
        def compute() -> Value:
            world = self._world(term.given, point)
            return self._marginal(term.head, term.given, point, world).value(world)

        return self._remembered(term.of(term.given), point, compute, "evidence")

    def _mean(self, weight: Density, body: Term, point: Point) -> Value:
        def compute() -> Value:
            self.require_smooth(body)
            graph, averaged = self._graph(weight.head, point), body
            links = graph.links(weight.targets, point)
            for symbol, key in [*links.items()]:
                if (meaning := self.defined.get(key)) is not None:
                    if Density in body.kinds:
                        raise Unsure
                    averaged = terms.substitute(averaged, {terms.Variable(symbol): meaning})
                    del links[symbol]
                    links |= graph.mentioned(meaning, terms.Variable)
            factor = Factor(averaged, point, links, normal=self._is_normal)
            world = self._world(weight.given, point)
            marginal = self._marginal(weight.head, weight.given, point, world, factor)
            return divide(marginal.value(world), self._evidence(weight, point))

        return self._remembered(terms.Expectation(weight, body), point, compute)

    def _remembered(
        self, term: Term, point: Point, compute: Callable[[], Value], role: str = ""
    ) -> Value:
        """A value that an enclosing integral may ask for at each of its nodes."""
        names = self._parameters.union(symbol.head for symbol in term.symbols)
        values = {key: value for key, value in point.items() if root_of(key) in names}
        key = (term, role, self.functions and self.seed, *values, *map(id, values.values()))
        if key not in (memo := self._memo.setdefault(term.kinds, {})):
            try:
                memo[key] = values, compute()  # holding the values keeps their ids unique
            except Unsure as error:
                memo[key] = values, error
        if isinstance(found := memo[key][1], Unsure):
            raise Undefined if type(found) is Pole else type(found)  # of a zero normalizer
        return found

    def _world(self, arguments: Iterable[Term], point: Point) -> World:
        world: World = {}
        for item in arguments:
            if isinstance(item, Takes):
                keys, value = self.keys(item.variable, point), self.value(item.value, point)
                values = value if isinstance(item.variable, terms.Block) else (value,)
                if type(values) is not tuple or len(keys) != len(values) or world.keys() & keys:
                    raise Unsure
                if any(type(x) in (str, tuple) for x in values):
                    raise Unsure
                world.update(zip(keys, values, strict=True))
        return world

    def _marginal(
        self,
        head: str,
        arguments: tuple[Term, ...],
        point: Point,
        world: World,
        body: Factor | None = None,
    ) -> Marginal:
        """The factors of the arguments and of their ancestors. Other laws integrate to 1."""
        self.spend(10)
        graph, events = self._graph(head, point), []
        for item in arguments:
            if not isinstance(item, Takes):
                links = graph.mentioned(item, terms.Random)
                events.append(Factor(terms.Call("indicator", item), point, links))
        for key, value in world.items():
            if (meaning := self.defined.get(key)) is not None:
                links = graph.mentioned(meaning, terms.Variable)
                events.append(Factor(meaning, point, links, pinned=value))
            elif key not in graph and root_of(key) not in self._conditions:
                raise Unsure if root_of(key) in self.stated else Unmodelled
        wanted = [key for key in world if key in graph]
        wanted += [key for factor in [*events, body] if factor for key in factor.links.values()]
        # A weight's unknown constant must be in the evidence too.
        wanted += [key for key, nodes in graph.items() if nodes[0].law.weight]
        factors, latents = [], {}
        for node in graph.ancestry(wanted):
            links = node.targets | {
                s: v for s, v in node.parents.items() if v in graph or v in world
            }
            factors.append(Factor(node.term, point | node.indices, links, node.law, node.cases))
            for symbol, key in node.targets.items():
                if key not in world:
                    size = arithmetic.shape(point[symbol]) if node.law.multivariate else (1, 1)
                    latents[key] = Latent(key, node.law, size)
        return Marginal(self, factors + events, [*latents.values()], body)

    def _graph(self, head: str, point: Point) -> Graph:
        key = (head, *[str(point.get(name)) for name in self._counts])
        if key not in self._graphs:
            if any(terms.Random(name) in self.assumptions.variables for name in self._counts):
                raise Unmodelled  # the length of a sequence is itself random
            if not self.stated.isdisjoint(self.defined):
                raise Unmodelled  # y := log x with a law for y says what the law of x is
            self._graphs[key] = Graph(self, self.laws, head, point)
        return self._graphs[key]

    # What the laws say of the symbols.

    @cached_property
    def defined(self) -> dict[Key, Term]:
        """The random variables that are functions of others, such as y := √x."""
        pairs = [core(definition).args for definition in self.assumptions.definitions]
        return {
            name_of(variable): body
            for label, body in pairs
            if isinstance(label, terms.Variable)
            if (variable := terms.variable_of(label)) in self.assumptions.variables
        }

    @cached_property
    def _counts(self) -> list[str]:
        """The symbols on which the shape of the graph depends."""
        ends = [end for law in self.laws for span in law.ranges for end in span[1:]]
        indexed = [
            n for law in self.laws for n in law.density.walk() if isinstance(n, terms.Indexed)
        ]
        ends += [end for node in indexed for end in node.args[1:]]
        return sorted({symbol.head for end in ends for symbol in end.symbols})

    @cached_property
    def _parameters(self) -> frozenset[str]:
        parts = [law.statement for law in self.laws] + list(self.defined.values())
        return frozenset(s.head for part in parts for s in part.symbols if not self.has_law(s))

    @cached_property
    def _conditions(self) -> set[str]:
        """The variables with no law that laws are given. They are fixed parameters."""
        return {name_of(parent) for law in self.laws for parent in law.parents} - self.stated

    @cached_property
    def _continuous(self) -> set[Term]:
        """The symbols that may be values of continuous variables."""
        names = [v.head for law in self.laws if not law.discrete for v in law.variables]
        names += [str(key)[1:] for key in self.defined]
        return {terms.Variable(spelt) for name in names for spelt in (name, name.lower())}

    @cached_property
    def _is_normal(self) -> bool:
        """Whether all the variables together are normal."""
        names = {value.head for law in self.laws for value in law.density.symbols}
        return not self.defined and all(
            is_linear(law.law, names) and not law.partial for law in self.laws
        )


def _is_spread(total: terms.Total) -> bool:
    """Whether it integrates a named density or a bell curve, which brings its own range."""
    value, factors = total.takes.value, terms.fraction_parts(total.body)[0]
    named = any(isinstance(f, terms.LawDensity) and f.value == value for f in factors)
    return total.style == "integral" and (
        named or bell(total.body, terms.base_of(value).head) is not None
    )


def _named(law: StatedLaw) -> StatedLaw:
    """q(z) = N(z; m, v) says z ~ N(m, v) under q."""
    match law.formula:
        case terms.LawDensity(value, terms.Law("Normal") as named) if value == law.takes.value:
            everywhere = all(isinstance(c.args[-1], terms.Space) for c in law.support)
            if everywhere and not (law.weight or law.discrete or value in named.symbols):
                return replace(law, law=named, support=())
    return law
