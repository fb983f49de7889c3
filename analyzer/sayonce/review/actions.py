"""What the person decides about a suggestion: accept it, reject it, or undo the write."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from sayonce.history.workspace import Workspace
from sayonce.memory.document import Document
from sayonce.memory.draft import Draft
from sayonce.memory.targets import Placer
from sayonce.model.edits import Edit
from sayonce.model.suggestions import Suggestion
from sayonce.review import journal
from sayonce.review.plan import Choice, Plan, Planner
from sayonce.store import edits
from sayonce.store import suggestions as stored
from sayonce.store.database import transaction
from sayonce.store.projects import tenancies
from sayonce.store.suggestions import Record
from sayonce.system.errors import UserError
from sayonce.system.files import FileChanged, is_file, read_text, real_path
from sayonce.system.git import git_folder

AS_SUGGESTED = Choice()
_ATTEMPTS = 3


@dataclass(frozen=True, slots=True)
class Undone:
    edits: list[Edit]  # one for each file
    diff: str  # empty where the file was left as it is
    pending: bool  # whether the suggestion is pending again
    unguarded: bool = False  # whether its guard went with it


def preview(
    workspace: Workspace, ids: Sequence[str], choice: Choice = AS_SUGGESTED, *, pin: bool = False
) -> list[Plan]:
    """What `accept` would do. Each suggestion goes to its own project or, with `pin`, to the workspace's."""
    journal.settle_interrupted(workspace)
    return _plans(workspace, _find(workspace, ids), choice, pin)


def accept(workspace: Workspace, ids: Sequence[str], choice: Choice = AS_SUGGESTED, *, pin: bool = False) -> list[Plan]:
    """Write the suggestions, one journalled write each. If any of them cannot be planned, nothing is written."""
    ids = [record.suggestion.id for record in _find(workspace, ids)]
    with journal.writing(workspace):
        plans = _plans(workspace, _find(workspace, ids), choice, pin)
        for warning in dict.fromkeys(warning for plan in plans for warning in plan.warnings):
            workspace.warn(warning)
        for number, plan in enumerate(plans):
            try:
                plans[number] = _carry_out_persistently(workspace, plan, choice, pin)
            except UserError as error:
                if number:
                    raise UserError(f"{error} (accepted before that: {', '.join(ids[:number])})") from error
                raise
        return plans


def accept_as_shown(workspace: Workspace, plan: Plan) -> None:
    """Carry out a previewed plan. Raises `FileChanged` if the file is no longer as the preview found it."""
    with journal.writing(workspace):
        _carry_out(workspace, plan)


def reject(workspace: Workspace, ids: Sequence[str], *, share: bool = False) -> list[Suggestion]:
    """Never suggest these again, and with `share` not to the team either. If any id is wrong, none is rejected."""
    journal.settle_interrupted(workspace)
    records = _find(workspace, ids)
    with transaction(workspace.db):
        for id in (record.suggestion.id for record in records):
            if written := _still_written(workspace, id):
                raise UserError(f"{id} is in {written[-1].path}; run `sayonce undo` or delete the line, then reject it")
            stored.set_status(workspace.db, id, "rejected")
        if share:
            from sayonce.checks.guard.install import share_rejections

            share_rejections(workspace, [record.suggestion for record in records])
    return [record.suggestion for record in records]


def undo(workspace: Workspace, *, pin: bool = False, skip: bool = False, dry_run: bool = False) -> Undone | None:
    """Take back the project's last write, if there is one. With `skip`, leave it in the file and pass over it."""
    with journal.writing(workspace):
        step = _last_step(workspace, pin)
        if not step:
            return None
        if skip:
            if not dry_run:
                journal.keep(workspace, step)
            return Undone(step, "", pending=False)
        is_only_step = len(edits.edits_of(workspace.db, step[0].suggestion)) == len(step)
        was_suggested = bool(stored.find(workspace.db, step[0].suggestion).suggestion.evidence)
        there = [edit for edit in step if is_file(edit.path)] or step  # a worktree may have gone since
        diff = journal.take_back(workspace, step, dry_run=dry_run)
        return Undone(there, diff, is_only_step and was_suggested, not dry_run and _drop_guard(workspace, step[0]))


