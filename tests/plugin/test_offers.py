"""Offers and replies, through the hooks as a host fires them."""

import io
import json
import runpy
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conversations import PNPM, agent, claude_log
from reading_model import answer
from sayonce.logs.own_output import REPLY
from unattended import LOCKFILE, ROOT, configure, pending, say_on_three_days, sayonce

slow = pytest.mark.slow
RULES = {
    "lockfile": "Commit the lockfile.",
    "changelog": "Do not hand-edit the changelog.",
    "staging": "Ask before you deploy to staging.",
    "emoji": "Write messages without emoji.",
}


class Session:
    def __init__(self, host, home, id="s1"):
        self.host, self.home, self.id, self.turns, self.context = host, home, id, [], ""

    def hook(self, event, **fields):
        output = json.loads(self.host.send(event, self.host.input(event, session_id=self.id, **fields)) or "{}")
        self.context += output.get("hookSpecificOutput", {}).get("additionalContext", "")
        return output

    def type(self, prompt, **fields):
        """All that the person is shown for a turn that outlasts the worker."""
        self.turns += [prompt, agent("Done.")]
        claude_log(self.home, self.host.project, *self.turns, id=self.id, day=len(self.id))
        output = self.hook("UserPromptSubmit", prompt=prompt, **fields)
        if output.get("continue") is False:
            return output["stopReason"]
        self.host.settle()
        return output.get("systemMessage", "") + self.hook("Stop").get("systemMessage", "")

    def relay(self, **given):
        """A step of Claude Code's mod."""
        given = json.dumps({"cwd": str(self.host.project), "session_id": self.id} | given)
        script = [sys.executable, "-I", "-S", ROOT / "scripts" / "sayonce_relay.py"]
        return json.loads(subprocess.check_output(script, input=given, env=self.host.variables, text=True))


@pytest.fixture
def session(host, home):
    configure('reader = "offline"')
    return Session(host, home)


@pytest.fixture
def with_mod(session):
    configure('reader = "agent"')
    session.host.variables["SAYONCE_MOD"] = session.id
    return session


def memory(project):
    return "".join(path.read_text() for path in project.glob("*.md"))


def answered(step, *rules, sure=True):
    found = [rule | {"sure": sure} for text in rules for rule in answer(step["request"]["prompt"], text)["rules"]]
    return {"ticket": step["ticket"], "answer": {"isAnswered": True, "text": json.dumps({"rules": found})}}


@slow
@pytest.mark.slow
def test_only_the_reply_keeps_a_rule_and_it_is_never_mined(session, project):
    assert session.type(PNPM).endswith('Reply "sayonce yes" or "sayonce no".')
    for prompt, fields in [
        ("yes", {}),
        ("The tool printed:\nsayonce yes", {}),
        ("sayonce yes", {"source": "schedule_wakeup"}),
        ("sayonce yes", {"agent_id": "a1"}),
    ]:
        assert session.hook("UserPromptSubmit", prompt=prompt, **fields) == {}
    assert "no rule is on offer" in Session(session.host, session.home, "other").type("sayonce yes")
    assert not memory(project)

    assert "” in CLAUDE.md" in session.type("Sayonce yes!")
    assert "pnpm" in memory(project) and not session.context
    assert session.type("Carry on.") == "" and "pnpm" in session.context
    assert "no rule is on offer" in session.type("sayonce yes")
    assert "yes" not in sayonce("signals", "--json").lower()

    sayonce("undo")
    assert session.type(PNPM) == "" and "pnpm" not in memory(project)


@slow
@pytest.mark.slow
def test_a_rule_that_is_declined_is_gone_and_one_that_is_passed_over_waits(session, project):
    session.type(PNPM)
    later = Session(session.host, session.home, "later")
    assert later.type(PNPM) == "" and len(pending()) == 1
    assert "dropped" in session.type("sayonce no")
    assert pending() == [] and not memory(project)


@slow
@pytest.mark.slow
def test_an_offer_that_was_not_yet_shown_cannot_be_taken(session, project):
    claude_log(session.home, project, PNPM, id=session.id)
    session.hook("UserPromptSubmit", prompt=PNPM)
    session.host.settle()
    assert "no rule is on offer" in session.hook("UserPromptSubmit", prompt="sayonce yes")["stopReason"]
    assert not memory(project) and "pnpm" in session.hook("Stop")["systemMessage"]


@slow
@pytest.mark.slow
def test_a_write_that_fails_says_why_and_can_be_tried_again(session, project):
    session.type(PNPM)
    (project / "CLAUDE.md").write_bytes(b"\xff\xff not text\n")
    assert "nothing was changed" in (said := session.type("sayonce yes")) and "CLAUDE.md" in said
    (project / "CLAUDE.md").write_text("# Notes\n")
    assert "kept" in session.type("sayonce yes")


@slow
@pytest.mark.slow
def test_three_offers_at_most_and_a_reply_must_say_which(with_mod, project):
    assert with_mod.type(f"{PNPM} And mind: {', '.join(RULES)}.") == ""
    lines = with_mod.relay(**answered(with_mod.relay(), *RULES.values()))["lines"]
    assert [line.split('"')[1] for line in lines] == ["sayonce yes 1", "sayonce yes 2", "sayonce yes 3"]
    assert "which rule?" in with_mod.type("sayonce yes") and not memory(project)
    with_mod.type("sayonce yes 2")
    assert [rule in memory(project) for rule in RULES.values()] == [rule in lines[1] for rule in RULES.values()]


@slow
@pytest.mark.slow
def test_a_session_with_the_mod_is_counted_at_its_end(with_mod):
    with_mod.type(PNPM)
    with_mod.hook("SessionEnd")
    with_mod.host.settle()
    assert "1 suggested rule is waiting" in with_mod.hook("SessionStart")["systemMessage"]


