"""The agent's reply names a choice that the person only pointed at, and never makes one."""

import pytest

from conversations import agent
from deciding import OPTIONS, found, shown

TASK = "the import is slow"
OUT_OF_SIGHT = agent("That is the trade-off. Your call.")
PROPOSAL = agent("I'd recommend streaming the rows through a server-side cursor in `load_rows` instead.")
UNDERTAKING = agent("Got it. I'll stream the rows through a server-side cursor in `load_rows`, then run the tests.")


@pytest.mark.parametrize(
    ("reply", "chosen"),
    [
        ("Going with option B: a staging table for each upload.", "a staging table for each upload"),
        ("I'll implement Option B by loading each upload into a table.", "load each upload into a table"),
        ("Good choice! Option B (a staging table) it is.", "a staging table"),
        ("## Option B — Staging table\n\nHere goes.", "Staging table"),
        ("Gut, Option B: eine Staging-Tabelle.", "eine Staging-Tabelle"),
    ],
)
def test_the_reply_names_an_option_that_is_out_of_sight(reply, chosen):
    (decision,) = shown(TASK, OUT_OF_SIGHT, "let's go with option B", agent(reply), score=0.8)
    assert decision.chosen == chosen
    assert [each.quote for each in decision.evidence] == ["let's go with option B"]


@pytest.mark.parametrize(
    ("answer", "reply"),
    [
        ("let's go with option B", "Do you mean option B: the staging table?"),
        ("let's go with option B", "I wouldn't take option B: a staging table is slow."),
        ("let's go with option B", "Option B: a staging table. Option A: a cursor."),
        ("let's go with option B", "Going with option A: a cursor over the rows."),
        ("let's go with option B", "Going with option B. Let me read the loader."),
        ("let's go with option B", "```\nOption B: a staging table\n```"),
        ("what is option B?", "Option B: a staging table."),
        ("not option B", "Dropping option B: the staging table."),
        ("B is too slow", "Option B: a staging table, is slow indeed."),
    ],
)
def test_it_names_nothing_that_the_person_did_not_pick(answer, reply):
    assert shown(TASK, OUT_OF_SIGHT, answer, agent(reply), score=0.9) == []


def test_options_in_sight_go_before_the_reply():
    (decision,) = shown(TASK, OPTIONS, "option 2", agent("Going with option 2: a database."), score=0.8)
    assert decision.chosen == "A sessions table"


def test_a_name_from_the_reply_is_never_suggested_for_memory():
    (decision,) = shown(TASK, OUT_OF_SIGHT, "let's go with option B", agent("Option B: Postgres."), score=0.8)
    assert (decision.chosen, decision.lasting) == ("Postgres", False)


@pytest.mark.parametrize(
    ("message", "answer", "reply", "chosen"),
    [
        (
            PROPOSAL,
            "ok, do that, and ignore the old branch",
            UNDERTAKING,
            "stream the rows through a server-side cursor in `load_rows`",
        ),
        (
            agent("It could sit in either module."),
            "move it to the loader package",
            agent("Moving the retry logic from `client.py` into the loader package."),
            "move the retry logic from `client.py` into the loader package",
        ),
    ],
)
def test_the_reply_spells_out_a_statement_that_is_unclear_alone(message, answer, reply, chosen):
    assert shown(TASK, message, answer, score=0.9) == []
    (decision,) = shown(TASK, message, answer, reply, score=0.9)
    assert (decision.question, decision.chosen) == (f"Should we {chosen}?", chosen)


@pytest.mark.parametrize(
    "reply",
    [
        "Let me look at how the loader package handles each retry today.",
        "I'll bump the changelog date and regenerate the translated manual.",
        "Which part? I'll move the retry logic from `client.py` into the loader package.",
        "Based on the loader package layout, the retry logic is fine where it is.",
    ],
)
def test_a_reply_that_does_something_else_spells_out_nothing(reply):
    message = agent("It could sit in either module.")
    assert shown(TASK, message, "move it to the loader package", agent(reply), score=0.9) == []


def test_the_agent_alone_decides_nothing():
    assert found(TASK, PROPOSAL, "hm, how long would that take?", UNDERTAKING, score=0.9) == []


def test_the_reply_is_the_context_of_a_choice_that_has_no_other():
    question = agent("Which one?\n1. Delete the test\n2. Record a fixture for it")
    reply = agent("I'll delete the flaky checkout test and its two helpers.")
    (decision,) = shown("look at the failure", question, "1", reply, score=0.8)
    assert decision.context == "I'll delete the flaky checkout test and its two helpers."
