"""Run a program in a scratch home, and measure what it cost."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


class Cost(NamedTuple):
    cpu: float  # seconds, user and system, with the child processes
    wall: float
    megabytes: float  # the peak of the largest process

    def __str__(self) -> str:
        return f"{self.cpu:8.3f} {self.wall:8.3f} {self.megabytes:8.0f}"


def measure(command: Sequence[object], home: Path, folder: Path | None = None) -> Cost:
    """Nothing of the caller's environment but PATH is passed on, so no real log or setting can be found."""
    variables = {"PATH": os.environ["PATH"], "HOME": str(home), "SAYONCE_HOME": str(home / "state"), "LANG": "C.UTF-8"}
    arguments = list(map(str, command))
    with tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        process = subprocess.Popen(
            arguments, cwd=folder or home, env=variables, stdout=subprocess.DEVNULL, stderr=errors
        )
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            errors.seek(0)
            sys.exit(f"{' '.join(arguments)} failed:\n{errors.read().decode(errors='replace')[-2000:]}")
    return Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss * _RSS_UNIT / 10**6)


def typical(costs: Iterable[Cost]) -> Cost:
    """The median times, and the highest peak."""
    cpu, wall, megabytes = zip(*costs, strict=True)
    return Cost(statistics.median(cpu), statistics.median(wall), max(megabytes))
