"""Run the real agent clients offline, against a mock model."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

RIG = Path(__file__).resolve().parents[3] / "shared" / "rig"
CLIENTS = os.environ.get("SAYONCE_TEST_CLIENTS", "")

needs_rig = pytest.mark.skipif(
    not (RIG.exists() and CLIENTS),
    reason="needs the offline rig beside this checkout, and SAYONCE_TEST_CLIENTS set to the clients' folder",
)


class Rig:
    """A scratch home and project in which the clients, and this copy of sayonce, are on the PATH."""

    def __init__(self, scratch):
        self.scratch = scratch
        self.home, self.project = scratch / "home", scratch / "proj"
        for folder in (scratch / "bin", self.home / ".gemini", self.project):
            folder.mkdir(parents=True, exist_ok=True)
        (scratch / "bin" / "sayonce").symlink_to(Path(sys.executable).with_name("sayonce"))
        (self.home / ".gemini" / "trustedFolders.json").write_text(json.dumps({str(self.project): "TRUST_FOLDER"}))
        subprocess.run(["git", "init", "-q", str(self.project)], check=True)

    def run(self, script, timeout=300):
        """Run a bash script in the project, and return what it printed. Whatever it leaves running is ended."""
        done = subprocess.run(
            ["bash", str(RIG / "iso.sh"), str(self.scratch), "bash", "-ec", script],
            env={"PATH": os.environ["PATH"], "CLIENT_BIN": CLIENTS},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            timeout=timeout,
        )
        assert done.returncode == 0, done.stdout[-4000:]
        return done.stdout

    def requests(self):
        """The bodies that the clients sent to the model, oldest first."""
        files = sorted((self.scratch / "req").iterdir(), key=lambda path: path.stat().st_mtime_ns)
        return [path.read_text() for path in files]
