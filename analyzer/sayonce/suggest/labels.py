"""How a suggestion and its evidence are named, in the terminal and in the report alike."""

from typing import Literal

from sayonce.model.events import Evidence
from sayonce.model.suggestions import Suggestion

Voice = Literal["you", "picked", "agent", "file"]

VERBS = {"add": "Add to", "strengthen": "Strengthen in", "replace": "Replace in", "remove": "Remove from"}
_QUOTES_SHOWN = 3
_KINDS = {
    "stated": "Your rule",
    "decided": "Your decision",
    "failing": "Failing rule",
    "lesson": "Lesson from failures",
    "stale": "Stale line",
}


def kind_name(kind: str) -> str:
    return _KINDS.get(kind, kind.capitalize())


def next_step(suggestion: Suggestion) -> str:
    """The command that acts on it, without the program's name."""
    old = suggestion.existing
    return f"guard {old.id}" if old and suggestion.guardable else f"accept {suggestion.id}"


def headline(suggestion: Suggestion) -> str:
    """The line that it is about: as it stands, where it is to be guarded or removed."""
    old = suggestion.existing
    return old.text if old and (suggestion.guardable or suggestion.action == "remove") else suggestion.text


def why(suggestion: Suggestion) -> str:
    """In a line. A stated rule's own reasons are its reader's cues, which only `explain` lists."""
    if suggestion.kind != "stated":
        return "; ".join(suggestion.reasons)
    sessions = len({item.session for item in suggestion.evidence})
    return f"you said it {how_often(len(suggestion.evidence))}" + (f", in {sessions} sessions" if sessions > 1 else "")


def how_often(times: int) -> str:
    return {1: "once", 2: "twice"}.get(times, f"{times:,} times")


def telling_evidence(suggestion: Suggestion) -> list[Evidence]:
    """The latest few places in the logs, none in the words of another. A file's line is shown as the change."""
    latest = {(item.quote, bool(item.turn)): item for item in suggestion.evidence if item.session}
    return [item for item in suggestion.evidence if item in latest.values()][-_QUOTES_SHOWN:]


def voice_of(evidence: Evidence, kind: str = "") -> Voice:
    """Whose words these are. `kind` is that of the suggestion: a decision cites picks in a dialog, and never calls."""
    if evidence.turn:
        return "you"
    return "file" if not evidence.session else "picked" if kind == "decided" else "agent"
