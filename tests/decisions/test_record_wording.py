"""A record names the right option, under a question that it answers."""

import pytest

from conversations import agent
from deciding import OPTIONS, REPLY, found, pick, shown

TASK = "the import is slow"
LETTERED = "Two options:\nA) Poll the API\nB) Use webhooks\n\nWhich one?"


def record(*steps):
    (decision,) = shown(*steps, score=0.9)
    return decision


@pytest.mark.parametrize(
    ("message", "answer", "chosen"),
    [
        (LETTERED, "The polling worries me, and all told B seems safer to run", "Use webhooks"),
        (LETTERED, "Thanks for the list. Write up a plan for option B.", "Use webhooks"),
        ("1. Log failures\n2. Count retries\n\nWant both, or just the log?", "both", "Log failures; Count retries"),
        ("- **(a) is the quick patch.**\n- **(b) is a new parser.**\n\nWhich one?", "let's do b", "a new parser"),
        ("Which one?\n(a) is the quick patch\n(b) is a new parser", "a", "the quick patch"),
        (OPTIONS.text, "option2", "A sessions table"),
        (OPTIONS.text, "I think 2 is the right approach", "A sessions table"),
        ("## Option (a): Poll the API\nEasy.\n## Option (b): Use webhooks\nQuick.", "let's do b", "Use webhooks"),
        ("All told I lean to option 2 (a staging table). Thoughts?", "go with option 2", "a staging table"),
        ("Should the worker keep its cache, or rebuild it?", "keep the cache", "keep its cache"),
        ("Should ids be UUIDs or plain integers?", "the former", "UUIDs"),
        ("Either:\n1. Poll the API, OR\n2. Use webhooks", "1", "Poll the API"),
        (
            "Options:\n1. **Polling**\n2. **Combination** - poll when a hook is late",
            "2",
            "Combination: poll when a hook is late",
        ),
        ("Do we stream the rows, or stage the file?\n\nAnd when is it due?", "stage the file", "stage the file"),
    ],
)
def test_the_option_is_named(message, answer, chosen):
    assert record(TASK, agent(message), answer).chosen == chosen


@pytest.mark.parametrize(
    ("message", "answer", "question", "chosen"),
    [
        (
            "1. **Where do drafts live?**\n   - (a) In the database\n   - (b) In a bucket\n2. Any deadline?",
            "Q1 - b\nQ2 - none",
            "Where do drafts live?",
            "In a bucket",
        ),
        (
            "1. Should the importer skip blank rows?\n2. Any deadline?",
            "1- yes\n2- no",
            "Should the importer skip blank rows?",
            "skip blank rows",
        ),
        (
            "2. Any deadline?\n3. Should ids be UUIDs or integers?",
            "1. fine\n2. no\n3. integers",
            "Should ids be UUIDs or integers?",
            "integers",
        ),
        (
            "Want me to add the retry queue?",
            "let's leave this for a later release",
            "Want me to add the retry queue?",
            "leave this for a later release",
        ),
        (
            "The note can go in the changelog or stay in the commit message.",
            "let's go for the changelog",
            "The note can go in the changelog or stay in the commit message.",
            "the changelog",
        ),
        (
            "I added a fallback parser.",
            "we don't need the fallback parser",
            "Do we need the fallback parser?",
            "we don't need the fallback parser",
        ),
        (
            "Want me to write the docs now, or take a break?",
            "let's keep the retry logic in the client",
            "Should we keep the retry logic in the client?",
            "keep the retry logic in the client",
        ),
    ],
)
def test_the_question_is_the_one_answered(message, answer, question, chosen):
    decision = record(TASK, agent(message), answer)
    assert (decision.question, decision.chosen) == (question, chosen)


def test_only_a_question_on_the_subject_heads_bare_options():
    options = agent("A) Poll the billing API\nB) Use webhooks")
    assert record("how do we hear from the billing service?", options, "B").question.startswith("how do we hear")
    assert record("The billing job died again.", options, "B").question == "Poll the billing API, or Use webhooks?"


def test_a_word_in_common_picks_no_option():
    offer = agent("Which do you prefer?\n1. Add documentation for the data format\n2. Validate the columns")
    decisions = found(TASK, offer, "I already send that data", score=0.9)
    assert not any(decision.chosen.startswith("Add documentation") for decision in decisions)


def test_a_menu_key_does_not_pick_from_another_list():
    earlier = agent("Options:\nA) Poll the API\nB) Use webhooks\nC) Read the log")
    assert shown(TASK, earlier, "hm", agent("Saved.\n\n**[C]** Continue"), "C", score=0.9) == []


@pytest.mark.parametrize("words", ["let's go with your suggestion", "let's drop both for 3", "let's run the tests"])
def test_a_pointer_or_an_errand_is_no_record(words):
    assert shown(TASK, REPLY, words, score=0.95) == []


