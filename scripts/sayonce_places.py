"""Where sayonce keeps things, worked out as the package does it but without importing it."""

import os
import sys


def state_folder() -> str:
    return _user_folder("XDG_DATA_HOME", "~/.local/share")


def config_file() -> str:
    return os.path.join(_user_folder("XDG_CONFIG_HOME", "~/.config"), "config.toml")


def own_folder(*names: str) -> str:
    """A folder in the state folder. Both are made if need be, for the user alone."""
    folder = os.path.join(state_folder(), *names)
    os.makedirs(state_folder(), 0o700, exist_ok=True)
    os.makedirs(folder, 0o700, exist_ok=True)
    return folder


def try_lock(path: str) -> "int | None":
    """A descriptor that holds the lock until it is closed or its process dies; None if the lock is taken."""
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        os.close(descriptor)
        return None
    return descriptor


def project_root(folder: str) -> str:
    """The main checkout of the git repository that holds `folder`, or else `folder`."""
    folder = candidate = os.path.realpath(folder)
    while not os.path.exists(os.path.join(candidate, ".git")):
        if candidate == os.path.dirname(candidate):
            return folder
        candidate = os.path.dirname(candidate)
    worktrees = os.path.dirname(_git_folder(candidate))
    common = os.path.dirname(worktrees)
    if os.path.basename(worktrees) == "worktrees" and _git_folder(os.path.dirname(common)) == common:
        return os.path.dirname(common)
    return candidate


def guard_files(folder: str) -> "tuple[str, list[tuple[str, str]]]":
    """The nearest folder with guards, or else the checkout's top, and each file of guards with its folder.

    Personal guards come first, so that nothing in a repository's file can hold them up.
    """
    found: "list[tuple[str, str]]" = []
    top = os.path.normpath(folder)
    while True:
        git = os.path.join(top, ".git")
        main = project_root(top) if os.path.isfile(git) else top
        for name in (os.path.join(".sayonce.local", "guards.toml"), ".sayonce.toml"):
            files = (os.path.join(checkout, name) for checkout in dict.fromkeys((top, main)))
            found += [(top, file) for file in files if os.path.lexists(file)]
        # A submodule is a folder of its project, while a worktree or another repository is not.
        if os.path.isdir(git) or main not in (top, os.path.realpath(top)) or top == os.path.dirname(top):
            break
        top = os.path.dirname(top)
    nearest = found[0][0] if found else top if os.path.exists(git) else folder
    return nearest, sorted(found, key=lambda pair: pair[1].endswith(".sayonce.toml"))


def fingerprint(project: str) -> "int | str | None":
    """What a move keeps: when git set the repository up, or else the folder's inode."""
    description = os.path.join(_git_folder(project), "description")
    if os.path.exists(description):
        return os.stat(description).st_mtime_ns
    return str(os.stat(project).st_ino) if os.path.exists(project) else None


def _git_folder(checkout: str) -> str:
    path = os.path.join(checkout, ".git")
    if not os.path.isfile(path):
        return path
    with open(path, "rb") as link:
        target = os.fsdecode(link.readline(4096)).partition("gitdir:")[2].strip()
    return os.path.realpath(os.path.join(checkout, target))


def _user_folder(variable: str, default: str) -> str:
    if os.environ.get("SAYONCE_HOME"):
        return os.path.abspath(os.path.expanduser(os.environ["SAYONCE_HOME"]))
    base = os.environ.get(variable, "").strip()
    if sys.platform == "win32":
        base = os.environ.get("LOCALAPPDATA") or "~/AppData/Local"
    elif not os.path.isabs(base):
        base = "~/Library/Application Support" if sys.platform == "darwin" else default
    return os.path.join(os.path.expanduser(base), "sayonce")
