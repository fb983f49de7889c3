"""Patterns on musl, where RE2 has no wheel."""

import sys

import pytest

from sayonce.checks.patterns import fits_word, path_regex, regex, search


@pytest.fixture(autouse=True)
def without_re2(monkeypatch):
    monkeypatch.setitem(sys.modules, "re2", None)
    regex.cache_clear()
    yield
    regex.cache_clear()


def test_a_pattern_is_found_on_its_line():
    assert search(r"^\s*print\(", "é = 1\n\nx = 2\nprint(é)\nprint(x)") == 13
    assert search(r"\A(feat|fix): ", "docs: a\nfix: b") is None
    assert search(r"(a+)+b", "a" * 100_000) is None


def test_globs_keep_their_meaning():
    assert fits_word("--x=* & #~", "--x=1\n2 & #~") and not fits_word("v*", "av1")
    assert search(path_regex("my src/**/*.{ts,tsx}"), "/a/my src/b/c-d.tsx") is not None
    assert search(path_regex("./src/*.ts"), "/a/src/b.ts") is None


def test_what_is_not_linear_is_refused():
    with pytest.raises(ValueError, match="is no RE2 pattern"):
        regex("(?<=a)b")
