"""What goes to whom once a reader is chosen, what it may cost, and what follows a failure."""

import io
import subprocess
import time

import pytest

from conversations import PNPM
from memory_desk import commit, put
from native_logs import codex, encoded
from sayonce.analysis import sync
from sayonce.cli import refine
from sayonce.history.workspace import Selection, open_workspace
from sayonce.reading.agreed import read_agreed
from sayonce.reading.base import ReaderError
from sayonce.reading.llm import pages
from sayonce.reading.relay import hand_in, hand_out
from scripted_model import REWORDING, Model
from second_stage import ITALIAN, REWORDED, SCHEMA
from unattended import SAYONCE, configure

COMMAND = 'reader = "command"\n'
NO_RULES = '{"rules": []}'


@pytest.fixture
def model(tmp_path, judge, monkeypatch):
    judge.say(PNPM)
    monkeypatch.setattr("sys.stdin", io.StringIO())
    return Model(tmp_path / "model").alone_on_the_path(monkeypatch)


@pytest.fixture
def wait(monkeypatch):
    def wait(seconds):
        earlier = time.time
        monkeypatch.setattr(time, "time", lambda: earlier() + seconds)

    return wait


def say_to_codex(judge, text):
    log = encoded(codex(text, cwd=str(judge.project)))
    put(judge.home, ".codex/sessions/2026/03/02/rollout-2026-03-02T09-00-00-one.jsonl", log)


def in_background(judge, step=read_agreed, *arguments, **options):
    with open_workspace(judge.project) as workspace:
        sync(workspace, Selection())
        return step(workspace, Selection(), *arguments, **options)


def state(judge):
    return judge("doctor", "--json").json["reading"]


@pytest.mark.parametrize("settings", ["", 'reader = "offline"'])
def test_nothing_is_sent_until_the_person_chooses(judge, model, settings):
    model.does(REWORDING, settings=settings)
    model.installed_as("claude")
    assert ("`sayonce setup`" in judge().out) == (not settings)
    assert judge("review").status == judge("setup").status == in_background(judge).turns == 0
    assert model.calls == [] and in_background(judge, hand_out, "claude") is None


