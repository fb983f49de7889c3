"""What the stored history of a project amounts to: suggestions, patterns and decisions."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from sayonce.config import Sensitivity
from sayonce.decisions.suggest import decision_suggestions
from sayonce.decisions.supersede import supersede
from sayonce.directives.compare import LIKELY_RULE
from sayonce.errors import UserError
from sayonce.model.decisions import Decision
from sayonce.model.suggestions import Suggestion
from sayonce.model.topics import Pattern
from sayonce.patterns.temporal import topic_patterns
from sayonce.patterns.toolchains import chain_patterns, worth_showing
from sayonce.patterns.topics import group_mentions
from sayonce.pipeline.identity import still_pending, with_targets
from sayonce.pipeline.workspace import Selection, Workspace
from sayonce.pipeline.written import written_rules
from sayonce.recommend.confidence import THRESHOLDS
from sayonce.recommend.known import SaidRules
from sayonce.recommend.lookup import not_yet_said
from sayonce.recommend.policy import suggest
from sayonce.store import derived
from sayonce.store import suggestions as stored
from sayonce.store.derived import SessionRow
from sayonce.store.suggestions import Record

_DECISION_LEVELS = {"low": ("high",), "medium": ("high", "medium"), "high": ("high", "medium", "low")}
_PRIORITIES = ("critical", "high", "normal")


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
    analysis = Analysis(_totals(workspace, selection))
    projects = workspace.projects(selection)
    said = _said_rules(projects[0], only_elsewhere=len(projects) == 1)
    for project in projects:
        suggestions, patterns, decisions = _analyse_project(project, sensitivity, said)
        analysis.suggestions += [item for item in suggestions if any(map(selection.has_evidence, item.evidence))]
        analysis.patterns += [item for item in patterns if any(map(selection.has_evidence, item.evidence))]
        analysis.decisions += [item for item in decisions if any(map(selection.has_evidence, item.evidence))]
    analysis.suggestions.sort(key=_rank)
    return analysis


def decision_log(workspace: Workspace, selection: Selection) -> list[Decision]:
    """The selected decisions alone, oldest first within each project."""
    sensitivity = selection.sensitivity or workspace.config.sensitivity
    return [
        decision
        for project in workspace.projects(selection)
        for decision in _decisions(project, project.sessions(), sensitivity)
        if any(map(selection.has_evidence, decision.evidence))
    ]


def find_suggestion(workspace: Workspace, id: str) -> Record:
    """The suggestion with this id. One that this store has not shown yet is looked for in the project's history."""
    try:
        return stored.find(workspace.db, id)
    except UserError:
        _analyse_project(workspace, "high", _said_rules(workspace, only_elsewhere=True))
        return stored.find(workspace.db, id)


def _analyse_project(
    workspace: Workspace, sensitivity: Sensitivity, said: SaidRules
) -> tuple[list[Suggestion], list[Pattern], list[Decision]]:
    db, sessions = workspace.db, workspace.sessions()
    mentions = derived.load_mentions(db, sessions)
    written = written_rules(workspace) if sessions else []
    topics = group_mentions(mentions)
    patterns = [pattern for topic in topics for pattern in topic_patterns(topic, workspace.config)]
    decisions = _decisions(workspace, sessions, sensitivity)

    is_demo = workspace.project == workspace.environment.demo_project
    elsewhere = None if is_demo else said.outside(session.id for session in sessions)
    fresh = suggest(topics, patterns, written, elsewhere, sensitivity)
    choices = [item for item in decision_suggestions(decisions) if item.confidence >= THRESHOLDS[sensitivity]]
    fresh += not_yet_said(choices, fresh, written)
    if written:
        from sayonce.pipeline.adherence import strengthen_suggestions

        fresh += strengthen_suggestions(workspace, sessions, written, mentions)
    pending = still_pending(workspace, with_targets(workspace, fresh, sessions), written)
    stored.save(db, [item for item in pending if item.origin == "proposed"])

    patterns += derived.load_patterns(db, sessions) + chain_patterns(derived.load_chains(db, sessions, worth_showing))
    return pending, patterns, decisions


def _decisions(workspace: Workspace, sessions: Sequence[SessionRow], sensitivity: Sensitivity) -> list[Decision]:
    decisions = supersede(derived.load_decisions(workspace.db, sessions))
    return [decision for decision in decisions if decision.confidence in _DECISION_LEVELS[sensitivity]]


def _said_rules(workspace: Workspace, *, only_elsewhere: bool) -> SaidRules:
    """What was said in any project. With one project to judge, its own share need not be loaded."""
    sessions = workspace.counting(workspace.selected(Selection(all_projects=True)))
    wanted = (session for session in sessions if not (only_elsewhere and session.project == str(workspace.project)))
    return SaidRules(derived.mentions_by_session(workspace.db, wanted, LIKELY_RULE))


def _rank(suggestion: Suggestion) -> tuple[bool, int, float, str]:
    doubtful = suggestion.confidence < THRESHOLDS["medium"]
    return doubtful, _PRIORITIES.index(suggestion.priority), -suggestion.confidence, suggestion.id


def _totals(workspace: Workspace, selection: Selection) -> Totals:
    selected = workspace.selected(selection)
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
