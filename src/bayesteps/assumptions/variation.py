"""A claim may not vary a parameter of a law under a density that does not show it."""

from bayesteps.assumptions.assumptions import Assumptions
from bayesteps.assumptions.laws import ancestors, laws_of
from bayesteps.errors import ModelError
from bayesteps.terms import (
    Binder,
    Density,
    Derivative,
    Group,
    Random,
    Term,
    Variable,
    base_of,
    variable_of,
)


def check_variation(assumptions: Assumptions) -> None:
    """Beside x ~ N(μ, 1), ∫ E[x] dμ means E[x] to move with μ, but the term is free of it."""
    if not assumptions.laws:
        return
    claims = Group(*assumptions.claims)
    binders = [n for n in claims.walk() if isinstance(n, Binder) and not isinstance(n, Derivative)]
    densities = Group(claims, *assumptions.statements).find(Density)
    shown = {variable for density in densities for variable in density.find(Random)}
    for binder in binders:
        for symbol in map(base_of, binder.bound):
            if isinstance(symbol, Variable) and variable_of(symbol) not in shown:
                for density in binder.body.find(Density):
                    if symbol not in density.symbols and _rests_on(assumptions, density, symbol):
                        raise ModelError(
                            f"{binder} varies {symbol}, on which {density} depends; "
                            f"write {symbol} as its condition"
                        )


def _rests_on(assumptions: Assumptions, density: Term, symbol: Variable) -> bool:
    own = density.find(Random)
    variables = set[Term](own).union(*[ancestors(assumptions, variable) for variable in own])
    return any(
        symbol in law.statement.symbols
        for variable in variables
        for law in laws_of(assumptions, variable)
    )
