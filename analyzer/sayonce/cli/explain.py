"""`sayonce explain`."""

from pathlib import Path

import click

from sayonce.analysis import find_suggestion
from sayonce.cli.conversation import print_conversation
from sayonce.cli.documents import Document, evidence_documents, signal_document, suggestion_document
from sayonce.cli.options import json_option, project_option, synced
from sayonce.cli.output import paragraph, print_json
from sayonce.cli.summary import print_suggestion
from sayonce.model.events import Evidence
from sayonce.reading.turns import ScoredTurn, cited_turns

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
            why = {"status": record.status, "evidence": evidence}
            print_json(suggestion_document(suggestion) | why)
            return
        print_suggestion(suggestion, workspace, with_evidence=False)
        click.secho("\nWhy" if record.status == "pending" else f"\nWhy (it was {record.status})", bold=True)
        for reason in suggestion.reasons:
            click.echo(paragraph(reason, "  - "))
        for item in suggestion.evidence:
            print_conversation(workspace, item)
            for signal in turns[item.turn][1] if item.turn in turns else ():
                score = f"{signal.kind} {signal.confidence:.2f} ({signal.level})"
                click.secho(paragraph(f"{score}: {'; '.join(signal.reasons) or signal.cue}", "    → "), fg="cyan")


def _evidence_document(evidence: Evidence, scored: ScoredTurn | None) -> Document:
    document = evidence_documents([evidence])[0]
    if scored:
        turn, signals = scored
        document["text"] = turn.text
        document["agent_before"] = turn.agent_text[-_CONTEXT_LENGTH:]
        document["signals"] = [signal_document(signal, turn) for signal in signals]
    return document
