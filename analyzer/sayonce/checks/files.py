"""What a tool call does to which files."""

from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from sayonce.checks.commands import invocation_of, working_folder
from sayonce.checks.outcome import AnyCall
from sayonce.checks.place import Place
from sayonce.model.calls import Tool
from sayonce.text.shell import Command, join_path, parse_commands


class Act(StrEnum):
    EDIT = "edit"  # the agent wrote the content itself
    OVERWRITE = "overwrite"  # a copy, or the output of a program
    DELETE = "delete"
    READ = "read"
    COMMIT = "commit"


class Effect(NamedTuple):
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


def act_of(tool: Tool | None) -> Act | None:
    """What a tool other than the shell does to the files that it names."""
    return _TOOL_ACTS.get(tool)


def effects(call: AnyCall, place: Place) -> Iterator[Effect]:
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
