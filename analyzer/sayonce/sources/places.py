"""List files and folders where any of them may be missing or closed to us."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from sayonce.environment import Environment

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


def vs_code_folders(environment: Environment, *forks: str) -> list[Path]:
    """The `User` folder of each build of VS Code."""
    if environment.platform == "win32":
        base = environment.folder("APPDATA", environment.home / "AppData" / "Roaming")
    elif environment.platform == "darwin":
        base = environment.home / "Library" / "Application Support"
    else:
        base = environment.folder("XDG_CONFIG_HOME", environment.home / ".config")
    return [base / build / "User" for build in (*_VS_CODE_BUILDS, *forks)]
