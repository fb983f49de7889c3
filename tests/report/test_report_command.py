import os
import re
import stat
import subprocess
import sys
from pathlib import Path

import pytest

from conversations import agent, claude_log, shell

RULE = "Always use pnpm, never npm."
COMPLAINT = "No, that's wrong. I told you to leave that file alone."
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes, links and pipes")


@pytest.fixture
def log(project, home):
    return claude_log(home, project, "add a parser", shell("npm install yaml"), RULE)


def words(page):
    return " ".join(re.sub(r"(?s)<style>.*</style>|<[^>]*>", " ", page).split())


@posix
def test_by_default_it_is_private_and_outside_the_project(log, project, home, sayonce):
    file = Path(sayonce("report", "--json")["file"])
    assert file.parent == home / "state" / "reports"
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert RULE in file.read_text(encoding="utf-8")
    assert str(file) in sayonce("report")
    assert list(file.parent.iterdir()) == [file]
    assert [path.name for path in project.iterdir()] == [".git"]


@pytest.mark.slow
def test_projects_of_one_name_keep_their_own_reports(tmp_path, home, sayonce):
    projects = [tmp_path.resolve() / owner / "shop" for owner in ("mine", "theirs")]
    for number, project in enumerate(projects):
        project.mkdir(parents=True)
        (project / "AGENTS.md").write_text("- Keep answers short.\n")
        claude_log(home, project, RULE, id=f"s{number}")
    assert len({sayonce("report", "--project", project, "--json")["file"] for project in projects}) == 2
    assert "2 projects 2 typed turns in 2 sessions" in words(sayonce("report", "--all", "--out", "-"))


def test_corrections_are_counted_by_turn_within_the_selection(project, home, sayonce):
    claude_log(home, project, "add a parser", agent("Done."), COMPLAINT, agent("Mended."), "add a linter", id="early")
    claude_log(home, project, "add a logo", id="late", day=3)

    def counts(*options):
        document = sayonce("report", "--json", *options)
        return [(one["session"], one["turns"], one["corrections"]) for one in document["by_session"]]

    assert counts() == [("early", 3, 1), ("late", 1, 0)]
    assert counts("--session", "late") == [("late", 1, 0)]
    assert counts("--since", "2026-03-02T09:02:00+00:00") == [("early", 1, 0), ("late", 1, 0)]
    assert "Only: agent codex. No typed turns match" in words(sayonce("report", "--agent", "codex", "--out", "-"))


def test_no_rule_is_called_kept_without_evidence(project, home, sayonce):
    (project / "AGENTS.md").write_text("- Never force-push.\n- Never run `git reset --hard`.\n- Be brief.\n")
    claude_log(home, project, "ship it", shell("git push"))
    page = sayonce("report", "--out", "-")
    assert re.findall(r'data-verdict="(\w+)"', page) == ["untested", "untested", "uncheckable"]
    assert "none tested yet" in words(page) and "badge kept" not in page
    claude_log(home, project, "ship the rest", shell("git push"), shell("git push"), id="s2", day=1)
    assert "1 of 1 tested rule kept" in words(sayonce("report", "--out", "-"))


def test_a_guarded_rule_is_not_offered_again(log, project, sayonce):
    (project / "AGENTS.md").write_text("- Use pnpm, not npm.\n")
    (id,) = set(re.findall(r"sayonce guard (\w+)<", sayonce("report", "--out", "-")))
    sayonce("guard", id, "--yes", "--agent", "claude")
    page = words(sayonce("report", "--out", "-"))
    assert "Guarded for claude." in page and f"sayonce guard {id}" not in page


def test_logs_without_timestamps(project, home, sayonce):
    log = claude_log(home, project, "add a parser", agent("Done."), COMPLAINT, agent("Mended."), RULE)
    log.write_text(re.sub(r'"timestamp": "[^"]*", ', "", log.read_text()))
    page = words(sayonce("report", "--out", "-"))
    assert "These logs have no timestamps" in page and RULE in page
    assert "1970" not in page and "None" not in page.replace("None found", "")


