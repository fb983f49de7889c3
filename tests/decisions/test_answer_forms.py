"""The many ways in which people point at an option or answer a question."""

import pytest

from conversations import agent
from deciding import shown

TASK = "the import is slow"
FOUR = "Which do you prefer?\n1. Cursor\n2. Shards\n3. Staging\n4. Queue"


def record(message, answer):
    (decision,) = shown(TASK, agent(message), answer, score=0.9)
    return decision


@pytest.mark.parametrize(
    ("message", "answer", "chosen"),
    [
        (FOUR, "let's do 1-3", "Cursor; Shards; Staging"),
        ("Should drafts live in the database, or in a bucket?", "in the db", "live in the database"),
        ("Should it open a pull request, or push to main?", "open a PR", "open a pull request"),
        ("Should the worker keep its cache, or rebuild it?", "No. Rebuild it.", "rebuild it"),
        ("Should I warm the cache at start, or do nothing?", "do nothing", "do nothing"),
        (
            "The pool is too small.",
            "let's keep the pool limit and raise the worker timeout to 20",
            "keep the pool limit and raise the worker timeout to 20",
        ),
        (
            "1. Log failures\n2. Count retries\n3. Page someone\n\nShould I do just the log, or both 1 and 2?",
            "the latter",
            "Log failures; Count retries",
        ),
    ],
)
def test_the_choice_is_named(message, answer, chosen):
    assert record(message, answer).chosen == chosen


@pytest.mark.parametrize(
    ("message", "answer", "question", "chosen"),
    [
        (
            "Done.",
            "we don't need to keep the nightly dumps",
            "Do we need to keep the nightly dumps?",
            "we don't need to keep the nightly dumps",
        ),
        (
            "Done.",
            "I don't want to cache the totals",
            "Should we cache the totals?",
            "I don't want to cache the totals",
        ),
        (
            "Done.",
            "perhaps we should drop the legacy parser",
            "Should we drop the legacy parser?",
            "drop the legacy parser",
        ),
        (
            "Would you prefer I remove the lint hook?",
            "No. Let's keep it.",
            "Would you prefer I remove the lint hook?",
            "keep it",
        ),
        (
            "The parser needs 2.4.0, but v2.6.1 also clears the warning.",
            "do 2.6.1",
            "Should we go with 2.6.1?",
            "2.6.1",
        ),
        ("I'd go with `load_rows` here. Thoughts?", "yes, let's do that", "Should we use `load_rows`?", "`load_rows`"),
        (
            "Done.",
            "Thanks. Let's split the ledger module into reader and writer packages",
            "Should we split the ledger module into reader and writer packages?",
            "split the ledger module into reader and writer packages",
        ),
        (
            "I'd suggest that the ledger store the totals.",
            "let's store the totals in the ledger, can you show an example?",
            "Should we store the totals in the ledger?",
            "store the totals in the ledger",
        ),
        (
            "Done.",
            "let's drop the legacy parser, make it so",
            "Should we drop the legacy parser?",
            "drop the legacy parser",
        ),
    ],
)
def test_a_statement_stands_under_its_question(message, answer, question, chosen):
    decision = record(message, answer)
    assert (decision.question, decision.chosen) == (question, chosen)


def test_a_few_words_from_the_agents_sentence_are_explained_by_it():
    source = "A shared index would serve every tenant from one file."
    decision = record(f"The lookups are slow. {source}", "shared index")
    assert (decision.question, decision.context) == ("Should we go with shared index?", source)


@pytest.mark.parametrize(
    ("message", "answer", "chosen"),
    [
        ("Which scope: 1 (the last commit) or 2 (the whole branch)?", "2", "the whole branch"),
        (
            "Want me to go ahead with this (a row cursor), or shard the file?",
            "the former",
            "go ahead with this (a row cursor)",
        ),
    ],
)
def test_brackets_name_an_option_that_has_no_other_name(message, answer, chosen):
    assert record(message, answer).chosen == chosen


def test_a_later_list_does_not_answer_the_questions():
    asked = "1. Any deadline?\n2. Should row ids be UUIDs or integers?"
    assert (
        record(asked, "1. none\n2. integers\n\nAlso:\n1. fix the logo\n2. update the footer links").chosen == "integers"
    )


