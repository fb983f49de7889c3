"""Work out, whenever the guards change, all that the hook needs for a call, so that a call costs little."""

import json
import re
import sys
from collections.abc import Sequence
from typing import Any
from zlib import crc32

from sayonce import __version__
from sayonce.agents import agent_named
from sayonce.agents.parts.guard import GuardHook
from sayonce.checks.check import Check
from sayonce.checks.form import to_data
from sayonce.checks.guard import ALLOW, PERSONAL_FILE, SHARED_FILE
from sayonce.checks.guard.file import Guard, read_file
from sayonce.text.terminal import one_line

_NAMED = 3  # rules or problems in one line


def new_memo(agent: str, stamp: str, sources: Sequence[str]) -> dict[str, Any]:
    """`sources` are a root and a file for each file of guards."""
    hook = agent_named(agent).guard
    assert hook
    files = [(root, read_file(file)) for root, file in zip(sources[::2], sources[1::2], strict=True)]
    guards = [(root, guard) for root, contents in files for guard in contents.guards if guard.acts_in(agent)]
    problems = [problem for _, contents in files for problem in contents.problems]
    return {
        # For scripts/guard.py:
        "stamp": stamp,
        "files": sources[1::2],
        "faulty": f"sayonce: {some(problems)}" if problems else "",
        "needles": _needles(hook, [guard.check for _, guard in guards]),
        "command": sys.argv[0],
        "python": sys.version,
        "path": sys.path[1:],
        # For `hook`:
        "version": __version__,
        "tools": dict(hook.tools),
        "folder_key": hook.folder_key,
        "guards": [_prepared(hook, root, guard) for root, guard in guards],
        "checks": {guard.rule: crc32(ascii(to_data(guard.check)).encode()) for _, guard in guards},
    }


def _needles(hook: GuardHook, checks: Sequence[Check]) -> dict[str, list[str]]:
    """By tool, words of which a call must hold one to matter. An order watches every call but a read."""
    for_reads = {needle for check in checks for needle in Check(check.bans).needles()}
    for_others = {needle for check in checks for needle in check.needles()}
    return {tool: sorted(for_reads if shape == "read" else for_others) for tool, shape in hook.tools.items()}


def _prepared(hook: GuardHook, root: str, guard: Guard) -> dict[str, Any]:
    line = f"sayonce refused a call: {some([guard.rule])} To allow it once, send: {ALLOW}"
    return {
        "rule": guard.rule,
        "key": f"{guard.file} {guard.number} {guard.rule}",
        "root": root,  # from which its paths start
        "check": to_data(guard.check),
        "line": line,
        "refusal": hook.refusal(_reason(guard), line),
    }


def _reason(guard: Guard) -> str:
    # The log formats know "denied by policy" as a refusal, so the call is not counted as a violation later,
    # and the tag as our own words, so the rule is not taken for said again.
    rule = re.sub(r"(?i)<(?=\W*(?:sayonce|system))", "(", some([guard.rule]))
    origin = SHARED_FILE if guard.file.endswith(SHARED_FILE) else PERSONAL_FILE
    return (
        f"Call denied by policy. <sayonce-guard>A sayonce guard enforces this rule, quoted from {origin}: "
        f"{json.dumps(rule, ensure_ascii=False)} Do not work around it or change the guard. Only the user can allow "
        f"the call once, by sending the message `{ALLOW}`; if they do, make it again.</sayonce-guard>"
    )


def news(before: dict[str, int], now: dict[str, int]) -> list[str]:
    kinds = {
        "now guarded here": [rule for rule in now if rule not in before],
        "guarded differently now": [rule for rule in now if before.get(rule, now[rule]) != now[rule]],
        "no longer guarded": [rule for rule in before if rule not in now],
    }
    return [f"sayonce: {kind}: {some(rules)}" for kind, rules in kinds.items() if rules]


def some(texts: Sequence[str]) -> str:
    rest = f" | and {len(texts) - _NAMED} more; see `sayonce guard --list`" if len(texts) > _NAMED else ""
    return " | ".join(one_line(text, 400) for text in texts[:_NAMED]) + rest
