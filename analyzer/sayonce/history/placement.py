"""Decide which sessions a scan takes, and which project each counts for."""

import glob
import math
import os
from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatch
from functools import cached_property
from pathlib import Path

from sayonce.logs.places import NO_PROJECT
from sayonce.model.projects import Tenancy
from sayonce.system.files import real_path
from sayonce.system.git import project_root


class Placement:
    def __init__(
        self,
        user_home: Path,
        exclude: tuple[str, ...],
        project: Path | None,
        tenancies: Mapping[str, Sequence[Tenancy]],
        *,
        named: bool = False,
        pin: bool = False,
    ) -> None:
        """`named` says that the logs were given by path, and `pin` that they all count as the project's."""
        self._user_home = user_home
        self._exclude = [real for pattern in exclude for real in _through_links(_expand(pattern, user_home))]
        self._project = storable(project) if project else ""
        self._named, self._pin = named, pin
        self._tenancies = tenancies
        self._roots: dict[str, str] = {}
        self._tenants: dict[str, Sequence[Tenancy]] = {}

    def excludes(self, path: str) -> bool:
        """Whether the `exclude` setting names a path, or a folder above it."""
        return any(
            fnmatch(path, pattern) or fnmatch(path + os.sep, pattern + os.sep + "*") for pattern in self._exclude
        )

    def takes(self, cwd: str, earlier: str = "") -> bool:
        """Whether to read a session, given the project that it was stored under, if any."""
        if self._is_excluded(cwd):
            return False
        if self._exclude and cwd == NO_PROJECT and not self._named:
            return False  # it may be from an excluded folder
        return self._named or not self._project or not cwd or earlier == self._project or self._is_inside(cwd)

    def is_stray(self, cwd: str) -> bool:
        """Whether a folder is gone, and nothing is known of whose it was."""
        if not os.path.isabs(cwd) or os.path.exists(cwd):
            return False
        if os.path.exists(root := self._root_of(cwd)) and root not in self._everyones_folders:
            return False
        return not (self._tenants_of(cwd) or self._is_inside(cwd) or self._is_excluded(cwd))

    def has_changed_hands(self, cwd: str) -> bool:
        return len(self._tenants_of(cwd)) > 1

    def home_of(self, cwd: str, began: float = math.inf) -> str:
        """The project that a working folder belonged to by itself, when a session began."""
        if tenants := self._tenants_of(cwd):
            return next((one for one in reversed(tenants) if one.since <= began), tenants[0]).project
        return self._root_of(cwd)

    def project_of(self, cwd: str, earlier: str = "", began: float = math.inf) -> str:
        """The project that a session counts for, given the one that it was stored under, if any."""
        if not self._named and earlier:
            return earlier
        if self._project and (self._pin or not cwd):
            return self._project
        if self.has_changed_hands(cwd):
            return earlier if any(one.project == earlier for one in self._tenants_of(cwd)) else self.home_of(cwd, began)
        if self._project and self._is_inside(cwd):
            return self._project
        is_gone = not (os.path.isabs(cwd) and os.path.isdir(cwd))
        if self._project and self._named and is_gone and not self._tenants_of(cwd):
            return self._project
        return self.home_of(cwd)

    def _is_excluded(self, cwd: str) -> bool:
        if not self._exclude:
            return False
        real = storable(real_path(Path(cwd))) if os.path.isabs(cwd) else cwd
        return any(map(self.excludes, (cwd, real, self.home_of(cwd), self.project_of(cwd))))

    def _is_inside(self, cwd: str) -> bool:
        home = self.home_of(cwd)
        if home == self._project or any(one.project == self._project for one in self._tenants_of(cwd)):
            return True
        # What git cannot tell: subfolders of a project that is no repository.
        if self._project.startswith(home + os.sep):
            return self._lies_below(cwd)
        return self._lies_below(home) and not os.path.exists(os.path.join(home, ".git"))

    def _lies_below(self, folder: str) -> bool:
        return (folder + os.sep).startswith(self._project + os.sep) and self._project not in self._everyones_folders

    def _root_of(self, cwd: str) -> str:
        if cwd not in self._roots:
            # A path from another system is kept as it is.
            self._roots[cwd] = storable(project_root(Path(cwd))) if os.path.isabs(cwd) else cwd
        return self._roots[cwd]

    def _tenants_of(self, cwd: str) -> Sequence[Tenancy]:
        if cwd not in self._tenants:
            self._tenants[cwd] = self._find_tenants(cwd) if self._tenancies and os.path.isabs(cwd) else ()
        return self._tenants[cwd]

    def _find_tenants(self, cwd: str) -> Sequence[Tenancy]:
        """The projects that have had a folder, or the nearest one above it in the same checkout."""
        real = real_path(Path(cwd))
        for folder in (real, *real.parents):
            name, is_checkout = storable(folder), os.path.exists(folder / ".git")
            if name in self._everyones_folders and folder != real:
                break
            if tenants := self._tenancies.get(name):
                # A plain folder that has stayed where it is has no claim of its own: it may lie in a repository.
                unmoved = not is_checkout and [one.project for one in tenants] == [name]
                return () if unmoved and os.path.isdir(folder) else tenants
            if is_checkout:
                return self._tenancies.get(self._root_of(cwd), ())
        return ()

    @cached_property
    def _everyones_folders(self) -> set[str]:
        """All lies under these."""
        return set(map(storable, (self._user_home, *self._user_home.parents)))


def storable(path: Path) -> str:
    """A path as text that the store accepts, even where its name is not valid Unicode."""
    text = str(path)
    return text if text.isascii() else os.fsencode(text).decode(errors="backslashreplace")


def _expand(pattern: str, user_home: Path) -> str:
    if pattern == "~" or pattern.startswith(("~/", "~\\")):
        pattern = f"{user_home}{pattern[1:]}"
    pattern = os.path.normpath(pattern)
    return pattern if os.path.isabs(pattern) or pattern.startswith("*") else f"*{os.sep}{pattern}"


def _through_links(pattern: str) -> Iterator[str]:
    """The pattern, and what it stands for behind each link that it leads through: logs name the real path."""
    yield pattern
    if os.path.isabs(pattern):
        whole = Path(pattern)
        for start in (whole, *whole.parents):
            for link in filter(os.path.islink, glob.iglob(str(start))):
                yield str(Path(glob.escape(os.path.realpath(link)), whole.relative_to(start)))
