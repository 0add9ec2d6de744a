"""A family of distributions, as one declaration."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from bayesteps.errors import TermError
from bayesteps.terms import Law, Term, as_term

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
    cdf: Formula | None = None  # (value, *parameters), on the support and its ends
    scipy: Callable[..., Any] | None = None  # (scipy.stats, *numbers)
    multivariate: bool = False

    def __call__(self, *positional: object, **named: object) -> Law:
        return Law(self.name, *self.arguments(*positional, **named))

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
        from scipy import stats

        return self.scipy(stats, *numbers)
