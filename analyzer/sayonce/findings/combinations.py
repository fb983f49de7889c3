"""Patterns that show within one session, in the order of its signals."""

import re
from collections.abc import Iterator, Sequence

from sayonce.findings import routines
from sayonce.findings.episodes import FRUSTRATION, REQUESTS, Moment, episodes_of, moments_of, paused
from sayonce.findings.intensity import INSISTENT, rising_stretch
from sayonce.findings.steps import steps_of, steps_said
from sayonce.model.events import Session
from sayonce.model.signals import Kind, Signal
from sayonce.model.topics import Pattern, PatternKind
from sayonce.text.terms import term_set

_REACH = 4  # turns from a complaint or a routine to the praise that answers it
_ESCALATION_TURNS = 3
_CALM_TURNS = 1  # allowed between two complaints of one escalation
_STUCK = (Kind.EXPLICIT_FRUSTRATION, Kind.REPETITION)
_RESTATING = ("repetition.again_first", "repetition.already_told", "repetition.i_said", "repetition.restated")
_PRAISES_ROUTINE = re.compile(r"\b(?:workflow|routine|process|order)\b", re.IGNORECASE)
_PROGRESS = re.compile(r"\b(?:closer|almost|nearly|better|progress|getting there|improved)\b", re.IGNORECASE)
_BROKEN = re.compile(
    r"\b(?:this|that|it|everything)(?:(?:['’]s| is) (?:\w+ )?(?:broken|wrong|a mess|not working)|"
    r" does(?:n['’]?t| not) work)(?: now| again| at all)?(?:[.,!\n]|$)",
    re.IGNORECASE,
)
_PLAIN_COMPLAINT = 0.5  # its intensity
_OPENING_LENGTH = 200
_KEEP_IT = "It learned this for one session only. Put the instruction in the memory file so that it lasts."


def session_patterns(session: Session, signals: Sequence[Sequence[Signal]]) -> list[Pattern]:
    """The patterns in one session, in the order in which they end. `signals` has one item for each turn."""
    moments = moments_of(session, signals)
    patterns = [*_reinforcements(moments), *_blocks(moments), *_routines(moments)]
    for episode in episodes_of(moments):
        patterns += filter(None, (_escalation(episode), _learning_curve(episode) or _de_escalation(episode)))
    return sorted(patterns, key=lambda pattern: pattern.evidence[-1].line)


def _reinforcements(moments: list[Moment]) -> Iterator[Pattern]:
    """Praise, and in that turn or the next a request for more of the same."""
    for index, praised in enumerate(moments):
        if not praised.pleased:
            continue
        extended = next((moment for moment in moments[index : index + 2] if Kind.CONTINUATION in moment.signals), None)
        if extended is None or extended.best(*FRUSTRATION) or paused(praised, extended):
            continue
        if extended is not praised and extended.pleased:
            continue  # that turn makes a pattern by itself
        evidence = dict.fromkeys((praised.cite(Kind.PRAISE), extended.cite(Kind.CONTINUATION)))
        yield Pattern(
            PatternKind.POSITIVE_REINFORCEMENT,
            "You praised a result and asked for more like it",
            "This approach worked. Point the agent to it as the model for similar work.",
            tuple(evidence),
            min(praised.signals[Kind.PRAISE].confidence, extended.signals[Kind.CONTINUATION].confidence),
        )


def _blocks(moments: list[Moment]) -> Iterator[Pattern]:
    """A complaint, and in that turn or the next a change of subject with no word of success."""
    for index, left in enumerate(moments):
        switch = left.signals.get(Kind.CONTEXT_SWITCH)
        if switch is None or left.best(Kind.PRAISE, Kind.ACCEPTANCE):
            continue
        stuck = next((moment for moment in moments[max(index - 1, 0) : index + 1] if moment.best(*_STUCK)), None)
        if stuck and (complaint := stuck.best(*_STUCK)):
            yield Pattern(
                PatternKind.BLOCKED_PROGRESS,
                "You turned to something else while a problem was unsolved",
                "Come back to the task that you left: the agent may lack a fact or a tool that it needs.",
                tuple(dict.fromkeys((stuck.cite(*_STUCK), left.cite(Kind.CONTEXT_SWITCH)))),
                min(complaint.confidence, switch.confidence),
            )


def _routines(moments: list[Moment]) -> Iterator[Pattern]:
    """Steps that the person laid out, the agent followed and the person then praised."""
    for index, praised in enumerate(moments):
        if not praised.pleased:
            continue
        done: list[str] = []
        for position in range(index - 1, max(index - _REACH, -1), -1):
            asked, answered = moments[position], moments[position + 1]
            done[:0] = ("edit" if step == "write" else step for call in answered.turn.calls for step in steps_of(call))
            sequence = asked.signals.get(Kind.SEQUENCE)
            steps = steps_said(asked.turn.text[sequence.start : sequence.end]) if sequence else []
            followed = _in_order(steps, done) or (not done and _PRAISES_ROUTINE.search(praised.turn.text))
            if len(steps) >= 2 and followed:
                yield Pattern(
                    PatternKind.WORKFLOW_OPTIMIZATION,
                    f"You asked for {' → '.join(steps)}, and praised the result",
                    routines.ADVICE,
                    (asked.cite(Kind.SEQUENCE), praised.cite(Kind.PRAISE)),
                    0.8 if _PRAISES_ROUTINE.search(praised.turn.text) else 0.6,
                )
                break
            if asked.pleased or asked.best(*FRUSTRATION):
                break


