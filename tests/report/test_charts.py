from hypothesis import given
from hypothesis import strategies as st

from conversations import DAY, START
from sayonce.model.signals import Kind, Signal
from sayonce.report.charts import corrections_chart
from sayonce.report.contents import SessionCount, count_corrections


def sessions(corrections, undated=0):
    times = [None if n < undated else START + n * DAY for n in range(len(corrections))]
    return [
        SessionCount("s", "claude", time, time, count + 1, {Kind.CORRECTION: count})
        for time, count in zip(times, corrections, strict=True)
    ]


@given(st.lists(st.integers(0, 5000), min_size=1, max_size=40), st.integers(1, 40), st.integers(0, 50))
def test_bars_stay_inside_the_chart_and_apart(counts, repeats, undated):
    chart = corrections_chart(sessions(counts * repeats, undated), [START + 3 * DAY])
    edges = [edge for bar in chart.bars for edge in (bar.x, bar.x + bar.width)]
    assert edges == sorted(edges) and edges[0] >= 0 and edges[-1] <= 100
    assert 1 <= len(chart.bars) <= 60 and 2 <= len(chart.levels) <= 5
    assert len({level.text for level in chart.levels}) == len(chart.levels)
    for block in (block for bar in chart.bars for block in bar.blocks):
        assert block.y >= -0.01 and block.y + block.height <= chart.height + 0.01


def test_heights_are_true_to_the_axis_and_marks_fall_between_sessions():
    chart = corrections_chart(sessions([2, 4, 0, 1]), [START - DAY, START + DAY / 2, START + DAY / 3, START + 9 * DAY])
    level = {one.text: one.at for one in chart.levels}
    assert [bar.blocks[0].y for bar in chart.bars if bar.blocks[0].kind != "idle"] == [level[n] for n in "241"]
    assert [(mark.at, mark.text) for mark in chart.marks] == [(25, "2 rules written")]


def test_a_turn_counts_once_and_only_when_it_is_fairly_sure():
    def signal(kind, confidence=0.9):
        return Signal(kind, confidence, 0.5, 0, 1, "model")

    turns = [[signal(Kind.CORRECTION), signal(Kind.REPETITION)], [signal(Kind.CORRECTION, 0.3)], [signal(Kind.PRAISE)]]
    assert count_corrections(turns) == {Kind.REPETITION: 1}
