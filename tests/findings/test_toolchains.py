import pytest

from conversations import agent, edit, interrupt, read, session, shell
from sayonce.findings.steps import steps_of
from sayonce.findings.toolchains import chain_patterns, session_chains
from sayonce.model.events import Event, EventKind, Tool
from sayonce.model.signals import level_of

LOOP = (read("a.py"), edit("a.py"), shell("pytest -q"))
SEARCH = Event(EventKind.CALL, 0, text="Grep", tool=Tool.SEARCH)
WRITE = Event(EventKind.CALL, 0, tool=Tool.WRITE, paths=("a.json",))


def tasks(calls, times):
    return [step for _ in range(times) for step in ("next task", *calls, agent("Done."))]


def patterns(*sessions):
    return chain_patterns((one.source, one.id, one.agent, chain) for one in sessions for chain in session_chains(one))


def summaries(*sessions):
    return [pattern.summary for pattern in patterns(*sessions)]


@pytest.mark.parametrize(("times", "level"), [(2, "low"), (3, "medium"), (4, "medium"), (5, "high")])
def test_confidence_follows_the_count(times, level):
    (pattern,) = patterns(session(*tasks(LOOP, times)))
    assert pattern.summary == f"read → edit → test, {times} times"
    assert level_of(pattern.confidence) == level
    assert [evidence.quote for evidence in pattern.evidence] == ["pytest -q"]


def test_once_is_no_pattern_but_counts_across_sessions():
    sessions = [session(*tasks(LOOP, 1), id=f"s{number}") for number in range(3)]
    assert summaries(sessions[0]) == []
    assert summaries(*sessions) == ["read → edit → test, 3 times in 3 sessions"]


def test_runs_of_one_tool_collapse():
    assert summaries(session(*tasks((SEARCH, SEARCH, read("a"), read("b")), 3))) == ["search → read, 3 times"]


def test_a_chain_of_two():
    assert summaries(session(*tasks((WRITE, shell("python validate.py")), 4))) == ["write → validate, 4 times"]


def test_another_order_is_another_chain():
    assert summaries(session(*tasks(LOOP, 1), *tasks(LOOP[::-1], 1))) == []


def test_a_chain_resumes_after_an_interruption_but_not_after_an_answer():
    resumed = session(*tasks((*LOOP[:2], interrupt(), "carry on", LOOP[2]), 3))
    ended = session(*tasks((*LOOP[:2], agent("Edited."), "test it", LOOP[2]), 3))
    assert summaries(resumed) == ["read → edit → test, 3 times"]
    assert summaries(ended) == ["read → edit, 3 times"]


def test_ordinary_looking_and_editing_gives_way_to_checks():
    calls = [*tasks(LOOP[:2], 30), *tasks((shell("ruff check . && git commit -m x"),), 3)]
    assert summaries(session(*calls)) == ["lint → commit, 3 times"]


@pytest.mark.parametrize(
    ("command", "steps"),
    [
        ("cd web && CI=1 npm run test:unit | tail", ["test"]),
        ("uv run python -m pytest", ["test"]),
        (".venv/bin/ruff format . && .venv/bin/mypy", ["format", "type check"]),
        ("cargo clippy; cargo build", ["lint", "build"]),
        ('git add -A && git commit -m "run; pytest" && git push', ["commit", "push"]),
        ("rg pytest src", ["search"]),
        ("cat > notes.md <<EOF\npytest\nEOF", []),
        ("git status && ls", []),
    ],
)
def test_shell_steps_are_named_by_what_they_do(command, steps):
    assert list(steps_of(shell(command))) == steps
