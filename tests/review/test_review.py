"""From logs to the memory file and back, through `review` above all."""

import io
import os
import re
import select
import subprocess
import sys
from pathlib import Path

import pytest

from conversations import agent, claude_log, shell
from memory_desk import RULE, Desk, block, files_in

SAID = "From now on always use bun, never npm."


@pytest.fixture
def desk(project, capsys, home):
    claude_log(home, project, "hello", id="first")
    return Desk(project, capsys)


@pytest.fixture
def review(desk, monkeypatch):
    def run(*answers):
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{answer}\n" for answer in answers)))
        return desk("review")

    return run


def say(desk, home, text, *days):
    for day in days:
        claude_log(home, desk.project, "Set up the project", agent("I ran npm install."), text, id=f"s{day}", day=day)


def pending(desk):
    return desk("analyze", "--json").json["suggestions"]


def test_a_suggestion_from_logs_is_accepted_into_the_file_shown_and_undone(desk, home):
    desk.put("# Shop\n")
    say(desk, home, SAID, 1, 2)
    [suggestion] = pending(desk)
    desk("accept", suggestion["id"])
    assert suggestion["target"] == str(desk.project / "AGENTS.md")
    assert files_in(desk.project) == {"AGENTS.md": f"# Shop\n\n{block(suggestion['text'])}".encode()}
    assert pending(desk) == []
    desk("undo")
    assert pending(desk) == [suggestion] and desk.read() == "# Shop\n"


def test_a_rejection_outlasts_new_evidence(desk, home):
    say(desk, home, SAID, 1, 2)
    desk("reject", pending(desk)[0]["id"])
    say(desk, home, "Always use bun instead of npm.", 3)
    assert pending(desk) == []


def test_an_entry_deleted_by_hand_does_not_come_back(desk, home):
    say(desk, home, SAID, 1, 2)
    desk("accept", pending(desk)[0]["id"])
    desk.put("", "CLAUDE.md")
    assert pending(desk) == [] and desk.read("CLAUDE.md") == ""


def test_the_opposite_of_a_written_rule_replaces_it(desk, home):
    desk.put("# Shop\n- Use npm, not bun.\n")
    say(desk, home, SAID, 1, 2)
    [suggestion] = pending(desk)
    desk("accept", suggestion["id"])
    assert desk.read() == f"# Shop\n- {suggestion['text']}\n"


SURE = {"Sort the imports.": 0.95, "Answer in French.": 0.9, "Squash merges.": 0.85}


@pytest.mark.slow
def test_each_answer_does_its_job(desk, review, home):
    first, second, third = (desk.heard(home, rule, sure) for rule, sure in SURE.items())
    result = review("s", "r", "e", "Be brief.", "c", "a")
    assert [desk.status(id) for id in (first, second, third)] == ["pending", "rejected", "accepted"]
    assert (home / ".claude/CLAUDE.md").read_text() == block("Be brief.") and files_in(desk.project) == {}
    assert "1 accepted, 1 rejected, 1 still pending" in result.out


def test_going_back_undoes_an_accept_or_a_reject_exactly(desk, review, home):
    desk.put("# Shop\r\n")
    ids = [desk.heard(home, rule, sure) for rule, sure in SURE.items()]
    assert review("b").refused("no answer")
    result = review("a", "r", "b", "b", "s", "q")
    assert [desk.status(id) for id in ids] == ["pending"] * 3 and files_in(desk.project) == {"AGENTS.md": b"# Shop\r\n"}
    assert "0 accepted, 0 rejected, 3 still pending" in result.out


def test_the_file_is_chosen_by_number_or_by_path(desk, review, home):
    desk.put("# Shop\n")
    desk.put("# Web\n", "web/AGENTS.md")
    for rule, sure in SURE.items():
        desk.heard(home, rule, sure)
    assert "2  web/AGENTS.md" in review("f", "2", "a", "f", "GEMINI.md", "a", "q").out
    assert "Sort the imports." in desk.read("web/AGENTS.md") and "Answer in French." in desk.read("GEMINI.md")
    assert desk.read() == "# Shop\n"


def test_the_conversation_is_shown_on_request(desk, review, home):
    say(desk, home, SAID, 1, 2)
    assert "I ran npm install." not in review("q").out
    assert f"you: Set up the project agent said: I ran npm install. you: {SAID}" in review("v", "q").words


