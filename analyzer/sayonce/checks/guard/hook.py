"""Answer the pre-tool hook: `python -m sayonce.guard_hook AGENT GUARDS_FILE [--in-project]`, with the call as input.

It runs before every tool call, so it imports little, and whatever goes wrong, it prints nothing and the call goes
ahead.
"""

import gc
import json
import os
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from sayonce.checks.guard.records import CONFINED, Guard, decode_guards

if TYPE_CHECKING:
    from sayonce.agents.parts.guard import GuardHook


def main() -> None:
    gc.disable()  # the process is too short-lived to gain from it
    with suppress(Exception):
        agent, guards_file, *options = sys.argv[1:]
        if answer := decide(agent, guards_file, json.loads(sys.stdin.buffer.read()), CONFINED in options):
            print(json.dumps(answer))
    gc.freeze()


def decide(agent: str, guards_file: str, request: Any, confined: bool) -> dict[str, Any] | None:
    """The refusal to print, if the call breaks a guarded rule."""
    with open(guards_file, "rb") as file:
        project, guards = decode_guards(file.read())
    checkout = _checkout_of(project, request["cwd"])
    # A hook in the project's own settings goes on acting after the agent has left its folder.
    if checkout is None and confined:
        return None
    text = json.dumps([request["cwd"], request["tool_input"]]).lower()
    guards = [guard for guard in guards if agent in guard.agents and any(needle in text for needle in guard.needles)]
    if not guards:
        return None
    from sayonce.agents import agent_named

    hook = agent_named(agent).guard
    if not hook or not (broken := _broken(hook, guards, guards_file, request, checkout or project)):
        return None
    # The log formats know "denied by policy" as a refusal, so the call is not counted as a violation later,
    # and the tag as our own words, so the rule is not taken for said again.
    reason = f"A sayonce guard enforces this rule of the user's: {broken.rule}"
    return hook.refusal(f"Call denied by policy. <sayonce-guard>{reason}</sayonce-guard>")


def _broken(hook: "GuardHook", guards: list[Guard], guards_file: str, request: Any, root: str) -> Guard | None:
    from sayonce.checks.check import Check
    from sayonce.checks.compile.compiler import compile_rule
    from sayonce.checks.guard.progress import load_progress, progress_file, save_progress
    from sayonce.checks.orders import Step
    from sayonce.checks.outcome import Breach
    from sayonce.checks.place import Place

    checks = {guard: check for guard in guards if isinstance(check := compile_rule(guard.rule), Check)}
    place = Place(root, os.path.join(request["cwd"], request["tool_input"].get(hook.folder_key) or ""))
    calls = list(hook.tools[request["tool_name"]](request))
    file, progress = progress_file(guards_file, str(request.get("session_id", ""))), {}
    if any(check.orders for check in checks.values()):
        progress = load_progress(file)
    after = {}
    for guard, check in checks.items():
        steps = list(map(Step, progress.get(guard.id, ())))
        for call in calls:
            outcome, steps = check.judge(call, place, steps)
            # Where steps cannot be recorded, one that seems to be missing may well have been taken.
            if isinstance(outcome, Breach) and (not outcome.omission or save_progress(file, progress)):
                return guard
        if steps:
            after[guard.id] = list(map(str, steps))
    if after != progress:
        save_progress(file, after)
    return None


def _checkout_of(project: str, cwd: str) -> str | None:
    """The project's folder or worktree that holds `cwd`, spelled as `cwd` spells it."""
    folder = os.path.abspath(cwd)
    while os.path.realpath(folder) != project and not _is_worktree(folder, project):
        if folder == os.path.dirname(folder):
            return None
        folder = os.path.dirname(folder)
    return folder


def _is_worktree(folder: str, project: str) -> bool:
    if not os.path.isfile(os.path.join(folder, ".git")):
        return False
    from pathlib import Path

    from sayonce.system.git import project_root

    return project_root(Path(folder)) == Path(project)
