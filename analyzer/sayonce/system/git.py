"""Tell which project a folder belongs to."""

import os
from pathlib import Path

_AGENT_WORKTREES = f"{os.sep}.claude{os.sep}worktrees{os.sep}"


def project_root(folder: Path) -> Path:
    """The main checkout of the git repository that holds `folder`, or else `folder`, which need not exist."""
    folder = _resolved(folder)
    for candidate in (folder, *folder.parents):
        if os.path.isdir(candidate / ".git"):
            return candidate
        if os.path.isfile(candidate / ".git"):
            return _main_checkout(candidate)
    return Path(str(folder).partition(_AGENT_WORKTREES)[0] or folder)


def worktrees(root: Path) -> list[Path]:
    """The linked worktrees that a repository knows of, those since deleted too."""
    links = (_read_path(link) for link in (root / ".git" / "worktrees").glob("*/gitdir"))
    return [link.parent for link in links if link]


def _main_checkout(checkout: Path) -> Path:
    private = _read_path(checkout / ".git")
    if private is None or private.parent.name != "worktrees":
        return checkout  # a submodule is a project of its own
    common = private.parent.parent
    if common.name == ".git" or _read_path(common.parent / ".git") == common:
        return common.parent
    return checkout  # the repository is bare, and has no main checkout


def _read_path(link: Path) -> Path | None:
    try:
        with open(link, "rb") as file:
            target = os.fsdecode(file.readline(4096)).removeprefix("gitdir:").strip()
    except OSError:
        return None
    return _resolved(link.parent / target) if target else None


def _resolved(path: Path) -> Path:
    try:
        return Path(os.path.realpath(path))
    except (OSError, ValueError):
        return path
