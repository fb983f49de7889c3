"""What an earlier version stored, with a redaction that knew less, is redacted on the next run."""

import pytest

from conversations import agent, claude_log, shell
from sayonce.logs import clean as cleaning
from stored_history import PNPM, files_with, is_whole, query, state, suggested, talk, typed

SECRET = "tr0ub4dor99"
LINE = f"password:\t{SECRET}"


@pytest.fixture
def earlier(desk, monkeypatch):
    """Run commands with no redaction, and leave the store as a migration would."""

    def run(*commands):
        with monkeypatch.context() as patch:
            patch.setattr(cleaning, "redact", str)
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
