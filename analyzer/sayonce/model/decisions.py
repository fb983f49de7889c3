"""What was chosen, over what, and why."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from sayonce.model.events import Evidence
from sayonce.model.signals import Level

# The keys under which a decision stands, and those of the earlier ones that it would replace.
DecisionKeys = tuple[Sequence[str], Sequence[str]]


@dataclass(frozen=True, slots=True)
class Decision:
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
    context: str = ""  # a nearby sentence, the person's or the agent's, that tells what the choice was about
