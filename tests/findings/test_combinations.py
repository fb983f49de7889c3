from dataclasses import replace

import pytest

from conversations import DAY, agent, edit, read, session, shell
from sayonce.findings.combinations import session_patterns
from sayonce.reading.offline.signals.cues import find_signals

DONE = agent("Done.")
WORK = ("Add a signup form", edit("src/signup.ts"), DONE)
ROUTINE = (read("a.py"), edit("a.py"), shell("pytest -q"), DONE)


def patterns_of(conversation):
    return session_patterns(conversation, find_signals(conversation.turns))


def talk(*turns):
    return session(*WORK, *(step for turn in turns for step in (turn, DONE)))


def quotes(pattern):
    return [evidence.quote for evidence in pattern.evidence]


@pytest.mark.parametrize(
    ("kind", "turns"),
    [
        ("positive_reinforcement", ["Perfect! This works great", "Now apply this to all the other routes"]),
        ("positive_reinforcement", ["Great, now do the same for the footer"]),
        ("learning_curve", ["Use Bun not npm", "Again, Bun not npm", "Perfect, that's the right package manager"]),
        ("blocked_progress", ["This isn't working", "Let's work on something else instead"]),
        ("de_escalation", ["This is broken", "Getting closer", "Perfect!"]),
        ("escalation", ["This isn't working", "Still broken", "This is so frustrating!"]),
    ],
)
def test_a_pattern_cites_its_turns(kind, turns):
    conversation = talk(*turns)
    (pattern,) = patterns_of(conversation)
    assert pattern.kind == kind
    assert quotes(pattern) == turns
    assert [evidence.turn for evidence in pattern.evidence] == [turn.key for turn in conversation.turns[1:]]
    assert pattern.summary
    assert pattern.recommendation
    assert pattern.confidence >= 0.5


@pytest.mark.parametrize(
    "turns",
    [
        ["Perfect!", "Fix the billing export"],
        ["Perfect!", "No, I meant the footer too"],
        ["This isn't working", "LGTM", "Let's work on something else"],
        ["This isn't working", "Explain the naming scheme behind these helper modules", "Perfect!"],
        ["Still broken", "Perfect!"],
        ["This is so frustrating!", "Still broken", "This isn't working"],
        ["No, make it blue", "No, make it wider", "No, put it on the left"],
        ["This isn't working", "Moving on to the API layer", "Still broken", "This is so frustrating!"],
        ["Use Bun not npm", "Again, use Bun", "I already told you to use Bun!"],
    ],
)
def test_near_misses_make_no_pattern(turns):
    assert patterns_of(talk(*turns)) == []


def test_an_opening_complaint_can_calm_down():
    (pattern,) = patterns_of(session("This is broken", DONE, "Getting closer", DONE, "Perfect!"))
    assert pattern.kind == "de_escalation"
    assert pattern.intensities == (0.5, 0, 0)


def test_a_long_pause_ends_the_episode():
    conversation = talk("This is broken", "Getting closer", "Perfect!")
    last = conversation.turns[-1]
    conversation.turns[-1] = replace(last, time=last.time + DAY)
    assert patterns_of(conversation) == []


def test_a_routine_that_was_asked_for_followed_and_praised():
    (pattern,) = patterns_of(
        session("Read, then Edit, then run tests", *ROUTINE, "Great, you've got the workflow down")
    )
    assert pattern.kind == "workflow_optimization"
    assert "read → edit → test" in pattern.summary


def test_a_routine_that_was_not_followed_is_no_pattern():
    assert patterns_of(session("Read, then Edit, then run tests", edit("a.py"), DONE, "Perfect!")) == []


def test_an_empty_session_has_no_patterns():
    assert patterns_of(session()) == []
