import re
from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sayonce.model.suggestions import MAX_ENTRY_LENGTH
from sayonce.reading.offline.statements.passage import passage_of
from sayonce.reading.offline.statements.wording import word_rule
from sayonce.text.prose import sentences


@pytest.mark.parametrize(
    ("typed", "line"),
    [
        ("no, use bun not npm", "Use `bun`, not `npm`."),
        ("Again, Bun not npm", "Use Bun, not `npm`."),
        ("Don't use npm, always use Bun", "Do not use `npm`, always use Bun."),
        ("I said no any types", "No `any` types."),
        ("I already told you to use Bun!", "Use Bun."),
        ("I told you not to squash merges", "Do not squash merges."),
        ("I want you to write the test first", "Write the test first."),
        ("we should squash before merging", "We should squash before merging."),
        ("can you keep summaries short?", "Keep summaries short."),
        ("migrations go in db/changes", "Migrations go in `db/changes`."),
        ("add to CLAUDE.md: always deploy from tags", "Always deploy from tags."),
        ("if a test fails, please tell me", "If a test fails, tell me."),
        ("for the last time, never use fucking emoji in commits", "Never use emoji in commits."),
        ("ok so could you please **always** sort imports, thanks", "Always sort imports."),
        ("never say please in error messages", "Never say please in error messages."),
        ("never run git push --force", "Never run `git push --force`."),
        ("read @docs/style.md before editing CSS", "Read `@docs/style.md` before editing CSS."),
        ("always pass `**kwargs` through", "Always pass `**kwargs` through."),
        ("use release-please for versions", "Use release-please for versions."),
        ("use Next.js for new pages", "Use Next.js for new pages."),
        ("keep git commit messages short", "Keep git commit messages short."),
        ("por favor, usa pnpm siempre", "Usa `pnpm` siempre."),
        ("bitte verwende immer pnpm statt npm", "Verwende immer `pnpm` statt `npm`."),
        ("以后不要用 npm", "以后不要用 `npm`。"),
    ],
)
def test_only_filler_goes(typed, line):
    assert word_rule(typed) == line


@pytest.mark.parametrize(
    "typed",
    [
        "Don't do that",
        "never touch this file",
        "always put it in the other one",
        "add that to AGENTS.md",
        "When I click, it crashes",
        "the build is still broken",
        "tests not passing",
        "why did you delete the lockfile?!",
        "you committed notes.txt again",
        "you shoudl alwasy run the linter",
        "stop writing shit code",
        "no hagas eso",
        "никогда не пушь в main",
        "always " + "check the long list of things " * 9,
        "never use " + "a/" * 100_000,
    ],
    ids=lambda typed: typed[:30],
)
def test_no_line_is_better_than_a_bad_one(typed):
    assert word_rule(typed) == ""


def one_of(*choices):
    return st.sampled_from(choices)


LITERALS = ("`make all`", "db/seed.sql", "--no-verify", "<!-- FIXME -->", "ana.b@example.com", '"please wait"', "v2.1")
HEADS = one_of("", "When releasing:\n- ", "Never do the following:\n1. tag builds\n2. ", "## Backend only\n\n* ")
RULES = st.tuples(
    one_of("", "ok so ", "no, ", "please ", "I told you, ", "ugh, again, ", "from now on "),
    one_of("", "if CI is red, ", "before a release ", "unless I ask, "),
    one_of("never ", "don't ", "do not ", "always ", "never, and I mean never, ", "try not to ", "you must not ", ""),
    one_of("use ", "commit ", "fucking touch ", "read, print or copy "),
    one_of(*LITERALS),
    one_of("", " in fixtures", ", keys, etc. in fixtures", " without asking", " (except on staging)", ", not mocks"),
).map("".join)
AFTER = one_of("", ".", "!", ". Unless it is urgent.", ".\nExcept in docs.", ". But only on Fridays.", "... until May")
MEANING = re.compile(
    r"\b(?:never|not|if|when|before|unless|until|except|only|without|fixtures|staging|mocks|urgent|docs|fridays|may)\b"
)


@settings(max_examples=300)
@given(HEADS, RULES, AFTER)
def test_every_negation_condition_exception_and_literal_survives(head, rule, after):
    typed = head + rule + after
    passage = passage_of(typed, next(span for span in sentences(typed) if span[1] > len(head)))
    offered = word_rule(passage.text) or typed[passage.start : passage.end]

    def meaning(text):
        return Counter(MEANING.findall(text.lower().replace("n't", " not")))

    assert meaning(offered) == meaning(typed)
    assert all(literal in offered for literal in LITERALS if literal in typed)


PIECES = ("never", "use", "I", "don't", "it", "if", ",", "(", "`", "`a b`", '"', "npm", "\n", "\x1b[31m", "不要", "\\1")


@settings(max_examples=300)
@given(st.text() | st.lists(one_of(*PIECES), max_size=14).map(" ".join))
def test_any_text_gives_one_short_printable_line(text):
    for span in sentences(text):
        line = word_rule(passage_of(text, span).text)
        assert len(line) <= MAX_ENTRY_LENGTH
        assert line.isprintable()
        assert line == line.strip()
