"""Typed turns with their signals."""

from collections.abc import Iterable, Iterator

from sayonce.history.workspace import Selection, Workspace
from sayonce.model.events import Evidence, Turn
from sayonce.model.signals import Signal
from sayonce.store.analyses import load_signals
from sayonce.store.logs import load_session
from sayonce.store.sessions import SessionRow, list_sessions

ScoredTurn = tuple[Turn, tuple[Signal, ...]]


def scored_turns(workspace: Workspace, selection: Selection) -> Iterator[ScoredTurn]:
    """Every selected turn, session by session."""
    for row in workspace.counting(workspace.selected(selection)):
        yield from (item for item in session_turns(workspace, row) if selection.has_time(item[0].time))


def session_turns(workspace: Workspace, row: SessionRow) -> list[ScoredTurn]:
    turns, signals = load_session(workspace.db, row.id).turns, load_signals(workspace.db, row)
    # Another process may have read further than the last analysis.
    return [(turn, signals[turn.position] if turn.position < len(signals) else ()) for turn in turns]


def cited_turns(workspace: Workspace, evidence: Iterable[Evidence]) -> dict[str, ScoredTurn]:
    """The turns of the cited sessions that are still stored, by their keys."""
    names = {item.session for item in evidence}
    rows = [row for row in list_sessions(workspace.db, None) if row.name in names]
    return {item[0].key: item for row in rows for item in session_turns(workspace, row)}
