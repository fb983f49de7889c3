"""A file that an agent's own tool deletes is read as the guard's hook reads it."""

import pytest

from sayonce.agents.codex.tools import Calls
from sayonce.checks.compile.compiler import compile_rule
from sayonce.checks.guard.calls import calls_in
from sayonce.checks.place import Place
from sayonce.logs.prompts import Prompts
from sayonce.logs.recorder import Recorder
from sayonce.model.events import Tool

DELETING = "*** Delete File: /shop/migrations/it's 1.sql\n"
UPDATING = "*** Update File: /shop/a.py\n@@\n-old\n+new\n"


def recorded(name, arguments):
    recorder = Recorder()
    recorder.call(name, arguments, "c1")
    return recorder.events


def by_codex(patch):
    recorder = Recorder()
    Calls({}, recorder, Prompts({})).begin({"name": "apply_patch", "input": patch, "call_id": "c1"})
    return recorder.events


READINGS = {
    "hook": lambda patch: list(calls_in("patch", {"command": patch}, "/shop")),
    "codex": by_codex,
    "others": lambda patch: recorded("apply_patch", {"patchText": patch}),
}


def breaches(calls):
    [ban] = compile_rule("Never delete files in `migrations/`.").bans
    return sum(not isinstance(ban.judge(call, Place("/shop", "/shop")), bool) for call in calls)


@pytest.mark.parametrize("reading", READINGS)
@pytest.mark.parametrize(("body", "edited"), [(DELETING, []), (UPDATING + DELETING, [("new", ("/shop/a.py",))])])
def test_a_patch_deletes(reading, body, edited):
    calls = READINGS[reading](f"*** Begin Patch\n{body}*** End Patch")
    assert breaches(calls) == 1
    assert [(call.text, call.paths) for call in calls if call.tool is not Tool.SHELL] == edited
    assert reading == "hook" or len({call.native_id for call in calls}) == len(calls)


def test_a_tool_deletes():
    assert breaches(recorded("delete_file", {"target_file": "migrations/1.sql"})) == 1
