"""Journalled writes to memory files: make them, take them back, and settle those that a crash cut short."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from sayonce.history.workspace import Workspace
from sayonce.memory.diff import unified_diff
from sayonce.memory.document import Document
from sayonce.model.edits import Edit, Splice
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
        for edit in edits.unsettled_edits(workspace.db):
            _settle(workspace, edit)
        yield


def settle_interrupted(workspace: Workspace) -> None:
    """Bring the journal in line with the files after a crash. Costs one query when there was none."""
    if edits.unsettled_edits(workspace.db):
        with writing(workspace):
            pass


def write(workspace: Workspace, plan: Plan, splice: Splice) -> None:
    """Carry out a plan, within `writing`."""
    before, after = _encoded(plan.before), _encoded(plan.after)
    edit = Edit(
        plan.suggestion.id,
        str(workspace.project),
        plan.path,
        plan.entry,
        splice,
        fingerprint(before),
        fingerprint(after),
        missing_folders(plan.path),
    )
    edit = edits.add_edit(workspace.db, edit, time.time())
    try:
        replace_file(plan.path, after, expected=before)
    except UserError:
        edits.drop_edit(workspace.db, edit)
        raise
    _record_written(workspace, edit)


def take_back(workspace: Workspace, edit: Edit, *, dry_run: bool = False) -> str:
    """Reverse a write, within `writing`, and return the diff."""
    content = read_for_writing(edit.path)
    current, restored = _reversed(edit, content)
    if not dry_run:
        if restored != current:
            edits.set_edit_state(workspace.db, edit, "undoing")
            try:
                replace_file(edit.path, _encoded(restored), expected=content)
            except UserError:
                edits.set_edit_state(workspace.db, edit, "done")
                raise
        _record_absent(workspace, edit)
    return unified_diff(edit.path, current, restored)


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


def _settle(workspace: Workspace, edit: Edit) -> None:
    """Whichever way the write was going, the file tells whether the entry stands."""
    remove_leftovers(edit.path)
    digest = fingerprint(edit.path.read_bytes() if is_file(edit.path) else None)
    if digest in (edit.before_hash, edit.after_hash):
        stands = digest == edit.after_hash
    else:
        stands = Document(edit.path, read_text(edit.path)).take_back(edit.entry, edit.splice) is not None
    if stands:
        _record_written(workspace, edit)
    elif edit.state == "undoing":
        _record_absent(workspace, edit)
    else:
        remove_empty_folders(edit.path, edit.new_folders)
        edits.drop_edit(workspace.db, edit)


def _record_written(workspace: Workspace, edit: Edit) -> None:
    with transaction(workspace.db):
        edits.set_edit_state(workspace.db, edit, "done")
        suggestions.set_status(workspace.db, edit.suggestion, "accepted", edit.entry)


def _record_absent(workspace: Workspace, edit: Edit) -> None:
    remove_empty_folders(edit.path, edit.new_folders)
    with transaction(workspace.db):
        edits.drop_edit(workspace.db, edit)
        if not edits.edits_of(workspace.db, edit.suggestion):
            suggestions.set_status(workspace.db, edit.suggestion, "pending")


def _encoded(text: str | None) -> bytes | None:
    return None if text is None else text.encode()
