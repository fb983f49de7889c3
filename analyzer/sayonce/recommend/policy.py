"""Decide which topics become suggestions, and with what text, evidence, priority and scope."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from sayonce.config import Sensitivity
from sayonce.directives.lasting import holds_everywhere
from sayonce.model.suggestions import MAX_ENTRY_LENGTH, MemoryRule, Priority, Suggestion
from sayonce.model.topics import Mention, Pattern, PatternKind, Topic
from sayonce.recommend.confidence import THRESHOLDS, topic_confidence
from sayonce.recommend.known import directive_of, relation_to

_PRIORITY_OF: dict[PatternKind, Priority] = {
    PatternKind.PERSISTENT_VIOLATION: "critical",
    PatternKind.CYCLICAL: "critical",
    PatternKind.ESCALATION: "high",
}
EVIDENCE_SHARE = 0.25


def suggest(
    topics: Sequence[Topic],
    patterns: Sequence[Pattern],
    written: Sequence[MemoryRule],
    elsewhere: Sequence[Mention],
    sensitivity: Sensitivity,
) -> list[Suggestion]:
    """The suggestions, best first. `elsewhere` holds the mentions of the person's other projects."""
    patterns_of: defaultdict[str, list[Pattern]] = defaultdict(list)
    for pattern in patterns:
        for key in pattern.mentions:
            patterns_of[key].append(pattern)
    suggestions = []
    for topic in topics:
        own = list({id(p): p for mention in topic.mentions for p in patterns_of.get(mention.key, ())}.values())
        confidence, reasons = topic_confidence(topic, own)
        if confidence < THRESHOLDS[sensitivity] or all(mention.one_off for mention in topic.mentions):
            continue
        best = max((m for m in topic.mentions if not m.one_off), key=lambda m: m.standing)
        verdicts = [(relation_to(best, directive_of(rule.text), rule.vector), rule) for rule in written]
        if any(verdict == "same" for verdict, _ in verdicts):
            continue
        cited = [m for m in topic.mentions if not m.one_off and m.standing >= EVIDENCE_SHARE * best.standing]
        worded = max(cited, key=lambda m: (bool(m.wording), m.standing))
        priorities = {_PRIORITY_OF.get(pattern.kind) for pattern in own}
        recurs = len({m.evidence.session for m in cited}) > 1
        everywhere = any(holds_everywhere(m.evidence.quote) for m in cited) or any(
            m.standing >= 0.3 and relation_to(best, m.directive, m.vector) == "same" for m in elsewhere
        )
        suggestion = Suggestion(
            "",
            worded.wording or " ".join(best.evidence.quote.split())[:MAX_ENTRY_LENGTH],
            confidence,
            tuple(m.evidence for m in cited),
            tuple(m.key for m in topic.mentions),
            priority="critical" if "critical" in priorities else "high" if "high" in priorities or recurs else "normal",
            scope="user" if everywhere else "project",
            needs_wording=not worded.wording,
            reasons=reasons,
        )
        if opposed := next((rule for verdict, rule in verdicts if verdict == "opposite"), None):
            suggestion = replace(suggestion, action="replace", existing=opposed, replaces=opposed.text)
        elif topic.replaces:
            older = topic.replaces[-1]
            suggestion = replace(suggestion, action="replace", replaces=older.wording or older.evidence.quote)
        suggestions.append(suggestion)
    return sorted(suggestions, key=lambda suggestion: (-suggestion.confidence, suggestion.keys))
