"""Warn where a memory file nears the size at which its host stops reading, or stops heeding, it."""

import re
from collections.abc import Collection, Iterator
from pathlib import Path

from sayonce.memory.files import read_text
from sayonce.memory.hosts import hosts_at
from sayonce.memory.outline import split_lines
from sayonce.memory.targets import memory_files, readers_of
from sayonce.system.environment import Environment

CODEX_BYTES = 32 * 1024
CLAUDE_LINES = 200
NEAR = 0.9


def size_warnings(environment: Environment, project: Path) -> list[str]:
    """One sentence for each limit that a file is near or past."""
    return [
        warning
        for path in memory_files(environment, project)
        for warning in warnings_for(environment, project, path, read_text(path), agents=("claude",))
    ]


def warnings_for(
    environment: Environment, project: Path, path: Path, text: str, agents: Collection[str]
) -> Iterator[str]:
    """The limits that the real file `path` is near or past when it holds `text`.

    Codex cuts text off, so that is said to everyone; Claude Code's advice only to those who use it.
    """
    size, limit = len(text.encode()), _codex_limit(environment)
    # The limit spares Codex's user-level file.
    if size >= NEAR * limit and path in hosts_at(environment, project, "project")["codex"].loaded(
        environment.home, path
    ):
        yield (
            f"{path} has {size:,} bytes, {'past' if size > limit else 'near'} the {limit / 1024:g} KiB limit "
            "at which Codex silently drops the rest."
        )
    length = len(split_lines(text))
    if length >= NEAR * CLAUDE_LINES and "claude" in agents and "claude" in readers_of(environment, project, path):
        yield (
            f"{path} has {length} lines, {'past' if length > CLAUDE_LINES else 'near'} the limit of "
            f"{CLAUDE_LINES} that Claude Code advises."
        )


def _codex_limit(environment: Environment) -> int:
    settings = read_text(environment.codex_home / "config.toml")
    given = re.search(r"(?m)^project_doc_max_bytes *= *(\d[\d_]{0,20})", settings)
    return int(given[1].replace("_", "")) if given else CODEX_BYTES
