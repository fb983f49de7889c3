"""Tags, superseding and suggestions."""

import pytest

from conversations import agent
from deciding import OPTIONS, REPLY, chatter, found, pick, settled
from sayonce.findings.decisions.build import make_decision
from sayonce.findings.decisions.supersede import supersede
from sayonce.findings.decisions.tags import tags_of
from sayonce.model.events import Evidence
from sayonce.model.suggestions import MAX_ENTRY_LENGTH
from sayonce.suggest.decided import decision_suggestions


def log(*sessions):
    """The records of a project whose sessions lie a day apart."""
    return supersede(
        [each for day, steps in enumerate(sessions) for each in found(*steps, id=f"s{day}", day=day)][::-1]
    )


def by_default(*sessions):
    return [each.text for each in decision_suggestions(log(*sessions)) if each.confidence > 0.4]


def chose(question, commit):
    return [question, REPLY, commit]


@pytest.mark.parametrize(
    ("text", "tags"),
    [
        ("PostgreSQL or MongoDB?", ("database",)),
        ("a REST API or GraphQL?", ("architecture",)),
        ("Go or Rust?", ("language",)),
        ("Next or Remix?", ("frontend",)),
        ("k8s or plain Docker?", ("infra",)),
        ("the subscription costs $5", ("pricing",)),
        ("the Pro plan or the free tier?", ("pricing",)),
        ("hire the first candidate?", ("hiring",)),
        ("launch the beta?", ("product",)),
        ("Postgres, postgres and PostgreSQL", ()),
        ("let's go with the rest of the Python API next, in React", ()),
        ("plan to ship the feature at a price", ()),
        ("echo $HOME for the price", ()),
    ],
)
def test_tags(text, tags):
    assert tags_of([], [text]) == tags


def test_the_three_fullest_buckets_win():
    text = "Postgres Redis, Python Java Ruby, React Vue Svelte Vite, AWS Azure Docker Terraform Vercel"
    assert tags_of([], [text]) == ("infra", "frontend", "language")


def test_a_record_is_tagged_by_its_options():
    assert settled(*chose("go or rust?", "use rust")).tags == ("language",)


@pytest.mark.parametrize(
    "later",
    [
        chose("Should we use MySQL or PostgreSQL?", "going with MySQL"),
        ["let's switch from Postgres to SQLite"],
        ["x", pick("Which database?", "MySQL", "MySQL", "Postgres")],
        chose("Postgres or MySQL?", "let's go with Postgres"),
    ],
)
def test_a_later_decision_supersedes_the_earlier(later):
    old, new = log(chose("Postgres or MySQL?", "let's go with Postgres"), later)
    assert (old.superseded_by, new.superseded_by) == (new.id, "")


def test_a_change_of_mind_later_in_the_session():
    old, new = log([*chose("Postgres or MySQL?", "use Postgres"), *chatter(8), REPLY, "let's switch to MySQL"])
    assert (old.superseded_by, new.chosen, new.question) == (new.id, "MySQL", old.question)


def test_the_same_options_laid_out_again():
    old, new = log(["x", OPTIONS, "1"], ["y", OPTIONS, "3"])
    assert old.superseded_by == new.id


@pytest.mark.parametrize(
    "later",
    [
        chose("React or Vue?", "going with Vue"),
        chose("Postgres or ClickHouse for analytics?", "going with ClickHouse"),
        chose("Postgres or SQLite?", "let's use SQLite for now"),
        ["Postgres or MySQL?"],
    ],
)
def test_other_decisions_leave_it_standing(later):
    assert [each.superseded_by for each in log(chose("Postgres or MySQL?", "use Postgres"), later)] == ["", ""]


def test_an_open_question_is_closed_by_a_later_session():
    question, answer = log(["Postgres or MySQL?"], ["let's go with MySQL instead of Postgres"])
    assert question.superseded_by == answer.id


