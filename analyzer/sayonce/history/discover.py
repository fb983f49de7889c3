"""List the files that may be logs."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from sayonce.agents import all_agents
from sayonce.agents.registry import formats
from sayonce.logs.format import Locator
from sayonce.system.environment import Environment
from sayonce.system.errors import UserError

_USUAL_KEY_FILES = (
    r"\.?(?:auth|secrets?|tokens?|hosts|apps|[\w.-]*(?:credentials?|creds|oauth|-auth|[-_]tokens))"
    r"(?:\.(?:json|ya?ml|toml|enc)\b.*)?"
    r"|\.env(?:\..*)?|\.netrc|\.npmrc|\.pypirc"
    r"|(?:settings(?:\.local)?|config|mcp-config|\.?mcp|models)\.(?:jsonc?|toml)"
    r"|id_(?:rsa|dsa|ecdsa|ed25519)|.*\.(?:pem|key|p12|pfx)"
)
_FOLDERS_WITHOUT_LOGS = frozenset(
    {".git", ".venv", "node_modules", "__pycache__", ".ssh", ".gnupg", ".aws", "shell-snapshots", "shell_snapshots"}
)


def may_hold_credentials(path: Path) -> bool:
    """Whether a file, or the one it links to, is named like those in which agents keep keys. They are never opened."""
    names = {path.name, os.path.basename(os.path.realpath(path))} if os.path.islink(path) else {path.name}
    patterns = (_USUAL_KEY_FILES, *(pattern for agent in all_agents() for pattern in agent.key_files))
    return any(re.fullmatch(pattern, name, re.IGNORECASE) for pattern in patterns for name in names)


def default_logs(
    environment: Environment, project: Path | None, warn: Callable[[str], None], former: Sequence[Path] = ()
) -> list[Path]:
    """The files in the agents' own folders that may be logs of `project`, or of any project.

    `former` are the other folders that it has had, by which some agents file their logs.
    """
    found: dict[str, Path] = {}
    for log_format in formats():
        try:
            # A locator lists the logs of all folders anyway.
            for folder in (project,) if former and isinstance(log_format, Locator) else (project, *former):
                found |= {str(path): path for path in log_format.find(environment, folder)}
        except OSError as error:
            warn(f"cannot list {error.filename}: {error.strerror}")
    return [real_place(path, project) for path in found.values()]


def real_place(log: Path, project: Path | None) -> Path:
    """The path under which a log is stored: the same as when it is named outright, though a link led to it."""
    # With strings, since this runs for every log on every run, and pathlib is slow.
    if project and str(log).startswith(os.path.join(project, "")):
        return log
    folder, name = os.path.split(log)
    real = _real_folder(folder)
    return log if real == folder else Path(real, name)


@lru_cache(maxsize=64)
def _real_folder(folder: str) -> str:
    parent, name = os.path.split(folder)
    if name in ("", os.curdir, os.pardir) or os.name == "nt" or os.path.islink(folder):
        return os.path.realpath(folder)
    return os.path.join(_real_folder(parent), name)  # Codex has a folder for each day, and they share their parents


def named_logs(paths: Sequence[Path], warn: Callable[[str], None]) -> tuple[list[Path], list[Path]]:
    """The files named outright, and those in the folders named. A path that is neither is a UserError."""
    files, folders = [], []
    for path in paths:
        if os.path.isdir(path):
            folders.append(path.resolve())
        elif not os.path.exists(path):
            raise UserError(f"{path}: no such file or folder")
        elif not os.path.isfile(path):
            raise UserError(f"{path} is not a regular file; save the log to a file first")
        elif may_hold_credentials(path):
            raise UserError(f"{path} is named like a file of keys or settings, and those are never read")
        else:
            files.append(path.resolve())
    inside = (file for folder in folders for file in files_under(folder, warn))
    return list(dict.fromkeys(files)), [file for file in dict.fromkeys(inside) if file not in files]


def files_under(folder: Path, warn: Callable[[str], None]) -> Iterator[Path]:
    """Every file at any depth, in a fixed order. Links to folders are followed once."""
    seen = {os.path.realpath(folder)}

    def report(error: OSError) -> None:
        warn(f"cannot list {error.filename}: {error.strerror}")

    for parent, folders, names in os.walk(folder, onerror=report, followlinks=True):
        kept = []
        for name in sorted(set(folders) - _FOLDERS_WITHOUT_LOGS):
            real = os.path.realpath(os.path.join(parent, name))
            if real not in seen and not folder.is_relative_to(real):
                seen.add(real)
                kept.append(name)
        folders[:] = kept
        yield from (Path(parent, name) for name in sorted(names))
