"""The same score makes a decision of one exchange and none of another."""

from typing import get_args

import pytest

from conversations import agent, session
from deciding import shown
from sayonce.reading.offline.choices.confidence import features
from sayonce.reading.offline.choices.detect import DecisionLog
from sayonce.reading.offline.choices.lexicon import data
from sayonce.reading.offline.choices.shapes.choice import Shape

TASK = "the import is slow"
RIVALS = "Which approach do you prefer?\n1. Stream the rows\n2. Load the file into a staging table"
SERVICES = "Would you like me to:\n1. Stream the rows?\n2. Load the file into a staging table?"


@pytest.mark.parametrize(
    ("choice", "no_choice", "answer"),
    [
        (RIVALS, SERVICES, "stream the rows"),
        (RIVALS, "What shall we tackle next?\n1. Stream the rows\n2. Run the benchmark", "1"),
        (
            "Should we stream the rows, or stage the file?",
            "Want me to stream the rows, or would you like to review the diff first?",
            "yes, stream the rows",
        ),
    ],
)
def test_an_offer_of_service_is_no_choice(choice, no_choice, answer):
    assert [each.chosen.lower() for each in shown(TASK, agent(choice), answer, score=0.15)] == ["stream the rows"]
    assert shown(TASK, agent(no_choice), answer, score=0.15) == []


def test_every_clue_has_a_weight():
    names = set(get_args(Shape))
    for message in (RIVALS, SERVICES, "I recommend streaming. Want me to stream the rows, or wait?", ""):
        for answer in ("1 and 2", "let's just keep the rows", "can you stream the rows?", "streaming is fine"):
            weighed = DecisionLog(session("why is it slow?", agent(message), answer), None).weighed
            names.update(name for choices in weighed.values() for choice in choices for name in features(choice, 0.5))
    assert len(names) > 25
    assert names <= data("weights")["weights"].keys()
