import io
import json
import os
import sys

import click
import pytest

from conversations import claude_log, shell
from guarded import RULES, git
from memory_desk import put
from sayonce.checks.guard import changes
from sayonce.logs.places import slug
from sayonce.system import files as writer
from scripted_model import Model


@pytest.mark.slow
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
        ("cursor", b'{"version": 1, "hooks": {"preToolUse": [{"command": "mine"}]}}'),
    ],
)
def test_all_else_in_the_settings_is_kept_and_removal_restores_them(guarded, agent, content):
    guarded.settings[agent].write_bytes(content)
    guarded.guard(0, "--yes", "--agent", agent)
    installed = guarded.settings[agent].read_bytes()
    assert installed.count(b'"command": "/') == 2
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
    guarded.settings["gemini"].symlink_to(real)
    guarded.guard(0, "--yes")
    assert guarded.settings["gemini"].is_symlink()
    assert ("guard.py" in real.read_text(), real.stat().st_mode & 0o777) == (True, 0o640)


@pytest.mark.parametrize("content", [b"", b"{\n}\n"])
def test_removal_never_deletes_the_file_behind_a_link(guarded, tmp_path, content):
    real = tmp_path / "dotfiles.json"
    real.write_bytes(content)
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
    guarded.settings["gemini"].write_bytes(content)
    assert "nothing was changed" in guarded.guard(0, "--yes", "--agent", "claude", "--agent", "gemini", status=1)
    assert (guarded.settings["gemini"].read_bytes(), guarded.settings["claude"].exists()) == (content, False)


def test_a_write_that_fails_takes_back_those_before_it(guarded, monkeypatch):
    def someone_writes_first(path, content, expected):
        if path == guarded.settings["gemini"]:
            guarded.settings["gemini"].write_bytes(b"{}")
        writer.replace_file(path, content, expected)

    monkeypatch.setattr(changes, "replace_file", someone_writes_first)
    guarded.guard(0, "--yes", status=1)
    assert not guarded.settings["claude"].exists()
    assert guarded.json("guard", "--list")["guards"] == []


def test_removal_can_name_an_agent_and_leaves_nothing_behind(guarded):
    guarded.guard(0, "--yes")
    guarded.guard(1, "--yes", "--personal")
    guarded.guard(1, "--yes", "--remove")
    guarded.guard(0, "--yes", "--remove", "--agent", "codex")
    assert guarded.json("guard", "--list")["guards"][0]["agents"] == ["claude", "gemini", "cursor"]
    guarded.guard(0, "--yes", "--remove")
    assert sorted(os.listdir(guarded.project)) == [".git", "AGENTS.md"]
    assert not any(file.exists() for file in guarded.settings.values())
    assert "no guard has the id" in guarded.guard(0, "--remove", status=1)


def test_the_hook_stays_while_another_project_has_a_guard(guarded, tmp_path):
    other = put(tmp_path / "other", "AGENTS.md", f"- {RULES[0]}\n").parent
    guarded.guard(0, "--yes", "--project", str(other))
    guarded.guard(0, "--yes")
    guarded.guard(0, "--yes", "--remove")
    assert guarded.refusal(cwd=other, command="npm i") and not guarded.refusal(command="npm i")


def test_a_guard_that_does_not_act_is_never_shown_as_if_it_did(guarded, home):
    assert "until you approve it" in guarded.guard(0, "--yes")
    guarded.settings["gemini"].unlink()
    put(guarded.project, ".claude/settings.json", '{"disableAllHooks": true}')
    for shown in (guarded.run("guard", "--list"), guarded.run("rules"), guarded.run("doctor")):
        assert all(words in shown for words in ("hook is missing", "until you approve it", "sets disableAllHooks"))
    assert guarded.json("rules")["rules"][0]["guarded"] == ["cursor"]
    guarded.run("guard", "--install", "--yes")
    (guarded.project / ".claude" / "settings.json").unlink()
    assert guarded.json("rules")["rules"][0]["guarded"] == ["claude", "gemini", "cursor"]
    assert len(guarded.json("guard", "--list")["guards"][0]["problems"]) == 1
    (guarded.project / "AGENTS.md").write_text("")
    assert "no longer in a memory file" in guarded.run("guard", "--list")
    assert "Removed" in guarded.guard(0, "--yes", "--remove")


