"""What the stored history of a project amounts to: suggestions, patterns and decisions."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from sayonce.findings.compare import LIKELY_RULE
from sayonce.findings.decisions.supersede import supersede
from sayonce.findings.known import SaidRules
from sayonce.findings.lookup import not_yet_said
from sayonce.findings.toolchains import CHAINS_CITED, tally_pattern, worth_showing
from sayonce.findings.topics import gist_of
from sayonce.history.workspace import Selection, Workspace
from sayonce.model.decisions import Decision
from sayonce.model.suggestions import Suggestion
from sayonce.model.topics import Pattern
from sayonce.reading.written import written_rules
from sayonce.store import derived
from sayonce.store import suggestions as stored
from sayonce.store.derived import SessionRow
from sayonce.store.history import Summariser, open_history, tally_chains
from sayonce.store.suggestions import Record
from sayonce.suggest.confidence import THRESHOLDS
from sayonce.suggest.decided import decision_suggestions
from sayonce.suggest.findings import restating_mentions, topic_findings
from sayonce.suggest.settle import still_pending, with_targets
from sayonce.suggest.stated import rank
from sayonce.system.config import Sensitivity
from sayonce.system.errors import UserError
from sayonce.system.version import ANALYSIS_VERSION

_DECISION_LEVELS = {"low": ("high",), "medium": ("high", "medium"), "high": ("high", "medium", "low")}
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


def analyse(workspace: Workspace, selection: Selection) -> Analysis:
    """Judge each selected project on its whole stored history, and keep what has evidence in the selection."""
    sensitivity = selection.sensitivity or workspace.config.sensitivity
    selected = workspace.selected(selection)
    analysis = Analysis(_totals(workspace, selection, selected))
    projects = workspace.projects(selection)
    said = _said_rules(projects[0], only_elsewhere=len(projects) == 1)
    is_whole_project = not (selection.all_projects or selection.is_narrowed)
    for project in projects:
        sessions = project.counting(selected) if is_whole_project else project.sessions()
        suggestions, patterns, decisions = _analyse_project(project, sessions, sensitivity, said)
        analysis.suggestions += _in_selection(suggestions, selection)
        analysis.patterns += _in_selection(patterns, selection)
        analysis.decisions += _in_selection(decisions, selection)
    analysis.suggestions.sort(key=lambda item: (rank(item), item.id))
    return analysis


def decision_log(workspace: Workspace, selection: Selection) -> list[Decision]:
    """The selected decisions alone, oldest first within each project."""
    sensitivity = selection.sensitivity or workspace.config.sensitivity
    logs = (supersede(derived.load_decisions(workspace.db, one.sessions())) for one in workspace.projects(selection))
    return [decision for log in logs for decision in _in_selection(_sure_enough(log, sensitivity), selection)]


def find_suggestion(workspace: Workspace, id: str) -> Record:
    """The suggestion with this id. One that this store has not shown yet is looked for in the project's history."""
    try:
        return stored.find(workspace.db, id)
    except UserError:
        _analyse_project(workspace, workspace.sessions(), "high", _said_rules(workspace, only_elsewhere=True))
        return stored.find(workspace.db, id)


def _in_selection(found: Sequence[Found], selection: Selection) -> list[Found]:
    if not selection.is_narrowed:
        return [item for item in found if item.evidence]
    return [item for item in found if any(map(selection.has_evidence, item.evidence))]


def _analyse_project(
    workspace: Workspace, sessions: Sequence[SessionRow], sensitivity: Sensitivity, said: SaidRules
) -> tuple[list[Suggestion], list[Pattern], list[Decision]]:
    db = workspace.db
    written = written_rules(workspace) if sessions else []
    is_demo = workspace.project == workspace.environment.demo_project
    elsewhere = None if is_demo else said.outside(session.id for session in sessions)
    with open_history(db, str(workspace.project), sessions, Summariser(ANALYSIS_VERSION, gist_of)) as history:
        fresh, patterns = topic_findings(history, workspace.config, sensitivity, written, elsewhere)
        patterns += history.patterns
        patterns += map(tally_pattern, tally_chains(db, history, worth_showing, CHAINS_CITED))
        restating = restating_mentions(history, written)
    decisions = _sure_enough(supersede(history.decisions), sensitivity)

    fresh += not_yet_said(decision_suggestions(decisions, THRESHOLDS[sensitivity]), fresh, written)
    if written:
        from sayonce.checks.reports import strengthen_suggestions

        fresh += strengthen_suggestions(workspace, sessions, written, restating)
    pending = still_pending(workspace, with_targets(workspace, fresh, sessions), written)
    stored.save(db, [item for item in pending if item.origin == "proposed"])
    return pending, patterns, decisions


def _sure_enough(decisions: Sequence[Decision], sensitivity: Sensitivity) -> list[Decision]:
    return [decision for decision in decisions if decision.confidence in _DECISION_LEVELS[sensitivity]]


def _said_rules(workspace: Workspace, *, only_elsewhere: bool) -> SaidRules:
    """What was said in any project. With one project to judge, its own share need not be loaded."""
    db, demo = workspace.db, str(workspace.environment.demo_project)
    rows = derived.sessions_elsewhere(db, str(workspace.project)) if only_elsewhere else derived.list_sessions(db, None)
    sessions = workspace.counting([row for row in rows if row.project != demo])
    return SaidRules(derived.mentions_by_session(db, sessions, LIKELY_RULE))


def _totals(workspace: Workspace, selection: Selection, selected: list[SessionRow]) -> Totals:
    sessions = [session for session in workspace.counting(selected) if session.turns]
    sources = {session.source for session in selected}
    skipped = derived.skipped_lines(workspace.db)
    return Totals(
        sessions=len(sessions),
        turns=sum(session.turns for session in sessions),
        skipped_lines=sum(
            lines
            for path, lines in skipped.items()
            if path in sources or (selection.paths and selection.has_source(path))
        ),
        headless_sessions=len(selected) - len(workspace.counting(selected)),
        uncovered_turns=derived.count_uncovered(workspace.db, sessions),
        agents=dict(Counter(session.agent for session in sessions).most_common()),
    )
