"""A project is its repository: what is stored follows the folder, and never goes to another project."""

import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import pytest

from memory_desk import commit, git, put
from native_logs import assistant, claude, codex, item, unique, write
from sayonce.history.workspace import open_workspace
from sayonce.store.unattended import save_noticed
from sayonce.system.git import repository_address, run_git
from unattended import configure

PNPM, TABS = "Always use pnpm, never npm.", "Never use tabs for indentation, always use spaces."
REMOTE = "git@example.com:team/shop.git"
SCRIPTS = Path(__file__).parents[2] / "scripts"
pytestmark = pytest.mark.slow


class Person:
    def __init__(self, home, desk):
        self.home, self.desk, self.day = home, desk, 0

    def say(self, folder, *rules, branch="main", git=None):
        """One session of Claude Code or, with `git`, of Codex."""
        self.day += 1
        name, common = unique(self.day), {"cwd": folder, "session": self.day, "day": self.day}
        if git is not None:
            steps = [step for rule in rules for step in (rule, item("assistant", "Done."))]
            return write(self.home / f".codex/sessions/rollout-{name}.jsonl", codex(*steps, git=git, **common))
        records = claude(*(step for rule in rules for step in (rule, assistant("Done."))), **common)
        return write(self.home / f".claude/projects/p/{name}.jsonl", [one | {"gitBranch": branch} for one in records])

    def run(self, folder, *arguments):
        os.chdir(folder)
        result = self.desk(*arguments)
        os.chdir(self.home)
        return result

    def pending(self, folder, *arguments):
        return self.run(folder, "analyze", "--json", *arguments).json["suggestions"]

    def sessions(self, folder):
        self.pending(folder)
        return len(self.run(folder, "forget", "--dry-run", "--json").json["sessions"])

    def review(self, folder):
        """Accept the rule on pnpm, whose id is returned, and reject the other."""
        for _ in range(3):
            self.say(folder, PNPM, TABS)
        accepted, rejected = sorted(self.pending(folder), key=lambda one: "pnpm" not in one["text"])
        assert self.run(folder, "accept", accepted["id"]).status == 0
        assert self.run(folder, "reject", rejected["id"]).status == 0
        return accepted["id"]

    def has_all_of(self, folder, id):
        assert self.sessions(folder) == 3 and self.pending(folder) == []
        assert self.run(folder, "undo").status == 0 and not (folder / "CLAUDE.md").exists()
        assert [(one["id"], one["target"]) for one in self.pending(folder)] == [(id, str(folder / "CLAUDE.md"))]

    def has_nothing(self, folder):
        assert self.sessions(folder) == 0
        assert "Nothing to undo" in self.run(folder, "undo").words
        for _ in range(3):
            self.say(folder, TABS)
        assert self.sessions(folder) == 3 and any("tabs" in one["text"] for one in self.pending(folder))


@pytest.fixture
def person(home, desk):
    return Person(home, desk)


@pytest.fixture
def shop(tmp_path):
    return repository(tmp_path.resolve() / "work" / "shop")


def repository(folder, remote=None):
    put(folder, "README.md", "A starter.\n")
    git(folder, "init", "-b", "main")
    commit(folder, date="2026-01-01 09:00")
    if remote:
        git(folder, "remote", "add", "origin", remote)
    return folder


def head(folder):
    return run_git(folder, "rev-parse", "HEAD").strip()


def rename(folder):
    return folder.rename(folder.with_name("store"))


def move_the_parent(folder):
    return folder.parent.rename(folder.parent.with_name("job")) / folder.name


def copy_and_delete(folder):
    time.sleep(0.02)  # birth times come from a coarser clock
    copy = shutil.copytree(folder, folder.with_name("copy"))
    shutil.rmtree(folder)
    return copy


def leave_a_link(folder):
    moved = rename(folder)
    folder.symlink_to(moved)
    return moved


def as_an_earlier_release_left_it(home):
    with closing(sqlite3.connect(home / "state" / "sayonce.db")) as db:
        db.executescript("DELETE FROM projects; DELETE FROM tenancies")


