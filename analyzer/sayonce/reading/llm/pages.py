"""Deal candidates out to pages that a host will show whole."""

from collections.abc import Mapping, Sequence

from sayonce.reading.llm.candidates import Candidate
from sayonce.reading.llm.prompt import render_candidate

# With the instructions, the memory and the logs' paths, a page stays under the 30,000 characters of a command's
# output that Claude Code passes on.
PAGE_BYTES = 20_000


def lay_out(projects: Sequence[Sequence[Candidate]], earlier: Mapping[str, int]) -> dict[str, int]:
    """Each candidate's page. Those in `earlier` stay where they are, and no page has two projects' candidates."""
    pages = dict(earlier)
    page = max(pages.values(), default=0)
    for candidates in projects:
        room, sources = 0, set[str]()
        for candidate in candidates:
            if candidate.id in pages:
                continue
            if _size(candidate, sources) > room:
                page, room, sources = page + 1, PAGE_BYTES, set()
            pages[candidate.id] = page
            room -= _size(candidate, sources)
            sources.update(quote.turn.source for quote in candidate.quotes)
    return pages


def _size(candidate: Candidate, listed: set[str]) -> int:
    paths = {quote.turn.source for quote in candidate.quotes} - listed
    return len("".join([render_candidate(candidate, set()), *paths]).encode(errors="replace")) + 15 * len(paths)
