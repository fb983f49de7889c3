"""OpenCode: its database, the folder of JSON files that came before it, and what `opencode export` prints."""

import os
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from sayonce.agents.base import Agent
from sayonce.agents.claude.host import claude_home
from sayonce.agents.opencode_messages import Message, session_transcript
from sayonce.agents.parts.memory import MemoryFiles, MemoryPlaces
from sayonce.logs.decoding import parse_json
from sayonce.logs.exports import ExportFormat
from sayonce.logs.format import Log, Transcript
from sayonce.logs.outline import outline
from sayonce.logs.places import files_in
from sayonce.logs.recorder import Recorder
from sayonce.logs.sidecars import sidecar_json
from sayonce.logs.unpacking import UnreadableLog
from sayonce.logs.values import as_dict, as_list, as_text, dicts, dig, parse_time
from sayonce.system.environment import Environment

_TABLES = {"session", "message", "part"}  # the only ones read: others hold the user's keys


class _OpenCodeFormat:
    agent = "opencode"
    appends = False

    def folders(self, environment: Environment, project: Path | None) -> list[Path]:
        # The same place on every system.
        return [environment.folder("XDG_DATA_HOME", environment.home / ".local" / "share") / "opencode"]


class OpenCodeDatabaseFormat(_OpenCodeFormat):
    name = "opencode-db"

    def folders(self, environment: Environment, project: Path | None) -> list[Path]:
        usual = super().folders(environment, project)
        named = environment.variables.get("OPENCODE_DB", "")
        return list(dict.fromkeys([*usual, (usual[0] / named).parent])) if named else usual

    def find(self, environment: Environment, project: Path | None) -> Iterator[Path]:
        folder = self.folders(environment, project)[0]
        yield from files_in([folder], "opencode*.db")
        if os.path.isfile(named := folder / environment.variables.get("OPENCODE_DB", "")):
            yield named

    def recognises(self, path: Path, head: str) -> bool:
        if not head.startswith("SQLite format 3"):
            return False
        try:
            with closing(_connect(path)) as db:
                return {name for (name,) in db.execute("SELECT name FROM sqlite_master")} >= _TABLES
        except sqlite3.Error:
            return path.name.startswith("opencode")  # so that the damage is reported

    def read(self, log: Log) -> Iterator[Transcript]:
        try:
            with closing(_connect(log.path)) as db:
                db.execute("BEGIN")  # one snapshot, however OpenCode writes meanwhile
                for row in db.execute("SELECT * FROM session ORDER BY id"):
                    session = dict(row)
                    session |= {"parentID": session.get("parent_id"), "permission": _json(session.get("permission"))}
                    yield session_transcript(session, _stored_messages(db, session["id"], log.skip), Recorder())
        except sqlite3.Error as error:
            raise UnreadableLog(f"OpenCode's database is damaged, locked or of another version ({error})") from error


class OpenCodeFolderFormat(_OpenCodeFormat):
    """The session's own file is the log: it is saved anew with each prompt."""

    name = "opencode-storage"

    def find(self, environment: Environment, project: Path | None) -> Iterator[Path]:
        return files_in(self.folders(environment, project), "storage/session/*/ses_*.json")

    def recognises(self, path: Path, head: str) -> bool:
        session = as_dict(outline(head).document)
        return as_text(session.get("id")).startswith("ses_") and "time" in session and "messages" not in session

    def cwd_in(self, head: str) -> str:
        return as_text(dig(outline(head).document, "directory"))

    def read(self, log: Log) -> Iterator[Transcript]:
        storage = log.path.absolute().parent.parent.parent
        messages = [
            Message(0, info, [part for _, part in _objects(storage / "part" / name, log.skip)])
            for name, info in _objects(storage / "message" / log.path.stem, log.skip)
        ]
        messages.sort(key=lambda message: parse_time(dig(message.info, "time", "created")) or 0)
        session = {"id": log.path.stem} | as_dict(log.document())
        yield session_transcript(session, messages, Recorder(by_position=True))


class OpenCodeExportFormat(ExportFormat):
    name = "opencode-export"
    agent = "opencode"

    def recognises(self, path: Path, head: str) -> bool:
        return as_text(dig(outline(head).document, "info", "id")).startswith("ses_")

    def read(self, log: Log) -> Iterator[Transcript]:
        export = as_dict(log.document())
        messages = []
        for message in as_list(export.get("messages")):
            if isinstance(message, dict):
                messages.append(Message(0, as_dict(message.get("info")), dicts(message.get("parts"))))
            else:
                log.skip()
        yield session_transcript(as_dict(export.get("info")), messages, Recorder(by_position=True))


def _connect(path: Path) -> sqlite3.Connection:
    """Read-only. Even so SQLite would create a journal beside a closed database, unless told that it cannot change."""
    mode = "mode=ro" if os.path.exists(f"{path}-wal") else "mode=ro&immutable=1"
    db = sqlite3.connect(f"{path.absolute().as_uri()}?{mode}", uri=True, timeout=5, isolation_level=None)
    db.text_factory = lambda raw: raw.decode(errors="replace")
    db.row_factory = sqlite3.Row
    return db


def _stored_messages(db: sqlite3.Connection, session: object, skip: Callable[[], None]) -> Iterator[Message]:
    parts = defaultdict(list)
    for message, data in db.execute("SELECT message_id, data FROM part WHERE session_id = ? ORDER BY id", (session,)):
        if isinstance(part := _json(data), dict):
            parts[message].append(part)
        else:
            skip()
    query = "SELECT rowid, id, data FROM message WHERE session_id = ? ORDER BY time_created, id"
    for row, id, data in db.execute(query, (session,)):
        if isinstance(info := _json(data), dict):
            yield Message(row, info | {"id": id}, parts[id])
        else:
            skip()


def _json(data: object) -> Any:
    try:
        return parse_json(data if isinstance(data, bytes) else as_text(data).encode())
    except ValueError:
        return None


def _objects(folder: Path, skip: Callable[[], None]) -> Iterator[tuple[str, dict[str, Any]]]:
    for path in files_in([folder], "*.json"):
        if (value := sidecar_json(path)) and isinstance(value, dict):
            yield path.stem, value
        else:
            skip()


def _home(environment: Environment) -> Path:
    return environment.folder("XDG_CONFIG_HOME", environment.home / ".config") / "opencode"


def _project_files(environment: Environment, project: Path) -> MemoryFiles:
    return MemoryFiles((project / "AGENTS.md",), (project / "CLAUDE.md",))


def _user_files(environment: Environment, project: Path) -> MemoryFiles:
    return MemoryFiles((_home(environment) / "AGENTS.md",), (claude_home(environment) / "CLAUDE.md",))


AGENT = Agent(
    "opencode",
    (OpenCodeDatabaseFormat(), OpenCodeFolderFormat(), OpenCodeExportFormat()),
    title="opencode",
    memory=MemoryPlaces(_project_files, _user_files, _home),
)
