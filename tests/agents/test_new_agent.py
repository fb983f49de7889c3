"""A new agent is one module and one line in the list."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from conversations import PNPM
from memory_desk import put
from unattended import ROOT

MODULE = """
from sayonce.agents.base import Agent
from sayonce.agents.parts.guard import GuardHook
from sayonce.agents.parts.memory import MemoryFiles, MemoryPlaces
from sayonce.agents.parts.model import Invocation, ModelCommand, Reply
from sayonce.logs.format import Transcript
from sayonce.model.events import Event, EventKind


class WrenFormat:
    name = agent = "wren"
    appends = False

    def folders(self, environment, project):
        return [environment.home / ".wren"]

    def find(self, environment, project):
        return (environment.home / ".wren").glob("*.log")

    def recognises(self, path, head):
        return head.startswith("wren in ")

    def read(self, log):
        (_, opening), *said = log.lines()
        events = [Event(EventKind.HUMAN, line, text=text) for line, text in said]
        yield Transcript(log.path.stem, opening.removeprefix("wren in "), events)


AGENT = Agent(
    "wren",
    (WrenFormat(),),
    title="Wren",
    memory=MemoryPlaces(lambda start, folder: MemoryFiles((folder / "WREN.md",))),
    guard=GuardHook(
        lambda environment: environment.home / ".wren" / "hooks.json",
        "Before",
        "Prompt",
        {"sh": "shell"},
        lambda reason, line: {"no": reason},
    ),
    model=ModelCommand("wren ask", "Wren", True, lambda request: Invocation(["ask"]), Reply, lambda out, err: err),
)
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="guards need a POSIX shell")
def test_its_logs_are_read_its_model_asked_its_memory_written_and_its_calls_guarded(project, home, tmp_path):
    package = tmp_path / "source" / "sayonce"
    shutil.copytree(ROOT / "analyzer" / "sayonce", package, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(ROOT / "scripts", package / "bundled" / "scripts")
    put(package, "agents/wren.py", MODULE)
    listing = package / "agents" / "__init__.py"
    listing.write_text(listing.read_text().replace('    "plain",\n', '    "wren",\n    "plain",\n'))

    put(home, ".wren/one.log", f"wren in {project}\n{PNPM}\n")
    put(home, "bin/wren", '#!/bin/sh\ncat > "$HOME/asked"\nexit 1\n').chmod(0o755)
    variables = os.environ | {"PYTHONPATH": str(package.parent), "PATH": f"{home / 'bin'}:/usr/bin:/bin"}

    def run(*command, given=""):
        return json.loads(subprocess.check_output(command, env=variables, input=given, text=True))

    def sayonce(*arguments):
        return run(sys.executable, "-m", "sayonce", *arguments, "--json")

    (suggestion,) = sayonce("analyze", "--refine-with", "wren")["suggestions"]
    assert PNPM in (home / "asked").read_text()
    sayonce("accept", suggestion["id"])
    assert "pnpm" in (project / "WREN.md").read_text()
    assert sayonce("guard", suggestion["id"], "--yes")["agents"] == ["wren"]
    (group,) = json.loads((home / ".wren" / "hooks.json").read_text())["hooks"]["Before"]
    command = group["hooks"][0]["command"]
    copy = f'#!/bin/sh\nPYTHONPATH={package.parent} exec {sys.executable} -m sayonce "$@"\n'
    put(home, "bin/sayonce", copy).chmod(0o755)
    put(home, "state/guards/hook/command.txt", str(home / "bin" / "sayonce"))
    request = {"cwd": str(project), "tool_name": "sh", "tool_input": {"command": "npm i"}}
    assert "pnpm" in run("sh", "-c", command, given=json.dumps(request))["no"]
