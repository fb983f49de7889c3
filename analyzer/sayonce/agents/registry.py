"""Every agent's formats, and the one that a file is in."""

from functools import cache
from pathlib import Path

from sayonce.agents import all_agents
from sayonce.logs.format import Format
from sayonce.logs.limits import HEAD_BYTES
from sayonce.logs.logfile import read_first_lines, read_head


@cache
def formats() -> tuple[Format, ...]:
    return tuple(log_format for agent in all_agents() for log_format in agent.formats)


def format_named(name: str) -> Format | None:
    return next((log_format for log_format in formats() if log_format.name == name), None)


def recognise(path: Path, head: str | None = None) -> Format | None:
    """The format of a file, told from its content. Raises OSError or UnreadableLog."""
    head = read_head(path) if head is None else head
    log_format = _format_of(path, head)
    if log_format is None and head.count("\n") < 8 and not 0 < len(head) < HEAD_BYTES // 4:
        # A huge line near the start can hide the ones that show the format.
        log_format = _format_of(path, read_first_lines(path))
    return log_format or _format_of(path, _whole_records(head))


def _whole_records(head: str) -> str:
    """JSON Lines without the damaged ones, which can make its start look like another kind of file."""
    lines = [line for line in map(str.strip, head.split("\n")) if line]
    records = [line for line in lines if line.startswith('{"') and line.endswith("}")]
    return "\n".join(records) if 2 * len(records) >= len(lines) and not head.startswith(("#", "[\n")) else ""


def _format_of(path: Path, head: str) -> Format | None:
    return next((log_format for log_format in formats() if log_format.recognises(path, head)), None)
