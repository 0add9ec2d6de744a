"""Values for the vectors, matrices and functions that a problem names and does not define."""

from collections.abc import Iterator
from math import prod
from random import Random
from typing import Any, NamedTuple
from zlib import crc32

from flint import fmpq

from bayesteps import terms
from bayesteps.assumptions import Scope, core
from bayesteps.assumptions.shapes import SCALAR, Shapes, is_known
from bayesteps.semantics import arithmetic
from bayesteps.semantics.arithmetic import Unmodelled, Unsure, Value, entries, filled, whole
from bayesteps.semantics.calculus import Calculus
from bayesteps.semantics.evaluator import Key, Point, root_of
from bayesteps.semantics.writing import named, written
from bayesteps.terms import Message, Term

LARGEST, OPEN_SIZE = 6, 2  # of the sizes of a matrix
COUNTING = ("factorial", "binomial", "identity")  # functions of whole numbers
# Values between 0 and 1 at which different formulas are unlikely to agree: each has its own prime.
_PRIMES = [n for n in range(11, 289) if all(n % k for k in range(2, min(n, 17)))]
SHARES = [fmpq(prime * (15 + 43 * at % 70) // 100 + 1, prime) for at, prime in enumerate(_PRIMES)]


class Functions(NamedTuple):
    """How f(x), α_t(x_t) and a_{i,j} are chosen.

    They take small whole values, which a reader can check, or are `smooth`, and so have slopes.
    """

    stated: frozenset[str] = frozenset()  # those that cannot be chosen freely
    smooth: bool = False

    @classmethod
    def of(cls, scope: Scope, smooth: bool, *statements: Term) -> "Functions":
        """All are free, but those that have a definition or are in one of the statements."""
        labels = [core(definition).args[0] for definition in scope.assumptions.definitions]
        uses = [use for term in (*labels, *statements) for use in term.find(terms.Apply)]
        return cls(frozenset(s.name for use in uses for s in use.function.symbols), smooth)


class Interpretation(Calculus):
    """It chooses the unknown functions by its `seed`, if it has `functions` to say how."""

    functions: Functions | None = None
    shapes = Shapes()
    seed = 0

    def __init__(self, budget: float, lenient: bool = False) -> None:
        super().__init__(budget, lenient)
        self.calls: dict[str, tuple[Key, tuple[Value, ...], Value]] = {}

    def is_array(self, term: Term) -> bool:
        return bool(self.shapes.table) and self.shapes.of(term) != SCALAR

    def size(self, term: Term, point: Point) -> tuple[int, int]:
        if not self.is_array(term):
            return 1, 1
        sizes = self.shapes.of(term)
        rows, columns = (whole(self.value(s, point)) if is_known(s) else OPEN_SIZE for s in sizes)
        if not (0 < rows <= LARGEST and 0 < columns <= LARGEST):
            raise Unsure
        return rows, columns

    def apply(self, term: terms.Apply, point: Point) -> Value:
        if (functions := self.functions) is None:
            raise Unmodelled
        (name,) = self.keys(term.function, point)
        arguments = tuple([self.value(a, point) for group in term.args[1:] for a in group.args])
        if term.style == "indices" and self.is_array(term.function):
            return arithmetic.entry(self.value(term.function, point), arguments)
        if root_of(name) in functions.stated:
            raise Unmodelled
        if not (exact := arithmetic.is_exact(arguments)) and not functions.smooth:
            raise Unsure
        self.spend()
        if (text := repr((self.seed, name, arguments))) in self.calls and exact:
            return self.calls[text][2]
        choose = _inside if term.style == "set" else _smooth if functions.smooth else _small
        if (size := self.size(term, point)) == (1, 1):
            value = choose(self.seed, name, arguments)
        else:
            value = filled(
                size, [choose(self.seed, (name, k), arguments) for k in range(prod(size))]
            )
        self.calls[text] = name, arguments, value
        return value

    def other(self, term: Term, point: Point) -> Any:
        if isinstance(term, terms.Derivative | terms.Ranged):
            self.require_smooth(term)
        return super().other(term, point)

    def require_smooth(self, term: Term) -> None:
        rough = terms.Apply in term.kinds and not (self.functions and self.functions.smooth)
        if rough and terms.Apply in terms.unfolded(term, terms.Named).kinds:
            raise Unmodelled

    def chosen(self) -> Iterator[Message]:
        """The values that the functions were given, for a reader."""
        if values := [
            terms.equal(terms.Apply(named(name), written(arguments), ()), written(value))
            for name, arguments, value in self.calls.values()
        ]:
            yield Message("with {0}", tuple(values))


def _small(seed: int, name: Key, arguments: tuple[Value, ...]) -> Value:
    choices = (1, 2, 3, 4, 5) if seed % 3 < 2 else (-2, -1, 0, 1, 3)
    return fmpq(choices[crc32(repr((seed, name, arguments)).encode()) % len(choices)])


def _smooth(seed: int, name: Key, arguments: tuple[Value, ...]) -> Value:
    """One over a quadratic. At first it could be a probability; later it is larger, or signed."""
    code = crc32(repr((seed, name)).encode())
    height, mixed = fmpq(14 + code % 17, 13), fmpq(0)
    for x in entries(arguments):
        code = crc32(b"next", code)
        x = fmpq(crc32(x.encode()) % 97, 31) if type(x) is str else x
        gap = fmpq(1 + code % 5, 7) * x - fmpq(1 + code % 9, 11)
        height, mixed = height + gap * gap, mixed + fmpq(1 + code % 4, 9) * x
    scale, shift = ((1, 0), (1, 0), (9, 0), (9, 4))[seed % 4]
    return scale / (height + mixed * mixed) - shift


def _inside(seed: int, name: Key, arguments: tuple[Value, ...]) -> Value:
    """Positive on a set, which is one side of a plane that passes between small values."""
    code = crc32(repr((seed, name)).encode())
    height, side = -fmpq(1 + code % 19, 23), (-1) ** (code >> 9 & 1)
    for x in entries(arguments):
        code = crc32(b"next", code)
        height += fmpq(4 + code % 3, 5) * (
            fmpq(crc32(x.encode(), code) % 2) if type(x) is str else x
        )
    return side * height


def matrices(
    name: str, size: tuple[int, int], chance: Random, generic: bool, definite: bool = False
) -> Iterator[Value]:
    """Matrices of small numbers: any, positive definite, positive, counts or probabilities."""
    count, most = prod(size), 7 if generic else 2
    least = int(definite or name.startswith("Sigma"))  # a covariance, though unsaid
    for turn in range(60):
        kind = chance.randrange(least, 3 if turn < 6 else 4)
        kind = (least, 1, 3)[turn] if generic and turn < 3 else kind
        if size[0] == size[1] and kind:
            root = filled(size, [fmpq(chance.randint(1 - most, most - 1)) for _ in range(count)])
            diagonal = filled((size[0], 1), [fmpq(chance.randint(1, 3)) for _ in range(size[0])])
            yield root * arithmetic.transpose(root) + arithmetic.FUNCTIONS["diag"](diagonal)
        else:
            low, high = ((1 - most, most), (1, most + 1), (0, most), (1, most + 1))[kind]
            flat = [fmpq(chance.randint(low, high)) for _ in range(count)]
            shares = kind == 3 and size[1] == 1
            yield filled(size, [x / sum(flat) for x in flat] if shares else flat)
