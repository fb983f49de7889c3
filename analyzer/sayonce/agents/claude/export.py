"""The text that Claude Code's `/export` writes: the conversation as the terminal showed it."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from sayonce.logs.exports import ExportFormat
from sayonce.logs.format import Log, Transcript
from sayonce.logs.outline import outline
from sayonce.logs.recorder import Recorder
from sayonce.logs.typed import is_typed_command, typed_command
from sayonce.model.build import digest
from sayonce.model.events import Via
from sayonce.text.regex import lazy_regex

_BANNER = lazy_regex(r"[^\w#<>\"'`]*[▐█╭✻][^\w]*(?:Welcome to Claude Code|Claude Code v\d)")
_FOLDER = lazy_regex(r"[^\w/~]*\s(?:cwd: )?(~?/[^\s│…]+)\s*(?:│|$)")
_PERSON = ("❯", ">")  # in newer versions, and in older
_AGENT = ("⏺", "●")
_RESULT = "⎿"
_FOLDED = "(ctrl+o to expand)"
_MARGIN = lazy_regex(r"^[❯>⏺● ]\ufe0f? ?")
_CALL = lazy_regex(r"([A-Z]\w*(?: [A-Z]\w*)?)\((.*)\)", re.DOTALL)
_TOOLS = {"Update": "Edit"}
_ANSWER = lazy_regex(r"· (.*?) → (.*?)(?= · |\Z)")
_LIST_ITEM = lazy_regex(r"\s*(?:[-*•#]|\d+[.)])")
_USUAL_WIDTH = 80
_NARROWEST = 60  # a shorter line was not wrapped


class ClaudeExportFormat(ExportFormat):
    name = "claude-export"
    agent = "claude"

    def recognises(self, path: Path, head: str) -> bool:
        lines = outline(head).lines
        if any(map(_BANNER.match, lines[:2])):
            return True
        return any(line.startswith("❯") for line in lines[:2]) and bool(re.search(r"\n⏺ |\n\s*\n● ", head))

    def read(self, log: Log) -> Iterator[Transcript]:
        recorder, cwd, prompt = Recorder(), "", ""
        for number, lines in _blocks(log):
            recorder.at(number)
            marker = lines[0][:1]
            if marker in _PERSON and prompt in ("", marker):
                prompt = marker
                _record_person(recorder, _unwrapped(_split(lines)[0]))
            elif marker in _AGENT:
                _record_agent(recorder, *_split(lines))
            elif not recorder.events and not cwd:
                cwd = next((os.path.expanduser(found[1]) for found in map(_FOLDER.match, lines) if found), "")
            if any(re.match(rf"\s*{_RESULT}\s+Interrupted", line) for line in lines):
                recorder.interrupt()
        # An export made later, when the conversation was longer, opens the same way.
        id = digest(*(event.text[:200] for event in recorder.events[:2]))
        yield Transcript(id, cwd, recorder.events, rendering=True)


def _blocks(log: Log) -> Iterator[tuple[int, list[str]]]:
    """Each line that starts at the margin, with the indented ones under it."""
    start, lines = 1, [""]
    for number, line in log.lines():
        runs_on = line[:1].isalnum() and lines[-1].strip()
        if line[:1].strip() and not line.startswith(_RESULT) and not runs_on:
            yield start, lines
            start, lines = number, []
        lines.append(line.replace("\xa0", " "))
    yield start, lines


def _split(lines: list[str]) -> tuple[list[str], list[str]]:
    """What was said, without its margin, and the results shown under it."""
    end = next((at for at, line in enumerate(lines) if line.lstrip().startswith(_RESULT)), len(lines))
    if lines[0].startswith(_PERSON):
        # What follows a blank line is the client's, unless it is padded to the width of the prompt as well.
        is_padded = lines[0].endswith("  ") or len(lines[0]) == _USUAL_WIDTH
        ends = (at for at, line in enumerate(lines[:end]) if (is_padded and not line) or _FOLDED in line)
        end = next(ends, end)
    return [_MARGIN.sub("", line) for line in lines[:end]], [
        line.strip().lstrip(_RESULT).strip() for line in lines[end:]
    ]


def _unwrapped(lines: list[str]) -> str:
    """A line goes on in the next if that one's first word would not have fitted."""
    width = max((_NARROWEST, *map(len, lines)))
    pieces = []
    for line, following in zip(lines, [*lines[1:], ""], strict=False):
        word = following.partition(" ")[0]
        wrapped = word and len(line.rstrip()) + 1 + len(word) >= width and not _LIST_ITEM.match(following)
        pieces += [line.rstrip(), " " if wrapped else "\n"]
    return "".join(pieces).strip()


def _record_person(recorder: Recorder, text: str) -> None:
    if not is_typed_command(text):
        recorder.typed(text)
    elif command := typed_command(text):
        recorder.typed(command[1], via=Via.COMMAND)
        recorder.command(command[0])


def _record_agent(recorder: Recorder, said: list[str], results: list[str]) -> None:
    text = "\n".join(map(str.rstrip, said)).strip()
    if text.startswith("User answered Claude's questions"):
        # Nothing shows whether an answer was picked or typed, so it is taken for the agent's wording.
        for question, answer in _ANSWER.findall(" ".join(filter(None, results))):
            recorder.answer(question, [answer], answer)
    elif call := _CALL.fullmatch(text):
        recorder.call(_TOOLS.get(call[1], call[1]), {"command": call[2], "path": call[2]})
        output = "\n".join(results)
        recorder.result(output=output.removeprefix("Error: "), failed=output.startswith("Error"))
    else:
        recorder.reply(text)
