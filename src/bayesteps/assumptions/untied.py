"""Symbols that a reader ties together and the terms do not: w_j and 𝐰, or d and the size of Σ."""

import re

from bayesteps.assumptions.assumptions import Assumptions
from bayesteps.assumptions.shapes import SCALAR, Shapes, is_known, shapes_of
from bayesteps.errors import ModelError
from bayesteps.terms import (
    Binder,
    Block,
    Call,
    Counted,
    Density,
    Derivative,
    Group,
    Law,
    LawDensity,
    Member,
    Random,
    Term,
    Variable,
    base_of,
)
from bayesteps.terms.builders import free_values
from bayesteps.terms.names import Spelling, spelling

_INDICES = re.compile(r"[1-9i-nt](,?[1-9i-nt])?")  # w_0 is mostly a symbol of its own
_MOMENT = re.compile(r"(?:mu|sigma|rho)_([A-Z]),?([A-Z]?)(?:\^2)?")
_OF_ARRAYS = frozenset({"bold", "vec"})
_SIZES = frozenset(map(Variable, "dDkKmMnNp"))


def check_entries(claims: tuple[Term, ...], shapes: Shapes) -> None:
    """∂/∂w_j wᵀ w means w to move with w_j, but the term is free of it."""
    for binder in (node for claim in claims for node in claim.walk() if isinstance(node, Binder)):
        for bound in binder.bound:
            letter, symbols = _letter(bound), binder.body.symbols
            if not letter or not any(_letter(x) == letter for x in symbols - {bound}):
                continue
            for other in free_values(binder.body):
                if _letter(other) == letter and _moves(other, bound, binder, shapes):
                    raise ModelError(
                        f"{binder} varies {bound}, on which {other} may depend; "
                        "write both in entries, or use another letter"
                    )


def has_untied(claim: Term, assumptions: Assumptions) -> bool:
    """Whether a counterexample could choose freely a symbol whose value goes without saying."""
    stated, shapes = Group(*assumptions.statements), shapes_of(assumptions)
    loose = claim.symbols - stated.symbols
    problem = Group(claim, stated)
    variables = {"", *[variable.head for variable in problem.find(Random)]}
    moments = filter(None, [_MOMENT.fullmatch(symbol.name) for symbol in loose])
    if any(variables.issuperset(moment.groups()) for moment in moments):
        return True  # μ_X
    if Variable("q") in loose and any(Variable("p") in law.args for law in stated.find(Law)):
        return True  # for 1 - p
    values = free_values(claim)
    pairs = [(a, b) for a in values if base_of(a) in loose for b in values]
    return _names_size(claim, problem, shapes) or any(
        _letter(part) == _letter(whole) != () and _is_entry(part, whole, shapes)
        for part, whole in pairs
    )


def _names_size(claim: Term, problem: Term, shapes: Shapes) -> bool:
    """Whether it has a letter like the d of det(2A) = 2^d det A, with the size of A unknown."""
    sizes = {size for shape in shapes.table.values() for size in shape}
    if all(map(is_known, sizes)):
        return False
    sized = [call for call in claim.find(Call) if call.head in ("det", "trace")]
    sized += [density for density in claim.find(LawDensity) if shapes.has_arrays(density)]
    limits = [node.args[2] for node in problem.walk() if isinstance(node, Counted | Block)]
    loose = _SIZES & claim.symbols - Group(*sized, *limits, *sizes).symbols
    return bool(sized) and any(shapes.of(symbol) == SCALAR for symbol in loose)


def _moves(other: Term, bound: Term, binder: Binder, shapes: Shapes) -> bool:
    """Whether a symbol of the same letter may be meant to move with the bound one."""
    absent = base_of(bound) not in binder.body.symbols
    if _is_entry(bound, other, shapes, absent) or _is_entry(other, bound, shapes):
        return True
    if not isinstance(binder, Derivative):
        return _is_factor(other, bound, binder.body)
    if _script(bound) == _script(other):  # ∂/∂x of 𝐱ᵀ 𝐱
        return absent and _is_marked(bound) != _is_marked(other)
    return other == Variable(_spelt(bound).letter + "bar")


def _is_factor(part: Term, whole: Term, body: Term) -> bool:
    """Whether it has a density of its own and none with the whole, as in E_{q(z)}[log q(z_j)]."""
    if part.args or _script(part) not in ("i", "j", "k") or _script(whole):
        return False
    densities = [density for density in body.find(Density) if part in density.symbols]
    own = any(Random(part.head) in density.find(Random) for density in densities)
    return own and not any(whole in density.symbols for density in densities)


def _is_entry(part: Term, whole: Term, shapes: Shapes, absent: bool = False) -> bool:
    """Whether it stands as w_j does to 𝐰, a_ij to A, or 𝐳_n to 𝐙."""
    script, inner, outer = _script(part), _spelt(part), _spelt(whole)
    if not _INDICES.fullmatch(script) or _script(whole) or base_of(part) == whole:
        return False
    if ("bar" in inner.accents) != ("bar" in outer.accents):
        return False
    if inner.letter != outer.letter:
        if inner.letter[0].isupper() or len(script) == 1 and not _is_marked(whole):
            return False
        if _is_marked(whole):
            return True
    number = shapes.of(part) == SCALAR and not _is_marked(part)
    return number and (absent or _is_marked(whole) or shapes.of(whole) != SCALAR)


def _spelt(symbol: Term) -> Spelling:
    base = base_of(symbol)
    return isinstance(base, Variable) and spelling(base.name) or Spelling("", (), "", "", "")


def _letter(symbol: Term) -> tuple[str, ...]:
    """What w, W, 𝐰, w̄ and w_j share, and ŵ and w' do not. A word has none."""
    name = _spelt(symbol)
    accents = [accent for accent in name.accents if accent not in (*_OF_ARRAYS, "bar")]
    return (name.letter.lower(), name.superscript, name.primes, *accents) if name.letter else ()


def _script(symbol: Term) -> str:
    return "i" if isinstance(symbol, Member | Block) else _spelt(symbol).subscript


def _is_marked(symbol: Term) -> bool:
    return not _OF_ARRAYS.isdisjoint(_spelt(symbol).accents)
