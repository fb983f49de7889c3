"""Bring the store up to date as logs change, through the steps of `analyze`, and report what is new."""

import os
import time
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path

from sayonce.analysis import Analysis, analyse, sync
from sayonce.history.ingest import ingest, ingest_logs
from sayonce.history.retention import expire
from sayonce.history.workspace import Selection, Workspace
from sayonce.reading.run import read_changed
from sayonce.store.sessions import SessionRow
from sayonce.system.config import load_config
from sayonce.system.errors import UserError
from sayonce.watch.auto_accept import accept_the_certain
from sayonce.watch.news import News, announce
from sayonce.watch.reading import BackgroundReading

Section = Callable[[], AbstractContextManager[None]]
_REST_AFTER_ANALYSIS = 10  # times its cost, unless the person types: a busy agent must not keep a core busy


class Tail:
    def __init__(self, workspace: Workspace, selection: Selection) -> None:
        self._workspace, self._selection = workspace, selection
        self._sessions: dict[int, SessionRow] = {}
        self._stale: set[str] = set()  # the projects to analyse
        self._due = 0.0
        self._reading = BackgroundReading()
        self.pending: dict[str, int] = {}  # how many suggestions each project has

    def read_all(self) -> None:
        if not self._selection.paths:
            sync(self._workspace, self._selection)
        self._for_each(
            self._selection.paths, lambda path: sync(self._workspace, replace(self._selection, paths=(path,)))
        )
        self._note_changes(())

    def read(self, logs: Collection[Path]) -> None:
        """Store what is new in these logs, and leave the analysis to `report`."""
        self._reload_settings()
        workspace, selection = self._workspace, self._selection
        store = (workspace.db, workspace.environment, workspace.config)
        if selection.paths:
            read = partial(ingest, *store, project=workspace.project, pin=selection.pin, warn=workspace.warn)
            changed = [path for path in selection.paths if any(log.is_relative_to(path) for log in logs)]
            self._for_each(changed, lambda path: read(paths=[path]))
        else:
            ingest_logs(*store, logs, project=workspace.sought(selection), warn=workspace.warn)
        expire(workspace)
        self._note_changes(set(map(str, logs)))

    def ask_model(self) -> None:
        """Never waits for it. The settings are read anew, since consent can be taken back at any time."""
        if self._reading.is_due:
            self._reload_settings()
            if self._reading.step(self._workspace, self._selection):
                self._note_changes(())
                self._due = 0.0

    def close(self) -> None:
        self._reading.close()

    @property
    def is_due(self) -> bool:
        return bool(self._stale) and time.monotonic() >= self._due

    def report(self, tell: Callable[[News], None], undisturbed: Section = nullcontext) -> None:
        """Analyse the projects whose logs changed. Printing and writing happen within `undisturbed`."""
        started = time.process_time()
        projects = [self._workspace.at(project) for project in sorted(self._stale)]
        for workspace in projects:
            read_changed(workspace)  # all first, since a rule's scope depends on the other projects
        for workspace in projects:
            selection = workspace.with_originals(replace(self._selection, all_projects=False, pin=True))
            analysis = analyse(workspace, selection)
            with undisturbed():
                self._tell_of(workspace, analysis, tell)
        self._due = time.monotonic() + (time.process_time() - started) * _REST_AFTER_ANALYSIS

    def _tell_of(self, workspace: Workspace, analysis: Analysis, tell: Callable[[News], None]) -> None:
        project = str(workspace.project)
        for plan in accept_the_certain(workspace, analysis.suggestions) if workspace.config.auto_accept else ():
            analysis.suggestions = [item for item in analysis.suggestions if item.id != plan.suggestion.id]
            tell(News(plan.suggestion.id, project, plan))
        announce(workspace, analysis, tell)
        self.pending[project] = len(analysis.suggestions)
        self._stale.discard(project)

    def _for_each(self, paths: Collection[Path], read: Callable[[Path], None]) -> None:
        for path in filter(os.path.exists, paths):
            try:
                read(path)
            except UserError as error:  # its first line may be half written
                self._workspace.warn(str(error))

    def _note_changes(self, sources: Collection[str]) -> None:
        """Another sayonce may have read a change first, so it is told from the store and not from the reading."""
        workspace, selection = self._workspace, self._selection
        now = {row.id: row for row in workspace.counting(workspace.selected(selection))}
        for id in now.keys() | self._sessions.keys():
            new, old = now.get(id), self._sessions.get(id)
            row = new or self._sessions[id]
            retyped = not new or not old or new.turns != old.turns
            if row.project and (retyped or row.changes or row.source in sources or (old and row.ended != old.ended)):
                self._stale.add(row.project if selection.spans_projects else str(workspace.project))
                if retyped:
                    self._due = 0.0
                    self._reading.look_soon()
        self._sessions = now

    def _reload_settings(self) -> None:
        workspace = self._workspace
        try:
            config = load_config(workspace.environment.config_file)
        except UserError as error:
            workspace.warn(f"{error}; going on with the earlier settings, but without auto_accept or a model")
            config = replace(workspace.config, auto_accept=False, reader="offline")
        self._workspace = replace(workspace, config=config)
