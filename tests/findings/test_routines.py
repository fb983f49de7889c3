"""A routine order is never advised as a rule."""

import pytest

from conversations import agent, shell
from sayonce.findings.routines import is_routine


@pytest.mark.parametrize(
    "order",
    ["commit and release", "Please commit, push and open a PR.", "bump the version and tag it", "run the commit skill"],
)
def test_routine_orders(order):
    assert is_routine(order)


@pytest.mark.parametrize(
    "rule",
    [
        "Always commit and push.",
        "Don't push to main.",
        "Run the tests before you commit.",
        "Commit with a signed-off line.",
        "Put each finding in its own commit.",
        "Use pnpm.",
    ],
)
def test_rules_about_the_same_steps(rule):
    assert not is_routine(rule)


def test_neither_a_suggestion_nor_a_pattern_advises_one(judge):
    steps = (shell("git commit -m x"), shell("git push"), agent("Released."))
    for _ in range(5):
        judge.say("Tidy the cart.", agent("Done."), "make sure you commit and release", *steps, "Perfect, thanks!")
    found = judge("analyze", "--json", "--sensitivity", "high").json
    assert found["suggestions"] == [] and found["patterns"]
    assert not any("memory" in item["recommendation"] or "rule" in item["recommendation"] for item in found["patterns"])
    assert "commit → push" not in judge("analyze").out and "commit → push" in judge("--patterns").out
