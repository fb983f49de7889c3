"""Measure `sayonce watch` on Linux: from a line to its escalation, then idle CPU and memory."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from typing import IO

OPENING = ("From now on always use pnpm, never npm.", "No, I told you: never use npm, always use pnpm.")
INSISTING = "STOP using npm!! How many times do I have to tell you? ALWAYS use pnpm, NEVER npm!"
_NUMBERS = count()


def append(log: Path, project: Path, role: str, text: str) -> None:
    record = {
        "type": role,
        "uuid": f"record-{next(_NUMBERS)}",
        "sessionId": log.stem,
        "timestamp": datetime.now(UTC).isoformat(),
        "cwd": str(project),
        "message": {"role": role, "content": text},
    }
    with log.open("a") as file:
        file.write(json.dumps(record) + "\n")


def seconds_to_escalation(home: Path, output: IO[str], number: int) -> float:
    """Hold a conversation in a new project, and time its last line."""
    project, log = home / f"project{number}", home / ".claude" / "projects" / str(number) / f"s{number}.jsonl"
    project.mkdir()
    log.parent.mkdir(parents=True)
    for text in OPENING:
        append(log, project, "user", text)
        append(log, project, "assistant", "Ran npm install.")
    time.sleep(1 + number % 10 / 10)  # so that the line falls anywhere between two polls
    append(log, project, "user", INSISTING)
    started = time.perf_counter()
    for news in map(json.loads, output):
        if news.get("kind") == "escalation" and news["project"] == str(project):
            return time.perf_counter() - started
    sys.exit("The watcher ended before it showed the escalation.")


def cpu_seconds(process: int) -> float:
    user, system = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def resident_mib(process: int) -> float:
    return int(Path(f"/proc/{process}/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE") / 2**20


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=20)
    parser.add_argument("--idle", type=int, default=60, metavar="SECONDS")
    parser.add_argument("--poll", action="store_true")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        home = Path(name).resolve()
        variables = {"PATH": os.environ["PATH"], "HOME": str(home), "SAYONCE_HOME": str(home / "state")}
        command = [sys.executable, "-m", "sayonce", "watch", "--all", "--json", *["--poll"] * options.poll]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, cwd=home, env=variables, stdout=pipe, stderr=pipe, text=True) as watcher:
            try:
                assert watcher.stdout and watcher.stderr
                watcher.stderr.readline()  # it has caught up
                times, sizes = [], []
                for number in range(options.runs):
                    times.append(seconds_to_escalation(home, watcher.stdout, number))
                    sizes.append(resident_mib(watcher.pid))
                time.sleep(2)
                before = cpu_seconds(watcher.pid)
                time.sleep(options.idle)
                share, last = (cpu_seconds(watcher.pid) - before) / options.idle, resident_mib(watcher.pid)
            finally:
                watcher.terminate()
    print(f"line to escalation: median {statistics.median(times):.2f} s, slowest {max(times):.2f} s, {len(times)} runs")
    print(f"idle CPU: {share:.2%} of a core over {options.idle} s")
    print(f"memory: {sizes[0]:.0f} MiB after the first run, {sizes[-1]:.0f} after the last, {last:.0f} after idling")


if __name__ == "__main__":
    main()
