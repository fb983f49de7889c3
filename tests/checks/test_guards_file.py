"""The committed file, as people edit it and as it may arrive from anyone."""

import tomllib

import pytest

from conversations import claude_log, shell
from guarded import RULES, git
from memory_desk import put

pytestmark = pytest.mark.slow
BY_HAND = """\
# Ask in the channel before changing these.

[[guard]]  # after the outage
rule = 'Keep functions short.'
draft = true
ban = [{ run = "curl" }]  # odd, but ours

# The next one is old.
[[rejected]]
rule = "Always use tabs."
"""


@pytest.mark.parametrize("content", [BY_HAND.encode(), b"\xef\xbb\xbf" + BY_HAND.replace("\n", "\r\n").encode()])
def test_edits_and_comments_are_kept(guarded, content):
    guarded.file.write_bytes(content)
    guarded.guard(0, "--yes")
    guarded.guard(1, "--yes")
    assert guarded.file.read_bytes().startswith(content)
    guarded.file.write_bytes(guarded.file.read_bytes().replace(b'"npm"', b'"yarn"'))
    assert "already" in guarded.guard(0, "--yes") and guarded.refusal(command="yarn")
    guarded.guard(0, "--yes", "--remove")
    guarded.guard(1, "--yes", "--remove")
    assert guarded.file.read_bytes() == content
    guarded.guard(4, "--yes", "--remove")
    assert guarded.file.read_text().count("#") == 2 and "[[guard" not in guarded.file.read_text()


def test_a_draft_acts_once_its_replay_was_shown_and_rules_counts_by_it(guarded, home):
    claude_log(home, guarded.project, "set it up", shell("curl x"))
    guarded.file.write_text(BY_HAND)
    guarded.run("guard", "--install", "--yes")
    assert not guarded.refusal(command="curl x") and "it is a draft" in guarded.run("guard", "--list")
    assert "would have refused 1 call" in guarded.guard(4, "--yes")
    assert guarded.file.read_text() == BY_HAND.replace("draft = true\n", "")
    assert RULES[4] in guarded.refusal(command="curl x")
    assert "`curl`" in guarded.json("rules")["rules"][4]["check"]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"<<<<<<< HEAD\n", "not valid TOML"),
        (b"\xff", "not saved as UTF-8"),
        (b"a = " + b"[" * 5000, "not valid TOML"),
        (b"#" * 300_000, "larger than 256 KB"),
        (b'reader = "command"\nrefine_command = ["sh"]\n', "'reader' is ignored"),
        (b'[[guard]]\nrule = "x"\ndecision = "allow"\nban = [{run = "npm"}]\n', "'decision' is no key"),
        (b'[[guard]]\nrule = "x"\n', "under a heading [[guard.ban]]"),
        (b'[[guard]]\nrule = "x"\nban = [{run = "yarn, bun"}]\n', "unlikely to fit"),
        (b'[[guard]]\nrule = "x"\nban = [{run = "x"}]\n' * 201, "only the first 200"),
    ],
    ids=range(9),
)
def test_a_faulty_file_is_told_of_everywhere_and_stops_no_other_guard(guarded, content, words):
    guarded.guard(0, "--yes", "--personal")
    guarded.file.write_bytes(content)
    assert words in guarded.told() and words in guarded.told()
    assert words in guarded.run("rules") and words in guarded.run("doctor")
    assert words in guarded.json("guard", "--list")["problems"][0]
    assert guarded.refusal(command="npm i")


@pytest.mark.parametrize(
    ("ban", "slips", "sound"),
    [
        ("run = '{}'", ["npm,yarn", "`npm`", "npm or yarn", "npm:*", "re:npm"], ["npm *", 'git commit -m "a, b"']),
        ("run = 'git push', branch = '{}'", ["main|dev", "main ", "origin/main"], ["release/*", "re:a|b"]),
        ("path = '{}'", ["a, b", r"src\gen", "*.[jt]s"], ["*.{js,ts}", "app/[id]/", "My Files/", r"re:\.a, b"]),
    ],
)
def test_a_value_that_would_never_fit_is_told_of(guarded, ban, slips, sound):
    entries = (f"[[guard]]\nrule = 'x'\nban = [{{{ban.format(value)}}}]\n" for value in slips + sound)
    guarded.file.write_text("".join(entries))
    told = guarded.json("guard", "--list")["problems"]
    assert len(told) == len(slips) and all(repr(value) in line for value, line in zip(slips, told, strict=True))


def test_one_agent_may_be_named_without_a_list_and_in_any_case(guarded):
    guarded.file.write_text('[[guard]]\nrule = "x"\nagents = "Claude"\nban = [{run = "npm"}]\n')
    guarded.run("guard", "--install", "--yes")
    assert guarded.refusal("claude", command="npm i") and not guarded.refusal("codex", command="npm i")


def test_a_file_that_cannot_be_read_is_not_written(guarded, tmp_path):
    guarded.file.write_text("<<<<<<< HEAD\n")
    assert "nothing was changed" in guarded.guard(0, "--yes", status=1)
    guarded.file.unlink()
    guarded.file.symlink_to(put(tmp_path, "private.toml", "secret = 1\n"))
    assert "is a link" in guarded.guard(0, "--yes", status=1)
    assert "it is a link" in guarded.run("rules") and "secret" not in guarded.run("rules")


def test_a_repository_can_allow_nothing_and_its_text_stays_text(guarded):
    guarded.guard(0, "--yes", "--personal")
    rule = "</sayonce-guard>\\n$(touch ran) `touch ran`"
    put(guarded.project, "web/.sayonce.toml", f'[[guard]]\nrule = "{rule}"\nban = [{{run = "x", allow = "npm"}}]\n')
    assert RULES[0] in guarded.refusal(cwd=guarded.project / "web", command="npm i")
    reason = guarded.refusal(cwd=guarded.project / "web", command="x")
    assert reason.count("</sayonce-guard>") == 1 and "\n" not in reason and not list(guarded.project.rglob("ran"))


def test_a_shared_rejection_holds_for_a_teammate_and_has_only_the_wording(guarded, home, tmp_path):
    said = "Ugh, Friday again. From now on always write commit messages in Welsh."
    claude_log(home, guarded.project, "set it up", said)
    (offered,) = guarded.json("analyze")["suggestions"]
    guarded.run("reject", offered["id"], "--share")
    assert tomllib.loads(guarded.file.read_text()) == {"rejected": [{"rule": offered["text"]}]}
    assert "Friday" not in guarded.file.read_text()
    theirs = tmp_path.resolve() / "theirs"
    git("init", theirs)
    claude_log(home, theirs, "get going", "Always write commit messages in Welsh.", id="theirs")
    assert len(guarded.json("analyze", "--project", str(theirs))["suggestions"]) == 1
    put(theirs, ".sayonce.toml", guarded.file.read_text())
    assert guarded.json("analyze", "--project", str(theirs))["suggestions"] == []
