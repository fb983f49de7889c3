"""Run a check over a session."""

import re
from collections.abc import Iterable, Iterator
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
    """A command or a use of a file, with how many requests came before it and before its turn."""

    event: Event
    asked: int
    asked_earlier: int
    hidden: bool  # more may have been asked than is known: what a slash command stands for is no typed turn
    refused: bool
    place: Place = Place()
    rewrites: bool = False  # it writes a file that was there, whose old lines the log does not show


def replay(check: Check, session: Session, root: str = "") -> Replay:
    """`root` is the project's folder. A session that ran elsewhere, as in a worktree, is rooted where it ran."""
    return replay_each([check], session, root)[0]


def replay_each(checks: Iterable[Check], session: Session, root: str = "") -> list[Replay]:
    """Like `replay` for each check, but the session is gone through once."""
    place = Place(root if root and f"{session.cwd}/".startswith(f"{root}/") else session.cwd, session.cwd)
    calls, requests = _calls_and_requests(session.events)
    calls = list(_placed(calls, place, session.events))
    return [_replay(check, session, calls, requests) for check in checks]


def _replay(check: Check, session: Session, calls: list[_Call], requests: list[_Request]) -> Replay:
    violations, excused, refusals, occasions = [], [], [], []
    steps: list[Step] = []
    written: set[str] = set()
    for call, asked, asked_earlier, hidden, refused, place, rewrites in calls:
        outcome, after = check.judge(call, place, steps)
        if refused:
            if isinstance(outcome, Breach):
                refusals.append(session.evidence(call, _shorten(outcome.quote, outcome.where)))
            continue
        steps = after
        if not outcome:
            continue
        if isinstance(outcome, Breach):
            if outcome.is_code and (rewrites or outcome.quote in written):
                continue  # it may only carry the line along
            if outcome.is_code:
                written.add(outcome.quote)
            evidence = session.evidence(call, _shorten(outcome.quote, outcome.where))
            standing = requests[0 if check.unless_asked else asked_earlier : asked]
            if outcome.harmless or (check.unless_asked and hidden) or any(_allows(one, outcome) for one in standing):
                excused.append(evidence)
                continue
            violations.append(evidence)
        occasions.append(call.time)
    return Replay(tuple(violations), tuple(excused), tuple(occasions), tuple(refusals))


def _placed(calls: list[_Call], start: Place, events: list[Event]) -> Iterator[_Call]:
    """Each call with its folder and branch. The log's word on the branch holds until a checkout outdates it."""
    failed = {event.native_id for event in events if event.kind is EventKind.FAILURE}
    logged = branch = ""
    known: set[str] = set()  # the files that the session has read or edited
    for call in calls:
        event = call.event
        if event.branch != logged:
            logged, branch = event.branch, "" if event.branch == "HEAD" else event.branch
        is_here = not event.folder or start.shares_checkout(event.folder)
        place = Place(start.root, event.folder or start.cwd, branch if is_here else "", exact=bool(event.folder))
        paths = set(map(place.locate, event.paths))
        yield call._replace(place=place, rewrites=event.tool is Tool.WRITE and not known.isdisjoint(paths))
        if call.refused:
            continue
        if event.tool is not Tool.WRITE:
            known |= paths
        if event.tool is Tool.SHELL and is_here and (after := place.branch_after(event.text)) != branch:
            branch = "" if event.native_id.partition("#")[0] in failed else after


def _calls_and_requests(events: list[Event]) -> tuple[list[_Call], list[_Request]]:
    refused, failed = _not_carried_out(events)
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
            if index not in failed and (event.paths or event.tool is Tool.SHELL):
                calls.append(_Call(event, len(requests), asked_earlier, hidden, index in refused))
        elif event.kind is EventKind.AGENT:
            proposal, acted, spoke_at = event.text, True, event.line
        elif event.kind is EventKind.INTERRUPT:
            acted = False  # what is typed next steers the same request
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


def _not_carried_out(events: list[Event]) -> tuple[set[int], set[int]]:
    """The positions of refused calls, and of failed edits and deletions. A command that failed did run."""
    refused: set[int] = set()
    undone: set[int] = set()
    calls: dict[str, list[int]] = {}
    for index, event in enumerate(events):
        if event.kind is EventKind.CALL:
            # A call that does several things is recorded as "id", "id#1" and so on.
            id, is_part, _ = event.native_id.partition("#")
            calls[id] = calls[""] = [*calls.get(id, ()), index] if is_part else [index]
            calls[event.native_id] = [index]  # a script's later command can be refused alone
        elif event.kind is EventKind.DENIAL:
            refused.update(calls.get(event.native_id, ()))
        elif event.kind is EventKind.FAILURE:
            failed = calls.get(event.native_id, ())
            undone.update(call for call in failed if events[call].tool is not Tool.SHELL or events[call].paths)
    return refused, undone


def _allows(request: _Request, breach: Breach) -> bool:
    if breach.omission:
        return waives(request.typed, breach.names)
    return asks_for(request.typed, breach.names) or agrees_to(request.typed, request.proposal, breach.names)


def _shorten(quote: str, where: str) -> str:
    """Cut a long script down to the part that broke the rule, early enough to show in one line."""
    found = max(quote.find(where), 0)
    start = 0 if found < 80 else found - 40
    return "…" * (start > 0) + quote[start : start + MAX_QUOTE] + "…" * (start + MAX_QUOTE < len(quote))
