"""Work out which memory files each agent loads."""

import os
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path
from typing import get_args

from sayonce.agents import all_agents
from sayonce.agents.parts.memory import OWN_RULE_FILE, MemoryFiles, MemoryPlaces, Start
from sayonce.memory.files import has_content, with_imports
from sayonce.memory.outline import outline_of
from sayonce.model.suggestions import UNNAMED_PATHS, Scope
from sayonce.system.environment import Environment
from sayonce.system.files import is_file, read_text, real_path
from sayonce.system.git import project_root
from sayonce.system.glance import once_a_glance
from sayonce.text.yaml import yaml_settings


@dataclass(frozen=True, eq=False)
class Loader:
    """One agent, started in one way, and what it loads at one scope."""

    agent: str
    places: MemoryPlaces
    start: Start
    scope: Scope = "project"

    def in_folder(self, folder: Path) -> "Loader":
        return self if folder == self.start.folder else replace(self, start=self.start._replace(folder=folder))

    @cached_property
    def levels(self) -> dict[Path, MemoryFiles]:
        """By each folder that it looks in, outermost first. The user-level files count as the top's."""
        if self.scope == "user":
            return {self.start.top: self.places.user(self.start)} if self.places.user else {}
        return {folder: self.places.project(self.start, folder) for folder in reversed(self._folders())}

    @once_a_glance
    def loaded(self, *assuming: Path) -> tuple[Path, ...]:
        """The real paths that it loads in every session, in order, once those in `assuming` have been written."""
        levels = self.levels.values()
        mains = [self._present(files, files.main, assuming)[: 1 if files.first_only else None] for files in levels]
        found: list[Path] = []
        for files, main in zip(levels, mains, strict=True):
            falls_back = files.falls_back == "always" or (files.falls_back == "alone" and not any(mains))
            own = [*main, *self._present(files, files.fallback if falls_back else (), assuming)]
            own += (path for path in rule_files(files) if not rule_paths(files, path) and is_on(files, path))
            own += (path for path in assuming if not is_file(path) and _is_rule_file(files, path))
            found += with_imports(own, self.start.environment.home, files.imports, files.imports_within)
        return tuple(dict.fromkeys(found))

    def would_load(self, real: Path) -> bool:
        return real in self.loaded(real)

    def candidates(self, folder: Path) -> Iterator[Path]:
        """The files of a folder that a rule for this agent could be written to."""
        if files := self.levels.get(folder):
            named = (*files.main, *files.fallback[:1], *filter(is_file, files.fallback[1:]))
            yield from (path for path in named if is_file(path) or path.name not in self.places.never_created)
            if files.rules and not is_file(files.rules.path):
                yield files.rules.path / f"{OWN_RULE_FILE}{files.rules.ending}"

    def _folders(self) -> list[Path]:
        folder, top = self.start.folder, self.start.top
        chain = [folder, *folder.parents]
        if self.places.climbs == "all":
            # A worktree that lies inside the main checkout gets none of its files.
            main = project_root(top) if is_file(top / ".git") else top
            return [one for one in chain if one.is_relative_to(top) or not one.is_relative_to(main)]
        roots = (number for number, one in enumerate(chain) if os.path.exists(one / ".git"))
        return chain[: 1 + next(roots, 0)] if self.places.climbs == "checkout" else [folder]

    def _present(self, files: MemoryFiles, paths: tuple[Path, ...], assuming: Collection[Path]) -> list[Path]:
        counts = has_content if files.skips_empty else is_file
        there = (path for path in paths if counts(path) or any(_leads_to(path, real) for real in assuming))
        return [path for path in there if is_on(files, path)]


def memory_places() -> dict[str, MemoryPlaces]:
    return {agent.name: agent.memory for agent in all_agents() if agent.memory}


@once_a_glance
def usual_loaders(environment: Environment, project: Path) -> list[Loader]:
    """Every agent, in its newest version, started at the project's top."""
    start = Start(environment, project, project)
    return [Loader(name, places, start, scope) for scope in get_args(Scope) for name, places in memory_places().items()]


def agents_loading(environment: Environment, project: Path, path: Path) -> set[str]:
    """The agents that load `path`, once it exists, in every session at the project's top."""
    return {loader.agent for loader in usual_loaders(environment, project) if loader.would_load(real_path(path))}


def agent_homes(environment: Environment) -> dict[str, Path]:
    """Where each agent keeps its user-level files."""
    return {name: places.home(environment) for name, places in memory_places().items() if places.home}


def is_on(files: MemoryFiles, path: Path) -> bool:
    return not any(fnmatch(path.as_posix(), glob) for glob in files.excluded)


def rule_files(files: MemoryFiles) -> list[Path]:
    """Linked folders are followed, each once."""
    if files.rules is None:
        return []
    found: list[Path] = []
    seen = set()
    for folder, subfolders, names in os.walk(files.rules.path, followlinks=True):
        if (real := os.path.realpath(folder)) in seen:
            subfolders.clear()
        else:
            seen.add(real)
            found += (Path(folder, name) for name in names if name.endswith(files.rules.ending))
    return sorted(filter(is_file, found))


def rule_paths(files: MemoryFiles, path: Path) -> tuple[str, ...]:
    """The globs that a file in the rule folder is limited to."""
    front_matter = yaml_settings(outline_of(read_text(path)).front_matter)
    if files.rules is None or files.rules.always_applies(front_matter):
        return ()
    given = front_matter.get(files.rules.globs) or ""
    globs = given if isinstance(given, list) else re.split(r",(?![^{]*})", str(given).strip("[]"))
    return tuple(filter(None, (str(glob).strip(" \"'") for glob in globs))) or (UNNAMED_PATHS,)


def _is_rule_file(files: MemoryFiles, path: Path) -> bool:
    rules = files.rules
    named = rules is not None and path.name.endswith(rules.ending) and path.is_relative_to(real_path(rules.path))
    return named and is_on(files, path)


def _leads_to(path: Path, real: Path) -> bool:
    """Following links is slow, and only a link can end in another name."""
    return (path.name.lower() == real.name.lower() or os.path.islink(path)) and real_path(path) == real