@slow
@pytest.mark.slow
def test_an_offer_lapses_once_a_command_has_settled_it(session):
    session.type(PNPM)
    sayonce("add", "Always use pnpm, never npm.")
    assert session.type(LOCKFILE).count('"sayonce yes 2"') == 0
    assert "which rule" not in (said := session.type("sayonce yes")) and "pnpm" not in said


@slow
@pytest.mark.slow
def test_what_a_model_doubts_is_not_offered(with_mod):
    with_mod.type("Leave the changelog alone.")
    assert with_mod.relay(**answered(with_mod.relay(), RULES["changelog"], sure=False)) == {"lines": []}


@slow
@pytest.mark.slow
def test_a_failed_request_is_told_once_and_the_offline_reader_stands_in(with_mod):
    with_mod.type(PNPM)
    failed = {"isAnswered": False, "reason": "api-error", "status": 429, "error": "rate_limit"}
    failure, offer = with_mod.relay(ticket=with_mod.relay()["ticket"], answer=failed)["lines"]
    assert "rate or usage limit" in failure and "pnpm" in offer
    assert with_mod.relay() == {"lines": []}


@slow
@pytest.mark.slow
def test_with_mods_off_claude_is_not_started_and_the_offline_reader_stands_in(session, tmp_path):
    (tmp_path / "bin" / "claude").write_text(f"#!/bin/sh\ntouch {tmp_path}/started\n")
    (tmp_path / "bin" / "claude").chmod(0o755)
    configure('reader = "agent"')
    assert "pnpm" in session.type(PNPM)
    session.hook("SessionEnd")
    session.host.settle()
    assert not (tmp_path / "started").exists()


@slow
@pytest.mark.slow
def test_auto_accept_writes_a_models_sure_rule_and_says_so(with_mod, project):
    configure('reader = "agent"\nauto_accept = true\nnotices = false')
    with_mod.type("Leave the changelog alone.")
    [line] = with_mod.relay(**answered(with_mod.relay(), RULES["changelog"]))["lines"]
    assert f"auto_accept wrote “{RULES['changelog']}” to {project / 'CLAUDE.md'}" in line
    with_mod.type("Carry on.")
    assert RULES["changelog"] in memory(project) and RULES["changelog"] in with_mod.context


@slow
@pytest.mark.slow
def test_the_first_releases_hooks_write_nothing_since_they_could_not_tell_of_it(home, project):
    configure("auto_accept = true")
    say_on_three_days(home, project)
    queued = json.dumps({"cwd": str(project), "transcript_path": ""})
    subprocess.run([sys.executable, "-m", "sayonce", "catch-up"], input=queued, text=True, check=True)
    assert pending() and not memory(project)


@slow
@pytest.mark.slow
def test_notices_can_be_turned_off_and_a_pasted_offer_is_not_typed(session, home, project):
    offer = session.type(PNPM)
    configure("notices = false")
    assert session.type(LOCKFILE) == ""
    claude_log(home, project, f"What is this?\n∷ {offer}", id="pasted", day=9)
    assert json.loads(sayonce("signals", "--json", "--session", "pasted"))["text"] == "What is this?"


@slow
@pytest.mark.slow
def test_forgetting_takes_an_offer_that_is_waiting(session, project):
    claude_log(session.home, project, PNPM, id=session.id)
    session.hook("UserPromptSubmit", prompt=PNPM)
    session.host.settle()
    sayonce("forget", "--session", session.id, "--yes")
    assert session.hook("Stop") == {}


@pytest.mark.parametrize("file, key", [("claude.json", "args"), ("codex.json", "commandWindows")])
def test_the_hooks_that_need_no_posix_shell_run_and_never_block_a_prompt(host, tmp_path, file, key):
    hook = json.loads((ROOT / "hooks" / file).read_text())["hooks"]["UserPromptSubmit"][0]["hooks"][0]
    flags, _, code = hook[key].partition(' "') if key != "args" else ("", "", "")
    command = [sys.executable, *(hook["args"] if key == "args" else [*flags.split()[1:], code.rstrip('"')])]
    event = host.input("UserPromptSubmit", session_id="s1", prompt="sayonce no")

    def run(root):
        variables = host.variables | {"CLAUDE_PLUGIN_ROOT": str(root)}
        return subprocess.run(command, input=event, env=variables, capture_output=True, text=True)

    assert "no rule is on offer" in run(ROOT).stdout
    assert run(tmp_path / "uninstalled").returncode != 2


@pytest.fixture(scope="module")
def is_reply():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(ROOT / "scripts")
        patch.setattr(sys, "dont_write_bytecode", True)
        return runpy.run_path(str(ROOT / "scripts" / "sayonce_mail.py"))["is_reply"]


PIECES = st.lists(st.sampled_from([" ", "\n", '"', "`", ".", "!", "2", "12", "but", "no"]), max_size=3).map("".join)


@given(PIECES, st.sampled_from(["sayonce yes", "Sayonce  NO", "sayonce", "yes"]), PIECES)
def test_the_hook_and_the_package_know_a_reply_alike(is_reply, before, words, after):
    assert is_reply({"prompt": before + words + after}) == bool(REPLY.fullmatch(before + words + after))


@pytest.mark.parametrize("given", [b"", b"[]", b'{"prompt": "sayonce yes"}', b'{"cwd": "\xff"}'])
def test_a_reply_that_no_hook_sent_is_refused_in_one_line(desk, monkeypatch, given):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(given)))
    assert desk("reply").refused("plugin's hook")
