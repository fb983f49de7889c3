"""Run a command on a prompt, for a limited time and with nothing to look at."""

import atexit
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from sayonce.system.files import decode

_POLL_SECONDS = 0.2
_GRACE_SECONDS = 1.0
_MOST_BYTES = 4_000_000


class Ending(StrEnum):
    EXITED = "exited"
    TIMED_OUT = "timed out"
    FLOODED = "printed over 4 MB"
    GIVEN_UP = "was given up on"


class Run(NamedTuple):
    ending: Ending
    status: int | None  # where it exited by itself
    output: str
    errors: str


def run_on_prompt(
    command: Sequence[str],
    prompt: str,
    folder: Path,
    variables: Mapping[str, str],
    seconds: int,
    is_hopeless: Callable[[str, str], bool],
) -> Run:
    """`is_hopeless` is shown its output and errors as they come. Its files are kept beside `folder`."""
    # Files and not pipes, which a process that the command leaves behind would hold open.
    given, output, errors = (folder.with_name(name) for name in ("input", "output", "errors"))
    given.write_text(prompt, encoding="utf-8", errors="replace", newline="")
    with given.open("rb") as stdin, output.open("wb") as stdout, errors.open("wb") as stderr, _exiting_on_signals():
        process = subprocess.Popen(
            command, stdin=stdin, stdout=stdout, stderr=stderr, cwd=folder, env=variables, start_new_session=True
        )
        ending = atexit.register(lambda: _end_group(process))  # for a thread that does not get to finish
        try:
            return _watch(process, seconds, (output, errors), is_hopeless)
        finally:
            atexit.unregister(ending)
            if process.returncode is None:
                _end_group(process)


def _watch(
    process: "subprocess.Popen[bytes]", seconds: int, files: Sequence[Path], is_hopeless: Callable[[str, str], bool]
) -> Run:
    deadline = time.monotonic() + seconds
    while True:
        with suppress(subprocess.TimeoutExpired):
            process.wait(_POLL_SECONDS)
        if any(file.stat().st_size > _MOST_BYTES for file in files):
            return Run(Ending.FLOODED, None, "", "")
        output, errors = (decode(file.read_bytes()) for file in files)
        if process.returncode is not None:
            return Run(Ending.EXITED, process.returncode, output, errors)
        if is_hopeless(output, errors):
            return Run(Ending.GIVEN_UP, None, output, errors)
        if time.monotonic() > deadline:
            return Run(Ending.TIMED_OUT, None, output, errors)


def _end_group(process: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/T", "/F", "/PID", str(process.pid)], capture_output=True, check=False)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGTERM)
            with suppress(subprocess.TimeoutExpired):
                process.wait(_GRACE_SECONDS)
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()


@contextmanager
def _exiting_on_signals() -> Iterator[None]:
    """The command has a session of its own, so what ends this process would not reach it."""
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    may_handle = threading.current_thread() is threading.main_thread()
    fatal = [number for number in numbers if may_handle and signal.getsignal(number) == signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, lambda number, frame: sys.exit(128 + number))
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)
