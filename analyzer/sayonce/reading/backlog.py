"""What is left to read, and what that would take."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from statistics import median_low

from sayonce.agents import title_of
from sayonce.history.workspace import Selection, Workspace
from sayonce.reading.base import Readers
from sayonce.reading.consent import sendable_sessions
from sayonce.reading.sending import by_reader, shared_with
from sayonce.reading.unread import known_rules, unread_in
from sayonce.store.readings import count_readings


@dataclass(slots=True)
class Share:
    """One reader's part of the backlog."""

    destination: str
    agents: list[str] = field(default_factory=list)  # as people call them
    turns: int = 0
    requests: int = 0
    tokens: int = 0
    tokens_a_day: int = 0  # at most: on a usual day, with a request for each turn


def backlog(workspace: Workspace, selection: Selection, readers: Readers) -> list[Share]:
    shares: dict[str, Share] = {}
    days: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for project, reader, rows in by_reader(workspace, selection, readers):
        known = known_rules(project, shared_with(project, readers, reader))
        for job in reader.jobs(unread_in(project.db, rows, selection), known):
            share = shares.setdefault(reader.name, Share(reader.destination))
            share.agents = sorted({*share.agents, *map(title_of, {turn.agent for turn in job.turns})})
            share.turns += len(job.turns)
            share.requests += 1
            share.tokens += job.tokens
            days[reader.name].update(int((turn.time or 0) // 86400) for turn in job.turns)
        if first := next(unread_in(project.db, rows, selection), None):
            alone = sum(job.tokens for job in reader.jobs([replace(first, turns=first.turns[:1])], known))
            usual = round(alone * median_low(days[reader.name].values()), -2)
            shares[reader.name].tokens_a_day = min(usual, workspace.config.daily_tokens)
    return list(shares.values())


def left_out(workspace: Workspace, selection: Selection, readers: Readers) -> list[str]:
    """The agents that have unread turns and no reader."""
    rows = (row for project in workspace.projects(selection) for row in sendable_sessions(project))
    return sorted({row.agent for row in rows if row.unread and selection.has_session(row) and not readers(row.agent)})


def turns_left(workspace: Workspace, selection: Selection, readers: Readers | None = None) -> int:
    """How many turns may be sent and have no reading, without loading them. With `readers`, those that have one."""
    rows = (row for project in workspace.projects(selection) for row in sendable_sessions(project))
    read = count_readings(workspace.db)
    turns = {row.name: row.turns for row in rows if selection.has_session(row) and (not readers or readers(row.agent))}
    return sum(max(count - read.get(name, 0), 0) for name, count in turns.items())
