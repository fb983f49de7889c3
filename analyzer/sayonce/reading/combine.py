"""Settle which reading of each turn counts. From here on, nothing depends on the reader."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from sayonce.findings.combinations import session_patterns
from sayonce.findings.directives import parse_directive
from sayonce.findings.toolchains import session_chains
from sayonce.model.decisions import Decision
from sayonce.model.events import Session, Turn
from sayonce.model.readings import Reading, Statement, turn_id
from sayonce.model.signals import MEDIUM, Family, Signal
from sayonce.model.topics import SessionAnalysis
from sayonce.reading.offline.reader import Encodings, read_session, score_turns
from sayonce.reading.offline.signals.language import is_covered

_ASKING = (Family.REQUEST, Family.FRUSTRATION)


def analyse_session(work: tuple[Session, Mapping[str, Reading], Encodings]) -> tuple[SessionAnalysis, Encodings]:
    """`work` is a session, its kept readings by turn id, and the encodings that its last analysis returned."""
    session, kept, known = work
    scored, encodings = score_turns(session, known)
    return combine(session, read_session(session, scored), kept), encodings


def combine(session: Session, offline: Sequence[Reading], kept: Mapping[str, Reading]) -> SessionAnalysis:
    """A part that a better reader answered for is that reader's; the rest is the offline reader's."""
    guesses = {reading.turn: reading for reading in offline}
    signals, decisions = [], list(guesses[""].decisions or ())
    statements: list[Statement] = []
    for turn in session.turns:
        reading = guess = guesses[turn_id(turn.key)]
        if better := kept.get(guess.turn):
            reading = better.over(guess)
        signals.append(reading.signals or ())
        statements += (_filled_in(item, turn, signals[-1], guess) for item in reading.statements or ())
        decisions += (_cited_anew(item, turn) for item in reading.decisions or ())
    decisions.sort(key=lambda decision: decision.evidence[-1].line)
    unread = [turn for turn in session.turns if turn_id(turn.key) not in kept]
    uncovered = sum(not is_covered(turn.text) for turn in unread)
    patterns, chains = session_patterns(session, signals), session_chains(session)
    return SessionAnalysis(signals, statements, decisions, patterns, chains, len(unread), uncovered)


def _cited_anew(decision: Decision, turn: Turn) -> Decision:
    """The log may have moved since the turn was read."""
    *before, settled = decision.evidence
    return replace(decision, evidence=(*before, turn.evidence(settled.quote)))


def _filled_in(statement: Statement, turn: Turn, signals: Sequence[Signal], guess: Reading) -> Statement:
    quote = statement.evidence.quote
    alike = (item.vector for item in guess.statements or () if quote in item.evidence.quote)
    return replace(
        statement,
        evidence=turn.evidence(quote),
        vector=statement.vector or next(alike, b""),  # by which other tellings find it, until they are read too
        directive=parse_directive(statement.wording) if statement.worded_by == "llm" else statement.directive,
        position=turn.position,
        kinds=tuple(signal.kind for signal in signals if signal.confidence >= MEDIUM),
        intensity=max((signal.intensity for signal in signals if signal.kind.family in _ASKING), default=0.0),
    )
