"""A reader needs only to turn unread turns into readings."""

from sayonce.history.workspace import Selection, open_workspace
from sayonce.model.readings import Reading, Statement, turn_id
from sayonce.reading.base import Batch
from sayonce.reading.unread import read_with


class Shouts:
    def read(self, unread, known):
        for each in unread:
            yield Batch([Reading(turn.session, turn_id(turn.key), statements=self.rules(turn)) for turn in each.turns])

    def rules(self, turn):
        return (Statement(f"{turn.key}:0", turn.evidence(), turn.text.capitalize(), 0.9),) * turn.text.isupper()


def test_its_readings_count_and_no_turn_comes_twice(judge):
    judge.say("From now on always use pnpm, never npm.")
    judge.say("BE BRIEF.")
    judge.pending()
    with open_workspace(judge.project) as workspace:
        assert [len(list(read_with(workspace, Selection(), Shouts()))) for _ in range(2)] == [2, 0]
    assert [item["text"] for item in judge.pending()] == ["Be brief."]
