"""Time the plugin's hooks against a bare start of Python: `python bench/hooks.py`, with sayonce installed."""

import argparse
import fcntl
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
RULE = "From now on always use pnpm, never npm."


def scratch_variables(folder: Path) -> dict[str, str]:
    """An empty home, and a PATH on which `python3` is the interpreter itself, with no environment to load."""
    (folder / "bin").mkdir()
    (folder / "bin" / "python3").symlink_to(os.path.realpath(sys.executable))
    (folder / "bin" / "sayonce").symlink_to(Path(sys.executable).with_name("sayonce"))
    return {
        "PATH": f"{folder / 'bin'}:/usr/bin:/bin",
        "HOME": str(folder),
        "SAYONCE_HOME": str(folder / "state"),
        "CLAUDE_PLUGIN_ROOT": str(ROOT),
    }


def run(command: str, event: str, variables: dict[str, str]) -> tuple[float, str]:
    """The milliseconds that a host would wait, and what it would read. The worker is waited for, but not timed."""
    started = time.perf_counter()
    done = subprocess.run(command, shell=True, input=event, env=variables, capture_output=True, text=True, check=True)
    elapsed = time.perf_counter() - started
    with Path(variables["SAYONCE_HOME"], "hooks", "worker.lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_SH)
    return elapsed * 1000, done.stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=40)
    runs = parser.parse_args().runs
    hooks = json.loads((ROOT / "hooks" / "hooks.json").read_text())["hooks"]
    commands = {name: groups[0]["hooks"][0]["command"] for name, groups in hooks.items()}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        variables, project, log = scratch_variables(folder), folder / "project", folder / "log.jsonl"
        project.mkdir()
        log.write_text(json.dumps({"role": "user", "content": RULE, "cwd": str(project)}) + "\n")

        def fire(command: str, event: str) -> tuple[float, str]:
            fields = {"hook_event_name": event, "cwd": str(project), "transcript_path": str(log)}
            return run(command, json.dumps(fields), variables)

        fire(commands["SessionEnd"], "SessionEnd")
        if "is waiting" not in fire(commands["SessionStart"], "SessionStart")[1]:
            sys.exit("The start hook showed no suggestion, so its slowest path would go unmeasured.")
        commands = {"bare Python": "python3 -c pass; exit 0", "bare, -I -S": "python3 -I -S -c pass; exit 0"} | commands
        # In turns, so that a busy spell slows all alike.
        rounds = [{name: fire(command, name)[0] for name, command in commands.items()} for _ in range(runs)]
    print(f"{'ms, ' + str(runs) + ' runs':<14}{'median':>8}{'slowest':>9}")
    for name in commands:
        times = [one[name] for one in rounds]
        print(f"{name:<14}{statistics.median(times):>8.1f}{max(times):>9.1f}")


if __name__ == "__main__":
    main()
