"""What a tool call does to which files, and whether a rule's path covers them."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache

from sayonce.checks.commands import invocation_of, working_folder
from sayonce.model.events import Event, Tool
from sayonce.text.shell import Command, join_path, parse_commands


class Act(StrEnum):
    EDIT = "edit"  # the agent wrote the content itself
    OVERWRITE = "overwrite"  # a copy, or the output of a program
    DELETE = "delete"
    READ = "read"
    COMMIT = "commit"


@dataclass(frozen=True, slots=True)
class Effect:
    act: Act
    path: str
    text: str = ""  # what is added, where the call shows it


_TOOL_ACTS: dict[Tool | None, Act] = {Tool.EDIT: Act.EDIT, Tool.WRITE: Act.EDIT, Tool.READ: Act.READ}
_ON_EVERY_OPERAND = {
    **dict.fromkeys(("rm", "rmdir", "unlink", "trash", "shred"), Act.DELETE),
    **dict.fromkeys(("touch", "truncate"), Act.OVERWRITE),
    **dict.fromkeys(("cat", "head", "tail", "less", "more", "bat", "nl"), Act.READ),
}
_GIT_ACTS = {"add": Act.COMMIT, "stage": Act.COMMIT, "commit": Act.COMMIT, "rm": Act.DELETE}
TEMPORARY = ("/tmp/", "/private/", "/var/folders/", "/dev/")
_HOME = r"(?:/(?:\w/)?(?:home|Users)/[^/]+|/root)"
_HOME_SETTINGS = re.compile(_HOME + r"/\.")
_DRIVE = re.compile(r"^/?([A-Za-z]):/")


@dataclass(frozen=True, slots=True)
class Place:
    """Where a session ran. Either folder is empty if the log does not tell."""

    root: str = ""
    cwd: str = ""

    def locate(self, path: str) -> str:
        """The path from the project's root; one that lies outside starts with `/`, `~`, `$` or `..`."""
        return _locate(self.root, self.cwd, path)


@lru_cache(maxsize=1024)
def _locate(root: str, cwd: str, path: str) -> str:
    full = posixpath.normpath(join_path(_posix(cwd), _posix(path)))
    root = _posix(root).rstrip("/")
    if not root:
        return full if full.startswith(TEMPORARY) or _HOME_SETTINGS.match(full) else _unrooted(full)
    if full.startswith("~/") and (home := re.match(_HOME, root)):
        full = home[0] + full[1:]
    return "." if full == root else full.removeprefix(root + "/")


def _unrooted(path: str) -> str:
    """With no root to go by, an absolute path is taken to lie somewhere in the project."""
    return "…" + path if path.startswith("/") else path


@lru_cache(maxsize=1024)
def _posix(path: str) -> str:
    return _DRIVE.sub(lambda match: f"/{match[1].lower()}/", path.replace("\\", "/"))


def is_inside(located: str) -> bool:
    return not located.startswith(("/", "~", "$", "../"))


@lru_cache(maxsize=4096)
def covers(glob: str, located: str) -> bool:
    """Whether the path is the glob's file or lies in its folder. The glob fits at any depth unless it starts `./`."""
    if glob.startswith(("~/", "/")) and not is_inside(located):
        from_home = re.sub(rf"^(?:{_HOME}|\$HOME|\$\{{HOME\}})(?=/)", "~", located)
        return bool(_glob_pattern(glob).match(from_home if glob[0] == "~" else located))
    return is_inside(located) and bool(_glob_pattern(glob).search("/" + located))


@lru_cache(maxsize=256)
def _glob_pattern(glob: str) -> re.Pattern[str]:
    body = re.sub(r"(?:/\*+)+$|/$", "", glob)
    start = "^" if body.startswith(("./", "/", "~/")) else "/"
    body = body.removeprefix(".") if body.startswith("./") else body.removeprefix("**/")
    wildcards = {"**/": "(?:[^/]+/)*", "*": "[^/]*", "?": "[^/]"}
    parts = re.split(r"(\*\*/|\*|\?)", re.sub(r"\*\*+(?!/)", "*", body))
    return re.compile(start + "".join(wildcards.get(part) or re.escape(part) for part in parts) + "(?:/|$)")


@lru_cache(maxsize=256)
def fixed_part(glob: str) -> str:
    """The longest piece of a name that every covered path holds."""
    return max(re.split(r"[*?/]", glob), key=len)


def act_of(tool: Tool | None) -> Act | None:
    """What a tool other than the shell does to the files that it names."""
    return _TOOL_ACTS.get(tool)


def effects(call: Event, place: Place) -> Iterator[Effect]:
    if call.tool is Tool.SHELL:
        for command in parse_commands(call.text):
            for act, path, text in _shell_effects(command):
                if path:
                    yield Effect(act, place.locate(join_path(working_folder(command), path)), text)
    elif tool_act := act_of(call.tool):
        for path in call.paths:
            yield Effect(tool_act, place.locate(path), call.text)


def _shell_effects(command: Command) -> Iterator[tuple[Act, str, str]]:
    call = invocation_of(command)
    program, words = call.program, call.words
    typed = " ".join(words) if program in ("echo", "printf") else command.stdin if program in ("cat", "tee") else ""
    for path in (*command.writes, *(words if program == "tee" else ())):
        yield Act.EDIT if typed else Act.OVERWRITE, path, typed
    yield from ((Act.READ, path, "") for path in command.reads)
    if call.only_asks:
        return
    if program in _ON_EVERY_OPERAND:
        yield from ((_ON_EVERY_OPERAND[program], path, "") for path in words)
    elif program in ("sed", "perl") and "-i" in call.flags:
        operands = [word for word in words if word]
        yield from ((Act.EDIT, path, "") for path in operands[0 if call.flags & {"-e", "-f"} else 1 :])
    elif program in ("grep", "rg", "sed", "awk") and not call.flags & {"-q", "-l", "-c", "-g", "--glob", "--exclude"}:
        yield from ((Act.READ, path, "") for path in words[1:][-1:])
    elif program in ("cp", "mv") and len(words) > 1 and "-t" not in call.flags:
        yield Act.OVERWRITE, words[-1], ""
        yield from ((Act.DELETE, path, "") for path in words[:-1] if program == "mv")
    elif program == "git" and words and words[0] in _GIT_ACTS and "--cached" not in call.flags:
        yield from ((_GIT_ACTS[words[0]], path, "") for path in words[1:] if path[:1] != ":")
