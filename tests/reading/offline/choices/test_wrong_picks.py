"""Words that touch an option without choosing it. A record of the wrong option is worse than none."""

import pytest

from conversations import agent
from deciding import shown

TASK = "the import is slow"
RIVALS = "Which approach do you prefer?\nA) Parse the rows on the client\nB) Load the file into a staging table"
BULLETS = "Options:\n- Stream the rows through a cursor\n- Shard the file by month\n- Load it into a staging table"


@pytest.mark.parametrize(
    ("message", "answer", "wrong"),
    [
        (RIVALS, "hm. parsing the rows on the client is hard to debug on old phones", "Parse the rows on the client"),
        ("The job now does:\n1. Header check\n2. Row count\nDone.", "2. Make the retry delay random", "Row count"),
        ("It would:\n1. Hash each row\n2. Compare all hashes", "2. Compare all hashes\nslow?", "Compare all hashes"),
        ("你想怎麼做？\n1. 關掉快取\n2. 加上索引", "關掉快取會怎麼樣", "關掉快取"),
        (f"{RIVALS}\nI recommend B.", "ok the nightly build went red, why?", "Load the file into a staging table"),
        (BULLETS, "let's try the second one, to load it into a staging table", "Shard the file by month"),
        ("I can tune it.", "let's do the quick one, then make sure the suite passes", "make sure the suite passes"),
        (
            "Should I patch it myself instead of delegating, or hold off?",
            "delegate",
            "patch it myself instead of delegating",
        ),
        ("Which wording fits, or want to write it yourself?", "#1 is fine", "Which wording fits"),
        ("Should I inline the helper, or drop it?", "let's address these 2", "address these 2"),
        (
            f"{RIVALS}\nI recommend B.",
            "ok the footer logo renders blurry on retina tablets",
            "Load the file into a staging table",
        ),
        (RIVALS, "use the client. Don't parse the rows on the client", "Parse the rows on the client"),
    ],
)
def test_it_is_not_recorded(message, answer, wrong):
    assert wrong not in [each.chosen for each in shown(TASK, agent(message), answer, score=0.95)]


@pytest.mark.parametrize(
    ("message", "answer", "chosen"),
    [
        (
            "Options:\n- Fastest: skip the checks\n- Safer: check a sample",
            "let's try the fastest",
            "Fastest: skip the checks",
        ),
        (
            "Which one?\n1. Cursor\n2. Shards\n3. Staging\n4. Queue",
            "do 1, 3, and tell me how it went",
            "Cursor; Staging",
        ),
        (
            "Which one?\n1. **Rename** - call it `load_rows`\n2. **Delete** - drop the helper",
            "1",
            "Rename: call it `load_rows`",
        ),
    ],
)
def test_the_option_is_named_in_full(message, answer, chosen):
    assert [each.chosen for each in shown(TASK, agent(message), answer, score=0.9)] == [chosen]


def test_an_option_that_is_asked_for_too_is_not_a_rejected_one():
    (decision,) = shown(TASK, agent(BULLETS), "Let's stream the rows. Then let's shard the file.", score=0.9)
    assert decision.alternatives == ("Load it into a staging table",)


def test_a_second_question_is_no_part_of_an_option():
    asked = "1. Should it run nightly, or on every push? And who is told?\n2. Is there a deadline?"
    (decision,) = shown(TASK, agent(asked), "1. nightly\n2. no", score=0.9)
    assert decision.alternatives == ("on every push",)


@pytest.mark.parametrize(
    ("message", "answer"),
    [
        (RIVALS, "anything but A or B"),
        ("Any row limits or column rules for the import?", "I don't have any column rules or row limits"),
        ("A replica would help.", "we don't need to set that up before the spring launch"),
        (RIVALS, "tried both\n\n❯ loader --dry-run\nSKIP orders/june - batch already current"),
        (
            "1. Should the importer write a lock file? I lean towards no.\n2. Should it log each row?",
            "1. your way is fine\n2. dunno",
        ),
    ],
)
def test_nothing_is_picked(message, answer):
    assert shown(TASK, agent(message), answer, score=0.95) == []


@pytest.mark.parametrize(
    "answer",
    [
        "the order:\nload it into a staging table\nshard the file by month\nstream the rows through a cursor",
        "let's do 1. gzip 2. Shard the file by month 3. Load it into a staging table",
    ],
)
def test_putting_the_options_in_order_picks_none_of_them(answer):
    records = shown("which loader should we use?", agent(BULLETS), answer, score=0.95)
    assert [each for each in records if each.alternatives or each.chosen == "1"] == []


def test_a_late_mention_in_a_long_turn_picks_nothing():
    answer = "Speed matters. Memory does too. The file is big. It grows. Nobody watches it. We shard the file by month"
    assert [each for each in shown(TASK, agent(BULLETS), answer, score=0.95) if each.alternatives] == []


@pytest.mark.parametrize(
    "answer",
    [
        "can you review this: The right fix is to load the file into a staging table.\n\nUse option B.",
        "what do you think of this? Go with B, load the file into a staging table",
        "A) looks slow\nB) hard to say",
    ],
)
def test_putting_something_up_for_judgement_picks_nothing(answer):
    assert shown(TASK, agent(RIVALS), answer, score=0.95) == []


def test_a_pick_ahead_of_something_to_review_counts():
    (decision,) = shown(TASK, agent(RIVALS), "go with B. Then review this: option A is faster", score=0.95)
    assert decision.chosen == "Load the file into a staging table"
