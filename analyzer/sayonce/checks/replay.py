"""Run a check over a session."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from sayonce.checks.asked import agrees_to, asks_for, goes_on, waives
from sayonce.checks.check import Check
from sayonce.checks.orders import Step
from sayonce.checks.outcome import Breach
from sayonce.checks.place import Place
from sayonce.model.checks import Replay
from sayonce.model.events import Event, EventKind, Session, Tool, Via

MAX_QUOTE = 300


@dataclass(frozen=True, slots=True)
class _Request:
    typed: str
    proposal: str  # what the agent had said just before


class _Call(NamedTuple):
    """A command or a use of a file that was carried out, with how many requests came before it and before its turn."""

    event: Event
    asked: int
    asked_earlier: int
    hidden: bool  # more may have been asked than is known: what a slash command stands for is no typed turn


def replay(check: Check, session: Session, root: str = "") -> Replay:
    """`root` is the project's folder. A session that ran elsewhere, as in a worktree, is rooted where it ran."""
    return replay_each([check], session, root)[0]


def replay_each(checks: Iterable[Check], session: Session, root: str = "") -> list[Replay]:
    """Like `replay` for each check, but the session is gone through once."""
    place = Place(root if root and f"{session.cwd}/".startswith(f"{root}/") else session.cwd, session.cwd)
    calls, requests = _calls_and_requests(session.events)
    return [_replay(check, session, place, calls, requests) for check in checks]


def _replay(check: Check, session: Session, place: Place, calls: list[_Call], requests: list[_Request]) -> Replay:
    violations, excused, occasions = [], [], []
    steps: list[Step] = []
    written: set[str] = set()
    for call, asked, asked_earlier, hidden in calls:
        outcome, steps = check.judge(call, place, steps)
        if not outcome:
            continue
        if isinstance(outcome, Breach):
            if outcome.quote in written:
                continue  # a later edit that only carries the same line along
            if outcome.is_code:
                written.add(outcome.quote)
            evidence = session.evidence(call, _shorten(outcome.quote, outcome.where))
            standing = requests[0 if check.unless_asked else asked_earlier : asked]
            if outcome.harmless or (check.unless_asked and hidden) or any(_allows(one, outcome) for one in standing):
                excused.append(evidence)
                continue
            violations.append(evidence)
        occasions.append(call.time)
    return Replay(tuple(violations), tuple(excused), tuple(occasions))


def _calls_and_requests(events: list[Event]) -> tuple[list[_Call], list[_Request]]:
    undone = _not_carried_out(events)
    calls: list[_Call] = []
    requests: list[_Request] = []
    proposal, acted, hidden, asked_earlier = "", False, True, 0
    spoke_at: int | None = None  # the line of the event before, if that was the agent's prose
    for index, event in enumerate(events):
        # The agent goes on after a message of its own, with room for a slash command's two records between.
        hidden = hidden or (spoke_at is not None and event.line - spoke_at > 2)
        spoke_at = None
        if event.kind is EventKind.CALL:
            acted = True
            if index not in undone and (event.paths or event.tool is Tool.SHELL):
                calls.append(_Call(event, len(requests), asked_earlier, hidden))
        elif event.kind is EventKind.AGENT:
            proposal, acted, spoke_at = event.text, True, event.line
        elif event.kind is EventKind.PICK:
            requests.append(_Request(f"yes, {event.text}", event.question))
        elif event.kind is EventKind.COMMAND:
            requests.append(_Request(re.sub(r"[\W_]+", " ", event.text), ""))  # /commit-and-push asks for both
            hidden = True
        elif event.kind is EventKind.HUMAN:
            if acted and event.via in (Via.PROMPT, Via.COMMAND) and not goes_on(event.text):
                asked_earlier = len(requests)
            requests.append(_Request(event.text, event.question or proposal))
            acted, hidden = False, event.via is Via.COMMAND or (hidden and event.via is not Via.PROMPT)
    return calls, requests


def _not_carried_out(events: list[Event]) -> set[int]:
    """The positions of refused calls and of failed edits and deletions. A command that failed did run."""
    undone: set[int] = set()
    calls: dict[str, list[int]] = {}
    for index, event in enumerate(events):
        if event.kind is EventKind.CALL:
            # A call that does several things is recorded as "id", "id#1" and so on.
            id, is_part, _ = event.native_id.partition("#")
            calls[id] = calls[""] = [*calls.get(id, ()), index] if is_part else [index]
        elif event.kind is EventKind.DENIAL:
            undone.update(calls.get(event.native_id, ()))
        elif event.kind is EventKind.FAILURE:
            failed = calls.get(event.native_id, ())
            undone.update(call for call in failed if events[call].tool is not Tool.SHELL or events[call].paths)
    return undone


def _allows(request: _Request, breach: Breach) -> bool:
    if breach.omission:
        return waives(request.typed, breach.names)
    return asks_for(request.typed, breach.names) or agrees_to(request.typed, request.proposal, breach.names)


def _shorten(quote: str, where: str) -> str:
    """Cut a long script down to the part that broke the rule, early enough to show in one line."""
    found = max(quote.find(where), 0)
    start = 0 if found < 80 else found - 40
    return "…" * (start > 0) + quote[start : start + MAX_QUOTE] + "…" * (start + MAX_QUOTE < len(quote))
