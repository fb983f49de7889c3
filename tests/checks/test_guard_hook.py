"""The hook, run as each host's settings name it."""

import json
import shutil
import subprocess
import sys

import pytest

from guarded import AGENTS, RULES, git, installation
from memory_desk import put

pytestmark = pytest.mark.slow


def test_each_host_is_told_the_rule_and_look_alikes_pass(guarded):
    guarded.guard(0, "--yes")
    for agent in AGENTS:
        assert RULES[0] in guarded.refusal(agent, cwd=guarded.project / "web", command="sudo npm i")
        assert not guarded.refusal(agent, command="grep npm README.md")
    assert guarded.refusal("claude", "Monitor", command="npm test")
    assert guarded.refusal("claude", "PowerShell", command="cd web; npm i")
    assert not guarded.refusal("claude", "Monitor", ws={"url": "npm"})


def test_cursor_is_answered_in_its_own_form_through_claudes_settings_too(guarded):
    guarded.guard(1, "--yes")
    request = {"cwd": None, "session_id": None, "cursor_version": "3", "workspace_roots": [guarded.project]}
    for agent in ("claude", "cursor"):
        answer = guarded.answer(agent, tool_name="Write", tool_input={"file_path": ".env", "content": ""}, **request)
        assert answer["permission"] == "deny" and "sayonce allow" in answer["user_message"]
    guarded.file.write_text('[[guard]]\nrule = "Keep the log."\nban = [{path = "a.log", acts = "delete"}]\n')
    assert guarded.refusal("cursor", "Delete", file_path="a.log")


@pytest.mark.parametrize("kind", ["--shared", "--personal"])
def test_guards_follow_the_project_and_act_nowhere_else(guarded, tmp_path, monkeypatch, kind):
    guarded.guard(0, "--yes", kind)
    git("add", "-A")
    git("commit", "-m", "start")
    git("worktree", "add", tmp_path / "tree")
    git("clone", ".", tmp_path / "clone")
    git("init", "vendor")
    assert guarded.refusal(cwd=tmp_path / "tree" / "web", command="npm i")
    assert bool(guarded.refusal(cwd=tmp_path / "clone", command="npm i")) == (kind == "--shared")
    assert not guarded.refusal(cwd=guarded.project / "vendor", command="npm i")
    assert not guarded.refusal(cwd=tmp_path, command="npm i")
    renamed = guarded.project.rename(tmp_path / "renamed")
    assert guarded.refusal(cwd=renamed, command="npm i")
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(renamed))
    assert guarded.refusal(cwd=tmp_path, command="npm i")


def test_a_removal_names_the_worktree_whose_own_file_keeps_the_guard(guarded, tmp_path):
    guarded.guard(1, "--yes")
    guarded.guard(0, "--yes")
    git("add", "-A")
    git("commit", "-m", "start")
    git("worktree", "add", tmp_path / "tree")
    guarded.guard(0, "--yes", "--remove")
    assert "still has this guard" in guarded.warnings and guarded.refusal(cwd=tmp_path / "tree", command="npm i")


def test_a_call_is_judged_without_the_modules_that_are_slow_to_import(guarded, home):
    guarded.guard(0, "--yes")
    guarded.told()
    script = home / "state" / "guards" / "hook" / "scripts" / "guard.py"
    request = json.dumps({"cwd": str(guarded.project), "tool_name": "Bash", "tool_input": {"command": "npm i"}})
    command = [sys.executable, "-I", "-S", "-X", "importtime", script, "claude"]
    done = subprocess.run(command, input=request, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "deny" in done.stdout and "sayonce.checks.bans" in imported
    assert not imported & {"dataclasses", "pathlib", "subprocess", "tomllib"}


def test_a_sayonce_that_has_moved_is_found_or_missed_aloud(guarded, home, tmp_path, monkeypatch):
    guarded.guard(0, "--yes")
    hook = home / "state" / "guards" / "hook"
    (hook / "command.txt").write_text(str(installation(tmp_path / "first")))
    assert guarded.refusal(command="npm i")
    shutil.rmtree(tmp_path / "first")
    second = installation(tmp_path / "second")
    assert "NOT acting" in guarded.told() and not guarded.told(cwd=tmp_path)
    assert "NOT acting" in guarded.answer("claude", tool_name="Bash", tool_input={"command": "npm i"})["systemMessage"]
    with monkeypatch.context() as patch:
        patch.setenv("PATH", f"{second.parent}:/usr/bin:/bin")
        assert guarded.refusal(command="npm i")
    shutil.rmtree(tmp_path / "second")
    guarded.run("signals")  # any command of the new installation
    assert guarded.refusal(command="npm i")
    shutil.rmtree(hook)
    assert "NOT acting" in guarded.told() and not guarded.refusal(command="npm i")
    assert "guards do not act in Claude Code" in guarded.run("doctor")


def test_the_branch_is_that_of_the_checkout_and_needs_no_git(guarded, tmp_path, monkeypatch):
    guarded.guard(6, "--yes")
    git("checkout", "-B", "main")
    git("commit", "--allow-empty", "-m", "start")
    git("worktree", "add", "-b", "topic", tmp_path / "tree")
    put(tmp_path, "bin/git", "#!/bin/sh\nexit 1\n").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}:/usr/bin:/bin")
    assert guarded.refusal(cwd=guarded.project / "web", command="git push --force")
    assert not guarded.refusal(command="git push")
    assert not guarded.refusal(cwd=tmp_path / "tree", command="git push --force")


