"""Split what SpecStory shows under an agent's header into prose and tool calls."""

import re
from collections.abc import Iterator

from sayonce.logs.editors import without_spans
from sayonce.logs.places import path_of_uri
from sayonce.logs.recorder import Recorder
from sayonce.logs.toolcalls import added_lines, deletes, tool_named
from sayonce.model.calls import Call
from sayonce.model.events import EventKind, Tool
from sayonce.text.patches import deletion
from sayonce.text.regex import lazy_regex

_NAME = lazy_regex(r'data-tool-name="([^"\n]{1,200})"|Tool use: \*\*([^*\n]{1,200})\*\*')
_FENCE = lazy_regex(r"^```(\w*)\n(.*?)(?:^```$|\Z)", re.MULTILINE | re.DOTALL)
_PATH = lazy_regex(
    r"(?:Edit|Read|Write|Create|Delete) file: ([^<\n]+)"
    r"|Apply patch for ([^<\n]+)"
    r"|^\*\*(?:Add|Update|Delete): `([^`\n]+)`"
    r"|^(?: |Path: |File: )`([^`\n]+)`$"
    r"|^- (?:file_path|path): `([^`\n]+)`"
    r"|^The file (\S+) has been updated"
    r"|^File created successfully at: (\S+)"
    r"|\]\((file://[^)#\n]+)",
    re.MULTILINE,
)
_INLINE_COMMAND = lazy_regex(r"^(?:- command: |(?:<summary>)?Tool use: \S+ )?`([^`].*)`(?:</summary>)?$", re.MULTILINE)
_JSON_COMMAND = lazy_regex(r'"(?:original|command)": "((?:[^"\\\n]|\\.)+)"')
_FAILED = lazy_regex(
    r"\n(?:(?:(?:Error: )?Exit code:?|Process exited with code) ([1-9]\d{0,9})|<tool_use_error>|\*\*Error:\*\*)"
)
_REFUSED = lazy_regex(r"\nThe user doesn't want to (?:proceed with this tool use|take this action)")
_OPTION = lazy_regex(r"^- \*\*(.+?)\*\*(?: - (.*))?", re.MULTILINE)
_QUESTION = lazy_regex(r"^\*\*(.+?)(?:\*\*)?\n\nOptions:\n((?:- .*\n)+)", re.MULTILINE)
_ANSWER_TRAILER = lazy_regex(r'"(?:\. Read the answers|\. You can now continue| selected preview:| user notes:)')
_SHELL_FENCES = ("bash", "sh", "shell", "powershell")
_UNNAMED_TOOLS = (
    ("Edit file:", "edit_file"),
    ("Read file:", "read_file"),
    ("Searched codebase", "codebase_search"),
    ("Grep search", "grep_search"),
    ("Searched files", "file_search"),
    ("Listed ", "list_dir"),
    ("Searched web", "web_search"),
)


def record_reply(recorder: Recorder, text: str) -> None:
    for is_call, part in _parts(text):
        if is_call:
            _record_call(recorder, part)
            continue
        for section in without_spans(part, "<think>", "</think>").split("\n---\n\n"):
            _record_section(recorder, section.strip())
    _join_prose(recorder)


def _parts(text: str) -> Iterator[tuple[bool, str]]:
    """The `<tool-use>` elements, and the text between them."""
    first, *rest = f"\n{text}".split("\n<tool-use ")
    yield False, first
    for piece in rest:
        call, _, after = piece.partition("</tool-use>")
        yield True, call
        yield False, after


def _record_section(recorder: Recorder, section: str) -> None:
    """Before version 2, a rule set each call apart, and little else marked it."""
    if section == "Cancelled":
        recorder.interrupt()
    elif section.startswith(("Tool use: **", "<details>", "Read file: ")):
        _record_call(recorder, section)
    elif section.startswith("```bash\n") and section.endswith("```"):
        _record_call(recorder, section, "run_terminal_cmd")
    elif section != "---":
        recorder.reply(section)


def _join_prose(recorder: Recorder) -> None:
    """A reply may hold rules of its own, which must not cut it up."""
    events = recorder.events
    start = len(events)
    while start and events[start - 1].kind is EventKind.AGENT and events[start - 1].line == recorder.line:
        start -= 1
    if len(events) - start > 1:
        events[start].text = "\n\n".join(event.text for event in events[start:])
        del events[start + 1 :]