def test_an_option_that_is_typed_out_goes_before_one_that_shares_more_words():
    message = "Which do you prefer?\n1. Migrate stage 1 today\n2. Migrate everything"
    assert record(TASK, agent(message), "Migrate everything (stage 1 and 2) today").chosen == "Migrate everything"


@pytest.mark.parametrize(
    ("steps", "wrong"),
    [
        (
            [TASK, agent("Options:\n- Verbose streaming\n- Quiet output"), "get rid of verbose streaming"],
            "Verbose streaming",
        ),
        ([TASK, agent("Options:\n1. Poll the API\n2. Use webhooks"), "let's do 1. lint 2. deploy"], "Poll the API"),
        (
            [
                TASK,
                agent("I lean to Option 2.\n\nAlso seen:\n1. A stale lock\n2. A slow test\n\nShall I build Option 2?"),
                "Option 2",
            ],
            "A slow test",
        ),
        (["is the difference between main.go and util.go the logging?", REPLY, "do main.go"], "main.go"),
    ],
)
def test_an_option_that_was_not_picked_is_not_named(steps, wrong):
    assert wrong not in [decision.chosen for decision in shown(*steps, score=0.9) if decision.alternatives]


def test_a_question_that_the_agent_only_quotes_is_not_the_one_answered():
    message = agent('No caller asks "is the cache warming up?"\n\nSo the flag is idle.')
    assert record(TASK, message, "let's drop the cache warming flag").question.startswith("Should we drop")


def test_a_lead_in_is_completed_by_its_options():
    message = agent("For the nightly import, do you want to:\n1. Poll the API\n2. Use webhooks")
    assert (
        record(TASK, message, "2").question == "For the nightly import, do you want to: Poll the API or Use webhooks?"
    )


def test_a_hot_key_is_no_part_of_a_name():
    message = agent("Which layout?\n1. [G]rid of thumbnails\n2. [T]able of rows")
    assert record(TASK, message, "2").chosen == "Table of rows"


def test_asking_for_a_different_approach_names_none():
    assert shown(TASK, REPLY, "let's go with a totally different approach for the import", score=0.95) == []


@pytest.mark.parametrize(
    "words",
    [
        "Thanks. Good list. I'd prefer the real thing, but also happy with recorded test fixtures overnight",
        "Thanks. Good list. Please write a long page in the team wiki on naming and storing recorded test fixtures",
    ],
)
def test_an_option_that_is_conceded_or_mentioned_later_is_not_picked(words):
    message = agent("Do you want a live gateway, or recorded test fixtures overnight?")
    chosen = [decision.chosen for decision in shown(TASK, message, words, score=0.9)]
    assert "recorded test fixtures overnight" not in chosen


def test_a_choice_that_ends_an_aside_loses_the_bracket():
    words = "Archive them (meaning... hide the rows but keep the audit trail). Nothing else."
    assert record(TASK, REPLY, words).chosen == "keep the audit trail"


@pytest.mark.parametrize("heading", ["Two honest options:", "## Próximos passos", "Tenemos dos opciones:"])
def test_a_heading_that_only_announces_the_options_is_no_title(heading):
    message = agent(f"{heading}\nA) Poll the API\nB) Use webhooks")
    assert record(TASK, message, "B").question == "Poll the API or Use webhooks?"


@pytest.mark.parametrize("bullet", ["-", "*"])
def test_the_next_bullet_is_not_the_reason_for_an_option(bullet):
    message = agent(f"Two options:\n{bullet} Poll the vendor API\n{bullet} Use webhooks\n\nWhich one?")
    chosen = record(TASK, message, "the first one")
    assert (chosen.chosen, chosen.rationale) == ("Poll the vendor API", "")


@pytest.mark.parametrize("item", ["improvement", "suggestion", "point"])
def test_words_that_point_at_a_numbered_item_are_unclear(item):
    assert record(TASK, REPLY, "let's use the batch flag for the importer").chosen == "the batch flag for the importer"
    assert shown(TASK, REPLY, f"let's use the batch flag for {item} 2", score=0.9) == []


def test_a_dialog_gives_the_description_of_its_option_as_the_reason():
    (decision,) = shown(pick("How much?", "Core only", "Core only", "All", description="The **parser** and its tests"))
    assert decision.rationale == "The parser and its tests"


def test_each_of_several_picks_loses_its_praise():
    labels = ("Lint (Recommended)", "Types, strict (Recommended)", "Docs")
    (decision,) = shown(pick("Which checks?", ", ".join(labels[:2]), *labels))
    assert (decision.chosen, decision.alternatives) == ("Lint, Types, strict", ("Docs",))
