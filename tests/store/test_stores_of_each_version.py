"""Every version must open the stores of all earlier ones whole. `make_fixture.py` tells how they were made."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from conversations import claude_log
from memory_desk import Desk, files_in
from sayonce.store.database import SCHEMA_VERSION
from sayonce.store.recovery import set_aside_stores
from stored_history import is_whole, make_repository, query, session_names, state, store_file, suggested, typed

FIXTURES = Path(__file__).with_name("fixtures")


@pytest.fixture(params=range(1, SCHEMA_VERSION + 1))
def shop(request, tmp_path, monkeypatch, capsys):
    """The fixture's project, with its store and its memory file. Its logs are gone."""
    root = tmp_path.resolve()
    sql = (FIXTURES / f"version-{request.param}.sql").read_text(encoding="utf-8")
    sql = sql.replace("/fixture", root.as_posix())
    sql = sql.replace(b"/fixture".hex().upper(), root.as_posix().encode().hex().upper())
    state().mkdir(mode=0o700)
    with closing(sqlite3.connect(store_file())) as db:
        db.executescript(sql)
    shop = Desk(root / "shop", capsys)
    make_repository(shop.project)
    [(inserted,)] = query("SELECT inserted FROM edits")
    shop.put(f"# Shop\n{inserted}")
    monkeypatch.chdir(shop.project)
    yield shop
    assert set_aside_stores(state()) == [] and is_whole()


def test_its_history_is_all_there(shop):
    assert shop("doctor", "--json").json["problems"] == []
    assert session_names() == ["monday", "tuesday", "wednesday"] and query("SELECT count(*) FROM events") == [(10,)]
    assert typed(shop) == [
        "Add a cart page.",
        "From now on always use pnpm, never npm.",
        "Fix the totals.",
        "Never force-push to main.",
        "Never edit the generated schema file by hand.",
    ]
    assert shop("forget", "--all", "--reread", "--dry-run", "--json").json["reread"] == 1


def test_its_verdicts_and_ids_hold(shop, home):
    ids = dict(query("SELECT status, id FROM suggestions"))
    claude_log(home, shop.project, "Never force-push to main.", id="friday", day=4)
    assert suggested(shop, "pnpm") == suggested(shop, "force") == []
    assert suggested(shop, "schema") == [ids["pending"]]
    assert all(shop("explain", id).status == 0 for id in ids.values()) and len(ids) == 3


def test_its_write_can_be_undone(shop):
    assert shop("undo").status == 0 and files_in(shop.project) == {"AGENTS.md": b"# Shop\n"}
    assert suggested(shop, "pnpm")


@pytest.mark.parametrize("shop", ["3-with-model-rules"], indirect=True)
def test_a_models_rules_keep_their_ids_and_its_turns_stay_read(shop):
    def pending():
        return {item["id"]: (item["text"], item["scope"]) for item in shop("analyze", "--json").json["suggestions"]}

    waiting = {"9cd294": ("Never edit the schema by hand.", "project"), "ac0213": ("Add a changelog entry.", "user")}
    assert pending() == waiting and shop("brief", "--json").json["left"] == 0
    assert shop("undo").status == 0 and pending() == waiting | {"4aa4f2": ("Use `pnpm`.", "project")}
