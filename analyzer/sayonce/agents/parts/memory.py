"""How an agent says which memory files it loads. `sayonce.memory` works out the rest."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Literal, NamedTuple

from sayonce.system.environment import Environment

# A repository's settings may name a document inside it, but no script, and nothing in .git or above.
_PLAIN_NAME = r"(?i)(?:(?!\.\./|\.git/)[\w. -]+/)*[\w. -]+\.(?:md|txt)"


class RuleFolder(NamedTuple):
    path: Path
    ending: str
    always_applies: Callable[[Mapping[str, object]], bool]  # by a file's front matter, whose scalars are all text
    globs: str  # the key there that names the paths for which it applies otherwise


class SizeLimit(NamedTuple):
    size: int
    unit: Literal["bytes", "lines"]
    words: str  # what follows "near" or "past"
    cuts: bool  # text is lost, so that is said even to those who do not use the agent


class MemoryFiles(NamedTuple):
    """What one agent loads at one scope."""

    main: tuple[Path, ...] = ()  # all loaded together
    fallback: tuple[Path, ...] = ()  # loaded only while none of `main` exists
    rules: RuleFolder | None = None
    imports: bool = False  # whether `@path` loads another file
    skips_empty: bool = False  # whether an empty file counts as none
    main_above: tuple[Path, ...] = ()  # files in the project's parent folders that act as `main` does
    fallback_above: tuple[Path, ...] = ()
    own_memory: tuple[Path, ...] = ()  # what the agent notes down by itself; read, and never written
    limit: SizeLimit | None = None  # on each file


class MemoryPlaces(NamedTuple):
    project: Callable[[Environment, Path], MemoryFiles]
    user: Callable[[Environment, Path], MemoryFiles] | None = None  # given the project too, for its settings
    home: Callable[[Environment], Path] | None = None  # the folder of its user-level files
    default_for: Literal["project", "user"] | None = None  # its file is chosen where no session tells whose to use
    never_created: tuple[str, ...] = ()  # names of files that are only added to
    last_resort: tuple[str, ...] = ()  # names of files that are chosen only where no other is loaded as widely
    front_matter: Mapping[str, tuple[str, ...]] = {}  # by ending, the lines that make a new file always apply


def named_files(setting: object) -> list[str]:
    """The documents that a setting names, as one name or a list of them."""
    names = setting if isinstance(setting, list) else [setting]
    return [name for name in names if isinstance(name, str) and re.fullmatch(_PLAIN_NAME, name)]
