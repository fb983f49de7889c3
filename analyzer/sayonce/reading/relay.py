"""Reading in two steps, for a host that asks its own model: `hand_out` a request, then `hand_in` what came of it."""

from dataclasses import dataclass
from typing import NoReturn

from sayonce.history.workspace import Selection, Workspace
from sayonce.reading.base import Batch, KnownRule, Reader, ReaderError, Unread
from sayonce.reading.consent import agreed_reader, hosts_for
from sayonce.reading.llm.excerpts import excerpts
from sayonce.reading.llm.reader import ModelReader, take_answer
from sayonce.reading.run import read_changed
from sayonce.reading.sending import OverBudget, Sender, settle
from sayonce.store import codec
from sayonce.store.logs import load_session
from sayonce.store.snapshot import is_read_only
from sayonce.system.errors import UserError


@dataclass(frozen=True, slots=True)
class Handout:
    prompt: str
    ticket: str  # to come back with the answer


@dataclass(frozen=True, slots=True)
class _Ticket:
    request: int
    turns: list[tuple[str, str]]  # session and key
    known: list[KnownRule]


def hand_out(workspace: Workspace, selection: Selection, host: str, *, batched: bool = False) -> Handout | None:
    """The next request for the model of the agent named `host`, after a `sync`.

    None if there is nothing to send now: no consent, turns or budget, or a pause after a failure.
    """
    if agreed_reader(workspace) != "agent" or is_read_only(workspace.environment.state_folder):
        return None
    model = ModelReader(f"{host}'s model", "", _cannot_ask)

    def readers(agent: str) -> Reader | None:
        return model if host in hosts_for(workspace.config, agent) else None

    try:
        claim = Sender(workspace, selection, readers, batched=batched).claim_next()
    except OverBudget:
        return None
    if claim is None:
        return None
    ticket = _Ticket(claim.id, [(turn.session, turn.key) for turn in claim.job.turns], list(claim.job.known))
    return Handout(claim.job.text, codec.encode(ticket).decode())


def hand_in(workspace: Workspace, ticket: str, answer: str | ReaderError, tokens: int | None = None) -> Batch:
    """Keep the model's answer, or note how it failed. Raises the `ReaderError`, once that is in the ledger."""
    try:
        held = codec.decode(ticket, _Ticket)
    except ValueError as error:
        raise UserError(f"that is no ticket of a request: {error}") from error

    def take() -> Batch:
        if isinstance(answer, ReaderError):
            raise answer
        page = [excerpt for unread in _turns_of(workspace, held) for excerpt in excerpts(unread)]
        return take_answer(page, held.known, answer, tokens)

    batch = settle(workspace, held.request, take)
    read_changed(workspace)
    return batch


def _turns_of(workspace: Workspace, ticket: _Ticket) -> list[Unread]:
    """Those that have not been forgotten since."""
    wanted, rows, found = set(ticket.turns), workspace.sessions(), []
    for name in dict.fromkeys(name for name, _ in ticket.turns):
        for session in (load_session(workspace.db, row.id) for row in reversed(rows) if row.name == name):
            turns = [turn for turn in session.turns if (name, turn.key) in wanted]
            wanted -= {(name, turn.key) for turn in turns}
            found.append(Unread(session, turns))
    return found


def _cannot_ask(prompt: str, schema: object) -> NoReturn:
    raise UserError("only the host can ask its model")
