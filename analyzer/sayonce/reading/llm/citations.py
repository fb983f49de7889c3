"""Find the typed turns that a language model cites."""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path

from sayonce.findings.compare import overlap
from sayonce.history.workspace import Selection, Workspace
from sayonce.model.events import Turn
from sayonce.reading.llm.candidates import log_name, turn_id
from sayonce.store.derived import SessionRow, list_sessions
from sayonce.store.logs import load_session
from sayonce.sync import sync
from sayonce.system.errors import UserError
from sayonce.text.terms import terms


def read_cited_logs(workspace: Workspace, sources: Iterable[str], *, pin: bool) -> None:
    """Read the cited files that the store lacks: a brief made in a sandbox left nothing behind."""
    known = {row.source for row in list_sessions(workspace.db, None)}
    paths = {_as_path(source) for source in sources} - known
    if new := tuple(Path(path) for path in sorted(paths) if os.path.isfile(path)):
        try:
            sync(workspace, Selection(new, pin))
        except UserError as error:  # only the rules that cite it are lost
            workspace.warn(str(error))


class StoredTurns:
    """The typed turns of every session that counts. A session is loaded when it is first asked for."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._own = {row.id for row in workspace.sessions()}
        newest_first = reversed(workspace.counting(list_sessions(workspace.db, None)))
        self._rows = sorted(newest_first, key=lambda row: row.id not in self._own)
        self._by_source: defaultdict[str, list[SessionRow]] = defaultdict(list)
        for row in self._rows:
            self._by_source[row.source].append(row)
            self._by_source[log_name(row.source)].append(row)
        self._loaded: dict[int, list[Turn]] = {}

    def at(self, source: str, line: int, rule: str) -> tuple[SessionRow, Turn]:
        """The turn at a place. Where one record holds several, the one that shares most words with the rule."""
        rows = self._by_source.get(source.strip()) or self._by_source.get(_as_path(source))
        if not rows:
            raise UserError(f"{source} is no log with typed turns")
        found = [(row, turn) for row in rows for turn in self._turns(row) if turn.line == line]
        if not found:
            raise UserError(f"line {line} of {source} is not a typed turn")
        return max(found, key=lambda item: overlap(set(terms(rule)), set(terms(item[1].text[:2000]))))

    def sessions_of(self, turn_ids: Collection[str]) -> dict[str, SessionRow]:
        found: dict[str, SessionRow] = {}
        for row in self._rows:
            if len(found) == len(turn_ids):
                break
            found |= {id: row for turn in self._turns(row) if (id := turn_id(turn.key)) in turn_ids}
        return found

    def project_of(self, row: SessionRow) -> str:
        here = str(self._workspace.project)
        return here if row.id in self._own else row.project or here

    def _turns(self, row: SessionRow) -> list[Turn]:
        if row.id not in self._loaded:
            self._loaded[row.id] = load_session(self._workspace.db, row.id).turns
        return self._loaded[row.id]


def _as_path(source: str) -> str:
    try:
        return os.path.realpath(os.path.expanduser(source))
    except ValueError:  # a NUL or a lone surrogate
        return ""
