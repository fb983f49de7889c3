"""Find agents' folders, and the projects that they stand for, where any may be missing or closed to us."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from sayonce.system.environment import Environment
from sayonce.system.git import project_root

_VS_CODE_BUILDS = ("Code", "Code - Insiders", "VSCodium")


def subfolders(folder: Path) -> list[Path]:
    try:
        with os.scandir(folder) as entries:
            return sorted(Path(entry.path) for entry in entries if os.path.isdir(entry))
    except (OSError, ValueError):
        return []


def files_in(folders: Iterable[Path], *patterns: str) -> Iterator[Path]:
    for folder in folders:
        for pattern in patterns:
            try:
                yield from sorted(filter(os.path.isfile, folder.glob(pattern)))
            except OSError:
                continue


def belongs_to(folder: str, project: Path) -> bool:
    """Whether a working folder is the project, or one of its subfolders or worktrees."""
    if not os.path.isabs(folder) or "\0" in folder:
        return False
    return Path(folder).is_relative_to(project) or project_root(Path(folder)) == project


def slug(path: str | Path) -> str:
    """A path as the name of a folder, with no trace left of which punctuation it had."""
    return re.sub(r"[^a-z0-9]+", "-", str(path).lower()).strip("-")


def folder_of_slug(name: str) -> str:
    """The folder on this machine whose path gives that slug; empty if there is none."""
    rest = slug(name)
    if os.name == "nt":
        drive, _, rest = rest.partition("-")
        return _descend(Path(f"{drive.upper()}:\\"), rest) if len(drive) == 1 else ""
    return _descend(Path("/"), rest) if rest else ""


def _descend(folder: Path, rest: str) -> str:
    if not rest:
        return str(folder)
    for child in subfolders(folder):
        step = slug(child.name)
        if step and f"{rest}-".startswith(f"{step}-") and (found := _descend(child, rest[len(step) + 1 :])):
            return found
    return ""


def vs_code_folders(environment: Environment, *forks: str) -> list[Path]:
    """The `User` folder of each build of VS Code."""
    if environment.platform == "win32":
        base = environment.folder("APPDATA", environment.home / "AppData" / "Roaming")
    elif environment.platform == "darwin":
        base = environment.home / "Library" / "Application Support"
    else:
        base = environment.folder("XDG_CONFIG_HOME", environment.home / ".config")
    return [base / build / "User" for build in (*_VS_CODE_BUILDS, *forks)]
