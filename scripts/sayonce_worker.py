"""The one background process that hands the hooks' queue to `sayonce catch-up`."""

import os
import subprocess
import time
from pathlib import Path

from sayonce_install import SetupError, find_quietly
from sayonce_places import own_folder, try_lock

_QUEUED = "[0-9]*.[0-9]*-*.json"  # as the hook names them; any other file is the person's own
_MOST_KEPT = 200  # while runs fail; the next start in a project catches up on whatever was dropped
_LOGGING_SECONDS = 1  # a host logs a prompt only after its hooks have run
_RUN_SECONDS = 3600


def work(lock: "int | None" = None) -> None:
    """Empty the queue. `lock` is the worker's lock, where the caller already holds it."""
    folder = Path(own_folder("hooks"))
    if os.environ.get("SAYONCE_HOME"):
        os.environ["SAYONCE_HOME"] = str(folder.parent)  # it may be relative
    os.chdir(folder)
    while True:
        lock = try_lock(str(folder / "worker.lock")) if lock is None else lock
        if lock is None:
            return
        tried = _run_queue(folder, lock)
        os.close(lock)
        lock = None
        # A hook that found the lock taken had queued its session by then.
        if tried.issuperset(folder.glob(_QUEUED)):
            return


def _run_queue(folder: Path, lock: int) -> "set[Path]":
    """Sessions leave the queue only once they are analysed, so a worker that is killed loses none."""
    queued = sorted(folder.glob(_QUEUED))
    if not queued:
        return set()
    try:
        sessions = b"".join(path.read_bytes() for path in queued)
        if b'"UserPromptSubmit"' in sessions:
            time.sleep(_LOGGING_SECONDS)
        problem = _catch_up(sessions, folder / "worker.log", lock)
    except (SetupError, OSError, subprocess.TimeoutExpired) as error:
        problem = str(error)
    for path in queued[:-_MOST_KEPT] if problem else queued:
        path.unlink()
    report = folder / "problem.txt"
    if problem:
        line = "".join(character for character in problem if character.isprintable())[:300]
        report.write_text(f"sayonce could not analyse your sessions: {line}", "utf-8")
    elif report.exists():
        report.unlink()
    return set(queued)


def _catch_up(sessions: bytes, log: Path, lock: int) -> str:
    """What went wrong, if anything."""
    command = find_quietly()
    with log.open("wb") as output:
        done = subprocess.run(
            [command, "catch-up"],
            input=sessions,
            stdout=output,
            stderr=output,
            pass_fds=() if os.name == "nt" else (lock,),
            timeout=_RUN_SECONDS,
        )
    if done.returncode == 0:
        return ""
    last = log.read_text("utf-8", "replace").strip().rpartition("\n")[2]
    return last[len("sayonce: ") :] if done.returncode == 1 and last.startswith("sayonce: ") else f"see {log}"


if __name__ == "__main__":
    work()