def test_the_home_folder_is_not_named(project, home, sayonce):
    (project / "AGENTS.md").write_text("- Use pnpm, not npm.\n")
    claude_log(home, project, "add a parser", shell(f"npm install {home}/parser"))
    page = sayonce("report", "--out", "-")
    assert "npm install ~/parser" in page and str(home) not in page and str(project) not in page


def test_with_no_logs_it_says_where_it_looked(project, sayonce):
    assert "Looked in" in sayonce("report", "--out", "empty.html")
    assert "No typed turns yet" in (project / "empty.html").read_text(encoding="utf-8")


@posix
def test_it_replaces_an_empty_file_and_its_own_page_through_a_link(log, project, sayonce):
    (project / "page.html").touch(0o644)
    (project / "link.html").symlink_to("page.html")
    sayonce("report", "--out", "page.html", "--agent", "codex")
    sayonce("report", "--out", "link.html")
    assert (project / "link.html").is_symlink()
    assert RULE in (project / "page.html").read_text(encoding="utf-8")
    assert stat.S_IMODE((project / "page.html").stat().st_mode) == 0o600


@posix
@pytest.mark.parametrize(
    ("out", "reason"),
    [
        ("AGENTS.md", "name of a memory file"),
        ("CLAUDE.md", "name of a memory file"),
        (".cursorrules", "name of a memory file"),
        ("to-memory.html", "name of a memory file"),
        ("to-log.html", "name of a memory file, a log"),
        ("index.html", "is no sayonce report"),
        ("locked.html", "read-only"),
        (".git", "is a folder"),
        ("new/", "needs the name of a file"),
        ("", "needs the name of a file"),
        ("missing/report.html", "there is no folder"),
        ("index.html/report.html", "there is no folder"),
        ("dangling.html", "leads nowhere"),
        ("loop.html", "cannot write the report"),
        ("pipe", "not a regular file"),
        pytest.param("x" * 300, "too long", id="long"),
    ],
)
def test_a_bad_destination_is_refused_and_nothing_changes(out, reason, log, project, sayonce):
    (project / "AGENTS.md").write_text("- Be brief.\n")
    (project / "index.html").write_text("<!doctype html>\n<h1>Shop</h1>\n")
    (project / "locked.html").touch(0o400)
    os.mkfifo(project / "pipe")
    for name, target in {"to-memory": "AGENTS.md", "to-log": log, "dangling": "gone", "loop": "loop.html"}.items():
        (project / f"{name}.html").symlink_to(target)

    def files():
        return {path: os.path.isfile(path) and path.read_bytes() for path in project.iterdir()}

    before = files()
    (line,) = sayonce("report", "--out", out, status=1).splitlines()
    assert reason in line
    assert files() == before


def test_a_full_disk_leaves_the_earlier_page(log, project, sayonce, monkeypatch):
    sayonce("report", "--out", "page.html", "--agent", "codex")
    earlier = (project / "page.html").read_bytes()

    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    assert "No space left" in sayonce("report", "--out", "page.html", status=1)
    assert (project / "page.html").read_bytes() == earlier
    assert sorted(path.name for path in project.iterdir()) == [".git", "page.html"]


@posix
@pytest.mark.slow
def test_open_hands_the_file_to_the_browser(log, project):
    variables = {"PATH": os.environ["PATH"], "HOME": os.environ["HOME"], "BROWSER": "echo"}
    command = [sys.executable, "-m", "sayonce", "report", "--open", "--out", "a page.html"]
    printed = subprocess.run(command, env=variables, capture_output=True, text=True, check=True).stdout
    assert (project / "a page.html").as_uri() in printed


@pytest.mark.parametrize("options", [("--out", "-", "--json"), ("--out", "-", "--open"), ("--demo", "--all")])
def test_options_that_do_not_go_together(options, project, sayonce):
    assert "Error" in sayonce("report", *options, status=2)


@pytest.mark.parametrize("since", ["999999w", "0002-01-01"])
def test_any_age_can_be_shown(sayonce, project, since):
    assert sayonce("report", "--since", since, "--json")["by_session"] == []
