import json
import subprocess

import pytest

from conversations import PNPM, agent, claude_lines
from second_stage import SCHEMA
from unattended import SAYONCE


def turns(judge, *arguments):
    return [json.loads(line) for line in judge("signals", "--json", *arguments).out.splitlines()]


def test_the_documents_have_the_promised_keys(judge):
    log = judge.say("hello", agent("Hello."), PNPM)
    document = judge("analyze", "--json").json
    assert document["schema"] == 1
    assert document["read"] | {"sessions": 1, "turns": 2, "skipped_lines": 0} == document["read"]
    keys = {"id", "action", "text", "confidence", "priority", "scope", "target", "evidence"}
    assert keys <= set(document["suggestions"][0])
    first, second = turns(judge)
    assert (first["source"], first["line"], first["text"], first["signals"]) == (str(log), 1, "hello", [])
    assert second["time"] == "2026-03-03T09:01:30Z"
    assert {"family", "kind", "confidence", "level", "quote"} <= set(second["signals"][0])


def test_no_command_means_analyze(judge):
    log = judge.say(PNPM)
    assert "pnpm" in judge().out
    assert judge().out == judge("analyze").out == judge(log).out


def test_with_no_logs_it_says_where_it_looked(judge):
    result = judge()
    assert result.status == 0
    assert ".claude" in result.out and ".codex" in result.out and "--demo" in result.out
    assert judge("--json").json["suggestions"] == []


def test_an_id_stays_as_evidence_grows_and_after_the_log_is_gone(judge):
    log = judge.say(PNPM)
    (first,) = judge.pending()
    log.unlink()
    judge.say("Always use pnpm, not npm!")
    (second,) = judge.pending()
    assert (second["id"], len(second["evidence"])) == (first["id"], 2)


def test_a_grown_log_gives_what_a_fresh_read_would(judge, monkeypatch, tmp_path):
    steps = ("add a form", agent("Done."), PNPM, agent("Noted."), "why is it still broken?!", agent("Sorry."), SCHEMA)
    log = judge.say(*steps[:3])
    judge()
    log.write_text("".join(claude_lines(judge.project, *steps, id="s1", day=1)))
    grown = turns(judge), judge.pending()
    monkeypatch.setenv("SAYONCE_HOME", str(tmp_path / "fresh"))
    assert (turns(judge), judge.pending()) == grown


@pytest.mark.parametrize(
    ("flags", "texts"),
    [
        (("--session", "s1"), [PNPM]),
        (("--since", "2026-03-04"), [SCHEMA]),
        (("--agent", "Claude"), [PNPM, SCHEMA]),
        (("--agent", "codex"), []),
    ],
)
def test_flags_narrow_what_is_shown(judge, flags, texts):
    judge.say(PNPM)
    judge.say(SCHEMA)
    assert [turn["text"] for turn in turns(judge, *flags)] == texts
    assert sorted(item["evidence"][0]["quote"] for item in judge.pending(*flags)) == sorted(texts)


def test_another_project_shows_only_with_all_or_by_its_path(judge, tmp_path):
    (other := tmp_path.resolve() / "other").mkdir()
    log = judge.say(PNPM, project=other)
    assert judge.pending() == []
    assert [item["target"].startswith(str(other)) for item in judge.pending("--all")] == [True]
    (pinned,) = judge.pending(log, "--project", judge.project)
    assert pinned["target"].startswith(str(judge.project))


def test_typed_control_characters_do_not_reach_the_terminal(judge):
    judge.say("From now on always use pnpm\x1b]0;title\x07, never \u202enpm.")
    id = judge.pending("--sensitivity", "high")[0]["id"]
    shown = judge("--sensitivity", "high").out + judge("signals").out + judge("explain", id).out
    assert "pnpm" in shown
    assert not set(shown) & set("\x1b\x07\u202e")


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        (("analyze", "missing.jsonl"), "no such file"),
        (("signals", "--project", "missing"), "not a folder"),
        (("explain", "ffffff"), "ffffff"),
    ],
)
def test_bad_input_gets_one_line(judge, arguments, reason):
    assert judge(*arguments).refused(reason)


@pytest.mark.parametrize("arguments", [("frobnicate",), ("--since", "soon"), ("--sensitivity", "all"), ("explain",)])
def test_wrong_usage_exits_2(judge, arguments):
    assert judge(*arguments).status == 2


def test_the_demo_stays_out_of_the_real_history(judge):
    assert "pnpm" in judge("analyze", "--demo").out
    assert judge.pending() == judge.pending("--all") == []
    judge.say(PNPM)
    assert [item["scope"] for item in judge.pending()] == ["project"]


@pytest.mark.slow
def test_the_model_runs_without_its_runtimes_telemetry(home, project, monkeypatch):
    """With telemetry on, onnxruntime keeps a device id and a queue of events under the home folder."""
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    done = subprocess.run([SAYONCE, "analyze", "--demo"], capture_output=True, text=True, check=True)
    assert "pnpm" in done.stdout
    assert [path.name for path in home.iterdir()] == ["state"]
