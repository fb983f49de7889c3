"""Settle the readings that depend on each other, or on how the session has gone."""

import re
from dataclasses import replace

from sayonce.model.signals import HIGH, MEDIUM, Family, Kind, Signal
from sayonce.reading.offline.signals.context import Context
from sayonce.reading.offline.signals.history import History
from sayonce.reading.offline.signals.wording import Signals, moved

_RESIGNED_AFTER = 2  # corrections
_LUKEWARM = ("praise.lukewarm", "acceptance.resigned")
_APPROVALS = ("acceptance.approval", "acceptance.approval_but", "acceptance.resigned")
_EXTENDS = ("continuation.same_for", "continuation.apply_elsewhere", "continuation.as_well")
_EXPERIMENT = re.compile(
    r"\b(?:to compare|for comparison|a/b|(?:tested|tried|compared) both|to see (?:if|whether)|benchmark)"
)
_EXPLAINED = re.compile(r"\b(?:because|since|it (?:broke|breaks|fails|made|was|is|doesn'?t)|that broke|too \w+)\b")
_PARTIAL = re.compile(r"\b(?:only|just the|but keep|except|part of|partially)\b")
_HEDGED = re.compile(r"\b(?:unless|except|if|where possible|when possible|probably)\b")
_SHIPS = re.compile(r"\b(?:merge|ship|commit|push|deploy|release|clos(?:e|ing))\b")
_HABIT = re.compile(r"(?:i|the \w+|our \w+|ci|it) (?:always|usually|normally) \w+ [^,;]*\b(?:before|after|then)\b")


def disambiguate(signals: Signals, context: Context, history: History) -> None:
    _weigh_lukewarm(signals, history)
    _weigh_approval(signals, context)
    _weigh_reversion(signals, context)
    _weigh_request(signals, context)
    _weigh_continuation(signals, context, history)
    _apply_precedence(signals, history)


def _clear(signals: Signals, *kinds: Kind) -> bool:
    return any(kind in signals and signals[kind].confidence >= MEDIUM for kind in kinds)


def _cap(signals: Signals, kind: Kind, limit: float, reason: str) -> None:
    if kind in signals and signals[kind].confidence > limit:
        signals[kind] = moved(signals[kind], limit, reason)


def _words(signal: Signal, context: Context) -> str:
    return context.folded[signal.start : signal.end]


def _weigh_lukewarm(signals: Signals, history: History) -> None:
    """Bare acceptance is mild success at the first or second attempt, and resignation after that."""
    if history.corrections < _RESIGNED_AFTER:
        return
    for signal in [signal for signal in signals.values() if signal.cue in _LUKEWARM]:
        del signals[signal.kind]
        reasons = (*signal.reasons, f"it follows {history.corrections} corrections")
        signals.setdefault(Kind.EXPLICIT_FRUSTRATION, replace(signal, kind=Kind.EXPLICIT_FRUSTRATION, reasons=reasons))


def _weigh_approval(signals: Signals, context: Context) -> None:
    """A complaint cancels praise; approval together with an order to ship is high."""
    praise, complaint = signals.get(Kind.PRAISE), signals.get(Kind.EXPLICIT_FRUSTRATION)
    if complaint and complaint.confidence >= MEDIUM:
        if praise and complaint.start >= praise.start:
            del signals[Kind.PRAISE]
        _cap(signals, Kind.ACCEPTANCE, 0.35, "it comes with a complaint, so it may be sarcasm")
    elif _clear(signals, Kind.ACCEPTANCE):
        acceptance = signals[Kind.ACCEPTANCE]
        approves = acceptance.cue in _APPROVALS or _clear(signals, Kind.PRAISE)
        if approves and _SHIPS.search(context.folded):
            signals[Kind.ACCEPTANCE] = moved(acceptance, 0.88, "approval and an order to ship")
        else:
            _cap(signals, Kind.ACCEPTANCE, HIGH - 0.01, "approval or an order to ship, but not both")


