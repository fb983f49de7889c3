"""Find the folders of a project that have memory files of their own."""

import os
from collections import deque
from collections.abc import Collection
from pathlib import Path

from sayonce.system.git import run_git

MAX_WALKED_FOLDERS = 400

_MANIFESTS = ("package.json", "pyproject.toml", "Cargo.toml", "go.mod", "pom.xml", "build.gradle", "Gemfile")
_NOT_OWN = {"node_modules", "vendor", "third_party", "site-packages", "__pycache__", "dist", "build", "target"}
_PROJECT_APART = {".git", "pyvenv.cfg"}


def is_package(folder: Path) -> bool:
    return os.path.isdir(folder) and any(os.path.isfile(folder / name) for name in _MANIFESTS)


def folders_holding(project: Path, names: Collection[str]) -> list[Path]:
    """The subfolders with an entry of one of these names. In a large tree, the deep ones come from git's index."""
    found, waiting = set(), deque([project])
    for _ in range(MAX_WALKED_FOLDERS):
        if not waiting:
            break
        folder = waiting.popleft()
        entries = _entries(folder)
        if folder == project or _PROJECT_APART.isdisjoint(entries):
            if not entries.keys().isdisjoint(names):
                found.add(folder)
            waiting += (folder / name for name, is_folder in sorted(entries.items()) if is_folder and _is_own(name))
    if waiting:
        patterns = (f"--exclude={name}" for name in names)
        for file in run_git(project, "ls-files", "-z", "--cached", "--ignored", *patterns).split("\0"):
            parts = file.split("/")
            above = parts[: next((number for number, part in enumerate(parts) if part in names), 0)]
            if all(map(_is_own, above)):
                found.add(project.joinpath(*above))
    return sorted(found - {project})


def _entries(folder: Path) -> dict[str, bool]:
    try:
        with os.scandir(folder) as entries:
            return {entry.name: entry.is_dir(follow_symlinks=False) for entry in entries}
    except OSError:
        return {}


def _is_own(name: str) -> bool:
    return not name.startswith(".") and name not in _NOT_OWN
