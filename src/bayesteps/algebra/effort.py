"""A count of the work that one question takes, so that none takes more than a few seconds."""

from collections.abc import Callable
from contextvars import ContextVar
from functools import wraps
from typing import ParamSpec, TypeVar

from bayesteps.errors import BudgetError, LimitError

MAX_STEPS = 400_000  # each about the work of multiplying two monomials
_left: ContextVar[list[int] | None] = ContextVar("steps left", default=None)
Question = ParamSpec("Question")
Answer = TypeVar("Answer")


def budgeted(function: Callable[Question, Answer]) -> Callable[Question, Answer]:
    @wraps(function)
    def within_budget(*args: Question.args, **kwargs: Question.kwargs) -> Answer:
        token = _left.set([MAX_STEPS])
        try:
            return function(*args, **kwargs)
        except RecursionError:
            raise LimitError("a term is nested too deeply for algebra") from None
        finally:
            _left.reset(token)

    return within_budget


def spend(steps: int) -> None:
    if (left := _left.get()) is not None:
        left[0] -= steps
        if left[0] < 0:
            raise BudgetError(f"the algebra would take more than {MAX_STEPS} steps")
