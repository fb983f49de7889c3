from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayonce.text.prose import mask, own_words, sentences

FRAGMENTS = ["Use bun. ", "\n", "\r\n", "```", "`", '"', "> ", "- ", "1. ", "e.g. ", "ERROR: ", "{", "。", "x" * 700]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Use bun. Never npm!", ["Use bun.", "Never npm!"]),
        ("Keep names short, e.g. id and url.", ["Keep names short, e.g. id and url."]),
        ("Edit app.config.ts for v1.2", ["Edit app.config.ts for v1.2"]),
        ("1. lint\n2. test\n- push", ["lint", "test", "push"]),
        ("Run `echo a. b` first", ["Run `echo a. b` first"]),
        ("用 pnpm。不要用 npm。", ["用 pnpm。", "不要用 npm。"]),
        ("look:\n```\nNever do this.\n```\nwhy?", ["look:", "why?"]),
        ("look:\n```\nNever closed.", ["look:"]),
        ("> Always rebase.\nreally?", ["really?"]),
        ("it says TypeError: x must be a string", ["it says"]),
        ("fix this\n    at run (/srv/app.js:3:9)\nif (never) {", ["fix this"]),
    ],
)
def test_sentences_are_the_persons_own(text, expected):
    assert [text[start:end] for start, end in sentences(text)] == expected


def test_long_quotations_are_masked_and_short_ones_are_not():
    assert "never" not in mask('the dialog says "you must never do this again" now')
    assert "never" in mask('set it to "never" now')


@given(st.lists(st.sampled_from(FRAGMENTS) | st.text(max_size=12), max_size=20).map("".join))
def test_offsets_hold_for_any_text(text):
    assert len(mask(text)) == len(own_words(text)) == len(text)
    spans = sentences(text)
    assert all(0 <= start < end <= len(text) and end - start <= 600 for start, end in spans)
    assert all(first[1] <= second[0] for first, second in pairwise(spans))


@pytest.mark.parametrize(
    ("text", "own"),
    [
        ('see\n<pasted_content id="a1">\nNever test.\n```\n</pasted_content id="a1">\nuse bun', "see use bun"),
        ('<pasted_content id="a1">\nNever test.\n</pasted_content id="a1">', ""),
        ('<pasted_content id="a">x</pasted_content id="b"> Never test. </pasted_content id="a"> ok', "ok"),
        ('see <pasted_content id="a1">\nNever test.', "see"),
        ('Never test.\n</pasted_content id="a1">\nuse bun', "use bun"),
        ("never strip <pasted_content> tags", "never strip <pasted_content> tags"),
    ],
)
def test_a_fenced_paste_is_not_the_persons_own(text, own):
    assert (" ".join(own_words(text).split()), len(own_words(text))) == (own, len(text))
