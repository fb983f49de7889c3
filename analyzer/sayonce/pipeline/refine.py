"""Have a language model judge a brief, page by page."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sayonce.pipeline.propose import Outcome, propose
from sayonce.pipeline.workspace import Workspace
from sayonce.refine.answer import Answer, Refusal, read_answer
from sayonce.refine.candidates import TURN_ID, Page
from sayonce.refine.clients import Client, conversation
from sayonce.refine.prompt import render_page


def prompt_for(page: Page) -> str:
    return f"{render_page(page, with_paths=False)}\nReply with the JSON object and nothing else.\n"


def refine(workspace: Workspace, pages: Sequence[Page], client: Client) -> Iterator[Outcome]:
    """Each page's outcome. A page with no usable answer raises `UserError`, and changes nothing."""
    with conversation(client, workspace.environment, workspace.config.refine_timeout) as model:
        for page in pages:
            answer = _about(page, read_answer(model.ask(prompt_for(page))))
            yield propose(workspace.at(page.project), answer, pin=True)


def _about(page: Page, answer: Answer) -> Answer:
    """Only what was shown can be dismissed. Unscored turns that a sound answer passes over are not sent again."""
    shown = [candidate.id for candidate in page.candidates]
    strays = [Refusal(id, "no candidate on the page has this id") for id in answer.dismiss if id not in shown]
    cited = {place.line for rule in answer.rules for place in rule.evidence}
    passed_over = [
        candidate.id
        for candidate in page.candidates
        if TURN_ID.fullmatch(candidate.id) and candidate.quotes[0].turn.line not in cited and not answer.refused
    ]
    dismiss = [id for id in shown if id in answer.dismiss or id in passed_over]
    return replace(answer, dismiss=dismiss, refused=answer.refused + strays)
