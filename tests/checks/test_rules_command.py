import json
import subprocess

import pytest

from conversations import DAY, START, agent, claude_log, edit, shell
from native_logs import REFUSAL, call, claude, codex, function, output, result, write
from sayonce.checks import results as rule_checks
from sayonce.cli.main import run

RULE = "Use `bun`, not `npm`."


@pytest.fixture
def sayonce(capfd):
    def call(*arguments, status=0):
        assert run(list(arguments)) == status
        out = capfd.readouterr().out
        return json.loads(out) if "--json" in arguments else " ".join(out.split())

    return call


def write_rules(project, *rules, day=None):
    (project / "AGENTS.md").write_text("".join(f"- {rule}\n" for rule in rules))
    if day is not None:
        git = ["git", "-c", "user.name=t", "-c", "user.email=t@example.com"]
        subprocess.run([*git, "add", "AGENTS.md"], check=True)
        subprocess.run([*git, "commit", "-qm", "rules", f"--date=@{START + day * DAY:.0f} +0000"], check=True)


def strengthenings(sayonce):
    return [one for one in sayonce("analyze", "--json")["suggestions"] if one["action"] == "strengthen"]


def test_evidence_is_divided_at_the_date_of_the_rule(project, home, sayonce):
    write_rules(project, RULE, day=2)
    claude_log(home, project, "set it up", shell("npm i"), "no, use bun, not npm", id="early")
    log = claude_log(home, project, "add a parser", shell("npm i p"), "I told you: use bun, not npm", id="late", day=3)
    claude_log(home, project, "add a linter", shell("bun add l"), id="fine", day=4)
    (rule,) = sayonce("rules", "--json")["rules"]
    assert (rule["verdict"], rule["line"], rule["written"]) == ("broken", 1, "2026-03-04T09:00:00Z")
    assert [(one["source"], one["line"], one["quote"]) for one in rule["violations"]] == [(str(log), 2, "npm i p")]
    assert [one["line"] for one in rule["restated"]] == [3]
    assert (rule["sessions"], rule["occasions"]) == (2, 2)
    assert [(one["session"], one["violations"]) for one in rule["by_session"]] == [("late", 1), ("fine", 0)]
    assert (rule["before"]["sessions"], len(rule["before"]["violations"]), len(rule["before"]["restated"])) == (1, 1, 1)
    assert f"sayonce guard {rule['id']}" in sayonce("rules")
    assert "early.jsonl" in sayonce("rules", "--rule", rule["id"])
    assert sayonce("rules", "--json", "--session", "fine")["rules"][0]["verdict"] == "untested"
    sayonce("rules", "--rule", "none", status=1)


def test_kept_needs_occasions_since_the_rule_was_written(project, home, sayonce):
    write_rules(project, RULE, "Never force-push.", "Keep functions short.", day=1)
    claude_log(home, project, "go", *[shell("git push")] * 3, id="early")
    claude_log(home, project, "go on", *[shell("bun test")] * 3, shell("grep npm a"), id="late", day=2)
    rules = sayonce("rules", "--json")["rules"]
    assert [(one["checkable"], one["verdict"]) for one in rules] == [
        (True, "kept"),
        (True, "untested"),
        (False, "uncheckable"),
    ]
    assert strengthenings(sayonce) == []
    assert "1 kept, 1 untested, 1 uncheckable" in sayonce("rules") and "functions" not in sayonce("rules")
    assert "Keep functions short." in sayonce("rules", "--every")


def test_a_complaint_shows_the_written_rule_as_failing_and_adds_no_copy(project, home, sayonce):
    write_rules(project, "Never commit notes.txt")
    claude_log(home, project, "commit this", agent("Committed."), "you committed notes.txt again")
    assert sayonce("rules", "--json")["rules"][0]["verdict"] == "restated"
    assert sayonce("analyze", "--json")["suggestions"] == []
    assert "restated: Never commit notes.txt" in sayonce("rules")


def test_an_accepted_strengthening_starts_the_count_anew_for_every_copy(project, home, sayonce):
    write_rules(project, RULE, day=0)
    (project / "GEMINI.md").write_text(f"- {RULE}\n")
    claude_log(home, project, "set it up", shell("npm i"), "again: use bun, not npm", day=1)
    (offered,) = strengthenings(sayonce)
    assert (offered["text"], len(offered["evidence"])) == ("IMPORTANT: Always use `bun`, not `npm`.", 2)
    sayonce("accept", offered["id"])
    assert (project / "AGENTS.md").read_text() == f"- {offered['text']}\n"
    assert sayonce("analyze", "--json")["suggestions"] == []
    rule = sayonce("rules", "--json")["rules"][0]
    assert (rule["verdict"], len(rule["before"]["violations"])) == ("untested", 1)
    claude_log(home, project, "go on", shell("npm ci"), id="later", day=36500)
    assert [one["text"] for one in strengthenings(sayonce)] == ["CRITICAL: Always use `bun`, not `npm`."]


def test_only_a_changed_session_is_read_again(project, home, sayonce, monkeypatch):
    write_rules(project, RULE)
    claude_log(home, project, "go", shell("npm i"), id="one")
    claude_log(home, project, "go on", shell("ls"), id="two")
    strengthenings(sayonce)
    loaded, load = [], rule_checks.load_session
    monkeypatch.setattr(rule_checks, "load_session", lambda db, id: loaded.append(id) or load(db, id))
    assert (len(strengthenings(sayonce)[0]["evidence"]), loaded) == (1, [])
    claude_log(home, project, "go on", shell("ls"), shell("npm ci"), id="two")
    assert (len(strengthenings(sayonce)[0]["evidence"]), len(loaded)) == (2, 1)


