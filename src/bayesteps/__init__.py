"""Step-by-step derivations in probability, checked by a small kernel."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bayesteps.api.names import *  # noqa: F403


def __getattr__(name: str) -> Any:
    # The names load on first use, so that `bayesteps --help` does not import SymPy.
    if name == "__all__":
        return __dir__()
    if name.startswith("_") or find_spec(f"{__name__}.{name}") or name not in __dir__():
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = value = getattr(import_module("bayesteps.api.names"), name)
    return value


def __dir__() -> list[str]:
    return [name for name in dir(import_module("bayesteps.api.names")) if name[0] != "_"]