def test_only_the_persons_own_prompt_allows_a_call_and_only_once(guarded):
    guarded.guard(0, "--yes")
    guarded.guard(1, "--yes")
    assert "no call has been refused" in guarded.told("sayonce allow")
    assert "Only the user can allow" in guarded.refusal(command="npm i")
    guarded.told("what does sayonce allow do?")
    guarded.told("sayonce allow", source="scheduled")
    guarded.told("sayonce allow", agent_id="a")
    guarded.told("sayonce allow", session_id="other")
    guarded.run("allow", status=2)
    assert guarded.refusal(command="npm i")
    assert f"allowed once: {RULES[0]}" in guarded.told("Sayonce allow.")
    assert guarded.refusal(command="npm i", session="other") and guarded.refusal(command="echo x > .env")
    assert not guarded.refusal(command="npm i", id="1")
    assert not guarded.refusal(command="npm i", id="1")  # a second hook, for the same call
    assert guarded.refusal(command="npm i", id="2")


def test_a_call_that_breaks_two_rules_needs_leave_for_each(guarded):
    guarded.guard(0, "--yes")
    guarded.guard(1, "--yes")
    for rule in RULES[:2]:
        assert rule in guarded.refusal(command="npm i; echo x > .env")
        guarded.told("sayonce allow")
    assert not guarded.refusal(command="npm i; echo x > .env")
    assert guarded.refusal(command="npm i")


def test_the_person_is_told_once_when_guards_arrive_change_or_go(guarded):
    guarded.run("guard", "--install", "--yes")
    assert not guarded.told()
    entry = '[[guard]]\nrule = "No \\u001b[2Jdownloads."\n[[guard.ban]]\nrun = "{}"\n'
    guarded.file.write_text(entry.format("curl"))
    assert (guarded.told(), guarded.told()) == ("sayonce: now guarded here: No downloads.", "")
    guarded.file.write_text(entry.format("wget"))
    answer = guarded.answer("claude", tool_name="Bash", tool_input={"command": "ls"})
    assert answer == {"systemMessage": "sayonce: guarded differently now: No downloads."}
    guarded.file.unlink()
    assert (guarded.told(), guarded.told()) == ("sayonce: no longer guarded: No downloads.", "")


def test_edits_are_refused_by_path_and_by_what_they_add(guarded):
    guarded.guard(1, "--yes")
    guarded.guard(2, "--yes")
    script = str(guarded.project / "a.js")
    assert guarded.refusal("claude", "Write", file_path=str(guarded.project / ".env"), content="")
    assert guarded.refusal("gemini", "replace", file_path="a.js", old_string="f()", new_string="console.log(1)")
    patch = "*** Begin Patch\n*** Update File: a.md\n+console.log(1)\n*** {} File: {}\n+x\n*** End Patch"
    assert RULES[1] in guarded.refusal("codex", "apply_patch", command=patch.format("Add", ".env"))
    assert not guarded.refusal("codex", "apply_patch", command=patch.format("Update", "a.js"))
    kept = {"old_string": "console.log(1)", "new_string": "console.log(1)\nf()"}
    assert not guarded.refusal("claude", "Edit", file_path=script, **kept)
    (guarded.project / "a.js").write_text(kept["old_string"])
    assert not guarded.refusal("claude", "Write", file_path=script, content=kept["new_string"])


def test_an_order_is_followed_through_a_session(guarded):
    guarded.guard(3, "--yes", "--agent", "claude")
    assert guarded.refusal("claude", command="git commit")
    assert guarded.refusal("claude", command="git commit")
    assert not guarded.refusal("claude", command="make test")
    assert not guarded.refusal("claude", command="git commit")
    assert guarded.refusal("claude", command="git commit", session="other")
    assert not guarded.refusal("claude", "Edit", file_path="a.go", old_string="a", new_string="b")
    assert guarded.refusal("claude", command="git commit")


def test_an_order_whose_steps_cannot_be_recorded_refuses_nothing(guarded, home):
    guarded.guard(3, "--yes")
    put(home, "state/guards/sessions", "in the way")
    assert not guarded.refusal(command="git commit")


def test_a_request_that_cannot_be_judged_goes_ahead_and_is_told_of(guarded):
    guarded.guard(0, "--yes")
    answer = guarded.answer("claude", tool_name="Bash", tool_input=["npm i"])
    assert list(answer) == ["systemMessage"] and "NOT acting" in answer["systemMessage"]
    assert guarded.answer("claude", cwd=7) == {}


def test_the_project_cannot_shadow_the_hook(guarded, monkeypatch):
    guarded.guard(0, "--yes")
    for name in ("sayonce.py", "json.py", "sayonce_json.py"):
        (guarded.project / name).write_text("raise SystemExit")
    monkeypatch.setenv("PYTHONPATH", ".")
    assert guarded.refusal(command="npm i")


def test_a_read_is_refused_beside_an_order(guarded):
    guarded.file.write_text('[[guard]]\nrule = "Leave the keys."\nban = [{path = "keys.txt", acts = "read"}]\n')
    guarded.guard(3, "--yes")
    assert not guarded.refusal("claude", "Read", file_path="notes.txt")
    assert guarded.refusal("claude", "Read", file_path="keys.txt")


def test_a_ban_may_name_the_folder_that_the_agent_is_in_or_the_one_above(guarded):
    above = guarded.project.parent
    guarded.file.write_text(f'[[guard]]\nrule = "No."\nban = [{{path = ["vendor", "{above}/a"]}}]\n')
    guarded.run("guard", "--install", "--yes")
    assert not guarded.refusal("claude", "Write", file_path="a", content="")
    assert guarded.refusal("claude", "Write", cwd=guarded.project / "vendor", file_path="a", content="")
    assert guarded.refusal("claude", "Write", file_path="../a", content="")
