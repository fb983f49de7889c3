import pytest

from sayonce.store.recovery import open_store, set_aside_stores
from sayonce.system.errors import UserError
from stored_history import query, state


def test_a_store_that_a_newer_version_migrates_under_this_one_is_no_damage():
    with pytest.raises(UserError, match="newer sayonce"), open_store(state(), pytest.fail) as db:
        query("ALTER TABLE announced RENAME TO told")
        query("PRAGMA user_version = 99")
        db.execute("SELECT * FROM announced")
    assert set_aside_stores(state()) == [] and query("PRAGMA user_version") == [(99,)]
