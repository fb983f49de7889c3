"""What the learned model says about a turn."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class TurnScores:
    decision: float = 0.0  # the probability that the turn settles a choice between alternatives
