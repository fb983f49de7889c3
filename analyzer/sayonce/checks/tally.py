"""Divide what happened into before and since a rule was written, and give the verdict."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sayonce.model.checks import Period, Replay, SessionTally, Verdict
from sayonce.model.events import Evidence

OCCASIONS_FOR_KEPT = 3


@dataclass(frozen=True, slots=True)
class Observed:
    """One session, and what a rule's check found in it."""

    session: str
    agent: str
    source: str
    started: float | None
    ended: float | None
    replay: Replay


def is_since(time: float | None, written: float | None) -> bool:
    """What has no time is not held against a rule that has a date."""
    return written is None or (time is not None and time >= written)


def periods(observed: Sequence[Observed], restated: Iterable[Evidence], written: float | None) -> tuple[Period, Period]:
    """The period before the rule was written, and the one since."""
    said: defaultdict[tuple[str, str], list[Evidence]] = defaultdict(list)
    for item in restated:
        said[item.source, item.session].append(item)

    def period(since: bool) -> Period:
        tallies = (_tally(one, said.get((one.source, one.session), []), written, since) for one in observed)
        return Period(tuple(filter(None, tallies)))

    return period(since=False), period(since=True)


def _tally(one: Observed, said: list[Evidence], written: float | None, since: bool) -> SessionTally | None:
    def belongs(time: float | None) -> bool:
        return is_since(one.started if time is None else time, written) == since

    if not belongs(one.ended if since else one.started):
        return None
    violations = tuple(item for item in one.replay.violations if belongs(item.time))
    restated = tuple(item for item in said if belongs(item.time))
    occasions = sum(map(belongs, one.replay.occasions))
    refused = tuple(item for item in one.replay.refused if belongs(item.time))
    return SessionTally(one.session, one.agent, one.source, one.started, violations, restated, occasions, refused)


def verdict_of(checkable: bool, since: Period) -> Verdict:
    if since.violations:
        return "broken"
    if since.restated:
        return "restated"
    if not checkable:
        return "uncheckable"
    return "kept" if since.occasions >= OCCASIONS_FOR_KEPT else "untested"
