"""The whole flow: `sync` takes logs to readings, and `analyse` takes readings to suggestions."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

from sayonce.findings.toolchains import chain_patterns
from sayonce.history.ingest import ingest
from sayonce.history.retention import expire, redact_stored
from sayonce.history.workspace import Selection, Warn, Workspace
from sayonce.model.checks import RuleReport
from sayonce.model.decisions import Decision
from sayonce.model.suggestions import Suggestion
from sayonce.model.topics import Pattern
from sayonce.reading.run import read_changed
from sayonce.store import suggestions as stored
from sayonce.store.analyses import load_chains, load_patterns
from sayonce.store.edits import unsettled_edits
from sayonce.store.sessions import skipped_lines
from sayonce.store.suggestions import Record
from sayonce.suggest.base import Project
from sayonce.suggest.confidence import rank
from sayonce.suggest.settle import pending_suggestions
from sayonce.system.errors import UserError
from sayonce.system.glance import at_one_glance

Found = TypeVar("Found", Suggestion, Pattern, Decision)


@dataclass(frozen=True, slots=True)
class Totals:
    sessions: int
    turns: int
    skipped_lines: int
    headless_sessions: int  # left out
    uncovered_turns: int
    agents: dict[str, int]  # sessions for each agent


@dataclass(slots=True)
class Analysis:
    read: Totals
    suggestions: list[Suggestion] = field(default_factory=list)  # pending, best first
    patterns: list[Pattern] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)


def sync(workspace: Workspace, selection: Selection) -> None:
    """Store what is new in the selected logs, and read the turns of the sessions that changed."""
    if unsettled_edits(workspace.db):
        from sayonce.review.journal import settle_interrupted  # with all that writing needs

        settle_interrupted(workspace)
    store_new(workspace, selection, workspace.warn)
    expire(workspace)
    read_changed(workspace, everywhere=selection.spans_projects)


@at_one_glance()
def analyse(workspace: Workspace, selection: Selection) -> Analysis:
    """Judge each selected project on its whole stored history, and keep what has evidence in the selection."""
    analysis = Analysis(totals(workspace, selection))
    for project in projects(workspace, selection):
        analysis.suggestions += _in_selection(pending_suggestions(project), selection)
        analysis.patterns += _in_selection(_patterns(project), selection)
        analysis.decisions += _in_selection(project.decisions, selection)
    analysis.suggestions.sort(key=lambda item: (rank(item), item.id))
    return analysis


def projects(workspace: Workspace, selection: Selection) -> Iterator[Project]:
    """One at a time, since each keeps all that was worked out for it."""
    sensitivity = selection.sensitivity or workspace.config.sensitivity
    return (Project(each, sensitivity) for each in workspace.projects(selection))


def decision_log(workspace: Workspace, selection: Selection) -> list[Decision]:
    """The selected decisions alone, oldest first within each project."""
    return [item for each in projects(workspace, selection) for item in _in_selection(each.decisions, selection)]


def written_rules(workspace: Workspace, selection: Selection) -> list[RuleReport]:
    """Whether each rule in the memory files of the workspace's project is being kept."""
    from sayonce.checks.reports import rule_reports  # with the checks, which a usual run does not load

    project = Project(workspace, workspace.config.sensitivity)
    return rule_reports(workspace, selection, project.written, project.restated)


def find_suggestion(workspace: Workspace, id: str) -> Record:
    """The suggestion with this id. One that this store has not shown yet is looked for in the project's logs."""
    try:
        return stored.find(workspace.db, id)
    except UserError:
        sync(workspace, Selection())
        pending_suggestions(Project(workspace, "high"))
        return stored.find(workspace.db, id)


def store_new(workspace: Workspace, selection: Selection, warn: Warn) -> None:
    """Store what is new in the selected logs. `warn` hears of those that cannot be read."""
    redact_stored(workspace)  # first, since reading a log again would replace a secret but leave what quotes it
    ingest(
        workspace.db,
        workspace.environment,
        workspace.config,
        project=None if selection.all_projects and not selection.paths else workspace.project,
        paths=selection.paths,
        pin=selection.pin,
        progress=partial(workspace.progress, "Reading logs"),
        warn=warn,
    )


def totals(workspace: Workspace, selection: Selection) -> Totals:
    selected = workspace.selected(selection)
    sessions = [session for session in workspace.counting(selected) if session.turns]
    sources = {session.source for session in selected}
    return Totals(
        sessions=len(sessions),
        turns=sum(session.turns for session in sessions),
        skipped_lines=sum(
            lines
            for path, lines in skipped_lines(workspace.db).items()
            if path in sources or (selection.paths and selection.has_source(path))
        ),
        headless_sessions=len(selected) - len(workspace.counting(selected)),
        uncovered_turns=sum(session.uncovered for session in sessions),
        agents=dict(Counter(session.agent for session in sessions).most_common()),
    )


def _patterns(project: Project) -> list[Pattern]:
    db, sessions = project.workspace.db, project.sessions
    of_rules = [pattern for topic in project.topics for pattern in topic.patterns]
    chains = ((row.source, row.name, row.agent, chain) for row, chain in load_chains(db, sessions))
    return [*of_rules, *load_patterns(db, sessions), *chain_patterns(chains)]


def _in_selection(found: Sequence[Found], selection: Selection) -> list[Found]:
    if not selection.is_narrowed:
        return [item for item in found if item.evidence]
    # A stale line is stale today, whichever logs are named, but it belongs to no one session or agent.
    with_stale = not (selection.session or selection.agent)
    return [
        item
        for item in found
        if any(map(selection.has_evidence, item.evidence))
        or (with_stale and isinstance(item, Suggestion) and item.is_upkeep)
    ]
