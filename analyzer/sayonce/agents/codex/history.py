"""Codex's `history.jsonl`."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from sayonce.agents.codex.host import codex_home
from sayonce.agents.codex.text import typed_words
from sayonce.logs.format import Log
from sayonce.logs.outline import outline
from sayonce.logs.places import NO_PROJECT
from sayonce.logs.prompt_history import Entry, PromptHistory
from sayonce.logs.sidecars import open_read_only
from sayonce.logs.values import as_text, parse_time
from sayonce.system.environment import Environment

_ID_CHARS = 36


class CodexHistoryFormat(PromptHistory):
    name = "codex-prompts"
    agent = "codex"

    def home(self, environment: Environment) -> Path:
        return codex_home(environment)

    def recognises(self, path: Path, head: str) -> bool:
        return any({"session_id", "ts", "text"} <= record.keys() for record in outline(head).records)

    def entries(self, log: Log) -> Iterator[Entry]:
        folders = _working_folders(log.path.parent)
        for line, record in log.records():
            session, text = as_text(record.get("session_id")), record.get("text")
            if session and isinstance(text, str):
                yield Entry(line, session, folders.get(session) or NO_PROJECT, parse_time(record.get("ts")), text)
            else:
                log.not_understood()

    def with_transcript(self, home: Path) -> set[str]:
        return {log.name.partition(".")[0][-_ID_CHARS:] for log in home.glob("*sessions/**/rollout-*")}

    def words(self, text: str) -> str:
        return typed_words(text)


def _working_folders(home: Path) -> dict[str, str]:
    """The history names none, but Codex's index of threads may still know."""
    folders: dict[str, str] = {}
    for index in home.glob("state*.sqlite"):
        with suppress(sqlite3.Error), closing(open_read_only(index)) as db:
            folders.update((id, as_text(cwd)) for id, cwd in db.execute("SELECT id, cwd FROM threads"))
    return folders
