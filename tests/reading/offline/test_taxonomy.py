from itertools import pairwise

import pytest

from conversations import session
from sayonce.model.signals import Family
from sayonce.reading.combine import analyse_session
from taxonomy_cases import CASES, RISING, WORK


def signals_of(*steps):
    """The signals of the conversation's last turn. Every test here goes through this."""
    analysis, _ = analyse_session((session(*steps), {}, {}))
    return analysis.signals[-1]


def is_met(expectation, signals):
    name, _, level = expectation.lstrip("-~").partition(":")
    levels = {signal.level for signal in signals if name in ("any", signal.kind, signal.kind.family)}
    if expectation.startswith("-"):
        return not levels
    if expectation.startswith("~"):
        return levels <= {"low"}
    wanted = {"": {"low", "medium", "high"}, "clear": {"medium", "high"}}.get(level, {level})
    return bool(levels & wanted)


@pytest.mark.parametrize(("before", "text", "expected"), CASES, ids=[f"{len(case[0])}-{case[1]}" for case in CASES])
def test_the_last_turn_is_read_as_the_taxonomy_says(before, text, expected):
    signals = signals_of(*before, text)
    unmet = [expectation for expectation in expected.split() if not is_met(expectation, signals)]
    assert not unmet, [(signal.cue, signal.confidence) for signal in signals]


def test_intensity_is_one_rising_scale():
    asking = (Family.REQUEST, Family.FRUSTRATION)
    scale = [max(s.intensity for s in signals_of(*WORK, text) if s.kind.family in asking) for text in RISING]
    assert all(weaker + 0.05 < stronger for weaker, stronger in pairwise(scale)), scale


def test_punctuation_moves_intensity_and_not_confidence():
    (plain,), (loud,) = signals_of("Use Bun"), signals_of("Use Bun!!!")
    assert loud.confidence == plain.confidence
    assert loud.intensity > plain.intensity
