"""Cursor: its agent transcripts, as text or JSON Lines, and the Markdown that "Export Chat" saves."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from sayonce.agents.base import Agent
from sayonce.agents.parts.guard import GuardHook
from sayonce.agents.parts.memory import MemoryFiles, MemoryPlaces, RuleFolder, Start
from sayonce.logs.content import user_prose
from sayonce.logs.editors import editor_text, without_spans
from sayonce.logs.exports import ExportFormat
from sayonce.logs.format import Log, Transcript
from sayonce.logs.outline import outline
from sayonce.logs.places import belongs_to, files_in, folder_of_slug, slug, subfolders
from sayonce.logs.recorder import Recorder
from sayonce.logs.values import content_text, dicts, dig, parse_time
from sayonce.model.build import digest
from sayonce.system.environment import Environment
from sayonce.system.git import worktrees

_TRANSCRIPTS = "agent-transcripts"
_SPEAKERS = ("user:", "assistant:")
_EXPORT_SPEAKERS = ("**User**", "**Cursor**")
_EXPORTED = re.compile(r"_Exported on .* from Cursor")
_ARGUMENT = re.compile(
    r"^  (command|description|path|old_string|new_string|contents|pattern|replace_all|block_until_ms|timeout"
    r"|working_directory|required_permissions|is_background|offset|limit): ?",
    re.MULTILINE,
)
_LAST_CALL_PART = re.compile(r"^(?:\[Tool result\]|<think>)", re.MULTILINE)
_TIMESTAMP = re.compile(
    r"<timestamp>\s*(?:\w+, )?(?P<month>[A-Za-z]{3})[a-z]*\.? (?P<day>\d\d?), (?P<year>\d{4}),?(?: at)?"
    r" (?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d))?\s?(?P<half>[AP]M)?"
    r"(?: \((?:UTC|GMT)(?:(?P<sign>[-+\u2212])(?P<hours>\d\d?)(?::?(?P<minutes>\d\d))?)?\))?"
)
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")  # whatever the locale

Block = tuple[str, int, str]  # the speaker's header, its line, and what follows it


class _TranscriptFormat:
    agent = "cursor"
    _patterns: tuple[str, ...]

    def folders(self, environment: Environment, project: Path | None) -> list[Path]:
        usual = environment.home / ".cursor"
        moved = (environment.folder(variable, usual) for variable in ("CURSOR_DATA_DIR", "CURSOR_CONFIG_DIR"))
        return [folder / "projects" for folder in dict.fromkeys([usual, *moved])]

    def find(self, environment: Environment, project: Path | None) -> Iterator[Path]:
        folders = [folder for root in self.folders(environment, project) for folder in subfolders(root)]
        if project is not None and folders:
            roots = tuple(f"{slug(root)}-" for root in (project, *worktrees(project)))
            # A slug that starts like the project's may be a subfolder's, or a neighbour's.
            folders = [
                folder
                for folder in folders
                if (name := f"{slug(folder.name)}-").startswith(roots)
                and (name in roots or belongs_to(folder_of_slug(name), project))
            ]
        return files_in((folder / _TRANSCRIPTS for folder in folders), *self._patterns)


class CursorTextFormat(_TranscriptFormat):
    name = "cursor-txt"
    appends = False
    _patterns = ("*.txt", "*/*.txt")

    def recognises(self, path: Path, head: str) -> bool:
        shape = outline(head)
        marked = "<user_query>" in head or "\n[Tool call] " in head or _TRANSCRIPTS in path.parts
        return shape.is_text and marked and any(line in (*_SPEAKERS, "<user_query>") for line in shape.lines[:2])

    def read(self, log: Log) -> Iterator[Transcript]:
        recorder = Recorder()
        blocks = list(_blocks(log, _SPEAKERS))
        wrapped = any("<user_query>" in text for speaker, _, text in blocks if speaker == "user:")
        for speaker, line, text in blocks:
            recorder.line = line
            if speaker == "assistant:":
                _record_text_reply(recorder, text)
            elif speaker and (not wrapped or "<user_query>" in text):  # a YAML file in an edit has `user:` lines too
                _record_user(recorder, text)
        yield _transcript(log.path, recorder)


class CursorLinesFormat(_TranscriptFormat):
    name = "cursor-jsonl"
    appends = True
    _patterns = ("*.jsonl", "*/*.jsonl")

    def recognises(self, path: Path, head: str) -> bool:
        return any(
            "role" in record and "type" not in record and dig(record, "message", "content") is not None
            for record in outline(head).records
        )

    def read(self, log: Log) -> Iterator[Transcript]:
        recorder = Recorder(state=log.state)
        recorder.time = log.state.get("time")
        for line, record in log.records():
            recorder.at(line, record.get("timestamp") or recorder.time)
            _record(recorder, log, record)
        log.state["time"] = recorder.time
        yield _transcript(log.path, recorder)


class CursorExportFormat(ExportFormat):
    name = "cursor-export"
    agent = "cursor"

    def recognises(self, path: Path, head: str) -> bool:
        shape = outline(head)
        if any(map(_EXPORTED.match, shape.lines[:3])):
            return shape.is_text
        return shape.is_text and "**User**" in shape.lines[:4] and "\n---\n\n**Cursor**\n" in head

    def read(self, log: Log) -> Iterator[Transcript]:
        recorder = Recorder()
        for speaker, line, text in _blocks(log, _EXPORT_SPEAKERS, after="---"):
            recorder.line = line
            body = f"\n{text}".removesuffix("\n---")
            if speaker == "**User**":
                _record_user(recorder, body)
            elif speaker:
                recorder.reply(body)
        # An export made later, when the chat was longer, opens the same way.
        yield Transcript(
            digest(*(event.text[:200] for event in recorder.events[:2])), "", recorder.events, rendering=True
        )


def _blocks(log: Log, speakers: tuple[str, ...], after: str = "") -> Iterator[Block]:
    """Split a text at each speaker's header that is not inside a query and, if `after` is given, follows that line."""
    speaker, start, previous, in_query = "", 0, after, False
    lines: list[str] = []
    for number, line in log.lines():
        bare = line.strip()
        if line.rstrip() in speakers and not in_query and (not after or previous == after or not speaker):
            yield speaker, start, "\n".join(lines).strip()
            speaker, start, lines = bare, number, []
        else:
            lines.append(line)
        if speaker == "user:" and (bare == "<user_query>" or bare.endswith("</user_query>")):
            in_query = bare == "<user_query>"
        elif in_query and line.startswith("[Tool call] "):  # the closing tag was lost
            in_query = False
        previous = bare or previous
    yield speaker, start, "\n".join(lines).strip()


