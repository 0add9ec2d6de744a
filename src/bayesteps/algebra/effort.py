"""A count of the work that one question takes, so that none takes more than a few seconds."""

from collections.abc import Callable
from contextvars import ContextVar
from functools import wraps
from typing import ParamSpec, TypeVar

from bayesteps.errors import BudgetError, LimitError

MAX_STEPS = 400_000  # each about the work of multiplying two monomials
Question = ParamSpec("Question")
Answer = TypeVar("Answer")


class _Effort:
    def __init__(self) -> None:
        self.left = MAX_STEPS
        self.afterwards: list[Callable[[], None]] = []


_effort: ContextVar[_Effort] = ContextVar("effort")


def budgeted(function: Callable[Question, Answer]) -> Callable[Question, Answer]:
    @wraps(function)
    def within_budget(*args: Question.args, **kwargs: Question.kwargs) -> Answer:
        token = _effort.set(effort := _Effort())
        try:
            return function(*args, **kwargs)
        except RecursionError:
            raise LimitError("a term is nested too deeply for algebra") from None
        finally:
            _effort.reset(token)
            for action in effort.afterwards:
                action()

    return within_budget


def afterwards(action: Callable[[], None]) -> None:
    """Do this once the question is answered."""
    _effort.get().afterwards.append(action)


def spend(steps: int) -> None:
    if (effort := _effort.get(None)) is not None:
        effort.left -= steps
        if effort.left < 0:
            raise BudgetError(f"the algebra would take more than {MAX_STEPS} steps")
