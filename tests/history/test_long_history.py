"""What is stored to save time never changes a result."""

import os
import shutil
from random import Random

import orjson
import pytest

from conversations import PNPM, agent, claude_log, edit, read, shell
from memory_desk import Desk
from sayonce.system.environment import Environment

TURNS = (
    PNPM,
    "Always use npm, never pnpm.",
    "I already told you to use pnpm, not npm!",
    "Never edit the generated schema file by hand.",
    "Never force-push to main.",
    "Always run the tests before committing.",
    "Let's use Postgres instead of MySQL.",
    "Let's use MySQL instead of Postgres.",
    "Now fix the totals.",
)
DEEDS = (read("a.py"), edit("a.py"), shell("pytest"), shell("git commit -m x"), shell("git push --force"))


@pytest.fixture
def desk(project, capsys):
    desk = Desk(project, capsys)
    os.utime(desk.put("- Never run `git push --force`.\n- Never edit the generated schema file.\n"), (0, 0))
    return desk


def add_session(home, project, day, turns=3):
    random, steps = Random(day), []
    for _ in range(turns):
        steps += [random.choice(TURNS), *(deed for deed in DEEDS if random.random() < 0.7), agent("Done.")]
    return claude_log(home, project, f"Start on day {day}.", agent("Ready."), *steps, id=f"day{day}", day=day)


def result(desk):
    document = desk("analyze", "--json").json
    for suggestion in document["suggestions"]:
        del suggestion["id"]  # it comes from whichever mention was seen first
    return document | {"suggestions": sorted(document["suggestions"], key=orjson.dumps)}


@pytest.mark.slow
def test_a_history_that_grew_gives_what_a_scan_from_nothing_does(desk, home, tmp_path, monkeypatch):
    def configure(settings):
        file = Environment.current().config_file
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(settings)

    def check(settings=""):
        configure(settings)
        grown = result(desk)
        with monkeypatch.context() as elsewhere:
            elsewhere.setenv("SAYONCE_HOME", str(tmp_path / "fresh"))
            configure(settings)
            assert result(desk) == grown
        shutil.rmtree(tmp_path / "fresh")
        return grown

    logs = {}
    for day in (3, 4, 1, 6, 2):
        logs[day] = add_session(home, desk.project, day)
        check()
    add_session(home, desk.project, 4, turns=5)
    before = check()
    assert all(before[part] for part in ("suggestions", "patterns", "decisions"))
    assert desk("forget", "--session", "day3", "--yes").status == 0
    logs[3].unlink()
    assert check() != before
    check("cyclical_sessions = 2")
    check("sensitivity = 'high'")
    check()
    os.utime(desk.put("- Use `yarn`, not `pnpm` or `npm`.\n- Never force-push to main.\n"), (0, 0))
    check()
    add_session(home, desk.project, 5)
    check("sensitivity = 'low'")
