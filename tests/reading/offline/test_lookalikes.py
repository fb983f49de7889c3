import pytest

from sayonce.reading.offline.cues.lookalikes import lookalikes, ruled_out


@pytest.mark.parametrize("lookalike", lookalikes(), ids=lambda lookalike: lookalike.examples[0])
def test_each_rules_something_out_of_its_examples(lookalike):
    assert lookalike.kinds
    assert all(lookalike.kinds <= ruled_out(example) for example in lookalike.examples)


@pytest.mark.parametrize("text", ["stop adding comments", "don't use `any`", "nice work", "why did you delete it?"])
def test_real_signals_are_left_alone(text):
    assert not ruled_out(text)
