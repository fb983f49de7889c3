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
        ("It would:\n1. Hash each row\n2. Compare the hashes", "2. Compare the hashes\nslow?", "Compare the hashes"),
        (f"{RIVALS}\nI recommend B.", "ok the nightly build went red, why?", "Load the file into a staging table"),
        (BULLETS, "let's try the second one, to load it into a staging table", "Shard the file by month"),
        ("I can tune it.", "let's do the quick one, then make sure the suite passes", "make sure the suite passes"),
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
        ("Which one?\n[A] Cursor\n[B] Shards\n[C] Staging", "C", "Staging"),
        (
            "Which one?\n1. **Rename** - call it `load_rows`\n2. **Delete** - drop the helper",
            "1",
            "Rename: call it `load_rows`",
        ),
        (
            RIVALS,
            "All told, option B looks right. Option A would hurt old phones.",
            "Load the file into a staging table",
        ),
    ],
)
def test_the_option_is_named_in_full(message, answer, chosen):
    assert [each.chosen for each in shown(TASK, agent(message), answer, score=0.9)] == [chosen]
