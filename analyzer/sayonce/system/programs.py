"""Find a program that the person named."""

import os
import shutil

from sayonce.system.environment import Environment


def find_program(name: str, environment: Environment) -> str:
    """Its absolute path; empty if there is none."""
    path = "\0" not in name and shutil.which(os.path.expanduser(name), path=environment.variables.get("PATH"))
    return os.path.abspath(path) if path else ""
