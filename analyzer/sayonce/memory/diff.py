"""Show a change to a file."""

import difflib
import operator
import re
from itertools import takewhile
from pathlib import Path

from sayonce.memory.outline import BOM, split_lines
from sayonce.text.redact import redact

CONTEXT_LINES = 2

_HUNK_START = re.compile(r"(?<=[-+])\d+")


def unified_diff(path: Path, before: str | None, after: str | None) -> str:
    """A diff with secrets redacted. None stands for no file."""
    old, new = (split_lines((text or "").removeprefix(BOM)) for text in (before, after))
    old_name, new_name = ("/dev/null" if text is None else str(path) for text in (before, after))
    skipped = max(_shared_start(old, new) - CONTEXT_LINES, 0)
    old, new = old[skipped:], new[skipped:]
    head = _shared_start(old, new)
    tail = _shared_start(old[head:][::-1], new[head:][::-1])
    lines = difflib.unified_diff(
        _tagged(old, head, tail), _tagged(new, head, tail), old_name, new_name, n=CONTEXT_LINES
    )
    return "".join(_shown(line, skipped) for line in lines)


def _shared_start(old: list[str], new: list[str]) -> int:
    return sum(takewhile(bool, map(operator.eq, old, new)))


def _tagged(lines: list[str], head: int, tail: int) -> list[str]:
    """difflib is quadratic in lines that repeat, so each line that is known to be shared gets a number of its own."""
    tags = [*range(head), *[""] * (len(lines) - head - tail), *range(-tail, 0)]
    return [f"{tag}\0{line}" for tag, line in zip(tags, lines, strict=True)]


def _shown(line: str, skipped: int) -> str:
    _, tagged, text = line.partition("\0")
    if not tagged:
        return _HUNK_START.sub(lambda start: str(int(start[0]) + skipped), line) if line.startswith("@@") else line
    ending = "\n" if text.endswith(("\r", "\n")) else "\n\\ No newline at end of file\n"
    return line[0] + redact(text.rstrip("\r\n")) + ending
