"""The agent lays out options or proposes one, and the person picks."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conversations import agent
from deciding import OPTIONS, REPLY, chatter, found, pick, settled, shown
from sayonce.model.events import Event, EventKind, Via

TASK = "logins are lost on deploy"


@pytest.mark.parametrize(
    "answer",
    [
        "2",
        "2.",
        "#2",
        "(2)",
        "2) thanks",
        "option 2",
        "Option 2 please",
        "ok let's do 2",
        "let's go with option 2 and open a PR",
        "the second one",
        "2, but keep the cache",
        "I think 2 is fine",
        "not 1, go with 2",
        "let's go with the sessions table",
        "la opción 2",
        "a segunda",
        "la deuxième",
        "die zweite Variante",
        "用方案2吧",
        "第二个",
        "2番でお願いします",
    ],
)
def test_a_pick_is_resolved_to_the_name(answer):
    decision = settled(TASK, OPTIONS, answer)
    assert (decision.chosen, decision.alternatives) == ("A sessions table", ("Signed cookies", "Sticky routing"))
    assert decision.question == "There are three ways to keep the sessions"
    assert (decision.rationale, decision.evidence[-1].quote) == ("easy to revoke", answer)


@pytest.mark.parametrize(
    "message",
    [
        "A) Poll the API\nB) Use webhooks",
        "- **A.** Poll the API\n- **B.** Use webhooks (Recommended)",
        "### Option A: Poll the API\n1. add a timer\n2. diff\n\n### Option B: Use webhooks\n1. add a route\n2. verify",
        "**Option A — Poll the API**\nSimple.\n\n**Option B — Use webhooks**\nInstant.",
        "**Option A**\nPoll the API.\n\n**Option B**\nUse webhooks.",
        "| | Approach | Cost |\n|---|---|---|\n| A | Poll the API | low |\n| B | Use webhooks | high |",
        "A. Poll the API\nB. Use webhooks\n\nI'd pick A because:\n- it is simple\n- it is cheap\n\nWhich one?",
        "```\nA) one\nB) two\n```\nA) Poll the API\nB) Use webhooks",
    ],
)
def test_layouts(message):
    decision = settled(TASK, agent(message), "B, but keep the cache")
    assert (decision.chosen, decision.alternatives) == ("Use webhooks", ("Poll the API",))


@pytest.mark.parametrize(
    ("answer", "chosen"), [("the latter", "move it to a worker"), ("the former", "inline the job")]
)
def test_options_within_a_question(answer, chosen):
    decision = settled(TASK, agent("Found it. Should I inline the job, or move it to a worker?"), answer)
    assert (decision.question, decision.chosen) == ("Should I inline the job, or move it to a worker?", chosen)


@pytest.mark.parametrize("answer", ["the latter", "Memcached", "use Memcached, we already run it"])
def test_rival_technologies_need_no_question(answer):
    decision = settled(TASK, agent("1. Redis: durable\n2. Memcached: small"), answer)
    assert (decision.question, decision.chosen) == ("Redis or Memcached?", "Memcached")


def test_the_persons_reason_goes_before_the_agents():
    assert settled(TASK, OPTIONS, "2 because we need an audit trail").rationale == "we need an audit trail"


def test_the_persons_question_heads_the_agents_options():
    decision = settled("Which queue should we use?", agent("1. **Kafka** - scales\n2. **NATS** - small"), "2")
    assert (decision.question, decision.chosen, len(decision.evidence)) == ("Which queue should we use?", "NATS", 2)


def test_a_pick_can_come_a_few_turns_later():
    assert settled(TASK, OPTIONS, "is it slow?", *chatter(3), REPLY, "go with option 3").chosen == "Sticky routing"
    assert shown(TASK, OPTIONS, "is it slow?", *chatter(6), REPLY, "go with option 3") == []


@pytest.mark.parametrize(
    "answer",
    [
        "7",
        "what does 2 cost?",
        "is option 2 faster?",
        "not 2",
        "don't do option 2",
        "a test is failing",
        "2 tests fail",
    ],
)
def test_words_that_pick_nothing(answer):
    assert shown(TASK, OPTIONS, answer) == []


def test_a_pick_with_no_options_in_sight_is_left_out_whatever_the_score():
    assert found(TASK, REPLY, "let's go with option 2", score=0.99) == []


def test_a_menu_key_is_no_decision():
    assert shown(TASK, agent("Choose:\n[A] Ask more\n[B] Go back\n[C] Continue"), "C") == []


@pytest.mark.parametrize(
    ("message", "answer", "chosen"),
    [
        (OPTIONS.text, "1 and 3", "Signed cookies; Sticky routing"),
        ("A) Poll the API\nB) Use webhooks", "we can have B in this release", "Use webhooks"),
        ("Found:\n1. The lock leaks\n2. The retry loop spins", "do 2", "The retry loop spins"),
        ("Want me to patch the parser, or rewrite the lexer?", "just patch it", "patch the parser"),
        ("1. Should ids be UUIDs or integers?\n2. Any deadline?", "1. integers\n2. no", "integers"),
        ("Done.", "let's keep the retry logic in the client", "keep the retry logic in the client"),
        ("Done.", "store the token in the keychain instead of a dotfile", "store the token in the keychain"),
    ],
)
def test_the_model_decides_where_the_form_leaves_doubt(message, answer, chosen):
    assert [each.chosen for each in shown(TASK, agent(message), answer, score=0.9)] == [chosen]
    assert found(TASK, agent(message), answer, score=0.01) == []


@pytest.mark.parametrize(
    "steps",
    [
        [TASK, agent("I think we should probably use Postgres."), "yeah ok"],
        [TASK, agent("I'd recommend Postgres here. Sound good?"), "Sounds good, let's do that"],
        ["I think we should probably use Postgres", agent("That would suit the data."), "yeah ok"],
        ["I think we should probably use Postgres", "yeah ok"],
        [TASK, agent("Te recomiendo usar Postgres."), "sí, vale"],
        ["Postgres or MySQL?", agent("I'd go with Postgres."), "ok"],
    ],
)
def test_a_statement_and_assent(steps):
    decision = settled(*steps)
    assert (decision.chosen, decision.evidence[-1].quote) == ("Postgres", steps[-1])


@pytest.mark.parametrize("answer", ["hmm, why?", "no", "ok, but not Postgres", "ok what about the tests?"])
def test_a_statement_without_assent(answer):
    assert shown(TASK, agent("I think we should use Postgres."), answer) == []


def test_assent_to_something_else():
    assert shown(TASK, agent("I'd recommend Postgres. Shall I first delete the stale lock file?"), "yes") == []


@pytest.mark.parametrize(
    "words",
    [
        "Let's use Vite instead of webpack",
        "we're going with Vite over webpack",
        "let's switch from webpack to Vite",
        "I'll go with Vite, not webpack",
        "webpackではなくViteにします",
    ],
)
def test_a_contrast_holds_its_own_question(words):
    decision = settled(words)
    assert (decision.question, decision.chosen, decision.alternatives) == ("Vite or webpack?", "Vite", ("webpack",))


def test_a_pick_in_a_dialog():
    decision = settled(TASK, pick("Which store?", "Redis (Recommended)", "Redis (Recommended)", "Memcached"))
    assert (decision.question, decision.chosen, decision.alternatives) == ("Which store?", "Redis", ("Memcached",))
    assert (decision.via, decision.evidence[0].line, decision.evidence[0].turn) == ("dialog", 2, "")


def test_a_dialog_settles_the_persons_question():
    (decision,) = found("Redis or Memcached?", pick("Which store?", "Redis", "Redis", "Memcached"))
    assert [evidence.line for evidence in decision.evidence] == [1, 2]


def test_a_free_answer_in_a_dialog():
    typed = pick("Which store?", "the second one, as we run it", "Redis", "Memcached")
    decision = settled(TASK, replace(typed, kind=EventKind.HUMAN, via=Via.DIALOG))
    assert (decision.question, decision.chosen, decision.via) == ("Which store?", "Memcached", "typed")


def test_the_options_after_half_a_code_block_are_read():
    """Only the end of a long message is stored."""
    assert settled(TASK, agent(f"  return user\n```\n{OPTIONS.text}"), "2").chosen == "A sessions table"


def test_a_label_of_the_last_message_is_not_looked_for_in_an_older_list():
    older = agent("Which one?\n(a) Poll the API\n(b) Use webhooks")
    assert shown(TASK, older, "hm", agent("I would only do (a), a nightly export."), "do a", score=0.9) == []


def test_a_record_quotes_what_the_choice_was_about():
    asked = "Signed cookies are lost on deploy."
    assert settled(f"Hello there. {asked}", OPTIONS, "2").context == asked
    assert settled("the footer is blurry", OPTIONS, "2").context == ""


def test_an_offer_of_service_is_no_choice():
    items = "\n1. Stream the rows\n2. Load the file into a staging table"
    assert settled(TASK, agent(f"Which approach do you prefer?{items}"), "1").chosen == "Stream the rows"
    assert shown(TASK, agent(f"Would you like me to:{items}"), "1", score=0.1) == []


def test_ids_stay_the_same_as_the_session_grows():
    steps = [TASK, OPTIONS, "2", pick("Which store?", "Redis", "Redis", "Memcached")]
    assert [each.id for each in shown(*steps)] == [each.id for each in shown(*steps, *chatter(3))]


PIECES = [
    "1. ",
    "2. ",
    "A) ",
    "B) ",
    "- ",
    "**",
    "`",
    "```",
    "\n",
    "?",
    ", ",
    ". ",
    " or ",
    " vs ",
    "(a) ",
    "(b) ",
    "|",
]
PIECES += [
    "Option ",
    "let's go with ",
    "use ",
    "actually no",
    " because ",
    "Postgres",
    "MySQL",
    "2",
    "yes",
    "还是",
    "İ",
    "にします",
]
MESSAGE = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=14).map("".join)


@given(st.lists(st.tuples(MESSAGE, MESSAGE), min_size=1, max_size=4), st.sampled_from([0.15, 0.0, 1.0]))
def test_any_text_gives_well_formed_records(exchanges, score):
    steps = [step for said, typed in exchanges for step in (agent(said), Event(EventKind.HUMAN, 0, text=typed))]
    for decision in found(*steps, score=score):
        assert decision.question and decision.evidence
        assert decision.chosen or decision.confidence == "low"
        assert "\n" not in decision.question + decision.chosen + decision.rationale


@pytest.mark.parametrize("option", ["Move on to finding 3", "Something simpler", "All 12"])
def test_an_option_that_names_nothing_is_not_shown(option):
    offer = agent(f"Two ways to go on:\n\n1. **Rewrite the importer**\n2. **{option}**\n\nWhich do you prefer?")
    assert shown("The import is slow", offer, "2", score=0.9) == []
    assert [decision.chosen for decision in shown("The import is slow", offer, "1")] == ["Rewrite the importer"]
