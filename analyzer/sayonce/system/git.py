"""Ask git, or its files, about a folder. Nothing is ever written to a repository."""

import os
import re
from pathlib import Path

from sayonce.system.files import real_path

TIMEOUT_SECONDS = 10

_AGENT_WORKTREES = f"{os.sep}.claude{os.sep}worktrees{os.sep}"
_REMOTE = re.compile(r'^\s*\[remote "([^"]*)"\][^\[]*?^\s*url\s*=\s*"?([^"\r\n]+)', re.MULTILINE)
_ADDRESS = re.compile(r"(?:\w[\w+]*://)?(?:[^/]*@)?([^/:]*)(?::\d+(?=/))?:?/*(.*?)(?:/?\.git)?/*", re.DOTALL)
# A repository's own config can name programs: a monitor, a pager, a signature checker, diff drivers, a transport.
_GIT = ("git", "--no-pager", "--literal-pathspecs", "-c", "core.fsmonitor=false", "-c", "log.showRoot=true")
_LOG = ("log", "--no-ext-diff", "--no-textconv", "--no-show-signature", "--no-notes", "--no-color", "--text")
_INERT = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0"}
_REDIRECTING = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_DIFF_OPTS")


def run_git(folder: Path, *arguments: str, typed: str = "") -> str:
    """What git prints; nothing where it is missing, fails or finds no repository."""
    import subprocess  # slow to import, and most runs need only git's files

    variables = {name: value for name, value in os.environ.items() if name not in _REDIRECTING} | _INERT
    try:
        done = subprocess.run(
            [*_GIT, "-C", str(folder), *arguments],
            env=variables,
            input=typed.encode(),
            capture_output=True,
            timeout=TIMEOUT_SECONDS,
        )
    except (OSError, subprocess.TimeoutExpired):
        return ""
    return done.stdout.decode(errors="replace") if done.returncode == 0 else ""


def git_log(folder: Path, *arguments: str) -> str:
    return run_git(folder, *_LOG, *arguments)


def is_tracked(file: Path) -> bool:
    return bool(run_git(file.parent, "ls-files", "--", file.name))


def project_root(folder: Path) -> Path:
    """The main checkout of the git repository that holds `folder`, or else `folder`, which need not exist."""
    folder = real_path(folder)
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


def git_folder(checkout: Path) -> Path | None:
    """Where git keeps the files of the checkout whose top is this folder."""
    return checkout / ".git" if os.path.isdir(checkout / ".git") else _read_path(checkout / ".git")


def remotes(checkout: Path) -> dict[str, str]:
    """The `repository_address` of each remote, by its name."""
    return {name: repository_address(url) for name, url in _REMOTE.findall(_read(checkout, "config"))}


def repository_address(url: str) -> str:
    """A remote's host and path: the same over SSH and HTTPS, and without the password that a URL may hold."""
    parts = _ADDRESS.fullmatch(url.strip())
    return "/".join(filter(None, parts.groups())).lower() if parts else ""


def reflog(checkout: Path, ref: str = "HEAD") -> str:
    """What was done to a ref in this very repository, a line for each step. Cloning and fetching do not carry it."""
    return _read(checkout, f"logs/{ref}")


def _main_checkout(checkout: Path) -> Path:
    private = git_folder(checkout)
    if private is None or private.parent.name != "worktrees":
        return checkout  # a submodule is a project of its own
    common = private.parent.parent
    if common.name == ".git" or git_folder(common.parent) == common:
        return common.parent
    return checkout  # the repository is bare, and has no main checkout


def _read(checkout: Path, name: str) -> str:
    folder = git_folder(checkout)
    try:
        return (folder / name).read_text("utf-8", "replace") if folder and os.path.isfile(folder / name) else ""
    except OSError:
        return ""


def _read_path(link: Path) -> Path | None:
    try:
        with open(link, "rb") as file:
            target = os.fsdecode(file.readline(4096)).removeprefix("gitdir:").strip()
    except (OSError, ValueError):
        return None
    return real_path(link.parent / target) if target else None
