"""Spread a large job over the machine's cores."""

import atexit
import gc
import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, TypeVar

from sayonce.system.runtime import tune_process

if TYPE_CHECKING:
    from concurrent.futures import Future

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_PROCESSES = 8  # more would wait for the one that writes
_QUEUED_FOR_EACH = 3
_MOST_HELD = 32  # items whose results wait for an earlier one


def workers_for(work: int, least_share: int) -> int:
    """How many processes to start beside this one, so that each has a share of the work that repays its start."""
    return max(min(_cores(), _MOST_PROCESSES, work // least_share) - 1, 0)


def largest_first(items: Iterable[Item], size_of: Callable[[Item], int]) -> list[Item]:
    """The order that keeps every process busy: none runs dry while another works on a far larger item."""
    return sorted(items, key=size_of, reverse=True)


def parcels(items: Iterable[Item], size_of: Callable[[Item], int], size: int) -> Iterator[list[Item]]:
    """The items in order, in lists that are each worth handing to a worker."""
    parcel, filled = [], 0
    for item in items:
        parcel.append(item)
        filled += size_of(item)
        if filled >= size:
            yield parcel
            parcel, filled = [], 0
    if parcel:
        yield parcel


def spread(function: Callable[[Item], Result], items: Iterable[Item], workers: int) -> Iterator[Result]:
    """Like `map`. This process works too, and makes up for workers that cannot be started, or that die."""
    return _with_workers(function, items, workers) if workers else map(function, items)


def _with_workers(function: Callable[[Item], Result], items: Iterable[Item], workers: int) -> Iterator[Result]:
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
    from multiprocessing import get_context

    try:
        with _working_folder_off_the_path():
            pool = ProcessPoolExecutor(workers, get_context("spawn"), initializer=_start_worker)
    except (OSError, NotImplementedError):
        yield from map(function, items)
        return
    begun: deque[tuple[Item, Future[Result]]] = deque()

    def begin(item: Item) -> "Future[Result]":
        if sum(not future.done() for _, future in begun) < _QUEUED_FOR_EACH * workers:
            with suppress(BrokenExecutor, OSError), _working_folder_off_the_path():
                return pool.submit(function, item)
        own: Future[Result] = Future()
        own.set_result(function(item))
        return own

    def finish(item: Item, future: "Future[Result]") -> Result:
        try:
            return future.result()
        except BrokenExecutor:
            return function(item)

    try:
        for item in items:
            begun.append((item, begin(item)))
            while begun and (begun[0][1].done() or len(begun) > _MOST_HELD):
                yield finish(*begun.popleft())
        while begun:
            yield finish(*begun.popleft())
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _working_folder_off_the_path() -> Iterator[None]:
    """A worker starts as `python -c`, which would import the project's own `signal.py` or `socket.py`."""
    if os.environ.get("PYTHONSAFEPATH"):
        yield
        return
    os.environ["PYTHONSAFEPATH"] = "1"
    try:
        yield
    finally:
        del os.environ["PYTHONSAFEPATH"]


def _start_worker() -> None:
    """Leave Ctrl-C to the parent, and do not outlive it if it is killed."""
    from multiprocessing import parent_process
    from threading import Thread

    def follow_parent() -> None:
        if parent := parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=follow_parent, daemon=True).start()
    tune_process()
    atexit.register(gc.freeze)  # or the parent waits while all that is left is searched for cycles


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
