"""The person asks, and later commits."""

import pytest

from conversations import agent, shell
from deciding import REPLY, chatter, found, settled, shown

QUESTION = "Postgres or MySQL?"


@pytest.mark.parametrize(
    "question",
    [
        QUESTION,
        "Should I use Postgres or MySQL?",
        "should we go with postgres or mysql for this project",
        "Shall I pick Postgres or MySQL for the new service?",
        "Do we move to Postgres or stay on MySQL?",
        "Should we switch to Postgres or keep MySQL?",
        "Postgres vs MySQL?",
        "Postgres vs. MySQL for a small shop",
        "Postgres versus MySQL, what do you think?",
        "I'm torn between Postgres and MySQL.",
        "We are deciding between Postgres and MySQL for billing.",
        "I'm choosing between Postgres and MySQL",
        "I'm weighing Postgres against MySQL",
        "I've been going back and forth, and I'm still torn between Postgres and MySQL.",
        "Which is better, Postgres or MySQL?",
        "What’s better for us: Postgres or MySQL?",
        "Which is better for analytics, Postgres or MySQL?",
        "What would you pick, Postgres or MySQL?",
        "What are the pros and cons of Postgres and MySQL?",
        "Trade-offs of Postgres vs MySQL?",
        "We start a shop next month. Should I use Postgres or MySQL? It has to be cheap.",
        "For the orders service, should we use Postgres or MySQL?",
        "I'm not sure whether to use Postgres or MySQL.",
    ],
)
def test_question_shapes(question):
    decision = settled(question, REPLY, "I'll go with Postgres")
    assert (decision.chosen.lower(), [name.lower() for name in decision.alternatives]) == ("postgres", ["mysql"])
    assert decision.question in question.replace("’", "'")
    assert [evidence.line for evidence in decision.evidence] == [1, 3]
    assert (decision.confidence, decision.via) == ("medium", "typed")


@pytest.mark.parametrize(
    ("question", "reply", "others"),
    [
        ("Can you recommend a database?", "Postgres is solid; SQLite is simpler.", ("SQLite",)),
        ("Recommend a database for a small shop", "1. **Postgres** - solid\n2. **SQLite** - simple", ("SQLite",)),
        ("What would you recommend?", "Postgres, most likely.", ()),
        ("Which database should I use?", "Either Postgres or MariaDB would do.", ("MariaDB",)),
        ("Should we adopt Postgres?", "It would suit you.", ()),
        ("Is it worth using Postgres?", "I think so.", ()),
        ("Is Postgres worth it?", "I think so.", ()),
        ("pros and cons of Postgres?", "It is solid.", ()),
    ],
)
def test_a_question_need_not_name_two_options(question, reply, others):
    decision = settled(question, agent(reply), "ok, let's use Postgres")
    assert (decision.question, decision.chosen, decision.alternatives) == (question, "Postgres", others)


@pytest.mark.parametrize(
    "commit",
    [
        "I'll go with Postgres",
        "I’ll go with Postgres.",
        "I will use PostgreSQL",
        "I am going to pick Postgres",
        "I'm going to stick with Postgres",
        "let me roll with Postgres",
        "lets adopt postgres",
        "Let's try Postgres",
        "Going with Postgres.",
        "OK, sticking with Postgres then",
        "Picking Postgres",
        "We decided on Postgres",
        "I've decided to use Postgres",
        "settled on Postgres",
        "we'll use Postgres",
        "We are going with Postgres",
        "Final answer: Postgres",
        "My final choice is Postgres",
        "Postgres is my pick",
        "Postgres it is.",
        "Postgres, final answer",
        "go with Postgres",
        "use `postgres`",
        "Postgres",
        "Postgres please",
        "the former",
        "Thanks, that helps. I think I'll go with Postgres, not MySQL.",
        "Not MySQL. Let's go with Postgres.",
        "Good points, so let's go with Postgres and move on to the schema design for orders and invoices",
        "MySQL is tempting but I'm going with Postgres",
        "Let's go with Postgres. Can you write the schema?",
        "Let's go with Postgres, can you write the schema?",
        "After thinking it over I decided on Postgres",
    ],
)
def test_commit_phrases(commit):
    decision = settled(QUESTION, REPLY, commit)
    assert (decision.chosen, decision.alternatives) == ("Postgres", ("MySQL",))


