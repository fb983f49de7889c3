import sqlite3
import time
from contextlib import closing

import pytest

from native_logs import START, assistant, claude, codex, encoded, unique, write
from sayonce.history.forget import Request, forget
from sayonce.history.ingest import ingest
from sayonce.history.unread import unread_logs
from sayonce.history.workspace import Selection, open_workspace
from sayonce.system.config import Config
from sayonce.system.environment import Environment


class Agent:
    """An agent's home, with a history and transcripts."""

    def __init__(self, name, home, project):
        self.name, self.folder, self.project = name, home / f".{name}", project

    def type(self, text, session="one", seconds=0, cwd=None):
        moment = START.timestamp() + seconds
        entry = {"session_id": unique(session), "ts": int(moment), "text": text}
        if self.name == "claude":
            entry = {"display": text, "timestamp": moment * 1000, "project": str(cwd or self.project)}
            entry |= {"sessionId": unique(session)} if session else {}
        self.folder.mkdir(parents=True, exist_ok=True)
        with open(self.folder / "history.jsonl", "ab") as history:
            history.write(encoded([entry]))

    def transcript(self, text, session="one"):
        if self.name == "claude":
            records = claude(text, assistant("Ok."), cwd=self.project, session=session)
            return write(self.folder / "projects" / "shop" / f"{unique(session)}.jsonl", records)
        path = self.folder / "sessions" / "2026" / f"rollout-2026-03-02T09-00-00-{unique(session)}.jsonl"
        return write(path, codex(text, cwd=self.project, session=session))


@pytest.fixture
def shop(tmp_path):
    (tmp_path / "shop").mkdir()
    return tmp_path / "shop"


@pytest.fixture(params=["claude", "codex"])
def agent(request, home, shop):
    return Agent(request.param, home, shop)


@pytest.fixture
def claude_code(home, shop):
    return Agent("claude", home, shop)


def test_typed_words_of_a_session_whose_transcript_is_gone(agent, store):
    typed = ["use bun", "/model fast", "!ls", "[Pasted text #1 +9 lines]", "see [Pasted text #2]here", "/etc/hosts too"]
    for seconds, text in enumerate(typed):
        agent.type(text, seconds=seconds)
    (session,) = store.read().sessions
    assert (session.id, session.agent, store.texts) == (unique("one"), agent.name, ["use bun", "see here", typed[-1]])
    assert int(session.turns[0].time) == int(START.timestamp())


@pytest.mark.parametrize("transcript", ["exists", "was stored", "turns up"])
def test_the_transcript_counts_instead(agent, store, transcript):
    if transcript == "was stored":
        log = agent.transcript("use bun now")
        store.read()
        log.unlink()
    agent.type("use bun [Pasted text #1]")
    if transcript == "turns up":
        assert store.read().texts == ["use bun"]
    if transcript != "was stored":
        agent.transcript("use bun now")
    assert store.read().texts == ["use bun now"]


def test_trimming_the_history_loses_nothing(agent, store):
    agent.type("first")
    agent.type("other", "two", 5)
    agent.type("second", seconds=10)
    store.read()
    (agent.folder / "history.jsonl").unlink()
    agent.type("second", seconds=10)
    agent.type("third", seconds=20)
    assert store.read().texts == ["first", "second", "third", "other"]


def test_each_project_gets_its_own_and_the_rest_is_not_read_again(claude_code, store, shop, tmp_path):
    claude_code.type("for the shop")
    assert store.read(project=shop).texts == ["for the shop"]
    claude_code.type("for the blog", "two", 5, cwd=tmp_path / "blog")
    claude_code.type("more for the shop", seconds=9)
    assert store.read(project=shop).texts == ["for the shop", "more for the shop"]
    assert store.column("SELECT cursor ->> 'line' FROM files") == [3]
    claude_code.type("and more", seconds=12)
    store.read(project=shop)
    assert store.read(project=tmp_path / "blog").texts[-2:] == ["and more", "for the blog"]


def test_a_transcript_that_went_before_its_project_was_read(claude_code, store, shop, tmp_path):
    log = claude_code.transcript("use bun")
    claude_code.type("use bun")
    store.read(project=tmp_path / "blog")
    log.unlink()
    assert store.read(project=shop).texts == ["use bun"]


def test_an_entry_that_names_no_session_is_known_by_its_time(claude_code, store):
    claude_code.transcript("use bun")
    claude_code.type("use bun", None, seconds=-0.5)
    claude_code.type("never npm", None, seconds=500)
    assert sorted(store.read().texts) == ["never npm", "use bun"]


def test_codex_prompts_are_placed_by_its_index_or_in_no_project(home, shop, store):
    agent = Agent("codex", home, shop)
    agent.type("placed")
    agent.type("from anywhere", "two", 5)
    with closing(sqlite3.connect(agent.folder / "state_5.sqlite")) as index, index:
        index.execute("CREATE TABLE threads AS SELECT ? AS id, ? AS cwd", (unique("one"), str(shop)))
    assert store.read(project=shop).texts == ["placed"]
    assert store.read().texts == ["placed", "from anywhere"]


def test_exclude_holds(agent, store, shop):
    agent.type("private")
    assert store.read(exclude=(str(shop),)).texts == []
    assert store.read().texts == ["private"]
    agent.type("also private", seconds=5)
    assert store.read(exclude=(str(shop),)).texts == ["private"]


def test_retention_holds(agent, store, home):
    agent.type("old")
    agent.type("new", "two", time.time() - START.timestamp())
    ingest(store.db, Environment(home, {}), Config(retention_days=1), project=None, warn=store.warnings.append)
    assert store.texts == ["new"]


@pytest.mark.parametrize("had_transcript", [False, True])
def test_forget_holds(agent, store, home, shop, had_transcript):
    log = agent.transcript("private")
    agent.type("private")
    if not had_transcript:
        log.unlink()
    assert store.read().texts == ["private"]
    environment = Environment(home, {"SAYONCE_HOME": str(store.folder / "state")})
    with open_workspace(shop, environment=environment) as workspace:
        forget(workspace, Request(all_projects=True))
    log.unlink(missing_ok=True)
    agent.type("later", "two", 50)
    assert store.read().texts == ["later"]


def test_a_history_that_adds_nothing_is_no_sign_of_a_new_format(agent, store, home, shop):
    agent.transcript("use bun")
    agent.type("use bun")
    store.read()
    environment = Environment(home, {"SAYONCE_HOME": str(store.folder / "state")})
    with open_workspace(shop, environment=environment) as workspace:
        assert unread_logs(workspace, Selection(all_projects=True)) == []
