"""Warn where a memory file nears the size at which an agent stops reading, or stops heeding, it."""

from collections.abc import Collection
from pathlib import Path

from sayonce.memory.loading import files_by_agent, memory_places, would_load
from sayonce.memory.outline import split_lines
from sayonce.memory.sources import memory_files
from sayonce.memory.targets import SCOPES
from sayonce.system.environment import Environment
from sayonce.system.files import read_text

NEAR = 0.9


def size_warnings(environment: Environment, project: Path) -> list[str]:
    """One sentence for each limit that a file is near or past."""
    return [
        warning
        for path in memory_files(environment, project)
        for warning in warnings_for(environment, project, path, read_text(path), memory_places())
    ]


def warnings_for(environment: Environment, project: Path, path: Path, text: str, agents: Collection[str]) -> list[str]:
    """The limits that the real file `path` is near or past when it holds `text`, for someone who uses `agents`."""
    sizes = {"bytes": len(text.encode()), "lines": len(split_lines(text))}
    reached = {
        limit
        for scope in SCOPES
        for name, files in files_by_agent(environment, project, scope).items()
        if (limit := files.limit) and (limit.cuts or name in agents)
        if sizes[limit.unit] >= NEAR * limit.size and would_load(files, environment.home, path)
    }
    return [
        f"{path} has {sizes[unit]:,} {unit}, {'past' if sizes[unit] > size else 'near'} {words}."
        for size, unit, words, _ in sorted(reached, key=lambda limit: (not limit.cuts, limit))
    ]
