"""Work out which memory files each agent loads."""

import os
import re
from pathlib import Path

from sayonce.agents import all_agents
from sayonce.agents.parts.memory import MemoryFiles, MemoryPlaces
from sayonce.memory.files import has_content, with_imports
from sayonce.memory.outline import outline_of
from sayonce.model.suggestions import UNNAMED_PATHS, Scope
from sayonce.system.environment import Environment
from sayonce.system.files import is_file, read_text, real_path
from sayonce.text.yaml import yaml_settings


def memory_places() -> dict[str, MemoryPlaces]:
    return {agent.name: agent.memory for agent in all_agents() if agent.memory}


def files_by_agent(environment: Environment, project: Path, scope: Scope) -> dict[str, MemoryFiles]:
    finders = {name: places.project if scope == "project" else places.user for name, places in memory_places().items()}
    return {name: find(environment, project) for name, find in finders.items() if find}


def agent_homes(environment: Environment) -> dict[str, Path]:
    """Where each agent keeps its user-level files."""
    return {name: places.home(environment) for name, places in memory_places().items() if places.home}


def rule_files(files: MemoryFiles) -> list[Path]:
    if files.rules is None or not os.path.isdir(files.rules.path):
        return []
    try:
        return sorted(filter(is_file, files.rules.path.rglob(f"*{files.rules.ending}")))
    except OSError:
        return []


def rule_paths(files: MemoryFiles, path: Path) -> tuple[str, ...]:
    """The globs that a file in the rule folder is limited to."""
    front_matter = _front_matter(path)
    if files.rules is None or files.rules.always_applies(front_matter):
        return ()
    given = front_matter.get(files.rules.globs) or ""
    globs = given if isinstance(given, list) else re.split(r",(?![^{]*})", str(given).strip("[]"))
    return tuple(filter(None, (str(glob).strip(" \"'") for glob in globs))) or (UNNAMED_PATHS,)


def loaded(files: MemoryFiles, home: Path, assuming: Path | None = None) -> list[Path]:
    """The real paths that the agent loads in every session, once the file `assuming` has been written."""
    counts = has_content if files.skips_empty else is_file

    def present(paths: tuple[Path, ...]) -> list[Path]:
        return [path for path in paths if counts(path) or (assuming and _leads_to(path, assuming))]

    own, above = present(files.main), present(files.main_above)
    if not own and not above:
        own, above = present(files.fallback), present(files.fallback_above)
    own += (path for path in rule_files(files) if files.rules and files.rules.always_applies(_front_matter(path)))
    if assuming and not is_file(assuming) and _is_rule_file(files, assuming):
        own.append(assuming)
    return list(dict.fromkeys(map(real_path, (*(with_imports(own, home) if files.imports else own), *above))))


def would_load(files: MemoryFiles, home: Path, real: Path) -> bool:
    """Whether the agent loads the file at this real path in every session, once it has been written."""
    named = (*files.main, *files.main_above, *files.fallback, *files.fallback_above)
    possible = is_file(real) or _is_rule_file(files, real) or any(_leads_to(path, real) for path in named)
    return possible and real in loaded(files, home, assuming=real)


def _is_rule_file(files: MemoryFiles, path: Path) -> bool:
    rules = files.rules
    return rules is not None and path.name.endswith(rules.ending) and path.is_relative_to(real_path(rules.path))


def _leads_to(path: Path, real: Path) -> bool:
    """Following links is slow, and only a link can end in another name."""
    return (path.name.lower() == real.name.lower() or os.path.islink(path)) and real_path(path) == real


def _front_matter(path: Path) -> dict[str, object]:
    return yaml_settings(outline_of(read_text(path)).front_matter)
