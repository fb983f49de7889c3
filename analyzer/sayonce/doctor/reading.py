"""Who reads the turns, what that has cost today, and what is left."""

from dataclasses import dataclass, field

from sayonce.history.workspace import Selection, Workspace
from sayonce.reading.backlog import left_out, turns_left
from sayonce.reading.consent import agreed_reader
from sayonce.reading.readers import readers_named
from sayonce.reading.sending import spent_today
from sayonce.store.requests import standing_failures


@dataclass(slots=True)
class ReadingState:
    reader: str  # the one in force
    chosen: bool
    tokens_today: int
    daily_tokens: int
    turns_left: int
    failures: dict[str, str]  # of each reader's last request
    unsent: list[str] = field(default_factory=list)  # the agents whose turns have no reader


def reading_state(workspace: Workspace, selection: Selection) -> ReadingState:
    config, name = workspace.config, agreed_reader(workspace)
    return ReadingState(
        name or "offline",
        config.reader is not None,
        spent_today(workspace),
        config.daily_tokens,
        turns_left(workspace, selection),
        standing_failures(workspace.db) if name else {},
        left_out(workspace, selection, readers_named(name, workspace, attended=True)) if name == "agent" else [],
    )
