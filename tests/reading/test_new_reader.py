"""A new reader is one module, which this one stands for, and one line in `READERS`."""

import sys
from functools import partial
from types import SimpleNamespace

from sayonce.model.readings import Reading, Statement, turn_id
from sayonce.reading.base import Batch, Job
from sayonce.reading.readers import READERS
from unattended import configure


class Shouts:
    name = destination = "shouts"

    def __init__(self):
        self.heard = []

    def jobs(self, unread, known):
        return (Job(each.turns, partial(self.read, each.turns)) for each in unread)

    def read(self, turns):
        self.heard += [turn.text for turn in turns]
        return Batch([Reading(turn.session, turn_id(turn.key), statements=self.rules(turn)) for turn in turns])

    def rules(self, turn):
        return (Statement(f"{turn.key}:0", turn.evidence(), turn.text.capitalize(), 0.9),) * turn.text.isupper()


def test_its_readings_count_and_no_turn_comes_twice(judge, monkeypatch):
    shouts = Shouts()
    monkeypatch.setitem(sys.modules, "shouts", SimpleNamespace(reader=lambda workspace, attended, agent: shouts))
    monkeypatch.setitem(READERS, "shouts", "shouts:reader")
    configure('reader = "shouts"')
    judge.say("From now on always use pnpm, never npm.")
    judge.say("BE BRIEF.")
    assert [item["text"] for item in judge.pending()] == [item["text"] for item in judge.pending()] == ["Be brief."]
    assert shouts.heard == ["BE BRIEF.", "From now on always use pnpm, never npm."]
