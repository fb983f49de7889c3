"""Which memory files each agent loads."""

import json
import os
import re
from dataclasses import dataclass
from pathlib import Path

from sayonce.memory.files import has_content, is_file, read_text, real_path, with_imports
from sayonce.memory.outline import outline_of
from sayonce.model.suggestions import Scope
from sayonce.system.environment import Environment

HOST_NAMES = {
    "claude": "Claude Code",
    "codex": "Codex",
    "gemini": "Gemini CLI",
    "cursor": "Cursor",
    "copilot": "Copilot",
    "opencode": "opencode",
    "pi": "pi",
    "aider": "aider",
}
CLAUDE_FILES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")


@dataclass(frozen=True, slots=True)
class Host:
    """What one agent loads at one scope."""

    main: tuple[Path, ...] = ()  # all loaded together
    fallback: tuple[Path, ...] = ()  # loaded only while none of `main` exists
    folder: tuple[Path, str] | None = None  # a folder of rule files, and how their names end
    imports: bool = False  # whether `@path` loads another file
    skips_empty: bool = False  # whether an empty file counts as none
    main_above: tuple[Path, ...] = ()  # files in the project's parent folders that act as `main` does
    fallback_above: tuple[Path, ...] = ()

    def rule_files(self) -> list[Path]:
        if self.folder is None:
            return []
        folder, suffix = self.folder
        try:
            return sorted(filter(is_file, folder.rglob(f"*{suffix}"))) if os.path.isdir(folder) else []
        except OSError:
            return []

    def loaded(self, home: Path, assuming: Path | None = None) -> list[Path]:
        """The real paths that the agent loads in every session, once the file `assuming` has been written."""
        counts = has_content if self.skips_empty else is_file

        def present(paths: tuple[Path, ...]) -> list[Path]:
            return [path for path in paths if counts(path) or (assuming and _leads_to(path, assuming))]

        files, above = present(self.main), present(self.main_above)
        if not files and not above:
            files, above = present(self.fallback), present(self.fallback_above)
        files += filter(_always_applies, self.rule_files())
        if assuming and not is_file(assuming) and self._takes_rule_file(assuming):
            files.append(assuming)
        loaded = with_imports(files, home) if self.imports else files
        return list(dict.fromkeys(map(real_path, (*loaded, *above))))

    def would_load(self, home: Path, real: Path) -> bool:
        """Whether the agent loads the file at this real path in every session, once it has been written."""
        named = (*self.main, *self.main_above, *self.fallback, *self.fallback_above)
        possible = is_file(real) or self._takes_rule_file(real) or any(_leads_to(path, real) for path in named)
        return possible and real in self.loaded(home, assuming=real)

    def _takes_rule_file(self, path: Path) -> bool:
        if self.folder is None:
            return False
        return path.name.endswith(self.folder[1]) and path.is_relative_to(real_path(self.folder[0]))


def _leads_to(path: Path, real: Path) -> bool:
    """Following links is slow, and only a link can end in another name."""
    return (path.name.lower() == real.name.lower() or os.path.islink(path)) and real_path(path) == real


def hosts_at(environment: Environment, project: Path, scope: Scope) -> dict[str, Host]:
    return _project_hosts(environment, project) if scope == "project" else _user_hosts(environment, project)


def config_folders(environment: Environment) -> dict[str, Path]:
    """Where each agent keeps its user-level files."""
    home = environment.home
    return {
        "claude": environment.claude_home,
        "codex": environment.codex_home,
        "gemini": environment.gemini_home,
        "copilot": environment.folder("COPILOT_HOME", home / ".copilot"),
        "opencode": environment.folder("XDG_CONFIG_HOME", home / ".config") / "opencode",
        "pi": environment.folder("PI_CODING_AGENT_DIR", home / ".pi" / "agent"),
    }