def test_a_guard_is_installed_from_the_review_and_taken_back(desk, review, home):
    desk.put("- Never run `git push --force`.\n")
    for day in (1, 2):
        claude_log(home, desk.project, "ship it", shell("git push --force"), id=f"pushed{day}", day=day)
    desk.heard(home, "Be brief.", 0.7)
    before = files_in(desk.project)
    assert "Installed" in review("g", "y", "b", "q").out and files_in(desk.project) == before
    result = review("g", "y", "q")
    assert "1 guarded" in result.out and "IMPORTANT" not in result.out
    assert [item["kind"] for item in pending(desk)] == ["stated"]


def test_without_answers_everything_is_shown_and_nothing_changes(desk, review, home):
    desk.heard(home, RULE)
    desk.heard(home, "Be brief.")
    result = review()
    assert result.status == 0 and files_in(desk.project) == {}
    assert all(part in result.out for part in (f"“{RULE}”", f"+- {RULE}", "+- Be brief.", "sayonce accept ID"))
    assert "2 of 2" not in review("q").out
    assert review("yes").refused("no answer")


def test_what_cannot_be_written_cannot_be_accepted(desk, review, home):
    desk.heard(home, "not like that", wording="")
    assert review("a").refused("no answer")
    desk.put("# Shop\n").chmod(0o444)
    assert "read-only" in review("e", "Be brief.", "s").words
    (desk.project / "AGENTS.md").chmod(0o644)
    review("e", "Be brief.", "a")
    assert desk.read() == f"# Shop\n\n{block('Be brief.')}"


@pytest.mark.slow
def test_every_kind_in_the_demo_is_explained_written_and_undone(desk, monkeypatch):
    offered = desk("analyze", "--demo", "--sensitivity", "high", "--json").json["suggestions"]
    assert {item["kind"] for item in offered} == {"stated", "decided", "failing", "lesson", "stale"}
    offered = [item for item in offered if not item["needs_wording"]]
    demo = Path(offered[0]["project"])
    monkeypatch.chdir(demo)
    before = files_in(demo)
    for item in offered:
        explained = desk("explain", item["id"]).out
        assert ("you:  " in explained) or item["kind"] in ("lesson", "stale")
        assert not re.search(r"(you: +|“)(python|edit|Run `tools)", explained)
    answers = ["s" if item["guard"] else "a" for item in offered[:-1]]
    monkeypatch.setattr(sys, "stdin", io.StringIO("\n".join([*answers, *"b" * len(answers), *answers, "a"])))
    result = desk("review", "--sensitivity", "high")
    assert "-- Run `tools/mailbox.sh`" in result.out and f"{len(offered) - 1} accepted" in result.out
    assert "mailbox" not in (demo / "AGENTS.md").read_text() and "`python3`" in (demo / "AGENTS.md").read_text()
    for _ in offered[1:]:
        desk("undo")
    assert files_in(demo) == before


class Terminal:
    """`sayonce review` in a real pseudo-terminal of 80 columns."""

    def __init__(self):
        self.controller, device = os.openpty()
        self.process = subprocess.Popen(
            [sys.executable, "-c", "from sayonce.cli.main import main; main()", "review"],
            env=os.environ | {"COLUMNS": "80", "TERM": "xterm"},
            stdin=device,
            stdout=device,
            stderr=device,
        )
        os.close(device)

    def wait_for(self, text):
        seen = b""
        while text.encode() not in seen:
            assert select.select([self.controller], [], [], 60)[0], seen
            seen += os.read(self.controller, 1)
        return seen.decode()

    def press(self, keys):
        os.write(self.controller, keys.encode())


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_in_a_terminal_one_key_answers_and_a_changed_file_gets_a_new_diff(desk, home):
    desk.put("# Shop\n")
    desk.heard(home, RULE)
    terminal = Terminal()
    try:
        assert RULE in terminal.wait_for("]uit")
        desk.put("# Tea shop\n")
        terminal.press("a")
        assert "# Tea shop" in terminal.wait_for("]uit") and desk.read() == "# Tea shop\n"
        terminal.press("a")
        terminal.wait_for("That was the last")
        terminal.press("b")
        assert "pending again" in terminal.wait_for("]ccept") and desk.read() == "# Tea shop\n"
        terminal.press("a")
        terminal.wait_for("That was the last")
        terminal.press("\n")
        terminal.wait_for("1 accepted")
        assert terminal.process.wait(60) == 0
    finally:
        terminal.process.kill()
        os.close(terminal.controller)
    assert desk.read() == f"# Tea shop\n\n{block(RULE)}"
