"""Tell whether a folder holds a project that was seen before. Shared commits prove nothing: templates have them too."""

import os
from contextlib import suppress
from pathlib import Path

from sayonce.model.build import digest
from sayonce.model.projects import Identity
from sayonce.system.birth import birth_time
from sayonce.system.git import git_folder, reflog, remotes


def identify(folder: Path) -> Identity | None:
    """None if there is no such folder."""
    if not os.path.isdir(folder):
        return None
    plain = Identity(str(folder.stat().st_ino), birth_time(folder))
    git = git_folder(folder)
    if git is None:
        return plain
    made = 0
    with suppress(OSError):
        made = (git / "description").stat().st_mtime_ns  # git writes it once
    step = reflog(folder).rstrip("\n").rpartition("\n")[2]
    named = remotes(folder)
    remote = named.get("origin") or next(iter(named.values()), "")
    return Identity(plain.inode, plain.born, birth_time(git), made, step and digest(step), remote and digest(remote))


def is_renamed(known: Identity, found: Identity) -> bool:
    """Whether it is the very same folder on the disk. An inode alone is given out again as soon as it is free."""
    return bool(found.born) and (known.inode, known.born) == (found.inode, found.born) and _born_together(known, found)


def is_copy(known: Identity, found: Identity, folder: Path) -> bool:
    """Whether it is a faithful copy of the repository, with all that had been done there: a move makes such a copy."""
    if not (known.made or known.step) or bool(known.made) != bool(found.made):
        return False
    # Some file systems and archives keep fewer digits of a time.
    if found.made not in (known.made - known.made % 10**digits for digits in range(10)):
        return False
    return not known.step or known.step in map(digest, reflog(folder).split("\n"))


def carries_on(known: Identity, found: Identity, folder: Path) -> bool:
    """Whether what stands at a project's own path is still that project: the same, restored, or cloned again."""
    if known.remote and known.remote == found.remote:
        return True
    if known.git_born == 0 or found.git_born == 0:  # no birth times here
        return None in (known.git_born, found.git_born) or known.made == found.made
    return _born_together(known, found) or is_copy(known, found, folder)


def _born_together(known: Identity, found: Identity) -> bool:
    if known.git_born is None or found.git_born is None:
        return known.born == found.born  # which `git init` leaves as it is
    return known.git_born == found.git_born
