import io
import json
import os
import subprocess
import sys

import click
import pytest

from conversations import claude_log, shell
from sayonce.checks.guard import changes
from sayonce.cli.main import run
from sayonce.system import files as writer

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="guards need a POSIX shell")

RULES = [
    "Use `bun`, not `npm`.",
    "Never edit `.env`.",
    "Never use `console.log`.",
    "Run `make test` before committing.",
    "Keep functions short.",
    "Never push unless I ask.",
]
AGENTS = ("claude", "codex", "gemini")
SHELL_TOOL = {"claude": "Bash", "codex": "Bash", "gemini": "run_shell_command"}


class Guarded:
    def __init__(self, project, home, capfd):
        self.project, self.capfd = project, capfd
        (project / "AGENTS.md").write_text("".join(f"- {rule}\n" for rule in RULES))
        self.settings = {
            "claude": project / ".claude" / "settings.local.json",
            "codex": project / ".codex" / "hooks.json",
            "gemini": home / ".gemini" / "settings.json",
        }
        self.ids = [rule["id"] for rule in self.json("rules")["rules"]]

    def run(self, *arguments, status=0):
        got = run(list(arguments))
        out, err = self.capfd.readouterr()
        assert got == status, err
        return " ".join((err if status else out).split())

    def json(self, *arguments):
        return json.loads(self.run(*arguments, "--json"))

    def guard(self, rule, *options, status=0):
        return self.run("guard", self.ids[rule], *options, status=status)

    def write_settings(self, agent, content):
        self.settings[agent].parent.mkdir(exist_ok=True)
        self.settings[agent].write_bytes(content)

    def command(self, agent):
        (groups,) = json.loads(self.settings[agent].read_text())["hooks"].values()
        return groups[-1]["hooks"][0]["command"]

    def hook(self, command, given):
        done = subprocess.run(["sh", "-c", command], input=given, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")
        return done.stdout

    def refusal(self, agent, tool=None, cwd=None, session="s", **given):
        """What the installed hook tells the agent; empty if it lets the call through."""
        request = {"session_id": session, "cwd": str(cwd or self.project), "tool_input": given}
        answer = self.hook(self.command(agent), json.dumps(request | {"tool_name": tool or SHELL_TOOL[agent]}))
        if not answer:
            return ""
        answer = json.loads(answer)
        if agent == "gemini":
            assert answer["decision"] == "deny"
            return answer["reason"]
        assert answer["hookSpecificOutput"]["permissionDecision"] == "deny"
        return answer["hookSpecificOutput"]["permissionDecisionReason"]


@pytest.fixture
def guarded(project, home, capfd):
    return Guarded(project, home, capfd)


def test_each_host_is_told_the_rule_and_look_alikes_pass(guarded):
    assert "until you approve it" in guarded.guard(0, "--yes")
    for agent in AGENTS:
        assert RULES[0] in guarded.refusal(agent, cwd=guarded.project / "web", command="sudo npm i")
        assert not guarded.refusal(agent, command="grep npm README.md")
    assert guarded.json("rules")["rules"][0]["guarded"] == list(AGENTS)


def test_the_user_level_hook_acts_in_the_project_and_its_worktrees_only(guarded, tmp_path):
    guarded.guard(0, "--yes", "--agent", "gemini")
    git = ["git", "-c", "user.name=t", "-c", "user.email=t@example.com"]
    subprocess.run([*git, "commit", "-q", "--allow-empty", "-m", "start"], check=True)
    subprocess.run([*git, "worktree", "add", "-q", str(tmp_path / "tree")], check=True)
    assert guarded.refusal("gemini", cwd=tmp_path / "tree" / "web", command="npm i")
    assert not guarded.refusal("gemini", cwd=tmp_path / "project-two", command="npm i")
    assert not guarded.settings["claude"].exists()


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


@pytest.mark.slow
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
    guarded.guard(3, "--yes", "--agent", "claude")
    (record,) = (home / "state" / "guards").iterdir()
    record.with_suffix(".sessions").write_text("in the way")
    assert not guarded.refusal("claude", command="git commit")


def test_a_guard_that_fails_lets_the_call_through(guarded, home):
    guarded.guard(0, "--yes", "--agent", "claude")
    command = guarded.command("claude")
    call = json.dumps({"cwd": str(guarded.project), "tool_name": "Bash", "tool_input": {"command": "npm i"}})
    assert guarded.hook(command, call)
    for given in ("", "{", "null", call.replace('"npm i"', "7")):
        assert guarded.hook(command, given) == ""
    assert guarded.hook(command.replace(sys.executable, "/gone/python"), call) == ""
    assert guarded.hook(command.replace("-m sayonce", "-m uninstalled"), call) == ""
    (record,) = (home / "state" / "guards").iterdir()
    record.write_text("[]")
    assert guarded.hook(command, call) == ""
    assert "cannot read the guards" in guarded.run("guard", "--list", status=1)


def test_the_project_cannot_shadow_the_hook(guarded, monkeypatch):
    guarded.guard(0, "--yes", "--agent", "claude")
    for name in ("sayonce.py", "json.py"):
        (guarded.project / name).write_text("raise SystemExit")
    monkeypatch.setenv("PYTHONPATH", ".")
    assert guarded.refusal("claude", command="npm i")


def test_the_history_is_replayed_and_nothing_changes_without_a_yes(guarded, home, monkeypatch):
    claude_log(home, guarded.project, "set it up", shell("npm i"), shell("echo npm"), "run npm ls", shell("npm ls"))
    shown = guarded.guard(0, "--dry-run", "--yes")
    assert "would have refused 2 calls" in shown
    assert "1 of them you had asked for" in shown
    preview = guarded.json("guard", guarded.ids[0])
    assert ([call["quote"] for call in preview["would_refuse"]], preview["changed"]) == (["npm i", "npm ls"], False)
    monkeypatch.setattr(sys, "stdin", io.StringIO("n\n"))
    assert "Nothing was changed" in guarded.guard(0)
    assert "pass --yes" in guarded.guard(0, status=1)
    assert not any(file.exists() for file in guarded.settings.values())
    monkeypatch.setattr(sys, "stdin", io.StringIO("y\n"))
    assert "Installed for Claude Code." in guarded.guard(0)


@pytest.mark.parametrize(
    ("agent", "content"),
    [
        ("claude", b'\xef\xbb\xbf{\r\n\t"permissions": {"deny": ["Bash(x)"]},\r\n\t"n": 1.50, "s": "\xc3\xa9"\r\n}'),
        ("codex", b'{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "mine"}]}], "Stop": []}}'),
        ("gemini", b'// mine\n{\n  "url": "https://example.com/*" // why\n}\n'),
        ("claude", b"{}"),
    ],
)
def test_all_else_in_the_settings_is_kept_and_removal_restores_them(guarded, agent, content):
    guarded.write_settings(agent, content)
    guarded.guard(0, "--yes", "--agent", agent)
    installed = guarded.settings[agent].read_bytes()
    assert installed.count(b"guard_hook") == 1
    assert "already" in guarded.guard(0, "--yes", "--agent", agent)
    guarded.guard(1, "--yes", "--agent", agent)
    guarded.guard(0, "--yes", "--remove")
    assert guarded.settings[agent].read_bytes() == installed
    guarded.guard(1, "--yes", "--remove")
    assert guarded.settings[agent].read_bytes() == content


def test_links_and_modes_survive(guarded, tmp_path):
    real = tmp_path / "dotfiles.json"
    real.write_text("{}")
    real.chmod(0o640)
    guarded.settings["gemini"].parent.mkdir()
    guarded.settings["gemini"].symlink_to(real)
    guarded.guard(0, "--yes")
    assert guarded.settings["gemini"].is_symlink()
    assert ("guard_hook" in real.read_text(), real.stat().st_mode & 0o777) == (True, 0o640)


@pytest.mark.parametrize("content", [b"", b"{\n}\n"])
def test_removal_never_deletes_the_file_behind_a_link(guarded, tmp_path, content):
    real = tmp_path / "dotfiles.json"
    real.write_bytes(content)
    guarded.settings["gemini"].parent.mkdir()
    guarded.settings["gemini"].symlink_to(real)
    guarded.guard(0, "--yes")
    guarded.guard(0, "--yes", "--remove")
    assert json.loads(guarded.settings["gemini"].read_text()) == {}


def test_a_key_pressed_before_the_question_is_no_answer(guarded, monkeypatch):
    keyboard, terminal = os.openpty()
    echo = click.echo

    def decline_when_asked(message=None, **options):
        if "[y/N]" in str(message):
            os.write(keyboard, b"n\n")
        echo(message, **options)

    with open(keyboard, "wb"), open(terminal) as stdin:
        os.write(keyboard, b"y\n")
        monkeypatch.setattr(sys, "stdin", stdin)
        monkeypatch.setattr(click, "echo", decline_when_asked)
        assert "Nothing was changed" in guarded.guard(0)


@pytest.mark.parametrize("content", [b'{"a": 1,}', b"[]", b'{"hooks": []}', b'{"hooks": {"BeforeTool": 1}}', b"\xff"])
def test_settings_that_cannot_be_parsed_stop_every_change(guarded, content):
    guarded.write_settings("gemini", content)
    assert "nothing was changed" in guarded.guard(0, "--yes", "--agent", "claude", "--agent", "gemini", status=1)
    assert (guarded.settings["gemini"].read_bytes(), guarded.settings["claude"].exists()) == (content, False)


def test_a_write_that_fails_takes_back_those_before_it(guarded, monkeypatch):
    def someone_writes_first(path, content, expected):
        if path == guarded.settings["gemini"]:
            guarded.write_settings("gemini", b"{}")
        writer.replace_file(path, content, expected)

    monkeypatch.setattr(changes, "replace_file", someone_writes_first)
    guarded.guard(0, "--yes", status=1)
    assert not guarded.settings["claude"].exists()
    assert guarded.json("guard", "--list")["guards"] == []


def test_removal_can_name_an_agent_and_leaves_nothing_behind(guarded, home):
    guarded.guard(0, "--yes")
    guarded.guard(0, "--yes", "--remove", "--agent", "codex")
    assert guarded.json("guard", "--list")["guards"][0]["agents"] == ["claude", "gemini"]
    guarded.guard(0, "--yes", "--remove")
    assert sorted(os.listdir(guarded.project)) == [".git", "AGENTS.md"]
    assert list((home / "state" / "guards").iterdir()) == []
    assert "no guard has the id" in guarded.guard(0, "--remove", status=1)


def test_the_list_names_what_is_wrong_with_a_guard(guarded):
    guarded.guard(0, "--yes")
    assert guarded.json("guard", "--list")["guards"][0]["problems"] == []
    guarded.settings["claude"].unlink()
    guarded.write_settings("codex", guarded.settings["codex"].read_bytes().replace(sys.executable.encode(), b"/gone"))
    (guarded.project / "AGENTS.md").write_text("")
    listed = guarded.run("guard", "--list")
    assert all(words in listed for words in ("no longer in a memory file", "is missing from", "which is gone"))
    assert "Removed" in guarded.guard(0, "--yes", "--remove")


def test_a_suggestion_can_be_guarded_by_its_id(guarded, home):
    claude_log(home, guarded.project, "set it up", shell("npm i"))
    (id,) = [one["id"] for one in guarded.json("analyze")["suggestions"] if one["action"] == "strengthen"]
    guarded.run("accept", id)
    guarded.run("guard", id, "--yes")
    assert "IMPORTANT" in guarded.refusal("claude", command="npm i")
    guarded.run("guard", id, "--yes", "--remove")
    assert not guarded.settings["claude"].exists()


def test_what_cannot_be_guarded_is_refused_with_the_reason(guarded):
    assert "cannot be guarded" in guarded.guard(4, "--yes", status=1)
    assert "lets you allow" in guarded.guard(5, "--yes", status=1)
    assert "no rule has the id" in guarded.run("guard", "nothing", status=1)
    guarded.run("guard", status=2)
