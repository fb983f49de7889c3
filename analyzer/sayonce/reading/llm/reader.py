"""Have the person's own language model read their turns, a page to a request."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

from sayonce.reading.base import Batch, KnownRule, Unread
from sayonce.reading.llm.answer import read_answer
from sayonce.reading.llm.checking import Readings
from sayonce.reading.llm.cited import Citable
from sayonce.reading.llm.excerpts import excerpts
from sayonce.reading.llm.pages import Page, deal
from sayonce.reading.llm.prompt import render_page
from sayonce.system.errors import UserError

_REQUEST_BYTES = 60_000  # no host cuts a request short, so a long memory can be shown whole


@dataclass(frozen=True, slots=True)
class ModelReader:
    ask: Callable[[str], str]

    def read(self, unread: Iterable[Unread], known: Callable[[], Sequence[KnownRule]]) -> Iterator[Batch]:
        for page in pages_of(unread):
            rules = known()
            yield take_answer(page, rules, self.ask(request_for(page, rules)))


def pages_of(unread: Iterable[Unread]) -> Iterator[Page]:
    return deal(excerpt for turns in unread for excerpt in excerpts(turns))


def request_for(page: Page, known: Sequence[KnownRule]) -> str:
    return render_page(page, known, "Reply with the JSON object and nothing else.", _REQUEST_BYTES) + "\n"


def take_answer(page: Page, known: Sequence[KnownRule], text: str) -> Batch:
    """A sound answer covers the whole page. Raises `UserError` for one that is about nothing on it."""
    answer = read_answer(text)
    batch = Readings(Citable.on_page(page), known).take(answer, (excerpt.turn for excerpt in page))
    if batch.refused and all(reading.statements == () and not reading.decisions for reading in batch.readings):
        raise UserError(f"its answer was refused: {batch.refused[0].reason}")
    return batch