def notice(folder):
    code = "import sys; from sayonce_notice import show_notice; show_notice(sys.argv[1])"
    return subprocess.run([sys.executable, "-Bc", code, folder], cwd=SCRIPTS, capture_output=True, check=True).stdout


@pytest.mark.parametrize("move", [rename, move_the_parent, copy_and_delete, leave_a_link])
def test_history_verdicts_and_undo_follow_a_move(person, shop, move):
    id = person.review(shop)
    moved = move(shop)
    person.has_all_of(moved, id)
    assert person.run(moved, "accept", id).status == 0 and "pnpm" in (moved / "CLAUDE.md").read_text()
    assert len(person.run(moved, "forget", "--yes", "--json").json["sessions"]) == 3
    assert person.sessions(moved) == 0


@pytest.mark.skipif(not os.path.isdir("/dev/shm"), reason="no second file system")
def test_a_move_to_another_file_system(person, shop):
    id = person.review(shop)
    with tempfile.TemporaryDirectory(dir="/dev/shm") as other:
        person.has_all_of(Path(shutil.move(shop, other)), id)


def test_a_folder_that_is_no_repository_is_followed_and_may_become_one(person, shop):
    shutil.rmtree(shop / ".git")
    id = person.review(shop)
    moved = rename(shop)
    assert person.sessions(moved) == 3
    person.has_all_of(repository(moved), id)


def test_undo_and_forget_work_as_the_first_command_after_a_move(person, shop, home):
    person.review(shop)
    moved = rename(shop)
    assert person.run(moved, "undo").status == 0 and not (moved / "CLAUDE.md").exists()
    moved.rename(shop)
    assert len(person.run(home, "forget", "--project", shop, "--yes", "--json").json["sessions"]) == 3


def test_two_projects_that_swap_names_keep_their_own(person, shop):
    id, blog = person.review(shop), repository(shop.with_name("blog"))
    person.say(blog, "add a feed")
    assert person.sessions(blog) == 1
    aside = rename(shop)
    blog.rename(shop)
    aside.rename(blog)
    assert person.sessions(shop) == 1
    person.has_all_of(blog, id)


def test_logs_of_the_old_path_are_read_after_the_move_and_copies_count_once(person, shop, home):
    log = person.say(shop, PNPM)
    assert person.sessions(shop) == 1
    person.say(shop / "web", PNPM)
    write(
        home / ".cursor/projects" / str(shop)[1:].replace("/", "-") / "agent-transcripts/a.txt", b"user:\nadd a cart\n"
    )
    moved = rename(shop)
    log.with_name(f"{unique('resumed')}.jsonl").write_text(log.read_text().replace(str(shop), str(moved)))
    assert person.sessions(moved) == 4
    sessions = person.run(moved, "forget", "--dry-run", "--json").json["sessions"]
    assert sum(session["turns"] for session in sessions) == 3


def test_what_was_forgotten_stays_so_after_a_move(person, shop):
    log = person.say(shop, PNPM)
    put(shop, ".aider.chat.history.md", f"# aider chat started at 2026-03-02 09:00:00\n\n#### {TABS}\n\nDone.\n")
    assert person.sessions(shop) == 2
    person.run(shop, "forget", "--yes")
    moved = rename(shop)
    log.with_name(f"{unique('resumed')}.jsonl").write_text(log.read_text().replace(str(shop), str(moved)))
    assert person.sessions(moved) == 0
    assert person.run(moved, "forget", "--reread", "--json").json["reread"] == 2
    assert person.sessions(moved) == 3
    assert person.sessions(move_the_parent(moved)) == 3


@pytest.mark.parametrize("move", [rename, copy_and_delete, leave_a_link])
def test_the_notice_follows_a_move_before_any_worker_has_run(person, shop, move):
    for _ in range(3):
        person.say(shop, PNPM)
    ids = [one["id"] for one in person.pending(shop)]
    with open_workspace(shop) as workspace:
        save_noticed(workspace.db, str(shop), ids)
    assert not notice(shutil.copytree(shop, shop.with_name("beside")))
    moved = move(shop)
    assert b"1 suggested rule" in notice(moved)
    assert shop.exists() or not notice(repository(shop))


