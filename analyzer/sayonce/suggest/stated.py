"""Decide which topics become suggestions, and with what priority, scope and action."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from sayonce.findings.known import KnownRules, index_written
from sayonce.findings.lasting import holds_everywhere
from sayonce.model.suggestions import MAX_ENTRY_LENGTH, MemoryRule, Priority, Suggestion
from sayonce.model.topics import Mention, Pattern, PatternKind, Topic
from sayonce.suggest.choice import best_wording, strongest, worth_citing
from sayonce.suggest.confidence import THRESHOLDS, topic_confidence
from sayonce.system.config import Sensitivity

_RAISED_BY: dict[PatternKind, tuple[Priority, str]] = {
    PatternKind.PERSISTENT_VIOLATION: ("critical", "the agent kept breaking it"),
    PatternKind.CYCLICAL: ("critical", "it keeps coming back"),
    PatternKind.ESCALATION: ("high", "it was put more and more strongly"),
}
_PRIORITIES = ("critical", "high", "normal")


def suggest(
    topics: Sequence[Topic],
    patterns: Sequence[Pattern],
    written: Sequence[MemoryRule],
    elsewhere: KnownRules[Mention] | None,
    sensitivity: Sensitivity,
) -> list[Suggestion]:
    """The suggestions, best first. `elsewhere` holds the mentions of the person's other projects."""
    patterns_of: defaultdict[str, list[int]] = defaultdict(list)
    for number, pattern in enumerate(patterns):
        for key in pattern.mentions:
            patterns_of[key].append(number)
    in_files = index_written(written)
    suggestions = []
    for topic in topics:
        numbers = {number for mention in topic.mentions for number in patterns_of.get(mention.key, ())}
        own = [patterns[number] for number in sorted(numbers)]
        if suggestion := suggestion_for(topic, own, in_files, elsewhere, sensitivity):
            suggestions.append(suggestion)
    return best_first(suggestions)


def suggestion_for(
    topic: Topic,
    patterns: Sequence[Pattern],
    in_files: KnownRules[MemoryRule],
    elsewhere: KnownRules[Mention] | None,
    sensitivity: Sensitivity,
) -> Suggestion | None:
    """What one topic calls for, given its own patterns."""
    cited = worth_citing(topic, set())
    confidence, reasons = topic_confidence(topic, cited)
    if confidence < THRESHOLDS[sensitivity]:
        return None
    if patterns:  # they make more of its mentions worth citing, though they add nothing to the confidence
        cited = worth_citing(topic, {key for pattern in patterns for key in pattern.mentions})
    draft = _with_scope(_draft(topic, cited, patterns, confidence, reasons), topic, elsewhere)
    return _against_known(draft, topic, in_files)


def best_first(suggestions: Sequence[Suggestion]) -> list[Suggestion]:
    return sorted(suggestions, key=lambda item: (rank(item), item.keys))


def rank(suggestion: Suggestion) -> tuple[bool, int, float]:
    """A key that sorts the best first."""
    is_doubtful = suggestion.confidence < THRESHOLDS["medium"]
    return is_doubtful, _PRIORITIES.index(suggestion.priority), -suggestion.confidence


def _draft(
    topic: Topic, cited: Sequence[Mention], patterns: Sequence[Pattern], confidence: float, reasons: tuple[str, ...]
) -> Suggestion:
    wording = best_wording(cited)
    priority, why = _priority(cited, patterns)
    return Suggestion(
        id="",
        text=wording or _quote(strongest(topic)),
        confidence=confidence,
        evidence=tuple(mention.evidence for mention in cited),
        keys=tuple(mention.key for mention in topic.mentions),
        priority=priority,
        needs_wording=not wording,
        reasons=(*reasons, f"{priority} priority: {why}") if why else reasons,
    )


def _priority(cited: Sequence[Mention], patterns: Sequence[Pattern]) -> tuple[Priority, str]:
    if len(cited) > 1:
        kinds = {pattern.kind for pattern in patterns}
        for kind, raised in _RAISED_BY.items():
            if kind in kinds:
                return raised
    if len({mention.evidence.session for mention in cited}) > 1:
        return "high", "it was said in more than one session"
    return "normal", ""


def _with_scope(suggestion: Suggestion, topic: Topic, elsewhere: KnownRules[Mention] | None) -> Suggestion:
    if any(holds_everywhere(evidence.quote) for evidence in suggestion.evidence):
        why = "said to hold in every project"
    elif elsewhere and any(verdict == "same" for verdict, _ in elsewhere.related(strongest(topic))):
        why = "also said in another project"
    else:
        return suggestion
    return replace(suggestion, scope="user", reasons=(*suggestion.reasons, why))


def _against_known(suggestion: Suggestion, topic: Topic, in_files: KnownRules[MemoryRule]) -> Suggestion | None:
    """None for a rule that is written already; a replacement for the opposite of one written or said before."""
    best = strongest(topic)
    offered = next((mention for mention in topic.mentions if mention.wording == suggestion.text), best)
    verdicts = [
        verdict for mention in {best.key: best, offered.key: offered}.values() for verdict in in_files.related(mention)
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
        older = max(topic.replaces, key=lambda mention: (bool(mention.wording), mention.standing))
        return replace(suggestion, action="replace", replaces=older.wording or _quote(older))
    return suggestion


def _quote(mention: Mention) -> str:
    quote = " ".join(mention.evidence.quote.split())
    return quote if len(quote) <= MAX_ENTRY_LENGTH else f"{quote[: MAX_ENTRY_LENGTH - 1]}…"