def test_only_the_hosts_in_use_are_touched(guarded, home):
    turn = {"role": "user", "message": {"content": [{"type": "text", "text": "set it up"}]}}
    folder = f".cursor/projects/{slug(str(guarded.project)).strip('-')}/agent-transcripts"
    put(home, f"{folder}/one.jsonl", json.dumps(turn) + "\n")
    assert guarded.json("guard", guarded.ids[0], "--yes")["agents"] == ["cursor"]
    assert [agent for agent, file in guarded.settings.items() if file.exists()] == ["cursor"]
    assert json.loads(guarded.settings["cursor"].read_text())["version"] == 1
    assert guarded.refusal("cursor", command="npm i")


def test_a_host_with_the_plugin_needs_no_settings(guarded, home):
    put(home, ".claude/settings.json", '{"enabledPlugins": {"sayonce@sayonce": true}}')
    assert len(guarded.json("guard", guarded.ids[0], "--agent", "claude")["changes"]) == 2  # an earlier release's
    put(home, ".claude/plugins/cache/sayonce/sayonce/1/scripts/guard.py", "")
    (change,) = guarded.json("guard", guarded.ids[0], "--agent", "claude", "--yes")["changes"]
    assert change["file"] == str(guarded.file) and guarded.json("rules")["rules"][0]["guarded"] == ["claude"]


def test_nothing_staged_names_this_machine_or_a_private_rule(guarded, home):
    put(home, ".claude/CLAUDE.md", "- Never run `curl`.\n")
    put(guarded.project, "CLAUDE.local.md", "- Never run `wget`.\n")
    put(guarded.project, "CLAUDE.md", f"- Never edit `{home}/notes.txt`.\n")
    ids = {rule["text"]: rule["id"] for rule in guarded.json("rules")["rules"] if rule["text"] not in RULES}
    for id in (guarded.ids[0], *ids.values()):
        guarded.run("guard", id, "--yes")
    assert [one["shared"] for one in guarded.json("guard", "--list")["guards"]] == [True, False, False, False]
    named = ids[f"Never edit `{home}/notes.txt`."]
    assert "names a folder on this machine" in guarded.run("guard", named, "--shared", status=1)
    git("add", "-A", ":!CLAUDE*")
    assert git("diff", "--cached", "--name-only").split() == [".sayonce.toml", "AGENTS.md"]
    assert not any(word in git("diff", "--cached") for word in (str(home.parent), "curl", "wget"))
    guarded.run("guard", ids["Never run `curl`."], "--shared", "--yes")
    assert "curl" in guarded.file.read_text() and len(guarded.json("guard", "--list")["guards"]) == 4


@pytest.mark.slow
def test_undoing_a_rule_removes_its_guard(guarded):
    guarded.guard(0, "--yes")
    guarded.run("add", "Never run `curl`.")
    (rule,) = [rule for rule in guarded.json("rules")["rules"] if "curl" in rule["text"]]
    guarded.run("guard", rule["id"], "--yes")
    guarded.run("undo", "--dry-run")
    assert guarded.refusal(command="curl x")
    assert "Its guard was removed" in guarded.run("undo")
    assert not guarded.refusal(command="curl x") and guarded.refusal(command="npm i")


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


def test_with_consent_the_model_writes_a_check_that_is_replayed_first(guarded, home, tmp_path):
    claude_log(home, guarded.project, "set it up", shell("curl x"))
    model, reply = Model(tmp_path / "model"), json.dumps({"check": {"ban": [{"run": "curl"}]}})
    model.does(f"print({reply!r})", settings='reader = "offline"')
    assert "You can write its check" in guarded.guard(4, "--yes", status=1) and not model.calls
    model.does(f"print({reply!r})", settings='reader = "command"')
    assert "would have refused 1 call" in guarded.guard(4, "--dry-run") and not guarded.file.exists()
    guarded.guard(4, "--yes")
    assert RULES[4] in guarded.refusal(command="curl x") and len(model.calls) == 1
