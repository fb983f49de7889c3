"""Every memory file that bears on a project, and where its rules apply."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from sayonce.agents.parts.memory import MemoryFiles
from sayonce.memory.files import with_imports
from sayonce.memory.folders import folders_holding
from sayonce.memory.loading import Loader, is_on, rule_files, rule_paths, usual_loaders
from sayonce.memory.usage import live_worktrees, worktree_around
from sayonce.model.suggestions import UNNAMED_PATHS, Scope
from sayonce.system.environment import Environment
from sayonce.system.files import is_file


class Source(NamedTuple):
    scope: Scope
    folder: Path  # where the paths that it names start
    paths: tuple[str, ...] = ()  # as in `MemoryRule`
    read_only: bool = False
    in_worktree: bool = False  # it mostly repeats one of the project's own files


_Found = tuple[Path, int, Source]  # with the depth to which the file's imports are followed


def memory_files(environment: Environment, project: Path) -> dict[Path, Source]:
    """By real path, with all that they import. A file that is reached in two ways counts where it applies widest."""
    sources = _files_of(environment, project)
    if (linked := live_worktrees(project)) and (worktree := worktree_around(Path.cwd(), linked)):
        for file, source in _files_of(environment, worktree).items():
            sources.setdefault(file, source._replace(read_only=True, in_worktree=True))
    return sources


def _files_of(environment: Environment, project: Path) -> dict[Path, Source]:
    loaders = usual_loaders(environment, project)
    found: list[_Found] = []
    outside: list[_Found] = []
    for loader in loaders:
        for folder, files in loader.levels.items():
            source = Source(loader.scope, project, read_only=folder != project)
            (found if folder == project else outside).extend(_sources(files, source))
            outside += ((path, files.imports, source._replace(read_only=True)) for path in files.own_memory)
    own = [loader for loader in loaders if loader.scope == "project"]
    for folder in package_folders(own, project):
        nested = Source("project", folder, (f"{folder.relative_to(project).as_posix()}/**",))
        found += (one for loader in own for one in _sources(loader.places.project(loader.start, folder), nested))
    sources: dict[Path, Source] = {}
    for path, hops, source in sorted(dict.fromkeys((*found, *outside)), key=lambda one: bool(one[2].paths)):
        for real in with_imports([path], environment.home, hops) if is_file(path) else ():
            sources.setdefault(real, source)
    return sources


def package_folders(loaders: Sequence[Loader], project: Path) -> list[Path]:
    """The subfolders that have memory files of their own."""
    levels = [files for loader in loaders if (files := loader.levels.get(project))]
    named = [path for files in levels for path in (*files.main, *files.fallback)]
    named += (files.rules.path for files in levels if files.rules)
    names = {path.relative_to(project) for path in named}
    holding = folders_holding(project, {name.parts[0] for name in names})
    return [folder for folder in holding if any(os.path.exists(folder / name) for name in names)]


def within(outer: tuple[str, ...], inner: tuple[str, ...]) -> tuple[str, ...]:
    """The globs `inner`, which start at the folder that `outer` stands for, as globs from the project."""
    if len(outer) != 1 or not outer[0].endswith("/**"):
        return outer or inner
    folder = outer[0].removesuffix("**")
    return tuple(glob if glob.startswith(folder) else folder + glob for glob in inner if glob != UNNAMED_PATHS) or outer


def _sources(files: MemoryFiles, source: Source) -> Iterator[_Found]:
    named = dict.fromkeys((*files.main, *files.fallback), source)
    named |= {path: source._replace(paths=within(source.paths, rule_paths(files, path))) for path in rule_files(files)}
    return ((path, files.imports, one) for path, one in named.items() if is_on(files, path))
