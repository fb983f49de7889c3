"""From a log to the memory file, on the inputs where tools of this kind go wrong."""

import json

import pytest

from conversations import agent, edit, shell
from memory_desk import files_in

WORK = ("Add a signup form", edit("src/signup.ts"), agent("I added the signup form."))
NPM = ("Install the dependencies", shell("npm install"), agent("Installed them with npm."))


def last_signals(judge):
    signals = json.loads(judge("signals", "--json").out.splitlines()[-1])["signals"]
    return {name for signal in signals if signal["level"] != "low" for name in (signal["kind"], signal["family"])}


def test_a_rule_is_suggested_explained_accepted_and_undone(judge):
    log = judge.say(*NPM, "no, use bun not npm")
    (suggestion,) = judge.pending()
    assert suggestion["text"] == "Use `bun`, not `npm`."
    assert suggestion["evidence"] == [suggestion["evidence"][0] | {"source": str(log), "line": 4}]
    assert "Installed them with npm." in judge("explain", suggestion["id"]).words

    assert judge("accept", suggestion["id"]).status == 0
    assert "- Use `bun`, not `npm`." in judge.read(suggestion["target"])
    assert judge.pending() == []

    assert judge("undo").status == 0
    assert files_in(judge.project) == {}
    assert [again["id"] for again in judge.pending()] == [suggestion["id"]]


@pytest.mark.parametrize(
    "steps",
    [
        ("The page is blank", agent("Anything in the console?"), "no errors in the console"),
        (*WORK, "Stop the database container"),
        (*WORK, "oops, I gave you the wrong port, it's 8081"),
        (*WORK, "why does this fail?\nERROR: you must never call init twice"),
        (*WORK, "why does this fail?\n```\nAlways use the pool. Never open a connection yourself.\n```"),
    ],
    ids=lambda steps: steps[-1][:30],
)
def test_what_only_looks_like_a_complaint_or_a_rule(judge, steps):
    judge.say(*steps)
    assert "frustration" not in last_signals(judge)
    assert judge.pending() == []


def test_a_correction_needs_no_cue_word(judge):
    judge.say(*WORK, "You skipped the empty-list case again")
    assert last_signals(judge) & {"correction", "repetition"}


def test_a_one_off_is_a_prohibition_and_no_suggestion(judge):
    judge.say(*WORK, "Don't commit yet")
    assert "prohibition" in last_signals(judge)
    assert judge.pending("--sensitivity", "high") == []


@pytest.mark.parametrize(
    "wish",
    [
        "The save button should always be visible at the bottom of the form",
        "The modal must never close when the user clicks outside it",
        "I never got the confirmation email",
    ],
)
def test_a_feature_requirement_is_no_rule(judge, wish):
    judge.say(*WORK, wish)
    assert judge.pending() == []


@pytest.mark.parametrize("written", [False, True])
def test_the_rule_is_in_the_turn_before(judge, written):
    if written:
        judge.put("- Migrations go in db/changes.\n")
    judge.say(*WORK, "migrations go in db/changes", agent("Moved."), "add that to AGENTS.md")
    texts = [suggestion["text"] for suggestion in judge.pending()]
    assert ["db/changes" in text for text in texts] == ([] if written else [True])


def test_the_newer_opposite_replaces_the_older(judge):
    judge.say(*WORK, "use npm, not bun")
    judge.say(*WORK, "use bun, not npm")
    (suggestion,) = judge.pending()
    assert (suggestion["action"], suggestion["text"]) == ("replace", "Use `bun`, not `npm`.")


def test_one_rule_in_other_words_is_one_suggestion_of_higher_priority(judge):
    for words in ("always use pnpm here, never npm", "we use pnpm in this repo, not npm", "I told you, pnpm not npm!"):
        judge.say(*NPM, words)
    (suggestion,) = judge.pending()
    assert len(suggestion["evidence"]) == 3
    assert suggestion["priority"] != "normal"


def test_a_choice_that_is_also_a_rule_is_suggested_once(judge):
    judge.say("Should we use pnpm or npm?", agent("Either works."), "Let's go with pnpm.")
    judge.say(*NPM, "always use pnpm here, never npm")
    assert len(judge.pending()) == 1


def test_a_written_rule_is_shown_as_failing_and_not_suggested_again(judge):
    judge.put("- Never commit notes.txt\n", "CLAUDE.md")
    judge.say(
        "commit it", shell("git add notes.txt && git commit -m x"), agent("Done."), "you committed notes.txt again"
    )
    assert {suggestion["action"] for suggestion in judge.pending()} <= {"strengthen"}
    (rule,) = judge("rules", "--json").json["rules"]
    assert [evidence["quote"] for evidence in rule["restated"]] == ["you committed notes.txt again"]


def test_a_rule_of_several_projects_is_offered_for_the_user(judge, tmp_path):
    (other := tmp_path.resolve() / "other").mkdir()
    judge.say(*WORK, "never put emojis in commit messages", project=other)
    judge.say(*WORK, "Never use emojis in commit messages.")
    judge("analyze", "--all")
    (suggestion,) = judge.pending()
    assert suggestion["scope"] == "user"
    assert suggestion["target"].startswith(str(judge.home))


def test_its_own_output_is_no_evidence(judge):
    judge.say(*NPM, "no, use bun not npm")
    before = judge.pending()
    judge.say(*WORK, f"what is this?\n{judge('analyze').out}")
    assert judge.pending() == before


def test_a_secret_is_not_stored_shown_or_written(judge):
    secret = "ghp_" + "a1B2c3D4e5" * 3 + "F6g7H8"
    judge.say(*WORK, f"no, never commit tokens to the repo. You left {secret} in there")
    (suggestion,) = judge.pending()
    shown = (
        judge("explain", suggestion["id"]).out + judge("accept", suggestion["id"], "--text", "Never commit tokens.").out
    )
    kept = [*files_in(judge.home / "state").values(), *files_in(judge.project).values(), shown.encode()]
    assert not any(secret[4:].encode() in content for content in kept if content)


@pytest.mark.parametrize(
    "rule",
    [
        "From now on answer in short sentences",
        "We use Bun here",
        "When working on auth, always use the session helper",
        "Nunca uses npm, usa siempre pnpm",
        "N'utilise jamais npm, toujours pnpm",
        "Verwende immer pnpm statt npm",
        "以后不要用 npm，一律用 pnpm",
        "今後は必ず pnpm を使ってください",
    ],
)
@pytest.mark.parametrize("before", [(), WORK], ids=["first", "later"])
def test_an_order_that_is_said_to_last_is_suggested_at_once(judge, before, rule):
    judge.say(*before, rule)
    assert [suggestion["needs_wording"] for suggestion in judge.pending()] == [False]


@pytest.mark.parametrize(
    ("sessions", "pattern"),
    [
        ([("Use Bun", "Please use Bun, not npm", "I already told you to use Bun!")], "escalation"),
        ([("Use TypeScript",), ("Remember to use TypeScript",), ("Again, TypeScript not JavaScript",)], "cyclical"),
        ([("Don't use any types", "I said no any types", "Again, avoid any types")], "persistent_violation"),
    ],
)
def test_a_rule_that_keeps_coming_back_is_one_urgent_suggestion_with_all_its_evidence(judge, sessions, pattern):
    for turns in sessions:
        judge.say(*WORK, *(step for turn in turns for step in (turn, agent("Done."))))
    document = judge("analyze", "--json").json
    assert pattern in {found["kind"] for found in document["patterns"]}
    (suggestion,) = document["suggestions"]
    assert (suggestion["priority"] != "normal", len(suggestion["evidence"])) == (True, 3)
