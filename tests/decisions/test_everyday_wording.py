"""One choice, in the many ways that people type it."""

import pytest

from conversations import agent
from deciding import OPTIONS, settled, shown

TASK = "logins are lost"
ADVICE = agent(f"{OPTIONS.text}\nI recommend 2.")
DISCUSSION = agent(
    "The sessions now live in memory, so a restart drops them. A table would survive restarts but needs a migration "
    "and a cleanup job. Signed cookies need no storage, though they cannot be revoked."
)
MORE = ", and while you are in there make sure that the old logins keep working for a week"


@pytest.mark.parametrize("opening", ["2 please", "2 is fine", "2 sounds right", "2 then", "2 works", "ok 2 - thanks"])
def test_a_label_that_opens_a_long_turn_needs_no_model(opening):
    assert settled(TASK, OPTIONS, opening + MORE).chosen == "A sessions table"


@pytest.mark.parametrize(
    "answer",
    ["2 over 1", "2 > 1", "options 2", "nr 2", "I vote 2", "ich bin für 2", "2 klingt gut", "pode ser a 2", "②で"],
)
def test_a_label_in_other_words(answer):
    assert settled(TASK, OPTIONS, answer).chosen == "A sessions table"


@pytest.mark.parametrize("answer", ["options two and three", "do option two and three"])
def test_several_spelled_labels(answer):
    assert [each.chosen for each in shown(TASK, OPTIONS, answer, score=0.5)] == ["A sessions table; Sticky routing"]


def test_a_label_in_passing_is_judged_by_its_clues_alone():
    for score in (0.07, 0.9):
        records = shown(TASK, OPTIONS, "all told, I suspect option 2 suits us", score=score)
        assert [each.chosen for each in records] == ["A sessions table"]


@pytest.mark.parametrize(
    "answer",
    [
        "I like your recommendation",
        "I'm aligned with your suggestion",
        "the recommended option",
        "do as you suggested",
        "I concur",
        "sounds like a plan",
    ],
)
def test_taking_the_advice(answer):
    assert [each.chosen for each in shown(TASK, ADVICE, answer, score=0.5)] == ["A sessions table"]


@pytest.mark.parametrize(
    ("answer", "question", "chosen"),
    [
        ("cookies are good enough for now", "Should we go with cookies?", "cookies"),
        ("I don't care about revocation, so cookies", "Should we go with cookies?", "cookies"),
        ("sounds like cookies are the way to go", "Should we go with cookies?", "cookies"),
        ("why not just use cookies", "Should we go with cookies?", "cookies"),
        ("my preference is the table", "Should we go with the table?", "the table"),
        ("The cleanup job is fine", "Should we go with the cleanup job?", "The cleanup job"),
        ("I decided to keep the memory store", "Should we keep the memory store?", "keep the memory store"),
        ("scrap the memory store", "Should we scrap the memory store?", "scrap the memory store"),
        ("sessions need to be in a table", "Should sessions be in a table?", "sessions need to be in a table"),
        ("the session goes in a table", "Should the session go in a table?", "the session goes in a table"),
        ("we need the cleanup job", "Do we need the cleanup job?", "we need the cleanup job"),
        ("table, with a cleanup job", "Should we go with table, with a cleanup job?", "table, with a cleanup job"),
        ("restarts drop sessions, put them in a table", "Should we put them in a table?", None),
        ("restore.db it is", "Should we go with restore.db?", "restore.db"),
    ],
)
def test_a_plain_statement(answer, question, chosen):
    message = agent(f"{DISCUSSION.text} The backup would be named restore.db beside the config.")
    records = shown(TASK, message, answer, score=0.9)
    assert [(each.question, each.chosen) for each in records] == [(question, chosen or answer)]


def test_what_is_rejected_may_come_first():
    (record,) = shown(TASK, DISCUSSION, "rather than a migration, let's sign the cookies", score=0.9)
    assert (record.chosen, record.alternatives) == ("sign the cookies", ("a migration",))
