"""`sayonce undo`."""

from pathlib import Path

import click

from sayonce.cli.changes import print_diff
from sayonce.cli.options import json_option, opened, project_option
from sayonce.cli.output import full_path, print_json
from sayonce.review.actions import Undone, undo


@click.command("undo")
@click.option("--skip", is_flag=True, help="Leave the last write as it is, so that the one before can be undone.")
@click.option("--dry-run", is_flag=True, help="Show the diff and change nothing.")
@project_option
@json_option
def command(skip: bool, dry_run: bool, project: Path | None, as_json: bool) -> None:
    """Take back this project's last write; its suggestion is pending again. Repeat to go further back."""
    with opened(project) as workspace:
        undone = undo(workspace, pin=project is not None, skip=skip, dry_run=dry_run)
    if as_json:
        print_json({"undone": _document(undone) if undone else None, "dry_run": dry_run})
    elif undone is None:
        click.echo(f"Nothing to undo in {full_path(workspace.project)}")
    else:
        print_diff(undone.diff)
        click.echo(_outcome(undone, skip, dry_run))


def _outcome(undone: Undone, skip: bool, dry_run: bool) -> str:
    id, path = undone.edits[0].suggestion, " and ".join(full_path(edit.path) for edit in undone.edits)
    if dry_run:
        return f"Would {'pass over' if skip else 'undo'} {id} in {path}"
    if skip:
        return f"Passed over {id}; nothing changed in {path}"
    done = f"Undid {id} in {path}" if undone.diff else f"{id} was already gone from {path}"
    done += "\nIts guard was removed." * undone.unguarded
    return f"{done}\nThe suggestion is pending again." if undone.pending else done


def _document(undone: Undone) -> dict[str, object]:
    return {
        "id": undone.edits[0].suggestion,
        "text": undone.edits[0].entry,
        "file": str(undone.edits[0].path),
        "files": [str(edit.path) for edit in undone.edits],
        "changed": bool(undone.diff),
        "diff": undone.diff,
        "pending": undone.pending,
        "unguarded": undone.unguarded,
    }
