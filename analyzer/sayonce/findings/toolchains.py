"""Sequences of tools that an agent runs again and again."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise

from sayonce.findings.steps import steps_of
from sayonce.model.events import Event, EventKind, Evidence, Session, Tool
from sayonce.model.topics import Chain, Pattern, PatternKind, Steps

_LONGEST = 4
_KEPT_PER_SESSION = 16
_REPORTED = 3
_CITED = 3
_QUOTE_LENGTH = 100
_LOOK, _CHANGE, _CHECK, _SHIP = range(4)
_STAGES = {
    **dict.fromkeys(("search", "read", "web"), _LOOK),
    **dict.fromkeys(("edit", "write"), _CHANGE),
    **dict.fromkeys(("format", "lint", "type check", "build", "test", "validate", "run"), _CHECK),
    **dict.fromkeys(("commit", "push", "pull request"), _SHIP),
}
# Every agent looks before it edits; how it checks and ships is what tells of a project.
_WEIGHTS = {_LOOK: 0.25, _CHANGE: 1.0, _CHECK: 2.0, _SHIP: 2.0}


def session_chains(session: Session) -> list[Chain]:
    """The session's most telling chains, each with one piece of evidence. One run counts: others may follow."""
    counts: Counter[Steps] = Counter()
    first_end: dict[Steps, Event] = {}
    for run in _runs(session.events):
        for chain, last in _chains_in(run).items():
            counts[chain] += 1
            first_end.setdefault(chain, last)
    kept = _ranked(counts)[:_KEPT_PER_SESSION]
    return [_chain(steps, counts[steps], first_end[steps]) for steps in kept]


def chain_patterns(chains: Iterable[tuple[str, str, str, Chain]]) -> list[Pattern]:
    """The few most telling chains of a project. Each comes after its session's source, id and agent."""
    runs: defaultdict[Steps, list[tuple[str, str, str, Chain]]] = defaultdict(list)
    for run in chains:
        runs[run[-1].steps].append(run)
    counts = Counter({steps: sum(run[-1].count for run in found) for steps, found in runs.items()})
    patterns = []
    for steps in _worth_showing(counts):
        cited = [Evidence(source, one.line, one.quote, id, agent, one.time) for source, id, agent, one in runs[steps]]
        count, sessions = counts[steps], len({item.session for item in cited})
        patterns.append(
            Pattern(
                PatternKind.TOOL_CHAIN,
                f"{' → '.join(steps)}, {count} times{f' in {sessions} sessions' if sessions > 1 else ''}",
                "If the steps are always the same, one script would save the agent calls.",
                tuple(sorted(cited, key=lambda item: (item.time or 0, item.source, item.line))[-_CITED:]),
                0.85 if count >= 5 else 0.65 if count >= 3 else 0.35,
            )
        )
    return patterns


def _worth_showing(counts: Counter[Steps]) -> list[Steps]:
    chosen: list[Steps] = []
    shown: set[frozenset[str]] = set()
    repeated = [steps for steps in _ranked(counts) if counts[steps] >= 2]
    for steps in [steps for steps in repeated if _is_telling(steps)] or repeated[:1]:
        # A chain that shares a link with one already shown would only say it again.
        links = set(map(frozenset, pairwise(steps)))
        if shown.isdisjoint(links):
            shown |= links
            chosen.append(steps)
    return chosen[:_REPORTED]


def _is_telling(steps: Steps) -> bool:
    return _STAGES[steps[-1]] >= _CHECK or steps == ("search", "read")


def _runs(events: Iterable[Event]) -> Iterator[list[tuple[str, Event]]]:
    """Stretches of steps that move forward: look, change, check, ship. A step that is repeated counts once."""
    run: list[tuple[str, Event]] = []
    answered = False
    for event in events:
        # A turn ends the run only if the agent had finished: after an interruption the chain may resume.
        if event.kind in (EventKind.HUMAN, EventKind.COMMAND) and answered:
            yield run
            run = []
        answered = event.kind is EventKind.AGENT
        for step in steps_of(event):
            if run and _STAGES[step] < _STAGES[run[-1][0]]:
                yield run
                run = []
            if not run or step != run[-1][0]:
                run.append((step, event))
    yield run


def _chains_in(run: list[tuple[str, Event]]) -> dict[Steps, Event]:
    """Each chain in one run, with the call that ends it."""
    names = tuple(step for step, _ in run)
    spans = ((end - size, end) for end in range(len(run), 1, -1) for size in range(2, min(end, _LONGEST) + 1))
    return {names[start:end]: run[end - 1][1] for start, end in spans if len(set(names[start:end])) == end - start}


def _ranked(counts: Counter[Steps]) -> list[Steps]:
    def interest(steps: Steps) -> float:
        return float(counts[steps] ** 0.5 * sum(_WEIGHTS[_STAGES[step]] for step in steps))

    return sorted(counts, key=lambda steps: (-interest(steps), steps))


def _chain(steps: Steps, count: int, call: Event) -> Chain:
    words = call.text if call.tool is Tool.SHELL or not call.paths else f"{call.tool} {call.paths[0]}"
    return Chain(steps, count, call.line, words.strip().partition("\n")[0][:_QUOTE_LENGTH], call.time)
