"""Turn any text into one line that does nothing in a memory file but be read."""

import re

from sayonce.model.suggestions import MAX_ENTRY_LENGTH
from sayonce.system.errors import UserError
from sayonce.text.redact import holds_secret
from sayonce.text.terminal import visible

_LIST_MARKERS = re.compile(r"^(?:(?:[-*+•]|\d{1,9}[.)])(?: |$))+")
_BLOCK_START = re.compile(r"#{1,6} |>|~~~")
_SPAN = re.compile(r"(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)")
# A comment, or half of one, and an `@token` that is not the middle of an address.
_ACTIVE = re.compile(
    r"<!--(?:.*?-->|-*)|(?<!-)--+!?>|(?<![\w.+-])(?:[\w.+-]*[_.+-])?@(?:[^\s`]*[^\s`.,;:!?)\]\"'*]|(?=[^\s`]))"
)


def make_entry(text: str, limit: int = MAX_ENTRY_LENGTH) -> str:
    """The text on one line, with nothing that a host would take for a comment, an import or a new block."""
    line = _LIST_MARKERS.sub("", " ".join(visible(text).split()))
    if holds_secret(text) or holds_secret(line):
        raise UserError("the rule holds what looks like a secret; word it without, and say where the secret is kept")
    if len(line) > limit:
        raise UserError(f"the rule has {len(line)} characters; shorten it to {limit}")
    if not any(map(str.isalnum, line)):
        raise UserError("the rule has no words")
    line = _quote_active(line)
    return "\\" + line if _BLOCK_START.match(line) else line


def _quote_active(line: str) -> str:
    """Put comments and imports in backticks, and leave no stray backtick that could open a span around other text."""
    parts, position = [], 0
    for span in _SPAN.finditer(line):
        parts += [_quote_in_prose(line[position : span.start()]), [span[0]]]
        position = span.end()
    parts.append(_quote_in_prose(line[position:]))
    result = ""
    for piece in (piece for part in parts for piece in part):
        # A backtick or a backslash just before a span would keep it from opening.
        result += " " + piece if piece.startswith("`") and result.endswith(("`", "\\")) else piece
    return result


def _quote_in_prose(prose: str) -> list[str]:
    prose = prose.replace("`", "'")
    pieces, position = [], 0
    for token in _ACTIVE.finditer(prose):
        pieces += [prose[position : token.start()], f"`{token[0]}`"]
        position = token.end()
    return [*pieces, prose[position:]]