@pytest.mark.parametrize(
    ("steps", "text"),
    [
        (
            chose("Postgres or MySQL?", "let's go with Postgres because we need JSONB"),
            "Use Postgres; MySQL was rejected because we need JSONB.",
        ),
        (
            chose("Postgres or MySQL?", "let's go with Postgres because it has JSONB"),
            "Use Postgres because it has JSONB; MySQL was rejected.",
        ),
        (
            chose("Postgres or MySQL?", "I'll go with Postgres for the JSONB support"),
            "Use Postgres because of the JSONB support; MySQL was rejected.",
        ),
        (
            chose("Postgres or MySQL?", "MySQL, since the team knows it"),
            "Use MySQL because the team knows it; Postgres was rejected.",
        ),
        (chose("Redis or Memcached for sessions?", "use Redis"), "Use Redis for sessions; Memcached was rejected."),
        (chose("Should we use React, Vue or Svelte?", "Vue it is"), "Use Vue; React and Svelte were rejected."),
        (chose("tabs or spaces?", "let's use tabs"), "Use tabs; spaces were rejected."),
        (
            chose("Should I use Quillbase or Tarnstore?", "going with Tarnstore"),
            "Use Tarnstore; Quillbase was rejected.",
        ),
        (["x", agent("Options:\n1. **Kafka** - scales\n2. **NATS** - small"), "2"], "Use NATS; Kafka was rejected."),
        (
            chose("¿Usamos Postgres o MySQL?", "vamos con Postgres porque necesitamos JSONB"),
            "Use Postgres (necesitamos JSONB); MySQL was rejected.",
        ),
    ],
)
def test_a_lasting_choice_is_suggested(steps, text):
    assert by_default(steps) == [text]


@pytest.mark.parametrize(
    "steps",
    [
        ["Postgres or MySQL?"],
        ["x", OPTIONS, "2"],
        ["x", agent("Options:\n1. Remove Redis\n2. Keep Memcached"), "1"],
        chose("Postgres or SQLite?", "let's use SQLite for now"),
        chose("Should I use Python or Go for this script?", "use Python"),
        chose("Should I use `a.json` or `b.json`?", "use `a.json`"),
        chose("Should I pick Alice or Bob for the review?", "I'll go with Alice"),
        [*chose("Postgres or MySQL?", "let's go with Postgres"), REPLY, "actually no"],
    ],
)
def test_other_choices_are_not(steps):
    assert by_default(steps) == []


def test_only_the_latest_choice_is_suggested():
    decisions = log(chose("Postgres or MySQL?", "use Postgres"), chose("Postgres or MySQL?", "use MySQL"))
    (suggestion,) = decision_suggestions(decisions)
    assert (suggestion.text, suggestion.keys) == ("Use MySQL; Postgres was rejected.", (decisions[1].id,))
    assert suggestion.evidence[0].quote == "use MySQL"


def test_choosing_the_same_again_keeps_the_suggestions_identity():
    decisions = log(*[chose("Postgres or MySQL?", "use Postgres")] * 3)
    (suggestion,) = decision_suggestions(decisions)
    assert suggestion.keys == tuple(each.id for each in decisions)


def test_a_long_reason_is_left_out_whole():
    (text,) = by_default(
        chose("Postgres or MySQL?", "use Postgres because " + "we have many tables and " * 7 + "views")
    )
    assert text == "Use Postgres; MySQL was rejected." and len(text) <= MAX_ENTRY_LENGTH


def test_any_readers_decisions_are_tagged_superseded_and_suggested():
    def made(time, question, chosen, other, quote):
        evidence = Evidence("log", 1, quote, time=time, turn=f"t{time}")
        return make_decision(question, chosen, [other, chosen], "", "medium", "typed", [evidence])

    old, for_today, new = supersede(
        [
            made(3, "What do we store orders in?", "MySQL", "Postgres", "the second, then"),
            made(1, "Which database?", "Postgres", "MySQL", "the first"),
            made(2, "Which database?", "SQLite", "DuckDB", "the small one for now"),
        ]
    )
    assert (old.superseded_by, old.tags, old.alternatives) == (new.id, ("database",), ("MySQL",))
    assert (for_today.lasting, for_today.superseded_by) == (False, "")
    assert [each.text for each in decision_suggestions([old, for_today, new])] == ["Use MySQL; Postgres was rejected."]
