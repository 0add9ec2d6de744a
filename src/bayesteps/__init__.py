"""Step-by-step derivations in probability, checked by a small kernel."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bayesteps.api.names import *  # noqa: F403


def __getattr__(name: str) -> Any:
    # The names load on first use, so that `bayesteps --help` does not import SymPy.
    if name.startswith("_") and name != "__all__" or find_spec(f"{__name__}.{name}"):
        raise AttributeError(name)
    names = import_module("bayesteps.api.names")
    if name != "__all__" and name not in names.__all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(names, name)


def __dir__() -> list[str]:
    return sorted(__getattr__("__all__"))
