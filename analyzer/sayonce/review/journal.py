"""Journalled writes to memory files: make them, take them back, and settle those that a crash cut short."""

import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import groupby

from sayonce.history.workspace import Workspace
from sayonce.memory.diff import unified_diff
from sayonce.memory.document import Document
from sayonce.model.edits import Edit, EditState, Splice
from sayonce.review.plan import Plan
from sayonce.store import edits, suggestions
from sayonce.store.database import transaction
from sayonce.system.errors import UserError
from sayonce.system.files import (
    fingerprint,
    is_file,
    missing_folders,
    read_for_writing,
    read_text,
    remove_empty_folders,
    remove_leftovers,
    replace_file,
)
from sayonce.text.redact import REDACTED, redact


@contextmanager
def writing(workspace: Workspace) -> Iterator[None]:
    """Be the only sayonce that changes the person's files, with every earlier write settled."""
    with workspace.locking_files():
        for step in steps(edits.unsettled_edits(workspace.db)):
            _settle(workspace, step)
        yield


def settle_interrupted(workspace: Workspace) -> None:
    """Bring the journal in line with the files after a crash. Costs one query when there was none."""
    if edits.unsettled_edits(workspace.db):
        with writing(workspace):
            pass


def write(workspace: Workspace, plan: Plan) -> None:
    """Carry out a plan in all of its files or in none, within `writing`."""
    now = time.time()
    with transaction(workspace.db):
        step = [edits.add_edit(workspace.db, _edit(workspace, one, now)) for one in plan.writes]
    for number, one in enumerate(plan.writes):
        try:
            replace_file(one.path, _encoded(one.after), expected=_encoded(one.before))
        except UserError:
            _roll_back(workspace, step[:number], step[number:])
            raise
    _record_written(workspace, step)


def take_back(workspace: Workspace, step: Sequence[Edit], *, dry_run: bool = False) -> str:
    """Reverse the writes of one step, within `writing`, and return the diff."""
    contents = [read_for_writing(edit.path) for edit in step]
    texts = list(map(_reversed, step, contents))
    if not dry_run:
        _set_state(workspace, step, "undoing")
        for number, (edit, content, (current, restored)) in enumerate(zip(step, contents, texts, strict=True)):
            try:
                if restored != current:
                    replace_file(edit.path, _encoded(restored), expected=content)
            except UserError:
                _set_state(workspace, step[number:], "done")
                _record_absent(workspace, step[:number])
                raise
        _record_absent(workspace, step)
    return "".join(unified_diff(edit.path, *pair) for edit, pair in zip(step, texts, strict=True))


def steps(journal: Iterable[Edit]) -> list[list[Edit]]:
    return [list(step) for _, step in groupby(journal, key=lambda edit: (edit.suggestion, edit.time))]


def keep(workspace: Workspace, step: Sequence[Edit]) -> None:
    _set_state(workspace, step, "kept")


def _edit(workspace: Workspace, plan: Plan, now: float) -> Edit:
    hashes = fingerprint(_encoded(plan.before)), fingerprint(_encoded(plan.after))
    place = plan.suggestion.id, str(workspace.project), plan.path
    return Edit(*place, plan.entry, plan.splice or Splice(0, "", ""), *hashes, missing_folders(plan.path), now)


def _reversed(edit: Edit, content: bytes | None) -> tuple[str | None, str | None]:
    """The file's text now, and without the edit. None stands for no file."""
    if content is None:
        return None, None
    document = Document.editable(edit.path, content)
    if fingerprint(content) == edit.before_hash:
        return document.text, document.text
    edit = _as_written(edit, document)
    if fingerprint(content) == edit.after_hash and document.text.startswith(edit.splice.inserted, edit.splice.offset):
        return document.text, edit.splice.inverse.apply(document.text) if edit.before_hash else None
    splice = document.take_back(edit.entry, edit.splice)
    if splice is None:
        raise UserError(
            f"the entry has been edited or removed in {edit.path}, so it is left alone; "
            "`sayonce undo --skip` passes over this write"
        )
    return document.text, splice.apply(document.text)


def _as_written(edit: Edit, document: Document) -> Edit:
    """The journal keeps no secret that an earlier version wrote, so the entry's words are taken from the file."""
    if REDACTED not in edit.entry or not (rule := document.find_rule(edit.entry)):
        return edit
    splice = replace(edit.splice, inserted=edit.splice.inserted.replace(edit.entry, rule.words))
    return replace(edit, entry=rule.words, splice=splice) if redact(rule.words) == edit.entry else edit


def _settle(workspace: Workspace, step: Sequence[Edit]) -> None:
    """Whichever way the step was going, the files tell whether it stands. One that got halfway is taken back."""
    standing = list(filter(_stands, step))
    if len(standing) == len(step):
        _record_written(workspace, step)
    else:
        _roll_back(workspace, standing, [edit for edit in step if edit not in standing])


def _stands(edit: Edit) -> bool:
    remove_leftovers(edit.path)
    digest = fingerprint(edit.path.read_bytes() if is_file(edit.path) else None)
    if digest in (edit.before_hash, edit.after_hash):
        return digest == edit.after_hash
    return Document(edit.path, read_text(edit.path)).take_back(edit.entry, edit.splice) is not None


def _roll_back(workspace: Workspace, written: Sequence[Edit], unwritten: Sequence[Edit]) -> None:
    """The journal lets go of the whole step at once, so that a crash here finds it halfway again."""
    stuck = []
    for edit in written:
        try:
            content = read_for_writing(edit.path)
            replace_file(edit.path, _encoded(_reversed(edit, content)[1]), expected=content)
        except UserError:
            stuck.append(edit)
    with transaction(workspace.db):
        _record_written(workspace, stuck)
        _record_absent(workspace, [edit for edit in (*written, *unwritten) if edit not in stuck])


def _set_state(workspace: Workspace, step: Sequence[Edit], state: EditState) -> None:
    with transaction(workspace.db):
        for edit in step:
            edits.set_edit_state(workspace.db, edit, state)


def _record_written(workspace: Workspace, step: Sequence[Edit]) -> None:
    with transaction(workspace.db):
        _set_state(workspace, step, "done")
        for edit in step[:1]:
            suggestions.set_status(workspace.db, edit.suggestion, "accepted", edit.entry)


def _record_absent(workspace: Workspace, step: Sequence[Edit]) -> None:
    with transaction(workspace.db):
        for edit in reversed(step):
            remove_empty_folders(edit.path, edit.new_folders)
            edits.drop_edit(workspace.db, edit)
        if step and step[0].state != "pending" and not edits.edits_of(workspace.db, step[0].suggestion):
            suggestions.set_status(workspace.db, step[0].suggestion, "pending")


def _encoded(text: str | None) -> bytes | None:
    return None if text is None else text.encode()
