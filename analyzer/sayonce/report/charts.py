"""The geometry of the charts.

Across, positions are percentages, and down they are pixels: a chart then fits any width and its text keeps its size.
"""

import math
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from sayonce.model.checks import Period, RuleReport, SessionTally
from sayonce.report.contents import CORRECTIONS, SessionCount
from sayonce.report.words import day, number, span
from sayonce.text.terminal import counted

Item = TypeVar("Item")

_MOST_BARS, _MOST_RULE_BARS = 60, 30
_HEIGHT, _RULE_HEIGHT, _COURSE_HEIGHT = 150, 44, 84
_FILLED = 0.7  # of the room that a bar has
_WIDEST_BAR, _WIDEST_RULE_BAR = 4.5, 9.0
_LOWEST = 3.0  # so that one violation among a thousand sessions still shows
_DATES = 5


@dataclass(frozen=True, slots=True)
class Block:
    kind: str
    y: float
    height: float


@dataclass(frozen=True, slots=True)
class Bar:
    x: float
    width: float
    blocks: tuple[Block, ...]
    description: str


@dataclass(frozen=True, slots=True)
class Label:
    at: float
    text: str


@dataclass(frozen=True, slots=True)
class BarChart:
    height: int
    bars: tuple[Bar, ...]
    sessions_per_bar: int  # at most
    levels: tuple[Label, ...] = ()
    dates: tuple[Label, ...] = ()
    marks: tuple[Label, ...] = ()


@dataclass(frozen=True, slots=True)
class Course:
    height: int
    points: tuple[tuple[float, float], ...]


def corrections_chart(sessions: Sequence[SessionCount], rules_written: Iterable[float]) -> BarChart:
    """A bar for each session or, where there are too many, for the mean of each run of sessions."""
    groups = _grouped(sessions, _MOST_BARS)
    means = [
        {kind.value: sum(one.by_kind.get(kind, 0) for one in group) / len(group) for kind in CORRECTIONS}
        for group in groups
    ]
    highest = max((sum(mean.values()) for mean in means), default=0)
    step = _round_step(highest, whole=len(groups) == len(sessions))
    top = step * max(1, math.ceil(round(highest / step, 6)))
    bars = tuple(
        Bar(*_slot(index, len(groups), _WIDEST_BAR), _stack(mean, top, _HEIGHT, "idle"), _describe_sessions(group))
        for index, (group, mean) in enumerate(zip(groups, means, strict=True))
    )
    levels = tuple(Label(_HEIGHT * (1 - n * step / top), number(n * step)) for n in range(round(top / step) + 1))
    size = max(map(len, groups), default=1)
    return BarChart(_HEIGHT, bars, size, levels, _dates(groups), _marks(groups, rules_written))


def rule_charts(report: RuleReport) -> tuple[BarChart, BarChart]:
    """The sessions before the rule was written and those since, on one scale."""
    periods = (report.before, report.since)
    means = [_lapses(group) for period in periods for group in _grouped(period.sessions, _MOST_RULE_BARS)]
    top = max((sum(mean.values()) for mean in means), default=0) or 1
    return _period_chart(report.before, top), _period_chart(report.since, top)


def course(intensities: Sequence[float]) -> Course:
    """How strongly each turn of an escalation was put, from 0 at the foot to 1 at the top."""
    room = 100 / max(len(intensities), 1)
    points = ((room * (n + 0.5), _COURSE_HEIGHT * (1 - min(max(value, 0), 1))) for n, value in enumerate(intensities))
    return Course(_COURSE_HEIGHT, tuple(points))


def _grouped(items: Sequence[Item], most: int) -> list[Sequence[Item]]:
    """At most that many runs, whose lengths differ by one at most."""
    count = math.ceil(len(items) / math.ceil(len(items) / most)) if items else 0
    return [items[len(items) * n // count : len(items) * (n + 1) // count] for n in range(count)]


def _round_step(highest: float, *, whole: bool) -> float:
    """The distance between levels: 1, 2 or 5 times a power of ten, so that four reach the highest bar."""
    least = max(highest / 4, 1 if whole or not highest else 0.01)
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)


def _slot(index: int, count: int, widest: float) -> tuple[float, float]:
    width = min(_FILLED * 100 / count, widest)
    return 100 * (index + 0.5) / count - width / 2, width


def _stack(values: dict[str, float], top: float, height: int, empty: str) -> tuple[Block, ...]:
    total = sum(values.values())
    if not total:
        return (Block(empty, height - _LOWEST, _LOWEST),)
    scale, y, blocks = max(height / top, _LOWEST / total), float(height), []
    for kind, value in values.items():
        if value:
            y -= value * scale
            blocks.append(Block(kind, y, value * scale))
    return tuple(blocks)


def _dates(groups: Sequence[Sequence[SessionCount]]) -> tuple[Label, ...]:
    if all(one.started is None for group in groups for one in group):
        return ()
    last, count = len(groups) - 1, _DATES if len(groups) > 2 * _DATES else 3
    chosen = sorted({round(last * n / (count - 1)) for n in range(count)})
    years = {day(group[0].started)[-4:] for group in groups if group[0].started is not None}
    return tuple(
        Label(100 * (index + 0.5) / len(groups), day(groups[index][0].started, with_year=len(years) > 1))
        for index in chosen
    )


def _marks(groups: Sequence[Sequence[SessionCount]], moments: Iterable[float]) -> tuple[Label, ...]:
    """A mark in each gap between dated bars in which rules were written."""
    starts = [group[0].started or 0 for group in groups]
    gaps = Counter(bisect_left(starts, moment) for moment in moments)
    return tuple(
        Label(100 * gap / len(groups), f"{counted(rules, 'rule')} written")
        for gap, rules in sorted(gaps.items())
        if 0 < gap < len(groups) and starts[gap - 1]
    )


def _name(group: Sequence[SessionCount] | Sequence[SessionTally]) -> str:
    who = group[0].agent if len(group) == 1 else counted(len(group), "session")
    return f"{span(group[0].started, group[-1].started)}, {who}"


def _describe_sessions(group: Sequence[SessionCount]) -> str:
    corrections, turns = sum(one.corrections for one in group), sum(one.turns for one in group)
    return f"{_name(group)}: {counted(corrections, 'correction')} in {counted(turns, 'turn')}"


def _lapses(group: Sequence[SessionTally]) -> dict[str, float]:
    return {
        "broken": sum(len(one.violations) for one in group) / len(group),
        "restated": sum(len(one.restated) for one in group) / len(group),
    }


def _period_chart(period: Period, top: float) -> BarChart:
    groups, bars = _grouped(period.sessions, _MOST_RULE_BARS), []
    for index, group in enumerate(groups):
        part = Period(tuple(group))
        broken = f"broken on {len(part.violations):,} of {counted(part.occasions, 'occasion')}, " * bool(part.occasions)
        broken += f"{counted(len(part.refused), 'call')} refused, " * bool(part.refused)
        description = f"{_name(group)}: {broken}said {counted(len(part.restated), 'time')}"
        blocks = _stack(_lapses(group), top, _RULE_HEIGHT, "kept" if part.occasions else "idle")
        bars.append(Bar(*_slot(index, len(groups), _WIDEST_RULE_BAR), blocks, description))
    return BarChart(_RULE_HEIGHT, tuple(bars), max(map(len, groups), default=1))
