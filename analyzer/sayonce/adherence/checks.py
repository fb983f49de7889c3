"""All that can be checked of one rule."""

from collections.abc import Sequence
from dataclasses import dataclass

from sayonce.adherence.bans import Ban
from sayonce.adherence.files import Place
from sayonce.adherence.orders import Order, Step
from sayonce.adherence.outcome import Breach, Outcome
from sayonce.model.events import Event


@dataclass(frozen=True, slots=True)
class Check:
    bans: tuple[Ban, ...] = ()
    orders: tuple[Order, ...] = ()
    unless_asked: bool = False  # the rule itself says that the person may allow it

    def describe(self) -> str:
        """What counts as a violation, to follow "the agent"."""
        parts: list[Ban | Order] = [*self.bans, *self.orders]
        return ", or ".join(dict.fromkeys(part.describe() for part in parts)) + ", unasked" * self.unless_asked

    def judge(self, call: Event, place: Place, steps: Sequence[Step]) -> tuple[Outcome, list[Step]]:
        """`steps` is what the session's call before this one returned, and empty for its first."""
        before = steps if len(steps) == len(self.orders) else [Step.UNSEEN] * len(self.orders)
        advanced = [order.advance(call, place, step) for order, step in zip(self.orders, before, strict=True)]
        outcomes = [ban.judge(call, place) for ban in self.bans] + [outcome for outcome, _ in advanced]
        breaches = sorted((found for found in outcomes if isinstance(found, Breach)), key=lambda found: found.harmless)
        return breaches[0] if breaches else any(outcomes), [step for _, step in advanced]


@dataclass(frozen=True, slots=True)
class Uncheckable:
    reason: str  # to follow "it cannot be checked:"
