"""Have the person's own language model read their turns, a page to a request."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from sayonce.agents.parts.model import Reply
from sayonce.history.workspace import Workspace
from sayonce.reading.base import Batch, Job, KnownRule, Reader, ReaderError, Unread
from sayonce.reading.consent import hosts_for
from sayonce.reading.llm.answer import SCHEMA, Answer, read_answer
from sayonce.reading.llm.checking import Readings
from sayonce.reading.llm.cited import Citable
from sayonce.reading.llm.clients import Client, agent_client, configured_client
from sayonce.reading.llm.excerpts import excerpts
from sayonce.reading.llm.pages import Page, deal
from sayonce.reading.llm.prompt import render_page
from sayonce.system.errors import UserError
from sayonce.text.redact import redact

# No host cuts a request short, so the instructions go with more turns, and a long memory can be shown whole.
_PAGES_IN_A_REQUEST, _REQUEST_BYTES = 2, 70_000
_BYTES_PER_TOKEN = 3  # nearer 4 for English; the rest allows for the answer


@dataclass(frozen=True, slots=True)
class ModelReader:
    name: str
    destination: str
    ask: Callable[[str, Mapping[str, Any] | None], Reply]  # for a prompt, and the schema of its answer
    overhead: int = 0  # the tokens that its host adds to each request

    def jobs(self, unread: Iterable[Unread], known: Sequence[KnownRule]) -> Iterator[Job]:
        for page in pages_of(unread):
            text = request_for(page, known)
            turns = [excerpt.turn for excerpt in page]
            yield Job(turns, partial(self._read, page, known, text), self.cost_of(text), text, known)

    def cost_of(self, text: str) -> int:
        return self.overhead + len(text.encode(errors="replace")) // _BYTES_PER_TOKEN

    def _read(self, page: Page, known: Sequence[KnownRule], text: str) -> Batch:
        return take_answer(page, known, *self.ask(text, SCHEMA))


def agents_model(workspace: Workspace, attended: bool, agent: str) -> Reader | None:
    clients = (
        agent_client(workspace.environment, workspace.config, host) for host in hosts_for(workspace.config, agent)
    )
    return next((_through(client) for client in clients if client and (attended or client.command.unattended)), None)


def configured_command(workspace: Workspace, attended: bool, agent: str) -> Reader:
    return _through(configured_client(workspace.environment, workspace.config))


def named_model(workspace: Workspace, host: str) -> Reader:
    if not (client := agent_client(workspace.environment, workspace.config, host)):
        raise UserError(f"--refine-with needs {host} on the PATH")
    return _through(client)


def _through(client: Client) -> ModelReader:
    name, vendor = redact(client.command.label), client.command.vendor
    destination = f"{vendor} through `{name}`" if vendor else f"`{name}`"
    return ModelReader(name, destination, client.ask, client.command.overhead)


def pages_of(unread: Iterable[Unread]) -> Iterator[Page]:
    return deal((excerpt for turns in unread for excerpt in excerpts(turns)), _PAGES_IN_A_REQUEST)


def request_for(page: Page, known: Sequence[KnownRule]) -> str:
    return render_page(page, known, "Reply with the JSON object and nothing else.", _REQUEST_BYTES) + "\n"


def take_answer(page: Page, known: Sequence[KnownRule], text: str, tokens: int | None = None) -> Batch:
    """A sound answer covers the whole page. Raises `ReaderError` for one that is about nothing on it."""
    answer = paid_answer(text, tokens)
    batch = Readings(Citable.on_page(page), known).take(answer, (excerpt.turn for excerpt in page))
    if batch.refused and all(reading.statements == () and not reading.decisions for reading in batch.readings):
        raise ReaderError("bad answer", f"its answer was refused: {batch.refused[0].reason}", tokens)
    return replace(batch, tokens=tokens)


def paid_answer(text: str, tokens: int | None) -> Answer:
    """Raises `ReaderError`, with what the request cost, where the reply holds none."""
    try:
        return read_answer(text)
    except UserError as error:
        raise ReaderError("bad answer", str(error), tokens) from error
