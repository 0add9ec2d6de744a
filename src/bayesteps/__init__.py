"""Step-by-step derivations in probability, checked by a small kernel."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from bayesteps.api.names import *  # noqa: F403
    from bayesteps.documents import Finding, Report, Status, check

_OF_DOCUMENTS = ("Finding", "Report", "Status", "check")


def __getattr__(name: str) -> Any:
    # The names load on first use, so that `bayesteps --help` does not import SymPy.
    if name == "__all__":
        return __dir__()
    if name.startswith("_") or find_spec(f"{__name__}.{name}") or name not in __dir__():
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    index = "documents" if name in _OF_DOCUMENTS else "api.names"
    globals()[name] = value = getattr(import_module(f"bayesteps.{index}"), name)
    return value


def __dir__() -> list[str]:
    names = dir(import_module("bayesteps.api.names"))
    return [*[name for name in names if name[0] != "_"], *_OF_DOCUMENTS]
