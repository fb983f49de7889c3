"""The results of Claude Code's tool calls, in some of which a person speaks: refusals and answers to questions."""

import re
from typing import Any

from sayonce.logs.recorder import Recorder, option_descriptions, option_labels
from sayonce.logs.typed import is_interrupt, typed_text
from sayonce.logs.values import as_dict, as_list, as_text, content_text, dicts, dig
from sayonce.model.events import Event, EventKind, Via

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


def dialog_questions(block: dict[str, Any]) -> Questions:
    return _questions(dig(block, "input", "questions"))


def record_result(recorder: Recorder, result: dict[str, Any], record: dict[str, Any], asked: Questions | None) -> None:
    details, output = as_dict(record.get("toolUseResult")), content_text(result.get("content"))
    call, first = as_text(result.get("tool_use_id")), len(recorder.events)
    if result.get("is_error"):
        _record_error(recorder, call, output.removeprefix("Error: "), record)
    elif asked or "answers" in details:
        asked = _questions(details.get("questions")) or asked or []
        recorder.events += _answer_events(asked, details, output, recorder.line, recorder.time)
    else:
        recorder.result(call, output)
    for index, event in enumerate(recorder.events[first:]):
        if event.kind in (EventKind.HUMAN, EventKind.PICK) and call:
            event.native_id = f"{call}#{index}"


def _record_error(recorder: Recorder, call: str, output: str, record: dict[str, Any]) -> None:
    if is_interrupt(output):
        recorder.interrupt()
    elif output.startswith(_REFUSALS) or _HOST_REFUSAL.match(output) or record.get("toolDenialKind"):
        lead_in = _FEEDBACK.search(output, 0, 600) if output.startswith((*_REFUSALS, "Permission for this")) else None
        said = as_text(record.get("userFeedback")) or (output[lead_in.end() :] if lead_in else "")
        recorder.denial(call, said.partition(_AFTER_FEEDBACK)[0])
    else:
        recorder.result(call, output, failed=True)


def _questions(value: object) -> Questions:
    return [
        {
            "question": as_text(item.get("question")),
            "options": option_labels(item.get("options")),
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