def test_a_copy_beside_its_original_is_another_project(person, shop):
    id = person.review(shop)
    copy = shutil.copytree(shop, shop.with_name("copy"))
    moved = rename(shop)
    person.has_nothing(copy)
    person.has_all_of(moved, id)


@pytest.mark.parametrize("make", [shutil.copytree, lambda template, to: git(template, "clone", ".", str(to))])
@pytest.mark.parametrize("at_once", [True, False])
def test_two_projects_from_one_template_stay_apart(person, shop, make, at_once):
    first, second = shop.with_name("first"), shop.with_name("second")
    make(shop, first)
    if at_once:
        make(shop, second)
    else:
        put(first, "cart.py", "")
        commit(first)
    person.review(first)
    shutil.rmtree(first)
    if not at_once:
        make(shop, second)
    person.has_nothing(second)


@pytest.mark.parametrize("is_repository", [True, False])
def test_a_newcomer_at_a_deleted_projects_path_inherits_nothing(person, shop, is_repository):
    if not is_repository:
        shutil.rmtree(shop / ".git")
    person.review(shop)
    person.say(shop, "this was never read")
    shutil.rmtree(shop)
    time.sleep(0.02)
    repository(shop) if is_repository else shop.mkdir()
    person.has_nothing(shop)
    assert len(person.run(shop, "forget", "--all", "--dry-run", "--json").json["sessions"]) == 7


@pytest.mark.parametrize("newcomer_first", [True, False])
def test_a_moved_project_and_the_newcomer_at_its_path_each_keep_their_own(person, shop, newcomer_first):
    id = person.review(shop)
    moved = rename(shop)
    repository(shop)
    if newcomer_first:
        person.has_nothing(shop)
    else:
        person.say(shop, "start a blog")
    person.has_all_of(moved, id)
    assert person.sessions(shop) == (3 if newcomer_first else 1)


def test_codex_tells_of_a_predecessor_that_was_never_scanned(person, shop):
    put(shop, "cart.py", "")
    commit(shop)
    person.say(shop, PNPM, git={"commit_hash": head(shop), "branch": "main", "repository_url": REMOTE})
    git(shop, "remote", "add", "origin", REMOTE)
    moved = rename(shop)
    time.sleep(0.02)
    assert person.sessions(repository(shop, "git@example.com:team/blog.git")) == 0
    assert person.sessions(moved) == 1


def test_a_worktrees_path_is_not_its_repositorys_for_ever(person, shop):
    tree = shop.with_name("tree")
    git(shop, "remote", "add", "origin", REMOTE)
    git(shop, "worktree", "add", str(tree))
    assert person.sessions(shop) == 0
    git(shop, "worktree", "remove", str(tree))
    person.say(tree, PNPM, git={"commit_hash": "1" * 40, "repository_url": "git@example.com:team/blog.git"})
    assert person.sessions(shop) == 0


def test_a_move_is_followed_where_the_state_folder_is_read_only(person, shop, monkeypatch):
    person.review(shop)
    monkeypatch.setattr("sayonce.history.workspace.is_read_only", lambda folder: True)
    assert person.sessions(rename(shop)) == 3


def test_a_suggestion_is_not_written_for_a_project_that_is_gone(person, shop):
    for _ in range(3):
        person.say(shop, PNPM)
    [suggestion] = person.pending(shop)
    shutil.rmtree(shop)
    assert person.run(repository(shop), "accept", suggestion["id"]).status == 1
    assert not list(shop.parent.rglob("CLAUDE.md"))


def test_a_fresh_clone_at_the_same_path_keeps_the_history(person, shop):
    clone = shop.with_name("clone")
    git(shop, "clone", ".", str(clone))
    person.review(clone)
    shutil.rmtree(clone)
    git(shop, "clone", ".", str(clone))
    assert person.sessions(clone) == 3
    assert not any("tabs" in one["text"] for one in person.pending(clone))


