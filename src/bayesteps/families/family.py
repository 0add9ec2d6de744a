"""A family of distributions, as one declaration."""

from collections.abc import Callable
from dataclasses import dataclass

from bayesteps.terms import Term


@dataclass(frozen=True)
class Family:
    name: str
    parameters: tuple[str, ...]
    discrete: bool
    density: Callable[..., Term]  # (value, *parameters), on the support
    support: Callable[..., tuple[Term, ...]]  # (value, *parameters)
    constraints: Callable[..., tuple[Term, ...]]  # (*parameters)
    aliases: tuple[str, ...] = ()  # other names that authors write, such as "Bin"
