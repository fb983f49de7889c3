"""Decide which sessions a scan takes, and which project each counts for."""

import os
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path

from sayonce.system.git import project_root, worktrees


class Placement:
    def __init__(
        self, user_home: Path, exclude: tuple[str, ...], project: Path | None, *, named: bool = False, pin: bool = False
    ) -> None:
        """`named` says that the logs were given by path, and `pin` that they all count as the project's."""
        self._user_home = user_home
        self._exclude = [_expand(pattern, user_home) for pattern in exclude]
        self._project = storable(project) if project else ""
        self._named, self._pin = named, pin
        self._homes: dict[str, str] = {}

    def excludes(self, path: str) -> bool:
        """Whether the `exclude` setting names a path, or a folder above it."""
        return any(
            fnmatch(path, pattern) or fnmatch(path + os.sep, pattern + os.sep + "*") for pattern in self._exclude
        )

    def takes(self, cwd: str, earlier: str = "") -> bool:
        """Whether to read a session, given the project that it was stored under, if any."""
        if self._exclude and any(map(self.excludes, (cwd, self.home_of(cwd), self.project_of(cwd)))):
            return False
        return self._named or not self._project or not cwd or earlier == self._project or self._is_inside(cwd)

    def home_of(self, cwd: str) -> str:
        """The project that a working folder belongs to by itself."""
        if cwd not in self._homes:
            # A path from another system is kept as it is.
            self._homes[cwd] = storable(project_root(Path(cwd))) if os.path.isabs(cwd) else cwd
        return self._homes[cwd]

    def project_of(self, cwd: str, earlier: str = "") -> str:
        """The project that a session counts for, given the one that it was stored under, if any."""
        if not self._named and earlier:
            return earlier
        if self._project and (self._pin or not cwd or self._is_inside(cwd)):
            return self._project
        if self._project and self._named and not (os.path.isabs(cwd) and os.path.isdir(cwd)):
            return self._project
        return self.home_of(cwd)

    def _is_inside(self, cwd: str) -> bool:
        home = self.home_of(cwd)
        if home == self._project:
            return True
        # What git cannot tell: subfolders of a project that is no repository, and deleted worktrees.
        if self._project.startswith(home + os.sep):
            return (cwd + os.sep).startswith(self._folders)
        return (home + os.sep).startswith(self._folders) and not os.path.exists(os.path.join(home, ".git"))

    @cached_property
    def _folders(self) -> tuple[str, ...]:
        project = Path(self._project)
        if self._user_home.is_relative_to(project):
            return ()  # everything lies under these
        return tuple(f"{folder}{os.sep}" for folder in (project, *worktrees(project)))


def storable(path: Path) -> str:
    """A path as text that the store accepts, even where its name is not valid Unicode."""
    text = str(path)
    return text if text.isascii() else os.fsencode(text).decode(errors="backslashreplace")


def _expand(pattern: str, user_home: Path) -> str:
    if pattern == "~" or pattern.startswith(("~/", "~\\")):
        pattern = f"{user_home}{pattern[1:]}"
    pattern = os.path.normpath(pattern)
    return pattern if os.path.isabs(pattern) or pattern.startswith("*") else f"*{os.sep}{pattern}"
