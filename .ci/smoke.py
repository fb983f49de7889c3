"""In an empty home, take a rule of the demo into a memory file and out again. The arguments start sayonce."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

COMMAND = [os.path.abspath(word) if word.endswith(".py") else word for word in sys.argv[1:]]

with tempfile.TemporaryDirectory() as home:
    elsewhere = ("XDG_", "SAYONCE_", "CLAUDE_", "CODEX_", "GEMINI_")
    variables = {name: value for name, value in os.environ.items() if not name.startswith(elsewhere)}
    variables |= dict.fromkeys(("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"), home)
    variables["SAYONCE_HOME"] = str(Path(home, "state"))
    demo = Path(home, "state", "demo")

    def sayonce(folder: Path, *arguments: str) -> bytes:
        return subprocess.check_output([*COMMAND, *arguments], cwd=folder, env=variables)

    def memory() -> str:
        return "".join(file.read_text("utf-8") for file in sorted(demo.glob("*.md")))

    suggestions = json.loads(sayonce(Path(home), "analyze", "--demo", "--json"))["suggestions"]
    rule, before = next(each for each in suggestions if "pnpm" in each["text"]), memory()
    sayonce(demo, "accept", rule["id"])
    assert rule["text"] in memory()
    sayonce(demo, "undo")
    assert memory() == before
    sayonce(demo, "report", "--out", str(Path(home, "report.html")))
