"""How an agent's pre-tool hook is installed and answered."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from sayonce.model.calls import Shape
from sayonce.system.environment import Environment


class GuardHook(NamedTuple):
    settings_file: Callable[[Environment], Path]  # the user's, which every project loads
    event: str  # before a tool call
    prompt_event: str
    tools: Mapping[str, Shape]  # by the name that the hook is told
    refusal: Callable[[str, str], dict[str, Any]]  # the answer, from the words for the agent and for the person
    note: str = "Restart any session that is open."  # what the person must do once the hook is installed
    matcher: str = "{}"  # goes around the tools' names
    folder_key: str = ""  # the argument, if any, by which a call names its working folder
    comments: bool = False  # whether the settings may hold any
    flat: bool = False  # whether an event lists commands, rather than groups of them
    has_plugin: Callable[[Environment], bool] = lambda environment: False  # one that brings the hook
    obstacle: Callable[[Environment, Path], str] = lambda environment, project: ""  # why the host skips the hook there


def caches_plugin(home: Path) -> bool:
    """Whether the host's copy of the plugin is of a release that has the guards' hook."""
    return any(home.glob("plugins/cache/*/sayonce/*/scripts/guard.py"))


def deny_tool_use(reason: str, line: str) -> dict[str, Any]:
    decision = {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": reason}
    return {"hookSpecificOutput": decision}
