"""A script in the place of a language model."""

import json
import shutil
import subprocess
import sys

from second_stage import REWORDED
from unattended import configure

PRELUDE = """
import json, os, pathlib, re, subprocess, sys, time
notes, prompt = pathlib.Path(sys.argv[0]).parent, sys.stdin.read()
call = dict(prompt=prompt, args=sys.argv[1:], files=os.listdir(), folder=os.getcwd())
call["flag"] = os.environ["SAYONCE_REFINING"]
with open(notes / "calls", "a") as calls:
    print(json.dumps(call), file=calls)
"""
REWORDING = f"""
places = re.findall(r'# (log-\\w+).*\\n(\\d+) ".*pnpm', prompt)
rules = [dict(text={REWORDED!r}, evidence=[dict(source=log, line=int(line))]) for log, line in places]
print("```json", json.dumps(dict(rules=rules)), "```")
"""
HANGING = """
child = subprocess.Popen(["sh", "-c", "trap '' TERM; sleep 99"])
(notes / "pid.tmp").write_text(str(child.pid))
(notes / "pid.tmp").rename(notes / "pid")
time.sleep(99)
"""


class Model:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()

    def does(self, body, *arguments, settings=""):
        (self.folder / "model.py").write_text(PRELUDE + body)
        command = [sys.executable, str(self.folder / "model.py"), *arguments]
        configure(f"refine_command = {json.dumps(command)}\n{settings}")

    def alone_on_the_path(self, monkeypatch):
        """So that no agent's client is found but those that it is `installed_as`."""
        (self.folder / "git").symlink_to(shutil.which("git"))
        monkeypatch.setenv("PATH", str(self.folder))
        return self

    def installed_as(self, name):
        (self.folder / name).write_text(f"#!{sys.executable}{PRELUDE}{REWORDING}")
        (self.folder / name).chmod(0o755)

    @property
    def calls(self):
        path = self.folder / "calls"
        return [json.loads(line) for line in path.read_text().splitlines()] if path.exists() else []

    @property
    def sent(self):
        return "".join(call["prompt"] for call in self.calls)

    def child_has_ended(self):
        state = subprocess.run(["ps", "-o", "stat=", "-p", (self.folder / "pid").read_text()], capture_output=True)
        return state.stdout.strip()[:1] in (b"", b"Z")
