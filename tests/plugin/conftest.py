import fcntl
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from unattended import ROOT, SAYONCE

HOOKS = json.loads((ROOT / "hooks" / "codex.json").read_text())["hooks"]


class Host:
    """Fires the hooks as a client does. Its `sayonce` keeps a record of each run, and waits while `gate` exists."""

    def __init__(self, folder, project):
        self.project, self.queue = project, Path(os.environ["SAYONCE_HOME"], "hooks")
        self.runs, self.gate = folder / "runs", folder / "gate"
        (folder / "python3").symlink_to(os.path.realpath(sys.executable))
        (folder / "sayonce").write_text(
            f'#!/bin/sh\necho $PPID $$ >> "{self.runs}"\nwhile [ -e "{self.gate}" ]; do sleep 0.1; done\n'
            f'exec "{SAYONCE}" "$@"\n'
        )
        (folder / "sayonce").chmod(0o755)
        self.variables = os.environ | {"PATH": f"{folder}:/usr/bin:/bin", "CLAUDE_PLUGIN_ROOT": str(ROOT)}

    def begin(self, event, stdin=subprocess.PIPE, **variables):
        command = HOOKS[event][0]["hooks"][0]["command"]
        pipes = {"stdin": stdin, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return subprocess.Popen(command, shell=True, env=self.variables | variables, text=True, **pipes)

    def input(self, event, **fields):
        return json.dumps({"hook_event_name": event, "cwd": str(self.project), "transcript_path": None} | fields)

    def send(self, event, text, **variables):
        hook = self.begin(event, **variables)
        output, errors = hook.communicate(text, timeout=60)
        assert hook.returncode == 0, errors
        return output

    def fire(self, event, **fields):
        """The line shown to the person, once the worker is done."""
        output = self.send(event, self.input(event, **fields))
        self.settle()
        if output:
            assert list(json.loads(output)) == ["systemMessage"]
        return output and json.loads(output)["systemMessage"]

    def settle(self):
        with (self.queue / "worker.lock").open() as lock:
            fcntl.flock(lock, fcntl.LOCK_SH)


@pytest.fixture
def host(tmp_path, project):
    (tmp_path / "bin").mkdir()
    host = Host(tmp_path / "bin", project)
    yield host
    host.gate.unlink(missing_ok=True)
