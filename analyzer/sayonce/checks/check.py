"""All that can be checked of one rule."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from sayonce.checks.bans import Ban
from sayonce.checks.orders import Order, Step
from sayonce.checks.outcome import AnyCall, Breach, Outcome
from sayonce.checks.place import Place


class Check(NamedTuple):
    bans: tuple[Ban, ...] = ()
    orders: tuple[Order, ...] = ()
    unless_asked: bool = False  # the rule itself says that the person may allow it

    def describe(self) -> str:
        """What counts as a violation, to follow "the agent"."""
        parts: list[Ban | Order] = [*self.bans, *self.orders]
        return ", or ".join(dict.fromkeys(part.describe() for part in parts)) + ", unasked" * self.unless_asked

    def explain(self) -> str:
        return f"Broken when the agent {self.describe()}."

    def needles(self) -> tuple[str, ...]:
        """Lower-case words, one of which is in every call that the check needs to see. "" is in any call."""
        words = (max(re.findall(r"[a-z\d]*", needle.lower()), key=len) for ban in self.bans for needle in ban.needles)
        return ("",) if self.orders else tuple(dict.fromkeys(words))

    def judge(self, call: AnyCall, place: Place, steps: Sequence[Step]) -> tuple[Outcome, list[Step]]:
        """The one judge of a call, for logs and guards alike.

        `steps` is what the session's call before this one returned, and empty for its first.
        """
        if len(self.bans) == 1 and not self.orders:  # most rules, and this runs for every call of every session
            return self.bans[0].judge(call, place), []
        if len(self.orders) == len(steps) == 1 and not self.bans:
            outcome, step = self.orders[0].advance(call, place, steps[0])
            return outcome, [step]
        before = steps if len(steps) == len(self.orders) else [Step.UNSEEN] * len(self.orders)
        advanced = [order.advance(call, place, step) for order, step in zip(self.orders, before, strict=True)]
        outcomes = [ban.judge(call, place) for ban in self.bans] + [outcome for outcome, _ in advanced]
        breaches = [found for found in outcomes if isinstance(found, Breach)]
        worst = min(breaches, key=lambda found: found.harmless) if breaches else any(outcomes)
        return worst, [step for _, step in advanced]


class Uncheckable(NamedTuple):
    reason: str  # to follow a colon

    def explain(self) -> str:
        return f"Tracked by restatements alone: {self.reason}."
