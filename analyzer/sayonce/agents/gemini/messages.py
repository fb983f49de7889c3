"""Turn Gemini's messages into events."""

import re
from collections.abc import Container, Iterable
from typing import Any

from sayonce.agents.gemini.history import INTERRUPTED, Message, texts_of
from sayonce.logs.editors import without_spans
from sayonce.logs.recorder import Recorder, opening_digest, option_descriptions, option_labels
from sayonce.logs.toolcalls import arguments_of
from sayonce.logs.values import as_dict, as_text, dicts, dig
from sayonce.model.events import Event, Via

_CLIENT_OPENINGS = (
    "### [System Note",
    "<loaded_context>",
    "<scratchpad>",
    "<session_context>",
    "<state_snapshot>",
    "Here is a summary of changes in the user's editor context",
    "Here is the user's editor context",
    "I ran the following shell command:",
    "Plan approved. Switching to",
    "System: ",
    "This is the Gemini CLI. We are setting up the context",
    "User has manually exited Plan Mode",
    "You are an AI agent that brings the power of Gemini",
    "[Function Response:",
    "[System: ",
)
_NUDGE = "Please continue."
_STEERING = ("User steering update:", "User hints:")
_FILES_MARK = "--- Content from referenced files ---"
_COMMAND = re.compile(r"/[\w:.-]+(?:\s+|$)|\?$")
_APPENDED_COMMAND = re.compile(r"\n\n(/[a-z][\w:-]* [^\n]+)$")
_CANCELLED = ("Request cancelled", "User cancelled the request")
_REFUSED = ("User denied", "did not allow", "denied by policy", "Tool execution blocked")
_PLAN_FEEDBACK = "Plan rejected. User feedback:"


def record_messages(recorder: Recorder, messages: Iterable[Message], typed: Container[str]) -> None:
    """`typed` holds prompts that are known to have come from the keyboard."""
    rewound: dict[str, Event] = {}
    resent: set[int] = set()
    for message in messages:
        recorder.at(message.line, message.time)
        if message.type == "user":
            if turn := _record_user(recorder, message.record, typed):
                opening = opening_digest(turn.text)
                if opening in rewound:
                    resent.add(id(rewound.pop(opening)))
                if message.rewound:
                    rewound[opening] = turn
                else:
                    rewound.clear()
        elif message.text.startswith(INTERRUPTED if message.type == "gemini" else _CANCELLED):
            recorder.interrupt()
        elif message.type == "gemini":
            recorder.reply(message.text, message.record.get("id"))
            for call in dicts(message.record.get("toolCalls")):
                _record_call(recorder, call)
    recorder.events = [event for event in recorder.events if id(event) not in resent]


def _record_user(recorder: Recorder, record: dict[str, Any], typed: Container[str]) -> Event | None:
    parts = texts_of(record.get("content"))
    if hint := next((part for part in parts if part.startswith(_STEERING)), ""):
        words = hint.partition("<user_input>")[2].rpartition("</user_input>")[0].strip()
        return recorder.typed(words.removeprefix("- "), record.get("id"), Via.QUEUE)
    shown = "".join(texts_of(record.get("displayContent"))).strip()
    if not shown and any("functionResponse" in part for part in dicts(record.get("content"))):
        return None
    sent = _without_context(parts)
    text = _without_context([shown]) or sent
    if not shown and text not in typed and (appended := _APPENDED_COMMAND.search(text[-2000:])):
        text = appended[1]  # before `displayContent`, a custom command showed only in the last line of its prompt
    if command := _COMMAND.match(text):
        # A built-in command is sent to no model, so it stands for nothing but itself.
        if text == sent or "sayonce" in command[0]:
            return None
        turn = recorder.typed(text[command.end() :], record.get("id"), Via.COMMAND)
        recorder.command(command[0].strip("/? \t\n"))
        return turn
    if text not in typed and (text == _NUDGE or text.startswith(_CLIENT_OPENINGS)):
        return None
    return recorder.typed(text, record.get("id"))


def _without_context(parts: list[str]) -> str:
    text = "".join(part for part in parts if len(parts) == 1 or not part.startswith(_CLIENT_OPENINGS))
    text = without_spans(text.partition(_FILES_MARK)[0], "<hook_context>", "</hook_context>")
    return without_spans(text, "<session_context>", "</session_context>").strip()


def _record_call(recorder: Recorder, call: dict[str, Any]) -> None:
    id = call.get("id")
    recorder.call(call.get("name"), call.get("args"), id)
    responses = [as_dict(dig(part, "functionResponse", "response")) for part in dicts(call.get("result"))]
    output = "\n".join(as_text(response.get("output")) or as_text(response.get("error")) for response in responses)
    if call.get("status") != "success" and any(refusal in output[:300] for refusal in _REFUSED):
        recorder.denial(id)
    elif call.get("status") == "cancelled":
        recorder.interrupt()
    elif call.get("name") == "exit_plan_mode" and _PLAN_FEEDBACK in output:
        feedback = output.partition(_PLAN_FEEDBACK)[2].partition("\n\nThe plan is stored at")[0]
        recorder.denial(id, feedback.partition("</untrusted_context>")[0])
    elif call.get("name") == "ask_user":
        answers = as_dict(arguments_of(output[output.find("{") : output.rfind("}") + 1]).get("answers"))
        for number, asked in enumerate(dicts(dig(call, "args", "questions"))):
            options = ["Yes", "No"] if asked.get("type") == "yesno" else option_labels(asked.get("options"))
            answer, described = as_text(answers.get(str(number))), option_descriptions(asked.get("options"))
            recorder.answer(as_text(asked.get("question")), options, answer, described)
    else:
        recorder.result(id, output, call.get("status") == "error")
