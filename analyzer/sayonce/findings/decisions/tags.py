"""Sort a decision into topic buckets by its keywords."""

import re
from collections.abc import Iterable
from functools import cache

from sayonce.text.options import option_terms

# Keywords count under any spelling that words/technologies.txt gives them. "a|b" are forms of one keyword.
BUCKETS = {
    "database": "postgres mysql mongo sqlite redis dynamodb cassandra cockroach supabase mariadb duckdb db|database",
    "architecture": "microservice monolith|monolithic api rest graphql grpc queue kafka rabbitmq",
    "language": "typescript javascript python rust go java ruby kotlin swift c++ c# php",
    "frontend": "react vue svelte next remix astro tailwind vite webpack angular",
    "infra": "aws gcp azure kubernetes docker terraform vercel netlify cloudflare",
    "pricing": "price pricing tier plan subscription annual|annually|yearly monthly dollar $",
    "hiring": "hire hiring candidate interview offer salary comp|compensation",
    "product": "feature roadmap launch ship release mvp beta",
}
_EVERYDAY = ("plan", "ship", "offer", "comp")  # count only where they are written as names or are a whole option
_LEAST_KEYWORDS = 2
_MOST_TAGS = 3
_AMOUNT = re.compile(r"\$ ?\d+(?![\w}])|\$\d+[km]\b|\d ?\$")


@cache
def _keywords() -> dict[str, tuple[str, str]]:
    """Each term, with its bucket and the keyword that it is a form of."""
    return {
        term: (bucket, keyword)
        for bucket, keywords in BUCKETS.items()
        for keyword in keywords.split()
        for form in keyword.split("|")
        for term in option_terms(form) or [form]
    }


def tags_of(options: Iterable[str], passages: Iterable[str]) -> tuple[str, ...]:
    """The buckets with two or more distinct keywords, the fullest first."""
    options = list(options)
    texts = [*options, *passages]
    found = set().union(*map(option_terms, texts))
    for word in _EVERYDAY:
        as_name = re.compile(rf"\w {word.title()}\b|\b(?:[A-Z]\w+|annual|monthly|paid|free) {word}s?\b(?<!The {word})")
        if option_terms(word) <= found and not (word in map(str.lower, options) or any(map(as_name.search, texts))):
            found -= option_terms(word)
    if any(map(_AMOUNT.search, texts)):
        found.add("$")
    hits: dict[str, set[str]] = {bucket: set() for bucket in BUCKETS}
    for bucket, keyword in (_keywords()[term] for term in found & _keywords().keys()):
        hits[bucket].add(keyword)
    ranked = sorted(hits, key=lambda bucket: -len(hits[bucket]))
    return tuple(bucket for bucket in ranked if len(hits[bucket]) >= _LEAST_KEYWORDS)[:_MOST_TAGS]
