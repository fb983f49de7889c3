import pytest

from sayonce.text.redact import redact

SHORTEST = "xoxb-" + "1a2b3c4d5e"


@pytest.mark.parametrize("around", ["{}", "é {} ü", "a_long_name_that_ends_in.{}", "some_other_long_name={}, {}"])
def test_the_shortest_key_is_found_wherever_a_word_starts(around):
    assert redact(around.replace("{}", SHORTEST)) == around.replace("{}", "[redacted]")


@pytest.mark.parametrize("text", [SHORTEST[:-1], f"in{SHORTEST}"])
def test_a_shorter_one_or_one_within_a_word_is_kept(text):
    assert redact(text) == text


@pytest.mark.parametrize("link", [":\t", ":        ", "\t=\t", "       = ", "   := ", '":\t"', " =>\t\t"])
def test_an_aligned_value_is_found(link):
    assert redact(f"password{link}tr0ub4dor99") == f"password{link}[redacted]"


@pytest.mark.parametrize("text", ["password:      string", "token      = session.accessToken", "Password:\nStep2of3"])
def test_aligned_code_and_the_next_line_are_kept(text):
    assert redact(text) == text
