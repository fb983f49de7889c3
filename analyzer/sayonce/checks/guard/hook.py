"""`sayonce guard-hook`: judge a tool call, or hear a prompt, for scripts/guard.py.

Its arguments are AGENT CWD MEMO STAMP, then a ROOT and a FILE for each file of guards; the host's request is the input.
It leaves in MEMO what lets that script pass most calls without it. A host is waiting, so it imports little.
"""

import json
import os
import re
import sys
from collections.abc import Sequence
from typing import Any
from zlib import crc32

from sayonce.agents import agent_named
from sayonce.agents.parts.guard import GuardHook, read_calls
from sayonce.checks.check import Check
from sayonce.checks.guard import PERSONAL_FILE, SHARED_FILE
from sayonce.checks.guard.file import Guard, read_file
from sayonce.checks.guard.session import Session, load, save
from sayonce.checks.orders import Step
from sayonce.checks.outcome import Breach
from sayonce.checks.place import Place
from sayonce.system.git import current_branch

ALLOW = "sayonce allow"
_NAMED = 3  # rules or problems in one line

Rooted = Sequence[tuple[str, Guard]]  # each with the folder from which its paths start


def main(arguments: Sequence[str], given: bytes) -> None:
    agent, cwd, memo_file, stamp, *sources = arguments
    request, hook = json.loads(given), agent_named(agent).guard
    assert hook
    files = [(root, read_file(file)) for root, file in zip(sources[::2], sources[1::2], strict=True)]
    guards = [(root, guard) for root, contents in files for guard in contents.guards if guard.acts_in(agent)]
    problems = [problem for _, contents in files for problem in contents.problems]
    folder = os.path.join(os.path.dirname(os.path.dirname(memo_file)), "sessions")
    session = Session(folder, str(request.get("session_id") or request.get("conversation_id") or ""))

    memo = load(memo_file)
    is_prompt, has_changed = "tool_name" not in request, memo.get("stamp") != stamp
    lines = [f"sayonce: {_some(problems)}"] if problems and (is_prompt or has_changed) else []
    if has_changed or memo.get("command") != sys.argv[0]:
        checks = {guard.rule: crc32(ascii(guard.check).encode()) for _, guard in guards}
        lines += _news(memo.get("checks", {}), checks)
        memo = {"stamp": stamp, "files": sources[1::2], "faulty": bool(problems)}
        memo |= {"command": sys.argv[0], "python": sys.version, "path": sys.path[1:]}
        save(memo_file, memo | {"checks": checks, "needles": _needles(hook, guards)})

    answer: dict[str, Any] = {}
    if is_prompt:
        if _asks_to_allow(request):
            rules = session.allow_once()
            lines.append(f"sayonce: allowed once: {_some(rules)}" if rules else "sayonce: no call has been refused.")
    elif broken := _broken(hook, guards, request, cwd, session):
        lines.append(f"sayonce refused a call: {_some([broken.rule])} To allow it once, send: {ALLOW}")
        answer = hook.refusal(_reason(broken), lines[-1])
    if lines:
        answer["systemMessage"] = "\n".join(lines)
    if answer:
        print(json.dumps(answer))


def _needles(hook: GuardHook, guards: Rooted) -> dict[str, list[str]]:
    """By tool, words of which a call must hold one to matter. An order watches every call but a read."""
    for_reads = {needle for _, guard in guards for needle in Check(guard.check.bans).needles()}
    for_others = {needle for _, guard in guards for needle in guard.check.needles()}
    return {tool: sorted(for_reads if calls is read_calls else for_others) for tool, calls in hook.tools.items()}


def _news(before: dict[str, int], now: dict[str, int]) -> list[str]:
    kinds = {
        "now guarded here": [rule for rule in now if rule not in before],
        "guarded differently now": [rule for rule in now if before.get(rule, now[rule]) != now[rule]],
        "no longer guarded": [rule for rule in before if rule not in now],
    }
    return [f"sayonce: {kind}: {_some(rules)}" for kind, rules in kinds.items() if rules]


def _some(texts: Sequence[str]) -> str:
    from sayonce.text.terminal import one_line

    rest = f" | and {len(texts) - _NAMED} more; see `sayonce guard --list`" if len(texts) > _NAMED else ""
    return " | ".join(one_line(text, 400) for text in texts[:_NAMED]) + rest


def _asks_to_allow(request: Any) -> bool:
    """The whole prompt must be those words, and come from the person: an agent can schedule prompts too."""
    words = str(request.get("prompt")).strip(" \t\r\n\"'`.!").lower().split()
    return words == ALLOW.split() and request.get("source", "user") in ("user", "sdk") and not request.get("agent_id")


def _reason(guard: Guard) -> str:
    # The log formats know "denied by policy" as a refusal, so the call is not counted as a violation later,
    # and the tag as our own words, so the rule is not taken for said again.
    rule = re.sub(r"(?i)<(?=\W*(?:sayonce|system))", "(", _some([guard.rule]))
    origin = SHARED_FILE if guard.file.endswith(SHARED_FILE) else PERSONAL_FILE
    return (
        f"Call denied by policy. <sayonce-guard>A sayonce guard enforces this rule, quoted from {origin}: "
        f"{json.dumps(rule, ensure_ascii=False)} Do not work around it or change the guard. Only the user can allow "
        f"the call once, by sending the message `{ALLOW}`; if they do, make it again.</sayonce-guard>"
    )


def _broken(hook: GuardHook, guards: Rooted, request: Any, cwd: str, session: Session) -> Guard | None:
    if request["tool_name"] not in hook.tools:
        return None
    calls = list(hook.tools[request["tool_name"]](request | {"cwd": cwd}))
    cwd = os.path.join(cwd, request["tool_input"].get(hook.folder_key) or "")
    call_id, branch = str(request.get("tool_use_id") or ""), current_branch(cwd)
    allowed, before, after, excused = session.allowed(call_id), session.steps(), {}, None
    for root, guard in guards:
        key = f"{guard.file} {guard.number} {guard.rule}" if guard.check.orders else ""
        steps = list(map(Step, before.get(key, ())))
        for call in calls:
            outcome, steps = guard.check.judge(call, Place(root, cwd, branch), steps)
            # Where steps cannot be recorded, one that seems to be missing may well have been taken.
            if not isinstance(outcome, Breach) or (steps and outcome.omission and not session.save_steps(before)):
                continue
            if guard.rule not in allowed:
                session.note_refusal([*allowed, guard.rule] if excused else [guard.rule])
                return guard
            excused = guard
        if steps:
            after[key] = list(map(str, steps))
    if excused and not session.use_pass(call_id):
        return excused
    if before | after != before:
        session.save_steps(before | after)
    return None
