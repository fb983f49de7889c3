"""Find the commands of a session that could not run as written, and what worked in their place.

An error only tells which word of the command was wrong. All that is kept for a lesson comes from the commands.
"""

import posixpath
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

from sayonce.logs.failures import blames
from sayonce.model.events import Event, EventKind, Session, Tool
from sayonce.model.mistakes import Cause, Mistake
from sayonce.text.bypass import is_bypass
from sayonce.text.shell import Command, parse_commands
from sayonce.text.terminal import one_line

_REACH = 5  # how many calls later a fix may come
_NAME = r"""['"`‘]?([\w@./:+=-]{1,60}?)['"`’.]?(?=[\s,:=]|$)"""
_FLAG = r"""\W*?(?:-- |['"`‘ ](?=-))['"`‘]?(-{0,2}\w[\w-]{0,40})"""
_ERRORS: tuple[tuple[Cause, str], ...] = (
    ("quoting", r"no matches found: (-\S+=\S+|\S+\?\w+=\S*|\S*\[\w\S*)$|:\d+: (=+) not found$"),
    ("program", rf"command not found: {_NAME}|: {_NAME}: (?:command )?not found$|{_NAME} is not recognized as"),
    ("program", rf"no such file or directory: {_NAME}|: {_NAME}: no such file or directory"),
    ("module", rf"No module named {_NAME}"),
    ("option", rf"(?:unknown|unrecognized|invalid|illegal|no such|unexpected) (?:option|flag|argument)s?{_FLAG}"),
    ("subcommand", rf"(?:(?:unknown|unrecognized|no such) (?:sub)?command|missing script|to make target):? {_NAME}"),
    ("subcommand", rf"(?:command|script) {_NAME} not found|script not found {_NAME}|{_NAME} is not a \w+ command"),
    ("permission", rf"permission denied: {_NAME}|: {_NAME}: permission denied"),
)
_MISPLACED = re.compile(
    r"(?i)no such file|ENOENT|file not found|not a git repo|missing script|no rule to make|no makefile|no config"
    r"|could(?: not|n't) find|did not match any file|no[ _]importer|no `?\w+\.(?:json|toml)`? (?:was )?found"
)
_SUBCOMMAND = re.compile(r"[a-z][a-z\d:_-]{0,39}")
_PLAIN = re.compile(r"[\w@./:+=-]{1,60}(?: (?:&&|[\w@./:+-]{1,60})){0,5}")
_IMPORT = re.compile(r"(?:^|;)\s*(?:import|from) +(\w+)", re.MULTILINE)
_MAY_HIDE_FAILURE = re.compile(
    r"\|\||2> ?/dev/null|&>|> ?/dev/null 2>&1|\bif |\bcommand -v|\bwhich |&\s*$|PATH=|/activate\b"
)
_PROBES = frozenset({"--version", "--help", "-h", "version"})
_LOOKING = frozenset({"cd", "ls", "cat", "head", "tail", "grep", "rg", "sed", "awk", "find", "wc", "echo", "pwd", "rm"})


@dataclass(slots=True)
class _Run:
    call: Event
    ended: Event | None = None  # its failure or denial

    @property
    def commands(self) -> tuple[Command, ...]:
        return parse_commands(self.call.text)


def find_mistakes(session: Session) -> tuple[list[Mistake], set[str]]:
    """The mistakes, and the subjects that ran well the last time that they were used."""
    runs, mistakes, worked = _runs(session), [], set[str]()
    for number, run in enumerate(runs):
        if run.ended is None:
            if not _MAY_HIDE_FAILURE.search(run.call.text):
                worked.update(subject for command in run.commands for subject in _subjects(command))
            continue
        later = [
            one for one in runs[number + 1 : number + 1 + _REACH] if not one.ended and not is_bypass(one.call.text)
        ]
        following = tuple(one_line(one.call.text, 200) for one in later[:3])
        for (cause, subject), (error, command, fix) in _diagnoses(run, later, session.cwd).items():
            quote = f"{one_line(_written(command), 120)} → {one_line(error, 120)}"
            mistakes.append(
                Mistake(cause, subject, session.evidence(run.call, quote), _written(command), fix, following)
            )
            worked.discard(subject)
    return mistakes, worked


