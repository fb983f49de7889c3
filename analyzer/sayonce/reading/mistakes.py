"""The mistakes that agents make again and again in a project."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from sayonce.history.workspace import Workspace
from sayonce.model.mistakes import Cause, Lesson, Mistake
from sayonce.store.checks import analysis_ids
from sayonce.store.logs import load_session
from sayonce.store.mistakes import has_worked, load_mistakes, save_mistakes
from sayonce.store.sessions import SessionRow

LEAST_SESSIONS = 2
_BY_PLACE = ("folder", "drift", "quoting")  # these commands do work, when they are written with care


def recurring_mistakes(workspace: Workspace, sessions: Sequence[SessionRow]) -> list[Lesson]:
    """Those made in several sessions, unless the very same words have worked since. `sessions` come oldest first."""
    made = _mistakes(workspace, sessions)
    groups: defaultdict[tuple[Cause, str], list[Mistake]] = defaultdict(list)
    last: dict[tuple[Cause, str], int] = {}
    for number, row in enumerate(sessions):
        for mistake in made[row.id]:
            groups[mistake.cause, mistake.subject].append(mistake)
            last[mistake.cause, mistake.subject] = number
    lessons = (Lesson(*key, _agreed_fix(group), tuple(group)) for key, group in groups.items())
    return [
        lesson
        for lesson in lessons
        if lesson.sessions >= LEAST_SESSIONS
        and (
            lesson.cause in _BY_PLACE
            or not has_worked(
                workspace.db, (row.id for row in sessions[last[lesson.cause, lesson.subject] :]), lesson.subject
            )
        )
    ]


def _mistakes(workspace: Workspace, sessions: Sequence[SessionRow]) -> dict[int, list[Mistake]]:
    db = workspace.db
    made = load_mistakes(db, (row.id for row in sessions))
    if new := [row.id for row in sessions if row.id not in made]:
        from sayonce.findings.mistakes import find_mistakes  # with the shell parser, which a usual run does not load

        analyses = analysis_ids(db, new)
        for done, id in enumerate(new, 1):
            made[id], worked = find_mistakes(load_session(db, id))
            save_mistakes(db, analyses.get(id, 0), made[id], worked)
            workspace.progress("Reading failed commands", done, len(new))
    return made


def _agreed_fix(mistakes: Sequence[Mistake]) -> str:
    """The next success is often not the fix. It takes most of the votes, and two unless it only adds to the subject."""
    votes = Counter(fix for _, fix in dict.fromkeys((one.evidence.session, one.fix) for one in mistakes) if fix)
    for fix, count in votes.most_common(1):
        adds = mistakes[0].cause != "subcommand" and mistakes[0].subject.split()[-1] in fix
        if (count > 1 or adds) and (2 * count > votes.total() or adds):
            return fix
    return ""