@pytest.mark.parametrize(
    ("commit", "reason"),
    [
        ("Let's go with Postgres because we need JSONB.", "we need JSONB"),
        ("Let's go with Postgres, since MySQL lacks partial indexes", "MySQL lacks partial indexes"),
        ("Since we need JSONB, let's use Postgres.", "we need JSONB"),
        ("Going with Postgres. We already run it.", "We already run it"),
        ("Postgres - it has better JSON support", "it has better JSON support"),
        ("I'll go with Postgres for the JSONB support", "the JSONB support"),
        ("Going with Postgres. Write the schema.", ""),
    ],
)
def test_the_reason_is_kept(commit, reason):
    decision = settled(QUESTION, REPLY, commit)
    assert (decision.chosen, decision.rationale) == ("Postgres", reason)


@pytest.mark.parametrize(
    "words",
    [
        "let me try again",
        "let's try running the tests",
        "ill use the time to read up",
        "Postgres isn't picking up changes",
        "we're not going with MySQL",
        "let's not use MySQL",
        "I haven't decided on Postgres yet",
        "print the final answer",
        "Does Postgres have partial indexes?",
        "tell me more about Postgres",
        "If we go with Postgres, what does it cost?",
        "what if we use Postgres",
        "I'm still choosing between Postgres and MySQL",
        "install Postgres and MySQL so that I can compare them",
        "```\n# let's use Postgres\n```",
        "> I'll go with Postgres\nwho wrote this?",
        'the README says "from now on we will go with Postgres for this"',
        "I don't think we'll use MySQL",
        "thanks",
    ],
)
def test_words_that_commit_to_nothing(words):
    assert shown(QUESTION, REPLY, words) == shown(QUESTION, REPLY, words, score=0.0) == []


def test_the_agent_cannot_commit():
    (question,) = found(QUESTION, agent("I'd go with Postgres. Let's use Postgres."), "how big is the repo?")
    assert (question.chosen, question.alternatives, question.confidence) == ("", ("Postgres", "MySQL"), "low")
    assert not question.lasting


@pytest.mark.parametrize(
    "words",
    [
        "open it in VS Code",
        "How do I open VS Code?",
        "show expected vs actual",
        "Can you print expected vs actual?",
        "How do I use grep?",
        "Why do we use npm?",
        "this is weighing on me",
        "I don't recommend that",
        "it's not worth it",
        "Postgres vs Postgres?",
        "Should I use Postgres or PostgreSQL?",
        "```\nShould I use Postgres or MySQL?\n```",
        "is the build broken or is it just slow?",
        "does it work or not?",
    ],
)
def test_words_that_ask_for_no_choice(words):
    assert found(words) == []


@pytest.mark.parametrize(
    ("question", "commit", "chosen", "others"),
    [
        ("C++ vs Rust", "going with C++", "C++", ("Rust",)),
        ("Go vs C", "let's go with Go", "Go", ("C",)),
        ("Go vs C", "I'll use C", "C", ("Go",)),
        ("C# or C++?", "use C#", "C#", ("C++",)),
        ("Next.js or Remix?", "we'll use Next.js", "Next.js", ("Remix",)),
        ("Should we use Redux Toolkit or React Query?", "React Query it is", "React Query", ("Redux Toolkit",)),
        ("Should we use React, Vue or Svelte?", "let's go with Vue", "Vue", ("React", "Svelte")),
        ("tabs or spaces?", "let's use tabs", "tabs", ("spaces",)),
        ("Should we go with a monolith or microservices?", "I'll go with a monolith", "monolith", ("microservices",)),
        ("Should I use Quillbase or Tarnstore?", "going with Tarnstore", "Tarnstore", ("Quillbase",)),
        ("Should I hire a contractor or an employee?", "I'll go with a contractor", "contractor", ("employee",)),
        ("Which is better: Tailwind or CSS modules?", "let's use CSS modules", "CSS modules", ("Tailwind",)),
        ("Should I charge $9 or $19 per month?", "I'll go with $19", "$19", ("$9",)),
        (QUESTION, "let's go with SQLite", "SQLite", ("Postgres", "MySQL")),
        ("`git merge` or `git rebase`?", "let's use `git rebase`", "`git rebase`", ("`git merge`",)),
        ("Should I use git merge or git rebase?", "I'll go with rebase", "git rebase", ("git merge",)),
        ("Should I run `npm ci` or `npm install` in CI?", "use `npm ci`", "`npm ci`", ("`npm install`",)),
        ("`--force` vs `--force-with-lease`?", "use `--force`", "`--force`", ("`--force-with-lease`",)),
        ("`a or b` vs `a if a else b`?", "the latter", "`a if a else b`", ("`a or b`",)),
        ("`x ?? y` or `x || y`?", "I'll go with `x ?? y`", "`x ?? y`", ("`x || y`",)),
        ("Should I use map() or forEach()?", "let's use forEach()", "forEach()", ("map()",)),
    ],
)
def test_options_keep_their_whole_names(question, commit, chosen, others):
    decision = settled(question, REPLY, commit)
    assert (decision.chosen, decision.alternatives) == (chosen, others)


