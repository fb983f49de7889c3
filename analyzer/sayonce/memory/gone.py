"""Ask git whether a path or script was there when a line was written, and what has become of it."""

import os
import posixpath
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from sayonce.memory.scripts import manifest_family, may_still_run, scripts_in
from sayonce.system.files import read_text
from sayonce.system.git import git_log, run_git

_MOST_RENAMES = 5


@dataclass(frozen=True, slots=True)
class Gone:
    successor: str  # its new name, written as the old one was; empty if it has none
    witnesses: tuple[str, ...]  # the paths at which it would come back


class Repository:
    """Paths start at the top of the checkout. Only what is committed counts as gone, so work under way does not."""

    def __init__(self, top: Path) -> None:
        self._top = top
        self._git = cache(lambda *arguments: run_git(top, *arguments))
        self._files = self._listed("ls-tree", "-r", "-z", "--name-only", "HEAD")
        self._now = _by_last_name(self._files)
        self._lost_since = cache(lambda commit: _by_last_name(self._changed(commit, "D")))

    def has(self, name: str, folder: str) -> bool:
        """Whether the path is there, from `folder` or from the top."""
        return not self._files or any(_is_there(self._top / path) for path in _readings(name, folder))

    def path_gone(self, name: str, folder: str, commit: str) -> Gone | None:
        tail, lost = posixpath.normpath(name), self._lost_since(commit)
        exact = [path for path in _readings(name, folder) if path in lost.get(posixpath.basename(path), ())]
        were = exact[:1] or _ending_in(tail, lost)
        if len(were) != 1 or self._holds(old := were[0]) or _is_there(self._top / old) or self._is_ignored(old):
            return None
        new = self._renamed(old, commit)
        if _ending_in(tail, self._now) and not (new and exact and "/" in tail):
            return None  # it may be meant from another folder
        if not new:
            return Gone("", (old,))
        base = old.removesuffix(tail) if old.endswith(tail) else f"{folder}/"
        if new.startswith(base) or (exact and base):
            new = "./" * name.startswith("./") + posixpath.relpath(new, base or ".")
        return Gone(new + "/" * name.endswith("/"), (old,))

    def script_gone(self, family: str, name: str, commit: str) -> Gone | None:
        """A script that any manifest still has may be meant from that folder."""
        changed = [path for path in self._changed(commit, "DM") if manifest_family(path) == family]
        try:
            then = {path: scripts_in(family, self._git("cat-file", "blob", f"{commit}:{path}")) for path in changed}
            homes = [path for path in changed if name in then[path]]
            now = {
                path: read_text(self._top / path) for path in self._files if homes and manifest_family(path) == family
            }
            if not homes or any(may_still_run(family, name, manifest) for manifest in now.values()):
                return None
            current, old = scripts_in(family, now[homes[0]]) if homes[0] in now else {}, then[homes[0]]
        except ValueError:
            return None
        if any(family in path for path in _ending_in(name, self._now)):
            return None  # mise also takes its tasks from files
        heirs = [heir for heir, body in current.items() if heir not in old and body and body == old[name]]
        return Gone(heirs[0] if len(heirs) == 1 else "", tuple(homes))

    def _holds(self, path: str) -> bool:
        return path in self._now.get(posixpath.basename(path), ())

    def _is_ignored(self, path: str) -> bool:
        asked = ("--no-literal-pathspecs", "check-ignore", "--no-index", "--stdin", "-z")
        return bool(run_git(self._top, *asked, typed=f"{path}\0{path}/\0"))

    def _renamed(self, path: str, since: str) -> str:
        """Where a file went, or most of a folder, in the commit that took it away; and so on from there."""
        for _ in range(_MOST_RENAMES):
            commit = git_log(self._top, "-1", "--format=%H", f"{since}..HEAD", "--", path).strip()
            moves = self._listed(
                "diff-tree", "-r", "-z", "-M", "--name-status", "--diff-filter=R", f"{commit}^", commit
            )
            places = Counter(
                new.removesuffix(old.removeprefix(path))
                for old, new in zip(moves[1::3], moves[2::3], strict=True)
                if _is_under(old, path) and new.endswith(old.removeprefix(path))
            )
            held = sum(_is_under(old, path) for old in self._changed(since, "D"))
            path = next((place for place, moved in places.most_common(1) if 2 * moved > held), "")
            if not path or self._holds(path):
                return path
            since = commit
        return ""

    def _changed(self, commit: str, how: str) -> list[str]:
        return self._listed(
            "diff-tree", "-r", "-z", "--no-renames", "--name-only", f"--diff-filter={how}", commit, "HEAD"
        )

    def _listed(self, *arguments: str) -> list[str]:
        return self._git(*arguments).split("\0")[:-1]


def _is_there(path: Path) -> bool:
    """Git leaves a folder behind that is empty, or holds only what tools have dropped there."""
    files = (name for _, _, names in os.walk(path) for name in names if not name.endswith((".pyc", ".DS_Store")))
    return any(files) if os.path.isdir(path) else os.path.lexists(path)


def _readings(name: str, folder: str) -> list[str]:
    paths = (posixpath.normpath(path) for path in (posixpath.join(folder, name), name))
    return [path for path in paths if not path.startswith(("../", "/"))]


def _by_last_name(files: list[str]) -> dict[str, set[str]]:
    """The files and the folders that hold them."""
    paths: defaultdict[str, set[str]] = defaultdict(set)
    for path in files:
        while path and path not in paths[posixpath.basename(path)]:
            paths[posixpath.basename(path)].add(path)
            path = posixpath.dirname(path)
    return paths


def _ending_in(tail: str, paths: dict[str, set[str]]) -> list[str]:
    return [path for path in paths.get(posixpath.basename(tail), ()) if f"/{path}".endswith(f"/{tail}")]


def _is_under(path: str, folder: str) -> bool:
    return f"{path}/".startswith(f"{folder}/")
