"""The plugin's files that this package carries, and the command that they are to run."""

import os
import shutil
import sysconfig
from pathlib import Path

from sayonce.system.environment import Environment
from sayonce.system.programs import find_program

_PACKAGE = Path(__file__).resolve().parents[1]


def plugin_source() -> Path:
    return _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parents[1]


def own_command(environment: Environment) -> bytes:
    command = shutil.which("sayonce", path=sysconfig.get_path("scripts")) or find_program("sayonce", environment)
    return os.fsencode(command)