def _record_call(recorder: Recorder, text: str, name: str = "") -> None:
    if " \n" in text:  # left by an editor, where the patterns expect a line to end
        text = "\n".join(line.rstrip(" ") for line in text.split("\n"))
    if named := _NAME.search(text, 0, 400):
        name = named[1] or named[2]
    name = name or next((tool for opening, tool in _UNNAMED_TOOLS if opening in text[:200]), "tool")
    id = f"{recorder.line}.{len(recorder.events)}"
    call = recorder.calls([_described(name, text)], id)
    if name == "AskUserQuestion":
        _record_answers(recorder, text)
    lines = f"\n{text}"  # a line break is far quicker to search for than `^`
    if refused := _REFUSED.search(lines):
        recorder.denial(id, _reason(lines[refused.end() :]))
    elif text.endswith("\nCancelled") or "\nStatus: **cancelled**" in text:
        recorder.denial(id)
    elif call.tool is not Tool.READ:
        failed = _FAILED.search(lines)
        output = _output(text) if call.tool is Tool.SHELL else ""
        recorder.result(id, output, bool(failed), int(failed[1]) if failed and failed[1] else None)


def _described(name: str, text: str) -> Call:
    tool = tool_named(name)
    if tool is Tool.SHELL:
        return Call(tool, _command(text))
    if tool not in (Tool.READ, Tool.EDIT, Tool.WRITE):
        return Call(tool, name)
    paths = (_path(found),) if (found := _PATH.search(text)) else ()
    if paths and deletes(name):
        return deletion(paths[0])
    return Call(tool, name if tool is Tool.READ else _added_text(text, tool), paths)


def _output(text: str) -> str:
    """A call's first fence may hold the command, or its arguments."""
    fences = _FENCE.findall(text)
    if fences and fences[0][0] in (*_SHELL_FENCES, "json"):
        del fences[0]
    return _unescaped("".join(body for _, body in fences)) or text.partition("**Error:**")[2].partition("</details>")[0]


def _reason(refusal: str) -> str:
    said = refusal.partition("the user said:")[2].rpartition("\n```")[0].strip()
    return "" if said.startswith("The user wants to clarify") else said.partition("\n\nNote: The user's next")[0]


def _command(text: str) -> str:
    fence = _FENCE.search(text)
    if fence and fence[1] in _SHELL_FENCES:
        return _unescaped(fence[2].strip())
    if inline := _INLINE_COMMAND.search(text, 0, fence.start() if fence else len(text)):
        return inline[1]
    quoted = _JSON_COMMAND.search(text)
    return re.sub(r'\\(["\\])', r"\1", quoted[1]) if quoted else ""


def _path(found: re.Match[str]) -> str:
    path = found[found.lastindex or 0].strip()
    return path_of_uri(path) or path


def _added_text(text: str, tool: Tool) -> str:
    fences = _FENCE.findall(text)
    diffs = [added_lines(body) for language, body in fences if language == "diff"]
    if diffs:
        return _unescaped("\n".join(diffs))
    written = (body for _, body in fences if not body.startswith(("File created", "The file ", "The user ")))
    return next(written, "").rstrip("\n") if tool is Tool.WRITE else ""


def _unescaped(text: str) -> str:
    for entity, character in (("&#96;", "`"), ("&lt;", "<"), ("&gt;", ">"), ("&amp;", "&")):
        text = text.replace(entity, character)
    return text


def _record_answers(recorder: Recorder, text: str) -> None:
    """The answers to all of a dialog's questions stand in one line, joined by commas."""
    asked, answered, answers = text.rpartition("\n**Answer:** ")
    if not answered:
        return
    questions = [(question, dict(_OPTION.findall(options))) for question, options in _QUESTION.findall(asked)]
    rest = _ANSWER_TRAILER.split(answers.partition("</details>")[0])[0].strip()
    for position, (question, options) in enumerate(questions, 1):
        later = [rest.find(f", {option}") for _, others in questions[position:] for option in others]
        end = min((at for at in later if at >= 0), default=len(rest))
        if position < len(questions):
            end = next((len(option) for option in options if rest.startswith(f"{option}, ")), end)
        recorder.answer(question, list(options), rest[:end], options)
        rest = rest[end + 2 :]
