"""Small values of the free symbols that meet every assumption.

A symbol gets its value when an evaluation first asks for it, so a sequence has just the members
that the problem mentions.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import pairwise
from random import Random
from typing import TypeVar

from flint import fmpq

from bayesteps import terms
from bayesteps.assumptions import Scope, core, defined
from bayesteps.assumptions.laws import StatedLaw
from bayesteps.assumptions.shapes import SCALAR, is_known
from bayesteps.semantics import arithmetic
from bayesteps.semantics.arithmetic import Unsure, Value, filled, whole
from bayesteps.semantics.evaluator import Key, Point, root_of
from bayesteps.semantics.numerical.model import Model
from bayesteps.terms import Term
from bayesteps.terms.names import is_value_name

Result = TypeVar("Result")


def _numbers(text: str) -> list[fmpq]:
    return [fmpq(word) for word in text.split()]


SIMPLE, FRACTIONS = _numbers("1 2 3 4"), _numbers("1/2 1/3 2/3 1/4 3/4")
SIGNED, WIDE = _numbers("-1 -2 0 -1/2 -3"), _numbers("5 7 3/2 5/2 1/10 9/10 10")


class Sampler:
    def __init__(self, model: Model, scope: Scope, *claims: Term) -> None:
        self.model, self.scope, self.claims = model, scope, claims
        # Evaluating a claim tests these as it goes.
        tested = {fact for fact in defined(*claims) if terms.Density in fact.kinds}
        facts = [f for f in scope.facts if f not in tested or f in scope.assumptions.constraints]
        facts += scope.assumptions.independences if model.laws else ()
        facts += [claim.condition for claim in claims if isinstance(claim, terms.Where)]
        facts += [fact for law in model.laws for fact in self._of_law(law)]
        used = {symbol.head for term in (*facts, *claims) for symbol in term.symbols}
        facts += [_equation(d) for name, d in self._definitions.items() if name in used]
        self.facts = sorted(facts, key=self._rank)

    def _of_law(self, law: StatedLaw) -> Iterator[Term]:
        if law.multivariate and law.law is not None:
            yield law.for_each(law.formula > terms.ZERO)
        # The x of P(X > x) is a value of X, and so is in its support.
        for symbol in sorted({s for claim in self.claims for s in claim.symbols}, key=str):
            if is_value_name(symbol.name, str(law.takes.variable.head)) and not law.partial:
                yield from (terms.substitute(c, {law.takes.value: symbol}) for c in law.support)

    def _rank(self, fact: Term) -> tuple[bool, int]:
        """Facts on few symbols are met first, and a defined symbol waits for the rest."""
        return any(s.head in self._definitions for s in fact.symbols), len(fact.symbols)

    def admits(self, point: Point) -> bool:
        try:
            return all(self.model.holds(fact, point) for fact in self.facts)
        except Unsure:
            return False

    def complete(self, point: Point, seed: int, task: Callable[[Point], Result]) -> Result:
        """Run a task, giving a value to each symbol that it or a fact needs. Raises `Unsure`."""
        chance = Random(seed)
        waiting = self._waiting(self.facts, point)
        while waiting is not None:
            self.model.spend()
            if waiting:
                key = waiting[0][1]
            else:
                try:
                    return task(point)
                except KeyError as missing:
                    key = self._whole(missing.args[0])
            waiting = self._draw(key, point, waiting, chance, seed)
        raise Unsure

    def _waiting(self, facts: list[Term], point: Point) -> list[tuple[Term, Key]] | None:
        """The facts that lack a value, each with the symbol that it lacks. None if one fails."""
        waiting = []
        for fact in facts:
            try:
                if not self.model.holds(fact, point):
                    return None
            except KeyError as missing:
                waiting.append((fact, self._whole(missing.args[0])))
            except Unsure:
                return None
        return waiting

    def _draw(
        self, key: Key, point: Point, waiting: list[tuple[Term, Key]], chance: Random, seed: int
    ) -> list[tuple[Term, Key]] | None:
        if root_of(key).startswith("~") or key in point:
            raise Unsure
        facts = [fact for fact, lacked in waiting if lacked == key]
        try:
            for value in self._candidates(key, point, facts, chance, seed):
                if (rest := self._waiting(facts, {**point, key: value})) is not None:
                    point[key] = value
                    others = [pair for pair in waiting if pair[1] != key]
                    return sorted(others + rest, key=lambda pair: self._rank(pair[0]))
        except KeyError as missing:  # its shape or its definition comes first
            if (first := self._whole(missing.args[0])) == key:
                raise Unsure from None
            return self._draw(first, point, waiting, chance, seed)
        return None

    def _candidates(
        self, key: Key, point: Point, facts: list[Term], chance: Random, seed: int
    ) -> Iterator[Value]:
        size = self._shape(key, point)
        if root_of(key) in self._definitions:
            yield self._by_definition(key, size, point)
        elif size != (1, 1):
            least = int(root_of(key).startswith("Sigma"))  # a covariance, though unsaid
            kinds = (chance.randrange(least, 3 if k < 6 else 4) for k in range(60))
            yield from (_matrix(size, kind, chance) for kind in kinds)
        else:
            if (
                isinstance(key, tuple) and seed % 8 == 2 and len(point) > 8
            ):  # long data must fit a stated total
                yield from (fmpq(0), fmpq(1, 10))
            yield from self._scalars(root_of(key), point, chance, seed)
            yield from self._named
            switches = [s for fact in facts for s in self.model.switches(fact, point)]
            marks = self.model.landmarks(switches, point, lambda x: {**point, key: x})
            near = [x.floor() + step for x in marks for step in (fmpq(-1), fmpq(1), fmpq(2))]
            near += [(a + b) / 2 for a, b in pairwise(marks)]
            yield from chance.sample(near, len(near)) + marks

    def _scalars(self, name: str, point: Point, chance: Random, seed: int) -> list[fmpq]:
        """The first seeds give distinct whole numbers; later ones, signs, zeros and fractions."""
        if name in self._dimensions:
            if seed % 4 == 2 and any("Wishart" in str(node.head) for node in self._nodes):
                return SIMPLE  # only in one dimension can a random matrix be integrated over
            taken = [point.get(other) for other in self._dimensions]
            return (
                sorted(SIMPLE[2:0:-1] if seed % 4 == 3 else SIMPLE[1:3], key=taken.count) + SIMPLE
            )
        if name in self._counts:
            tiers = [SIMPLE[1:2] if seed < 2 else SIMPLE[:3] + SIGNED[2:3] * (seed > 8), SIMPLE]
        else:
            signed = SIGNED * (name not in self._scales and not name.startswith("sigma"))
            tiers = [SIMPLE, FRACTIONS, WIDE, signed]
            if seed > 2:
                tiers[0] = SIMPLE + FRACTIONS + signed + (WIDE + self._named) * (seed > 12)
        taken = [x for x in point.values() if type(x) is fmpq]
        shuffled = [chance.sample(tier, len(tier)) for tier in tiers]
        if seed < 6:
            shuffled = [sorted(tier, key=lambda x: x in taken) for tier in shuffled]
        return [x for tier in shuffled for x in tier]

    def _by_definition(self, key: Key, size: tuple[int, int], point: Point) -> Value:
        """A defined symbol that stands by itself, as c does after c_j := …, j = 1, …, K."""
        label, body = core(self._definitions[root_of(key)]).args
        if isinstance(label, terms.Variable) and isinstance(key, str):
            return self.model.value(body, point)
        if not isinstance(label, terms.Member) or not isinstance(label.index, terms.Variable):
            raise Unsure
        indices = range(1, size[0] + 1) if isinstance(key, str) else [key[1]]
        found = [self.model.value(body, {**point, label.index.head: fmpq(k)}) for k in indices]
        return arithmetic.blocks([[value] for value in found])

    # Shapes.

    def _whole(self, key: Key) -> Key:
        """The vector that an entry is in, or else the key itself."""
        entry = isinstance(key, tuple) and self.scope.shapes.of(named(key[0])) != SCALAR
        return key[0] if entry else key

    def _shape(self, key: Key, point: Point) -> tuple[int, int]:
        """A size that the problem leaves open is 2."""
        sizes = self.scope.shapes.of(named(key))
        rows, columns = (whole(self.model.value(s, point)) if is_known(s) else 2 for s in sizes)
        if not (0 < rows <= 6 and 0 < columns <= 6):
            raise Unsure
        return rows, columns

    # What the problem says of its symbols.

    @cached_property
    def _nodes(self) -> list[Term]:
        problem = (*self.scope.assumptions.statements, *self.claims)
        return [node for term in problem for node in term.walk()]

    @cached_property
    def _dimensions(self) -> set[str]:
        sized = [n for n in self._nodes if isinstance(n, terms.Space) or n.head == "identity"]
        return {symbol.head for node in sized for symbol in node.symbols}

    @cached_property
    def _counts(self) -> set[str]:
        spans = [n for n in self._nodes if isinstance(n, terms.Counted | terms.Block)]
        return {symbol.head for n in spans for symbol in n.first.symbols | n.last.symbols}

    @cached_property
    def _scales(self) -> set[str]:
        """Whoever writes N(μ, σ²) takes σ to be positive, so no counterexample says otherwise."""
        laws = [node for law in self.model.laws for node in law.statement.walk()]
        laws += [
            part for node in self._nodes if isinstance(node, terms.Law) for part in node.walk()
        ]
        squares = [n.base for n in laws if isinstance(n, terms.Power) and not n.exponent.symbols]
        return {base.head for base in squares if not self.model.has_law(base)}

    @cached_property
    def _named(self) -> list[fmpq]:
        """The numbers that the problem names, and beyond them, where a claim may start to fail."""
        found = {node.value for node in self._nodes if isinstance(node, terms.Number)}
        return [arithmetic.rational(x) + step for x in sorted(found) if x > 4 for step in (0, 1)]

    @cached_property
    def _definitions(self) -> dict[str, Term]:
        found = self.scope.assumptions.definitions
        named = {terms.base_of(core(definition).args[0]).head: definition for definition in found}
        return {name: d for name, d in named.items() if f"~{name}" not in self.model.defined}


def _equation(definition: Term) -> Term:
    if isinstance(definition, terms.Definition):
        return terms.equal(*definition.args)
    return definition.map(lambda arg: _equation(arg) if terms.Definition in arg.kinds else arg)


def _matrix(size: tuple[int, int], kind: int, chance: Random) -> Value:
    """A matrix of small numbers: any, positive definite, positive, counts or probabilities."""
    count = size[0] * size[1]
    if size[0] == size[1] and kind:
        root = filled(size, [fmpq(chance.randint(-1, 1)) for _ in range(count)])
        diagonal = filled((size[0], 1), [fmpq(chance.randint(1, 3)) for _ in range(size[0])])
        return root * root.transpose() + arithmetic.FUNCTIONS["diag"](diagonal)
    low, high = ((-1, 2), (1, 3), (0, 2), (1, 3))[kind]
    flat = [fmpq(chance.randint(low, high)) for _ in range(count)]
    return filled(size, [x / sum(flat) for x in flat] if kind == 3 and size[1] == 1 else flat)


def named(key: Key) -> Term:
    return terms.Variable(key) if isinstance(key, str) else terms.Member(named(key[0]), key[1])
