"""Put the guards' hook into a host's settings, and take it out."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sayonce.checks.guard import jsonedit
from sayonce.system.environment import Environment
from sayonce.system.errors import UserError

HOOK_MODULE = "sayonce.checks.guard.hook"
_NEW_FILE = "{\n}\n"


@dataclass(frozen=True, slots=True)
class Host:
    agent: str
    name: str
    file: Path
    event: str
    tools: str
    timeout: int  # in the host's own unit
    note: str  # what the person must know or do once the hook is installed


def guard_hosts(environment: Environment, project: Path) -> dict[str, Host]:
    """Each file is one that its host also loads when it is started in a subfolder.

    That rules out Claude Code's shared `settings.json` and Gemini CLI's project settings.
    """
    hosts = (
        Host(
            "claude",
            "Claude Code",
            project / ".claude" / "settings.local.json",
            "PreToolUse",
            "Bash|Edit|MultiEdit|NotebookEdit|Write|Read",
            10,
            "Restart any session that is open. .claude/settings.local.json names paths on this machine, "
            "so keep it out of git.",
        ),
        Host(
            "codex",
            "Codex",
            project / ".codex" / "hooks.json",
            "PreToolUse",
            "Bash|apply_patch",
            10,
            "Codex skips the hook until you approve it: start `codex` here, trust the folder, and trust the hook under "
            "“Hooks need review”. .codex/hooks.json names paths on this machine, so keep it out of git.",
        ),
        Host(
            "gemini",
            "Gemini CLI",
            environment.gemini_home / "settings.json",
            "BeforeTool",
            "^(run_shell_command|replace|write_file|read_file)$",
            10_000,
            "Restart any session that is open. The hook is in your user settings, the only ones that are read from "
            "a subfolder, and acts in this project alone.",
        ),
    )
    return {host.agent: host for host in hosts}


def hook_command(launcher: Sequence[str], host: Host, guards: Path) -> str:
    """The command ends in success and in silence even where Python or sayonce is gone."""
    return shlex.join([*launcher, "-m", HOOK_MODULE, host.agent, str(guards)]) + " 2>/dev/null || true"


def installed_commands(content: bytes | None, host: Host, guards: Path) -> list[str]:
    return [command for _, _, command in _own_hooks(_parse(_decode(content, host), host), host, guards)]


def with_hook(content: bytes | None, host: Host, guards: Path, command: str) -> bytes | None:
    if installed_commands(content, host, guards) == [command]:
        return content
    text = _decode(without_hook(content, host, guards), host)
    group = {"matcher": host.tools, "hooks": [{"type": "command", "command": command, "timeout": host.timeout}]}
    return jsonedit.append(text, ("hooks", host.event), group).encode()


def without_hook(content: bytes | None, host: Host, guards: Path) -> bytes | None:
    """None where the file was made for the hook and holds nothing else."""
    original = text = _decode(content, host)
    while found := next(_own_hooks(settings := _parse(text, host), host, guards), None):
        path: list[str | int] = ["hooks", host.event, found[0], "hooks", found[1]]
        groups = settings["hooks"][host.event]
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
        settings = jsonedit.parse(text, comments=host.agent == "gemini")
    except (ValueError, RecursionError) as error:
        raise UserError(f"{host.file} is not valid JSON ({error}); mend it first, nothing was changed") from None
    hooks = settings.get("hooks", {}) if isinstance(settings, dict) else None
    if not isinstance(hooks, dict) or not isinstance(hooks.get(host.event, []), list):
        raise UserError(f"{host.file} does not hold settings in the form that {host.name} reads; nothing was changed")
    return settings


def _own_hooks(settings: Any, host: Host, guards: Path) -> Iterator[tuple[int, int, str]]:
    for outer, group in enumerate(settings.get("hooks", {}).get(host.event, [])):
        hooks = group.get("hooks") if isinstance(group, dict) else None
        for inner, hook in enumerate(hooks if isinstance(hooks, list) else ()):
            command = hook.get("command") if isinstance(hook, dict) else None
            if isinstance(command, str) and HOOK_MODULE in command and guards.name in command:
                yield outer, inner, command
