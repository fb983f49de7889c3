"""However a log arrives, the watcher ends where a single run over the finished logs does."""

import json
import shutil
import tempfile
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from conversations import PNPM, agent, claude_lines, shell
from sayonce.analysis import analyse, sync
from sayonce.cli.documents import analysis_document, turn_document
from sayonce.history.workspace import Selection, open_workspace
from sayonce.reading.turns import scored_turns
from sayonce.system.environment import Environment
from sayonce.watch.places import Survey
from sayonce.watch.tail import Tail
from unattended import INSISTING, LOCKFILE

ACTIONS = ("look", "look", "look", "miss", "restart", "truncate", "rewrite", "replace", "delete", "other reader")
STEPS = st.lists(st.tuples(st.integers(0, 2), st.integers(1, 700), st.sampled_from(ACTIONS)), min_size=5, max_size=25)


def codex_lines(project, *turns):
    records = [("session_meta", {"id": "c1", "cwd": str(project), "originator": "codex-tui"})]
    for turn in turns:
        for role, kind, text in (("user", "input_text", turn), ("assistant", "output_text", "Done.")):
            records.append(
                ("response_item", {"type": "message", "role": role, "content": [{"type": kind, "text": text}]})
            )
    return [
        json.dumps(
            {"timestamp": f"2026-03-05T10:{minute:02}:00Z", "type": kind, "payload": payload}, ensure_ascii=False
        )
        + "\n"
        for minute, (kind, payload) in enumerate(records)
    ]


def finished_logs(home, project):
    claude, codex = home / ".claude" / "projects" / "p", home / ".codex" / "sessions" / "2026" / "03" / "05"
    logs = {
        claude / "s1.jsonl": claude_lines(project, *INSISTING, shell("pnpm install"), "Perfect, thanks."),
        claude / "s2.jsonl": claude_lines(project, LOCKFILE, agent("Noted."), "Now fix the menu.", id="s2", day=1),
        codex / "rollout-c1.jsonl": codex_lines(project, "メニューを直してください。", PNPM, "Très bien, merci !"),
    }
    return {path: "".join(lines).encode() for path, lines in logs.items()}


def result(workspace):
    document = analysis_document(analyse(workspace, Selection()))
    for suggestion in document["suggestions"]:
        del suggestion["id"]  # it comes from whichever mention was seen first
    return document, [turn_document(*scored) for scored in scored_turns(workspace, Selection())]


class Watching:
    """The watcher's steps, without its waiting."""

    def __init__(self, project, environment):
        self._project, self._environment, self._stack, self.told = project, environment, ExitStack(), []
        self.restart()

    def restart(self):
        self.close()
        self.workspace = self._stack.enter_context(open_workspace(self._project, environment=self._environment))
        self._survey, self._tail = Survey(self.workspace, Selection()), Tail(self.workspace, Selection())
        self._tail.read_all()
        self._tail.report(self.told.append)

    def look(self):
        self._tail.read(self._survey.all_changes())
        self._tail.report(self.told.append)

    def close(self):
        self._stack.close()


@settings(max_examples=30)
@given(steps=STEPS)
@pytest.mark.slow
def test_cut_rewritten_and_restarted_equals_one_run(project, steps):
    home = Path(tempfile.mkdtemp(dir=project.parent))
    environment = Environment(home, {"SAYONCE_HOME": str(home / "watched")})
    logs = finished_logs(home, project)
    written = dict.fromkeys(logs, 0)
    watching = Watching(project, environment)
    for which, size, action in steps:
        log = list(logs)[which]
        log.parent.mkdir(parents=True, exist_ok=True)
        written[log] = written[log] // 2 if action == "truncate" else written[log] + size
        content = logs[log][: written[log]]
        if action in ("replace", "delete"):
            log.unlink(missing_ok=True)
        if action == "rewrite":
            log.write_bytes(content.replace(b"npm", b"yarn").replace(b"schema", b"config"))
        elif action != "delete":
            log.write_bytes(content)
        if action == "other reader":
            sync(watching.workspace, Selection())
        if action == "restart":
            watching.restart()
        elif action != "miss":
            watching.look()
    for log, content in logs.items():
        log.parent.mkdir(parents=True, exist_ok=True)
        log.write_bytes(content)
    watching.look()

    with open_workspace(
        project, environment=replace(environment, variables={"SAYONCE_HOME": str(home / "once")})
    ) as once:
        sync(once, Selection())
        expected = result(once)
    assert len(expected[0]["suggestions"]) >= 2
    assert result(watching.workspace) == expected
    last_told = {news.id: news.item for news in watching.told}
    for suggestion in analyse(watching.workspace, Selection()).suggestions:
        assert last_told[suggestion.id].text == suggestion.text
    told = len(watching.told)
    watching.restart()
    assert len(watching.told) == told
    watching.close()
    shutil.rmtree(home)
