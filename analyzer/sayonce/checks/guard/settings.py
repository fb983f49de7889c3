"""Add the guards' hook to a host's settings, or take it out, leaving every other byte as it is."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sayonce.agents.parts.guard import GuardHook
from sayonce.system.errors import UserError
from sayonce.text import jsonedit

_NEW_FILE = "{\n}\n"
_NEW_FLAT_FILE = '{\n  "version": 1\n}\n'

Route = list[str | int]


@dataclass(frozen=True, slots=True)
class Host:
    """An agent that can enforce guards, with the settings that hold its hook."""

    agent: str
    title: str
    hook: GuardHook
    file: Path

    @property
    def events(self) -> tuple[str, str]:
        return self.hook.event, self.hook.prompt_event


def hooked_events(content: bytes | None, host: Host, mark: str) -> set[str]:
    """The events with a hook whose command holds `mark`."""
    return {str(route[1]) for route in _own_hooks(_parse(_decode(content, host), host), host, mark)}


def with_hook(content: bytes | None, host: Host, mark: str, commands: dict[str, str]) -> bytes | None:
    """`commands` go by event. A hook that is there already stays as the person has left it."""
    hook, present = host.hook, hooked_events(content, host, mark)
    for event in (event for event in host.events if event not in present):
        entry: dict[str, Any] = {"command": commands[event]}
        if not hook.flat:
            entry = {"hooks": [{"type": "command", **entry}]}
        if event == hook.event:
            entry = {"matcher": hook.matcher.format("|".join(hook.tools)), **entry}
        content = jsonedit.append(_decode(content, host), ("hooks", event), entry).encode()
    return content


def without_hook(content: bytes | None, host: Host, mark: str) -> bytes | None:
    """None where the file was made for the hook and holds nothing else."""
    original = text = _decode(content, host)
    while route := next(_own_hooks(settings := _parse(text, host), host, mark), None):
        while len(route) > 1 and (_size(settings, route[:-1]) == 1 or route[3:] == ["hooks"]):
            route.pop()  # what holds nothing but the hook goes with it
        text = jsonedit.remove(text, route)
    if text == original:
        return content
    # The person made the file behind a link, however empty it was.
    return None if text == _decode(None, host) and not host.file.is_symlink() else text.encode()


def _size(value: Any, route: Route) -> int:
    return _size(value[route[0]], route[1:]) if route else len(value)


def _decode(content: bytes | None, host: Host) -> str:
    try:
        return content.decode() if content and content.strip() else _NEW_FLAT_FILE if host.hook.flat else _NEW_FILE
    except UnicodeDecodeError:
        raise UserError(f"{host.file} is not UTF-8; nothing was changed") from None


def _parse(text: str, host: Host) -> Any:
    try:
        settings = jsonedit.parse(text, comments=host.hook.comments)
    except (ValueError, RecursionError) as error:
        raise UserError(f"{host.file} is not valid JSON ({error}); mend it first, nothing was changed") from None
    hooks = settings.get("hooks", {}) if isinstance(settings, dict) else None
    if not isinstance(hooks, dict) or not all(isinstance(hooks.get(event, []), list) for event in host.events):
        raise UserError(f"{host.file} does not hold settings in the form that {host.title} reads; nothing was changed")
    return settings


def _own_hooks(settings: Any, host: Host, mark: str) -> Iterator[Route]:
    for event in host.events:
        yield from _marked(settings.get("hooks", {}).get(event, []), ["hooks", event], mark)


def _marked(entries: Any, route: Route, mark: str) -> Iterator[Route]:
    for index, entry in enumerate(entries if isinstance(entries, list) else ()):
        if isinstance(entry, dict):
            if mark in str(entry.get("command")):
                yield [*route, index]
            yield from _marked(entry.get("hooks"), [*route, index, "hooks"], mark)
