"""Find the `sayonce` command, or install this copy of it into an environment in the state folder."""

import hashlib
import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Callable, Dict, List, Tuple

from sayonce_places import own_folder, state_folder, try_lock

ROOT = Path(os.path.realpath(__file__)).parents[1]
_OLDEST_PYTHON = (3, 11)
_IS_INTEL_MAC = sys.platform == "darwin" and os.uname().machine == "x86_64"
_FIRST_WITHOUT_ENCODER = (3, 14) if _IS_INTEL_MAC else (3, 15)  # as onnxruntime's markers in pyproject.toml have it
_LOCK = "requirements.lock"
_STAMP = "stamp.txt"
_OTHER_PYTHONS = ("python3.13", "python3.12", "python3.11", "python3.14", "python3.15", "python3", "python")
_READY = "ready"  # made last, and touched by each use
_STEP_SECONDS = 1800
_PAUSE_AFTER_FAILURE = 3600
_UNUSED_SECONDS = 30 * 86400
_SAMPLED_BYTES = 256 * 1024
_NAME_LENGTH = 12  # of an environment, in hexadecimal digits

Say = Callable[[str], None]
Recipe = Tuple[List[List[str]], Dict[str, str]]  # commands, and variables to set for them


class SetupError(Exception):
    """One line that says what is missing and how to mend it."""


def find_or_build(say: Say, pause_after_failure: float = 0) -> str:
    """The path of the command. A set-up that failed less than `pause_after_failure` seconds ago is not tried again."""
    installed = _named_by_setup() or _on_path("sayonce")
    if installed:
        return installed
    if not (ROOT / "pyproject.toml").exists():
        raise SetupError("the `sayonce` that installed this plugin is gone; install it, and run `sayonce setup`")
    folder = Path(state_folder(), "environments", _fingerprint())
    if not _is_ready(folder):
        try:
            _build_once(folder, say, pause_after_failure)
        except OSError as error:
            raise SetupError(
                f"cannot set up in {folder.parent}: {error.strerror}; "
                f'run `python3 "{ROOT / "scripts" / "launch.py"}" --version` once outside any sandbox'
            ) from error
    with suppress(OSError):  # a sandbox may leave the state folder read-only
        (folder / _READY).touch()
    return str(_program(folder, "sayonce"))


def _named_by_setup() -> "str | None":
    """The command whose `sayonce setup` laid this copy of the plugin out."""
    record = ROOT / "command.txt"
    return shutil.which(os.fsdecode(record.read_bytes())) if record.exists() else None


def find_quietly() -> str:
    """For the hooks, which come too often to try a failed set-up each time."""
    own, newest = ROOT / _STAMP, Path(state_folder(), "agent-plugin", _STAMP)
    if own.exists() and newest.exists() and own.read_bytes() != newest.read_bytes():
        raise SetupError("sayonce was upgraded, and this agent has the old plugin; run `sayonce setup --connect`")
    return find_or_build(lambda message: None, _PAUSE_AFTER_FAILURE)


def _on_path(name: str) -> "str | None":
    """A program on the PATH. Neither the working folder nor a link to the launcher counts."""
    for folder in filter(os.path.isabs, os.get_exec_path()):
        found = shutil.which(name, path=folder)
        if found and os.path.isabs(found) and os.path.basename(os.path.realpath(found)) != "launch.py":
            return found
    return None


def _fingerprint() -> str:
    """The same for each host's copy of one release, and new after any update."""
    digest = hashlib.sha256()
    for path in [ROOT / "pyproject.toml", ROOT / _LOCK, *sorted((ROOT / "analyzer").rglob("*"))]:
        if path.is_file() and path.suffix != ".pyc" and not path.name.startswith("."):
            digest.update(os.fsencode(f"{path.relative_to(ROOT).as_posix()} {path.stat().st_size}"))
            with path.open("rb") as file:
                digest.update(file.read(_SAMPLED_BYTES))
    return digest.hexdigest()[:_NAME_LENGTH]


def _program(folder: Path, name: str) -> Path:
    return folder / "Scripts" / f"{name}.exe" if os.name == "nt" else folder / "bin" / name


def _is_ready(folder: Path) -> bool:
    # The link to Python dangles once the interpreter behind it is removed.
    parts = (folder / _READY, _program(folder, "python"), _program(folder, "sayonce"))
    return not folder.is_symlink() and all(path.exists() for path in parts)


