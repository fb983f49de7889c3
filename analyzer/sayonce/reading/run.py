"""Analyse sessions whole: a later turn can change the meaning of an earlier one."""

from collections.abc import Sequence

from sayonce.findings.combinations import session_patterns
from sayonce.findings.toolchains import session_chains
from sayonce.history.workspace import Workspace
from sayonce.model.analysis import SessionAnalysis
from sayonce.model.events import Session
from sayonce.reading.dialogue import review_answers
from sayonce.reading.offline.choices.detect import find_decisions
from sayonce.reading.offline.encoder.calibration import calibration
from sayonce.reading.offline.session import classify, read_session
from sayonce.reading.offline.signals.language import is_covered
from sayonce.store.derived import SessionRow, load_encodings, save_analysis
from sayonce.store.logs import load_session
from sayonce.system.version import ANALYSIS_VERSION
from sayonce.system.workers import spread, workers_for

TURNS_WORTH_A_PROCESS = 200  # each one has to load the cues and the model


def derive(workspace: Workspace, rows: Sequence[SessionRow]) -> None:
    db = workspace.db
    total, done = sum(row.turns for row in rows), 0
    work = ((load_session(db, row.id), _known_encodings(workspace, row)) for row in rows)
    for row, analysis in zip(rows, spread(_analyse, work, workers_for(total, TURNS_WORTH_A_PROCESS)), strict=True):
        save_analysis(db, row, ANALYSIS_VERSION, analysis)
        done += row.turns
        workspace.progress("Scoring turns", done, total)


def _known_encodings(workspace: Workspace, row: SessionRow) -> dict[str, str]:
    return load_encodings(workspace.db, row.id) if row.version == ANALYSIS_VERSION else {}


def _analyse(work: tuple[Session, dict[str, str]]) -> SessionAnalysis:
    return analyse_session(*work)


def analyse_session(session: Session, known: dict[str, str]) -> SessionAnalysis:
    readings, encodings = read_session(session, known)
    classified = classify(readings, calibration())
    # What the person says about suggestions must not become evidence for more of them.
    answers = review_answers(session)
    return SessionAnalysis(
        signals=classified.signals,
        mentions=[mention for mention in classified.mentions if mention.evidence.turn not in answers],
        patterns=session_patterns(session, classified.signals),
        chains=session_chains(session),
        decisions=find_decisions(session, classified.scores),
        uncovered=sum(not is_covered(turn.text) for turn in session.turns),
        encodings=encodings,
    )
