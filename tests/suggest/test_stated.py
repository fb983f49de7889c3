import pytest

from conversations import DAY, PNPM, START, agent
from memory_desk import commit
from second_stage import SCHEMA

NPM = "From now on always use npm, never pnpm."


def fields(suggestions, *names):
    return [tuple(item[name] for name in names) for item in suggestions]


def test_a_rule_becomes_one_suggestion_that_cites_each_telling(judge):
    judge.say("Use Bun", agent("Done."), "no, use bun not npm")
    [found] = judge.pending()
    assert fields([found], "kind", "action", "scope", "text") == [("stated", "add", "project", "Use `bun`, not `npm`.")]
    assert found["evidence"][-1]["quote"] == "no, use bun not npm"


def test_a_one_off_is_never_suggested(judge):
    judge.say("Don't commit yet")
    assert judge.pending("--sensitivity", "high") == []


def test_a_rule_said_in_two_sessions_comes_first_and_one_that_keeps_coming_back_is_critical(judge):
    for typed in (SCHEMA, PNPM, PNPM):
        judge.say(typed)
    assert [("pnpm" in item["text"], item["priority"]) for item in judge.pending()] == [
        (True, "high"),
        (False, "normal"),
    ]
    judge.say(PNPM)
    assert judge.pending()[0]["priority"] == "critical"


@pytest.mark.parametrize(
    ("line", "typed"),
    [
        ("Keep PRs small. Never commit `notes.txt` - it holds drafts.", "Never commit notes.txt"),
        ("Never log passwords.", "tidy the signup form first, and never log passwords"),
    ],
)
def test_a_written_rule_is_not_suggested_again(judge, line, typed):
    judge.say(typed)
    judge.put("- Never commit .env\n")
    assert fields(judge.pending("--sensitivity", "high"), "action") == [("add",)]
    judge.put(f"- {line}\n")
    assert ("add",) not in fields(judge.pending("--sensitivity", "high"), "action")


def test_a_change_of_mind_replaces_what_was_said(judge):
    judge.say(NPM)
    [old] = judge.pending()
    judge.say(PNPM)
    assert fields(judge.pending(), "action", "replaces") == [("replace", old["text"])]


def test_the_opposite_of_a_written_rule_replaces_it(judge):
    judge.put("- Use npm.\n")
    commit(judge.project, date=int(START - DAY))
    judge.say(PNPM)
    assert fields(judge.pending(), "action", "replaces") == [("replace", "Use npm.")]


def test_one_project_does_not_rewrite_a_user_level_rule(judge):
    judge.say(PNPM)
    (judge.home / ".claude" / "CLAUDE.md").write_text("- Use npm.\n")
    assert fields(judge.pending(), "action", "scope") == [("add", "project")]


@pytest.mark.parametrize(("elsewhere", "scope"), [("Always use pnpm, never npm.", "user"), (NPM, "project")])
def test_a_rule_that_was_said_in_another_project_too_is_the_users(judge, tmp_path, elsewhere, scope):
    (tmp_path / "other" / ".git").mkdir(parents=True)
    judge.say(PNPM)
    judge.say(elsewhere, project=tmp_path / "other")
    judge("signals", "--all")
    assert fields(judge.pending(), "scope") == [(scope,)]


def test_a_rule_that_is_said_to_hold_everywhere_is_the_users(judge):
    judge.say("From now on, in all my projects, use British spelling.")
    assert fields(judge.pending(), "scope") == [("user",)]


def test_a_rule_that_would_hold_a_secret_is_not_suggested(judge):
    judge.say("From now on always deploy with the token ghp_" + "a1B2c3D4e5F6" * 3)
    assert judge.pending("--sensitivity", "high") == []


def test_only_the_rule_and_complaints_about_it_restate_it(judge):
    judge.put("- Never commit `notes.txt`.\n- Run the tests before committing.\n")
    again = ["you committed notes.txt again", "don't commit notes.txt", "always run tests before you commit"]
    for typed in (*again, "commit", "never commit .env", "don't commit notes.txt yet", "run the tests and commit"):
        judge.say("Tidy up.", agent("Done."), typed)
    rules = judge("rules", "--json").json["rules"]
    assert [[item["quote"] for item in rule["restated"]] for rule in rules] == [again[:2], again[2:]]


def test_each_analysis_in_one_process_sees_the_files_as_they_are_then(judge, project):
    judge.say(PNPM)
    assert fields(judge.pending(), "target") == [(str(project / "CLAUDE.md"),)]
    (project / "AGENTS.md").write_text("# Notes\n")
    assert fields(judge.pending(), "target") == [(str(project / "AGENTS.md"),)]
    (project / "AGENTS.md").write_text("- Always use pnpm, never npm.\n")
    assert judge.pending() == []
