"""How the statements of one rule develop over time, within and across sessions and agents."""

from collections.abc import Sequence
from itertools import pairwise

from sayonce.findings import routines
from sayonce.findings.intensity import INSISTENT, rising_stretch
from sayonce.model.readings import Statement
from sayonce.model.signals import MEDIUM, Kind
from sayonce.model.topics import Pattern, PatternKind
from sayonce.system.config import Config
from sayonce.text.terminal import one_line

_DAY = 86400
_NIGHT = 6 * 3600
_COMPLAINTS = frozenset((Kind.REPETITION, Kind.CORRECTION, Kind.EXPLICIT_FRUSTRATION))
_SOON = 3  # turns
_SUBJECT_LENGTH = 70


def topic_patterns(told: Sequence[Statement], config: Config) -> tuple[Pattern, ...]:
    """`told` has the statements of one rule, one for each turn, oldest first."""
    statements = [statement for statement in told if not statement.one_off]
    if len(statements) < 2 or not any(map(_states_rule, statements)):
        return ()
    found = (_persistent_violation(statements), _escalation(statements, config), _cyclical(statements, config))
    return tuple(filter(None, found))


def _states_rule(statement: Statement) -> bool:
    """Complaints such as "still failing" recur too, but there is nothing in them to write down."""
    return bool(statement.wording) and (statement.asks or statement.standing >= MEDIUM)


def _persistent_violation(statements: list[Statement]) -> Pattern | None:
    """A ban, and later complaints that it had to be said again."""
    ban = next(
        (statement for statement in statements if Kind.PROHIBITION in statement.kinds or statement.directive.unwanted),
        None,
    )
    if ban is None:
        return None
    since = statements[statements.index(ban) :]
    later = [statement for before, statement in pairwise(since) if _complains(statement, before)]
    # "This, not that" bans in passing, so one repeat of it is not yet persistence.
    needed = 1 if Kind.PROHIBITION in ban.kinds else 2
    if len(later) < needed or not any(Kind.REPETITION in statement.kinds for statement in later):
        return None
    return _pattern(
        PatternKind.PERSISTENT_VIOLATION,
        f"had to be repeated {'once' if len(later) == 1 else f'{len(later)} times'} after you ruled it out",
        "Put this rule in the memory file. If it is already there, enforce it with `sayonce guard`.",
        [ban, *later],
        0.88 if len(later) > 1 else 0.6,
    )


def _complains(statement: Statement, before: Statement) -> bool:
    """A turn can complain of one thing and restate another, so the complaint must be insistent or come soon."""
    same_session = statement.evidence.session == before.evidence.session
    soon = same_session and statement.position - before.position <= _SOON
    return not _COMPLAINTS.isdisjoint(statement.kinds) and (soon or statement.intensity >= INSISTENT)


def _escalation(statements: list[Statement], config: Config) -> Pattern | None:
    stretch = rising_stretch([statement.intensity for statement in statements], config.escalation_mentions)
    if not stretch:
        return None
    rising = statements[stretch.start : stretch.stop]
    return _pattern(
        PatternKind.ESCALATION,
        f"was said {len(rising)} times, more strongly as it went on",
        "This matters to you and is not sticking: make it the first rule that you add to the memory file.",
        rising,
        0.88 if rising[-1].intensity >= INSISTENT else 0.6,
    )


def _cyclical(statements: list[Statement], config: Config) -> Pattern | None:
    sessions = len({statement.evidence.session for statement in statements})
    days = _count_days([statement.evidence.time for statement in statements if statement.evidence.time is not None])
    if sessions < config.cyclical_sessions or days < config.cyclical_days:
        return None
    agents = sorted({statement.evidence.agent for statement in statements})
    span = f" on {days} days" if days > 1 else ""
    across = f", with {' and '.join(agents)}" if len(agents) > 1 else ""
    complained = any(_COMPLAINTS.intersection(statement.kinds) for statement in statements[1:])
    return _pattern(
        PatternKind.CYCLICAL,
        f"came up in {sessions} sessions{span}{across}",
        "New sessions start without this rule. Add it to the memory file, or word it more firmly if it is there.",
        statements,
        0.88 if complained else 0.65,
    )


def _count_days(times: list[float]) -> int:
    """Days in UTC, at least one. Work that runs past midnight stays in the day on which it began."""
    if not times:
        return 1
    times = sorted(times)
    days, first = 1, times[0]
    for time in times:
        if time // _DAY != first // _DAY and time - first >= _NIGHT:
            days, first = days + 1, time
    return days


def _pattern(
    kind: PatternKind, course: str, recommendation: str, statements: list[Statement], confidence: float
) -> Pattern:
    clearest = max(statements, key=lambda statement: (bool(statement.wording), statement.standing))
    subject = " ".join((clearest.wording or clearest.evidence.quote).split()).rstrip(".")
    # What recurs without a complaint, and never sounds like a rule, is an order that the person likes to give.
    complained = any(_COMPLAINTS.intersection(statement.kinds) for statement in statements)
    is_order = routines.are_routine(statements) or not (complained or clearest.standing >= MEDIUM)
    return Pattern(
        kind,
        f'"{one_line(subject, _SUBJECT_LENGTH)}" {course}',
        routines.ADVICE if is_order else recommendation,
        tuple(statement.evidence for statement in statements),
        confidence,
        tuple(statement.key for statement in statements),
        tuple(statement.intensity for statement in statements),
    )
