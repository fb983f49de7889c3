"""Warn where a memory file nears the size at which its host stops reading, or stops heeding, it."""

from collections.abc import Collection, Mapping
from pathlib import Path

from sayonce.environment import Environment
from sayonce.memory.files import read_text
from sayonce.memory.hosts import hosts_at
from sayonce.memory.outline import split_lines
from sayonce.memory.targets import SCOPES

CODEX_BYTES = 32 * 1024
CLAUDE_LINES = 200
NEAR = 0.9


def size_warnings(environment: Environment, project: Path) -> list[str]:
    """One sentence for each limit that the files are near or past."""
    return _codex_warnings(_loaded(environment, project, "codex")) + _claude_warnings(
        _loaded(environment, project, "claude")
    )


def warnings_after_write(
    environment: Environment, project: Path, path: Path, text: str, agents: Collection[str]
) -> list[str]:
    """The limits that the real file `path` is near or past once it holds `text`.

    Codex cuts text off, so that is said to everyone; Claude's advice only to those who use it.
    """
    by_codex, by_claude = (_loaded(environment, project, name, path) for name in ("codex", "claude"))
    warnings = _codex_warnings(by_codex | {path: text}) if path in by_codex else []
    return warnings + (_claude_warnings({path: text}) if path in by_claude and "claude" in agents else [])


def _loaded(environment: Environment, project: Path, name: str, assuming: Path | None = None) -> dict[Path, str]:
    hosts = (hosts_at(environment, project, scope)[name] for scope in SCOPES)
    return {path: read_text(path) for host in hosts for path in host.loaded(environment.home, assuming)}


def _codex_warnings(texts: Mapping[Path, str]) -> list[str]:
    size = sum(len(text.encode()) for text in texts.values())
    if size < NEAR * CODEX_BYTES:
        return []
    subject = " and ".join(map(str, texts)) + (" together are" if len(texts) > 1 else " is")
    place = "past" if size > CODEX_BYTES else "near"
    return [f"{subject} {size / 1024:.1f} KiB, {place} the 32 KiB limit at which Codex silently drops the rest."]


def _claude_warnings(texts: Mapping[Path, str]) -> list[str]:
    lengths = {path: len(split_lines(text)) for path, text in texts.items()}
    return [
        f"{path} has {length} lines, {'past' if length > CLAUDE_LINES else 'near'} the limit of "
        f"{CLAUDE_LINES} that Claude Code advises for a file that it should follow."
        for path, length in lengths.items()
        if length >= NEAR * CLAUDE_LINES
    ]
