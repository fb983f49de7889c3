"""Gather what the report shows, and say where it goes."""

import re
import time
from collections.abc import Iterator
from pathlib import Path

from sayonce import __version__
from sayonce.analysis import Analysis, written_rules
from sayonce.checks.guard.status import guarded_agents
from sayonce.history.workspace import Selection, Workspace
from sayonce.model.build import digest
from sayonce.reading.turns import session_turns
from sayonce.report.contents import Contents, ProjectRule, SessionCount, count_corrections
from sayonce.report.words import day
from sayonce.store.analyses import load_signals
from sayonce.store.sessions import SessionRow
from sayonce.system.errors import UserError


def gather(workspace: Workspace, selection: Selection, analysis: Analysis) -> Contents:
    projects = workspace.projects(selection)
    rows = workspace.counting(workspace.selected(selection))
    counts = (_count(workspace, selection, row) for row in rows if row.turns)
    left_out = {
        "damaged line": analysis.read.skipped_lines,
        "headless session": analysis.read.headless_sessions,
        "unscored turn": analysis.read.uncovered_turns,
    }
    return Contents(
        projects=[project.project for project in projects],
        home=workspace.environment.home,
        made=time.time(),
        sessions=sorted((count for count in counts if count.turns), key=lambda count: count.started or 0),
        suggestions=analysis.suggestions,
        rules=[rule for project in projects for rule in _rules(project, selection)],
        patterns=analysis.patterns,
        decisions=analysis.decisions,
        narrowed=list(_narrowings(selection)),
        left_out={what: count for what, count in left_out.items() if count},
        with_doubtful=(selection.sensitivity or workspace.config.sensitivity) == "high",
        made_up=[project.project for project in projects] == [workspace.environment.demo_project],
        version=__version__,
    )


def default_file(workspace: Workspace, selection: Selection) -> Path:
    """A file in the state folder, where it is private and nobody commits it by accident. Makes its folder."""
    folder = workspace.environment.report_folder
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise UserError(f"cannot make {folder}: {error.strerror}; name a file with --out") from error
    if selection.all_projects:
        return folder / "all.html"
    projects = [project.project for project in workspace.projects(selection)]
    name = re.sub(r"[^\w-]+", "-", projects[0].name).strip("-")[:40] if len(projects) == 1 else ""
    return folder / f"{name or 'logs'}-{digest(ascii(list(map(str, projects))))[:6]}.html"


def _count(workspace: Workspace, selection: Selection, row: SessionRow) -> SessionCount:
    if selection.has_time(row.started):
        corrections = count_corrections(load_signals(workspace.db, row))
        return SessionCount(row.name, row.agent, row.started, row.ended, row.turns, corrections)
    # Only a session that --since cuts in two is worth loading whole.
    turns = [item for item in session_turns(workspace, row) if selection.has_time(item[0].time)]
    corrections = count_corrections(signals for _, signals in turns)
    return SessionCount(row.name, row.agent, turns[0][0].time if turns else None, row.ended, len(turns), corrections)


def _rules(workspace: Workspace, selection: Selection) -> list[ProjectRule]:
    reports = written_rules(workspace, selection)
    guarded = guarded_agents(workspace, [report.rule for report in reports])
    return [ProjectRule(report, workspace.project, guarded.get(report.rule.id, ())) for report in reports]


def _narrowings(selection: Selection) -> Iterator[str]:
    if selection.since is not None:
        yield f"since {day(selection.since)}"
    if selection.agent:
        yield f"agent {selection.agent}"
    if selection.session:
        yield f"session {selection.session}"
