"""Read a table of rewrites from `words/`.

A table may open with definitions, "name = pattern", which later patterns use as <name>. Then come sections, each
headed "[name]", of lines "pattern => replacement". A "·" in a replacement stands for a space.
"""

import re
from functools import cache

from sayonce.text.lexicon import lines

Rewrite = tuple[re.Pattern[str], str]


@cache
def rewrites(table: str, section: str) -> list[Rewrite]:
    """One section, compiled when it is first needed. Patterns ignore case."""
    names: dict[str, str] = {}
    found, current = [], ""
    for line in lines(table):
        if re.fullmatch(r"\[[a-z ]+\]", line):
            current = line.strip("[]")
        elif not current:
            name, _, pattern = line.partition(" = ")
            names[name] = _expand(pattern, names)
        elif current == section:
            pattern, _, replacement = line.partition(" =>")
            found.append((re.compile(_expand(pattern, names), re.IGNORECASE), replacement.strip().replace("·", " ")))
    return found


def _expand(pattern: str, names: dict[str, str]) -> str:
    return re.sub(r"(?<!\?P)<([a-z-]+)>", lambda name: names[name[1]], pattern)
