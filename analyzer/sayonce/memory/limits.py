"""The sizes at which an agent stops reading, or stops heeding, a memory file."""

from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from sayonce.agents.parts.memory import SizeLimit
from sayonce.memory.loading import Loader, memory_places, usual_loaders
from sayonce.memory.sources import memory_files
from sayonce.system.environment import Environment
from sayonce.system.files import read_text

NEAR = 0.9


class Cut(NamedTuple):
    """A limit after which an agent drops the rest of the files that it loads."""

    limit: SizeLimit
    files: tuple[Path, ...]

    def excess(self, text_of: Callable[[Path], str]) -> int:
        """The bytes past the limit."""
        return sum(len(text_of(file).encode()) for file in self.files) - self.limit.size


def cuts_on(path: Path, loaders: Iterable[Loader]) -> set[Cut]:
    limited = ((loader, limit) for loader in loaders for limit in _limits(loader) if limit.cuts)
    return {Cut(limit, loader.loaded(path)) for loader, limit in limited if loader.would_load(path)}


def size_warnings(environment: Environment, project: Path) -> list[str]:
    """One sentence for each limit that a file is near or past."""
    loaders = [loader for loader in usual_loaders(environment, project) if _limits(loader)]
    return [
        f"{path} has {size}, {words}."
        for path in memory_files(environment, project)
        for size, words in limits_reached(read_text(path), limits_on(path, loaders, memory_places()))
    ]


def limits_on(path: Path, loaders: Iterable[Loader], agents: Collection[str]) -> list[SizeLimit]:
    """For someone who uses `agents`. One that loses text concerns whoever else works on the project too."""
    limits = {(limit, one) for one in loaders for limit in _limits(one) if limit.cuts or one.agent in agents}
    return sorted({limit for limit, one in limits if one.would_load(path)}, key=lambda limit: (not limit.cuts, limit))


def limits_reached(text: str, limits: Iterable[SizeLimit]) -> list[tuple[str, str]]:
    """For each that the text is near or past, its size and the words that say so."""
    sizes = {"bytes": len(text.encode()), "lines": text.removesuffix("\n").count("\n") + 1}
    return [
        (f"{sizes[unit]:,} {unit}", f"{'past' if sizes[unit] > size else 'near'} {words}")
        for size, unit, words, _ in limits
        if sizes[unit] >= NEAR * size
    ]


def _limits(loader: Loader) -> set[SizeLimit]:
    return {files.limit for files in loader.levels.values() if files.limit}
