"""An option's name, apart from what is said about it."""

import re
from collections.abc import Sequence

from sayonce.reading.offline.choices.lexicon import phrase
from sayonce.reading.offline.choices.questions import LONGEST_QUESTION
from sayonce.reading.offline.choices.words import Words
from sayonce.text.options import plain

LONGEST_NAME = 140
LONGEST_DETAIL = 200
MOST_LISTED = 4
ASIDE = re.compile(r" ?\([^()]{4,200}\)")
_ENCLOSED = re.compile(rf'{ASIDE.pattern}|(?<= )"[^" ][^"]{{1,80}}"')
_NAME_END = re.compile(r" [—–-]{1,2} |—|: |：|[.?!](?: |$)|。| \| | → ")
_DANGLING = re.compile(r"[,;]? (?:and/or|or|OR|and)\W{0,4}$")
_HOT_KEY = re.compile(r"(?<![\w`])\[([A-Z])\](?=[a-z]{2})")  # "[R]etry"
_AFTER_LABEL = re.compile(r"^(\*\*)?\s*(?:[—–:]\s*|is (?=(?:the|an?) [^?]*$))")  # "(b) is a queue"


def without_praise(text: str) -> str:
    """An option without its "(Recommended)"."""
    if "(" not in text and "（" not in text:
        return text
    marker = phrase("recommended").search(Words.of(text).shape)
    return text[: marker.start()].rstrip() + text[marker.end() :] if marker and marker[0][0] in "(（" else text


def split_name(text: str) -> tuple[str, str]:
    """An option's name, and what is said about it."""
    text = _DANGLING.sub("", without_praise(text.strip(" |")))
    text = _HOT_KEY.sub(r"\1", _AFTER_LABEL.sub(r"\1", text))
    text = text[3:] if text.startswith("Or ") else text
    if text.startswith("**") and (end := text.find("**", 2)) > 0:
        rest = text[end + 2 :]
        if not rest.strip() or _NAME_END.match(rest) or rest.startswith((" (", ":")) or text[end - 1] in ":.?":
            return plain(text[2:end], LONGEST_NAME).rstrip(":.?"), _detail(rest)
    words = Words.of(text.replace("**", ""))
    outside = _ENCLOSED.sub(lambda aside: "x" * len(aside[0]), words.shape)
    found = _NAME_END.search(outside, 1)
    start, end = found.span() if found else (len(outside), len(outside))
    name, detail = words.cut(0, start).text, words.text[end:]
    aside = ASIDE.search(name)
    if aside and aside.start() and aside.end() == len(name) and "`" not in aside[0] and aside[0][0] == " ":
        name, detail = name[: aside.start()], detail or aside[0]
    return plain(_DANGLING.sub("", name), LONGEST_NAME), _detail(detail)


def _detail(text: str) -> str:
    detail = text.strip(" :：—–-|→").replace(" | ", "; ")
    aside = ASIDE.fullmatch(detail.removesuffix("."))
    return plain(aside[0][1:-1] if aside else detail, LONGEST_DETAIL)


def one_of(options: Sequence[str]) -> str:
    """The question that the options make by themselves."""
    options = options[:MOST_LISTED]
    brief = all(option.count(" ") < 3 for option in options)
    return plain((" or " if brief else ", or ").join(options), LONGEST_QUESTION - 1) + "?"
