"""A change of format must never look like an empty history, and an idle session never like a change of format."""

import json
import os
import time

import pytest

from conversations import agent, claude_lines, claude_log, shell
from memory_desk import Desk
from other_agents import save

TALK = ("Always use pnpm, never npm.", agent("Understood."), shell("pnpm install"))


@pytest.fixture
def told(project, capsys):
    """The agents and reasons that are warned of, alike by both commands, in both forms, on first and later runs."""
    desk = Desk(project, capsys)

    def warnings(*arguments):
        found = desk("analyze", "--json", *arguments).json["warnings"]
        messages = [warning["message"] for warning in found]
        assert desk("analyze", *arguments).err.count("format may have changed") == len(found)
        assert [problem["message"] for problem in desk("doctor", "--json", *arguments).json["problems"]] == messages
        assert ("No problems." in desk("doctor", *arguments).out) == (not found)
        return [(warning["agent"], warning["reason"]) for warning in found]

    return warnings


def changed(home, cwd, old='"user"', new='"person"', **session):
    log = claude_log(home, cwd, *TALK, **session)
    log.write_text(log.read_text().replace(old, new))
    return log


def test_replies_without_turns(told, home, project):
    changed(home, project)
    assert told() == [("claude", "no_turns")]


def test_a_long_history_does_not_hide_it(told, home, project):
    claude_log(home, project, *TALK, id="old")
    changed(home, project, id="new", day=3)
    assert told() == [("claude", "no_turns")]


@pytest.mark.slow
def test_it_ends_when_turns_are_read_again(told, home, project):
    changed(home, project)
    assert told()
    claude_log(home, project, *TALK, id="new", day=3)
    assert told() == []


def test_one_session_that_carries_out_a_plan_is_no_sign_but_two_are(told, home, project):
    claude_log(home, project, "Plan the cart.", id="plan")
    claude_log(home, project, agent("Building it."), shell("make"), id="work")
    assert told() == []
    claude_log(home, project, agent("Building it."), shell("make"), id="more")
    assert told() == [("claude", "no_turns")]


def test_a_known_log_that_gives_nothing(told, home, project):
    changed(home, project, '"message"', '"body"')
    assert told() == [("claude", "no_turns")]


def test_a_log_is_told_of_once(told, home, project):
    changed(home, project, '"type": "user"', '"type": "person"')
    assert told() == [("claude", "not_understood")]


@pytest.mark.parametrize("content", ['{"v": 2, "who": "me", "says": "Never use yarn."}\n', "\x01\x02 packed"])
@pytest.mark.slow
def test_a_file_of_no_known_format_in_an_agents_folder(told, home, content):
    log = save(home / ".codex/sessions/2026/03/02/rollout-1.jsonl", content)
    assert told() == [("codex", "unknown_format")]
    assert told("--all") == [("codex", "unknown_format")]
    os.utime(log, (time.time() - 60 * 86_400,) * 2)
    assert told() == []


def test_other_files_in_a_named_folder_are_no_sign(told, tmp_path):
    save(tmp_path / "logs/README.md", "These are the logs.\n")
    assert told(tmp_path / "logs") == told() == []


def test_another_projects_logs_are_told_of_there(told, home, tmp_path):
    changed(home, tmp_path / "other")
    assert told("--all") == [("claude", "no_turns")]
    assert told() == []


@pytest.mark.parametrize(
    "records",
    [
        [],
        [{"type": "file-history-snapshot", "messageId": "a", "snapshot": {}}] * 30,
        [{"type": "ai-title", "aiTitle": "Fix the login page", "sessionId": "a"}],
        [{"type": "user", "uuid": "a", "message": {"content": "<command-name>/exit</command-name>"}}],
        [{"type": "assistant", "uuid": "a", "message": {"model": "<synthetic>", "content": "No response requested."}}],
    ],
)
def test_a_session_that_was_opened_and_closed(told, home, project, records):
    claude_log(home, project).write_text("".join(json.dumps(record) + "\n" for record in records))
    assert told() == []


@pytest.mark.parametrize("change", [('"cli"', '"sdk-cli"'), ('"isSidechain": false', '"isSidechain": true')])
def test_headless_and_subagent_logs(told, home, project, change):
    changed(home, project, *change)
    assert told() == []


def test_a_codex_subagents_log(told, home, project):
    meta = {"id": "a", "cwd": str(project), "source": {"subagent": "review"}}
    reply = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "It is sound."}]}
    records = [{"type": "session_meta", "payload": meta}, {"type": "response_item", "payload": reply}]
    save(home / ".codex/sessions/2026/03/02/rollout-1.jsonl", records)
    assert told() == []


def test_a_user_record_that_is_not_understood(told, home, project):
    log = claude_log(home, project, *TALK, "placeholder")
    log.write_text(log.read_text().replace('"placeholder"', '[{"type": "speech", "words": "Never use yarn."}]'))
    assert told() == [("claude", "not_understood")]
    with log.open("a") as file:
        file.writelines(claude_lines(project, "Go on.", id="later"))
    assert told() == [("claude", "not_understood")]
