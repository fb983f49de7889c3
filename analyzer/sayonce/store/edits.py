"""The journal of writes to memory files."""

import sqlite3
from dataclasses import replace
from pathlib import Path

from sayonce.model.edits import Edit, EditState, Splice

_STANDING = "state IN ('done', 'kept')"
_COLUMNS = "suggestion, project, path, entry, position, removed, inserted, before_hash, after_hash, new_folders, time"


def add_edit(db: sqlite3.Connection, edit: Edit) -> Edit:
    splice = edit.splice
    cursor = db.execute(
        f"INSERT INTO edits ({_COLUMNS}, state) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            *(edit.suggestion, edit.project, str(edit.path), edit.entry),
            *(splice.offset, splice.removed, splice.inserted),
            *(edit.before_hash, edit.after_hash, edit.new_folders, edit.time, edit.state),
        ),
    )
    return replace(edit, id=cursor.lastrowid or 0)


def set_edit_state(db: sqlite3.Connection, edit: Edit, state: EditState) -> None:
    db.execute("UPDATE edits SET state = ? WHERE id = ?", (state, edit.id))


def drop_edit(db: sqlite3.Connection, edit: Edit) -> None:
    """Strike out a write that was never made, or was taken back."""
    db.execute("DELETE FROM edits WHERE id = ?", (edit.id,))


def unsettled_edits(db: sqlite3.Connection) -> list[Edit]:
    return _select(db, "state IN ('pending', 'undoing')")


def undoable_edits(db: sqlite3.Connection) -> list[Edit]:
    """Oldest first."""
    return _select(db, "state = 'done'")


def edits_of(db: sqlite3.Connection, suggestion: str) -> list[Edit]:
    """The standing writes of one suggestion, oldest first."""
    return _select(db, f"suggestion = ? AND {_STANDING}", suggestion)


def written_times(db: sqlite3.Connection) -> dict[tuple[Path, str], float]:
    """When each entry was last written, by its file's real path and its text: `(rule.file, rule.text)`."""
    return {(edit.path, edit.entry): edit.time for edit in _select(db, _STANDING)}


def added_entries(db: sqlite3.Connection) -> set[tuple[Path, str]]:
    """The files and texts of the entries that are sayonce's own, unlike a rule of the person's that it reworded."""
    added = set()
    for edit in _select(db, _STANDING):
        if edit.entry in edit.splice.inserted and (
            not edit.splice.removed or (edit.path, edit.splice.removed) in added
        ):
            added.add((edit.path, edit.entry))
    return added


def _select(db: sqlite3.Connection, condition: str, *values: str) -> list[Edit]:
    rows = db.execute(f"SELECT {_COLUMNS}, id, state FROM edits WHERE {condition} ORDER BY id", values)
    return [
        Edit(suggestion, project, Path(path), entry, Splice(offset, old, new), *rest)
        for suggestion, project, path, entry, offset, old, new, *rest in rows
    ]
