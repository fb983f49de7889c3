"""How sure it is that a topic is a lasting rule."""

from collections.abc import Sequence

from sayonce.config import Sensitivity
from sayonce.model.signals import Kind
from sayonce.model.topics import Pattern, Topic

THRESHOLDS: dict[Sensitivity, float] = {"low": 0.7, "medium": 0.5, "high": 0.08}
SESSION_GAIN = 0.25
REPETITION_GAIN = 0.3


def topic_confidence(topic: Topic, patterns: Sequence[Pattern]) -> tuple[float, tuple[str, ...]]:
    """The confidence and its reasons. `patterns` are those that cite one of the topic's mentions."""
    lasting = [mention for mention in topic.mentions if not mention.one_off]
    if not lasting:
        return 0.0, ("meant for the moment only",)
    best = max(lasting, key=lambda mention: mention.standing)
    odds_gain, reasons = 1.0, list(best.reasons)
    sessions = len({mention.evidence.session for mention in lasting})
    if sessions > 1:
        odds_gain += SESSION_GAIN * min(sessions, 4)
        reasons.append(f"said in {sessions} sessions")
    if len(lasting) > 1 and (patterns or any(Kind.REPETITION in mention.kinds for mention in lasting)):
        odds_gain += REPETITION_GAIN * min(len(lasting), 4)
        reasons.append("had to be repeated")
    raised = best.standing * odds_gain
    return raised / (raised + 1 - best.standing), tuple(reasons)
