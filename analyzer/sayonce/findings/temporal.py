"""How the mentions of one rule develop over time, within and across sessions and agents."""

from collections.abc import Sequence
from itertools import pairwise

from sayonce.findings.intensity import rising_stretch
from sayonce.model.signals import MEDIUM, Kind
from sayonce.model.topics import Mention, Pattern, PatternKind, Topic
from sayonce.system.config import Config

_DAY = 86400
_NIGHT = 6 * 3600
_COMPLAINTS = (Kind.REPETITION, Kind.CORRECTION, Kind.EXPLICIT_FRUSTRATION)
_INSISTENT = 0.7  # the intensity of "again"
_SOON = 3  # turns
_SUBJECT_LENGTH = 70


def topic_patterns(topic: Topic, config: Config) -> list[Pattern]:
    mentions = _one_per_turn([mention for mention in topic.mentions if not mention.one_off])
    if len(mentions) < 2 or not any(map(_states_rule, mentions)):
        return []
    found = (_persistent_violation(mentions), _escalation(mentions, config), _cyclical(mentions, config))
    return [pattern for pattern in found if pattern]


def _states_rule(mention: Mention) -> bool:
    """Complaints such as "still failing" recur too, but there is nothing in them to write down."""
    return bool(mention.wording) and (mention.asks or mention.standing >= MEDIUM)


def _one_per_turn(mentions: Sequence[Mention]) -> list[Mention]:
    turns: dict[str, Mention] = {}
    for mention in mentions:
        turns.setdefault(mention.evidence.turn or mention.key, mention)
    return list(turns.values())


def _persistent_violation(mentions: list[Mention]) -> Pattern | None:
    """A ban, and later complaints that it had to be said again."""
    ban = next(
        (mention for mention in mentions if Kind.PROHIBITION in mention.kinds or mention.directive.unwanted), None
    )
    if ban is None:
        return None
    since = mentions[mentions.index(ban) :]
    later = [mention for before, mention in pairwise(since) if _complains(mention, before)]
    # "This, not that" bans in passing, so one repeat of it is not yet persistence.
    needed = 1 if Kind.PROHIBITION in ban.kinds else 2
    if len(later) < needed or not any(Kind.REPETITION in mention.kinds for mention in later):
        return None
    return _pattern(
        PatternKind.PERSISTENT_VIOLATION,
        f"had to be repeated {'once' if len(later) == 1 else f'{len(later)} times'} after you ruled it out",
        "Put this rule in the memory file. If it is already there, enforce it with `sayonce guard`.",
        [ban, *later],
        0.88 if len(later) > 1 else 0.6,
    )


def _complains(mention: Mention, before: Mention) -> bool:
    """A turn can complain of one thing and restate another, so the complaint must be insistent or come soon."""
    same_session = mention.evidence.session == before.evidence.session
    soon = same_session and mention.position - before.position <= _SOON
    return not set(mention.kinds).isdisjoint(_COMPLAINTS) and (soon or mention.intensity >= _INSISTENT)


def _escalation(mentions: list[Mention], config: Config) -> Pattern | None:
    stretch = rising_stretch([mention.intensity for mention in mentions], config.escalation_mentions)
    if not stretch:
        return None
    rising = mentions[stretch.start : stretch.stop]
    return _pattern(
        PatternKind.ESCALATION,
        f"was said {len(rising)} times, more strongly as it went on",
        "This matters to you and is not sticking: make it the first rule that you add to the memory file.",
        rising,
        0.88 if rising[-1].intensity >= _INSISTENT else 0.6,
    )


def _cyclical(mentions: list[Mention], config: Config) -> Pattern | None:
    sessions = len({mention.evidence.session for mention in mentions})
    days = _count_days([mention.evidence.time for mention in mentions if mention.evidence.time is not None])
    if sessions < config.cyclical_sessions or days < config.cyclical_days:
        return None
    agents = sorted({mention.evidence.agent for mention in mentions})
    span = f" on {days} days" if days > 1 else ""
    across = f", with {' and '.join(agents)}" if len(agents) > 1 else ""
    complained = any(set(mention.kinds) & set(_COMPLAINTS) for mention in mentions[1:])
    return _pattern(
        PatternKind.CYCLICAL,
        f"came up in {sessions} sessions{span}{across}",
        "New sessions start without this rule. Add it to the memory file, or word it more firmly if it is there.",
        mentions,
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
    kind: PatternKind, course: str, recommendation: str, mentions: list[Mention], confidence: float
) -> Pattern:
    clearest = max(mentions, key=lambda mention: (bool(mention.wording), mention.standing))
    subject = " ".join((clearest.wording or clearest.evidence.quote).split()).rstrip(".")
    if len(subject) > _SUBJECT_LENGTH:
        subject = subject[: _SUBJECT_LENGTH - 1].rstrip() + "…"
    return Pattern(
        kind,
        f'"{subject}" {course}',
        recommendation,
        tuple(mention.evidence for mention in mentions),
        confidence,
        tuple(mention.key for mention in mentions),
        tuple(mention.intensity for mention in mentions),
    )
