import pytest

from sayonce.text.redact import redact

SHORTEST = "xoxb-" + "1a2b3c4d5e"


@pytest.mark.parametrize("around", ["{}", "é {} ü", "a_long_name_that_ends_in.{}", "some_other_long_name={}, {}"])
def test_the_shortest_key_is_found_wherever_a_word_starts(around):
    assert redact(around.replace("{}", SHORTEST)) == around.replace("{}", "[redacted]")


@pytest.mark.parametrize("text", [SHORTEST[:-1], f"in{SHORTEST}"])
def test_a_shorter_one_or_one_within_a_word_is_kept(text):
    assert redact(text) == text