def _build_once(folder: Path, say: Say, pause_after_failure: float) -> None:
    lock = wait_for_lock(os.path.join(own_folder("environments"), "setup.lock"), say)
    try:
        if _is_ready(folder):
            return
        log = folder.with_name("setup.log")
        failure = SetupError(
            f"set-up failed; see {log}. It needs a package index, and uv or Python's venv module (python3-venv)"
        )
        if log.exists() and time.time() - log.stat().st_mtime < pause_after_failure:
            raise failure
        recipes = _recipes(folder)
        shutil.copyfile(ROOT / _LOCK, folder.with_name(_LOCK))  # uv would split its own path at any space
        say(f"setting up in {folder}; this happens once, and downloads its libraries")
        if not any(_follow(recipe, folder, log, lock) for recipe in recipes):
            raise failure if _suitable_python() else _too_old(f", and uv could not fetch one (see {log})")
        (folder / _READY).touch()
        log.unlink()
        _retire_unused(folder)
    finally:
        os.close(lock)


def wait_for_lock(path: str, say: Say) -> int:
    lock = try_lock(path)
    if lock is None:
        say("waiting for the set-up that is already running")
    while lock is None:
        time.sleep(0.2)
        lock = try_lock(path)
    return lock


def _recipes(folder: Path) -> "list[Recipe]":
    """The ways to make the environment, best first: on a Python that has the encoder, then on any, then without it."""
    uv, own_python = _on_path("uv"), str(_program(folder, "python"))
    best = _suitable_python(_FIRST_WITHOUT_ENCODER)
    python = best or _suitable_python()
    locked, check = ["--constraint", _LOCK, str(ROOT)], [str(_program(folder, "sayonce")), "--version"]
    ways = []
    if uv:
        options = ["--python", own_python, "--compile-bytecode", "--reinstall-package", "sayonce"]
        install = [uv, "pip", "install", *options, *locked]
        wanted = best or ">={}.{},<{}.{}".format(*_OLDEST_PYTHON, *_FIRST_WITHOUT_ENCODER)  # uv can fetch one
        ways.append([[uv, "venv", "--no-project", "--python", wanted, str(folder)], install, check])
        if python and not best:
            ways.append([[uv, "venv", "--no-project", "--python", python, str(folder)], install, check])
    if python:
        options = ["--disable-pip-version-check", "--no-input", "--prefer-binary"]
        install = [own_python, "-m", "pip", "install", *options, *locked]
        ways.append([[python, "-m", "venv", str(folder)], install, check])
    if not ways:
        raise _too_old("")
    # The locked onnxruntime has no wheel for an old macOS or glibc either.
    return [(way, settings) for settings in ({}, {"SAYONCE_PORTABLE": "1"}) for way in ways]


def _too_old(detail: str) -> SetupError:
    found = ".".join(map(str, sys.version_info[:2]))
    return SetupError(f"needs Python 3.11 or newer, but found only {found}{detail}; install a newer Python, or uv")


def _suitable_python(too_new: "tuple[int, int]" = (4, 0)) -> "str | None":
    if _OLDEST_PYTHON <= sys.version_info[:2] < too_new:
        return sys.executable
    test = f"import sys; sys.exit(not {_OLDEST_PYTHON} <= sys.version_info < {too_new})"
    for python in filter(None, map(_on_path, _OTHER_PYTHONS)):
        if subprocess.call([python, "-c", test], stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL) == 0:
            return python
    return None


def _follow(recipe: Recipe, folder: Path, log: Path, lock: int) -> bool:
    """Run the commands, starting from nothing. What they leave half made is removed."""
    _remove(folder)
    unwanted = ("PYTHONPATH", "PYTHONHOME", "VIRTUAL_ENV", "PIP_USER", "PIP_TARGET", "PIP_PREFIX")
    commands, settings = recipe
    variables = {name: value for name, value in {**os.environ, **settings}.items() if name not in unwanted}
    with log.open("ab", buffering=0) as output:
        for command in commands:
            output.write(os.fsencode(f"$ {' '.join(command)}\n"))
            try:
                subprocess.run(
                    command,
                    cwd=folder.parent,  # away from the settings of whatever project the person is in
                    env=variables,
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    pass_fds=() if os.name == "nt" else (lock,),  # an installer that outlives us keeps the lock
                    timeout=_STEP_SECONDS,
                    check=True,
                )
            except (subprocess.SubprocessError, OSError) as error:
                output.write(os.fsencode(f"{error}\n"))
                _remove(folder)
                return False
    return True


def _retire_unused(current: Path) -> None:
    """Another host may still be on an earlier release, so only environments long unused go."""
    for folder in list(current.parent.glob("[0-9a-f]" * _NAME_LENGTH)):  # any other is the person's own
        if not (folder / _READY).exists() and not folder.is_symlink():
            _remove(folder)
        elif not _is_ready(folder) or time.time() - (folder / _READY).stat().st_mtime > _UNUSED_SECONDS:
            _remove(folder)
            with suppress(OSError):
                folder.symlink_to(current.name)  # the guards' hook may name its command


def _remove(folder: Path) -> None:
    if folder.is_symlink():
        folder.unlink()
    else:
        shutil.rmtree(folder, ignore_errors=True)
