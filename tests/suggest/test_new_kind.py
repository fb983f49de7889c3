"""A new kind of suggestion is one function and one line in the list."""

from conversations import PNPM
from sayonce.model.suggestions import Suggestion
from sayonce.suggest import SUGGESTERS


def thanks(project):
    first = min(project.statements, key=lambda statement: statement.key)
    yield Suggestion("", "Say thank you.", 0.9, (first.evidence,), ("thanks",), worded_by="sayonce")


def test_it_is_listed_written_undone_and_rejected_like_any_other(judge, monkeypatch):
    def own():
        return [item for item in judge.pending() if item["kind"] == "manners"]

    monkeypatch.setitem(SUGGESTERS, "manners", thanks)
    judge.say(PNPM)
    [found] = own()
    assert "Say thank you." in judge("analyze").out
    judge("accept", found["id"])
    assert "- Say thank you." in judge.read(found["target"]) and own() == []
    judge("undo")
    assert own() == [found]
    judge("reject", found["id"])
    assert own() == []
