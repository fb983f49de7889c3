"""`sayonce review`."""

import shutil
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import click

from sayonce.analysis import analyse
from sayonce.cli import keyboard
from sayonce.cli.changes import print_diff, print_notes
from sayonce.cli.options import selection_options, synced
from sayonce.cli.output import full_path, paragraph, quote, short_path
from sayonce.cli.summary import say_where_it_looked
from sayonce.history.workspace import Workspace
from sayonce.model.suggestions import Scope, Suggestion
from sayonce.review.actions import accept_as_shown, preview, reject
from sayonce.review.plan import Choice, Plan
from sayonce.system.errors import UserError
from sayonce.text.terminal import counted, one_line

_ANSWERS = {"a": "accept", "e": "edit", "r": "reject", "s": "skip", "c": "change scope", "q": "quit"}
_QUOTES_SHOWN = 3
_VERBS = {"add": "Add to", "replace": "Replace in", "strengthen": "Strengthen in", "remove": "Remove from"}
_REACH = {"project": "this project", "user": "all your projects"}


@click.command("review")
@selection_options
def command(**options: Any) -> None:
    """Go through the pending suggestions, with the quotes and the diff in view.

    One key each: a accept, e edit, r reject, s skip, c change scope, q quit. Without a terminal, the same answers are
    read from standard input, one a line; with no answers, the suggestions are only shown.
    """
    with synced(**options) as (workspace, selection):
        analysis = analyse(workspace, selection)
        if not analysis.read.turns:
            say_where_it_looked(workspace, selection, to_stderr=False)
        elif not analysis.suggestions:
            click.echo("Nothing to review. `sayonce review --sensitivity high` shows doubtful ones too.")
        else:
            keyboard.discard_typed_ahead()
            _review_all(workspace, analysis.suggestions)


def _review_all(workspace: Workspace, suggestions: Sequence[Suggestion]) -> None:
    tally: Counter[str] = Counter()
    try:
        for number, suggestion in enumerate(suggestions, 1):
            answer = _review(workspace, suggestion, f"{number} of {len(suggestions)}")
            if answer == "quit":
                break
            tally[answer] += 1
    finally:  # Ctrl-C also says what was done
        _print_tally(tally, len(suggestions))


def _review(workspace: Workspace, suggestion: Suggestion, position: str) -> str:
    """Ask until the suggestion is settled, skipped or the review ended, and return the answer."""
    choice = Choice()
    _print_suggestion(workspace, suggestion, position)
    while True:
        plan = _show_change(workspace, suggestion, choice)
        answers = {key: answer for key, answer in _ANSWERS.items() if plan or answer != "accept"}
        answer = keyboard.ask(_prompt(answers), answers) or ("quit" if keyboard.is_interactive() else "unanswered")
        if answer == "edit":
            choice = _reworded(suggestion, choice)
        elif answer == "change scope":
            choice = replace(choice, scope="user" if _scope(suggestion, choice) == "project" else "project")
        elif _act(workspace, suggestion, plan, answer):
            return answer


def _act(workspace: Workspace, suggestion: Suggestion, plan: Plan | None, answer: str) -> bool:
    try:
        if answer == "accept" and plan:
            accept_as_shown(workspace, plan)
            where = full_path(plan.path)
            click.secho(f"Written to {where}" if plan.splice else "Accepted; nothing to write.", fg="green")
        elif answer == "reject":
            reject(workspace, [suggestion.id])
            click.secho(f"Rejected for good. A slip? `sayonce accept {suggestion.id}` still works.", fg="red")
        elif answer == "skip":
            click.echo("Skipped; it stays pending.")
    except UserError as error:
        print_notes([str(error)], "yellow")
        return False
    return True


def _scope(suggestion: Suggestion, choice: Choice) -> Scope:
    return choice.scope or (suggestion.existing or suggestion).scope


def _reworded(suggestion: Suggestion, choice: Choice) -> Choice:
    text = keyboard.edit_line("Rule: ", one_line(choice.text or suggestion.text, 1000))
    return replace(choice, text=text) if text else choice


def _print_suggestion(workspace: Workspace, suggestion: Suggestion, position: str) -> None:
    facts = f"{position} · {suggestion.id} · {suggestion.priority} priority · confidence {suggestion.confidence:.2f}"
    click.secho("\n" + f"── {facts} ".ljust(min(shutil.get_terminal_size().columns, 110) - 1, "─"), fg="cyan")
    click.secho(paragraph("(needs your wording)" if suggestion.needs_wording else suggestion.text), bold=True)
    if suggestion.action == "replace" and suggestion.replaces:
        click.echo(paragraph(suggestion.replaces, "Replaces: " if suggestion.existing else "You used to say: "))
    if suggestion.project != str(workspace.project):
        click.echo(paragraph(suggestion.project, "Project: "))
    evidence = suggestion.evidence
    latest = f", the latest {_QUOTES_SHOWN}" if len(evidence) > _QUOTES_SHOWN else ""
    click.echo(f"\nFrom {counted(len(evidence), 'place')} in your logs{latest}:")
    for item in evidence[-_QUOTES_SHOWN:]:
        click.echo(quote(item, "  ", 130))


def _show_change(workspace: Workspace, suggestion: Suggestion, choice: Choice) -> Plan | None:
    """Print the diff, or why there is none."""
    click.echo()
    reach = _REACH[_scope(suggestion, choice)]
    if suggestion.needs_wording and choice.text is None:
        click.echo(f"Press e to put it as a rule for {reach}.\n")
        return None
    try:
        [plan] = preview(workspace, [suggestion.id], choice)
    except UserError as error:
        print_notes([f"Cannot be written for {reach}: {error}"], "yellow")
        click.echo()
        return None
    new = "new file, " if plan.splice and plan.before is None else ""
    click.echo(f"{_VERBS[plan.action]} {short_path(plan.path, workspace.project)} ({new}for {reach}):")
    print_diff(plan.diff, with_header=False)
    print_notes(plan.warnings, "yellow")
    print_notes(plan.notes)
    click.echo()
    return plan


def _prompt(answers: dict[str, str]) -> str:
    return "  ".join(f"[{click.style(key, bold=True)}]{answer[1:]}" for key, answer in answers.items()) + " "


def _print_tally(tally: Counter[str], total: int) -> None:
    left = total - tally["accept"] - tally["reject"]
    click.echo(f"\n{tally['accept']} accepted, {tally['reject']} rejected, {left} still pending.")
    if tally["accept"]:
        click.echo("`sayonce undo` takes back the last write.")
    if tally["unanswered"]:
        click.echo("With no terminal to ask in, use `sayonce accept ID` or `sayonce reject ID`.")
