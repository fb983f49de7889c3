"""`sayonce guard-hook`: judge a tool call, or hear a prompt, for scripts/guard.py.

Its arguments are AGENT CWD MEMO STAMP, then a ROOT and a FILE for each file of guards; the host's request is the input.
A host is waiting, so a call is judged from MEMO alone, and what makes that is imported only when it is out of date.
"""

import json
import os
import sys
from collections.abc import Sequence
from typing import Any

from sayonce import __version__
from sayonce.checks.form import from_data
from sayonce.checks.guard import ALLOW
from sayonce.checks.guard.branch import current_branch
from sayonce.checks.guard.calls import calls_in
from sayonce.checks.guard.session import Session, load, save
from sayonce.checks.orders import Step
from sayonce.checks.outcome import Breach
from sayonce.checks.place import Place


def main(arguments: Sequence[str], given: bytes) -> None:
    agent, cwd, memo_file, stamp, *sources = arguments
    request, memo, lines = json.loads(given), load(memo_file), []
    folder = os.path.join(os.path.dirname(os.path.dirname(memo_file)), "sessions")
    session = Session(folder, str(request.get("session_id") or request.get("conversation_id") or ""))

    is_prompt = "tool_name" not in request
    is_stale = (memo.get("stamp"), memo.get("command"), memo.get("version")) != (stamp, sys.argv[0], __version__)
    if is_stale:
        from sayonce.checks.guard.memo import new_memo, news

        earlier, memo = memo, new_memo(agent, stamp, sources)
        lines += news(earlier.get("checks", {}), memo["checks"])
        save(memo_file, memo)
    if memo["faulty"] and (is_prompt or is_stale):
        lines.insert(0, memo["faulty"])

    answer: dict[str, Any] = {}
    if is_prompt:
        if _asks_to_allow(request):
            from sayonce.checks.guard.memo import some

            rules = session.allow_once()
            lines.append(f"sayonce: allowed once: {some(rules)}" if rules else "sayonce: no call has been refused.")
    elif broken := _broken(memo, request, cwd, session):
        lines.append(broken["line"])
        answer = broken["refusal"]
    if lines:
        answer["systemMessage"] = "\n".join(lines)
    if answer:
        print(json.dumps(answer))


def _asks_to_allow(request: Any) -> bool:
    """The whole prompt must be those words, and come from the person: an agent can schedule prompts too."""
    words = str(request.get("prompt")).strip(" \t\r\n\"'`.!").lower().split()
    return words == ALLOW.split() and request.get("source", "user") in ("user", "sdk") and not request.get("agent_id")


def _broken(memo: dict[str, Any], request: Any, cwd: str, session: Session) -> dict[str, Any] | None:
    """The memo's guard that refuses the call."""
    if request["tool_name"] not in memo["tools"]:
        return None
    calls = list(calls_in(memo["tools"][request["tool_name"]], request["tool_input"], cwd))
    cwd = os.path.join(cwd, request["tool_input"].get(memo["folder_key"]) or "")
    call_id, branch = str(request.get("tool_use_id") or ""), current_branch(cwd)
    allowed, before, after, excused = session.allowed(call_id), session.steps(), {}, None
    guards: list[dict[str, Any]] = memo["guards"]
    for guard in guards:
        check, place = from_data(guard["check"]), Place(guard["root"], cwd, branch)
        steps = list(map(Step, before.get(guard["key"], ())))
        for call in calls:
            outcome, steps = check.judge(call, place, steps)
            # Where steps cannot be recorded, one that seems to be missing may well have been taken.
            if not isinstance(outcome, Breach) or (steps and outcome.omission and not session.save_steps(before)):
                continue
            if guard["rule"] not in allowed:
                session.note_refusal([*allowed, guard["rule"]] if excused else [guard["rule"]])
                return guard
            excused = guard
        if steps:
            after[guard["key"]] = list(map(str, steps))
    if excused and not session.use_pass(call_id):
        return excused
    if before | after != before:
        session.save_steps(before | after)
    return None
