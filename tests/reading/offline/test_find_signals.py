from hypothesis import given
from hypothesis import strategies as st

from conversations import agent, session
from sayonce.reading.offline.cues.loader import LANGUAGES, cues_of
from sayonce.reading.offline.signals.cues import find_signals

EXAMPLES = [text for language in LANGUAGES for cue in cues_of(language) for text in cue.examples]
PIECES = st.one_of(st.sampled_from(EXAMPLES), st.sampled_from([". ", ", ", "\n", "`", "```", "İ", "1. "]), st.text())
TURNS = st.lists(st.lists(PIECES, max_size=5).map("".join), max_size=6)


def conversation(texts):
    return session(*(step for text in texts for step in (text, agent("Shall I use npm?"))))


@given(TURNS)
def test_signals_are_well_formed(texts):
    for text, signals in zip(texts, find_signals(conversation(texts).turns), strict=True):
        assert len({signal.kind for signal in signals}) == len(signals)
        for signal in signals:
            assert 0.2 <= signal.confidence < 1
            assert 0 < signal.intensity <= 1
            assert 0 <= signal.start < signal.end <= len(text)
            assert signal.cue
            assert signal.reasons


@given(TURNS)
def test_later_turns_change_nothing(texts):
    turns = conversation(texts).turns
    assert find_signals(turns[:-1]) == find_signals(turns)[:-1]


def test_the_span_is_the_sentence_that_shows_the_signal():
    text = "İzmir is the test city. Never hard-code it! The rest is up to you."
    ((signal,),) = find_signals(session(text).turns)
    assert text[signal.start : signal.end] == "Never hard-code it!"


def test_reasons_say_what_moved_the_score():
    signals = find_signals(session("It is slow", agent("Want me to add an index?"), "yes").turns)[-1]
    assert signals[0].reasons == ("A yes to an offer", "the agent had just proposed something (+0.25)")


def test_a_rule_after_a_huge_paste_is_found():
    text = "if first and not you then " * 8000 + "\nNever use npm."
    assert "prohibition.never" in {signal.cue for signal in find_signals(session(text).turns)[0]}
