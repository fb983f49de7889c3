"""Aider's `.aider.chat.history.md`: all of a repository's sessions in one Markdown file."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from pathlib import Path
from typing import Literal

from sayonce.agents.base import Agent
from sayonce.agents.parts.memory import MemoryFiles, MemoryPlaces, Start, named_files
from sayonce.logs.format import Log, Transcript
from sayonce.logs.outline import outline
from sayonce.logs.recorder import Recorder
from sayonce.logs.sidecars import sidecar_lines
from sayonce.logs.toolcalls import added_lines, new_lines
from sayonce.model.build import digest
from sayonce.model.calls import Call
from sayonce.model.events import Event, EventKind, Tool, Via
from sayonce.system.environment import Environment
from sayonce.system.files import read_text
from sayonce.text.yaml import yaml_settings

_HISTORY = ".aider.chat.history.md"
_START = "# aider chat started at "
_CHAT_COMMAND = re.compile(r"/(?:ask|code|architect|context|ok)\s+")
_OTHER_COMMAND = re.compile(r"!|/[\w-]+(?:\s|$)")
_OWN_PROMPTS = (
    "<blank>",
    "# Fix any errors below",
    "# Question:",
    "I ran this command:",
    "I've written your instructions in comments",
    'Find the "AI" comments below',
)
_GIVEN_PROMPT = re.compile(r"\s(?:--msg|--message|-m)[\s=]")
_UNATTENDED = re.compile(r"\s--yes(?:-always)?(?:\s|$)")
_PROMPT_FILE = re.compile(r"\s(?:--message-file|-f)[\s=]")
_AFTER_REPLY = ("> Tokens: ", "> Applied edit", "> ^C")
_AFTER_COMMAND = ("Running ", "Run shell command", "Add command output")
_FAILURES = ("The LLM did not conform to the edit format", "Failed to apply edit to ")
_LONGEST_PAUSE = 24 * 3600  # beyond it, the same words were more likely typed in another session

Role = Literal["input", "output", "reply"]
Lines = list[tuple[int, str]]


@dataclass(frozen=True, slots=True)
class _Block:
    role: Role
    line: int
    text: str


class AiderFormat:
    name = "aider"
    agent = "aider"
    appends = False  # the file only grows, but a line's meaning depends on those around it

    def folders(self, environment: Environment, project: Path | None) -> list[Path]:
        return [path.parent for path in _histories(environment, project)]

    def find(self, environment: Environment, project: Path | None) -> Iterator[Path]:
        return (path for path in _histories(environment, project) if path.is_file())

    def recognises(self, path: Path, head: str) -> bool:
        shape = outline(head)
        if not shape.is_text or not shape.lines:
            return False
        if any(line.startswith((_START, "> Aider v")) for line in shape.lines[:3]):
            return True
        # A history that has been trimmed starts anywhere.
        trimmed = _HISTORY in path.name or any(line.startswith((">", "#### ")) for line in shape.lines[:2])
        return trimmed and (f"\n{_START}" in head or (_HISTORY in path.name and "\n#### " in head))

    def read(self, log: Log) -> Iterator[Transcript]:
        cwd = str(log.path.absolute().parent) if log.path.name == _HISTORY else ""
        times = _input_times(log.path.with_name(".aider.input.history"))
        seen: Counter[str] = Counter()
        unprompted = False
        for started, lines in _sessions(log):
            blocks = list(_blocks(lines))
            events = _Session(_local_time(started), times).record(blocks)
            opening = next((event.text for event in events if event.kind is EventKind.HUMAN), None)
            if opening is not None:
                id = digest(started, opening)
                seen[id] += 1
                yield Transcript(digest(id, seen[id]), cwd, events, headless=_is_scripted(blocks))
            # Two Aiders at once leave a reply under the other's heading, so only the latest exchange is a sign.
            unprompted = opening is None and (unprompted or _is_unprompted(blocks))
        if unprompted:
            log.not_understood()


class _Session:
    def __init__(self, start: float | None, times: dict[str, list[float]]) -> None:
        self._recorder = Recorder()
        self._recorder.time = start
        self._times = times
        self._echo = ""  # Aider logs what it passes from one of its modes to another as if it were typed
        self._last_call = ""

    def record(self, blocks: list[_Block]) -> list[Event]:
        for block in blocks:
            self._recorder.line = block.line
            {"input": self._input, "output": self._output, "reply": self._reply}[block.role](block.text)
        return self._recorder.events

    def _input(self, text: str) -> None:
        echo, self._echo = self._echo, ""
        if text.split() == echo.split() or "(Y)es/(N)o" in text.partition("\n")[0]:
            return
        self._move_time(text)
        command = _CHAT_COMMAND.match(text)
        if command:
            text = self._echo = text[command.end() :]
        elif _OTHER_COMMAND.match(text):
            return
        if not text.startswith(_OWN_PROMPTS):
            self._recorder.typed(text, via=Via.COMMAND if command else Via.PROMPT)

    def _move_time(self, text: str) -> None:
        times = self._times.get(text.partition("\n")[0].strip(), [])
        now = self._recorder.time
        if now is not None and (at := bisect_right(times, now)) < len(times) and times[at] - now < _LONGEST_PAUSE:
            self._recorder.time = times[at]

    def _reply(self, text: str) -> None:
        self._echo = text
        prose, edits = _split_edits(text)
        self._recorder.reply(prose)
        for path, added in edits:
            self._call(Tool.EDIT, added, path)

    def _output(self, text: str) -> None:
        previous = ""
        printed: list[str] = []  # since the last command began
        for line in filter(None, text.split("\n")):
            if line.startswith(_AFTER_COMMAND):
                self._ended(printed)
            else:
                printed.append(line)
            if line.startswith("^C "):
                self._recorder.interrupt()
            elif line.startswith("Removed: "):  # /undo took the last change back
                self._recorder.denial(self._last_call)
            elif line.startswith(_FAILURES):
                self._recorder.result(self._last_call, failed=True)
            elif line.startswith("Applied edit to "):
                self._applied(line.removeprefix("Applied edit to "))
            elif line.startswith("Running ") and previous.startswith(("Run shell command", "Running ")):
                self._call(Tool.SHELL, line.removeprefix("Running "))
            elif line.startswith("Run shell command") and line.endswith((" n", " d", " s")):
                self._call(Tool.SHELL, previous)
                self._recorder.denial(self._last_call)
            previous = line
        self._ended(printed)

    def _ended(self, printed: list[str]) -> None:
        if printed:
            self._recorder.result(self._last_call, "\n".join(printed))
            printed.clear()

    def _applied(self, path: str) -> None:
        """Record an edit in a format whose text is not understood."""
        for event in reversed(self._recorder.events):
            if path in event.paths:
                return
            if event.kind is not EventKind.CALL:
                break
        self._call(Tool.EDIT, "", path)

    def _call(self, tool: Tool, text: str, path: str = "") -> None:
        self._last_call = f"{self._recorder.line}.{len(self._recorder.events)}"
        self._recorder.calls([Call(tool, text, (path,) if path else ())], self._last_call)


def _histories(environment: Environment, project: Path | None) -> list[Path]:
    named = environment.variables.get("AIDER_CHAT_HISTORY_FILE", "")
    paths = [project / _HISTORY] if project else []
    if named.startswith("~") or Path(named).is_absolute():
        paths.append(environment.folder("AIDER_CHAT_HISTORY_FILE", environment.home))
    elif named and project:
        paths.append(project / named)
    return list(dict.fromkeys(paths))


def _sessions(log: Log) -> Iterator[tuple[str, Lines]]:
    started = ""
    lines: Lines = []
    for number, line in log.lines():
        if line.startswith(_START):
            yield started, lines
            started, lines = line.removeprefix(_START).strip(), []
        else:
            lines.append((number, line))
    yield started, lines


def _blocks(lines: Lines) -> Iterator[_Block]:
    for role, group in groupby(_roles(lines), key=lambda item: item[0]):
        _, numbers, texts = zip(*group, strict=True)
        if role and (text := "\n".join(texts).strip()):
            yield _Block(role, numbers[0], text)


def _roles(lines: Lines) -> Iterator[tuple[Role | None, int, str]]:
    """Aider ends its own lines with two spaces, which tells them from the model's headings and quotations."""
    marked = any(line.endswith("  ") for _, line in lines if line.startswith(("> ", "#### ")))
    role: Role | None = None
    unfinished = False  # only the first line of a long output has the prefix, and only its last the spaces
    for position, (number, line) in enumerate(lines, 1):
        ended = line.endswith("  ") or (position == len(lines) and role != "reply")
        if line.startswith(("#### ", "####\xa0")) or line == "####":
            # Where an editor has stripped the spaces, a heading within a reply is told by its first letter.
            heading = not ended if marked else role == "reply" and (line[5:6].isupper() or line[5:6] in "`*123456789")
            if role == "input" or not heading:
                role, unfinished = "input", False
            role = role or "reply"
        elif line.startswith("> ") or line == ">":
            if ended or role != "reply" or (not marked and line.startswith(_AFTER_REPLY)):
                role, unfinished = "output", marked and not ended
        elif unfinished:
            unfinished = not ended
        elif not line.strip():
            role = role if role == "reply" else None
        elif role != "output":
            role = "reply"
        prefix = {"input": "####", "output": ">"}.get(role or "", "")
        yield role, number, line.removeprefix(prefix).removeprefix(" ").rstrip() if prefix else line


