"""What is left to read, and what that would take."""

from dataclasses import dataclass, field

from sayonce.agents import all_agents
from sayonce.history.workspace import Selection, Workspace
from sayonce.reading.base import Readers
from sayonce.reading.consent import sendable_sessions
from sayonce.reading.sending import by_reader, shared_with
from sayonce.reading.unread import known_rules, unread_in


@dataclass(slots=True)
class Share:
    """One reader's part of the backlog."""

    destination: str
    agents: list[str] = field(default_factory=list)  # as people call them
    turns: int = 0
    requests: int = 0
    tokens: int = 0


def backlog(workspace: Workspace, selection: Selection, readers: Readers) -> list[Share]:
    shares: dict[str, Share] = {}
    for project, reader, rows in by_reader(workspace, selection, readers):
        known = known_rules(project, shared_with(project, readers, reader))
        for job in reader.jobs(unread_in(project.db, rows, selection), known):
            share = shares.setdefault(reader.name, Share(reader.destination))
            share.agents = sorted({*share.agents, *map(title, {turn.agent for turn in job.turns})})
            share.turns += len(job.turns)
            share.requests += 1
            share.tokens += job.tokens
    return list(shares.values())


def left_out(workspace: Workspace, selection: Selection, readers: Readers) -> list[str]:
    """The agents that have unread turns and no reader."""
    rows = (row for project in workspace.projects(selection) for row in sendable_sessions(project))
    return sorted({row.agent for row in rows if row.unread and selection.has_session(row) and not readers(row.agent)})


def title(agent: str) -> str:
    return next((each.title for each in all_agents() if each.name == agent), "") or agent
