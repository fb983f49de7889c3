"""Choose the memory file that a new rule belongs in."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from sayonce.agents.parts.memory import MemoryFiles
from sayonce.memory.files import has_content
from sayonce.memory.loading import agent_homes, files_by_agent, loaded, memory_places, would_load
from sayonce.model.suggestions import Scope
from sayonce.system.environment import Environment
from sayonce.system.files import is_file, real_path

SCOPES: tuple[Scope, ...] = ("project", "user")


class Displaced(NamedTuple):
    files: list[Path]
    can_import: bool  # whether the agent would still load them through an import


def choose_target(
    environment: Environment, project: Path, scope: Scope, agents: Mapping[str, int], configured: str = ""
) -> Path:
    """The file that most of the person's sessions would load. `agents` counts sessions by the agent's name."""
    if configured and scope == "project":
        return environment.home / configured[2:] if configured.startswith("~/") else project / configured
    every, places = files_by_agent(environment, project, scope), memory_places()
    used = {name: count for name, count in agents.items() if count and name in every}
    usual = next(name for name in every if places[name].default_for == scope)
    favourite = max(used, key=lambda name: used[name], default=usual)
    last_resort = {name for one in places.values() for name in one.last_resort}

    def merit(path: Path) -> tuple[int, bool, bool, int]:
        loaders = _loaders(every, environment, path)
        reach = sum(used.get(name, 0) for name in loaders)
        return reach, path.name not in last_resort, is_file(path), len(loaders) if is_file(path) else 0

    # Among equals `max` keeps the first, so the favourite agent's own file leads.
    named = [path for files in (every[favourite], *every.values()) for path in (*files.main, *files.fallback)]
    best = max((path for path in dict.fromkeys(named) if _may_use(path, every, used, environment)), key=merit)
    # A link that dangles or leads outside keeps its name, so that the write can be refused for it.
    return real_path(best) if is_file(best) and is_within_scope(environment, project, scope, best) else best


def agents_loading(environment: Environment, project: Path, path: Path) -> set[str]:
    """The agents that load `path` in every session, once it exists."""
    scoped = (files_by_agent(environment, project, scope) for scope in SCOPES)
    return {name for every in scoped for name in _loaders(every, environment, path)}


def displaced_by(environment: Environment, project: Path, path: Path) -> dict[str, Displaced]:
    """For each agent, the files that it would stop loading once the new or empty file `path` is written."""
    return {
        name: Displaced(lost, files.imports)
        for scope in SCOPES
        for name, files in files_by_agent(environment, project, scope).items()
        if (lost := _lost(files, environment, path) or _hidden(files, path))
    }


def is_within_scope(environment: Environment, project: Path, scope: Scope, path: Path) -> bool:
    """Whether the path, with links followed, lies in the project or, at user scope, in an agent's own folder."""
    real = real_path(path)
    folders = map(real_path, [project] if scope == "project" else agent_homes(environment).values())
    return any(real.is_relative_to(folder) and ".git" not in real.relative_to(folder).parts for folder in folders)


def _loaders(every: Mapping[str, MemoryFiles], environment: Environment, path: Path) -> list[str]:
    real = real_path(path)
    return [name for name, files in every.items() if would_load(files, environment.home, real)]


def _lost(files: MemoryFiles, environment: Environment, path: Path) -> list[Path]:
    fallbacks = list(filter(is_file, (*files.fallback, *files.fallback_above)))
    if not fallbacks:
        return []
    lost = set(loaded(files, environment.home)) - set(loaded(files, environment.home, assuming=real_path(path)))
    return [file for file in fallbacks if real_path(file) in lost]


def _hidden(files: MemoryFiles, path: Path) -> list[Path]:
    """The shared file that `path` would hide on any checkout of the project, and that it could import."""
    if not files.imports or real_path(path) not in map(real_path, files.main):
        return []
    return [shared for shared in files.fallback[:1] if has_content(shared) and real_path(shared) != real_path(path)]


def _may_use(path: Path, every: Mapping[str, MemoryFiles], used: Collection[str], environment: Environment) -> bool:
    if has_content(path):
        return True
    if not is_file(path) and any(path.name in places.never_created for places in memory_places().values()):
        return False
    # Whoever else works on the project may depend on the shared file, even where this person's agents do not.
    if any(_hidden(files, path) and not files.main_above for files in every.values()):
        return False
    return not any(_lost(every[name], environment, path) for name in used)
