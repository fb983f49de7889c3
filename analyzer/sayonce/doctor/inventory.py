"""Per agent: where its logs are looked for, what is there, and what was left out."""

import os
import sqlite3
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from sayonce.agents.registry import format_named, formats
from sayonce.history.discover import named_logs
from sayonce.history.placement import storable
from sayonce.model.logs import KnownFile
from sayonce.store.files import known_file
from sayonce.store.sessions import SessionRow
from sayonce.system.environment import Environment

UNKNOWN_AGENT = "unknown"


@dataclass(frozen=True, slots=True)
class Place:
    path: str
    exists: bool


@dataclass(slots=True)
class AgentLogs:
    agent: str
    places: list[Place] = field(default_factory=list)
    files: int = 0  # found there, whatever became of them
    sessions: int = 0
    turns: int = 0
    last_active: float | None = None
    headless_sessions: int = 0  # left out
    sessions_without_new_turns: int = 0  # copies of others, or with nothing typed
    files_elsewhere: int = 0  # of other projects, or excluded
    damaged: dict[str, int] = field(default_factory=dict)  # skipped lines, by file
    not_understood: dict[str, int] = field(default_factory=dict)  # user records of an unknown shape, by file
    unreadable: dict[str, str] = field(default_factory=dict)  # the reason, by file
    unrecognised: list[str] = field(default_factory=list)


class Inventory:
    def __init__(self, db: sqlite3.Connection | None) -> None:
        self._db = db
        self._agents: dict[str, AgentLogs] = {}
        self._owners: dict[str, AgentLogs] = {}  # by source

    @property
    def agents(self) -> list[AgentLogs]:
        return sorted(self._agents.values(), key=lambda logs: (not logs.sessions, not logs.files, logs.agent))

    def add_default_places(self, environment: Environment, project: Path | None) -> None:
        for log_format in formats():
            logs = self._logs_of(log_format.agent)
            for folder in log_format.folders(environment, project):
                if (place := Place(storable(folder), os.path.isdir(folder))) not in logs.places:
                    logs.places.append(place)
            with suppress(OSError):  # reading has already warned of it
                for path in log_format.find(environment, project):
                    self._add_file(storable(path), logs)

    def add_paths(self, paths: Sequence[Path]) -> None:
        named, inside = named_logs(paths, lambda message: None)
        for source in map(storable, named + inside):
            known = self._known(source)
            if log_format := format_named(known.format):
                self._add_file(source, self._logs_of(log_format.agent))
            elif not known.stamp:  # it could not be read; any other file in a folder is simply no log
                self._owners[source] = AgentLogs(UNKNOWN_AGENT)

    def add_sessions(self, sessions: Iterable[SessionRow], include_headless: bool) -> None:
        stored = set()
        for session in sessions:
            stored.add(session.source)
            logs = self._owners.get(session.source) or self._logs_of(session.agent)
            self._agents.setdefault(logs.agent, logs)
            if session.headless and not include_headless:
                logs.headless_sessions += 1
            elif not session.turns:
                logs.sessions_without_new_turns += 1
            else:
                logs.sessions += 1
                logs.turns += session.turns
                logs.last_active = max(logs.last_active or 0, session.ended or 0) or None
        for source, logs in self._owners.items():
            known = self._known(source)
            if known.passed and source not in stored:
                logs.files_elsewhere += 1
            elif known.skipped:
                logs.damaged[source] = known.skipped
            if known.not_understood:
                logs.not_understood[source] = known.not_understood

    def note_unreadable(self, warning: str) -> None:
        """Put a warning down to the file that it names, if that is one of those found."""
        source, _, reason = warning.removeprefix("cannot read ").partition(": ")
        while reason and source not in self._owners:  # the path may hold a colon too
            more, _, reason = reason.partition(": ")
            source = f"{source}: {more}"
        if source in self._owners:
            self._logs_of(self._owners[source].agent).unreadable[source] = reason

    def _add_file(self, source: str, logs: AgentLogs) -> None:
        if source not in self._owners:
            self._owners[source] = logs
            logs.files += 1
            known = self._known(source)
            if known.stamp and not known.format:
                logs.unrecognised.append(source)

    def _known(self, source: str) -> KnownFile:
        return known_file(self._db, source) if self._db else KnownFile()

    def _logs_of(self, agent: str) -> AgentLogs:
        return self._agents.setdefault(agent, AgentLogs(agent))
