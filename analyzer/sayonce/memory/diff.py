"""Show a change to a memory file."""

from pathlib import Path

from sayonce.memory.outline import BOM, split_lines
from sayonce.text.redact import redact

CONTEXT_LINES = 2


def unified_diff(path: Path, before: str | None, after: str | None) -> str:
    """A diff of one hunk, with secrets redacted. None stands for no file."""
    old, new = (split_lines((text or "").removeprefix(BOM)) for text in (before, after))
    if old == new:
        return ""
    head = _shared_start(old, new)
    tail = _shared_start(old[head:][::-1], new[head:][::-1])
    first = max(head - CONTEXT_LINES, 0)
    above, below = old[first:head], old[len(old) - tail :][:CONTEXT_LINES]
    removed, added = old[head : len(old) - tail], new[head : len(new) - tail]
    sizes = (len(above) + len(changed) + len(below) for changed in (removed, added))
    lines = [
        f"--- {'/dev/null' if before is None else path}",
        f"+++ {'/dev/null' if after is None else path}",
        "@@ -{} +{} @@".format(*(f"{first + bool(size)},{size}" for size in sizes)),
    ]
    for sign, part in ((" ", above), ("-", removed), ("+", added), (" ", below)):
        for line in part:
            lines.append(sign + redact(line.rstrip("\r\n")))
            if not line.endswith(("\r", "\n")):
                lines.append("\\ No newline at end of file")
    return "\n".join(lines) + "\n"


def _shared_start(old: list[str], new: list[str]) -> int:
    differing = (number for number, (one, other) in enumerate(zip(old, new, strict=False)) if one != other)
    return next(differing, min(len(old), len(new)))
