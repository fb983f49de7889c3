"""Turn OpenCode's messages, which are the same in each of its stores, into events."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from sayonce.logs.format import Log, Transcript
from sayonce.logs.recorder import Recorder, option_descriptions, option_labels
from sayonce.logs.values import as_dict, as_list, as_text, dicts, dig, parse_time

_REJECTED = (
    "The user rejected permission",
    "The user has specified a rule which prevents",
    "The user dismissed this",
    "The user declined",
)
_OWN_COMMAND = "The following tool was executed by the user"


class Message(NamedTuple):
    line: int
    info: dict[str, Any]
    parts: list[dict[str, Any]]

    @property
    def time(self) -> float:
        return parse_time(dig(self.info, "time", "created")) or 0


def session_transcript(
    log: Log, session: dict[str, Any], messages: Iterable[Message], recorder: Recorder
) -> Transcript:
    id, cwd = as_text(session.get("id")), as_text(session.get("directory") or dig(session, "location", "directory"))
    if as_text(session.get("parentID")):
        return Transcript(id, cwd)  # a subagent's
    persons_command = False  # what they ran with `!` is logged as a reply
    for line, info, parts in messages:
        recorder.at(line, dig(info, "time", "created"))
        if info.get("role") == "user":
            persons_command = any(part.get("text") == _OWN_COMMAND for part in parts)
            if not all(map(_is_known, parts)):
                log.not_understood()
            if not persons_command:
                recorder.typed(prose_of(parts), info.get("id"))
        elif info.get("role") == "assistant" and info.get("summary") is not True and not persons_command:
            cwd = cwd or as_text(dig(info, "path", "cwd"))
            _record_reply(recorder, info, parts)
    # `opencode run` forbids the question tool, since nobody is there to answer.
    rules = dicts(session.get("permission") or session.get("permissions"))
    headless = any("question" in rule.values() and "deny" in rule.values() for rule in rules)
    return Transcript(id, cwd, recorder.events, headless)


def prose_of(parts: list[dict[str, Any]]) -> str:
    own = (part for part in parts if part.get("type") == "text" and not (part.get("synthetic") or part.get("ignored")))
    return "\n".join(as_text(part.get("text")) for part in own).strip()


def _is_known(part: dict[str, Any]) -> bool:
    if part.get("type") == "text":
        return isinstance(part.get("text"), str)
    return part.get("type") in ("file", "agent", "compaction", "subtask")


def _record_reply(recorder: Recorder, info: dict[str, Any], parts: list[dict[str, Any]]) -> None:
    for part in parts:
        if part.get("type") == "tool":
            _record_call(recorder, part)
        else:
            recorder.reply(prose_of([part]))
    if dig(info, "error", "name") == "MessageAbortedError":
        recorder.interrupt()


def _record_call(recorder: Recorder, part: dict[str, Any]) -> None:
    state = as_dict(part.get("state"))
    # Some providers number their calls from 0 in each reply.
    id = f"{as_text(part.get('callID'))}.{len(recorder.events)}"
    recorder.call(part.get("tool"), state.get("input"), id)
    error = as_text(state.get("error")).removeprefix("Error: ")
    if error.startswith(_REJECTED):
        recorder.denial(id, error.partition("with the following feedback: ")[2])
    elif error != "Tool execution aborted":
        output = as_text(state.get("output") or dig(state, "metadata", "output"))
        failed = state.get("status") == "error"
        recorder.result(id, f"{output}\n{error}".strip(), failed, dig(state, "metadata", "exit"))
    if part.get("tool") == "question":
        answers = as_list(dig(state, "metadata", "answers"))
        for asked, chosen in zip(dicts(dig(state, "input", "questions")), answers, strict=False):
            question, options = as_text(asked.get("question")), asked.get("options")
            for answer in option_labels(chosen):
                recorder.answer(question, option_labels(options), answer, option_descriptions(options))
