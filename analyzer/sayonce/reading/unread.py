"""Give a reader the turns that it has not read, and keep its answers."""

from collections.abc import Iterator
from functools import partial

from sayonce.findings.known import moment, plain
from sayonce.history.workspace import Selection, Workspace
from sayonce.memory.rules import read_rules
from sayonce.model.readings import turn_id
from sayonce.reading.base import Batch, KnownRule, Reader, Unread
from sayonce.store.logs import load_session
from sayonce.store.readings import kept_statements, load_readings, save_readings


def read_with(workspace: Workspace, selection: Selection, reader: Reader) -> Iterator[Batch]:
    """Each batch, once it is stored. Its sessions are analysed again by the next `read_changed`."""
    for project in workspace.projects(selection):
        for batch in reader.read(unread_turns(project, selection), partial(known_rules, project)):
            save_readings(workspace.db, batch.readings)
            yield batch


def unread_turns(workspace: Workspace, selection: Selection) -> Iterator[Unread]:
    """Those of the workspace's project that are in the selection, the session that was active last first."""
    rows = [row for row in workspace.sessions() if row.turns and (row.unread or row.changes)]
    for row in sorted(filter(selection.has_session, reversed(rows)), key=lambda row: row.ended or 0, reverse=True):
        session, read = load_session(workspace.db, row.id), load_readings(workspace.db, row.name)
        if turns := [turn for turn in session.turns if turn_id(turn.key) not in read and selection.has_time(turn.time)]:
            yield Unread(session, turns)


def known_rules(workspace: Workspace) -> list[KnownRule]:
    """The written rules, then those that a reader has found. The offline reader's guesses would only mislead."""
    rules = read_rules(workspace.environment, workspace.project)
    known = {plain(rule.text): KnownRule(rule.text, "written") for rule in rules}
    said = kept_statements(workspace.db, (row.name for row in workspace.sessions()))
    for statement in sorted(said, key=moment, reverse=True):
        state = KnownRule(statement.wording, "taken back" if statement.withdraws else "said")
        known.setdefault(plain(statement.wording), state)
    return list(known.values())
