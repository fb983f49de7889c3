"""Find the signals in a session's turns, from cues and context."""

from collections.abc import Sequence

from sayonce.model.events import Turn
from sayonce.model.signals import TURN_KINDS, Signal
from sayonce.reading.offline.signals.context import Context
from sayonce.reading.offline.signals.disambiguate import disambiguate
from sayonce.reading.offline.signals.history import History
from sayonce.reading.offline.signals.steps import find_sequence, find_transition
from sayonce.reading.offline.signals.subject import find_switch
from sayonce.reading.offline.signals.wording import score_cues


def find_signals(turns: Sequence[Turn]) -> list[list[Signal]]:
    """For each turn of one session, at most one signal of each kind. A turn's signals depend on no later turn."""
    history = History()
    return [_classify(Context(turn), history) for turn in turns]


def _classify(context: Context, history: History) -> list[Signal]:
    signals = score_cues(context)
    inferred = (
        find_sequence(context),
        find_transition(context),
        history.find_repetition(context, signals),
        find_switch(context, list(history.turns)),
    )
    for signal in filter(None, inferred):
        if signal.kind not in signals or signal.confidence > signals[signal.kind].confidence:
            signals[signal.kind] = signal
    disambiguate(signals, context, history)
    history.record(context, signals)
    return [signals[kind] for kind in TURN_KINDS if kind in signals]