def test_duplicates_contradictions_and_size_are_flagged(project, sayonce):
    write_rules(project, RULE, "Always use bun instead of npm.", "Use npm, not bun.")
    with (project / "AGENTS.md").open("a") as file:
        file.write("\n```\n" + "x" * 31_000 + "\n```\n")
    document = sayonce("rules", "--json")
    first, second, third = document["rules"]
    assert (first["duplicates"], first["contradictions"]) == ([second["id"]], [third["id"]])
    assert "32 KiB" in document["warnings"][0]
    assert all(word in sayonce("rules") for word in ("Duplicates", "Contradicts", "Warning"))


def test_a_rule_for_certain_paths_is_not_held_against_other_work(project, home, sayonce):
    folder = project / ".claude" / "rules"
    folder.mkdir(parents=True)
    (folder / "web.md").write_text('---\npaths:\n  - "web/**"\n---\n- Never use `console.log`.\n- Never use npm.\n')
    (folder / "ts.md").write_text('---\npaths:\n  - "**/*.ts"\n---\n- Never use yarn.\n')
    edits = (edit(str(project / path), "console.log(1)") for path in ("cli.js", "web/a.js", "docs/web/a.js"))
    claude_log(home, project, "go", *edits, shell("npm ci"), shell("cd web && npm ci"), shell("yarn"))
    assert broken_by(sayonce) == [[], ["web/a.js: console.log(1)"], ["cd web && npm ci"]]


def broken_by(sayonce, *arguments):
    return [[one["quote"] for one in rule["violations"]] for rule in sayonce("rules", "--json", *arguments)["rules"]]


def claude_ran(home, project, *records):
    write(home / ".claude" / "projects" / "shop" / "s.jsonl", claude("carry on", *records, cwd=project))


def test_the_branch_is_the_logged_one_until_a_checkout_changes_it(project, home, sayonce):
    write_rules(project, "Never force-push to main.")
    steps = [
        ("git push -f # unknown", {}),
        ("git push -f # logged", {"gitBranch": "main"}),
        ("git push -f # another checkout", {"gitBranch": "main", "cwd": f"{project}/.claude/worktrees/a"}),
        ("git checkout -b topic", {"gitBranch": "main"}),
        ("git push -f # the log lags", {"gitBranch": "main"}),
        ("git push -f # on the topic", {"gitBranch": "topic"}),
        ("git push -f # back", {"gitBranch": "main"}),
    ]
    claude_ran(home, project, *(call("Bash", script, command=script) | facts for script, facts in steps))
    assert broken_by(sayonce) == [["git push -f # logged", "git push -f # back"]]


def test_codex_tells_the_branch_once_and_the_folder_with_each_call(project, home, sayonce):
    write_rules(project, "Never commit to main.", "Don't run `cargo test` at the root.")
    steps = [("git commit -m a", ""), ("git switch topic", ""), ("git commit -m b", ""), ("git switch main", "")]
    steps += [("git commit -m c", ""), ("cargo test a", "core"), ("cargo test b", str(project))]
    records = []
    for script, folder in steps:
        failed = script == "git switch main"
        records += [function("shell", script, command=script, workdir=folder), output(f"Exit code: {failed:d}", script)]
    log = codex("carry on", *records, cwd=project, git={"branch": "main"})
    write(home / ".codex" / "sessions" / "2026" / "03" / "01" / "rollout-1.jsonl", log)
    assert broken_by(sayonce) == [["git commit -m a"], ["cargo test b"]]


def test_code_that_was_already_there_is_no_violation(project, home, sayonce):
    write_rules(project, "Never use `console.log`.")
    claude_ran(
        home,
        project,
        call("Edit", "1", file_path="a.js", old_string="console.log(a)", new_string="console.log(a, b)"),
        call("Read", "2", file_path="b.js"),
        call("Write", "3", file_path="b.js", content="console.log(old)"),
        call("Edit", "4", file_path="c.js", old_string="f()", new_string="console.log(f())"),
        call("Write", "5", file_path="d.js", content="console.log(d)"),
    )
    assert broken_by(sayonce) == [["c.js: console.log(f())", "d.js: console.log(d)"]]


def test_a_refused_call_is_counted_as_refused_and_not_as_broken(project, home, sayonce, tmp_path):
    write_rules(project, RULE)
    claude_ran(home, project, call("Bash", command="npm i"), result(REFUSAL, error=True))
    (rule,) = sayonce("rules", "--json")["rules"]
    assert (rule["violations"], [one["quote"] for one in rule["refused"]]) == ([], ["npm i"])
    assert rule["by_session"][0]["refused"] == 1 and strengthenings(sayonce) == []
    assert "1 call refused" in sayonce("rules", "--every")
    assert "refused: npm i" in sayonce("rules", "--rule", rule["id"])
    sayonce("report", "--out", str(tmp_path / "report.html"))
    assert "<b>1 call</b> refused" in (tmp_path / "report.html").read_text()


def test_a_project_without_rules_says_so(project, sayonce):
    assert sayonce("rules", "--json")["rules"] == []
    assert "No rules" in sayonce("rules")
