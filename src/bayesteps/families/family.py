"""A family of distributions, as one declaration."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from bayesteps.errors import TermError, optional
from bayesteps.terms import (
    Density,
    Law,
    Relation,
    Space,
    Takes,
    Term,
    Where,
    all_of,
    as_term,
    conjuncts,
    equal,
)

Formula = Callable[..., Term]
Conditions = Callable[..., tuple[Term, ...]]


def anywhere(*_: object) -> tuple[Term, ...]:
    return ()


@dataclass(frozen=True, eq=False)
class Family:
    """Calling a family gives its law at those parameters.

    >>> from bayesteps.families import Normal
    >>> Normal(0, sd=2) == Normal(0, variance=as_term(2) ** 2)
    True

    The formulas of a `multivariate` family take the dimension after the parameters.
    """

    name: str
    parameters: tuple[str, ...]
    discrete: bool
    density: Formula  # (value, *parameters), on the support
    support: Conditions = anywhere  # (value, *parameters)
    constraints: Conditions = anywhere  # (*parameters)
    aliases: tuple[str, ...] = ()  # other names that authors write, such as "Bin"
    conventions: Mapping[str, Formula] = field(default_factory=dict)  # for the second parameter
    moment: Formula | None = None  # (k, *parameters) is E[x^k], for a Python integer k ≥ 1
    has_moment: Conditions = anywhere  # (k, *parameters)
    means: Callable[..., Mapping[Term, Term]] | None = None  # (value, *parameters): g ↦ E[g]
    covariance: Formula | None = None  # (*parameters), of a vector
    cdf: Formula | None = None  # (value, *parameters), on the support and its ends
    summed: Callable[..., Law] | None = None  # (n, *parameters): of n independent copies
    scipy: Callable[..., Any] | None = None  # (scipy.stats, *numbers)
    sharp: bool = False  # whether its kernel has no finite total where a constraint with > fails
    multivariate: bool = False

    def __call__(self, *positional: object, **named: object) -> Law:
        return Law(self.name, *self.arguments(*positional, **named))

    def states(self, density: Density, *positional: object, **named: object) -> Term:
        """The assumption that a density is of this family, as a formula with its support.

        This is how a user's own family enters a model, so nothing that it declares is trusted.
        """
        if len(density.targets) != 1 or not isinstance(density.targets[0], Takes):
            raise TermError(f"{density} is not the density of one variable")
        value, parameters = density.targets[0].value, self.arguments(*positional, **named)
        whole = [Relation("∈", value, Space("integers" if self.discrete else "reals"))]
        support = [
            c for condition in self.support(value, *parameters) for c in conjuncts(condition)
        ]
        support = whole + support if self.discrete and whole[0] not in support else support or whole
        conditions = [*support, *self.constraints(*parameters)]
        formula = equal(density, self.density(value, *parameters))
        return Where(formula, all_of(conditions))

    def arguments(self, *positional: object, **named: object) -> tuple[Term, ...]:
        """The parameters in the declared order and convention."""
        if self.conventions and len(positional) > 1:
            choices = " or ".join(f"{name}=" for name in (self.parameters[1], *self.conventions))
            raise TermError(f"{self.name} takes its second parameter by keyword: {choices}")
        found = list(zip(self.parameters, map(as_term, positional), strict=False))
        for name, value in named.items():
            convert = self.conventions.get(name)
            term = as_term(value)
            found.append((self.parameters[1], convert(term)) if convert else (name, term))
        values = dict(found)
        if len(positional) + len(named) != len(self.parameters) or {*values} != {*self.parameters}:
            raise TermError(f"{self.name} takes the parameters {', '.join(self.parameters)}")
        return tuple(values[name] for name in self.parameters)

    def frozen(self, *numbers: Any) -> Any:
        """The `scipy.stats` distribution at numerical parameters, in the declared order."""
        if self.scipy is None:
            raise TermError(f"scipy.stats has no counterpart of {self.name}")
        return self.scipy(optional("scipy.stats", "a numerical distribution"), *numbers)
