"""`sayonce review`."""

import os
import shutil
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from sayonce.analysis import analyse
from sayonce.checks.guard.status import guarded_agents
from sayonce.cli import guard, keyboard
from sayonce.cli.changes import print_diff, print_notes
from sayonce.cli.conversation import print_conversation
from sayonce.cli.options import selection_options, synced
from sayonce.cli.output import paragraph, short_path
from sayonce.cli.refine import read_as_agreed
from sayonce.cli.summary import facts, print_evidence, say_where_it_looked
from sayonce.history.workspace import Workspace
from sayonce.memory.files import is_description
from sayonce.memory.sources import memory_files
from sayonce.model.suggestions import Scope, Suggestion
from sayonce.review.actions import accept_as_shown, preview, reject, reopen
from sayonce.review.plan import Choice, Plan
from sayonce.suggest.labels import VERBS, headline, next_step
from sayonce.system.errors import UserError
from sayonce.text.terminal import one_line

_ANSWERS = {
    "a": "accept",
    "g": "guard",
    "e": "edit",
    "r": "reject",
    "s": "skip",
    "v": "view",
    "f": "file",
    "c": "change scope",
    "b": "back",
    "q": "quit",
}
_CONVERSATIONS_SHOWN = 2
_REACH = {"project": "this project", "user": "all your projects"}


@click.command("review")
@selection_options
def command(**options: Any) -> None:
    """Go through the pending suggestions, with the evidence and the diff in view.

    One key each: a accept, g guard, e edit, r reject, s skip, v view the conversation, f choose the file, c change
    scope, b go back and undo that answer, q quit. Without a terminal, the same answers are read from standard input,
    one a line; with no answers, the suggestions are only shown.
    """
    with synced(**options) as (workspace, selection):
        read_as_agreed(workspace, selection)
        analysis = analyse(workspace, selection)
        if not (analysis.read.turns or analysis.suggestions):
            say_where_it_looked(workspace, selection, to_stderr=False)
        elif not analysis.suggestions:
            click.echo("Nothing to review. `sayonce review --sensitivity high` shows doubtful ones too.")
        else:
            keyboard.discard_typed_ahead()
            _review_all(workspace, analysis.suggestions)


def _review_all(workspace: Workspace, suggestions: Sequence[Suggestion]) -> None:
    given: list[str] = []  # one answer for each suggestion passed
    try:
        while len(given) < len(suggestions):
            answer = _review(workspace, suggestions[len(given)], len(given) + 1, len(suggestions))
            if answer == "quit":
                break
            if answer != "back":
                given.append(answer)
            goes_back = answer == "back" or (len(given) == len(suggestions) and _wants_last_again(answer))
            if goes_back and _take_back(workspace, suggestions[len(given) - 1], given[-1]):
                given.pop()
    finally:  # Ctrl-C also says what was done
        _print_tally(Counter(given), len(suggestions))


def _review(workspace: Workspace, suggestion: Suggestion, number: int, total: int) -> str:
    """Ask until the suggestion is settled, skipped or left, and return the answer."""
    choice = Choice()
    _print_suggestion(workspace, suggestion, f"{number} of {total}")
    while True:
        plan = _show_change(workspace, suggestion, choice)
        offered = {
            "accept": plan is not None,
            "guard": suggestion.guardable,
            "edit": suggestion.action != "remove",
            "view": any(item.session for item in suggestion.evidence),
            "file": suggestion.existing is None,  # a written line is changed where it stands
            "change scope": suggestion.adds_a_rule,
            "back": number > 1,
        }
        answers = {key: answer for key, answer in _ANSWERS.items() if offered.get(answer, True)}
        while (answer := keyboard.ask(_prompt(answers), answers)) == "view":
            for item in [item for item in suggestion.evidence if item.session][-_CONVERSATIONS_SHOWN:]:
                print_conversation(workspace, item)
            click.echo()
        answer = answer or ("quit" if keyboard.is_interactive() else "unanswered")
        if answer == "edit":
            choice = _reworded(suggestion, choice)
        elif answer == "file":
            choice = replace(choice, to=_chosen_file(workspace.at(suggestion.project)) or choice.to)
        elif answer == "change scope":
            scope = plan.scope if plan else _scope(suggestion, choice)
            choice = Choice(choice.text, scope="user" if scope == "project" else "project")
        elif _act(workspace, suggestion, plan, answer):
            return answer


def _wants_last_again(answer: str) -> bool:
    """A slip on the last suggestion can be taken back like any other."""
    if answer not in ("accept", "reject") or not keyboard.is_interactive():
        return False
    answers = {"b": "back", "q": "quit"}
    return keyboard.ask(f"That was the last. {_prompt(answers)}", answers | {"": "quit"}) == "back"


def _take_back(workspace: Workspace, suggestion: Suggestion, answer: str) -> bool:
    try:
        if answer == "guard":
            _guard(workspace, suggestion, remove=True, yes=True)
        elif answer in ("accept", "reject"):
            reopen(workspace, suggestion.id)
            click.secho(f"Taken back; {suggestion.id} is pending again.", fg="yellow")
    except UserError as error:
        print_notes([str(error)], "yellow")
        return False
    return True


