import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayonce.findings.directives import parse_directive, rule_parts
from sayonce.text.terms import terms


@pytest.mark.parametrize(
    ("sentence", "wanted", "unwanted"),
    [
        ("Use Bun not npm", "bun", "npm"),
        ("Again, Bun not npm", "bun", "npm"),
        ("Don't use npm, always use Bun", "bun", "npm"),
        ("no, use bun", "bun", ""),
        ("Use `bun`, not `npm`.", "bun", "npm"),
        ("use uv instead of pip", "uv", "pip"),
        ("I prefer TypeScript over JavaScript", "typescript", "javascript"),
        ("switch from jest to vitest", "vitest", "jest"),
        ("no npm, yarn or pnpm", "", "npm yarn pnpm"),
        ("stop running npm", "", "npm"),
        ("Stop the database container", "database container", ""),
        ("Don’t forget to bump the version", "bump version", ""),
        ("you committed notes.txt again", "", "commit notes.txt"),
        ("why did you push to main?", "", "push main"),
        ("you didn't run the linter", "linter", ""),
        ("commit to dev, never commit to main", "commit dev", "main"),
        ("usa pnpm en vez de npm", "pnpm", "npm"),
        ("não use npm", "", "npm"),
        ("n'utilise jamais npm", "", "npm"),
        ("bitte npm nicht verwenden", "", "npm"),
        ("不要用npm，用bun", "bun", "npm"),
        ("npmではなくbunを使って", "bun", "npm"),
    ],
)
def test_terms_fall_on_the_right_side(sentence, wanted, unwanted):
    directive = parse_directive(sentence)
    assert (directive.wanted, directive.unwanted) == (terms(wanted), terms(unwanted))


def test_words_that_are_also_names_are_kept():
    assert "any" in parse_directive("I said no any types").unwanted
    assert "make" in parse_directive("never run `make`").unwanted


@pytest.mark.parametrize(
    ("sentence", "condition"),
    [
        ("When working on auth, always use Zod", "when working on auth"),
        ("run the tests before committing", "before committing"),
        ("never push without asking", "without asking"),
        ("Use Bun", ""),
    ],
)
def test_the_condition_is_set_apart(sentence, condition):
    assert parse_directive(sentence).condition == condition


def test_a_line_with_several_rules_is_also_read_in_parts():
    line = "Use pnpm. Never commit notes.txt because it holds drafts."
    assert {line, "Use pnpm.", "Never commit notes.txt"} <= set(rule_parts(line))


@given(st.text() | st.lists(st.sampled_from(["not", "use", "bun", ",", "npm", "if", "`", "不要", "you"])).map(" ".join))
@pytest.mark.slow
def test_no_term_is_both_wanted_and_unwanted(text):
    directive = parse_directive(text)
    assert set(directive.wanted).isdisjoint(directive.unwanted)
