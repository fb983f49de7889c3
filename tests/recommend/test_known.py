from sayonce.findings.known import restatements, same_rule
from stated_rules import said, written


def test_restatements_are_the_rule_and_complaints_about_it():
    again = [said("you committed notes.txt again", 0.1), said("don't commit notes.txt")]
    others = [said("commit", 0.01), said("never commit .env"), said("don't commit notes.txt yet")]
    assert restatements(written("Never commit `notes.txt`."), [*again, *others]) == again


def test_an_errand_does_not_restate_a_rule():
    errand, rule = said("run the tests and commit", 0.02), said("always run tests before you commit")
    assert restatements(written("Run the tests before committing."), [errand, rule]) == [rule]


def test_same_rule():
    assert same_rule("Use `bun`, not `npm`.", "Prefer Bun over npm")
    assert same_rule("Do it.", "do  it.")
    assert not same_rule("Use `bun`, not `npm`.", "Use `npm`, not `bun`.")
    assert not same_rule("Never edit `a.py`.", "Never edit `b.py`.")
