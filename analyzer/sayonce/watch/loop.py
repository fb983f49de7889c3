"""Run the watcher: one at a time, until it is told to stop."""

import signal
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from sayonce.history.workspace import Selection, Warn, Workspace
from sayonce.reading.run import warm_up
from sayonce.store.database import is_passing
from sayonce.system.errors import UserError
from sayonce.system.locks import holding
from sayonce.watch.events import FileEvents
from sayonce.watch.news import News
from sayonce.watch.places import RESCAN_SECONDS, Survey
from sayonce.watch.tail import Tail

LOCK_FILE = "watch.lock"
_TICK_SECONDS = 0.5
_POLLING_SECONDS = 1.0
_RETRY_SECONDS = 5.0


class _Stopped(BaseException):
    """Passes through the handlers that keep one bad log from stopping a scan."""


class _StopSignals:
    """A signal stops the watcher at once, unless it is between printing something and recording that it has."""

    def __init__(self) -> None:
        self._asked = self._holding = False

    @contextmanager
    def installed(self) -> Iterator[None]:
        earlier = {number: signal.signal(number, self._on_signal) for number in (signal.SIGTERM, signal.SIGINT)}
        try:
            with suppress(_Stopped):
                yield
        finally:
            for number, handler in earlier.items():
                signal.signal(number, handler)

    @contextmanager
    def held(self) -> Iterator[None]:
        self._holding = True
        try:
            yield
        finally:
            self._holding = False
        self.check()

    def check(self) -> None:
        if self._asked:
            raise _Stopped

    def _on_signal(self, number: int, frame: object) -> None:
        insists, self._asked = self._asked, True
        if insists or not self._holding:
            raise _Stopped


def watch(
    workspace: Workspace,
    selection: Selection,
    *,
    poll: bool,
    tell: Callable[[News], None],
    ready: Callable[[int], None],
) -> None:
    """Pass news to `tell` until SIGTERM or Ctrl-C. `ready` gets the number of pending suggestions, once caught up."""
    workspace = replace(workspace, warn=lru_cache(maxsize=256)(workspace.warn))  # each warning once
    signals = _StopSignals()
    busy = "another `sayonce watch` is running; one with --all covers every project"
    alone = holding(workspace.environment.state_folder / LOCK_FILE, seconds=0, if_taken=busy)
    tail = Tail(workspace, selection)
    with signals.installed(), alone, closing(FileEvents(workspace.warn, poll=poll)) as events, closing(tail):
        survey = Survey(workspace, selection)  # before the first reading, to see what changes during it
        warm_up()
        events.follow(survey.folders())
        tail.read_all()
        if tail.is_due:
            tail.report(tell, signals.held)
        ready(sum(tail.pending.values()))
        unread: set[Path] = set()
        while True:
            hints = events.wait(_TICK_SECONDS)
            signals.check()  # an exception raised within a finalizer is lost
            events.follow(folders := survey.folders())
            if events.polling:
                hints = survey.changed_folders(folders)
            unread.update(survey.changes(hints, _POLLING_SECONDS if events.polling else RESCAN_SECONDS))
            with _trying_again(workspace.warn):
                if unread:
                    tail.read(unread)
                    unread.clear()
                tail.ask_model()
                if tail.is_due:
                    tail.report(tell, signals.held)


@contextmanager
def _trying_again(warn: Warn) -> Iterator[None]:
    """Wait out a passing failure, such as a full disk or a busy store."""
    try:
        yield
    except BrokenPipeError:
        raise
    except (UserError, OSError, sqlite3.OperationalError) as error:
        if isinstance(error, sqlite3.Error) and not is_passing(error):
            raise
        warn(f"{error}; trying again")
        time.sleep(_RETRY_SECONDS)
