import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from memory_desk import Desk

HISTORY = Path(__file__).resolve().parents[1] / "bench" / "history.py"


@pytest.mark.slow
def test_every_turn_of_the_benchmarks_history_is_read(home, project, capsys):
    """Or the benchmark would time less work than it says."""
    command = [sys.executable, HISTORY, home / "built", "--megabytes=4", "--projects=2", "--seed=2"]
    described = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    turns = [
        json.loads(line)
        for line in Desk(project, capsys)("signals", "--json", *(home / "built").glob(".c*")).out.splitlines()
    ]
    assert {turn["agent"] for turn in turns} == {"claude", "codex"}
    assert len({turn["text"] for turn in turns}) == int(re.search(r"(\d+) typed turns", described)[1])
