"""What was chosen, over what, and why."""

from dataclasses import dataclass
from typing import Literal

from sayonce.model.events import Evidence
from sayonce.model.signals import Level


@dataclass(frozen=True, slots=True)
class Decision:
    """Made by `findings.decisions.build.make_decision`, which works out the id, tags, `lasting` and keys."""

    id: str  # stays the same from run to run
    question: str
    chosen: str  # empty for a question that is still open
    alternatives: tuple[str, ...]
    rationale: str
    confidence: Level
    tags: tuple[str, ...]
    via: Literal["typed", "dialog"]
    evidence: tuple[Evidence, ...]  # oldest first; includes the turn or pick that settled it
    time: float | None = None
    lasting: bool = False  # a choice of technology or convention, not one about today's task
    superseded_by: str = ""
    context: str = ""  # a nearby sentence that tells what the choice was about
    stands_under: tuple[str, ...] = ()  # keys: a later decision that settles one of them supersedes this
    settles: tuple[str, ...] = ()
