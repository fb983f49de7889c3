"""The copy of the plugin that the agents install from. An upgrade of the package, or of Python, does not move it."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from sayonce.system.bundled import own_command, plugin_source
from sayonce.system.environment import Environment
from sayonce.system.files import TEMPORARY_ENDING, write_private

PARTS = (".claude-plugin", "gemini-extension.json", "plugin.json", "hooks", "references", "scripts", "skills")
_LEFT_OUT = (".pyc", TEMPORARY_ENDING)
_FOLDER = "agent-plugin"
_COMMAND = "command.txt"  # an agent's PATH may lack it
_STAMP = "stamp.txt"  # by which a host's own copy of the folder sees that it is out of date


def lay_out(environment: Environment) -> Path:
    """Some hosts run it in place, so no file is ever missing or half written."""
    folder, files = environment.state_folder / _FOLDER, _carried()
    for name, content in files.items():
        write_private(folder / name, content)
    for name in _names(folder) - files.keys():
        (folder / name).unlink(missing_ok=True)
    write_private(folder / _COMMAND, own_command(environment))
    write_private(folder / _STAMP, _stamp(files))
    return folder


def keep_current(environment: Environment) -> None:
    """Follow an upgrade of the package that laid the folder out, or its move."""
    folder = environment.state_folder / _FOLDER
    with suppress(OSError):  # it was never laid out, or a sandbox leaves it read-only
        command = (folder / _COMMAND).read_bytes()
        is_ours = command == own_command(environment)
        if not os.path.exists(command) or (is_ours and (folder / _STAMP).read_bytes() != _stamp(_carried())):
            lay_out(environment)


def _carried() -> dict[Path, bytes]:
    origin = plugin_source()
    return {name: (origin / name).read_bytes() for name in sorted(_names(origin))}


def _names(folder: Path) -> set[Path]:
    paths = (path for part in PARTS for path in (folder / part, *(folder / part).rglob("*")))
    names = (path.relative_to(folder) for path in paths if path.is_file() and not path.name.endswith(_LEFT_OUT))
    # A tool's cache or a .DS_Store would change the stamp, and so pass for an upgrade.
    return {name for name in names if not any(part.startswith(".") for part in name.parts[1:])}


def _stamp(files: dict[Path, bytes]) -> bytes:
    return hashlib.sha256(b"\0".join(bytes(name) + content for name, content in files.items())).hexdigest().encode()
