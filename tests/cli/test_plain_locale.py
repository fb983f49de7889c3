"""Settings, paths and output that are not ASCII, under a locale that is."""

import os
import subprocess
import sys

import pytest

from conversations import claude_log
from unattended import SAYONCE, configure, pending, sayonce

pytestmark = [pytest.mark.slow, pytest.mark.skipif(sys.platform != "linux", reason="other systems always use Unicode")]


@pytest.fixture
def shop(tmp_path, home, monkeypatch):
    folder = tmp_path.resolve() / "café"
    subprocess.run(["git", "init", "-q", folder], check=True)
    monkeypatch.chdir(folder)
    claude_log(home, folder, "From now on always use pnpm, never npm.")
    for name, value in {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}.items():
        monkeypatch.setenv(name, value)
    return folder


def test_a_rule_is_written_shown_and_taken_back(shop):
    configure('target = "規則.md"\nexclude = ["~/clientèle/*"]')
    (suggestion,) = pending()
    sayonce("accept", suggestion["id"], "--text", "Use pnpm in the café.")
    assert "- Use pnpm in the café." in (shop / "規則.md").read_text()
    assert "規則.md" in sayonce("doctor")
    sayonce("report", "--out", "résumé.html")
    sayonce("undo")
    assert sorted(os.listdir(shop)) == [".git", "résumé.html"]


def test_a_name_that_is_not_utf8_is_still_refused_in_one_line(shop):
    done = subprocess.run([SAYONCE, "explain", b"caf\xe9"], capture_output=True)
    assert (done.returncode, done.stderr.count(b"\n")) == (1, 1)