def _in_order(steps: list[str], done: list[str]) -> bool:
    remaining = iter(done)
    return all(step in remaining for step in steps)


def _escalation(episode: list[Moment]) -> Pattern | None:
    """Rising frustration that states no rule; with a rule, the rule's own statements show it."""
    streaks: list[list[Moment]] = []
    for moment in episode:
        if not moment.frustration:
            continue
        if not streaks or moment.turn.position - streaks[-1][-1].turn.position > _CALM_TURNS + 1:
            streaks.append([])
        streaks[-1].append(moment)
    for streak in reversed(streaks):
        rising = [
            streak[index] for index in rising_stretch([moment.frustration for moment in streak], _ESCALATION_TURNS)
        ]
        # A run of calm corrections is ordinary work.
        if sum(moment.best(*_STUCK) is not None for moment in rising) < 2 or rising[-1].frustration < INSISTENT:
            continue
        if 2 * sum(moment.best(*REQUESTS) is not None for moment in rising) < len(rising):
            return Pattern(
                PatternKind.ESCALATION,
                f"Frustration rose over {len(rising)} turns on one task",
                "More tries are unlikely to help. Start a fresh session with the goal and what has already failed.",
                tuple(moment.cite(*FRUSTRATION) for moment in rising),
                0.8 if Kind.EXPLICIT_FRUSTRATION in rising[-1].signals else 0.6,
                intensities=tuple(moment.frustration for moment in rising),
            )
    return None


def _learning_curve(episode: list[Moment]) -> Pattern | None:
    """An instruction that had to be repeated, and then praise."""
    praised = episode[-1]
    repeats = [moment for moment in episode[-_REACH:-1] if _restates(moment)]
    if not praised.pleased or not repeats:
        return None
    before = [moment for moment in episode if moment.turn.position < repeats[0].turn.position][-_REACH:]
    told = [moment for moment in before if moment.best(Kind.CORRECTION, *REQUESTS)][-1:]
    course = [*told, *repeats, praised]
    return Pattern(
        PatternKind.LEARNING_CURVE,
        "The agent got it right after you repeated yourself",
        routines.ADVICE if routines.is_routine(repeats[-1].cite(Kind.REPETITION).quote) else _KEEP_IT,
        tuple(moment.cite(Kind.PRAISE, Kind.REPETITION, Kind.CORRECTION, *REQUESTS) for moment in course),
        0.8 if told else 0.6,
        intensities=tuple(moment.frustration for moment in course),
    )


def _restates(moment: Moment) -> bool:
    """Whether the turn repeats an instruction, as opposed to a complaint such as "still broken"."""
    repetition = moment.signals.get(Kind.REPETITION)
    if repetition is None or not term_set(moment.turn.text[repetition.start : repetition.end]):
        return False
    requests = (moment.signals[kind] for kind in REQUESTS if kind in moment.signals)
    return repetition.cue in _RESTATING or any(request.start == repetition.start for request in requests)


def _de_escalation(episode: list[Moment]) -> Pattern | None:
    """A complaint, at least one calmer turn, and praise."""
    recent = episode[-_REACH:]
    if len(recent) < 3 or not recent[-1].pleased:
        return None
    levels = [moment.frustration or _opening_complaint(moment) for moment in recent]
    peak = levels.index(max(levels))
    course, levels = recent[peak:], levels[peak:]
    complained = course[0].best(*_STUCK) or _opening_complaint(course[0])
    if not complained or len(course) < 3 or levels != sorted(levels, reverse=True) or levels[-2] == levels[0]:
        return None
    if not all(_stays_on_it(moment, course[0]) for moment in course[1:-1]):
        return None
    return Pattern(
        PatternKind.DE_ESCALATION,
        "A problem that frustrated you ended in praise",
        "Look at what the agent did just before the praise: that is the approach that worked.",
        tuple(moment.cite(Kind.PRAISE, *FRUSTRATION) for moment in course),
        min(recent[-1].signals[Kind.PRAISE].confidence, 0.75),
        intensities=tuple(levels),
    )


def _stays_on_it(moment: Moment, complaint: Moment) -> bool:
    """Whether a turn is still about the complaint: it reports progress, shares its words or has few of its own."""
    text = moment.turn.text[:_OPENING_LENGTH]
    terms = term_set(text)
    shared = terms & term_set(complaint.turn.text[:_OPENING_LENGTH])
    return bool(_PROGRESS.search(text)) or len(terms) <= 2 or 3 * len(shared) >= len(terms)


def _opening_complaint(moment: Moment) -> float:
    """The intensity of an opening "this is broken": no signal against the agent, but a start to calm down from."""
    complains = not moment.turn.position and _BROKEN.search(moment.turn.text[:_OPENING_LENGTH])
    return _PLAIN_COMPLAINT if complains else 0.0
