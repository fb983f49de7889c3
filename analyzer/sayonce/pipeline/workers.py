"""Spread a large scan over the machine's cores."""

import os
import signal
from collections import deque
from collections.abc import Iterable, Iterator

from sayonce.pipeline.placement import Placement
from sayonce.pipeline.scan import Batch, Job, scan
from sayonce.sources.limits import MIB

WORTH_WORKERS_BYTES = 128 * MIB  # below this, starting them costs about what they save
_MOST_WORKERS = 8  # more would wait for the one process that writes
_PARCEL_BYTES = 8 * MIB
_STREAMED_BYTES = 256 * MIB


def scan_all(jobs: list[Job], placement: Placement) -> Iterator[tuple[Job, Iterable[Batch]]]:
    """Each job with its batches, in no particular order."""
    # A worker hands back a file's batches all at once, which a huge export would not fit.
    shared = [job for job in jobs if not job.cursor and job.size < _STREAMED_BYTES and job.path.suffix != ".zip"]
    workers = min(_cores(), _MOST_WORKERS, len(shared))
    done = set()
    if workers > 1 and sum(job.size for job in shared) >= WORTH_WORKERS_BYTES:
        for job, batches in _scan_in_workers(shared, placement, workers):
            done.add(job.source)
            yield job, batches
    yield from ((job, scan(job, placement)) for job in jobs if job.source not in done)


def _scan_in_workers(jobs: list[Job], placement: Placement, workers: int) -> Iterator[tuple[Job, list[Batch]]]:
    """Ends early where processes cannot be started, or one dies."""
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
    from multiprocessing import get_context

    waiting: deque[Future[list[tuple[Job, list[Batch]]]]] = deque()
    try:
        with ProcessPoolExecutor(workers, get_context("spawn"), initializer=_start_worker) as pool:
            for parcel in _parcels(jobs):
                waiting.append(pool.submit(_scan_parcel, parcel, placement))
                if len(waiting) > 2 * workers:
                    yield from waiting.popleft().result()
            while waiting:
                yield from waiting.popleft().result()
    except (BrokenExecutor, OSError, NotImplementedError):
        return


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


def _scan_parcel(jobs: list[Job], placement: Placement) -> list[tuple[Job, list[Batch]]]:
    return [(job, list(scan(job, placement))) for job in jobs]


def _parcels(jobs: list[Job]) -> Iterator[list[Job]]:
    parcel, size = [], 0
    for job in jobs:
        parcel.append(job)
        size += job.size
        if size >= _PARCEL_BYTES:
            yield parcel
            parcel, size = [], 0
    if parcel:
        yield parcel


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
