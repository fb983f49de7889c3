"""Have a language model judge a brief, page by page."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sayonce.history.workspace import Workspace
from sayonce.reading.llm.answer import Answer, Refusal, read_answer
from sayonce.reading.llm.candidates import TURN_ID, Page
from sayonce.reading.llm.citations import StoredTurns
from sayonce.reading.llm.clients import Client
from sayonce.reading.llm.prompt import render_page
from sayonce.reading.llm.propose import Outcome, propose
from sayonce.store.briefs import dismiss_turn
from sayonce.store.database import transaction


def prompt_for(page: Page) -> str:
    return f"{render_page(page, with_paths=False)}\nReply with the JSON object and nothing else.\n"


def refine(workspace: Workspace, pages: Sequence[Page], client: Client) -> Iterator[Outcome]:
    """Each page's outcome. A page with no usable answer raises `UserError`, and changes nothing."""
    for page in pages:
        answer = _about(page, read_answer(client.ask(prompt_for(page)).text.encode(errors="replace")))
        outcome = propose(workspace.at(page.project), answer, pin=True)
        if not outcome.refused:
            _dismiss_passed_over(workspace.at(page.project), page)
        yield outcome


def _about(page: Page, answer: Answer) -> Answer:
    """Only what was shown can be dismissed."""
    shown = {candidate.id for candidate in page.candidates}
    strays = [Refusal(id, "no candidate on the page has this id") for id in answer.dismiss if id not in shown]
    return replace(answer, dismiss=[id for id in answer.dismiss if id in shown], refused=answer.refused + strays)


def _dismiss_passed_over(workspace: Workspace, page: Page) -> None:
    """A turn that a sound answer says nothing of has been read all the same, and is not worth sending again."""
    turns = [candidate.id for candidate in page.candidates if TURN_ID.fullmatch(candidate.id)]
    with transaction(workspace.db):
        for id, row in StoredTurns(workspace).sessions_of(set(turns)).items():
            dismiss_turn(workspace.db, id, row.id)
