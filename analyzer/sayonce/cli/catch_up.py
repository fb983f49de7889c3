"""`sayonce catch-up`, which the plugin's worker runs. It is not listed in the help."""

import os
import sys
from pathlib import Path

import click
import orjson

from sayonce.cli.output import warn
from sayonce.history.workspace import open_workspace
from sayonce.system.git import project_root
from sayonce.watch.catch_up import Hook, catch_up


@click.command("catch-up", hidden=True)
def command() -> None:
    """Analyse the projects of the sessions on standard input: JSON Lines, each from one hook's input."""
    projects: dict[Path, list[Hook]] = {}
    for line in sys.stdin.buffer:
        match _parsed(line):
            case {"cwd": str(cwd), "transcript_path": str(log), **more} if os.path.isabs(cwd):
                transcript = Path(log) if os.path.isabs(log) and os.path.isfile(log) else None
                session, event = str(more.get("session_id", "")), str(more.get("hook_event_name", ""))
                hook = Hook(transcript, session, event if session else "", "mod" in more)
                projects.setdefault(project_root(Path(cwd)), []).append(hook)
            case _:
                warn("passed over a damaged line of the queue")
    failures = []
    with open_workspace(warn=warn) as workspace:
        for project in filter(os.path.isdir, projects):
            try:
                catch_up(workspace.at(project), projects[project])
            except Exception as error:  # one project must not hold up the others
                failures.append(error)
    if failures:
        raise failures[0]


def _parsed(line: bytes) -> object:
    try:
        return orjson.loads(line)
    except orjson.JSONDecodeError:
        return None
