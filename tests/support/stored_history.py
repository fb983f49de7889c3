"""A small history in the store, and ways to look at what the state folder holds."""

import json
import os
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

from conversations import agent, claude_log, shell

SCHEMA = "Never edit the generated schema file by hand."


def state():
    return Path(os.environ["SAYONCE_HOME"])


def store_file():
    return state() / "sayonce.db"


def talk(home, project, word, *more, id="s1", day=0):
    """A session with `word` in a turn, a stated rule, the agent's prose and a command."""
    steps = (
        f"Start on the {word} importer.",
        agent(f"Reading the {word} importer."),
        shell(f"cat {word}.csv"),
        f"Never edit the {word} folder by hand.",
        agent("Understood."),
    )
    return claude_log(home, project, *steps, *more, id=id, day=day)


def files_with(word):
    files = (path for path in state().rglob("*") if path.is_file())
    return [str(path.relative_to(state())) for path in files if word.encode() in path.read_bytes().lower()]


def query(sql, path=None):
    with closing(sqlite3.connect(path or store_file())) as db, db:
        return db.execute(sql).fetchall()


def is_whole():
    return query("PRAGMA integrity_check") == [("ok",)] and query("PRAGMA foreign_key_check") == []


def session_names():
    return sorted(name for (name,) in query("SELECT name FROM sessions"))


def typed(desk, *options):
    return [json.loads(line)["text"] for line in desk("signals", "--json", *options).out.splitlines()]


def suggested(desk, word):
    """The ids of the pending suggestions that have the word."""
    return [item["id"] for item in desk("analyze", "--json").json["suggestions"] if word in item["text"].lower()]


def make_repository(folder):
    """With a remote, by which a store knows the project again in another run's folder."""
    subprocess.run(["git", "init", "-q", folder], check=True)
    subprocess.run(["git", "-C", folder, "remote", "add", "origin", "https://example.com/shop.git"], check=True)
