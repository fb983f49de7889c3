"""Notice logs whose typed turns were missed, so that a change of format never looks like an empty history."""

import os
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import takewhile

from sayonce.agents.registry import format_named, formats
from sayonce.history.discover import real_place
from sayonce.history.placement import Placement, storable
from sayonce.history.workspace import Selection, Workspace
from sayonce.store.files import doubtful_files, without_prompts
from sayonce.store.logs import sessions_in
from sayonce.text.terminal import counted

_DAY = 86_400
_RECENT_SECONDS = 14 * _DAY
_PROBLEMS = {
    "no_turns": "found no typed turn in {logs} of {agent}, though the agent was at work",
    "not_understood": "did not understand some of what you sent in {logs} of {agent}",
    "unknown_format": "knows no format for {logs} of {agent}",
}

_Finding = tuple[str, str, str]  # the agent, a key of `_PROBLEMS`, and the file


@dataclass(frozen=True, slots=True)
class UnreadLogs:
    agent: str
    reason: str
    files: list[str]
    message: str


def unread_logs(workspace: Workspace, selection: Selection) -> list[UnreadLogs]:
    """Judged from the store, so a run that reads nothing new tells the same. A log given by path is never too old."""
    selection = replace(selection, session="", since=None)
    placement = Placement(workspace.environment.home, workspace.config.exclude, None, {})
    last_for_each_file = {file: (agent, reason) for agent, reason, file in _findings(workspace, selection)}
    found: dict[tuple[str, str], list[str]] = defaultdict(list)
    for file, (agent, reason) in last_for_each_file.items():
        if selection.agent in ("", agent) and not placement.excludes(file):
            found[agent, reason].append(file)
    return [_described(agent, reason, files) for (agent, reason), files in sorted(found.items())]


def _findings(workspace: Workspace, selection: Selection) -> Iterator[_Finding]:
    def matters(file: str) -> bool:
        with suppress(OSError):
            recent = os.stat(file).st_mtime > time.time() - _RECENT_SECONDS
            return selection.has_source(file) if selection.paths else recent
        return False

    sessions = [session for session in workspace.selected(selection) if not session.headless]
    silent = without_prompts(workspace.db, (session.id for session in sessions if not session.turns))
    for agent in {session.agent for session in sessions if session.id in silent}:
        own = [one for one in sessions if one.agent == agent and (one.turns or one.id in silent)]
        own.sort(key=lambda one: (one.ended or 0, one.id in silent), reverse=True)
        latest = list(takewhile(lambda one: one.id in silent, own))
        # One such session soon after a usual one is no sign: it may only carry out the plan made there.
        if len(latest) != 1 or len(own) == 1 or (own[0].ended or 0) - (own[1].ended or 0) > _DAY:
            yield from ((agent, "no_turns", one.source) for one in latest if matters(one.source))

    sources = {session.source for session in sessions}
    strangers = set()
    for file, known in doubtful_files(workspace.db).items():
        if not matters(file) or (file not in sources and sessions_in(workspace.db, file)):
            continue
        if log_format := format_named(known.format):
            yield log_format.agent, "not_understood" if known.not_understood else "no_turns", file
        else:
            strangers.add(file)
    if strangers:
        yield from _in_agents_folders(workspace, selection, strangers)


def _in_agents_folders(workspace: Workspace, selection: Selection, files: set[str]) -> Iterator[_Finding]:
    project = workspace.sought(selection)
    for log_format in formats():
        with suppress(OSError):  # reading has already warned of it
            listed = {storable(real_place(path, project)) for path in log_format.find(workspace.environment, project)}
            yield from ((log_format.agent, "unknown_format", file) for file in sorted(files & listed))


def _described(agent: str, reason: str, files: list[str]) -> UnreadLogs:
    problem = _PROBLEMS[reason].format(agent=agent, logs=counted(len(files), "log"))
    where = files[0] + (", …" if files[1:] else "")
    message = f"sayonce {problem} ({where}). Its format may have changed, so turns may be missing; upgrade sayonce."
    return UnreadLogs(agent, reason, files, message)
