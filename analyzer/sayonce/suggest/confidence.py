"""How sure it is that a topic is a lasting rule, and how sure a suggestion must be."""

from collections.abc import Sequence
from typing import get_args

from sayonce.findings.citing import strongest
from sayonce.model.readings import Statement
from sayonce.model.signals import Kind
from sayonce.model.suggestions import Priority, Suggestion
from sayonce.model.topics import Topic
from sayonce.system.config import Sensitivity

THRESHOLDS: dict[Sensitivity, float] = {"low": 0.75, "medium": 0.65, "high": 0.12}
# Factors on the odds. Routine orders recur as often as rules do, so recurrence alone counts for little.
SESSION_GAIN = 0.25
REPETITION_GAIN = 0.8
UNWORDED = 0.6


def rank(suggestion: Suggestion) -> tuple[bool, int, float]:
    """A key that sorts the best first."""
    is_doubtful = suggestion.confidence < THRESHOLDS["medium"]
    return is_doubtful, get_args(Priority).index(suggestion.priority), -suggestion.confidence


def topic_confidence(topic: Topic, cited: Sequence[Statement]) -> tuple[float, tuple[str, ...]]:
    """The confidence and its reasons."""
    best = strongest(topic)
    if best.one_off:
        return 0.0, ("meant for the moment only",)
    gain, reasons = 1.0, list(best.reasons)
    sessions = len({statement.evidence.session for statement in cited})
    if sessions > 1:
        gain += SESSION_GAIN * min(sessions, 4)
        reasons.append(f"said in {sessions} sessions")
    if repeats := sum(_insists(statement) for statement in topic.statements[1:]):
        gain += REPETITION_GAIN * min(repeats, 3)
        reasons.append("had to be repeated")
    if not any(statement.wording for statement in cited):
        gain *= UNWORDED
        reasons.append("it does not stand alone as an order")
    raised = best.standing * gain
    return raised / (raised + 1 - best.standing), tuple(reasons)


def _insists(statement: Statement) -> bool:
    """Whether it asks again. "Still failing" is a repetition too, but asks for nothing."""
    return Kind.REPETITION in statement.kinds and statement.asks and not statement.one_off
