"""The turns that only the offline reader has read, and the rules that a reader is shown beside them."""

import sqlite3
from collections.abc import Collection, Iterator, Sequence

from sayonce.findings.known import moment
from sayonce.history.workspace import Selection, Workspace
from sayonce.memory.rules import read_rules
from sayonce.model.readings import turn_id
from sayonce.reading.base import KnownRule, Unread
from sayonce.store.logs import load_session
from sayonce.store.readings import kept_statements, load_readings
from sayonce.store.sessions import SessionRow
from sayonce.text.terms import comparable


def unread_turns(workspace: Workspace, selection: Selection) -> Iterator[Unread]:
    """Those of the workspace's project that are in the selection."""
    return unread_in(workspace.db, list(filter(selection.has_session, workspace.sessions())), selection)


def unread_in(
    db: sqlite3.Connection, rows: Sequence[SessionRow], selection: Selection, skipped: Collection[str] = ()
) -> Iterator[Unread]:
    """The session that was active last comes first. `skipped` holds turn ids."""
    waiting = [row for row in reversed(rows) if row.turns and (row.unread or row.changes)]
    for row in sorted(waiting, key=lambda row: row.ended or 0, reverse=True):
        session, read = load_session(db, row.id), load_readings(db, row.name)
        timely = ((turn_id(turn.key), turn) for turn in session.turns if selection.has_time(turn.time))
        if turns := [turn for id, turn in timely if id not in read and id not in skipped]:
            yield Unread(session, turns)


def known_rules(workspace: Workspace, rows: Sequence[SessionRow] | None = None) -> list[KnownRule]:
    """The written rules, then those that a reader has found. The offline reader's guesses would only mislead."""
    rules = read_rules(workspace.environment, workspace.project)
    known = {comparable(rule.text): KnownRule(rule.text, "written") for rule in rules}
    said = kept_statements(workspace.db, (row.name for row in (workspace.sessions() if rows is None else rows)))
    for statement in sorted(said, key=moment, reverse=True):
        state = KnownRule(statement.wording, "taken back" if statement.withdraws else "said")
        known.setdefault(comparable(statement.wording), state)
    return list(known.values())
