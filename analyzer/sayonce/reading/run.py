"""Keep each session's analysis equal to its turns and their readings."""

from sayonce import __version__
from sayonce.history.workspace import Workspace
from sayonce.reading.installed import has_encoder
from sayonce.store.analyses import load_encodings, save_analysis, save_encodings
from sayonce.store.cache import cached
from sayonce.store.database import transaction
from sayonce.store.logs import load_session
from sayonce.store.readings import load_readings
from sayonce.store.sessions import stale_sessions
from sayonce.system.workers import largest_first, spread, workers_for

# Raise the number when the offline reader, or a pattern within a session, changes. Sessions are then analysed again.
ANALYSIS_VERSION = f"{__version__}/12"
TURNS_WORTH_A_PROCESS = 200  # each one has to load the cues and the model


def read_changed(workspace: Workspace, *, everywhere: bool = False) -> None:
    """Analyse the project's (or every) session that changed. Each is done whole: a turn can change an earlier one."""
    db = workspace.db
    # What was analysed without the encoder is analysed again once it is there, but not the other way round.
    version = ANALYSIS_VERSION if has_encoder() else f"{ANALYSIS_VERSION} plain"
    project = None if everywhere else str(workspace.project)
    stale = workspace.counting(stale_sessions(db, project, (version, ANALYSIS_VERSION)))
    if not stale:
        return
    # The cues and the model take longer to load than a run with nothing new takes in all.
    from sayonce.reading.combine import analyse_session
    from sayonce.reading.offline.encoder.network import weights_id

    rows, weights = largest_first(stale, lambda row: row.turns), weights_id()
    work = (
        (load_session(db, row.id), load_readings(db, row.name), load_encodings(db, row.id, weights)) for row in rows
    )
    total, done = sum(row.turns for row in rows), 0
    analysed = spread(analyse_session, work, workers_for(total, TURNS_WORTH_A_PROCESS))
    for row, (analysis, encodings) in zip(rows, analysed, strict=True):
        with transaction(db):
            save_analysis(db, row, version, analysis)
            save_encodings(db, row.id, weights, encodings)
        done += row.turns
        workspace.progress("Scoring turns", done, total)


def rule_vector(workspace: Workspace, rule: str) -> bytes:
    """What a written rule is about, comparable with a statement's vector; empty where there is no encoder."""
    if not has_encoder():
        return b""

    def embed(text: str) -> bytes:
        from sayonce.reading.offline.reader import embed

        return embed(text)

    return cached(workspace.db, f"vectors {ANALYSIS_VERSION}", [rule], bytes, embed)[rule]


def warm_up() -> None:
    """Load the offline reader, which takes longer than a watched turn should wait."""
    from sayonce.model.build import build_session
    from sayonce.model.events import Event, EventKind
    from sayonce.reading.combine import analyse_session

    turn = Event(EventKind.HUMAN, 1, text="No, always run the tests first.")  # not a plain turn
    analyse_session((build_session("", "", "", [turn]), {}, {}))