def test_a_turn_can_ask_and_settle():
    decision = settled("Postgres or MySQL? Let's go with MySQL.")
    assert (decision.chosen, len(decision.evidence)) == ("MySQL", 1)


def test_a_commit_does_not_answer_a_later_question():
    assert shown("Let's use Postgres. Or should we use Postgres or MySQL?") == []


def test_one_turn_can_settle_two_questions():
    decisions = shown("Postgres or MySQL? React or Vue?", REPLY, "Let's go with Postgres and Vue")
    assert {(each.question, each.chosen) for each in decisions} == {(QUESTION, "Postgres"), ("React or Vue?", "Vue")}


def test_saying_it_again_makes_no_second_record():
    assert settled(QUESTION, REPLY, "let's go with Postgres", REPLY, "we'll use Postgres").evidence[-1].line == 3


def test_a_named_pick_has_no_window():
    decision = settled(QUESTION, *chatter(30), REPLY, "ok, let's go with Postgres")
    assert (decision.question, decision.chosen) == (QUESTION, "Postgres")


def test_an_unnamed_pick_has_six_turns_and_tool_calls_use_none():
    calls = [shell("ls")] * 20
    assert settled(QUESTION, *calls, *chatter(5), REPLY, "let's go with the latter").chosen == "MySQL"
    assert shown(QUESTION, *chatter(6), REPLY, "let's go with the latter") == []


@pytest.mark.parametrize(
    "start",
    [
        "ok let me scaffold this with Postgres",
        "Set up the Postgres schema",
        "write the Postgres migration for users",
        "can you add Postgres to the compose file?",
        "ok let me scaffold this",
        "Alright, spin up a Postgres container and create the users table",
    ],
)
def test_starting_on_an_option_chooses_it(start):
    assert settled(QUESTION, agent("Both work, but I'd go with Postgres."), start).chosen == "Postgres"


def test_starting_with_nothing_recommended_chooses_nothing():
    assert shown(QUESTION, REPLY, "ok let me scaffold this") == []


def test_an_everyday_word_is_no_option():
    assert shown("Next.js or Remix?", REPLY, "write the next page") == []
    assert shown("Go or Rust?", REPLY, "go on") == []


@pytest.mark.parametrize(
    ("reply", "level"),
    [
        ("The downside is size. Another downside is speed.", "medium"),
        ("On the one hand it is fast. On the other hand it is large.", "high"),
        ("Pros:\n- fast\n\nCons:\n- large", "high"),
        ("**Pros:** fast\n**Cons:** large", "high"),
        ("### Pros\nfast\n### Cons\nlarge", "high"),
        ("The trade-off is size, and the benefit is speed.", "high"),
        ("It helps separation of concerns and turns the drawback upside down.", "medium"),
    ],
)
def test_two_distinct_markers_give_high_confidence(reply, level):
    assert settled(QUESTION, agent(reply), "going with Postgres").confidence == level


def test_markers_count_from_either_speaker_but_not_in_the_question():
    assert (
        settled(QUESTION, agent("One drawback is size."), "MySQL is tempting but I'll use Postgres").confidence
        == "high"
    )
    question = "What are the trade-offs of Postgres vs MySQL?"
    assert settled(question, agent("One drawback is size."), "I'll use Postgres").confidence == "medium"