def _runs(session: Session) -> list[_Run]:
    runs: list[_Run] = []
    by_id: dict[str, _Run] = {}
    for event in session.events:
        if event.kind is EventKind.CALL:
            by_id.pop("", None)
            if event.tool is Tool.SHELL and not event.paths:
                runs.append(_Run(event))
                by_id[event.native_id] = runs[-1]
        elif event.kind in (EventKind.FAILURE, EventKind.DENIAL) and event.native_id in by_id:
            by_id[event.native_id].ended = event
    return runs


def _diagnoses(run: _Run, later: Sequence[_Run], top: str) -> dict[tuple[Cause, str], tuple[str, Command, str]]:
    found = {}
    for error in run.ended.text.splitlines() if run.ended else ():
        if moved := _MISPLACED.search(error) and _folder_fix(error, run, later, top):
            cause, subject, command, fix = moved
        elif blamed := next(_blamed(error, run), None):
            cause, subject, command = blamed
            fix = next(filter(None, (_fix(cause, subject, command, one) for one in later)), "")
        else:
            continue
        found[cause, subject] = (error, command, fix if _PLAIN.fullmatch(fix) else "")
    return found


def _blamed(error: str, run: _Run) -> Iterator[tuple[Cause, str, Command]]:
    # A tool that is only asked whether it is there was not relied on. The innermost command has the last word.
    commands = [command for command in reversed(run.commands) if _PROBES.isdisjoint(command.arguments)]
    commands.sort(key=lambda command: not error.startswith(f"{command.program}: "))
    for cause, pattern in _ERRORS:
        if match := re.search(pattern, error, re.IGNORECASE):
            word = match[match.lastindex or 0]
            yield from ((cause, subject, one) for one in commands if (subject := _subject(cause, word, one)))
            return
    for command in commands if blames(error, run.call.text) else ():
        if command.program not in _LOOKING and command.program in error and _PLAIN.fullmatch(head := _head(command)):
            yield "other", head, command


def _subject(cause: Cause, word: str, command: Command) -> str:
    """The words of the command that the error is about; empty if the error is about some other command."""
    subject = ""
    if cause == "quoting":
        is_there = any(word in argument for argument in command.arguments)
        return "" if not is_there else "=" if word[0] == "=" else "*"
    if cause in ("program", "permission"):
        subject = word if word == command.name and word[0] not in "-/" else ""
    elif cause == "module":
        subject = next((one for one in _imports(command) if one.endswith(f" {word}")), "")
    elif "/" in command.name:
        return ""  # the project's own program, whose options are the work in hand
    elif cause == "option":
        flag = word if word.startswith("-") else f"-{word}"
        subject = f"{_head(command)} {flag}" if flag in _flags(command) else ""
    elif word in command.arguments[:3]:
        subject = " ".join((command.name, *command.arguments[: command.arguments.index(word) + 1]))
    return subject if _PLAIN.fullmatch(subject) else ""


def _subjects(command: Command) -> Iterator[str]:
    """Every subject that the command would be blamed for, if it failed."""
    words = [command.name, *takewhile(_SUBCOMMAND.fullmatch, command.arguments[:3])]
    if not command.launcher:
        yield from (" ".join(words[:length]) for length in range(1, len(words) + 1))
        yield from _imports(command)
    if "install" in command.arguments[:2]:
        yield from filter(_SUBCOMMAND.fullmatch, command.arguments)
    yield from (f"{_head(command)} {flag}" for flag in _flags(command))


def _fix(cause: Cause, subject: str, failed: Command, later: _Run) -> str:
    """What stands for the subject in a later command that is otherwise the same."""
    if cause in ("quoting", "other") or " import " in subject:
        return ""
    rest, activation = (failed.name, *failed.arguments)[len(subject.split()) :], ""
    for command in later.commands:
        words = (command.name, *command.arguments)
        head = " ".join(words[: len(words) - len(rest)])
        if cause == "option":
            dropped, added = {*failed.arguments} - {*words}, {*command.arguments} - {*failed.arguments}
            is_swap = dropped == {subject.split()[-1]} and len(added) == 1 and added <= _flags(command)
            if is_swap and command.name == failed.name:
                return f"{_head(failed)} {added.pop()}"
        elif re.fullmatch(r"(?:source|\.) [\w.][\w./-]*/activate", _written(command)):
            activation = f"{_written(command)} && "
        elif words[len(words) - len(rest) :] == rest:
            prefix = activation + "".join(f"{one} " for one in command.assignments if one.startswith("PYTHONPATH="))
            if (prefix and head == subject) or _stands_for(head, subject, bool(rest)):
                return prefix + head
    return ""


