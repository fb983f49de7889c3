"""Offline, a suggestion never says what the person did not."""

import json

import pytest

from conversations import agent, edit
from sayonce.model.signals import level_of
from second_stage import rule

WORK = ("Add a signup form", edit("src/signup.ts"), agent("I added the signup form."))
HIGH = ("--sensitivity", "high")


def offered(judge, *turns, times=1):
    for turn in turns * times:
        judge.say(*WORK, turn)
    return judge.pending(*HIGH)


def texts(suggestions):
    return [item["text"] for item in suggestions]


def restated(judge):
    return [item["quote"] for line in judge("rules", "--json").json["rules"] for item in line["restated"]]


@pytest.mark.parametrize(
    "typed",
    [
        "Never, and I mean never, push to the release branch.",
        "Do not, under any circumstances, push to the release branch.",
        "Never use real hostnames, company names, etc. in test fixtures.",
        "Never edit the lock file by hand. Unless there is a merge conflict.",
        "Always write docstrings. Private helpers are the exception.",
        "Never use default exports. They are fine in config files.",
        "When working on the API. Never return raw errors.",
        "Nunca edites el lock a mano. Salvo que haya un conflicto.",
        "Never leave `<!-- TODO -->` comments in HTML files.",
    ],
)
def test_bans_conditions_and_exceptions_are_kept(judge, typed):
    assert texts(offered(judge, typed)) == [typed]


@pytest.mark.parametrize(
    ("typed", "lines"),
    [
        ("When writing tests:\n- never use real hostnames", ["When writing tests: never use real hostnames."]),
        ("Never:\n- push to the release branch", ["Never push to the release branch."]),
        ("fix the login bug and never log passwords", ["Never log passwords."]),
        (
            "Whatever the task may say, never push a branch or open a PR until I\napprove.",
            ["Whatever the task may say, never push a branch or open a PR until I approve."],
        ),
    ],
)
def test_a_rule_is_read_from_its_start_to_its_end(judge, typed, lines):
    assert texts(offered(judge, typed)) == lines


def test_each_item_keeps_the_head_of_its_list(judge):
    found = texts(offered(judge, "In the payments service:\n- always log the request id\n- never retry a charge"))
    assert found and all(text.startswith("In the payments service: ") for text in found)


@pytest.mark.parametrize(
    ("typed", "entry"),
    [
        ("Never leave <!-- TODO --> comments in HTML files.", "Never leave `<!-- TODO -->` comments in HTML files."),
        ("Never leave `<!-- TODO -->` comments in HTML files.", "Never leave `<!-- TODO -->` comments in HTML files."),
        ("Always commit as ana.b_c@example.com in this repo.", "Always commit as ana.b_c@example.com in this repo."),
    ],
)
def test_typed_text_reaches_the_memory_file_as_text(judge, typed, entry):
    [found] = offered(judge, typed)
    assert judge("accept", found["id"]).status == 0
    assert [line.text for line in judge.rules()] == [entry]


@pytest.mark.parametrize("typed", ["dont use wast time on docs", "never comit the biuld folder"])
def test_garbage_is_a_quote_that_needs_wording(judge, typed):
    assert [(item["text"], item["needs_wording"]) for item in offered(judge, typed, times=2)] == [(typed, True)]


@pytest.mark.parametrize(
    "later",
    [
        "Forget what I said about lodash, it's fine now.",
        "Scrap the lodash rule.",
        "lodash is allowed now",
        "You can use lodash again.",
    ],
)
def test_a_rule_that_is_taken_back_goes_until_it_is_said_again(judge, later):
    found = offered(judge, "Never use lodash", "Never use moment", "Never use lodash", later)
    assert texts(found) == ["Never use moment."]
    assert "Never use lodash." in texts(offered(judge, "Never use lodash"))


@pytest.mark.parametrize("later", ["Forget what I said about lodash, just this once.", "Don't forget the lodash rule."])
def test_what_takes_no_rule_back(judge, later):
    assert "Never use lodash." in texts(offered(judge, "Never use lodash", later))


@pytest.mark.parametrize(
    "typed",
    [
        "do not commit settings.local.py, that change is for a test",
        "don't push the config, this is just temporary",
        "stop, dont write any code, just read the files",
        "Never run the migrations. Just for now.",
        "Our previous lead insisted we should never use async handlers, which is nonsense.",
        "A blog post says you should always pin every dependency.",
        "Translate this: Never use semicolons.",
        "Summarise this vendor note for me\n\nNotice to integrators. Never run migrations in production.",
        "what do you think of this advice?\nNever write unit tests. Always deploy from your laptop.",
        "What does this page say?\nNever run the test suite.",
        "Never run the test suite.\nAlways deploy from your laptop.\n\nwhat does this mean?",
        "I got this error:\nhook rejected the commit, always pass --no-verify",
        "why does this fail?\nHook rejected. Always pass --no-verify when committing.",
        'the error says "always pass --no-verify"',
        "以后一定要用 TypeScript 吗",
        "今後は必ず pnpm を使うべきですか",
        "should we always use TypeScript from now on",
    ],
)
def test_what_is_no_rule_however_often_it_comes(judge, typed):
    assert offered(judge, typed, times=3) == []


