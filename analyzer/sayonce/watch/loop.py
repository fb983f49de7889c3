"""Run the watcher: one at a time, until it is told to stop."""

import signal
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import NoReturn

from sayonce.history.workspace import Selection, Workspace
from sayonce.reading.run import warm_up
from sayonce.store.database import is_passing
from sayonce.system.errors import UserError
from sayonce.system.locks import holding
from sayonce.watch.events import FileEvents
from sayonce.watch.news import News
from sayonce.watch.places import Survey, log_folders
from sayonce.watch.tail import Tail

LOCK_FILE = "watch.lock"
_TICK_SECONDS = 0.5
_POLLING_SECONDS = 1.0
_RESCAN_SECONDS = 30.0  # for what events miss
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
        _Loop(workspace, selection, tail, events, signals, tell).run(ready)


class _Loop:
    def __init__(
        self,
        workspace: Workspace,
        selection: Selection,
        tail: Tail,
        events: FileEvents,
        signals: _StopSignals,
        tell: Callable[[News], None],
    ) -> None:
        self._workspace, self._selection = workspace, selection
        self._events, self._signals, self._tell = events, signals, tell
        self._tail = tail
        self._survey = Survey(workspace, selection)  # before the first reading, to see what changes during it
        self._folders: dict[Path, bool] = {}
        self._folders_due = 0.0

    def run(self, ready: Callable[[int], None]) -> NoReturn:
        warm_up()
        self._follow_folders()
        self._tail.read_all()
        self._report()
        ready(sum(self._tail.pending.values()))
        unread: set[Path] = set()
        while True:
            hints = self._events.wait(_TICK_SECONDS)
            self._signals.check()  # an exception raised within a finalizer is lost
            self._follow_folders()
            if self._events.polling:
                hints = self._survey.changed_folders(self._folders)
            unread.update(self._survey.changes(hints, _POLLING_SECONDS if self._events.polling else _RESCAN_SECONDS))
            try:
                if unread:
                    self._tail.read(unread)
                    unread.clear()
                self._tail.ask_model()
                self._report()
            except BrokenPipeError:
                raise
            except (UserError, OSError, sqlite3.OperationalError) as error:  # such as a full disk or a busy store
                if isinstance(error, sqlite3.Error) and not is_passing(error):
                    raise
                self._workspace.warn(f"{error}; trying again")
                time.sleep(_RETRY_SECONDS)

    def _follow_folders(self) -> None:
        if self._selection.paths or time.monotonic() >= self._folders_due:
            self._folders = log_folders(self._workspace, self._selection)
            self._folders_due = time.monotonic() + _RESCAN_SECONDS
        self._events.follow(self._folders)

    def _report(self) -> None:
        if self._tail.is_due:
            self._tail.report(self._tell, self._signals.held)
