"""`sayonce explain`."""

from pathlib import Path

import click

from sayonce.analysis import find_suggestion
from sayonce.cli.documents import Document, evidence_documents, signal_document, suggestion_document
from sayonce.cli.options import json_option, project_option, synced
from sayonce.cli.output import day, paragraph, print_json, short_path
from sayonce.cli.summary import print_suggestion
from sayonce.model.events import Evidence
from sayonce.reading.turns import ScoredTurn, cited_turns
from sayonce.text.terminal import one_line

_CONTEXT_LENGTH = 240


@click.command("explain")
@click.argument("id")
@project_option
@json_option
def command(id: str, project: Path | None, as_json: bool) -> None:
    """Show why suggestion ID was made: its quotes in context, the cues that fired, and the scores."""
    with synced(project=project) as (workspace, _):
        record = find_suggestion(workspace, id)
        suggestion = record.suggestion
        turns = cited_turns(workspace, suggestion.evidence)
        if as_json:
            evidence = [_evidence_document(item, turns.get(item.turn)) for item in suggestion.evidence]
            why = {"status": record.status, "reasons": suggestion.reasons, "evidence": evidence}
            print_json(suggestion_document(suggestion) | why)
            return
        print_suggestion(suggestion, workspace, with_quotes=False)
        click.secho("\nWhy" if record.status == "pending" else f"\nWhy (it was {record.status})", bold=True)
        for reason in suggestion.reasons:
            click.echo(paragraph(reason, "  - "))
        for item in suggestion.evidence:
            place = f"{short_path(item.source, workspace.project)}:{item.line}"
            click.secho(f"\n{day(item.time)}, {one_line(item.agent)}, {place}", bold=True)
            _print_in_context(item, turns.get(item.turn))


def _evidence_document(evidence: Evidence, scored: ScoredTurn | None) -> Document:
    document = evidence_documents([evidence])[0]
    if scored:
        turn, signals = scored
        document["text"] = turn.text
        document["agent_before"] = turn.agent_text[-_CONTEXT_LENGTH:]
        document["signals"] = [signal_document(signal, turn) for signal in signals]
    return document


def _print_in_context(evidence: Evidence, scored: ScoredTurn | None) -> None:
    if not scored:
        click.echo(paragraph(evidence.quote, "  "))
        return
    turn, signals = scored
    if said := turn.agent_text:
        tail = said if len(said) <= _CONTEXT_LENGTH else f"…{said[-_CONTEXT_LENGTH:]}"
        click.secho(paragraph(tail, "  agent said: "), dim=True)
    if turn.calls:
        call = turn.calls[-1]
        stopped = " (you stopped it)" if turn.stopped_agent else ""
        did = one_line(" ".join(call.paths) or call.text, 120)
        click.secho(paragraph(f"{call.tool}: {did}{stopped}", "  agent did:  "), dim=True)
    start = max(turn.text.find(evidence.quote) - _CONTEXT_LENGTH, 0)
    shown = ("…" if start else "") + turn.text[start:]
    click.echo(paragraph(shown, "  you:        ", limit=len(evidence.quote) + 2 * _CONTEXT_LENGTH))
    for signal in signals:
        reasons = "; ".join(signal.reasons) or signal.cue
        click.secho(
            paragraph(f"{signal.kind} {signal.confidence:.2f} ({signal.level}): {reasons}", "    → "), fg="cyan"
        )
