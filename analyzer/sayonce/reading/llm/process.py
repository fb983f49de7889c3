"""Run a command on a prompt, for a limited time and with nothing to look at."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from sayonce.reading.llm.answer import MOST_BYTES
from sayonce.system.errors import UserError
from sayonce.text.redact import redact
from sayonce.text.terminal import one_line

_POLL_SECONDS = 0.2
_GRACE_SECONDS = 1.0
_ERROR_BYTES = 4000


def run_on_prompt(command: Sequence[str], prompt: str, folder: Path, variables: Mapping[str, str], limit: int) -> bytes:
    """What the command printed. Raises `UserError` if it fails, or takes more than `limit` seconds."""
    # Files and not pipes, which a process that the command leaves behind would hold open.
    with TemporaryFile() as given, TemporaryFile() as output, TemporaryFile() as errors, _exiting_on_signals():
        given.write(prompt.encode(errors="replace"))
        given.seek(0)
        environment = {**variables, "PWD": str(folder), "SAYONCE_REFINING": "1"}
        try:
            process = subprocess.Popen(
                command, stdin=given, stdout=output, stderr=errors, cwd=folder, env=environment, start_new_session=True
            )
        except (OSError, ValueError) as error:
            raise UserError(f"cannot start it: {error}") from error
        try:
            status = _wait(process, limit, (output, errors))
        except BaseException:
            _end_group(process)
            raise
        if status:
            raise UserError(
                f"it exited with status {status}: {_last_words(errors) or _last_words(output) or 'no message'}"
            )
        output.seek(0)
        return output.read(MOST_BYTES + 1)


def _wait(process: "subprocess.Popen[bytes]", limit: int, outputs: Sequence[IO[bytes]]) -> int:
    deadline = time.monotonic() + limit
    while time.monotonic() < deadline:
        with suppress(subprocess.TimeoutExpired):
            return process.wait(_POLL_SECONDS)
        if any(os.fstat(output.fileno()).st_size > MOST_BYTES for output in outputs):
            raise UserError(f"it printed over {MOST_BYTES // 1_000_000} MB")
    raise UserError(f"it timed out after {limit} s (setting: refine_timeout)")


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
    fatal = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, lambda number, frame: sys.exit(128 + number))
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)


def _last_words(output: IO[bytes]) -> str:
    output.seek(max(os.fstat(output.fileno()).st_size - _ERROR_BYTES, 0))
    lines = redact(output.read(_ERROR_BYTES).decode(errors="replace")).strip().splitlines()
    return one_line(" ".join(lines[-2:]), 300)
