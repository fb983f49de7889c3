import os
import subprocess
import tarfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from memory_desk import Desk
from native_logs import Store, write
from second_stage import Judge

SHARED = Path(__file__).resolve().parents[2] / "shared"
REDIRECTING = ("XDG_", "CLAUDE", "CODEX_", "GEMINI_", "COPILOT_", "PI_", "AIDER_", "OPENCODE_", "SAYONCE_", "GIT_")

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Keep every test away from the real logs, settings and memory files."""
    folder = tmp_path_factory.mktemp("home")
    for name in list(os.environ):
        if name.startswith(REDIRECTING) and not name.startswith("SAYONCE_TEST_"):
            monkeypatch.delenv(name)
    for name in ("HOME", "USERPROFILE", "APPDATA", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(folder))
    monkeypatch.setenv("SAYONCE_HOME", str(folder / "state"))
    return folder


@pytest.fixture
def project(tmp_path, monkeypatch):
    """An empty git repository, which is also the working folder."""
    folder = tmp_path.resolve() / "project"
    folder.mkdir()
    subprocess.run(["git", "init", "-q", str(folder)], check=True)
    monkeypatch.chdir(folder)
    return folder


@pytest.fixture(scope="session")
def corpus(tmp_path_factory):
    """The `fit` part of the corpus of real logs."""
    archive = SHARED / "corpus" / "corpus.tar.xz"
    if not archive.exists():
        pytest.skip("the corpus of real logs is not beside this checkout")
    folder = tmp_path_factory.mktemp("corpus")
    with tarfile.open(archive) as tar:
        tar.extractall(folder, members=(m for m in tar if "fit" in Path(m.name).parts[:1]), filter="data")
    return folder / "fit"


@pytest.fixture
def desk(project, capsys):
    return Desk(project, capsys)


@pytest.fixture
def judge(project, capsys, home, monkeypatch):
    return Judge(project, capsys, home, monkeypatch)


@pytest.fixture
def store(tmp_path, home):
    store = Store(tmp_path, home)
    yield store
    store.db.close()


@pytest.fixture
def read(store, tmp_path):
    """Write one log, read it, and return the store."""
    return lambda content, name="log.jsonl": store.read(write(tmp_path / name, content))
