"""Claude Code's tool calls, and the results in which a person speaks: refusals and answers to questions."""

import re
from typing import Any

from sayonce.logs.recorder import option_descriptions
from sayonce.logs.toolcalls import new_lines
from sayonce.logs.typed import is_interrupt, typed_text
from sayonce.logs.values import as_dict, as_list, as_text, content_text, dicts, dig, parse_time
from sayonce.model.events import Event, EventKind, Tool, Via

_TOOLS = {
    **dict.fromkeys(("Bash", "PowerShell"), Tool.SHELL),
    **dict.fromkeys(("Read", "NotebookRead"), Tool.READ),
    **dict.fromkeys(("Grep", "Glob", "LS", "LSP"), Tool.SEARCH),
    **dict.fromkeys(("Edit", "MultiEdit", "NotebookEdit"), Tool.EDIT),
    "Write": Tool.WRITE,
    **dict.fromkeys(("WebFetch", "WebSearch"), Tool.WEB),
    **dict.fromkeys(("Task", "Agent"), Tool.TASK),
}
_REFUSALS = ("The user doesn't want to", "The user doesn’t want to", "User rejected")
_HOST_REFUSAL = re.compile(
    r"Permission (?:to use|for this)|Claude requested permissions|(?:\w+:\w+ )?[Hh]ook (?:PreToolUse|error)"
    r"|This command requires approval|.{0,80}operation blocked by hook"
)
_FEEDBACK = re.compile(r"the user said:|reason for the rejection:")
_AFTER_FEEDBACK = "Note: The user's next message may contain"

_NO_ANSWER = re.compile(r"\[?\(?(?:no (?:answer|response|option selected|preference)|notes only)\b", re.IGNORECASE)
_NUMBERED_ANSWER = re.compile(r"^\d+\. ", re.MULTILINE)

Questions = list[dict[str, Any]]


def call_event(block: dict[str, Any], line: int, time: float | None) -> Event:
    name, arguments = as_text(block.get("name")), as_dict(block.get("input"))
    tool = _TOOLS.get(name, Tool.OTHER)
    if tool is Tool.SHELL:
        text = as_text(arguments.get("command"))
    elif tool is Tool.WRITE:
        text = as_text(arguments.get("content"))
    elif tool is Tool.EDIT:
        text = "\n".join(map(_added_text, dicts(arguments.get("edits")) or [arguments]))
    else:
        text = name
    path = as_text(arguments.get("file_path") or arguments.get("notebook_path"))
    return Event(EventKind.CALL, line, time, text, as_text(block.get("id")), tool, (path,) if path else ())


def dialog_questions(block: dict[str, Any]) -> Questions:
    return _questions(dig(block, "input", "questions"))


def result_events(result: dict[str, Any], record: dict[str, Any], line: int, asked: Questions | None) -> list[Event]:
    details = as_dict(record.get("toolUseResult"))
    if not (result.get("is_error") or asked or "answers" in details):
        return []
    call, time = as_text(result.get("tool_use_id")), parse_time(record.get("timestamp"))
    output = content_text(result.get("content"))
    if result.get("is_error"):
        events = _error_events(output.removeprefix("Error: "), record, Event(EventKind.FAILURE, line, time, "", call))
    else:
        events = _answer_events(_questions(details.get("questions")) or asked or [], details, output, line, time)
    for index, event in enumerate(events):
        if event.kind in (EventKind.HUMAN, EventKind.PICK) and call:
            event.native_id = f"{call}#{index}"
    return events


def _added_text(edit: dict[str, Any]) -> str:
    return new_lines(as_text(edit.get("old_string")), as_text(edit.get("new_string") or edit.get("new_source")))


def _error_events(output: str, record: dict[str, Any], outcome: Event) -> list[Event]:
    if is_interrupt(output):
        return [Event(EventKind.INTERRUPT, outcome.line, outcome.time)]
    if not output.startswith(_REFUSALS) and not _HOST_REFUSAL.match(output) and not record.get("toolDenialKind"):
        return [outcome]
    outcome.kind = EventKind.DENIAL
    lead_in = _FEEDBACK.search(output, 0, 600) if output.startswith((*_REFUSALS, "Permission for this")) else None
    said = as_text(record.get("userFeedback")) or (output[lead_in.end() :] if lead_in else "")
    words = typed_text(said.partition(_AFTER_FEEDBACK)[0])
    if not words:
        return [outcome]
    return [outcome, Event(EventKind.HUMAN, outcome.line, outcome.time, words, via=Via.DENIAL)]


def _questions(value: object) -> Questions:
    def label(option: object) -> str:
        return as_text(option) or as_text(dig(option, "label"))

    return [
        {
            "question": as_text(item.get("question")),
            "options": [label(option) for option in as_list(item.get("options"))],
            "descriptions": [*option_descriptions(item.get("options")).items()],  # keys would escape redaction
        }
        for item in dicts(value)
    ]


def _answer_events(
    asked: Questions, details: dict[str, Any], output: str, line: int, time: float | None
) -> list[Event]:
    answers = as_dict(details.get("answers"))
    if not answers and output.startswith("User responses:"):  # a front end's own dialog, which answers in order
        answers = dict(zip((item["question"] for item in asked), _NUMBERED_ANSWER.split(output)[1:], strict=False))
    offered = {item["question"]: tuple(item["options"]) for item in asked}
    described = {item["question"]: dict(item.get("descriptions", ())) for item in asked}
    events = []
    for question, answer in answers.items():
        options = offered.get(question, ())
        picked, written = _split_answer(answer, options)
        notes = as_text(dig(details, "annotations", question, "notes")).strip()
        chosen = ", ".join(picked)
        said = [(EventKind.PICK, chosen, described[question].get(chosen, "") if picked else "")]
        said += [(EventKind.HUMAN, written, ""), (EventKind.HUMAN, notes if notes != written else "", "")]
        events += [
            Event(kind, line, time, text, via=Via.DIALOG, question=question, options=options, description=description)
            for kind, text, description in said
            if text
        ]
    return events


def _split_answer(answer: object, options: tuple[str, ...]) -> tuple[list[str], str]:
    """The labels that were picked, and the words that the person added. Several picks are joined by commas."""
    rest = (as_text(answer) or ", ".join(map(as_text, as_list(answer)))).strip()
    labels = sorted(filter(None, map(str.strip, options)), key=len, reverse=True)
    picked = []
    while label := next((label for label in labels if rest == label or rest.startswith(f"{label}, ")), None):
        picked.append(label)
        labels.remove(label)
        rest = rest[len(label) + 2 :]
    return picked, "" if _NO_ANSWER.match(rest) and len(rest) < 60 else typed_text(rest)
