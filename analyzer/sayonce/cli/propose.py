"""`sayonce propose`."""

import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import click

from sayonce.analysis import find_suggestion, sync
from sayonce.cli.documents import Document, suggestion_document
from sayonce.cli.options import json_option, project_option, synced
from sayonce.cli.output import describe_refusal, paragraph, print_json, safe_line, warn
from sayonce.history.workspace import Selection, Workspace
from sayonce.model.readings import Statement
from sayonce.model.suggestions import Suggestion
from sayonce.reading.base import Refusal
from sayonce.reading.llm.answer import MOST_BYTES, SHAPE, Answer, read_answer
from sayonce.reading.llm.brief import cited_logs, keep_answer
from sayonce.reading.run import read_changed
from sayonce.store.sessions import list_sessions
from sayonce.store.suggestions import set_status
from sayonce.suggest.base import Project
from sayonce.suggest.proposed import outcomes
from sayonce.system.errors import UserError
from sayonce.system.files import decode
from sayonce.text.terminal import counted


@dataclass(slots=True)
class _Outcome:
    dismissed: list[str]
    refused: list[Refusal]
    proposed: dict[str, Suggestion] = field(default_factory=dict)
    skipped: list[Refusal] = field(default_factory=list)  # sound, but the person has settled them already


@click.command("propose")
@project_option
@json_option
def command(project: Path | None, as_json: bool) -> int:
    """Take a language model's answer to `sayonce brief` on standard input. Its rules become pending suggestions.

    \b
    {"rules": [{"text": "…", "evidence": [{"source": "…", "line": 12}]}],
     "dismiss": ["log-3fa2c1d0:1-88"]}

    The valid rules are kept and the refused ones named; the exit status is then 1.
    """
    answer = _read_input()
    with synced(project=project) as (workspace, _):
        workspace.require_lasting_store()
        _store_cited_logs(workspace, answer, pin=project is not None)
        taken = keep_answer(workspace, answer)
        outcome = _Outcome(list(taken.read), taken.refused)
        _add_rules(workspace, taken.stated, outcome)
        for id in answer.dismiss:
            if id not in taken.read and id not in outcome.proposed:
                _dismiss(workspace, id, outcome)
    if as_json:
        print_json(_document(outcome))
    else:
        _print(outcome)
    for refusal in outcome.refused:
        warn(f"refused {describe_refusal(refusal.subject, refusal.reason)}")
    return 1 if outcome.refused else 0


def _read_input() -> Answer:
    if sys.stdin is None or sys.stdin.isatty():
        raise UserError(f"propose reads its answer from a pipe or a file: {SHAPE}")
    raw = sys.stdin.buffer.read(MOST_BYTES + 1)
    if len(raw) > MOST_BYTES:
        raise UserError(f"the answer is over {MOST_BYTES // 1_000_000} MB")
    return read_answer(decode(raw))


def _store_cited_logs(workspace: Workspace, answer: Answer, *, pin: bool) -> None:
    """A brief made in a sandbox left nothing behind, and with --project a cited log counts as that project's."""
    stored = {row.source for row in (workspace.sessions() if pin else list_sessions(workspace.db, None))}
    if new := tuple(Path(path) for path in cited_logs(answer) if path not in stored):
        try:
            sync(workspace, Selection(new, pin))
        except UserError as error:  # only the rules that cite it are lost
            warn(str(error))


def _add_rules(workspace: Workspace, rules: Sequence[list[Statement]], outcome: _Outcome) -> None:
    """A rule goes to the project of its evidence."""
    homes = {(row.source, row.name): row.project for row in list_sessions(workspace.db, None)}
    homes |= {(row.source, row.name): str(workspace.project) for row in workspace.sessions()}
    by_project: defaultdict[str, list[list[Statement]]] = defaultdict(list)
    for rule in rules:
        by_project[homes.get((rule[0].evidence.source, rule[0].evidence.session)) or str(workspace.project)].append(
            rule
        )
    for project, own in by_project.items():
        read_changed(workspace.at(project))
        for rule, result in zip(own, outcomes(Project(workspace.at(project), "high"), own), strict=True):
            if isinstance(result, str):
                outcome.skipped.append(Refusal(rule[0].wording, result))
            else:
                outcome.proposed[result.id] = result


def _dismiss(workspace: Workspace, id: str, outcome: _Outcome) -> None:
    try:
        status = find_suggestion(workspace, id.encode(errors="replace").decode()).status
    except UserError:
        outcome.refused.append(Refusal(id, "no suggestion or turn has this id"))
        return
    if status in ("accepted", "rejected"):
        outcome.skipped.append(Refusal(id, f"it was {status} before"))
    else:
        set_status(workspace.db, id, "dismissed")
        outcome.dismissed.append(id)


def _print(outcome: _Outcome) -> None:
    for suggestion in outcome.proposed.values():
        click.echo(paragraph(suggestion.text, f"Proposed {suggestion.id}: ", "  "))
    for skipped in outcome.skipped:
        click.echo(paragraph(describe_refusal(skipped.subject, skipped.reason), "Skipped ", "  "))
    click.echo(f"{counted(len(outcome.proposed), 'rule')} proposed, {len(outcome.dismissed):,} dismissed.")
    if outcome.proposed:
        click.echo("Nothing is written until the person approves: `sayonce review`, or `sayonce accept ID`.")


def _document(outcome: _Outcome) -> Document:
    return {
        "proposed": [suggestion_document(suggestion) for suggestion in outcome.proposed.values()],
        "dismissed": outcome.dismissed,
        "skipped": _refusals(outcome.skipped),
        "refused": _refusals(outcome.refused),
    }


def _refusals(refusals: Iterable[Refusal]) -> list[Document]:
    return [{"text": safe_line(item.subject, 500), "reason": safe_line(item.reason, 500)} for item in refusals]
