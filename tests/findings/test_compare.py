import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayonce.findings.compare import relation, similarity
from sayonce.findings.directives import parse_directive
from stated_rules import vector


def between(a, b, closeness=None):
    verdict = relation(parse_directive(a), parse_directive(b), closeness)
    assert verdict == relation(parse_directive(b), parse_directive(a), closeness)
    return verdict


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("Use Bun not npm", "Again, use Bun"),
        ("Use Bun not npm", "stop running npm"),
        ("Use Bun", "I already told you to use Bun!"),
        ("Don't use any types", "I said no any types"),
        ("Don't use any types", "Again, avoid any types"),
        ("Remember to use TypeScript", "Again, TypeScript not JavaScript"),
        ("Never commit notes.txt", "you committed notes.txt again"),
        ("Never commit `notes.txt`.", "you committed notes.txt"),
        ("Always run tests before committing", "don't commit without running the tests"),
        ("no draft pull requests", "never make draft PRs"),
        ("don't push without my approval", "Do not push without the user's permission."),
        ("usa pnpm, no npm", "use pnpm instead of npm"),
    ],
)
def test_one_rule_in_different_words(a, b):
    assert between(a, b) == "same"


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("use npm, not bun", "use bun, not npm"),
        ("use npm", "never use npm"),
        ("use npm", "use bun, not npm"),
        ("use yarn, not npm", "use pnpm, not npm"),
        ("indent with tabs", "indent with spaces"),
        ("always squash commits", "don't squash commits"),
    ],
)
def test_opposites_stay_opposite_however_similar(a, b):
    assert between(a, b) == between(a, b, 0.99) == "opposite"


@pytest.mark.parametrize(
    ("a", "b"),
    [
        ("never commit .env", "never commit notes.txt"),
        ("run the tests before pushing", "run the linter before pushing"),
        ("never push without asking", "push"),
        ("never commit notes.txt", "commit"),
        ("use npm for the docs site", "use bun for the server"),
        ("when editing auth, add logging", "when editing billing, never add logging"),
        ("use bun", "answer in French"),
        ("do it", "do that"),
    ],
)
def test_similarity_never_merges_different_rules(a, b):
    assert between(a, b) == between(a, b, 0.99) == "different"


def test_similarity_settles_a_partial_overlap():
    a, b = "keep commit subjects short", "short commit subjects help reviewers skim history"
    assert (between(a, b), between(a, b, 0.3), between(a, b, 0.8)) == ("different", "different", "same")


def test_similarity_is_the_cosine_of_signed_bytes():
    assert similarity(vector(127, 0), vector(90, 90)) == pytest.approx(0.7071, abs=1e-3)
    assert similarity(vector(90, -90), vector(-90, 90)) == pytest.approx(-1)


@pytest.mark.parametrize(("a", "b"), [(b"", b""), (b"", b"\1"), (b"\1", b"\1\2"), (b"\0\0", b"\1\2")])
def test_no_similarity_without_two_vectors(a, b):
    assert similarity(a, b) is None


@given(st.lists(st.sampled_from(["use", "not", "bun", "npm", "tests", ",", "before", "commit", "a.txt"])).map(" ".join))
def test_nothing_contradicts_itself(text):
    assert between(text, text) != "opposite"
