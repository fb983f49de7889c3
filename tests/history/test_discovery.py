"""Which files are read, and for which project."""

import os
import shutil
import subprocess
import sys

import pytest

from native_logs import claude, codex, write
from sayonce.history.ingest import ingest, ingest_logs
from sayonce.system.config import Config
from sayonce.system.environment import Environment
from sayonce.system.errors import UserError
from sayonce.system.git import project_root

PROJECTS = "SELECT project FROM sessions ORDER BY source"


@pytest.fixture(scope="session")
def _opened():
    paths = []
    sys.addaudithook(lambda event, arguments: paths.append(str(arguments[0])) if event == "open" else None)
    return paths


@pytest.fixture
def opened(_opened):
    """Every path that this process opens."""
    _opened.clear()
    return _opened


def default_log(home, name, cwd):
    return write(home / ".claude" / "projects" / "-any-name" / f"{name}.jsonl", claude(name, cwd=cwd, session=name))


def add_worktree(project, folder):
    git = ["git", "-C", project, "-c", "user.name=a", "-c", "user.email=a@example.com"]
    subprocess.run([*git, "commit", "-q", "--allow-empty", "-m", "start"], check=True)
    subprocess.run([*git, "worktree", "add", "-q", folder], check=True)
    return folder


def test_a_project_has_its_subfolders_and_worktrees_and_nothing_else(store, home, project):
    gone = add_worktree(project, project.parent / "gone")
    shutil.rmtree(gone)
    (project / "vendor" / "lib" / ".git").mkdir(parents=True)
    inside = {
        "a": project,
        "b": project / "deleted" / "é x",
        "c": add_worktree(project, project.parent / "wt"),
        "d": gone,
    }
    outside = {"e": f"{project}-2", "f": project.parent, "g": project / "vendor" / "lib", "h": "C:\\code\\shop"}
    for name, cwd in (inside | outside).items():
        default_log(home, name, cwd)
    assert sorted(store.read(project=project).texts) == sorted(inside)
    assert set(store.column(PROJECTS)) == {str(project)}
    assert sorted(store.read().texts) == sorted(inside | outside)


def test_a_project_that_is_no_repository_has_its_subfolders(store, home, tmp_path):
    default_log(home, "a", tmp_path / "my_app.v2" / "web")
    assert store.read(project=tmp_path / "my_app.v2").column(PROJECTS) == [str(tmp_path / "my_app.v2")]


def test_roots_of_folders_that_are_gone(tmp_path):
    assert project_root(tmp_path / "gone" / ".claude" / "worktrees" / "fix") == tmp_path / "gone"
    assert project_root(tmp_path / "gone") == tmp_path / "gone"


def test_the_agents_own_variables_move_their_folders(store, tmp_path, project):
    write(tmp_path / "cc" / "projects" / "x" / "a.jsonl", claude("one", cwd=project))
    write(tmp_path / "cx" / "sessions" / "2026" / "03" / "02" / "rollout-a.jsonl", codex("two", cwd=project))
    write(tmp_path / "cx" / "archived_sessions" / "rollout-b.jsonl", codex("three", cwd=project, session="b"))
    variables = {"CLAUDE_CONFIG_DIR": str(tmp_path / "cc"), "CODEX_HOME": str(tmp_path / "cx")}
    ingest(store.db, Environment(store.home, variables), Config(), project=project, warn=pytest.fail)
    assert sorted(store.texts) == ["one", "three", "two"]


def test_unchanged_files_are_not_opened(store, home, project, opened):
    logs = [default_log(home, "ours", project), default_log(home, "theirs", "/srv/other")]
    logs.append(write(logs[0].with_name("notes.jsonl"), b"no log"))
    store.read(project=project)
    assert {str(log) for log in logs} <= set(opened)
    opened.clear()
    store.read(project=project)
    assert not {str(log) for log in logs} & set(opened)