@pytest.mark.parametrize("command", ["analyze", "review"])
@pytest.mark.slow
def test_each_turn_is_read_once_and_counted(judge, model, command):
    model.does(REWORDING, settings=COMMAND)
    assert (state(judge)["turns_left"], state(judge)["tokens_today"]) == (1, 0)
    result = judge(command)
    assert "Install packages with" in result.out and result.err == ""
    assert [item["text"] for item in judge.pending()] == [REWORDED] and len(model.calls) == 1
    assert (state(judge)["turns_left"], state(judge)["tokens_today"]) == (0, len(model.sent.encode()) // 3)
    assert "of 300,000 tokens today" in judge("doctor").out


def test_an_unknown_reader_is_an_error(judge, model):
    configure('reader = "cloud"')
    assert judge().refused("one of offline, agent, command") and judge("doctor").status == 1


def test_a_missing_command_leaves_the_offline_reader(judge, model):
    configure(COMMAND + 'refine_command = ["gone"]')
    result = judge()
    assert result.status == 0 and "cannot find 'gone'" in result.err and "pnpm" in result.out
    assert judge("setup").status == 0


@pytest.mark.slow
def test_turns_and_the_rules_found_in_them_stay_with_their_vendor(judge, model):
    configure('reader = "agent"')
    out = in_background(judge, hand_out, "claude")
    log = out.prompt.partition("# log-")[2].split()[0]
    rule = f'{{"rules": [{{"text": "{REWORDED}", "evidence": [{{"source": "log-{log}", "line": 1}}]}}]}}'
    with open_workspace(judge.project) as workspace:
        hand_in(workspace, out.ticket, rule, 700)
    assert [item["text"] for item in judge.pending()] == [REWORDED] and state(judge)["tokens_today"] == 700
    judge.say(ITALIAN)
    say_to_codex(judge, SCHEMA)
    model.installed_as("codex")
    judge()
    assert SCHEMA in model.sent and ITALIAN not in model.sent and REWORDED not in model.sent
    assert state(judge)["unsent"] == ["claude"]
    configure('reader = "agent"\nread_by = {claude = "codex"}')
    judge()
    assert ITALIAN in model.sent and REWORDED in model.sent


def test_claude_is_never_started_unattended(judge, model):
    say_to_codex(judge, SCHEMA)
    configure('reader = "agent"\nread_by = {codex = "claude"}')
    model.installed_as("claude")
    in_background(judge)
    assert model.calls == []
    judge()
    assert PNPM in model.sent and SCHEMA in model.sent


@pytest.mark.slow
def test_excluded_headless_and_demo_sessions_are_never_sent(judge, model):
    scripted, private = judge.say(SCHEMA), judge.say(ITALIAN, project=judge.project / "private")
    scripted.write_text(scripted.read_text().replace('"cli"', '"sdk-cli"'))
    assert judge("analyze", "--json").json["read"]["turns"] == 2 and private.exists()
    model.does(REWORDING, settings=COMMAND + f'exclude = ["{judge.project}/private"]')
    for arguments in ([], ["--all"], ["--refine"], ["--demo"], ["--demo", "--refine"]):
        assert judge("analyze", *arguments).status == 0
    judge("analyze", "--project", judge.home / "state" / "demo")
    assert len(model.calls) == 1 and PNPM in model.sent and SCHEMA not in model.sent and ITALIAN not in model.sent


def test_a_projects_own_config_gives_no_consent(judge, model, monkeypatch):
    monkeypatch.setenv("SAYONCE_HOME", ".state")
    model.does(REWORDING, settings=COMMAND)
    commit(judge.project)
    assert "`reader` is passed over" in judge().err and model.calls == []


def test_the_budget_is_checked_before_each_request_and_lasts_a_day(judge, model, monkeypatch):
    monkeypatch.setattr(pages, "PAGE_BYTES", 1)
    judge.say(SCHEMA)
    model.does(REWORDING, settings=COMMAND)
    [share] = judge("setup", "--json").json["backlog"]
    model.does(REWORDING, settings=COMMAND + f"daily_tokens = {share['tokens'] - 1}")
    for arguments in ([], ["--refine"]):
        assert "daily_tokens" in judge("analyze", *arguments).err
    assert len(model.calls) == 1 and SCHEMA in model.sent and "pnpm" in judge.pending()[0]["text"]
    with open_workspace(judge.project) as workspace:
        workspace.db.execute("UPDATE requests SET sent = sent - 90000")
    assert [item["text"] for item in judge.pending()] == [REWORDED]


def test_a_plain_run_leaves_a_long_backlog_for_later(judge, model, monkeypatch):
    monkeypatch.setattr(pages, "PAGE_BYTES", 1)
    monkeypatch.setattr(refine, "_PATIENCE_SECONDS", 0)
    judge.say(SCHEMA)
    judge.say(ITALIAN)
    model.does(REWORDING, settings=COMMAND)
    assert "2 older turns left" in judge().err and ITALIAN in model.sent
    judge("analyze", "--refine")
    assert len(model.calls) == 3


@pytest.mark.parametrize(
    ("body", "said", "is_paid"),
    [
        ("sys.exit('429 Too Many Requests')", "rate or usage limit", False),
        ("sys.exit('Not logged in')", "not logged in", False),
        ("print('Sorry.')", "no usable answer", True),
    ],
)
@pytest.mark.slow
def test_a_failure_in_the_background_is_told_once_and_retries_back_off(judge, model, wait, body, said, is_paid):
    model.does(body, settings=COMMAND)
    in_background(judge)
    assert bool(state(judge)["tokens_today"]) == is_paid and said in judge("doctor").words
    assert said in judge("signals").err and judge("signals").err == ""
    for seconds, calls in ((200, 1), (200, 2), (400, 2), (400, 3)):
        wait(seconds)
        in_background(judge)
        assert len(model.calls) == calls
    model.does(REWORDING, settings=COMMAND)
    assert [item["text"] for item in judge.pending()] == [REWORDED] and state(judge)["failures"] == {}


def test_turns_that_keep_failing_hold_up_no_others(judge, model, monkeypatch, wait):
    monkeypatch.setattr(pages, "PAGE_BYTES", 1)
    judge.say(SCHEMA)
    model.does(f"if {SCHEMA!r} in prompt: sys.exit(1)" + REWORDING, settings=COMMAND)
    for _ in range(5):
        in_background(judge)
        wait(7200)
    assert [SCHEMA in call["prompt"] for call in model.calls] == [True, False, True, True]


def test_small_talk_waits_for_more_and_a_likely_rule_does_not(judge, model, wait):
    model.does(f"print({NO_RULES!r})", settings=COMMAND)
    assert in_background(judge, batched=True).turns == 1
    judge.say("What does this function return?")
    wait(30)
    assert in_background(judge, batched=True).turns == 0
    judge.say(SCHEMA)
    assert in_background(judge, batched=True).turns == 2


def test_turns_that_are_handed_out_are_held_until_the_answer_or_the_timeout(judge, model, wait):
    configure('reader = "agent"')
    model.installed_as("claude")
    assert in_background(judge, hand_out, "codex") is None
    assert PNPM in in_background(judge, hand_out, "claude").prompt
    assert judge().status == 0 and model.calls == [] and in_background(judge, hand_out, "claude") is None
    wait(300)
    out = in_background(judge, hand_out, "claude")
    with open_workspace(judge.project) as workspace, pytest.raises(ReaderError):
        hand_in(workspace, out.ticket, ReaderError("rate limit", "slow down"))
    assert list(state(judge)["failures"].values()) == ["rate limit"]
    judge()
    assert PNPM in model.sent


@pytest.mark.slow
def test_processes_that_run_together_pay_for_each_turn_once(judge, model):
    turns = [f"Look at part {number} of the form. " + "It is wide. " * 90 for number in range(60)]
    judge.say(*turns)
    judge.pending()
    model.does(f"time.sleep(1); print({NO_RULES!r})", settings=COMMAND)
    running = [subprocess.Popen([SAYONCE, "--json"], stdout=subprocess.DEVNULL) for _ in range(3)]
    assert [process.wait(120) for process in running] == [0, 0, 0] and state(judge)["turns_left"] == 0
    # A page may open with the start of the turn before it, which has no line number.
    assert {model.sent.count(f'\n{number + 1} "Look at part {number} ') for number in range(60)} == {1}