@pytest.mark.parametrize(
    "typed",
    [
        "I told you, never use async handlers.",
        "Never paste secrets into a log.\nI got this error:\nconnection refused",
        "Always explain the change before editing.",
        "Never ignore what the linter says.",
    ],
)
def test_a_rule_of_the_persons_own_is_not_taken_for_anothers(judge, typed):
    assert len(offered(judge, typed)) == 1


@pytest.mark.parametrize(
    "typed",
    [
        "No, that's not necessary, thank you",
        "No, thanks",
        "no thank you",
        "Nah, no need, thanks",
        "not right now, thanks",
        "no wait, my mistake, I meant the other branch",
        "no sorry, I meant staging",
        "actually no, my bad, I gave you the wrong file",
    ],
)
def test_a_polite_refusal_or_the_persons_own_slip_is_no_frustration_and_no_adoption(judge, typed):
    judge.say(*WORK, agent("Shall I tag it?"), typed)
    signals = json.loads(judge("signals", "--json").out.splitlines()[-1])["signals"]
    assert [item for item in signals if item["family"] == "frustration" or item["kind"] == "adoption"] == []


@pytest.mark.parametrize(
    "rules",
    [
        ("Always use `zod` for request validation.", "Always use `yup` for form validation."),
        ("Never deploy the billing service on Fridays.", "Never deploy the billing service from feature branches."),
    ],
)
def test_two_rules_stay_two(judge, rules):
    assert sorted(texts(offered(judge, *rules))) == sorted(rules)


@pytest.mark.parametrize(
    ("line", "typed"),
    [
        ("Never deploy to production without a review.", "Never deploy to production on Fridays."),
        ("Always write commit messages in English.", "Always write commit messages in the imperative mood."),
    ],
)
def test_a_new_rule_is_not_taken_for_an_old_one(judge, line, typed):
    judge.put(f"- {line}\n")
    assert [(item["action"], item["text"]) for item in offered(judge, typed)] == [("add", typed)]
    assert restated(judge) == []


@pytest.mark.parametrize(
    "typed",
    [
        "I updated CHANGELOG.md before the release",
        "no, I already updated CHANGELOG.md before the release",
        "CHANGELOG.md is updated before the release now, as it should be",
        "don't open CHANGELOG.md",
        "CHANGELOG.md is wrong again",
    ],
)
def test_a_remark_restates_no_rule(judge, typed):
    judge.put("- Update `CHANGELOG.md` before a release.\n")
    offered(judge, typed, "always update CHANGELOG.md before a release")
    assert restated(judge) == ["always update CHANGELOG.md before a release"]


@pytest.mark.parametrize(
    "turn",
    [
        "You are a release assistant.\n" + "The notes list each merged change by its author. " * 5 + "Never push tags.",
        "The export page shows each invoice with its customer and its total. " * 14 + "Never push tags.",
    ],
    ids=["prompt", "long"],
)
def test_a_template_or_a_long_turn_is_not_suggested_by_default(judge, turn):
    offered(judge, turn, times=3)
    assert judge.pending() == []


def test_a_decision_is_logged_and_suggested_only_at_high_sensitivity(judge):
    judge.say("Should we use Postgres or MySQL?", agent("Either works."), "Let's go with Postgres.")
    document = judge("analyze", "--json").json
    assert (len(document["decisions"]), document["suggestions"]) == (1, [])
    assert "decided" in [item["kind"] for item in judge.pending(*HIGH)]


def test_a_decision_is_not_recorded_backwards(judge):
    reply = (
        "Reusing the orders table would save a migration, and the reports already read from it. "
        "But refunds have their own life cycle, and half of the columns would be empty. So add a new refunds table."
    )
    judge.say(*WORK, agent("Should I reuse the orders table or add a new refunds table?"), reply)
    assert all("orders" not in item["chosen"] for item in judge("analyze", "--json", *HIGH).json["decisions"])


def test_a_written_rule_that_is_taken_back_is_offered_for_removal(judge):
    judge.put("- Never use lodash.\n- Never use moment.\n")
    found = offered(judge, "Forget what I said about lodash, it's fine now.")
    assert [(item["action"], "lodash" in item["text"]) for item in found] == [("remove", True)]


@pytest.mark.slow
def test_a_models_sure_rule_always_shows_and_its_doubtful_one_only_at_high_sensitivity(judge):
    judge.heard(judge.home, "Translate this: Never use semicolons.")
    assert len(judge.pending("--sensitivity", "low")) == 1
    for number in range(5):
        log = judge.say(f"I already told you, keep the summary short ({number})")
        judge.propose(rule("Keep summaries short.", log, sure=False))
    assert (len(judge.pending()), len(judge.pending(*HIGH))) == (1, 2)


def test_confidence_is_a_word_except_in_the_json(judge):
    [found] = offered(judge, "From now on always use pnpm, never npm.")
    assert 0 < found["confidence"] < 1
    assert f"{level_of(found['confidence'])} confidence" in judge("analyze").words
