"""Where a call is made: in which folder, and on which branch."""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache, reduce
from typing import NamedTuple

from sayonce.checks.commands import invocation_of, working_folder
from sayonce.checks.patterns import HOME, is_inside
from sayonce.text.shell import Command, join_path, parse_commands

TEMPORARY = ("/tmp/", "/private/", "/var/folders/", "/dev/")
_HOME_SETTINGS = re.compile(HOME + r"/\.")
_DRIVE = re.compile(r"^/?([A-Za-z]):/")
_SWITCHING = frozenset({"gt", "jj", "but", "glab"})  # these change branches in ways of their own
_MAY_SWITCH = re.compile(rf"checkout|switch|branch -[mM]|\b(?:{'|'.join(_SWITCHING)}) ")
_NEW_BRANCH = frozenset({"-b", "-B", "-c", "-C", "--create", "--orphan"})


class Place(NamedTuple):
    """Each is empty where it is not known, and a ban that depends on it then holds nothing against the call."""

    root: str = ""  # of the project's checkout
    cwd: str = ""
    branch: str = ""  # checked out in `cwd` when the call begins
    exact: bool = True  # False where a command may have begun in another folder than `cwd`

    def locate(self, path: str) -> str:
        """The path from the project's root; one that lies outside starts with `/`, `~`, `$` or `..`."""
        return _locate(self.root, self.cwd, path)

    def folder_of(self, command: Command) -> str:
        return self.locate(working_folder(command))

    def commands(self, script: str) -> Iterator[tuple[Command, str]]:
        """Each command of the script, with the branch that it runs on."""
        branch = self.branch
        for command in parse_commands(script):
            is_here = self._is_same_checkout(command)
            yield command, branch if is_here else ""
            if is_here:
                branch = _branch_after(branch, command)

    def branch_after(self, script: str) -> str:
        if not _MAY_SWITCH.search(script):  # most scripts need not be parsed
            return self.branch
        return reduce(_branch_after, filter(self._is_same_checkout, parse_commands(script)), self.branch)

    def _is_same_checkout(self, command: Command) -> bool:
        return self.shares_checkout(working_folder(command))

    def shares_checkout(self, path: str) -> bool:
        folder = self.locate(path)
        return folder == self.locate("") or (is_inside(folder) and "worktree" not in folder and "…" not in folder)


def _branch_after(branch: str, command: Command) -> str:
    """Empty where the command may have moved to a branch that it does not name."""
    if command.program not in ("git", "gh"):
        return "" if command.program in _SWITCHING else branch
    call = invocation_of(command)
    verb, names = call.words[:1], call.words[1:]
    if call.words[:2] == ("pr", "checkout") or (verb == ("branch",) and call.flags & {"-m", "-M"}):
        return ""
    if verb not in (("checkout",), ("switch",)) or "--" in command.arguments or not names:
        return branch
    if call.flags & _NEW_BRANCH:
        return "" if "$" in names[0] else names[0]
    if len(names) > 1 or names == (".",):  # files are restored
        return branch
    return names[0] if re.fullmatch(r"\w[\w/-]*", names[0]) and "--detach" not in call.flags else ""


@lru_cache(maxsize=1024)
def _locate(root: str, cwd: str, path: str) -> str:
    full = posixpath.normpath(join_path(_posix(cwd), _posix(path)))
    root = _posix(root).rstrip("/")
    if not root:
        return full if full.startswith(TEMPORARY) or _HOME_SETTINGS.match(full) else _unrooted(full)
    if full.startswith("~/") and (home := re.match(HOME, root)):
        full = home[0] + full[1:]
    return "." if full == root else full.removeprefix(root + "/")


def _unrooted(path: str) -> str:
    """With no root to go by, an absolute path is taken to lie somewhere in the project."""
    return "…" + path if path.startswith("/") else path


@lru_cache(maxsize=1024)
def _posix(path: str) -> str:
    return _DRIVE.sub(lambda match: f"/{match[1].lower()}/", path.replace("\\", "/"))