def test_credentials_are_never_opened(store, tmp_path, opened):
    folder = tmp_path / "dot"
    names = [
        "auth.json",
        ".credentials.json",
        "oauth_creds.json",
        "google_accounts.json",
        ".env",
        "mcp-oauth-tokens.json",
    ]
    for name in names:
        write(folder / name, b'{"key": "x"}')
    (folder / "link.jsonl").symlink_to(folder / "auth.json")
    write(folder / ".hidden" / "log.jsonl", claude("hello"))
    opened.clear()
    assert store.read(folder).texts == ["hello"]
    with pytest.raises(UserError, match="never read"):
        store.read(folder / "auth.json")
    assert not {*names, "link.jsonl"} & {os.path.basename(path) for path in opened}


def test_named_logs_belong_to_their_own_folder_if_it_exists_unless_pinned(store, tmp_path, project):
    (tmp_path / "other").mkdir()
    write(tmp_path / "logs" / "a.jsonl", claude("one", cwd=tmp_path / "other"))
    write(tmp_path / "logs" / "b.jsonl", claude("two", cwd="/srv/gone", session="b"))
    assert store.read(tmp_path / "logs", project=project).column(PROJECTS) == [str(tmp_path / "other"), str(project)]
    assert store.read(tmp_path / "logs", project=project, pin=True).column(PROJECTS) == [str(project)] * 2
    assert store.column("SELECT home FROM sessions ORDER BY source") == [str(tmp_path / "other"), "/srv/gone"]


def test_the_watcher_files_each_log_under_its_own_project(store, home):
    logs = [default_log(home, "a", "/srv/a"), default_log(home, "b", "/srv/b"), home / "gone.jsonl"]
    ingest_logs(store.db, Environment(home, {}), Config(), logs, warn=pytest.fail)
    assert store.column(PROJECTS) == ["/srv/a", "/srv/b"]


@pytest.mark.parametrize("pattern", ["/srv/secret", "/srv/secret/", "/srv/sec*", "secret", "*/b.jsonl"])
def test_excluded_projects_and_logs_are_not_stored_until_the_setting_goes(store, home, pattern):
    default_log(home, "a", "/srv/open")
    default_log(home, "b", "/srv/secret/web")
    assert store.read(exclude=(pattern,)).texts == ["a"]
    assert store.read().texts == ["a", "b"]


@pytest.mark.parametrize(("content", "message"), [(None, "no such file"), (b"a,b\n1,2\n", "unknown format")])
def test_a_bad_path_is_an_error_before_anything_changes(store, tmp_path, content, message):
    bad = write(tmp_path / "bad", content) if content else tmp_path / "bad"
    with pytest.raises(UserError, match=message):
        store.read(write(tmp_path / "good.jsonl", claude("hello")), bad)
    assert store.column("SELECT path FROM files") == []


def test_odd_files_in_a_folder_stop_nothing(store, tmp_path):
    folder = tmp_path / "my logs é"
    write(folder / "a.gz", b"\x1f\x8b not gzip at all")
    write(folder / "b.png", bytes(range(256)))
    write(folder / "empty.jsonl", b"")
    write(folder / "z.jsonl", claude("hello"))
    os.mkfifo(folder / "pipe")
    (folder / "dangling").symlink_to("nowhere")
    (folder / "loop").symlink_to(folder)
    assert store.read(folder).texts == ["hello"]
    assert len(store.warnings) == 1 and "a.gz" in store.warnings[0]


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_unicode(store, tmp_path):
    write(tmp_path / "logs" / os.fsdecode(b"caf\xe9.jsonl"), claude("hello"))
    assert store.read(tmp_path / "logs").texts == ["hello"]


@pytest.mark.skipif(os.geteuid() == 0, reason="root can read everything")
def test_an_unreadable_file_warns(store, tmp_path):
    locked = write(tmp_path / "a.jsonl", claude("one"))
    locked.chmod(0)
    assert store.read(locked, write(tmp_path / "b.jsonl", claude("two"))).texts == ["two"]
    assert store.warnings == [f"cannot read {locked}: Permission denied"]