@pytest.mark.parametrize("answer", ["for 1, integers", "D1: integers", "issue1 - integers", "1, integers"])
def test_an_answer_may_be_numbered_in_words(answer):
    asked = "1. Should row ids be UUIDs or integers?\n2. Any deadline?"
    assert record(asked, f"{answer}\n2. none").chosen == "integers"


def test_yes_to_a_question_with_no_subject():
    assert record("1. Keep the legacy parser?\n2. Any deadline?", "1. yes\n2. no").chosen == "Keep the legacy parser"


def test_an_option_that_is_wanted_afterwards_is_not_rejected():
    decision = record(FOUR, "1, and then also do 3")
    assert (decision.chosen, decision.alternatives) == ("Cursor", ("Shards", "Queue"))


def test_a_title_that_says_nothing_gets_the_sentence_before_it():
    message = "The ledger import is planned. Two rollout options:\n1. All at once\n2. Region by region"
    assert record(message, "2").question == "The ledger import is planned. Two rollout options"


def test_the_verb_cause_gives_no_reason():
    assert record(FOUR, "2, though it could cause some overhead").rationale == ""


def test_options_that_end_in_question_marks_are_rivals_under_which_approach():
    message = "1. **Add a smoke test** for the import?\n2. **Extend the unit tests**?\nWhich approach do you prefer?"
    decision = record(message, "I think 2 is the right approach")
    assert (decision.chosen, decision.alternatives) == ("Extend the unit tests", ("Add a smoke test for the import",))


@pytest.mark.parametrize(
    "answer", ["option two", "opción dos", "go 2", "it's 2", "I like 2 best", "2 all the way", "leaning towards 2"]
)
def test_everyday_ways_to_point_at_a_number(answer):
    assert record(FOUR, answer).chosen == "Shards"


@pytest.mark.parametrize("answer", ["1b 2a", "1b, 2a", "1B\n2A", "1-b 2-a", "1b 2a. Then run the tests"])
def test_answers_that_are_run_together(answer):
    message = "1. Where do drafts live?\n   a) A bucket\n   b) A table\n2. For how long?\n   a) A day\n   b) A week"
    assert record(message, answer).chosen == "A table"


def test_a_capital_a_before_an_order_is_a_label():
    message = "A. Cursor\nB. Shards\nI recommend B. Which do you prefer?"
    assert record(message, "yup, A update both docs").chosen == "Cursor"
    assert shown(TASK, agent(message), "A merge conflict came up", score=0.9) == []


@pytest.mark.parametrize("answer", ["2 is too slow", "option 2 seems really risky", "option two is slow, why?"])
def test_an_objection_is_no_pick(answer):
    assert shown(TASK, agent(FOUR), answer, score=0.9) == []


def test_the_pick_after_an_objection_counts():
    assert record(FOUR, "2 is overkill, go with 4").chosen == "Queue"


def test_a_numbered_part_is_named_by_what_it_does():
    message = "- Part A: batch the inserts.\n- Part B: drop the index.\nWant both, or just Part A first?"
    assert record(message, "do both").chosen == "Part A: batch the inserts; Part B: drop the index"


@pytest.mark.parametrize(
    ("message", "answer", "chosen", "other"),
    [
        (
            "Two things:\nA) Should the ids be integers or UUIDs?\nB) Should old rows be kept or purged?",
            "A) UUIDs\nB) not sure yet",
            "UUIDs",
            "integers",
        ),
        (
            "Frage 1: Willst du Postgres oder MySQL?\nFrage 2: Willst du Redis oder Memcached?",
            "Frage 2: Redis",
            "Redis",
            "Memcached",
        ),
        ("問題1：要用 Postgres 還是 MySQL？\n問題2：要用 Redis 還是 Memcached？", "問題1：後者", "MySQL", "Postgres"),
        ("1. 要用 Postgres 還是 MySQL？\n2. 是否用 Redis，還是 Memcached？", "2. 前者", "Redis", "Memcached"),
    ],
)
def test_an_answer_goes_to_the_question_with_its_label(message, answer, chosen, other):
    decision = record(message, answer)
    assert (decision.chosen, decision.alternatives) == (chosen, (other,))


def test_lettered_offers_that_end_in_a_question_mark_are_still_options():
    assert record("Which one?\nA) Add a cursor?\nB) Shard the file?", "B").chosen == "Shard the file"


def test_going_back_to_something_named_stands_alone():
    assert record("The export still fails.", "let's go back to nightly dumps").chosen == "go back to nightly dumps"
