"""The questions that Codex puts to a person, and the answers."""

from typing import Any

from sayonce.agents.codex.text import dialog_replies
from sayonce.logs.recorder import Recorder, option_descriptions, option_labels
from sayonce.logs.toolcalls import arguments_of
from sayonce.logs.values import as_list, as_text, content_text, dicts, dig
from sayonce.model.build import digest

_TOOLS = ("request_user_input", "request_user_input_async")
_NOTE = "user_note: "
_REMEMBERED = 12


class Dialogs:
    def __init__(self, state: dict[str, Any], recorder: Recorder) -> None:
        self._recorder = recorder
        self._asked: list[dict[str, Any]] = state.setdefault("asked", [])

    def ask(self, item: dict[str, Any]) -> None:
        if item.get("name") not in _TOOLS:
            return
        self._asked += [
            {
                "call": digest(as_text(item.get("call_id"))),
                "id": as_text(question.get("id")),
                "question": as_text(question.get("question") or question.get("title")),
                "options": option_labels(question.get("options")),
                "descriptions": [*option_descriptions(question.get("options")).items()],  # keys would escape redaction
            }
            for question in dicts(arguments_of(item.get("arguments")).get("questions"))
        ]
        del self._asked[:-_REMEMBERED]

    def take_output(self, call: str, output: object) -> None:
        """The agent waited for these answers."""
        for question in [question for question in self._asked if question["call"] == digest(call)]:
            answers = dig(arguments_of(content_text(output)), "answers", question["id"], "answers")
            for answer in map(as_text, as_list(answers)):
                if answer in question["options"] or answer != "None of the above":
                    self._record(question, answer.removeprefix(_NOTE))

    def take_message(self, content: object) -> None:
        """The agent did not wait, so the answers come as a user message, which a log may hold twice."""
        for reply in dialog_replies(content):
            known = (question for question in reversed(self._asked) if question["question"] == reply["question"])
            first = len(self._recorder.events)
            self._record(next(known, {"question": reply["question"], "options": []}), reply["answer"])
            for index, event in enumerate(self._recorder.events[first:]):
                event.native_id = f"reply:{digest(*reply.values(), index, size=6)}"

    def _record(self, question: dict[str, Any], answer: str) -> None:
        descriptions = dict(question.get("descriptions", ()))
        self._recorder.answer(question["question"], question["options"], answer, descriptions)