def _split_edits(reply: str) -> tuple[str, list[tuple[str, str]]]:
    """A reply's prose, and the path and added text of each SEARCH/REPLACE block or unified diff."""
    first, *pieces = f"\n{reply}".split("\n<<<<<<< SEARCH")
    prose, edits, path = [first], [], ""
    for piece in pieces:
        before = prose[-1].split("\n")
        while len(before) > 1 and before[-1].startswith("```"):
            before.pop()
        if before[-1].strip() and " " not in before[-1].strip():
            path = before.pop().strip("`*#: ")
        prose[-1] = "\n".join(before[:-1] if before and before[-1].startswith("```") else before)
        block, _, after = piece.partition("\n>>>>>>> REPLACE")
        old, _, new = block.partition("\n=======")
        edits.append((path, new_lines(old.strip("\n"), new.strip("\n"))))
        prose.append(after.removeprefix("\n```"))
    for diff in reply.split("\n+++ ")[1:] if not pieces else ():
        name, _, hunks = diff.partition("\n")
        edits.append((name.strip().removeprefix("b/"), added_lines(hunks.partition("\n```")[0])))
    return "".join(prose), edits


def _is_unprompted(blocks: list[_Block]) -> bool:
    """Whether the model was paid for a reply, though no line looks like input."""
    return all(block.role != "input" for block in blocks) and any("Tokens: " in block.text for block in blocks)


