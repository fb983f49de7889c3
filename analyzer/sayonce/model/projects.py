"""What tells one project from another, whatever its path."""

from typing import NamedTuple


class Identity(NamedTuple):
    """What a project's folder is like. A fact that cannot be had is zero or empty."""

    inode: str
    born: float
    git_born: float | None = None  # None for a folder that is no repository
    made: int = 0  # when git set the repository up; a move to another file system keeps it
    step: str = ""  # a digest of the last thing done to HEAD
    remote: str = ""  # a digest


class Tenancy(NamedTuple):
    """A project's time in a folder. It ends where the next one in that folder begins."""

    project: str
    since: float


class Checkout(NamedTuple):
    """What a log says of the git checkout that its session ran in."""

    branch: str = ""
    head: str = ""
    remote: str = ""  # a digest
