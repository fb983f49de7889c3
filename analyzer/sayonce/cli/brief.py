"""`sayonce brief`."""

from typing import Any

import click

from sayonce.analysis import totals
from sayonce.cli.documents import SCHEMA, Document, evidence_documents
from sayonce.cli.options import json_option, selection_options, synced
from sayonce.cli.output import print_json
from sayonce.cli.summary import say_where_it_looked
from sayonce.memory.rules import read_rules
from sayonce.model.readings import turn_id
from sayonce.reading.llm.brief import Brief, latest_session, make_brief, render_brief
from sayonce.reading.llm.excerpts import Excerpt
from sayonce.reading.llm.prompt import INSTRUCTIONS, rule_id
from sayonce.reading.unread import known_rules
from sayonce.text.redact import mask_emails
from sayonce.text.terminal import counted


@click.command("brief")
@selection_options
@click.option("--latest", is_flag=True, help="Only the session that was active last.")
@click.option("--page", "number", type=click.IntRange(min=1), default=1, metavar="N", help="Print this page.")
@json_option
def command(latest: bool, number: int, as_json: bool, **options: Any) -> None:
    """Print the turns that no language model has read yet, with instructions for reading them.

    `sayonce propose` takes the answer.
    """
    with synced(**options) as (workspace, selection):
        if latest:
            selection = latest_session(workspace, selection)
        brief, read = make_brief(workspace, selection, keep_pages=number > 1), totals(workspace, selection)
        if not read.turns:
            say_where_it_looked(workspace, selection, to_stderr=as_json)
        if as_json:
            print_json(_document(brief, number) | {"whole_session": read.sessions == 1 and number in brief.pages})
        elif read.turns:
            if number in brief.pages:
                click.echo(render_brief(*brief.pages[number], with_paths=bool(selection.paths)))
            click.echo(_what_next(brief, number))


def _next_page(brief: Brief, number: int) -> int | None:
    return next((other for other in brief.pages if other > number), None)


def _what_next(brief: Brief, number: int) -> str:
    if not brief.pages:
        return "Nothing is left to read. `sayonce` lists the pending suggestions."
    others = sum(len(page) for other, (_, page) in brief.pages.items() if other != number)
    if number not in brief.pages:
        return f"Page {number} has nothing left to read. Leave out --page for the other {others:,}."
    line = f"Page {number} of {brief.last_page}: {counted(len(brief.pages[number][1]), 'turn')}."
    line += " Give the answer to `sayonce propose` on standard input."
    if others:
        line += f" Then run `sayonce brief` again, with no --page, for the other {others:,}."
    if following := _next_page(brief, number):
        line += f" To read on without answering, add `--page {following}`."
    return line


def _document(brief: Brief, number: int) -> Document:
    project, page = brief.pages.get(number, (None, []))
    memory = read_rules(project.environment, project.project) if project else []
    known = known_rules(project) if project else []
    return {
        "schema": SCHEMA,
        "page": number,
        "pages": brief.last_page,
        "next_page": _next_page(brief, number),
        "left": sum(len(each) for _, each in brief.pages.values()),
        "project": project and str(project.project),
        "instructions": f"<sayonce-brief>\n{INSTRUCTIONS}\n</sayonce-brief>",
        "memory": [{"text": mask_emails(rule.text), "file": str(rule.file), "line": rule.line} for rule in memory],
        "known": [{"id": rule_id(rule.text), "text": mask_emails(rule.text), "state": rule.state} for rule in known],
        "candidates": list(map(_candidate_document, page)),
    }


def _candidate_document(shown: Excerpt) -> Document:
    [evidence] = evidence_documents([shown.turn.evidence(shown.typed)])
    evidence |= {"agent_said": shown.said, "agent_did": shown.did, "answers_review": shown.answers_review}
    evidence |= {"agent_noted": shown.wrote, "earlier_turn": shown.earlier}
    return {"id": turn_id(shown.turn.key), "kind": "turn", "draft": None, "evidence": [evidence], "more": 0}
