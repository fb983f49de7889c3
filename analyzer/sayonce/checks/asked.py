"""Tell whether the person asked for what would otherwise break a rule."""

import re
from collections.abc import Iterator

_CLAUSE_START = re.compile(r".*(?:[.!?;,] |\n| but | and | - | so )", re.DOTALL)
_AGAINST_BEFORE = re.compile(
    r"\b(?:not|never|no|stop|avoid|without|instead of|rather than|over|why|you (?:just |keep |still )?"
    r"(?:used|using|ran|running|\w+ed))\b|n['’]t\b|\bdont\b",
    re.I,
)
_AGAINST_AFTER = re.compile(r"\W{0,3}(?:again\?|(?:is|are) (?:banned|forbidden|not allowed|off.limits))", re.I)
_WAIVER = re.compile(r"\b(?:skip\w*|without|no need|don['’]?t|do not|no|already|never mind)\b", re.I)
_AT_ONCE = re.compile(r"\bjust (?:commit|push)\b", re.I)
_ASSENT = re.compile(
    r"\W*(?:y|yes|yeah|yep|yup|sure|ok|okay|please|go|do (?:it|that|both)|proceed|continue|approved?|lgtm"
    r"|(?:sounds|looks) good|let'?s|option|\d|[a-d]$)\b",
    re.I,
)
_GOING_ON = re.compile(
    r"\W*(?:(?:ok|okay|k|hmm+|it['’]?s|it is|it|that|this|please)\W+){0,3}"
    r"(?:still (?:fail|broken|not work|does|getting|the same)|(?:continue|keep going|try again)\W*$)",
    re.I,
)
_REACH = 80


def _mentions(text: str, names: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    """For each mention of a name, the part of its clause before it, and the text after it."""
    for name in filter(None, names):
        ending = r"(?:s|es|t?ed|t?ing|d)?(?!\w)" if name[-1].isalnum() else ""
        start = r"(?<![^\W_])" if name[0].isalnum() else ""
        for match in re.finditer(start + re.escape(name) + ending, text, re.I):
            before = text[max(0, match.start() - _REACH) : match.start()]
            yield _CLAUSE_START.sub("", before, count=1), text[match.end() : match.end() + _REACH]


def asks_for(typed: str, names: tuple[str, ...]) -> bool:
    """Naming the thing counts as asking for it, unless the person names it to forbid it or to complain."""
    return any(
        not _AGAINST_BEFORE.search(before) and not _AGAINST_AFTER.match(after)
        for before, after in _mentions(typed, names)
    )


def agrees_to(typed: str, proposal: str, names: tuple[str, ...]) -> bool:
    """Whether the person said yes to a message of the agent's that named the thing."""
    return bool(_ASSENT.match(typed)) and asks_for(proposal, names)


def goes_on(typed: str) -> bool:
    """Whether the turn only keeps the request before it alive: "continue", "it's still failing"."""
    return bool(_GOING_ON.match(typed))


def waives(typed: str, names: tuple[str, ...]) -> bool:
    """Whether the person let the agent leave out a step."""
    return bool(_AT_ONCE.search(typed)) or any(
        _WAIVER.search(before) and not re.search(r"(?i)\b(?:forget|you|never)\b|n't (?:skip|commit|push)", before)
        for before, _ in _mentions(typed, names)
    )
