"""Every memory file that bears on a project, and where its rules apply."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from sayonce.agents.parts.memory import MemoryFiles
from sayonce.memory.files import with_imports
from sayonce.memory.folders import folders_holding
from sayonce.memory.loading import files_by_agent, rule_files, rule_paths
from sayonce.model.suggestions import UNNAMED_PATHS, Scope
from sayonce.system.environment import Environment
from sayonce.system.files import is_file


class Source(NamedTuple):
    scope: Scope
    folder: Path  # where the paths that it names start
    paths: tuple[str, ...] = ()  # as in `MemoryRule`
    read_only: bool = False


def memory_files(environment: Environment, project: Path) -> dict[Path, Source]:
    """By real path, with all that they import. A file that is reached in two ways counts where it applies widest."""
    own, users = (files_by_agent(environment, project, scope).values() for scope in ("project", "user"))
    found = [*_sources(own, Source("project", project)), *_sources(users, Source("user", project))]
    names = {path.relative_to(project).parts[0] for files in own for path in (*files.main, *files.fallback)}
    for folder in folders_holding(project, names | {".cursor"}):
        nested = Source("project", folder, (f"{folder.relative_to(project).as_posix()}/**",))
        found += _sources(files_by_agent(environment, folder, "project").values(), nested)
    for files in own:
        outside = (*files.main_above, *files.fallback_above, *files.own_memory)
        found += ((path, Source("project", project, read_only=True)) for path in outside)
    sources: dict[Path, Source] = {}
    for path, source in sorted(dict.fromkeys(found), key=lambda pair: bool(pair[1].paths)):
        for real in with_imports([path], environment.home) if is_file(path) else ():
            sources.setdefault(real, source)
    return sources


def _sources(every: Iterable[MemoryFiles], source: Source) -> Iterator[tuple[Path, Source]]:
    for files in every:
        yield from ((path, source) for path in (*files.main, *files.fallback))
        for path in rule_files(files):
            yield path, source._replace(paths=within(source.paths, rule_paths(files, path)))


def within(outer: tuple[str, ...], inner: tuple[str, ...]) -> tuple[str, ...]:
    """The globs `inner`, which start at the folder that `outer` stands for, as globs from the project."""
    if len(outer) != 1 or not outer[0].endswith("/**"):
        return outer or inner
    folder = outer[0].removesuffix("**")
    return tuple(glob if glob.startswith(folder) else folder + glob for glob in inner if glob != UNNAMED_PATHS) or outer
