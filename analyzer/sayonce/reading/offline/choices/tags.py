"""Sort a decision into topic buckets by its keywords."""

import re
from collections.abc import Iterable
from functools import cache

from sayonce.reading.offline.choices.lexicon import data
from sayonce.reading.offline.choices.words import terms

_LEAST_KEYWORDS = 2
_MOST_TAGS = 3
_AMOUNT = re.compile(r"\$ ?\d+(?![\w}])|\$\d+[km]\b|\d ?\$")


def tag_names() -> list[str]:
    return list(data("tags")["buckets"])


@cache
def _keywords() -> dict[str, tuple[str, str]]:
    """Each term, with its bucket and the keyword that it is a form of."""
    return {
        term: (bucket, keyword)
        for bucket, keywords in data("tags")["buckets"].items()
        for keyword in keywords
        for form in keyword.split("|")
        for term in terms(form) or [form]
    }


def tags_of(options: Iterable[str], passages: Iterable[str]) -> tuple[str, ...]:
    """The buckets with two or more distinct keywords, the fullest first."""
    options = list(options)
    texts = [*options, *passages]
    found = set().union(*map(terms, texts))
    for word in data("tags")["everyday"]:
        as_name = re.compile(rf"\w {word.title()}\b|\b(?:[A-Z]\w+|annual|monthly|paid|free) {word}s?\b(?<!The {word})")
        if terms(word) <= found and not (word in map(str.lower, options) or any(map(as_name.search, texts))):
            found -= terms(word)
    if any(map(_AMOUNT.search, texts)):
        found.add("$")
    hits: dict[str, set[str]] = {bucket: set() for bucket in tag_names()}
    for bucket, keyword in (_keywords()[term] for term in found & _keywords().keys()):
        hits[bucket].add(keyword)
    ranked = sorted(hits, key=lambda bucket: -len(hits[bucket]))
    return tuple(bucket for bucket in ranked if len(hits[bucket]) >= _LEAST_KEYWORDS)[:_MOST_TAGS]
