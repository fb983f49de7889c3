"""What the learned model says about a turn."""

from dataclasses import dataclass, field

from sayonce.model.signals import Kind


@dataclass(frozen=True, slots=True)
class TurnScores:
    kinds: dict[Kind, float] = field(default_factory=dict)
    decision: float = 0.0  # the probability that the turn settles a choice between alternatives
