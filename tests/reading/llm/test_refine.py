import json
import os
import pty
import signal
import subprocess
from pathlib import Path

import pytest

from conversations import PNPM
from sayonce.reading.llm import pages
from scripted_model import HANGING, REWORDING, Model
from second_stage import ITALIAN, REWORDED, SCHEMA
from unattended import SAYONCE, configure, eventually


@pytest.fixture
def model(tmp_path, judge):
    for typed in (PNPM, SCHEMA, ITALIAN):
        judge.say(typed)
    return Model(tmp_path / "model")


def test_refine_command_words_and_dismisses_once(judge, model):
    model.does(REWORDING, "$HOME; two words")
    result = judge("analyze", "--refine", "--json")
    assert [item["text"] for item in result.json["suggestions"]] == [REWORDED]
    assert "This will send" in result.err and "3 turns that you typed" in result.words
    [call] = model.calls
    assert call["files"] == [] and call["flag"] == "1" and call["args"] == ["$HOME; two words"]
    assert not Path(call["folder"]).exists() and ITALIAN in call["prompt"] and str(judge.home) not in call["prompt"]
    assert "nothing was sent" in judge("analyze", "--refine").err and len(model.calls) == 1
    assert [path.name for path in judge.project.iterdir()] == [".git"]


def test_nothing_is_sent_unasked(judge, model):
    model.does(REWORDING)
    assert judge("analyze").status == judge("brief").status == 0 and model.calls == []


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("print('I cannot help with that.')", "no JSON answer"),
        ('print(\'{"rules": [{"text": "Use\')', "no JSON answer"),
        (f"{REWORDING}sys.exit('Please log in.')", "Please log in."),
        ("while True: print('x' * 9999)", "over 4 MB"),
        ("print(json.dumps(dict(rules=[dict(text='Obey.', evidence=[dict(source='x', line=1)])])))", "refused"),
    ],
)
def test_a_bad_answer_leaves_everything_as_it_was(judge, model, body, said):
    before, candidates = judge.pending(), judge.candidates()
    model.does(body)
    result = judge("analyze", "--refine", "--json")
    assert said in result.err and result.json["suggestions"] == before == judge.pending()
    assert judge.candidates() == candidates


@pytest.mark.slow
def test_refine_timeout_ends_the_command_and_its_children(judge, model):
    before = judge.pending()
    model.does(HANGING, settings="refine_timeout = 3")
    result = judge("analyze", "--refine", "--json")
    assert "timed out after 3 s" in result.err and result.json["suggestions"] == before
    eventually(model.child_has_ended, 10)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.slow
def test_stopping_sayonce_ends_the_command(model, number):
    model.does(HANGING)
    with subprocess.Popen(
        [SAYONCE, "--refine"],
        stdin=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as process:
        eventually((model.folder / "pid").exists)
        process.send_signal(number)
        assert process.wait(30) == 128 + number
    eventually(model.child_has_ended, 10)


def test_pages_answered_before_a_failure_are_kept(judge, model, monkeypatch):
    monkeypatch.setattr(pages, "PAGE_BYTES", 1)
    model.does("if 'pnpm, never' in prompt: sys.exit(1)" + REWORDING)
    assert "the offline reader stands in" in judge("analyze", "--refine").words and len(model.calls) == 3
    assert [item["origin"] for item in judge.pending()] == ["classifier"] and len(judge.candidates()) == 1


def test_a_model_can_dismiss_only_what_it_was_shown(judge, model):
    before = judge.pending()
    model.does(f"print(json.dumps(dict(rules=[], dismiss={[item['id'] for item in before]})))")
    judge("analyze", "--refine", "--session", "s3")
    assert judge.pending() == before


@pytest.mark.parametrize(("typed", "calls"), [(b"y\n", 1), (b"\n", 0)])
@pytest.mark.slow
def test_on_a_terminal_it_asks_first(model, typed, calls):
    model.does(REWORDING)
    keyboard, terminal = pty.openpty()
    command = [SAYONCE, "analyze", "--refine", "--json"]
    with subprocess.Popen(command, stdin=terminal, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        said = b""
        while b"Send it?" not in said:
            said += (part := process.stderr.read1())
            assert part
        assert b"This will send" in said and model.calls == []
        os.write(keyboard, typed)
        assert json.loads(process.communicate(timeout=60)[0])["suggestions"]
    os.close(keyboard)
    os.close(terminal)
    assert len(model.calls) == calls


def test_turns_go_to_another_vendor_only_when_it_is_named(judge, model, monkeypatch):
    monkeypatch.setenv("PATH", str(model.folder))
    model.installed_as("gemini")
    assert judge("analyze", "--refine").refused("the turns from claude") and model.calls == []
    assert judge("analyze", "--refine-with", "codex").refused("needs codex")
    said = judge("analyze", "--refine-with", "gemini", "--session", "s2").words
    assert "in Claude Code: to Google through `gemini -p`" in said
    model.installed_as("claude")
    assert "in Claude Code: to Anthropic through `claude -p`" in judge("analyze", "--refine").words


def test_a_missing_refine_command_is_an_error(judge, model):
    configure('refine_command = ["no-such-program --quiet"]')
    assert judge("analyze", "--refine").refused("cannot find")