@pytest.mark.parametrize(
    "reversal",
    ["actually no", "Actually, no.", "wait, scratch that", "nevermind", "I changed my mind", "ignore my last message"],
)
def test_a_reversal_reopens_the_question(reversal):
    for score in (0.15, 0.0):
        decisions = found(QUESTION, REPLY, "let's go with Postgres", agent("Done."), reversal, score=score)
        assert [(each.chosen, each.confidence) for each in decisions] == [("", "low"), ("Postgres", "low")]


@pytest.mark.parametrize(
    "change",
    [
        ["actually no, let's use MySQL"],
        ["On second thought, MySQL."],
        ["Wait, scratch that. Going with MySQL."],
        ["actually no, MySQL"],
        ["never mind", agent("Which, then?"), "MySQL"],
    ],
)
def test_a_reversal_keeps_the_new_choice(change):
    old, new = found(QUESTION, REPLY, "let's go with Postgres", agent("Done."), *change, score=0.0)
    assert (new.chosen, new.alternatives, new.confidence) == ("MySQL", ("Postgres",), "medium")
    assert (old.chosen, old.confidence, old.superseded_by) == ("Postgres", "low", new.id)


def test_a_reversal_within_the_turn():
    assert settled(QUESTION, REPLY, "Let's go with Postgres. Actually no, let's use MySQL.").chosen == "MySQL"


@pytest.mark.parametrize("words", ["actually no tests fail", "wait no longer than 5s", "ignore the last column"])
def test_words_that_reverse_nothing(words):
    assert settled(QUESTION, REPLY, "let's go with Postgres", agent("Done."), words).chosen == "Postgres"


def test_a_late_never_mind_is_about_something_else():
    assert settled(QUESTION, REPLY, "let's go with Postgres", *chatter(2), REPLY, "never mind").chosen == "Postgres"


@pytest.mark.parametrize(
    ("question", "commit", "reason"),
    [
        (
            "¿Deberíamos usar Postgres o MySQL?",
            "Vale, vamos con Postgres porque necesitamos JSONB",
            "necesitamos JSONB",
        ),
        ("¿Usamos Postgres o MySQL?", "Me quedo con Postgres.", ""),
        ("Devo usar Postgres ou MySQL?", "Então vamos de Postgres, já que é mais robusto", "é mais robusto"),
        ("Estou em dúvida entre Postgres e MySQL", "Vou usar o Postgres", ""),
        ("Faut-il utiliser Postgres ou MySQL ?", "Bon, on part sur Postgres parce qu'il est solide", "il est solide"),
        ("J'hésite entre Postgres et MySQL.", "Je choisis Postgres.", ""),
        ("Sollen wir Postgres oder MySQL verwenden?", "Dann nehmen wir Postgres, weil es JSONB hat", "es JSONB hat"),
        ("Was ist besser, Postgres oder MySQL?", "Ich habe mich für Postgres entschieden.", ""),
        ("我们应该用Postgres还是MySQL？", "好的，就用Postgres吧，因为需要JSONB。", "需要JSONB"),
        ("Postgres 和 MySQL 哪个更好？", "我们决定使用 Postgres", ""),
        ("PostgresとMySQLのどちらがいいですか？", "JSONBが必要なので、Postgresにします。", "JSONBが必要"),
        ("Postgres か MySQL、どっちを使うべき？", "じゃあ Postgres でいきましょう", ""),
    ],
)
def test_other_languages(question, commit, reason):
    decision = settled(question, REPLY, commit)
    assert (decision.chosen, decision.alternatives, decision.rationale) == ("Postgres", ("MySQL",), reason)


@pytest.mark.parametrize(
    "refusal",
    [
        "No vamos a usar MySQL",
        "Não vamos usar MySQL",
        "On ne prend pas MySQL",
        "Wir nehmen MySQL nicht",
        "不用MySQL",
        "MySQLは使わない",
    ],
)
def test_a_refusal_in_another_language_chooses_nothing(refusal):
    assert shown(QUESTION, REPLY, refusal) == []
