"""Codex's sandbox lets a command write to the project and the temporary folder, but not to the state folder."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from conversations import PNPM, claude_log
from sayonce.history.workspace import open_workspace
from sayonce.review.actions import reject
from unattended import LOCKFILE, SAYONCE, configure, listing, pending, sayonce


@pytest.fixture
def sandboxed(home, project, tmp_path):
    """Run sayonce with the home folder read-only, and check that it leaves nothing behind."""
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    # Root ignores permissions, so it gets a mount of its own instead.
    mounted = [
        "unshare",
        "-m",
        "sh",
        "-c",
        'mount --bind "$HOME" "$HOME" && mount -o remount,ro,bind "$HOME" && "$@"',
        "-",
    ]
    prefix = mounted if os.geteuid() == 0 else []
    if prefix and subprocess.run([*prefix, "true"], capture_output=True).returncode:
        pytest.skip("root cannot be kept from writing without a mount namespace")

    def run(*arguments, input=""):
        before = listing(home)
        subprocess.run(["chmod", "-R", "u-w", home], check=True)
        try:
            variables = os.environ | {"TMPDIR": str(scratch)}
            command = [*prefix, SAYONCE, *arguments]
            done = subprocess.run(command, env=variables, input=input, capture_output=True, text=True, timeout=120)
        finally:
            subprocess.run(["chmod", "-R", "u+w", home], check=True)
        assert listing(home) == before and not list(scratch.iterdir())
        return done

    claude_log(home, project, PNPM)
    return run


@pytest.mark.slow
def test_reports_work_before_there_is_a_store_and_their_ids_hold_outside(sandboxed):
    done = sandboxed("analyze", "--json")
    assert done.stderr.count("\n") == 1 and "working on a temporary copy" in done.stderr
    [suggestion] = json.loads(done.stdout)["suggestions"]
    assert "pnpm" in sandboxed("accept", suggestion["id"], "--dry-run").stdout
    assert "pnpm" in sayonce("accept", suggestion["id"])


@pytest.mark.slow
def test_the_copy_holds_what_is_only_in_the_write_ahead_log(home, project, sandboxed):
    [rejected] = pending()
    claude_log(home, project, LOCKFILE, id="s2")
    with open_workspace() as still_open:
        reject(still_open, [rejected["id"]])
        assert Path(os.environ["SAYONCE_HOME"], "sayonce.db-wal").stat().st_size
        [suggestion] = json.loads(sandboxed("analyze", "--json").stdout)["suggestions"]
    assert "schema" in suggestion["text"]


@pytest.mark.parametrize("command", ["accept", "reject", "undo", "watch"])
@pytest.mark.slow
def test_what_would_be_lost_with_the_copy_is_refused_with_the_way_out(project, sandboxed, command):
    [suggestion] = pending()
    done = sandboxed(command, *([suggestion["id"]] if command in ("accept", "reject") else []))
    assert (done.returncode, done.stdout) == (1, "")
    assert "nothing was changed" in done.stderr and "run the same command outside the sandbox" in done.stderr
    assert [path.name for path in project.iterdir()] == [".git"]


@pytest.mark.slow
def test_forget_is_refused_but_retention_holds_in_the_copy(sandboxed):
    assert pending()
    assert "nothing was changed" in sandboxed("forget", "--yes").stderr
    configure("retention_days = 1")
    assert json.loads(sandboxed("analyze", "--json").stdout)["suggestions"] == []


@pytest.mark.slow
def test_a_damaged_store_is_left_for_a_run_outside(sandboxed):
    assert pending()
    Path(os.environ["SAYONCE_HOME"], "sayonce.db").write_text("not a database\n" * 100)
    done = sandboxed("analyze")
    assert done.returncode == 1 and "is damaged; run `sayonce doctor` outside the sandbox" in done.stderr
