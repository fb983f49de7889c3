"""What an earlier version stored, with a redaction that knew less, is redacted on the next run."""

import pytest

from conversations import PNPM, agent, claude_log, shell
from native_logs import claude, queue, write
from sayonce.text import redact as redaction
from stored_history import files_with, is_whole, query, state, suggested, talk, typed

SECRET = "tr0ub4dor99"
LINE = f"password:\t{SECRET}"


@pytest.fixture
def earlier(desk, monkeypatch):
    """Run commands with no redaction, and leave the store as a migration would."""

    def run(*commands):
        with monkeypatch.context() as patch:
            patch.setattr(redaction, "_spans", lambda text: [])
            for command in commands:
                command()
        query("DELETE FROM redaction")
        assert "sayonce.db" in files_with(SECRET)

    return run


@pytest.mark.parametrize("log_is_gone", [True, False])
@pytest.mark.parametrize("command", ["analyze", "doctor"])
def test_they_go_from_every_project_and_file(desk, home, tmp_path, earlier, log_is_gone, command):
    other = tmp_path.resolve() / "other"
    (other / ".git").mkdir(parents=True)
    logs = [
        claude_log(home, desk.project, f"Never commit {LINE} to the repo.", agent(LINE), shell(f"echo '{LINE}'"), PNPM),
        claude_log(home, other, f"Always log in with {LINE} in tests.", id="s2"),
    ]
    earlier(lambda: desk("report", "--all"), lambda: desk("reject", *suggested(desk, "commit")))
    if log_is_gone:
        for log in logs:
            log.unlink()
    assert desk(command).status == 0
    assert files_with(SECRET) == [] and is_whole()
    assert typed(desk) == ["Never commit password:\t[redacted] to the repo.", PNPM]
    assert suggested(desk, "pnpm") and not suggested(desk, "commit")


def test_a_growing_log_is_read_on_without_doubles(desk, home, earlier):
    claude_log(home, desk.project, LINE, agent("Noted."))
    earlier(lambda: desk("analyze"))
    claude_log(home, desk.project, LINE, agent("Noted."), PNPM)
    assert typed(desk) == ["password:\t[redacted]", PNPM] and files_with(SECRET) == []


def test_a_store_with_none_keeps_its_analyses_and_reports(desk, home):
    talk(home, desk.project, "quokka")
    desk("report")
    analyses = query("SELECT id FROM analyses")
    query("DELETE FROM redaction")
    desk("analyze")
    assert query("SELECT id FROM analyses") == analyses and list((state() / "reports").iterdir())


def test_a_rejection_holds_though_its_turn_changes(desk, home, earlier):
    claude_log(home, desk.project, f"The password is {SECRET}abcdefgh. {PNPM}")
    earlier(lambda: desk("reject", *suggested(desk, "pnpm")))
    query("UPDATE suggestions SET body = CAST(replace(body, 'pnpm', 'a wording since changed') AS BLOB)")
    assert suggested(desk, "pnpm") == [] and files_with(SECRET) == []


def test_a_prompt_that_is_still_queued_is_cleaned(desk, home, earlier):
    log = claude_log(home, desk.project, PNPM)
    write(log, claude(PNPM, queue("enqueue", LINE), cwd=str(desk.project)))
    earlier(lambda: desk("analyze"))
    desk("analyze")
    assert files_with(SECRET) == []


def test_a_pending_rule_that_holds_one_is_withdrawn(desk, earlier):
    earlier(lambda: desk.suggest(f"Log in with {LINE}"))
    assert desk("analyze", "--json").json["suggestions"] == [] and files_with(SECRET) == []


@pytest.mark.parametrize("added", ["", "Written by hand since.\n"])
def test_one_that_was_written_is_named_by_doctor_and_can_be_undone(desk, earlier, added):
    desk.put("# Shop\n")
    earlier(lambda: desk("accept", desk.suggest(f"Log in with the password {SECRET} on staging.")))
    desk.put(written := added + desk.read())
    checkup = desk("doctor")
    assert "seems to hold a secret" in checkup.words and SECRET not in checkup.words
    assert desk.read() == written and files_with(SECRET) == []
    assert SECRET not in desk("undo").words
    assert desk.read() == added + "# Shop\n"
