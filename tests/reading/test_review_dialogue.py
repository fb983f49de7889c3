import pytest

from conversations import PNPM, agent, edit, session, shell
from sayonce.reading.dialogue import review_answers
from second_stage import SCHEMA

SHOWN = (shell("sayonce analyze"), agent("1. Use pnpm. 2. Never edit the schema. Which shall I accept?"))


def is_answer(*steps):
    made = session(*steps)
    return made.turns[-1].key in review_answers(made)


@pytest.mark.parametrize(
    "typed",
    [
        "accept 1 and 3",
        "reject that",
        "2 is wrong, we don't always use tabs",
        "no, make it: never use npm in scripts",
        "keep the first one, never suggest the other again",
        "a1b2c3 only",
        "1 y 2 sí, la otra nunca",
    ],
)
def test_a_verdict_is_an_answer_only_during_a_review(typed):
    assert is_answer(*SHOWN, typed)
    assert is_answer(*SHOWN, "why that?", shell("cat AGENTS.md"), agent("You said it twice."), typed)
    assert not is_answer(agent("Which?"), typed)
    assert not is_answer(*SHOWN, "later; fix the page", edit("page.py"), agent("Done."), typed)


@pytest.mark.parametrize(
    ("command", "reviewing"),
    [
        ("cd /srv/shop && sayonce", True),
        ("python3 /opt/sayonce/skills/x/../../scripts/launch.py analyze", True),
        ('python3 "/opt/plugin/scripts/launch.py" accept a1b2c3', True),
        ("grep -r sayonce docs", False),
        ("pytest tests/sayonce", False),
    ],
)
def test_a_review_starts_with_running_the_tool(command, reviewing):
    assert is_answer(shell(command), "accept 1") is reviewing


def test_answers_add_no_suggestion_and_no_evidence(judge):
    judge.say(PNPM)
    before = judge.pending()
    answers = ("Accept 1: from now on always use pnpm, never npm.", "Reject that. From now on, never suggest tabs.")
    judge.say("Review my suggestions.", *SHOWN, answers[0], agent("And this?"), answers[1])
    assert [(item["id"], item["evidence"]) for item in judge.pending()] == [(before[0]["id"], before[0]["evidence"])]
    assert f'"{answers[1]}" (a verdict on suggested rules' in judge("brief").out


def test_a_new_rule_after_a_review_still_counts(judge):
    judge.say("Review my suggestions.", *SHOWN, SCHEMA)
    assert "schema" in judge.pending()[0]["text"]