def _act(workspace: Workspace, suggestion: Suggestion, plan: Plan | None, answer: str) -> bool:
    try:
        if answer == "accept" and plan:
            accept_as_shown(workspace, plan)
            where = " and ".join(short_path(one.path, workspace.project) for one in plan.writes)
            click.secho(f"Written to {where}" if plan.splice else "Accepted; nothing to write.", fg="green")
        elif answer == "guard":
            return _guard(workspace, suggestion)
        elif answer == "reject":
            reject(workspace, [suggestion.id])
            click.secho("Rejected; it will not be suggested again.", fg="red")
        elif answer == "skip":
            click.echo("Skipped; it stays pending.")
    except UserError as error:
        print_notes([str(error)], "yellow")
        return False
    return True


def _guard(workspace: Workspace, suggestion: Suggestion, **flags: bool) -> bool:
    """Run `sayonce guard`, which shows its own diff and asks. Returns whether the rule is now guarded."""
    own = workspace.at(suggestion.project)
    click.get_current_context().invoke(guard.command, id=suggestion.id, project=own.project, **flags)
    return bool(suggestion.existing and guarded_agents(own, [suggestion.existing]))


def _scope(suggestion: Suggestion, choice: Choice) -> Scope:
    return choice.scope or (suggestion.existing or suggestion).scope


def _reworded(suggestion: Suggestion, choice: Choice) -> Choice:
    text = keyboard.edit_line("Rule: ", one_line(choice.text or suggestion.text, 1000))
    return replace(choice, text=text) if text else choice


def _chosen_file(workspace: Workspace) -> Path | None:
    sources = memory_files(workspace.environment, workspace.project)
    files = [file for file, source in sources.items() if not (source.read_only or is_description(file))]
    numbered = {str(number): file for number, file in enumerate(files, 1)}
    for number, file in numbered.items():
        click.echo(f"  {number}  {short_path(file, workspace.project)}")
    answer = keyboard.edit_line("File (a number, or a path from the project's root): ", "")
    return numbered.get(answer) or workspace.project / os.path.expanduser(answer) if answer else None


def _print_suggestion(workspace: Workspace, suggestion: Suggestion, position: str) -> None:
    title = f"── {position} · {suggestion.id} · {facts(suggestion)} "
    click.secho("\n" + title.ljust(min(shutil.get_terminal_size().columns, 110) - 1, "─"), fg="cyan")
    click.secho(paragraph("(needs your wording)" if suggestion.needs_wording else headline(suggestion)), bold=True)
    if suggestion.action == "replace" and suggestion.replaces:
        click.echo(paragraph(suggestion.replaces, "Replaces: " if suggestion.existing else "You used to say: "))
    if suggestion.project != str(workspace.project):
        click.echo(paragraph(suggestion.project, "Project: "))
    click.echo()
    print_evidence(suggestion, "  ")


def _show_change(workspace: Workspace, suggestion: Suggestion, choice: Choice) -> Plan | None:
    """Print the diff, or why there is none."""
    click.echo()
    reach = _REACH[_scope(suggestion, choice)]
    if suggestion.needs_wording and choice.text is None:
        click.echo(f"Press e to put it as a rule for {reach}.\n")
        return None
    if suggestion.guardable and choice.text is None:
        offer = f"Press g to have such calls refused (`sayonce {next_step(suggestion)}`), or e to reword it."
        click.echo(paragraph(offer) + "\n")
        return None
    try:
        [plan] = preview(workspace, [suggestion.id], choice)
    except UserError as error:
        print_notes([f"Cannot be written for {reach}: {error}"], "yellow")
        click.echo()
        return None
    for one in (plan, *plan.also):
        new = "new file, " if one.splice and one.before is None else ""
        click.echo(f"{VERBS[one.action]} {short_path(one.path, workspace.project)} ({new}for {_REACH[one.scope]}):")
        print_diff(one.own_diff, with_header=False)
    print_notes(plan.warnings, "yellow")
    print_notes(plan.notes)
    click.echo()
    return plan


def _prompt(answers: dict[str, str]) -> str:
    return " ".join(f"[{click.style(key, bold=True)}]{answer[1:]}" for key, answer in answers.items()) + " "


def _print_tally(tally: Counter[str], total: int) -> None:
    left = total - tally["accept"] - tally["guard"] - tally["reject"]
    guarded = f"{tally['guard']} guarded, " if tally["guard"] else ""
    click.echo(f"\n{tally['accept']} accepted, {guarded}{tally['reject']} rejected, {left} still pending.")
    if tally["accept"]:
        click.echo("`sayonce undo` takes back the last write.")
    if tally["unanswered"]:
        click.echo("With no terminal to ask in, use `sayonce accept ID` or `sayonce reject ID`.")
