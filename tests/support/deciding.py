"""Run the decision finder on a made-up conversation."""

from conversations import agent, session
from sayonce.model.events import Event, EventKind
from sayonce.model.scores import TurnScores
from sayonce.reading.offline.choices.detect import find_decisions

REPLY = agent("Both would work.")
OPTIONS = agent(
    "There are three ways to keep the sessions:\n\n"
    "1. **Signed cookies** - nothing to run\n"
    "2. **A sessions table** - easy to revoke\n"
    "3. **Sticky routing** - no code changes\n\n"
    "Which do you prefer?"
)


def pick(question, chosen, *options, description=""):
    return Event(EventKind.PICK, 0, text=chosen, question=question, options=options, description=description)


def found(*steps, score=0.15, **details):
    """Every record. `score` is the model's for the last turn; the other turns get 0."""
    made = session(*steps, **details)
    return find_decisions(made, [TurnScores(decision=score * (turn is made.turns[-1])) for turn in made.turns])


def shown(*steps, **details):
    """The records that the default sensitivity shows."""
    return [decision for decision in found(*steps, **details) if decision.confidence != "low"]


def settled(*steps, **details):
    """The one record of a form that must not depend on the model: the same with a score of 0."""
    (decision,) = shown(*steps, **details)
    assert shown(*steps, score=0.0, **details) == [decision]
    return decision


def chatter(count):
    return [step for n in range(count) for step in (agent(f"Page {n} is done."), f"now fix the typo on page {n + 1}")]