def _weigh_reversion(signals: Signals, context: Context) -> None:
    if Kind.REVERSION not in signals:
        return
    words = _words(signals[Kind.REVERSION], context)
    if _EXPERIMENT.search(context.folded):
        _cap(signals, Kind.REVERSION, 0.35, "it is part of an experiment")
    elif _PARTIAL.search(words):
        _cap(signals, Kind.REVERSION, 0.65, "only a part is undone")
    elif _EXPLAINED.search(words):
        _cap(signals, Kind.REVERSION, 0.72, "a reason is given")


def _weigh_request(signals: Signals, context: Context) -> None:
    """A proviso softens a ban, a habit described is no order, and a taste is no requirement."""
    if (ban := signals.get(Kind.PROHIBITION)) and _HEDGED.search(_words(ban, context)):
        _cap(signals, Kind.PROHIBITION, 0.72, "the ban has a proviso")
    preference, requirement = signals.get(Kind.PREFERENCE), signals.get(Kind.REQUIREMENT)
    same_words = preference and requirement and preference.start == requirement.start
    if same_words and _clear(signals, Kind.PREFERENCE) and signals[Kind.REQUIREMENT].confidence < HIGH:
        _cap(signals, Kind.REQUIREMENT, 0.4, "it is put as a taste")
    if context.sentences and _HABIT.match(context.sentence(0)) and not _clear(signals, Kind.SEQUENCE):
        start, end = context.sentences[0]
        signals[Kind.SEQUENCE] = Signal(
            Kind.SEQUENCE, 0.5, 0.2, start, end, "sequence.habit", ("A routine, described",)
        )


def _weigh_continuation(signals: Signals, context: Context, history: History) -> None:
    """Work can be continued only if it went well."""
    continuation = signals.get(Kind.CONTINUATION)
    if continuation is None:
        return
    complaints = (Kind.CORRECTION, Kind.REPETITION, Kind.EXPLICIT_FRUSTRATION, Kind.REVERSION)
    approvals = (Kind.PRAISE, Kind.ACCEPTANCE)
    is_rule = continuation.confidence < MEDIUM and _clear(signals, Kind.CONDITIONAL, Kind.PROHIBITION)
    if is_rule or _clear(signals, *complaints):
        del signals[Kind.CONTINUATION]
    elif _clear(signals, *approvals) or (_clear(history.previous, Kind.PRAISE) and continuation.cue in _EXTENDS):
        if continuation.confidence >= MEDIUM:
            signals[Kind.CONTINUATION] = moved(continuation, 0.82, "the work so far was approved")
    elif context.failed:
        _cap(signals, Kind.CONTINUATION, 0.3, "the agent's last tool call had failed")
        if continuation.cue in _EXTENDS:
            reasons = (*continuation.reasons, "the work that it extends had failed")
            signals.setdefault(
                Kind.CORRECTION, replace(continuation, kind=Kind.CORRECTION, confidence=0.4, reasons=reasons)
            )
    elif _clear(history.previous, *complaints):
        _cap(signals, Kind.CONTINUATION, 0.45, "the turn before was a complaint")


def _apply_precedence(signals: Signals, history: History) -> None:
    """Of the readings of "now…": correction, then transition, then continuation, then a switch."""
    correction, transition = signals.get(Kind.CORRECTION), signals.get(Kind.STAGE_TRANSITION)
    if correction and transition and correction.start == transition.start and _clear(signals, Kind.CORRECTION):
        _cap(signals, Kind.STAGE_TRANSITION, 0.4, "it corrects the agent")
    if _clear(signals, Kind.STAGE_TRANSITION):
        _cap(signals, Kind.CONTINUATION, 0.4, "it opens a new stage")
    switch = signals.get(Kind.CONTEXT_SWITCH)
    if switch is None:
        return
    unannounced = switch.cue == "context_switch.new_subject" or switch.confidence < MEDIUM
    others = [kind for kind in signals if kind.family is not Family.REQUEST and kind is not Kind.CONTEXT_SWITCH]
    if _clear(signals, Kind.STAGE_TRANSITION) or (unannounced and _clear(signals, *others)):
        del signals[Kind.CONTEXT_SWITCH]
    elif unannounced and _clear(history.previous, Kind.ACCEPTANCE, Kind.PRAISE):
        _cap(signals, Kind.CONTEXT_SWITCH, 0.3, "the task before was finished")