def _drop_guard(workspace: Workspace, edit: Edit) -> bool:
    from sayonce.checks.guard.install import drop_guard_of

    try:
        return drop_guard_of(workspace.at(edit.project), edit.entry)
    except UserError as error:
        workspace.warn(f"its guard is still there: {error}")
        return False


def reopen(workspace: Workspace, id: str) -> None:
    """Make a suggestion pending again: take back its write, which must be the last one, or its rejection."""
    if not edits.edits_of(workspace.db, id):
        stored.set_status(workspace.db, id, "pending")
    elif (last := _last_step(workspace, pin=False)) and last[0].suggestion == id:
        undo(workspace)
    else:
        raise UserError(f"something else was written after {id}; `sayonce undo` takes that back first")


def _find(workspace: Workspace, ids: Sequence[str]) -> list[Record]:
    records = [stored.find(workspace.db, id) for id in ids]
    return list({record.suggestion.id: record for record in records}.values())


def _plans(workspace: Workspace, records: Sequence[Record], choice: Choice, pin: bool) -> list[Plan]:
    if choice.text is not None and len(records) > 1:
        raise UserError("--text words one suggestion; accept the others separately")
    drafts: dict[Path, Draft] = {}

    @cache
    def planner_for(name: str) -> Planner:
        its_own = workspace.at(name)
        project = workspace.project if pin else its_own.project
        return Planner(Placer(workspace.environment, project, its_own.sessions(), workspace.config.target), drafts)

    plans = []
    for record in records:
        suggestion, planner = record.suggestion, planner_for(record.suggestion.project)
        if record.status != "accepted":
            plans.append(planner.plan(suggestion, choice))
        elif choice.to and all(edit.path != real_path(choice.to) for edit in _still_written(workspace, suggestion.id)):
            text = record.accepted_text if choice.text is None else choice.text
            plans.append(planner.plan(replace(suggestion, action="add", existing=None), replace(choice, text=text)))
        else:
            plans.append(_already_accepted(workspace, record))
    return plans


def _already_accepted(workspace: Workspace, record: Record) -> Plan:
    suggestion = record.suggestion
    written = edits.edits_of(workspace.db, suggestion.id)
    path = journal.steps(written)[-1][0].path if written else Path(suggestion.target)
    note = "It was accepted before. To reword it, edit the file; to write it again, pass --to FILE."
    return Plan(suggestion, record.accepted_text, path, suggestion.scope, notes=(note,))


def _still_written(workspace: Workspace, id: str) -> list[Edit]:
    written = edits.edits_of(workspace.db, id)
    return [edit for edit in written if Document(edit.path, read_text(edit.path)).find_rule(edit.entry)]


def _carry_out_persistently(workspace: Workspace, plan: Plan, choice: Choice, pin: bool) -> Plan:
    """An editor that saves at the same moment wins, and the entry goes into what it saved."""
    for _ in range(_ATTEMPTS - 1):
        try:
            return _carry_out(workspace, plan)
        except FileChanged:
            [plan] = _plans(workspace, _find(workspace, [plan.suggestion.id]), choice, pin)
    return _carry_out(workspace, plan)


def _carry_out(workspace: Workspace, plan: Plan) -> Plan:
    if plan.splice:
        journal.write(workspace, plan)
    elif stored.find(workspace.db, plan.suggestion.id).status != "accepted":
        stored.set_status(workspace.db, plan.suggestion.id, "accepted", plan.entry)
    return plan


def _last_step(workspace: Workspace, pin: bool) -> list[Edit]:
    """The last write made in or for this project. Outside any project, the last write of all."""
    here, undoable = str(workspace.project), edits.undoable_edits(workspace.db)
    own = {record.suggestion.id for record in stored.of_project(workspace.db, here)}
    took_over = len(tenancies(workspace.db).get(here, ())) > 1
    if pin or own or took_over or git_folder(workspace.project) or workspace.sessions():
        undoable = [edit for edit in undoable if edit.project == here or edit.suggestion in own]
    return journal.steps(undoable)[-1] if undoable else []
