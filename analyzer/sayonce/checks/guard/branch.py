"""The branch that is checked out. This does without `system.git`, whose imports would slow each call."""

import os


def current_branch(folder: str) -> str:
    """Read from git's files; empty where there is none."""
    top = os.path.realpath(folder)
    while not os.path.exists(git := os.path.join(top, ".git")) and top != os.path.dirname(top):
        top = os.path.dirname(top)
    if link := _first_line(git):
        git = os.path.join(top, link.removeprefix("gitdir:").strip())
    head = _first_line(os.path.join(git, "HEAD"))
    if head == "ref: refs/heads/.invalid":  # the refs are in a reftable, which only git can read
        from pathlib import Path

        from sayonce.system.git import run_git

        return run_git(Path(top), "symbolic-ref", "--short", "HEAD").strip()
    return head.partition("ref: refs/heads/")[2]


def _first_line(path: str) -> str:
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return ""
    with open(path, "rb") as file:
        return os.fsdecode(file.readline(4096)).strip()
