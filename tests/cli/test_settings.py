import pytest

from conversations import PNPM, claude_lines
from memory_desk import put
from sayonce.system.config import Config, load_config

DOUBTFUL = "avoid long helper functions in the checkout module if you can"


def configure(judge, content):
    return put(judge.home / "state", "config.toml", content)


def test_sensitivity_is_the_default_for_the_flag(judge):
    judge.say(PNPM)
    judge.say(DOUBTFUL)
    usual = judge.pending()
    configure(judge, 'sensitivity = "high"')
    assert len(judge.pending()) > len(usual)
    assert judge.pending("--sensitivity", "medium") == usual


def test_headless_sessions_are_counted_and_left_out_unless_included(judge):
    judge.say(PNPM).write_text("".join(claude_lines(judge.project, PNPM)).replace('"cli"', '"sdk-cli"'))
    assert judge.pending() == []
    assert "1 headless session" in judge().words
    configure(judge, "include_headless = true")
    assert len(judge.pending()) == 1


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_file_is_read_as_editors_save_it(judge, encoding):
    path = configure(judge, 'exclude = ["café"]\r\nretention_days = 90\r\n'.encode(encoding))
    assert load_config(path) == Config(exclude=("café",), retention_days=90)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("sensitivity = ", "not valid TOML"),
        (b"\xff\x00", "not valid TOML"),
        ('sensitivty = "high"', "unknown setting 'sensitivty'"),
        ('sensitivity = "loud"', "sensitivity"),
        ('auto_accept = "false"', "auto_accept"),
        ('exclude = "work"', "should be a list"),
        ('target = "a\\u0000.md"', "target"),
        ("retention_days = -1", "at least 0"),
    ],
)
def test_a_broken_config_gets_one_line_and_changes_nothing(judge, content, reason):
    judge.say(PNPM)
    path = configure(judge, content)
    assert judge().refused(reason)
    assert list(path.parent.iterdir()) == [path]


def test_doctor_finds_the_refine_command_where_refine_would(judge):
    put(judge.home, "bin/model", "#!/bin/sh\n").chmod(0o755)
    configure(judge, 'refine_command = ["~/bin/model"]')
    assert "No problems" in judge("doctor").words
