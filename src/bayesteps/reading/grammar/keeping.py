"""The same statements are read with claim after claim, so their tokens and syntax are kept."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import TypeVar

Found = TypeVar("Found")
_MOST, _LONGEST = 1024, 1000  # formulas, and characters in each


def kept(function: Callable[[str], Found]) -> Callable[[str], Found]:
    """For a function of a formula whose result nobody changes."""
    cached = lru_cache(_MOST)(function)
    return wraps(function)(lambda text: (cached if len(text) <= _LONGEST else function)(text))
