"""Every reader, gathered from the `READERS` of the modules in `agents`."""

import importlib
import pkgutil
from functools import cache
from pathlib import Path

from sayonce import agents
from sayonce.logs.format import Reader
from sayonce.logs.limits import HEAD_BYTES, MAX_LINE_BYTES
from sayonce.logs.logfile import read_head


@cache
def readers() -> tuple[Reader, ...]:
    names = sorted(module.name for module in pkgutil.walk_packages(agents.__path__, f"{agents.__name__}."))
    modules = map(importlib.import_module, names)
    return tuple(reader for module in modules for reader in getattr(module, "READERS", ()))


def reader_named(name: str) -> Reader | None:
    return next((reader for reader in readers() if reader.name == name), None)


def recognise(path: Path, head: str | None = None) -> Reader | None:
    """The reader of a file, told from its content. Raises OSError or UnreadableLog."""
    head = read_head(path) if head is None else head
    reader = _reader_of(path, head)
    if reader is None and len(head) > HEAD_BYTES // 4 and head.lstrip().startswith("{") and head.count("\n") < 8:
        # A huge record near the start can hide the ones that show the format.
        reader = _reader_of(path, read_head(path, MAX_LINE_BYTES // 2))
    return reader or _reader_of(path, _whole_records(head))


def _whole_records(head: str) -> str:
    """JSON Lines without the damaged ones, which can make its start look like another kind of file."""
    lines = [line for line in map(str.strip, head.split("\n")) if line]
    records = [line for line in lines if line.startswith('{"') and line.endswith("}")]
    return "\n".join(records) if 2 * len(records) >= len(lines) and not head.startswith(("#", "[\n")) else ""


def _reader_of(path: Path, head: str) -> Reader | None:
    return next((reader for reader in readers() if reader.recognises(path, head)), None)
