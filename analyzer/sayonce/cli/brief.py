"""`sayonce brief`."""

from typing import Any

import click

from sayonce.cli.documents import SCHEMA, Document, evidence_documents
from sayonce.cli.options import json_option, selection_options, synced
from sayonce.cli.output import print_json
from sayonce.cli.summary import say_where_it_looked
from sayonce.reading.llm.brief import Brief, latest_session, make_brief
from sayonce.reading.llm.candidates import TURN_ID, Candidate, Page
from sayonce.reading.llm.prompt import INSTRUCTIONS, render_page
from sayonce.text.terminal import counted


@click.command("brief")
@selection_options
@click.option("--latest", is_flag=True, help="Only the session that was active last.")
@click.option("--page", "number", type=click.IntRange(min=1), default=1, metavar="N", help="Print this page.")
@json_option
def command(latest: bool, number: int, as_json: bool, **options: Any) -> None:
    """Print the candidates that no language model has judged yet, with instructions for judging them.

    `sayonce propose` takes the answer. Sensitivity is high unless you set it, and a single session is given whole.
    """
    with synced(**options) as (workspace, selection):
        if latest:
            selection = latest_session(workspace, selection)
        brief = make_brief(workspace, selection, keep_pages=number > 1)
        page = next((page for page in brief.pages if page.number == number), None)
        if not brief.read.turns:
            say_where_it_looked(workspace, selection, to_stderr=as_json)
    if as_json:
        print_json(_document(brief, number, page))
    elif brief.read.turns:
        if page:
            click.echo(render_page(page))
        click.echo(_what_next(brief, number, page))


def _next_page(brief: Brief, number: int) -> int | None:
    return next((page.number for page in brief.pages if page.number > number), None)


def _what_next(brief: Brief, number: int, page: Page | None) -> str:
    if not brief.pages:
        return "Nothing is left to judge. `sayonce` lists the pending suggestions."
    others = sum(len(other.candidates) for other in brief.pages if other is not page)
    if page is None:
        return f"Page {number} has nothing left to judge. Leave out --page for the other {others:,}."
    line = f"Page {number} of {brief.last_page}: {counted(len(page.candidates), 'candidate')}."
    line += " Give the answer to `sayonce propose` on standard input."
    if others:
        line += f" Then run `sayonce brief` again, with no --page, for the other {others:,}."
    if following := _next_page(brief, number):
        line += f" To read on without answering, add `--page {following}`."
    return line


def _document(brief: Brief, number: int, page: Page | None) -> Document:
    memory = page.memory if page else ()
    return {
        "schema": SCHEMA,
        "page": number,
        "pages": brief.last_page,
        "next_page": _next_page(brief, number),
        "left": sum(len(each.candidates) for each in brief.pages),
        "project": page and page.project,
        "whole_session": bool(page and page.whole_session),
        "instructions": f"<sayonce-brief>\n{INSTRUCTIONS}\n</sayonce-brief>",
        "memory": [{"text": rule.text, "file": str(rule.file), "line": rule.line} for rule in memory],
        "candidates": [_candidate_document(candidate) for candidate in (page.candidates if page else ())],
    }


def _candidate_document(candidate: Candidate) -> Document:
    return {
        "id": candidate.id,
        "kind": "turn" if TURN_ID.fullmatch(candidate.id) else "suggestion",
        "draft": candidate.draft or None,
        "evidence": [
            evidence_documents([quote.turn.evidence(quote.typed)])[0]
            | {"agent_said": quote.said, "agent_did": quote.did, "answers_review": quote.answers_review}
            for quote in candidate.quotes
        ],
        "more": candidate.more,
    }
