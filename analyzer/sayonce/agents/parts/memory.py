"""How an agent says which memory files it loads. `sayonce.memory` works out the rest."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

from sayonce.system.environment import Environment
from sayonce.system.files import read_text

OWN_RULE_FILE = "standing-rules"  # made in a rule folder where no other file will do

# A repository's settings may name a document inside it, but no script, and nothing in .git or above.
_PLAIN_NAME = r"(?i)(?:(?!\.\./|\.git/)[\w. -]+/)*[\w. -]+\.(?:md|txt)"


class Start(NamedTuple):
    """How a session of the agent was started."""

    environment: Environment
    top: Path  # of the project, or of its worktree
    folder: Path
    version: tuple[int, ...] = ()  # of the client; empty stands for the newest


class RuleFolder(NamedTuple):
    path: Path
    ending: str
    always_applies: Callable[[Mapping[str, object]], bool]  # by a file's front matter, whose scalars are all text
    globs: str  # the key there that names the paths for which it applies otherwise


class SizeLimit(NamedTuple):
    size: int
    unit: Literal["bytes", "lines"]
    words: str  # what follows "near" or "past"
    cuts: bool  # it is on the bytes of all the project's files together, and the rest is lost


class MemoryFiles(NamedTuple):
    """What one agent loads from one folder, or for all projects."""

    main: tuple[Path, ...] = ()
    first_only: bool = False  # whether the first of `main` that exists hides the others
    fallback: tuple[Path, ...] = ()
    falls_back: Literal["always", "alone", "never"] = "alone"  # alone: while no folder has one of `main`
    rules: RuleFolder | None = None
    imports: int = 0  # through how many files an `@path` is followed
    imports_within: Path | None = None  # the folder that an import may not leave
    skips_empty: bool = False  # whether an empty file counts as none
    excluded: tuple[str, ...] = ()  # globs of the files that its settings turn off
    own_memory: tuple[Path, ...] = ()  # what the agent notes down by itself; read, and never written
    limit: SizeLimit | None = None


class MemoryPlaces(NamedTuple):
    project: Callable[[Start, Path], MemoryFiles]  # in one folder
    user: Callable[[Start], MemoryFiles] | None = None
    home: Callable[[Environment], Path] | None = None  # the folder of its user-level files
    climbs: Literal["no", "checkout", "all"] = "checkout"  # how far above its working folder it looks
    descends: bool = False  # whether it loads a subfolder's files once it works there
    has_plugin: Callable[[Environment], bool] | None = None  # whether sayonce is installed in it
    default_for: Literal["project", "user"] | None = None  # its file is chosen where no session tells whose to use
    never_created: tuple[str, ...] = ()  # names of files that are only added to
    last_resort: tuple[str, ...] = ()  # names of files that are chosen only where no other is loaded as widely
    front_matter: Mapping[str, tuple[str, ...]] = {}  # by ending, the lines that make a new file always apply


def named_files(setting: object) -> list[str]:
    """The documents that a setting names, as one name or a list of them."""
    names = setting if isinstance(setting, list) else [setting]
    return [name for name in names if isinstance(name, str) and re.fullmatch(_PLAIN_NAME, name)]


def json_settings(folder: Path, name: str = "settings.json") -> dict[str, Any]:
    """Empty where they are missing or not valid."""
    if not (text := read_text(folder / name)):
        return {}
    from sayonce.text import jsonedit

    try:
        settings = jsonedit.parse(text, comments=True)
    except (ValueError, RecursionError):
        return {}
    return settings if isinstance(settings, dict) else {}
