"""A copy that is named by path shows its conversation, though that counts in another log."""

import json

import pytest
from click.testing import CliRunner

from native_logs import assistant, claude, unique, write
from other_agents import save, specstory
from sayonce.cli.main import cli

TURNS = ["set up the project", "From now on always use pnpm, never npm."]


def run(*arguments):
    result = CliRunner().invoke(cli, [*map(str, arguments), "--json"])
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()], result.stderr


@pytest.fixture
def records(project):
    return claude(TURNS[0], assistant("Done."), TURNS[1], assistant("Noted."), cwd=str(project))


@pytest.fixture
def original(tmp_path, project, records):
    path = write(tmp_path / "logs" / "original.jsonl", records)
    write(tmp_path / "logs" / "other.jsonl", claude("something else", cwd=str(project), session="two", day=1))
    run("signals", path.parent)
    return path


@pytest.mark.parametrize("pinned", [False, True])
@pytest.mark.parametrize("kind", ["same", "shorter", "rendering"])
def test_its_turns_and_suggestions_are_shown_and_still_count_once(tmp_path, project, records, original, kind, pinned):
    copy = tmp_path / "saved"
    if kind == "rendering":
        save(copy, specstory(TURNS, session=unique("one")))
    else:
        write(copy, records[:3] if kind == "shorter" else records)
    named = (copy, "--project", project) if pinned else (copy,)
    turns, note = run("signals", *named)
    assert [(turn["text"], turn["source"]) for turn in turns] == [(text, str(original)) for text in TURNS]
    assert "is a copy" in note and str(original) in note
    [analysis], _ = run("analyze", *named)
    assert analysis["read"]["turns"] == 2 and ["pnpm" in item["text"] for item in analysis["suggestions"]] == [True]
    assert len(run("signals")[0]) == 3


def test_a_copy_named_with_its_original_is_shown_once_and_without_a_note(tmp_path, records, original):
    turns, note = run("signals", original, write(tmp_path / "saved", records))
    assert ([turn["text"] for turn in turns], note) == (TURNS, "")


def test_a_resumed_session_shows_only_what_is_new(tmp_path, project, records, original):
    later = claude("now add tests", cwd=str(project), session="three", day=2)
    resumed = write(tmp_path / "resumed", [record | {"sessionId": unique("three")} for record in records] + later)
    assert [turn["text"] for turn in run("signals", resumed)[0]] == ["now add tests"]
