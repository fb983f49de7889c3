"""OpenCode: its database, the folder of JSON files that came before it, and what `opencode export` prints."""

import os
import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any

from sayonce.agents.base import Agent
from sayonce.agents.claude.host import claude_home
from sayonce.agents.opencode_messages import Message, session_transcript
from sayonce.agents.opencode_upgrade import from_version_2, without_copies
from sayonce.agents.parts.memory import MemoryFiles, MemoryPlaces, Start
from sayonce.logs.exports import ExportFormat
from sayonce.logs.format import Log, Transcript
from sayonce.logs.outline import outline
from sayonce.logs.places import files_in
from sayonce.logs.recorder import Recorder
from sayonce.logs.sidecars import open_read_only, sidecar_json
from sayonce.logs.unpacking import UnreadableLog
from sayonce.logs.values import as_dict, as_list, as_text, dicts, dig, json_value
from sayonce.model.build import digest
from sayonce.system.environment import Environment

# Only these, `session_v2` and `session_message` are read: other tables hold the user's keys.
_OLD_TABLES = {"session", "message", "part"}
_SESSION_ID = re.compile(r"ses_(?!REDACTED)[\w-]+")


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
            with closing(open_read_only(path)) as db:
                return (tables := _tables(db)) >= _OLD_TABLES or "session_message" in tables
        except sqlite3.Error:
            return path.name.startswith("opencode")  # so that the damage is reported

    def read(self, log: Log) -> Iterator[Transcript]:
        try:
            with closing(open_read_only(log.path)) as db:
                db.execute("BEGIN")  # one snapshot, however OpenCode writes meanwhile
                tables = _tables(db)
                for id, session in _stored_sessions(db, tables).items():
                    old = list(_old_messages(db, id, log.skip)) if tables >= _OLD_TABLES else []
                    new = list(_new_messages(db, id, log.skip)) if "session_message" in tables else []
                    yield session_transcript(log, session, old + without_copies(new, old), Recorder())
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
        messages.sort(key=lambda message: message.time)
        session = {"id": log.path.stem} | as_dict(log.document())
        yield session_transcript(log, session, messages, Recorder(by_position=True))


class OpenCodeExportFormat(ExportFormat):
    name = "opencode-export"
    agent = "opencode"

    def recognises(self, path: Path, head: str) -> bool:
        export = as_dict(outline(head).document)
        messages = dicts(export.get("messages")) if "info" in export else []
        return as_text(dig(export, "info", "id")).startswith("ses_") or any(
            {"info", "parts"} <= message.keys() or {"type", "time"} <= message.keys() for message in messages
        )

    def read(self, log: Log) -> Iterator[Transcript]:
        export = as_dict(log.document())
        messages = []
        for message in as_list(export.get("messages")):
            if not isinstance(message, dict):
                log.skip()
            elif "type" in message:
                messages.append(from_version_2(0, message))
            else:
                messages.append(Message(0, as_dict(message.get("info")), dicts(message.get("parts"))))
        # Tools that publish exports put one and the same word in the place of every id.
        uses = Counter(as_text(message.info.get("id")) for message in messages)
        for message in messages:
            if uses[as_text(message.info.get("id"))] > 1:
                message.info["id"] = ""
        session = as_dict(export.get("info"))
        if not _SESSION_ID.fullmatch(as_text(session.get("id"))):
            session["id"] = digest(log.path.absolute(), dig(session, "time", "created"))
        yield session_transcript(log, session, messages, Recorder(by_position=True))


def _tables(db: sqlite3.Connection) -> set[str]:
    return {name for (name,) in db.execute("SELECT name FROM sqlite_master")}


def _stored_sessions(db: sqlite3.Connection, tables: set[str]) -> dict[str, dict[str, Any]]:
    sessions: dict[str, dict[str, Any]] = {}
    for table in sorted(tables & {"session", "session_v2"}) or ["session"]:  # with neither, the error is reported
        for row in map(dict, db.execute(f"SELECT * FROM {table} ORDER BY id")):
            earlier = sessions.get(row["id"], {})
            permission = json_value(row.get("permission")) or earlier.get("permission")
            sessions[row["id"]] = row | {"parentID": row.get("parent_id"), "permission": permission}
    return sessions


def _new_messages(db: sqlite3.Connection, session: object, skip: Callable[[], None]) -> Iterator[Message]:
    rows = db.execute("SELECT rowid AS line, * FROM session_message WHERE session_id = ?", (session,))
    for row in sorted(map(dict, rows), key=lambda row: row.get("seq") or 0):  # late 1.x has the table without `seq`
        if isinstance(data := json_value(row["data"]), dict):
            columns = {"id": row["id"], "type": row["type"], "time": {"created": row["time_created"]}}
            yield from_version_2(row["line"], data | columns)
        else:
            skip()


def _old_messages(db: sqlite3.Connection, session: object, skip: Callable[[], None]) -> Iterator[Message]:
    parts = defaultdict(list)
    for message, data in db.execute("SELECT message_id, data FROM part WHERE session_id = ? ORDER BY id", (session,)):
        if isinstance(part := json_value(data), dict):
            parts[message].append(part)
        else:
            skip()
    query = "SELECT rowid, id, time_created, data FROM message WHERE session_id = ? ORDER BY time_created, id"
    for row, id, created, data in db.execute(query, (session,)):
        if isinstance(info := json_value(data), dict):
            yield Message(row, {"time": {"created": created}} | info | {"id": id}, parts[id])
        else:
            skip()


def _objects(folder: Path, skip: Callable[[], None]) -> Iterator[tuple[str, dict[str, Any]]]:
    for path in files_in([folder], "*.json"):
        if (value := sidecar_json(path)) and isinstance(value, dict):
            yield path.stem, value
        else:
            skip()


def _home(environment: Environment) -> Path:
    return environment.folder("XDG_CONFIG_HOME", environment.home / ".config") / "opencode"


def _project_files(start: Start, folder: Path) -> MemoryFiles:
    return MemoryFiles((folder / "AGENTS.md", folder / "CLAUDE.md"), first_only=True)


def _user_files(start: Start) -> MemoryFiles:
    return MemoryFiles(
        (_home(start.environment) / "AGENTS.md", claude_home(start.environment) / "CLAUDE.md"), first_only=True
    )


AGENT = Agent(
    "opencode",
    (OpenCodeDatabaseFormat(), OpenCodeFolderFormat(), OpenCodeExportFormat()),
    title="opencode",
    key_files=(r"opencode\.(?:jsonc?|toml)",),
    memory=MemoryPlaces(_project_files, _user_files, _home),
)
