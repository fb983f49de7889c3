"""Suggest the rules that the person stated, each with its priority, scope and action."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sayonce.findings.citing import best_wording, strongest, worth_citing
from sayonce.findings.known import KnownRules
from sayonce.findings.lasting import holds_everywhere
from sayonce.findings.routines import are_routine
from sayonce.model.readings import Statement
from sayonce.model.suggestions import MemoryRule, Priority, Suggestion
from sayonce.model.topics import Pattern, PatternKind, Topic
from sayonce.suggest.base import Project
from sayonce.suggest.confidence import THRESHOLDS, rank, topic_confidence
from sayonce.system.config import Sensitivity

_RAISED_BY: dict[PatternKind, tuple[Priority, str]] = {
    PatternKind.PERSISTENT_VIOLATION: ("critical", "the agent kept breaking it"),
    PatternKind.CYCLICAL: ("critical", "it keeps coming back"),
    PatternKind.ESCALATION: ("high", "it was put more and more strongly"),
}


def suggest(project: Project) -> list[Suggestion]:
    drafts = list(likely_rules(project.topics, project.sensitivity))
    placed = (_against_known(_with_scope(draft, topic, project), topic, project.in_files) for topic, draft in drafts)
    return sorted(filter(None, placed), key=lambda item: (rank(item), item.keys))


def likely_rules(topics: Sequence[Topic], sensitivity: Sensitivity) -> Iterator[tuple[Topic, Suggestion]]:
    """The topics that are sure enough, each as it would be suggested for an empty memory file."""
    for topic in topics:
        if len(topic.statements) == 1 and topic.statements[0].standing < THRESHOLDS[sensitivity]:
            continue  # most are like this, and nothing raises the odds of a rule that was said once
        cited = worth_citing(topic, set())
        confidence, reasons = topic_confidence(topic, cited)
        if confidence >= THRESHOLDS[sensitivity] and not are_routine(topic.statements):
            if topic.patterns:  # they make more of its statements worth citing, though they add no confidence
                cited = worth_citing(topic, {key for pattern in topic.patterns for key in pattern.statements})
            yield topic, _draft(topic, cited, confidence, reasons)


def _draft(topic: Topic, cited: Sequence[Statement], confidence: float, reasons: tuple[str, ...]) -> Suggestion:
    wording = best_wording(cited)
    priority, why = _priority(cited, topic.patterns)
    return Suggestion(
        id="",
        text=wording or _quote(strongest(topic)),
        confidence=confidence,
        evidence=tuple(statement.evidence for statement in cited),
        keys=tuple(statement.key for statement in topic.statements),
        priority=priority,
        worded_by=strongest(topic).worded_by,
        needs_wording=not wording,
        reasons=(*reasons, f"{priority} priority: {why}") if why else reasons,
    )


def _priority(cited: Sequence[Statement], patterns: Sequence[Pattern]) -> tuple[Priority, str]:
    if len(cited) > 1:
        kinds = {pattern.kind for pattern in patterns}
        for kind, raised in _RAISED_BY.items():
            if kind in kinds:
                return raised
    if len({statement.evidence.session for statement in cited}) > 1:
        return "high", "it was said in more than one session"
    return "normal", ""


def _with_scope(suggestion: Suggestion, topic: Topic, project: Project) -> Suggestion:
    best = strongest(topic)
    if best.scope == "project":
        return suggestion
    if best.scope == "user" or any(holds_everywhere(evidence.quote) for evidence in suggestion.evidence):
        why = "said to hold in every project"
    elif any(verdict == "same" for verdict, _ in project.elsewhere.about(best)):
        why = "also said in another project"
    else:
        return suggestion
    return replace(suggestion, scope="user", reasons=(*suggestion.reasons, why))


def _against_known(suggestion: Suggestion, topic: Topic, in_files: KnownRules[MemoryRule]) -> Suggestion | None:
    """None for a rule that is written already; a replacement for the opposite of one written or said before."""
    best = strongest(topic)
    offered = next((statement for statement in topic.statements if statement.wording == suggestion.text), best)
    verdicts = [
        verdict
        for statement in {best.key: best, offered.key: offered}.values()
        for verdict in in_files.about(statement)
    ]
    if any(verdict == "same" for verdict, _ in verdicts):
        return None
    opposed = next((rule for verdict, rule in verdicts if verdict == "opposite"), None)
    if opposed and not suggestion.needs_wording:
        said = max(evidence.time or 0 for evidence in suggestion.evidence)
        if said and opposed.written and said < opposed.written:
            return None  # the file has the later word
        if opposed.scope == "user" and suggestion.scope == "project":
            # One project's exception must not rewrite the rule for all the others.
            return replace(suggestion, reasons=(*suggestion.reasons, f"an exception to your rule: {opposed.text}"))
        return replace(suggestion, action="replace", existing=opposed, replaces=opposed.text, scope=opposed.scope)
    if topic.replaces:
        older = max(topic.replaces, key=lambda statement: (bool(statement.wording), statement.standing))
        return replace(suggestion, action="replace", replaces=older.wording or _quote(older))
    return suggestion


def _quote(statement: Statement) -> str:
    return " ".join(statement.evidence.quote.split())  # whole, since a condition often comes last
