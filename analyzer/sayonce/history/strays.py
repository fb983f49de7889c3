"""Find a project's logs among those from folders that were gone before sayonce could look at them.

These are removed worktrees, and paths that it had before its first scan. Only the logs can tell whose they were.
"""

import os
import re
import sqlite3
from collections.abc import Collection
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from sayonce.history.placement import Placement, storable
from sayonce.logs.logfile import read_head
from sayonce.logs.places import slug
from sayonce.logs.unpacking import UnreadableLog
from sayonce.logs.values import first_string
from sayonce.model.build import digest
from sayonce.model.projects import Checkout
from sayonce.store import projects
from sayonce.store.database import transaction
from sayonce.store.edits import undoable_edits
from sayonce.system.birth import birth_time
from sayonce.system.files import fingerprint
from sayonce.system.git import git_folder, reflog, remotes, repository_address, run_git

_EVERYONES_BRANCHES = ("main", "master", "trunk", "develop", "development", "dev", "staging", "test", "feature", "fix")
_BRANCH = re.compile(r"\w[\w+@#-]*(?:[./][\w+@#-]+)*")
_HASH = re.compile(r"[0-9a-f]{7,64}")
_COMMITTED = re.compile(r"^\w+ (\w+) .*> (\d+) \S+\tcommit(?: \((?:amend|merge)\))?:", re.MULTILINE)


def claim_strays(db: sqlite3.Connection, project: Path, placement: Placement) -> list[Path]:
    """Give the project what is stored for such folders, and return the logs from them that are its to read."""
    strays = {
        folder: _checkouts(db, noted) if git_folder(project) else {}
        for folder, noted in projects.unclaimed_logs(db).items()
        if placement.is_stray(folder)
    }
    repository = _Repository(project, {checkout.head for logs in strays.values() for checkout in logs.values()})
    stored, claimed = projects.stored_projects(db) if strays else [], list[Path]()
    for folder, logs in strays.items():
        ours = [source for source, checkout in logs.items() if repository.had(checkout, folder)]
        # A log that names a commit and is not ours shows that another repository has been in this folder too.
        alone = not any(logs[source].head for source in logs.keys() - ours)
        if alone and folder in stored and (ours or _holds_last_write(db, folder, project)):
            with transaction(db):
                projects.move_project(db, folder, storable(project))
        claimed += map(Path, logs if ours and alone else ours)
    return claimed


def is_of_another_repository(log: Path, cwd: str, project: Path) -> bool:
    """Whether a log comes from a repository that had the folder unseen, before the project or after it."""
    if not git_folder(project) or (os.path.exists(cwd) and birth_time(log) >= birth_time(project / ".git")):
        return False
    checkout = _read_checkout(log)
    return _Repository(project, {checkout.head}).never_had(checkout)


def _checkouts(db: sqlite3.Connection, noted: dict[str, Checkout | None]) -> dict[str, Checkout]:
    logs = {source: checkout or _read_checkout(Path(source)) for source, checkout in noted.items()}
    for source in (source for source in logs if not noted[source]):
        projects.save_checkout(db, source, logs[source])
    return logs


def _read_checkout(log: Path) -> Checkout:
    """Claude Code notes a `gitBranch`, and Codex a `git` object."""
    try:
        head = read_head(log)
    except (OSError, UnreadableLog):
        return Checkout()
    git = head.partition("\n")[0].partition('"git":')[2]
    branch, commit = first_string(git, "branch") or first_string(head, "gitBranch"), first_string(git, "commit_hash")
    remote = repository_address(first_string(git, "repository_url"))
    return Checkout(_if_like(_BRANCH, branch), _if_like(_HASH, commit), remote and digest(remote))


def _if_like(pattern: re.Pattern[str], text: str) -> str:
    return text if pattern.fullmatch(text) else ""


def _holds_last_write(db: sqlite3.Connection, old: str, project: Path) -> bool:
    """Whether a memory file is here, byte for byte as it was written under the old path."""
    edits = undoable_edits(db)
    last = next((edit for edit in reversed(edits) if edit.path.is_relative_to(old)), None)
    # The same rules, accepted in two projects, give the same file.
    if last and sum(edit.after_hash == last.after_hash for edit in edits) == 1:
        file = project / last.path.relative_to(old)
        with suppress(OSError):
            return file.is_file() and fingerprint(file.read_bytes()) == last.after_hash
    return False


class _Repository:
    def __init__(self, root: Path, commits: Collection[str]) -> None:
        """`commits` are all that will be asked about, so that git is run once at most."""
        self._root, self._asked = root, sorted(filter(None, commits))

    def never_had(self, checkout: Checkout) -> bool:
        """A remote alone may have been renamed."""
        elsewhere = bool(checkout.remote and self._remotes) and checkout.remote not in self._remotes
        return elsewhere and checkout.head not in self._commits

    def had(self, checkout: Checkout, folder: str) -> bool:
        """It takes two signs, since each alone is shared with other projects."""
        if checkout.remote and checkout.remote not in self._remotes:
            return False
        branch = self._own_branch_log(checkout.branch)
        if checkout.remote:
            return bool(branch) or checkout.head in self._commits
        if checkout.head:
            return checkout.head in self._made_here or (bool(branch) and checkout.head in self._commits)
        return bool(branch) and (self._is_named_in(folder) or self._is_for_a_worktree(checkout.branch, branch))

    def _own_branch_log(self, branch: str) -> str:
        return reflog(self._root, f"refs/heads/{branch}") if branch in self._own_branches else ""

    def _is_named_in(self, folder: str) -> bool:
        """As in `../shop-search`, or `worktrees/shop/search`."""
        return f"-{slug(self._root.name)}-" in f"-{slug('/'.join(Path(folder).parts[-3:]))}-"

    def _is_for_a_worktree(self, branch: str, steps: str) -> bool:
        """Whether a branch was made to be worked on, though never in the main checkout."""
        used = "\tbranch: Created from HEAD" in steps or "\tcommit" in steps
        checked_out = f" from {branch} to " in self._steps or f" to {branch}\n" in self._steps
        return used and not checked_out and "\tcommit (initial)" not in steps

    @cached_property
    def _own_branches(self) -> Collection[str]:
        logs = self._root / ".git" / "logs" / "refs" / "heads"
        return {log.relative_to(logs).as_posix() for log in logs.rglob("*")}.difference(_EVERYONES_BRANCHES)

    @cached_property
    def _commits(self) -> Collection[str]:
        kinds = run_git(self._root, "cat-file", "--batch-check=%(objecttype)", typed="\n".join(self._asked))
        return {commit for commit, kind in zip(self._asked, kinds.splitlines(), strict=False) if kind == "commit"}

    @cached_property
    def _made_here(self) -> Collection[str]:
        """Not the first commit, nor those that came along when the repository was copied."""
        born = int(birth_time(self._root / ".git"))
        return {commit for commit, time in _COMMITTED.findall(self._steps) if int(time) >= born}

    @cached_property
    def _steps(self) -> str:
        return reflog(self._root)

    @cached_property
    def _remotes(self) -> Collection[str]:
        return set(map(digest, remotes(self._root).values()))
