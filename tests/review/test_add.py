import pytest

from conversations import PNPM
from memory_desk import RULE, block, files_in
from uses import used


def test_a_rule_is_written_once_and_undone(judge):
    [shown] = judge("add", RULE, "--dry-run", "--json").json["accepted"]
    assert RULE in shown["diff"] and files_in(judge.project) == {}
    assert judge("add", RULE, "--json").json["accepted"] == [shown] and judge.read() == block(RULE)
    assert "already says" in judge("add", "use bun, not npm").words and judge.read() == block(RULE)
    assert "pending" not in judge("undo").out and files_in(judge.project) == {} and judge.pending() == []
    assert judge("add", RULE).status == 0 and judge.read() == block(RULE)


def test_it_settles_the_suggestion_that_says_the_same(judge):
    judge.say(PNPM)
    [pending] = judge.pending()
    [written] = judge("add", "Use pnpm, never npm.", "--json").json["accepted"]
    assert (written["id"], written["text"]) == (pending["id"], "Use pnpm, never npm.") and judge.pending() == []
    judge("undo")
    assert judge.pending() == [pending]


def test_scope_and_file_are_the_persons_to_choose(judge):
    judge("add", RULE)
    [written] = judge("add", RULE, "--scope", "user", "--json").json["accepted"]
    assert written["changed"] and written["file"].startswith(str(judge.home))
    assert judge("add", RULE, "--to", "NOTES.md").status == 0 and RULE in judge.read("NOTES.md")


def test_a_rule_that_one_agent_has_is_written_for_the_other_alone(judge):
    judge.put(f"- {RULE}\n", "CLAUDE.md")
    used(judge.project, "claude", "codex")
    assert judge("add", RULE).status == 0 and "already says" in judge("add", RULE).words
    assert (judge.read("CLAUDE.md"), judge.read()) == (f"- {RULE}\n", block(RULE))


def test_undo_names_only_the_files_that_it_found(judge):
    judge.put("# Shop\n", "CLAUDE.md")
    used(judge.project, "claude", "codex")
    judge("add", RULE)
    (judge.project / "AGENTS.md").unlink()
    assert judge("undo", "--json").json["undone"]["files"] == [str(judge.project / "CLAUDE.md")]


def test_a_written_rule_that_it_contradicts_is_named_and_left(judge):
    judge.put("- Use `npm`, not `bun`.\n")
    assert "may say the opposite" in judge("add", RULE).words
    assert "Use `npm`, not `bun`." in judge.read() and RULE in judge.read()


@pytest.mark.parametrize(
    ("rule", "reason"), [("", "no words"), ("word " * 60, "shorten"), (f"Use ghp_{'a1B2' * 9} to push.", "secret")]
)
def test_a_bad_rule_is_refused(judge, rule, reason):
    assert judge("add", rule).refused(reason) and files_in(judge.project) == {}
