"""`sayonce propose`."""

import sys
from collections.abc import Iterable
from pathlib import Path

import click

from sayonce.cli.documents import Document, suggestion_document
from sayonce.cli.options import json_option, project_option, synced
from sayonce.cli.output import paragraph, print_json, warn
from sayonce.reading.llm.answer import MOST_BYTES, SHAPE, Refusal, read_answer
from sayonce.reading.llm.citations import read_cited_logs
from sayonce.reading.llm.propose import Outcome, propose, require_lasting_store
from sayonce.system.errors import UserError
from sayonce.text.redact import redact
from sayonce.text.terminal import counted, one_line


@click.command("propose")
@project_option
@json_option
def command(project: Path | None, as_json: bool) -> int:
    """Take a language model's answer to `sayonce brief` on standard input. Its rules become pending suggestions.

    \b
    {"rules": [{"text": "…", "evidence": [{"source": "…", "line": 12}]}],
     "dismiss": ["a1b2c3"]}

    The valid rules are kept and the refused ones named; the exit status is then 1.
    """
    if sys.stdin is None or sys.stdin.isatty():
        raise UserError(f"propose reads its answer from a pipe or a file: {SHAPE}")
    answer = read_answer(sys.stdin.buffer.read(MOST_BYTES + 1))
    with synced(project=project) as (workspace, _):
        require_lasting_store(workspace)
        sources = (place.source for rule in answer.rules for place in rule.evidence)
        read_cited_logs(workspace, sources, pin=project is not None)
        outcome = propose(workspace, answer, pin=project is not None)
    if as_json:
        print_json(_document(outcome))
    else:
        _print(outcome)
    for refusal in outcome.refused:
        warn(f"refused {describe(refusal)}")
    return 1 if outcome.refused else 0


def describe(refusal: Refusal) -> str:
    return f"“{_safe(refusal.subject, 80)}”: {_safe(refusal.reason, 500)}"


def _safe(text: str, limit: int) -> str:
    return one_line(redact(text[:5000]), limit)


def _print(outcome: Outcome) -> None:
    for suggestion in outcome.proposed:
        click.echo(paragraph(suggestion.text, f"Proposed {suggestion.id}: ", "  "))
    for skipped in outcome.skipped:
        click.echo(paragraph(describe(skipped), "Skipped ", "  "))
    click.echo(f"{counted(len(outcome.proposed), 'rule')} proposed, {len(outcome.dismissed):,} dismissed.")
    if outcome.proposed:
        click.echo("Nothing is written until the person approves: `sayonce review`, or `sayonce accept ID`.")


def _document(outcome: Outcome) -> Document:
    return {
        "proposed": [suggestion_document(suggestion) for suggestion in outcome.proposed],
        "dismissed": outcome.dismissed,
        "skipped": _refusals(outcome.skipped),
        "refused": _refusals(outcome.refused),
    }


def _refusals(refusals: Iterable[Refusal]) -> list[Document]:
    return [{"text": _safe(item.subject, 500), "reason": _safe(item.reason, 500)} for item in refusals]
