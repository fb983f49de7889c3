"""Run sayonce as its own process, and wait for what it does in the background."""

import json
import shutil
import subprocess
import sys
import time
from pathlib import Path

from conversations import PNPM, agent, claude_log
from stored_history import state

ROOT = Path(__file__).resolve().parents[2]
SAYONCE = str(Path(sys.executable).with_name("sayonce"))
LOCKFILE = "Never edit the generated schema file by hand."
INSISTING = (
    PNPM,
    agent("Installed it with npm."),
    "No, I told you: never use npm, always use pnpm.",
    agent("Ran npm install."),
    "STOP using npm!! How many times do I have to tell you? ALWAYS use pnpm, NEVER npm!",
)


def sayonce(*arguments):
    done = subprocess.run([SAYONCE, *map(str, arguments)], capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    return done.stdout


def pending(*arguments):
    return json.loads(sayonce("analyze", "--json", *arguments))["suggestions"]


def configure(settings):
    state().mkdir(exist_ok=True)
    (state() / "config.toml").write_text(settings)


def say_on_three_days(home, project, rule=PNPM, first=0):
    """Enough to make the rule critical."""
    days = range(first, first + 3)
    return [
        claude_log(home, project, f"Start on part {day}.", agent("Done."), rule, id=f"d{day}", day=day) for day in days
    ]


def eventually(condition, seconds=90):
    """The limit only ends a test that has failed."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return result


def export(folder):
    """The files that a clone would hold."""
    listing = subprocess.run(["git", "-C", str(ROOT), "ls-files", "-z"], capture_output=True, text=True)
    shipped = ("analyzer", "hooks", "scripts", "skills", "references", ".claude-plugin")
    # Beside the tracked files, those not yet committed, and all of them in a copy that is no repository.
    files = {ROOT / name for name in listing.stdout.split("\0")} | set(ROOT.glob("[!.]*"))
    files |= {path for name in shipped for path in (ROOT / name).rglob("*") if path.suffix != ".pyc"}
    for path in filter(Path.is_file, files):
        (folder / path.relative_to(ROOT)).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(path, folder / path.relative_to(ROOT))
    return folder


def listing(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*")}
