"""A count of the work that one question takes, so that none takes more than a few seconds."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from bayesteps.errors import BudgetError, LimitError

MAX_STEPS = 400_000  # each about the work of multiplying two monomials
_left: ContextVar[list[int] | None] = ContextVar("steps left", default=None)


@contextmanager
def budgeted() -> Iterator[None]:
    token = _left.set([MAX_STEPS])
    try:
        yield
    except RecursionError:
        raise LimitError("a term is nested too deeply for algebra") from None
    finally:
        _left.reset(token)


def spend(steps: int) -> None:
    if (left := _left.get()) is not None:
        left[0] -= steps
        if left[0] < 0:
            raise BudgetError(f"the algebra would take more than {MAX_STEPS} steps")
