"""Deal turns out to pages, each of which is one request, or one command's output that a host shows whole."""

from collections.abc import Iterable, Iterator

from sayonce.reading.llm.excerpts import Excerpt
from sayonce.reading.llm.prompt import render_turns

Page = list[Excerpt]
# With the instructions and the known rules, a page stays under the 30,000 characters of a command's output that
# Claude Code passes on.
PAGE_BYTES = 19_000
_DISMISSAL_BYTES = 26  # what names a session's turns in the answer


def deal(turns: Iterable[Excerpt], pages_in_one: int = 1) -> Iterator[Page]:
    page: Page = []
    size = 0
    for excerpt in turns:
        heading, lines = render_turns([excerpt]).encode(errors="replace").split(b"\n", 1)
        if page and size + len(lines) > pages_in_one * PAGE_BYTES:
            yield page
            page, size = [], 0
        opens = not page or page[-1].turn.session != excerpt.turn.session
        size += len(lines) + 1 + opens * (len(heading) + _DISMISSAL_BYTES)
        page.append(excerpt)
    if page:
        yield page
