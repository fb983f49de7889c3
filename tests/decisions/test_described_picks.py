"""Picks that describe their option, and give neither its label nor its name."""

import pytest

from conversations import agent
from deciding import shown

TASK = "the import is slow"
WAYS = agent(
    "There are three ways:\n"
    "1. **Batch the inserts** - the simplest, and one file changes\n"
    "2. **Load with COPY** - fastest, but not safe with triggers\n"
    "3. **Stage in a side table** - a proper fix, and safer\n"
    "Which do you prefer?"
)


def chosen(*steps):
    return [decision.chosen for decision in shown(TASK, *steps, score=0.9) if decision.alternatives]


@pytest.mark.parametrize(
    ("answer", "option"),
    [
        ("let's keep it simple for now", "Batch the inserts"),
        ("the easier one", "Batch the inserts"),
        ("go with the quick one", "Load with COPY"),
        ("do the proper fix", "Stage in a side table"),
        ("I prefer the safest option", "Stage in a side table"),
    ],
)
def test_an_option_is_picked_by_what_was_said_of_it(answer, option):
    assert chosen(WAYS, answer) == [option]


@pytest.mark.parametrize(
    "answer",
    ["not the simple one", "is there an easier one?", "do the cheap one", "add a simple progress bar", "it's simple"],
)
def test_other_uses_of_such_a_word_pick_nothing(answer):
    assert chosen(WAYS, answer) == []


def test_a_quality_of_two_options_picks_neither():
    offer = agent("Which do you prefer?\n1. **Cursor** - simple to add\n2. **Shards** - simple to run")
    assert chosen(offer, "the simple one") == []


def test_the_words_after_a_miscounted_bullet_name_the_option():
    offer = agent("Options:\n- Batch the row inserts\n- Drop the indexes first\n- Stage rows in a side table")
    assert chosen(offer, "let's try the second one, to stage rows in a side table") == ["Stage rows in a side table"]


def test_yes_to_an_option_that_was_laid_out_earlier():
    steps = (WAYS, "what would you do?", agent("The triggers matter here. Want me to apply option 3?"), "yes")
    assert chosen(*steps) == ["Stage in a side table"]


def test_a_side_remark_is_not_recorded_for_an_option_out_of_sight():
    answer = "write the notes up, keep them in the repo, and say that I'd go with option 6"
    assert shown(TASK, agent("Both have costs."), answer, score=0.9) == []