def _stands_for(head: str, subject: str, same_arguments: bool) -> bool:
    """`uv run pytest` and `.venv/bin/pytest` for `pytest`, `python3` for `python`, `bun` for `rtk bun`."""
    new, old = head.split(), subject.split()
    if not new or head == subject or new[0] in _LOOKING or new[0] in ("which", "type", "command", "chmod", "man"):
        return False
    if {"install", "add", "get", "info", "show"} & {*new} - {*old} or new[0].startswith("/"):
        return False
    if "ssh" in new or "://" in head:
        return False  # it ran on another machine, which no lesson should send an agent to
    name, wanted = posixpath.basename(new[-1]), posixpath.basename(old[-1])
    return wanted in name or (name in wanted and len(name) > 2) or (same_arguments and len(new) == len(old) == 1)


def _folder_fix(error: str, run: _Run, later: Sequence[_Run], top: str) -> tuple[Cause, str, Command, str] | None:
    """The same command worked from another folder. Where the agent had left the top unawares, that is "drift"."""
    entered = next((one for one in run.commands if one.name == "cd"), None)
    if entered and re.search(r"\bcd:", error):
        target = "".join(entered.arguments[:1]).strip("/")
        rest = {_written(one) for one in run.commands if one.name != "cd"}
        retried = (one for one in later if rest & set(map(_written, one.commands)))
        was_there = any(f"cd {target}" not in one.call.text and _is_back(one, target, top) for one in retried)
        return ("drift", "cd", entered, "") if was_there and _written(entered)[3:4] not in "/~$" else None
    failed = next((one for one in run.commands if one.name != "cd"), None)
    for command in (command for one in later for command in one.commands) if failed else ():
        if failed and _written(command) == _written(failed) and command.folder not in ("", failed.folder):
            folder = _from_top(command.folder, top)
            if folder == "." and not failed.folder:
                return "drift", "cd", failed, ""
            if (
                failed.program not in _LOOKING
                and _PLAIN.fullmatch(f"{_head(failed)} {folder}")
                and folder[0] not in "./"
            ):
                return "folder", _head(failed), failed, folder
    return None


def _is_back(run: _Run, target: str, top: str) -> bool:
    return _from_top(run.commands[-1].folder, top) == "." or run.commands[-1].folder.rstrip("/").endswith(f"/{target}")


def _from_top(folder: str, top: str) -> str:
    return (
        posixpath.relpath(folder, top) if folder.startswith("/") and top.startswith("/") else posixpath.normpath(folder)
    )


def _head(command: Command) -> str:
    """The program with its subcommands."""
    words = () if command.program in _LOOKING else takewhile(_SUBCOMMAND.fullmatch, command.arguments[:2])
    return " ".join((command.name, *list(words)[: 1 if command.name == "git" else 2]))


def _flags(command: Command) -> set[str]:
    flags = {word.partition("=")[0] for word in command.arguments if re.match(r"--?\w[\w-]*(?:=|$)", word)}
    return flags | {f"-{letter}" for flag in flags if flag[1] != "-" and len(flag) < 6 for letter in flag[1:]}


def _imports(command: Command) -> Iterator[str]:
    if re.fullmatch(r"python[\d.]*", command.name) and not command.launcher:
        if command.arguments[:1] == ("-m",):
            yield " ".join((command.name, *command.arguments[:2]))
        for name in _IMPORT.findall("\n".join((*command.arguments, command.stdin))):
            yield f"{command.name} import {name}"


def _written(command: Command) -> str:
    return one_line(" ".join((command.name, *command.arguments)), 200)