def _is_scripted(blocks: list[_Block]) -> bool:
    """Aider asks before it acts even when given `--message`, so someone is there unless it was told not to ask."""
    lines = blocks[0].text.split("\n", 8)[:8] if blocks[0].role == "output" else []
    command = next((line for line in lines if "aider" in line and " -" in line), "")
    return bool(_PROMPT_FILE.search(command) or (_GIVEN_PROMPT.search(command) and _UNATTENDED.search(command)))


def _input_times(path: Path) -> dict[str, list[float]]:
    """When each line was typed: the chat history has only the time at which a session began."""
    times = defaultdict(list)
    time = None
    for line in sidecar_lines(path):
        if line.startswith("# "):
            time = _local_time(line[2:])
        elif line.startswith("+") and time is not None:
            times[line[1:].strip()].append(time)
            time = None
    return {line: sorted(moments) for line, moments in times.items()}


def _local_time(text: str) -> float | None:
    try:
        return datetime.fromisoformat(text.strip()).timestamp()
    except (ValueError, OverflowError, OSError):
        return None


def _project_files(start: Start, folder: Path) -> MemoryFiles:
    """aider loads only what `read:` names in its settings."""
    settings = yaml_settings(read_text(folder / ".aider.conf.yml"))
    return MemoryFiles(tuple(folder / name for name in named_files(settings.get("read"))))


AGENT = Agent(
    "aider",
    (AiderFormat(),),
    title="aider",
    memory=MemoryPlaces(_project_files),
    key_files=(r"\.aider\.conf\.yml", r"oauth-keys\.env"),
)
