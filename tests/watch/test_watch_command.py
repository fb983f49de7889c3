import json
import os
import shutil
import signal
import subprocess

import pytest

from conversations import PNPM, claude_lines, claude_log
from scripted_model import HANGING, REWORDING, Model
from unattended import INSISTING, LOCKFILE, SAYONCE, eventually, pending, sayonce


class Watcher:
    def __init__(self, folder, arguments):
        folder.mkdir()
        self._out, self._err = folder / "out", folder / "err"
        with self._out.open("w") as out, self._err.open("w") as err:
            self.process = subprocess.Popen([SAYONCE, "watch", *map(str, arguments)], stdout=out, stderr=err)

    @property
    def stdout(self):
        return self._out.read_text()

    @property
    def stderr(self):
        return self._err.read_text()

    def lines(self, event):
        documents = map(json.loads, self.stdout.split("\n")[:-1])
        return [document for document in documents if document["event"] == event]

    def suggests(self, word):
        return eventually(lambda: [line for line in self.lines("suggestion") if word in line["text"]])

    def stop(self, number=signal.SIGTERM):
        self.process.send_signal(number)
        return self.process.wait(60)


@pytest.fixture
def start(project, tmp_path):
    started = []

    def start(*arguments):
        watcher = Watcher(tmp_path / f"watcher{len(started)}", arguments)
        started.append(watcher)
        eventually(lambda: "Watching" in watcher.stderr or watcher.process.poll() is not None)
        return watcher

    yield start
    for watcher in started:
        watcher.process.kill()
        watcher.process.wait()


def append(log, text):
    with log.open("a") as file:
        file.write(text)


@pytest.mark.parametrize("flags", [(), ("--poll",)])
@pytest.mark.slow
def test_it_follows_a_folder_that_appears_is_deleted_and_appears_again(home, project, start, flags):
    watcher = start("--json", *flags)
    log = claude_log(home, project, PNPM)
    watcher.suggests("pnpm")
    for line in claude_lines(project, *INSISTING)[1:]:
        append(log, line[:40])
        append(log, line[40:])
    [escalation] = eventually(lambda: [line for line in watcher.lines("pattern") if line["kind"] == "escalation"])
    assert [evidence["line"] for evidence in escalation["evidence"]] == [1, 3, 5]

    shutil.rmtree(home / ".claude")
    claude_log(home, project, LOCKFILE, id="s2", day=1)
    watcher.suggests("schema")
    assert watcher.stop() == 0
    assert watcher.stderr.count("\n") == 1
    assert {line["id"] for line in watcher.lines("suggestion")} == {item["id"] for item in pending()}


@pytest.mark.slow
def test_a_second_watcher_is_refused_and_a_killed_one_neither_loses_nor_repeats(home, project, start):
    log = claude_log(home, project, PNPM)
    first = start("--json")
    first.suggests("pnpm")
    second = start()
    assert second.process.wait() == 1
    assert second.stderr == "sayonce: another `sayonce watch` is running; one with --all covers every project\n"

    first.stop(signal.SIGKILL)
    append(log, claude_lines(project, PNPM, LOCKFILE)[1])
    third = start("--json")
    assert third.lines("suggestion") == third.suggests("schema")
    assert "2 suggestions pending" in third.stderr
    assert third.stop(signal.SIGINT) == 0
    assert len(sayonce("signals", "--json").splitlines()) == 2


@pytest.mark.slow
def test_a_named_file_may_come_later_and_be_half_written(project, tmp_path, start):
    log = tmp_path / "later" / "log.jsonl"
    watcher = start(log, "--project", project)
    assert "does not exist yet" in watcher.stderr
    [line] = claude_lines("/elsewhere", f"{PNPM} \x1b[2J")
    log.parent.mkdir()
    append(log, line[:9])
    eventually(lambda: "unknown format" in watcher.stderr)
    append(log, line[9:])
    eventually(lambda: "claude, 2026" in watcher.stdout)
    assert "pnpm" in watcher.stdout and "Add to CLAUDE.md" in watcher.stdout and "\x1b" not in watcher.stdout


@pytest.mark.slow
def test_all_takes_every_project_even_from_a_folder_that_holds_the_store(home, project, tmp_path, start):
    other = tmp_path / "other"
    other.mkdir()
    watcher = start(home, "--all", "--json")
    claude_log(home, other, PNPM)
    assert watcher.suggests("pnpm")[0]["project"] == os.path.realpath(other)


@pytest.mark.slow
def test_a_model_reads_in_batches_while_the_watcher_goes_on(home, project, start, tmp_path):
    model = Model(tmp_path / "model")
    gate = "\nwhile not (notes / 'go').exists(): time.sleep(0.05)"
    model.does(gate + REWORDING, settings='reader = "command"\ndaily_tokens = 3_000_000')
    watcher = start("--json")
    claude_log(home, project, PNPM)
    eventually(lambda: model.calls)
    claude_log(home, project, "What does it return?", "And why?", id="s2", day=1)
    claude_log(home, project, LOCKFILE, id="s3", day=2)
    watcher.suggests("schema")
    (model.folder / "go").touch()
    watcher.suggests("Install packages")
    eventually(lambda: LOCKFILE in model.sent)
    assert len(model.calls) == 2 and "And why?" in model.sent and watcher.stop() == 0


@pytest.mark.slow
def test_stopping_ends_the_request_and_frees_its_turns(home, project, start, tmp_path):
    model = Model(tmp_path / "model")
    model.does(HANGING, settings='reader = "command"')
    claude_log(home, project, PNPM)
    watcher = start()
    eventually((model.folder / "pid").exists)
    assert watcher.stop() == 0 and "Traceback" not in watcher.stderr
    eventually(model.child_has_ended, 10)
    assert not os.path.exists(model.calls[0]["folder"])
    model.does(REWORDING, settings='reader = "command"')
    assert "Install packages" in pending()[0]["text"]
