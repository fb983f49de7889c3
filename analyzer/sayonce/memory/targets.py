"""List the memory files, and choose the one that a new rule belongs in."""

from collections.abc import Collection, Mapping
from pathlib import Path

from sayonce.memory.files import has_content, is_file, real_path, with_imports
from sayonce.memory.hosts import CLAUDE_FILES, Host, config_folders, hosts_at
from sayonce.model.suggestions import Scope
from sayonce.system.environment import Environment

SCOPES: tuple[Scope, ...] = ("project", "user")
_NEVER_CREATED = ("AGENTS.override.md", "CLAUDE.local.md", ".cursorrules")


def memory_files(environment: Environment, project: Path) -> list[Path]:
    """The real paths of every host's memory files and their imports, the project's first."""
    return list(scoped_files(environment, project))


def scoped_files(environment: Environment, project: Path) -> dict[Path, Scope]:
    scopes: dict[Path, Scope] = {}
    for scope in SCOPES:
        hosts = hosts_at(environment, project, scope).values()
        named = (path for host in hosts for path in (*host.main, *host.fallback, *host.rule_files()))
        for path in with_imports(filter(is_file, named), environment.home):
            scopes.setdefault(path, scope)
    return scopes


def choose_target(
    environment: Environment, project: Path, scope: Scope, agents: Mapping[str, int], configured: str = ""
) -> Path:
    """The file that most of the person's sessions would load. `agents` counts sessions by the agent's name."""
    if configured and scope == "project":
        return environment.home / configured[2:] if configured.startswith("~/") else project / configured
    hosts = hosts_at(environment, project, scope)
    used = {name: count for name, count in agents.items() if count and name in hosts}
    favourite = max(used, key=lambda name: used[name], default="codex" if scope == "project" else "claude")

    def merit(path: Path) -> tuple[int, bool, bool, int]:
        readers = _readers(hosts, environment, path)
        reach = sum(used.get(name, 0) for name in readers)
        return reach, path.name != "CLAUDE.local.md", is_file(path), len(readers) if is_file(path) else 0

    # Among equals `max` keeps the first, so the favourite agent's own file leads.
    named = [path for host in (hosts[favourite], *hosts.values()) for path in (*host.main, *host.fallback)]
    candidates = [path for path in dict.fromkeys(named) if _may_use(path, project, hosts, used, environment)]
    best = max(candidates, key=merit)
    # A link that dangles or leads outside keeps its name, so that the write can be refused for it.
    return real_path(best) if is_file(best) and is_within_scope(environment, project, scope, best) else best


def readers_of(environment: Environment, project: Path, path: Path) -> set[str]:
    """The agents that load `path` in every session, once it exists."""
    return {name for scope in SCOPES for name in _readers(hosts_at(environment, project, scope), environment, path)}


def displaced_by(environment: Environment, project: Path, path: Path) -> dict[str, list[Path]]:
    """For each agent, the files that it would stop loading once the new or empty file `path` is written."""
    displaced = {}
    for scope in SCOPES:
        for name, host in hosts_at(environment, project, scope).items():
            if lost := _lost(host, environment, path):
                displaced[name] = lost
    if _hides_agents_file(project, path):
        displaced.setdefault("claude", [project / "AGENTS.md"])
    return displaced


def is_within_scope(environment: Environment, project: Path, scope: Scope, path: Path) -> bool:
    """Whether the path, with links followed, lies in the project or, at user scope, in an agent's own folder."""
    real = real_path(path)
    folders = map(real_path, [project] if scope == "project" else config_folders(environment).values())
    return any(real.is_relative_to(folder) and ".git" not in real.relative_to(folder).parts for folder in folders)


def _readers(hosts: Mapping[str, Host], environment: Environment, path: Path) -> list[str]:
    real = real_path(path)
    return [name for name, host in hosts.items() if host.would_load(environment.home, real)]


def _lost(host: Host, environment: Environment, path: Path) -> list[Path]:
    fallbacks = list(filter(is_file, (*host.fallback, *host.fallback_above)))
    if not fallbacks:
        return []
    before, after = host.loaded(environment.home), host.loaded(environment.home, assuming=real_path(path))
    lost = set(before) - set(after)
    return [file for file in fallbacks if real_path(file) in lost]


def _may_use(
    path: Path, project: Path, hosts: Mapping[str, Host], used: Collection[str], environment: Environment
) -> bool:
    if has_content(path):
        return True
    if path.name in _NEVER_CREATED and not is_file(path):
        return False
    # Whoever else works on the project may depend on AGENTS.md, even where this person's agents do not.
    if _hides_agents_file(project, path) and not hosts["claude"].main_above:
        return False
    return not any(_lost(hosts[name], environment, path) for name in used)


def _hides_agents_file(project: Path, path: Path) -> bool:
    agents_file = project / "AGENTS.md"
    claude_files = (real_path(project / name) for name in CLAUDE_FILES)
    return has_content(agents_file) and real_path(path) in claude_files and real_path(path) != real_path(agents_file)
