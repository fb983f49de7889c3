"""Show a change to a file."""

import difflib
from pathlib import Path

from sayonce.memory.outline import BOM, split_lines
from sayonce.text.redact import redact

CONTEXT_LINES = 2


def unified_diff(path: Path, before: str | None, after: str | None) -> str:
    """A diff with secrets redacted. None stands for no file."""
    old, new = (split_lines((text or "").removeprefix(BOM)) for text in (before, after))
    old_name, new_name = ("/dev/null" if text is None else str(path) for text in (before, after))
    lines = list(difflib.unified_diff(old, new, old_name, new_name, n=CONTEXT_LINES))
    return "".join((*lines[:2], *map(_shown, lines[2:])))


def _shown(line: str) -> str:
    ending = "\n" if line.endswith(("\r", "\n")) else "\n\\ No newline at end of file\n"
    return line[0] + redact(line[1:].rstrip("\r\n")) + ending
