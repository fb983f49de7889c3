"""How a call ended: what counts as a failure, and what is kept of it."""

import pytest

from sayonce.logs.recorder import Recorder
from sayonce.model.events import EventKind


def ended(command, output, tool="Bash", **result):
    recorder = Recorder()
    recorder.call(tool, {"command": command}, "c1")
    recorder.result("c1", output, **result)
    return [(event.exit_code, event.text) for event in recorder.events if event.kind is EventKind.FAILURE]


@pytest.mark.parametrize(
    ("output", "result"),
    [
        ("Exit code 3\nboom", {"failed": True}),
        ("boom", {"exit_code": 3}),
        (
            "Chunk ID: a1\nWall time: 0.1 seconds\nProcess exited with code 3\nOriginal token count: 2\nOutput:\nboom",
            {},
        ),
        ("Exit code: 3\nWall time: 0 seconds\nOutput:\nboom", {}),
        ("Output: boom\nExit Code: 3\nProcess Group PGID: 71", {}),
        ("boom\n<exited with exit code 3>", {}),
        ("boom\n\nCommand exited with code 3", {"failed": True}),
    ],
)
def test_the_exit_code_is_kept_without_the_hosts_own_lines(output, result):
    assert ended("./build", output, **result) == [(3, "boom")]


@pytest.mark.parametrize(
    ("command", "line"),
    [
        ("pnpm test 2>&1 | tail -5", "/bin/bash: line 1: pnpm: command not found"),
        ("python x.py | head", "(eval):1: command not found: python"),
        ("yarn | cat", "sh: 1: yarn: not found"),
        ("grep -r x --include=*.ts . | head", "zsh: no matches found: --include=*.ts"),
        ("grep -P x a | head", "grep: invalid option -- P"),
        ("cd web; ls", "bash: line 1: cd: web: No such file or directory"),
        ("git log --newest | head", "fatal: unrecognized argument: --newest"),
        ("npm run lint | tail", 'npm error Missing script: "lint"'),
        ("python3 -m pytest | tail", "/usr/bin/python3: No module named pytest"),
    ],
)
def test_a_failure_behind_a_pipe_is_seen_in_the_text(command, line):
    assert ended(command, f"starting\n{line}\n", exit_code=0) == [(0, line)]


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("cat ci.log", "bash: line 1: pnpm: command not found"),
        ("grep -h pnpm ci.log", "bash: line 1: pnpm: command not found"),
        ("grep 'command not found' ci.log", "sh: pnpm: command not found"),
        ("tail ci.log", "Output: done\nExit Code: 3\nProcess Group PGID: 71"),
        ("cd logs && cat last", "Exit code 3"),
        ("./ci", "Wall time: 1 seconds\nProcess exited with code 0\nOutput:\nExit code: 3"),
        ("npm test", "ok 1 - reports 'no such file' for a test without input"),
        ("git show HEAD", "+bash: git: command not found"),
    ],
)
def test_showing_an_error_is_no_failure(command, output):
    assert ended(command, output) == []


def test_the_excerpt_has_the_telling_lines_of_a_huge_output():
    output = "compiling\n" * 500_000 + "\x1b[31merror: linker `cc` not found\x1b[0m\n" + "cleaning up\n" * 50
    assert ended("cargo build", output, exit_code=101) == [(101, "error: linker `cc` not found")]


def test_a_file_that_a_failing_script_showed_is_not_kept():
    assert ended("cat notes.txt; grep x todo.txt", "Call the dentist\nBuy stamps", exit_code=1) == [(1, "")]


def test_the_excerpt_is_redacted():
    [(_, text)] = ended("./migrate", "error: cannot reach postgres://app:Zk39xQv7Lm@db/main", exit_code=1)
    assert "cannot reach" in text and "Zk39xQv7Lm" not in text


def test_no_output_of_another_tool_is_kept():
    assert ended("", "private words", tool="Read", failed=True) == [(None, "")]
    assert ended("", "Exit code 3", tool="Read") == []


def test_a_result_may_come_in_a_later_read():
    state = {}
    Recorder(state=state).call("Bash", {"command": "just test | tail"}, "c1")
    later = Recorder(state=state)
    later.result("c1", "bash: just: command not found")
    assert [event.text for event in later.events] == ["bash: just: command not found"]
    assert "just" not in str(state)