def _record_text_reply(recorder: Recorder, text: str) -> None:
    prose, *calls = f"\n{text}".split("\n[Tool call] ")
    recorder.reply(without_spans(prose, "<think>", "</think>").partition("\n[Tool result]")[0])
    for call in calls:
        name, _, rest = _LAST_CALL_PART.split(call, maxsplit=1)[0].partition("\n")
        _, *pairs = _ARGUMENT.split(rest)
        recorder.call(name.strip(), dict(zip(pairs[::2], (value.rstrip() for value in pairs[1::2]), strict=True)))


def _record(recorder: Recorder, log: Log, record: dict[str, Any]) -> None:
    role, content = record.get("role"), dig(record, "message", "content")
    if role == "user":
        _record_user(recorder, user_prose(log, content))
    elif role == "assistant" and isinstance(content, str | list):
        recorder.reply(without_spans(content_text(content), "<think>", "</think>").replace("[REDACTED]", ""))
    elif "role" in record and role not in ("system", "tool"):
        log.skip()
    elif record.get("type") == "turn_ended" and record.get("status") == "aborted":
        recorder.interrupt()
    recorder.blocks([block for block in dicts(content) if "text" not in block])


def _record_user(recorder: Recorder, raw: str) -> None:
    """Only prompts have a time, which stands for what follows too."""
    recorder.time = _sent_at(raw) or recorder.time
    recorder.typed(editor_text(raw))


def _sent_at(prompt: str) -> float | None:
    if not prompt.lstrip().startswith(("<", "[Image]")) or not (stamp := _TIMESTAMP.search(prompt)):
        return None
    year, day, hour, minute, second, hours, minutes = (
        int(stamp[name] or 0) for name in ("year", "day", "hour", "minute", "second", "hours", "minutes")
    )
    if stamp["half"]:
        hour = hour % 12 + (12 if stamp["half"] == "PM" else 0)
    try:
        clock = datetime(year, _MONTHS.index(stamp["month"]) + 1, day, hour, minute, second, tzinfo=UTC)
    except ValueError:
        return None
    offset = 3600 * hours + 60 * minutes
    return parse_time(clock.timestamp() + (-offset if stamp["sign"] == "+" else offset))


def _transcript(path: Path, recorder: Recorder) -> Transcript:
    if path.parent.name == "subagents":
        return Transcript(path.stem)
    name = next((folder.parent.name for folder in path.absolute().parents[:2] if folder.name == _TRANSCRIPTS), "")
    return Transcript(path.stem, folder_of_slug(name) if name else "", recorder.events)


def _project_files(start: Start, folder: Path) -> MemoryFiles:
    rules = RuleFolder(
        folder / ".cursor" / "rules", ".mdc", lambda front: front.get("alwaysApply") in ("true", "True"), "globs"
    )
    return MemoryFiles((folder / "AGENTS.md", folder / ".cursorrules"), rules=rules)


AGENT = Agent(
    "cursor",
    (CursorTextFormat(), CursorLinesFormat(), CursorExportFormat()),
    title="Cursor",
    folder_variables=("CURSOR_CONFIG_DIR", "CURSOR_DATA_DIR"),
    guard=GuardHook(
        settings_file=lambda environment: environment.home / ".cursor" / "hooks.json",
        event="preToolUse",
        prompt_event="beforeSubmitPrompt",
        tools={"Shell": "shell", "Write": "write", "Read": "read", "Delete": "delete"},
        refusal=lambda reason, line: {"permission": "deny", "agent_message": reason, "user_message": line},
        folder_key="working_directory",
        flat=True,
    ),
    memory=MemoryPlaces(
        _project_files,
        descends=True,
        never_created=(".cursorrules",),
        front_matter={".mdc": ("description: Standing rules for this project", "alwaysApply: true")},
    ),
)