def _project_hosts(environment: Environment, project: Path) -> dict[str, Host]:
    agents, claude = project / "AGENTS.md", project / "CLAUDE.md"
    return {
        "claude": _claude_in(environment, project),
        "codex": Host((project / "AGENTS.override.md",), (agents,)),
        "gemini": Host(tuple(project / name for name in _gemini_names(environment, project)), imports=True),
        "cursor": Host((agents, project / ".cursorrules"), folder=(project / ".cursor" / "rules", ".mdc")),
        "copilot": Host(
            (project / ".github" / "copilot-instructions.md", agents),
            folder=(project / ".github" / "instructions", ".instructions.md"),
        ),
        "opencode": Host((agents,), (claude,)),
        "pi": Host((agents,), (claude,)),
        "aider": Host(_aider_files(project)),
    }


def _claude_in(environment: Environment, project: Path) -> Host:
    """Any CLAUDE.md in or above the project, but for the user-level one, turns off every AGENTS.md there."""
    agents_files = ("AGENTS.md", ".claude/AGENTS.md")

    def above(names: tuple[str, ...]) -> tuple[Path, ...]:
        paths = filter(is_file, (parent / name for parent in project.parents for name in names))
        return tuple(path for path in paths if real_path(path.parent) != real_path(environment.claude_home))

    return Host(
        main=tuple(project / name for name in CLAUDE_FILES),
        fallback=tuple(project / name for name in agents_files),
        folder=(project / ".claude" / "rules", ".md"),
        imports=True,
        skips_empty=True,
        main_above=above(CLAUDE_FILES),
        fallback_above=above(agents_files),
    )


def _user_hosts(environment: Environment, project: Path) -> dict[str, Host]:
    folders = config_folders(environment)
    claude = folders["claude"] / "CLAUDE.md"
    return {
        "claude": Host((claude,), folder=(folders["claude"] / "rules", ".md"), imports=True),
        "codex": Host((folders["codex"] / "AGENTS.override.md",), (folders["codex"] / "AGENTS.md",), skips_empty=True),
        "gemini": Host(tuple(folders["gemini"] / name for name in _gemini_names(environment, project)), imports=True),
        "copilot": Host((folders["copilot"] / "copilot-instructions.md",)),
        "opencode": Host((folders["opencode"] / "AGENTS.md",), (claude,)),
        "pi": Host((folders["pi"] / "AGENTS.md",)),
    }


def _always_applies(rule_file: Path) -> bool:
    """Whether a rule file is loaded whatever files the agent works on."""
    front_matter = outline_of(read_text(rule_file)).front_matter
    if rule_file.suffix == ".mdc":
        return re.search(r"(?mi)^alwaysApply:\s*true\b", front_matter) is not None
    if rule_file.name.endswith(".instructions.md"):
        return re.search(r"""(?m)^applyTo:\s*["']?\*\*(?:/\*)?["']?\s*$""", front_matter) is not None
    return re.search(r"(?m)^paths:", front_matter) is None


_STRING_OR_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*+")|//[^\n]*|/\*.*?(?:\*/|\Z)', re.DOTALL)


def _gemini_names(environment: Environment, project: Path) -> list[str]:
    """Gemini's `context.fileName`. The project's settings win over the user's, and both may hold comments."""
    for folder in (project / ".gemini", environment.gemini_home):
        text = read_text(folder / "settings.json").lstrip("\ufeff")
        try:
            given = json.loads(_STRING_OR_COMMENT.sub(lambda match: match[1] or "", text))["context"]["fileName"]
        except (ValueError, LookupError, TypeError, RecursionError):
            continue
        listed = given if isinstance(given, list) else [given]
        if names := [name for name in listed if isinstance(name, str) and _is_plain_name(name)]:
            return names
    return ["GEMINI.md"]


def _aider_files(project: Path) -> tuple[Path, ...]:
    """aider loads only what `read:` names in its settings."""
    setting = re.search(r"(?m)^read:(.*(?:\n[ \t]*-.*)*)", read_text(project / ".aider.conf.yml"))
    names = re.findall(r"[\w./-]+", re.sub(r"#.*", "", setting[1])) if setting else []
    return tuple(project / name for name in names if _is_plain_name(name))


def _is_plain_name(name: str) -> bool:
    """A repository's settings may name a document inside it, but no script, and nothing in .git or above."""
    return re.fullmatch(r"(?:(?!\.\./|\.git/)[\w. -]+/)*[\w. -]+\.(?:md|txt)", name, re.IGNORECASE) is not None
