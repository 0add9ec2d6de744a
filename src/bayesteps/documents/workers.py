"""Work shared among processes that never outlive it, however it ends."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed
from contextlib import contextmanager
from multiprocessing.connection import wait
from threading import Event, Thread
from typing import Any, TypeVar

from bayesteps.errors import DocumentError

Item = TypeVar("Item")
Value = TypeVar("Value")
_working = Event()  # in a worker: it is within a task, and not halfway through sending a result


def as_done(
    function: Callable[[Item], Value], items: Sequence[Item], jobs: int
) -> Generator[tuple[Item, Value], None, None]:
    """Each item with its value. After Ctrl-C or an error, no running task is waited for."""
    if (jobs := min(jobs, len(items))) < 2:
        yield from ((item, function(item)) for item in items)
        return
    stop, order = multiprocessing.Pipe(duplex=False)
    with stop, order, ProcessPoolExecutor(jobs, initializer=_obey, initargs=(stop,)) as pool:
        try:
            with _interruption_held():
                tasks = {pool.submit(_work, function, item): item for item in items}
            yield from ((tasks[task], task.result()) for task in as_completed(tasks))
        except BrokenExecutor as error:
            raise DocumentError("a process that was checking pages ended; try --jobs 1") from error
        except BaseException:
            order.send_bytes(b"")
            raise


@contextmanager
def _interruption_held() -> Iterator[None]:
    """A worker inherits this, or Ctrl-C could reach it before it has learnt to ignore it."""
    mask: Any = getattr(signal, "pthread_sigmask", None)  # Windows has none
    before = mask and mask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        if mask:
            mask(signal.SIG_SETMASK, before)


def _work(function: Callable[[Item], Value], item: Item) -> Value:
    _working.set()
    try:
        return function(item)
    finally:
        _working.clear()


def _obey(stop: Any) -> None:
    """Leave Ctrl-C to the parent, and end when it says so or is gone."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    parent: Any = multiprocessing.parent_process()

    def watch() -> None:
        wait([stop, parent.sentinel])
        _working.wait(1)
        os._exit(1)

    Thread(target=watch, daemon=True).start()
