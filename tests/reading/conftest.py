import pytest

from native_logs import Store, write


@pytest.fixture
def store(tmp_path, home):
    store = Store(tmp_path, home)
    yield store
    store.db.close()


@pytest.fixture
def read(store, tmp_path):
    """Write one log, read it, and return the store."""
    return lambda content, name="log.jsonl": store.read(write(tmp_path / name, content))
