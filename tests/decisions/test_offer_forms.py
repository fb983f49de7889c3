"""The ways in which an agent lays out options without a plain numbered list."""

import pytest

from conversations import agent
from deciding import shown

TASK = "logins are lost"


def picked(message, answer, score=0.8):
    return [(each.chosen, each.alternatives) for each in shown(TASK, agent(message), answer, score=score)]


@pytest.mark.parametrize("answer", ["the second one", "the latter", "move them to a table"])
@pytest.mark.parametrize(
    "message",
    [
        "We could keep them in memory. Alternatively, we could move them to a table. What do you think?",
        "Two options: keep them in memory, or move them to a table. Let me know.",
        "I can either keep them in memory or move them to a table.",
        "One option is to keep them in memory. Another option is to move them to a table. Your call.",
        "The first option is to keep them in memory. The second is to move them to a table.",
        "First, we could keep them in memory. Second, we could move them to a table.",
        "Tell me whether you want to keep them in memory or move them to a table.",
        "## Root cause\nA restart.\n## keep them in memory\nFast.\n## move them to a table\nDurable.\nWhich one?",
        "**keep them in memory:** fast.\n\n**move them to a table:** durable.\n\nWhich do you want?",
        "| Approach | Cost |\n|---|---|\n| keep them in memory | none |\n| move them to a table | a day |\nWhich one?",
        "1️⃣ keep them in memory\n2️⃣ move them to a table\nWhich one?",
        "① keep them in memory\n② move them to a table\nWhich one?",
        "Idea A: keep them in memory\nIdea B: move them to a table\nWhich one?",
        "**Option one:** keep them in memory\n**Option two:** move them to a table",
    ],
)
def test_the_options_are_found(message, answer):
    assert picked(message, answer) == [("move them to a table", ("keep them in memory",))]


@pytest.mark.parametrize(
    "message",
    [
        "The page is done. Let me know if you want to add more tabs or restyle the footer.",
        "## Parser changes\nDone.\n## Footer changes\nDone.\nAll tests pass.",
        "## Parser bugs\nTwo.\n## Footer bugs\nOne.\nWhich would you like to address first?",
        "| File | Lines |\n|---|---|\n| parser.py | 10 |\n| footer.py | 4 |\nWhich one?",
        "The other test is red. We could rerun the suite.",
        "A queue is the other option.\n- Pros: survives restarts\n- Cons: another server",
    ],
)
def test_a_report_or_a_courtesy_offers_nothing(message):
    assert picked(message, "the second one") == []


def test_a_label_that_follows_its_name():
    assert picked("All told, the **shared pool** (Approach 4) looks best.", "go with option 4") == [("shared pool", ())]


def test_a_yes_to_a_replacement_takes_the_new_thing():
    message = "Want me to poll the queue instead of streaming events?"
    assert picked(message, "yes") == [("poll the queue", ("streaming events",))]


def test_a_no_keeps_what_was_offered_as_the_alternative():
    message = "Want me to switch to a sessions table?"
    assert picked(message, "no, keep the cookies") == [("keep the cookies", ("switch to a sessions table",))]


def test_a_yes_to_a_proposed_identifier_needs_the_model():
    message = "The flag is ambiguous. How about `sync_paused`? That says what stops."
    assert picked(message, "yes, go with that", score=0.95) == [("`sync_paused`", ())]
    assert picked(message, "yes, go with that", score=0.0) == []


@pytest.mark.parametrize("answer", ["2", "方案二", "用方案二", "就2吧", "第2个", "按方案二做"])
def test_options_numbered_in_chinese(answer):
    message = "有两个方案：\n\n### 方案一：签名 Cookie\n无需存储\n### 方案二：数据库表\n可以撤销\n\n你倾向哪个？"
    assert picked(message, answer, score=0.0) == [("数据库表", ("签名 Cookie",))]


@pytest.mark.parametrize(
    ("item", "name"),
    [
        ('Ask "File exists. Replace it?" first', 'Ask "File exists. Replace it?" first'),
        ("Commit to Option C. Rewrite the loader around a cursor.", "Rewrite the loader around a cursor"),
        ("Add a shim that: renames each upload", "Add a shim that: renames each upload"),
    ],
)
def test_an_option_keeps_the_words_that_name_it(item, name):
    assert picked(f"Which do you prefer?\n1. Overwrite silently\n2. {item}", "2") == [(name, ("Overwrite silently",))]


@pytest.mark.parametrize("intro", ["I'd do Option B: it cuts the memory peak.", "Let me think through loader options:"])
def test_a_verdict_or_an_aside_is_no_question(intro):
    message = f"{intro}\nA) Stream rows\nB) Shard files"
    assert [each.question for each in shown(TASK, agent(message), "B", score=0.8)] == ["Stream rows or Shard files?"]


@pytest.mark.parametrize("answer", ["Q1: B\nQ2: A", "1B 2A", "B, A", "(1) b\n(2) a", "Q1 = B, Q2 = A"])
@pytest.mark.parametrize("heading", ["**Q{}. {}**", "### Question {}: {}", "Decision {}: {}"])
def test_each_answer_goes_to_its_own_question(heading, answer):
    first, second = heading.format(1, "Where do sessions live?"), heading.format(2, "When do they expire?")
    message = f"{first}\n- A) In memory\n- B) In a table\n\n{second}\n- A) After a day\n- B) After a week"
    assert picked(message, answer) == [("In a table", ("In memory",))]


def test_a_lone_numbered_question_is_the_title_of_its_options():
    message = "**Question 2: Which banner format?**\nA) Inline header\nB) Markdown heading"
    assert [each.question for each in shown(TASK, agent(message), "a")] == ["Which banner format?"]


def test_a_remark_may_stand_between_the_question_and_its_options():
    message = "How should a worker signal that it is done? This is the core of it.\nA) A lock file\nB) A git commit"
    assert [each.question for each in shown(TASK, agent(message), "a")] == [
        "How should a worker signal that it is done?"
    ]
