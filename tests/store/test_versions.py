import os
import shutil
import subprocess
import sys
from contextlib import closing

import pytest

from sayonce.store import database
from sayonce.store.database import SCHEMA_VERSION, open_database
from sayonce.store.recovery import set_aside_stores
from stored_history import query, session_names, state, store_file, talk

COMMANDS = (("analyze",), ("doctor",), ("accept", "a1b2c3"), ("forget", "--all", "--yes"))
KILLED_WRITER = """
import os, sqlite3, sys
db = sqlite3.connect(sys.argv[1], isolation_level=None)
db.execute("PRAGMA user_version = 99")
os._exit(0)
"""


@pytest.fixture
def later(desk, home, tmp_path, monkeypatch):
    """Have a store of this version, and add scripts to the package's as a later version would."""
    talk(home, desk.project, "quokka")
    desk("doctor")
    folder = shutil.copytree(database._MIGRATIONS, tmp_path / "migrations")
    monkeypatch.setattr(database, "_MIGRATIONS", folder)

    def add(*scripts):
        for step, name, sql in scripts:
            (folder / f"{SCHEMA_VERSION + step:03}_{name}.sql").write_text(sql)
        monkeypatch.setattr(database, "SCHEMA_VERSION", SCHEMA_VERSION + max(script[0] for script in scripts))

    return add


def store_bytes():
    return {path.name: path.read_bytes() for path in state().glob("sayonce.db*") if not path.name.endswith("-shm")}


@pytest.mark.parametrize("condition", ["closed", "left open", "cut short"])
def test_a_newer_store_is_refused_untouched(desk, home, condition):
    talk(home, desk.project, "quokka")
    desk("doctor")
    if condition == "left open":
        subprocess.run([sys.executable, "-c", KILLED_WRITER, store_file()], check=True)
    else:
        query("PRAGMA user_version = 99")
    if condition == "cut short":
        os.truncate(store_file(), store_file().stat().st_size - 4096)
    before = store_bytes()
    for command in COMMANDS:
        result = desk(*command)
        assert result.status == 1 and "newer sayonce (format 99)" in result.words
    assert store_bytes() == before and set_aside_stores(state()) == []


def test_every_script_belongs_to_a_version():
    numbers = {int(script.name[:3]) for script in database._MIGRATIONS.iterdir()}
    assert numbers == set(range(1, SCHEMA_VERSION + 1))


def test_migrations_run_in_order_and_once(later):
    later(
        (10, "a", "INSERT INTO steps VALUES ('third; and last')"),
        (1, "b", "INSERT INTO steps VALUES ('first');\n-- a closing comment\n"),
        (1, "a", "CREATE TABLE steps (name TEXT);"),
        (2, "a", "INSERT INTO steps\nVALUES ('second');"),
    )
    for _ in range(2):
        open_database(state()).close()
    assert query("SELECT name FROM steps") == [("first",), ("second",), ("third; and last",)]
    assert query("PRAGMA user_version") == [(SCHEMA_VERSION + 10,)] and session_names() == ["s1"]


def test_a_failed_migration_changes_nothing_and_is_no_damage(desk, later):
    later((1, "a", "DELETE FROM events;"), (2, "a", "INSERT INTO nowhere VALUES (1);"))
    before = store_bytes()
    assert desk("analyze").refused("no such table")
    assert store_bytes() == before and set_aside_stores(state()) == []


def test_a_migration_can_rebuild_a_table_without_losing_its_children(later):
    events = query("SELECT * FROM events")
    rebuild = "CREATE TABLE new AS SELECT * FROM sessions;\nDROP TABLE sessions;\nALTER TABLE new RENAME TO sessions;"
    later((1, "a", rebuild))
    with closing(open_database(state())) as db:
        assert db.execute("SELECT * FROM events").fetchall() == events