def test_an_earlier_releases_store_follows_a_move_made_before_or_after_the_upgrade(person, shop, home):
    id = person.review(shop)
    as_an_earlier_release_left_it(home)
    moved = rename(shop)
    assert person.sessions(repository(shop.with_name("blog"))) == 0
    assert "pnpm" in person.run(moved, "undo", "--dry-run").out
    as_an_earlier_release_left_it(home)
    person.run(home, "undo", "--dry-run")
    person.has_all_of(move_the_parent(moved), id)


@pytest.mark.parametrize("teller", ["git", "an earlier run", "claude", "claude's own", "codex", "codex's remote"])
@pytest.mark.parametrize("read_for_all_first", [False, True])
def test_a_rule_said_in_removed_worktrees_is_suggested(person, shop, teller, read_for_all_first):
    git(shop, "remote", "add", "origin", REMOTE)
    for branch in ("search", "cart", "login"):
        tree = (shop / ".claude/worktrees" if teller == "claude's own" else shop.parents[1] / "trees") / branch
        git(shop, "worktree", "add", "-b", branch, str(tree))
        facts = {
            "codex": {"commit_hash": head(tree), "branch": branch},
            "codex's remote": {"commit_hash": head(tree), "repository_url": "https://me:pw@example.com/team/shop"},
        }
        if teller == "an earlier run":
            person.pending(shop)
        person.say(tree, PNPM, branch=branch if teller == "claude" else "", git=facts.get(teller))
        shutil.rmtree(tree) if teller == "git" else git(shop, "worktree", "remove", str(tree))
    if read_for_all_first:
        person.pending(shop, "--all")
    assert [one["target"].startswith(f"{shop}{os.sep}") for one in person.pending(shop)] == [True]
    assert person.sessions(shop) == 3


def test_logs_from_other_deleted_projects_are_not_taken(person, shop):
    git(shop, "remote", "add", "origin", REMOTE)
    git(shop, "checkout", "-b", "search")
    logs = [
        {"branch": "main"},
        {"branch": "search"},
        {"branch": "../../HEAD"},
        {"git": {"commit_hash": head(shop), "branch": "main"}},
        {"git": {"commit_hash": head(shop), "branch": "search", "repository_url": "git@example.com:team/blog.git"}},
        {"git": {"commit_hash": "1" * 40, "branch": "main", "repository_url": REMOTE}},
    ]
    for number, facts in enumerate(logs):
        person.say(shop.with_name(f"gone{number}"), PNPM, **facts)
    assert person.sessions(shop) == 0


def test_a_worktree_stays_with_its_renamed_repository(person, shop):
    tree = shop.with_name("tree")
    git(shop, "worktree", "add", str(tree))
    assert person.sessions(shop) == 0
    person.say(tree, PNPM)
    assert person.sessions(rename(shop)) == 1 and person.sessions(tree) == 1


@pytest.mark.parametrize(
    "link, pattern", [("clients", "~/clients/*"), ("clients", "~/clients"), ("clients/shop", "~/clients/*")]
)
def test_an_exclusion_through_a_link(person, shop, home, link, pattern):
    (home / link).parent.mkdir(exist_ok=True)
    (home / link).symlink_to(shop if link.endswith("shop") else shop.parent)
    configure(f'exclude = ["{pattern}"]')
    person.say(shop / "web", PNPM)
    assert person.pending(shop, "--all") == [] and person.sessions(shop) == 0
    configure("")
    assert person.sessions(shop) == 1


def test_an_exclusion_holds_where_the_log_names_the_link(person, shop, home):
    (shop / "secret").mkdir()
    (home / "link").symlink_to(shop / "secret")
    configure(f"exclude = ['{shop / 'secret'}']")
    person.say(home / "link", PNPM)
    assert person.sessions(shop) == 0


@pytest.mark.parametrize(
    "url", [REMOTE, "https://me:pw@Example.com/team/shop/", "ssh://git@example.com:22/team/shop.git"]
)
def test_a_remote_is_the_same_however_it_is_reached(url):
    assert repository_address(url) == "example.com/team/shop"
