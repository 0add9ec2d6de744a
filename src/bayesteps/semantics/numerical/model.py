"""Densities, probabilities and averages under the stated laws."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from flint import fmpq

from bayesteps import terms
from bayesteps.assumptions import Assumptions, core, own_values
from bayesteps.assumptions.laws import StatedLaw, laws_of, range_of, stated_laws
from bayesteps.semantics import arithmetic
from bayesteps.semantics.arithmetic import Unsure, Value, divide, multiply, subtract, transpose
from bayesteps.semantics.evaluator import Function, Key, Point, name_of, root_of
from bayesteps.semantics.numerical.calculus import Calculus
from bayesteps.semantics.numerical.marginal import Factor, Latent, Marginal, World
from bayesteps.terms import Density, Takes, Term


class Node(NamedTuple):
    """A law at one value of its indices."""

    law: StatedLaw
    term: Term
    indices: Point
    targets: dict[Key, Key]  # from symbols to random variables
    parents: dict[Key, Key]
    case: tuple[Term, ...]


Graph = dict[Key, list[Node]]  # a variable has several nodes where its law is given by cases


class Model(Calculus):
    def __init__(self, assumptions: Assumptions, budget: int) -> None:
        super().__init__(budget)
        self.assumptions, self.laws = assumptions, stated_laws(assumptions)
        self.stated = {name_of(variable) for law in self.laws for variable in law.variables}
        self._graphs: dict[Hashable, Graph] = {}
        self._memo: dict[Hashable, tuple[object, Value]] = {}

    # The hooks.

    def density(self, term: Density, point: Point) -> Value:
        def compute() -> Value:
            return divide(self.joint(term, point), self._evidence(term, point))

        return self._remembered(term, [term], point, compute)

    def total(self, term: terms.Total, point: Point) -> Value:
        laws, keys = (
            laws_of(self.assumptions, term.takes.variable),
            self.keys(term.takes.value, point),
        )
        if len(keys) != 1 or any(law.multivariate and not law.discrete for law in laws):
            raise Unsure
        if term.style == "line" and Density not in term.kinds and not laws:
            return self.along(keys[0], term.body, point, discrete=False)
        if not laws or term.style == "line" and Density not in term.kinds:
            raise Unsure
        support = range_of(self.assumptions, term.takes)
        return self.along(keys[0], term.body, point, laws[0].discrete, support=support)

    def other(self, term: Term, point: Point) -> Value:
        """An independence is confirmed where no chain of laws joins its sides."""
        if not isinstance(term, terms.Independent):
            return super().other(term, point)
        graph = self._graph(term.head, point)
        left, right, given = (
            {key for item in side for key in self.keys(item, point)}
            for side in (term.left, term.right, term.given)
        )
        given = {key for key in given if root_of(key) not in self._conditions}
        nodes = self._ancestry(graph, left | right | given)
        families = [{*n.targets.values(), *n.parents.values()} & graph.keys() for n in nodes]
        for _ in nodes:
            left = left.union(*[family - given for family in families if family & left])
        if left & right:
            raise Unsure
        return True

    def _expression(self, term: Term, summed: bool) -> Function:
        match term:
            case terms.Expectation(weight, body):
                return lambda point: self._mean(weight, body, point)
            case terms.Variance() | terms.Covariance():
                left, right = term.args[1], term.body
                product = left * terms.Call("transpose", right)
                means = [self.function(term.mean(body)) for body in (product, left, right)]
                return lambda p: subtract(
                    means[0](p), multiply(means[1](p), transpose(means[2](p)))
                )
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
                for switch in self._marginal(term, term.arguments, point, known).switches:
                    yield lambda at, switch=switch: switch(self._world(takes, at))

    # Marginals.

    def joint(self, term: Density, point: Point) -> Value:
        """The density of all its arguments together; with an improper law, up to a constant."""
        world = self._world(term.arguments, point)
        self._require_readable(term, point)
        return self._marginal(term, term.arguments, point, world).value(world)

    def _evidence(self, term: Density, point: Point) -> Value:
        def compute() -> Value:
            world = self._world(term.given, point)
            return self._marginal(term, term.given, point, world).value(world)

        return self._remembered((term.head, term.given), term.given, point, compute)

    def _mean(self, weight: Density, body: Term, point: Point) -> Value:
        def compute() -> Value:
            graph, averaged = self._graph(weight.head, point), body
            links = _whole(self._links(weight.targets, point), graph)
            for symbol, key in [*links.items()]:
                if key in self.defined:
                    averaged = terms.substitute(
                        averaged, {terms.Variable(symbol): self.defined[key]}
                    )
                    del links[symbol]
                    links |= self._mentioned(self.defined[key], graph, point, _variable)
            world = self._world(weight.given, point)
            marginal = self._marginal(
                weight, weight.given, point, world, Factor(averaged, point, links)
            )
            return divide(marginal.value(world), self._evidence(weight, point))

        average = terms.Expectation(weight, body)
        return self._remembered(average, [average], point, compute)

    def _remembered(
        self, term: Hashable, reads: Iterable[Term], point: Point, compute: Callable[[], Value]
    ) -> Value:
        """A value that an enclosing integral may ask for at each of its nodes."""
        names = self._parameters.union(s.head for part in reads for s in part.symbols)
        values = {key: value for key, value in point.items() if root_of(key) in names}
        key = (term, *values, *map(id, values.values()))
        if key not in self._memo:
            try:
                self._memo[key] = values, compute()  # holding the values keeps their ids unique
            except Unsure as error:
                self._memo[key] = values, error
        if isinstance(found := self._memo[key][1], Unsure):
            raise type(found)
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
        term: Density,
        arguments: tuple[Term, ...],
        point: Point,
        world: World,
        body: Factor | None = None,
    ) -> Marginal:
        """The factors of the arguments and their ancestors. Other laws integrate to 1."""
        self.spend(3)
        if not self.defined.keys().isdisjoint(graph := self._graph(term.head, point)):
            raise Unsure  # y := log x with a law for y says what the law of x is
        events = [self._event(item, graph, point) for item in arguments if type(item) is not Takes]
        events += [
            self._pin(key, graph, point, x) for key, x in world.items() if key in self.defined
        ]
        wanted = [key for key in world if key in graph]
        wanted += sorted({key for f in [*events, body] if f for key in f.reads}, key=str)
        # A weight's unknown constant must be in the evidence too.
        wanted += [key for key, nodes in graph.items() if nodes[0].law.weight]
        if not {*world} <= {*graph, *self.defined} and not all(
            key in graph or key in self.defined or root_of(key) in self._conditions for key in world
        ):
            raise Unsure
        factors, latents = [], []
        for node in self._ancestry(graph, wanted):
            parents = {s: v for s, v in node.parents.items() if v in graph or v in world}
            at = point | node.indices
            factors.append(Factor(node.term, at, node.targets | parents, node.law, node.case))
            for symbol, key in node.targets.items():
                if key not in world and all(key != latent.key for latent in latents):
                    vector = node.law.multivariate and self._has_shape(node.law)
                    size = arithmetic.shape(point[symbol]) if vector else (1, 1)
                    latents.append(Latent(key, node.law, size))
        return Marginal(self, factors + events, latents, body)

    def _has_shape(self, law: StatedLaw) -> bool:
        return law.law is None or law.law.head != "Categorical"

    def _ancestry(self, graph: Graph, wanted: Iterable[Key]) -> list[Node]:
        """The nodes of the variables and their ancestors, parents first."""
        found: dict[int, Node] = {}

        def visit(key: Key, depth: int) -> None:
            if key not in graph or depth > 50:
                raise Unsure
            for node in graph[key]:
                if id(node) not in found:
                    for parent in node.parents.values():
                        if root_of(parent) in self.stated:
                            visit(parent, depth + 1)
                    found[id(node)] = node

        for key in wanted:
            visit(key, 0)
        return list(found.values())

    def _event(self, event: Term, graph: Graph, point: Point) -> Factor:
        keys = self._mentioned(event, graph, point, lambda base: base)
        return Factor(terms.Call("indicator", event), point, _whole(keys, graph))

    def _pin(self, key: Key, graph: Graph, point: Point, value: Value) -> Factor:
        body = self.defined[key]
        return Factor(body, point, self._mentioned(body, graph, point, _variable), pinned=value)

    def _mentioned(
        self, term: Term, graph: Graph, point: Point, variable: Callable[[Term], Term]
    ) -> dict[Key, Key]:
        """Links for the stated variables in a term. A sum over members mentions them all."""
        if isinstance(base := terms.base_of(term), terms.Variable | terms.Random):
            random = variable(base)
            if not isinstance(random, terms.Random) or name_of(random) not in self.stated:
                return {}
            keys = [key for key in graph if root_of(key) == name_of(random)]
            if term is not base and not term.symbols - {base}:
                keys = self.keys(term.with_args(random, *term.args[1:]), point)
            return {(name_of(base), k[1]) if type(k) is tuple else name_of(base): k for k in keys}
        if Density in term.kinds:
            raise Unsure
        parts = (term.body,) if isinstance(term, terms.Named) else term.args
        links = [self._mentioned(part, graph, point, variable) for part in parts]
        return {symbol: key for part in links for symbol, key in part.items()}

    def _require_readable(self, term: Density, point: Point) -> None:
        """Refuse a target with no law, and P(X = x) for a continuous X, which authors mean two ways."""
        graph = self._graph(term.head, point)
        for item in term.targets:
            for key in self.keys(item.variable, point) if isinstance(item, Takes) else ():
                if key not in graph and key not in self.defined:
                    raise Unsure
                counted = all(law.discrete for law in self.laws) or (
                    key in graph and graph[key][0].law.discrete
                )
                if not counted and term.style in ("P", "Pr", "Q") and item.style == "equation":
                    raise Unsure

    # The laws, unrolled.

    def _graph(self, head: str, point: Point) -> Graph:
        key = (head, *[str(point.get(name)) for name in self._counts])
        if key not in self._graphs:
            graph: Graph = {}
            for law in self.laws:
                for node in self._nodes(law, point, {}) if law.density.head == head else ():
                    for variable in node.targets.values():
                        graph.setdefault(variable, []).append(node)
            self._graphs[key] = graph
        return self._graphs[key]

    def _nodes(self, law: StatedLaw, point: Point, indices: Point) -> Iterator[Node]:
        at = point | indices
        if len(indices) < len(law.ranges):
            index, first, last = law.ranges[len(indices)]
            for k in self.span(first, last, at):
                yield from self._nodes(law, point, {**indices, index.head: fmpq(k)})
            return
        own = own_values(law.density.args[1])
        cases = [item for item in law.density.given if item not in own]
        if not all(isinstance(item, Takes) for item in cases) or law.weight and law.density.given:
            raise Unsure
        case = tuple(terms.equal(*item.args) for item in cases)
        parents = self._links(own, at)
        parents |= {key: key for item in cases for key in self.keys(item.args[0], at)}
        term = law.formula
        if law.law is not None and not law.multivariate:
            term = terms.LawDensity(law.takes.value, law.law)
        if case and not self._is_covered(law):
            raise Unsure
        yield Node(law, term, indices, self._links(law.density.targets, at), parents, case)

    def _is_covered(self, law: StatedLaw) -> bool:
        """Whether the cases x | z = 0 and x | z = 1 are all that there are."""
        cases = [
            [item for item in other.density.given if item not in own_values(other.density.args[1])]
            for other in laws_of(self.assumptions, law.takes.variable)
        ]
        switch = cases[0][0].args[0]
        return sorted(str(item.args[1]) for case in cases for item in case) == ["0", "1"] and (
            all(len(case) == 1 and case[0].args[0] == switch for case in cases)
            and [getattr(z.law, "head", None) for z in laws_of(self.assumptions, switch)]
            == ["Bernoulli"]
        )

    def _links(self, arguments: Iterable[Term], point: Point) -> dict[Key, Key]:
        links: dict[Key, Key] = {}
        for item in arguments:
            if not isinstance(item, Takes):
                raise Unsure
            pairs = self.keys(item.value, point), self.keys(item.variable, point)
            links.update(zip(*pairs, strict=False))
        return links

    def is_normalised(self, point: Point) -> bool:
        """Whether each density by formula integrates to 1 at these parameters."""
        for law in self.laws:
            for node in self._nodes(law, point, {}) if not (law.law or law.weight) else ():
                factor = Factor(node.term, point | node.indices, node.targets, law)
                latents = [Latent(key, law, (1, 1)) for key in node.targets.values()]
                total = Marginal(self, [factor], latents, None).value({})
                if arithmetic.differ(total, fmpq(1)) or not abs(total - 1) < fmpq(1, 100):
                    return False
        return True

    @cached_property
    def _counts(self) -> list[str]:
        """The symbols on which the shape of the graph depends."""
        parts = [end for law in self.laws for span in law.ranges for end in span[1:]]
        for law in self.laws:
            parts += [
                e for n in law.density.walk() if isinstance(n, terms.Indexed) for e in n.args[1:]
            ]
        return sorted({symbol.head for part in parts for symbol in part.symbols})

    @cached_property
    def _parameters(self) -> frozenset[str]:
        parts = [law.statement for law in self.laws] + list(self.defined.values())
        names = {symbol.head for part in parts for symbol in part.symbols}
        return frozenset(name for name in names if "~" + name not in self.stated)

    @cached_property
    def _conditions(self) -> set[str]:
        """The variables with no law that laws are given. They are fixed parameters."""
        return {name_of(parent) for law in self.laws for parent in law.parents} - self.stated

    @cached_property
    def _continuous(self) -> set[Term]:
        names = {v.head.lower() for law in self.laws if not law.discrete for v in law.variables}
        names |= {str(key)[1:].lower() for key in self.defined}
        return {terms.Variable(name) for name in names}

    @cached_property
    def defined(self) -> dict[Key, Term]:
        """The random variables that are functions of others, such as y := √x."""
        pairs = [core(definition).args for definition in self.assumptions.definitions]
        return {
            name_of(_variable(label)): body
            for label, body in pairs
            if isinstance(label, terms.Variable) and _variable(label) in self.assumptions.variables
        }


def _variable(symbol: Term) -> Term:
    return symbol if isinstance(symbol, terms.Random) else terms.variable_of(symbol)


def _whole(links: dict[Key, Key], graph: Graph) -> dict[Key, Key]:
    """The links, with a vector in the place of each of its entries."""
    return dict(
        (symbol[0], key[0]) if isinstance(key, tuple) and key[0] in graph else (symbol, key)
        for symbol, key in links.items()
    )
