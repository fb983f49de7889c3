"""Put the guards' hook into a host's settings, and take it out."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sayonce.agents import all_agents
from sayonce.agents.parts.guard import GuardHook
from sayonce.checks.guard.records import CONFINED, HOOK_MODULE
from sayonce.system.environment import Environment
from sayonce.system.errors import UserError
from sayonce.system.files import read_text
from sayonce.text import jsonedit

_FIRST_HOOK_MODULE = "sayonce.pipeline.guard_hook"  # what release 0.1.0 installed
_NEW_FILE = "{\n}\n"


@dataclass(frozen=True, slots=True)
class Host:
    """An agent that can enforce a project's guards."""

    agent: str
    title: str
    hook: GuardHook
    file: Path


def guard_hosts(environment: Environment, project: Path) -> dict[str, Host]:
    return {
        agent.name: Host(agent.name, agent.title, agent.guard, agent.guard.settings_file(environment, project))
        for agent in all_agents()
        if agent.guard
    }


def hook_command(launcher: Sequence[str], host: Host, guards: Path) -> str:
    """The command ends in success and in silence even where Python or sayonce is gone."""
    words = [*launcher, "-m", HOOK_MODULE, host.agent, str(guards), *[CONFINED] * host.hook.user_level]
    return shlex.join(words) + " 2>/dev/null || true"


def installed_commands(host: Host, guards: Path) -> list[str]:
    return [
        command for _, _, command in _own_hooks(_parse(read_text(host.file).strip() or _NEW_FILE, host), host, guards)
    ]


def is_outdated(command: str) -> bool:
    return _FIRST_HOOK_MODULE in command


def with_hook(content: bytes | None, host: Host, guards: Path, command: str) -> bytes | None:
    """A hook that is there already keeps its place, and whatever the person has changed around its command."""
    text, hook = _decode(content, host), host.hook
    match list(_own_hooks(_parse(text, host), host, guards)):
        case [(_, _, installed)] if installed == command:
            return content
        case [(outer, inner, _)]:
            return jsonedit.replace(text, ("hooks", hook.event, outer, "hooks", inner, "command"), command).encode()
    group = {
        "matcher": hook.matcher.format("|".join(hook.tools)),
        "hooks": [{"type": "command", "command": command, "timeout": hook.timeout}],
    }
    return jsonedit.append(_decode(without_hook(content, host, guards), host), ("hooks", hook.event), group).encode()


def without_hook(content: bytes | None, host: Host, guards: Path) -> bytes | None:
    """None where the file was made for the hook and holds nothing else."""
    original = text = _decode(content, host)
    while found := next(_own_hooks(settings := _parse(text, host), host, guards), None):
        path: list[str | int] = ["hooks", host.hook.event, found[0], "hooks", found[1]]
        groups = settings["hooks"][host.hook.event]
        # What holds nothing but the hook goes with it.
        for length, container in ((3, groups[found[0]]["hooks"]), (2, groups), (1, settings["hooks"])):
            if len(container) > 1:
                break
            path = path[:length]
        text = jsonedit.remove(text, path)
    return content if text == original else None if text == _NEW_FILE else text.encode()


def _decode(content: bytes | None, host: Host) -> str:
    try:
        return content.decode() if content and content.strip() else _NEW_FILE
    except UnicodeDecodeError:
        raise UserError(f"{host.file} is not UTF-8; nothing was changed") from None


def _parse(text: str, host: Host) -> Any:
    try:
        settings = jsonedit.parse(text, comments=host.hook.comments)
    except (ValueError, RecursionError) as error:
        raise UserError(f"{host.file} is not valid JSON ({error}); mend it first, nothing was changed") from None
    hooks = settings.get("hooks", {}) if isinstance(settings, dict) else None
    if not isinstance(hooks, dict) or not isinstance(hooks.get(host.hook.event, []), list):
        raise UserError(f"{host.file} does not hold settings in the form that {host.title} reads; nothing was changed")
    return settings


def _own_hooks(settings: Any, host: Host, guards: Path) -> Iterator[tuple[int, int, str]]:
    for outer, group in enumerate(settings.get("hooks", {}).get(host.hook.event, [])):
        hooks = group.get("hooks") if isinstance(group, dict) else None
        for inner, hook in enumerate(hooks if isinstance(hooks, list) else ()):
            command = hook.get("command") if isinstance(hook, dict) else None
            if isinstance(command, str) and guards.name in command and (HOOK_MODULE in command or is_outdated(command)):
                yield outer, inner, command
