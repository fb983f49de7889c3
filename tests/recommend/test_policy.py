import pytest

from sayonce.findings.known import SaidRules
from sayonce.findings.topics import group_mentions
from sayonce.model.signals import Kind
from sayonce.model.topics import Pattern, PatternKind
from sayonce.suggest.confidence import THRESHOLDS
from sayonce.suggest.stated import suggest
from stated_rules import said, written


def suggested(*mentions, patterns=(), rules=(), elsewhere=(), sensitivity="medium"):
    others = SaidRules([*((1, mention) for mention in mentions), *((2, mention) for mention in elsewhere)]).outside([1])
    return suggest(group_mentions(mentions), patterns, rules, others, sensitivity)


def test_a_rule_becomes_one_suggestion_in_its_fullest_words():
    mentions = said("Use Bun"), said("no, use bun not npm", 0.8, minute=5)
    [suggestion] = suggested(*mentions)
    assert (suggestion.id, suggestion.text, suggestion.needs_wording) == ("", "Use `bun`, not `npm`.", False)
    assert (suggestion.action, suggestion.priority, suggestion.scope) == ("add", "normal", "project")
    assert suggestion.keys == tuple(mention.key for mention in mentions)
    assert suggestion.evidence == tuple(mention.evidence for mention in mentions)


def test_without_a_wording_the_quote_is_shown():
    [suggestion] = suggested(said("Don't do\nthat"))
    assert (suggestion.text, suggestion.needs_wording) == ("Don't do that", True)


def test_a_one_off_is_never_suggested():
    assert suggested(said("Don't commit yet", 0.99), sensitivity="high") == []


def test_sensitivity_sets_how_much_is_suggested():
    doubtful = said("sort the imports", (THRESHOLDS["high"] + THRESHOLDS["medium"]) / 2)
    assert (len(suggested(doubtful)), len(suggested(doubtful, sensitivity="high"))) == (0, 1)


def test_passing_orders_are_not_cited_but_complaints_are():
    rule, errand = said("always run the linter"), said("run the linter", 0.02, day=1)
    complaint = said("you forgot to run the linter again", 0.3, day=2, kinds=(Kind.REPETITION,))
    [suggestion] = suggested(rule, errand, complaint)
    assert suggestion.evidence == (rule.evidence, complaint.evidence)


@pytest.mark.parametrize(
    ("kind", "priority"),
    [
        (PatternKind.ESCALATION, "high"),
        (PatternKind.CYCLICAL, "critical"),
        (PatternKind.PERSISTENT_VIOLATION, "critical"),
        (PatternKind.LEARNING_CURVE, "normal"),
    ],
)
def test_patterns_raise_the_priority_of_their_own_rule(kind, priority):
    mentions = [said("no any types", minute=minute) for minute in range(3)]
    pattern = Pattern(kind, "", "", (), 0.9, tuple(mention.key for mention in mentions))
    priorities = {item.text: item.priority for item in suggested(*mentions, said("use uv"), patterns=[pattern])}
    assert priorities == {"Do not use `any` types.": priority, "Use `uv`.": "normal"}


def test_a_rule_said_in_two_sessions_comes_first():
    first, _ = suggested(said("answer in French", 0.95), said("use uv", 0.8), said("use uv", 0.8, day=3))
    assert (first.text, first.priority) == ("Use `uv`.", "high")


@pytest.mark.parametrize(
    ("line", "typed"),
    [
        ("Never commit notes.txt", "you committed notes.txt again"),
        ("Keep PRs small. Never commit `notes.txt` - it holds drafts.", "don't commit notes.txt"),
        ("Never log passwords.", "fix the signup form layout on mobile and never log passwords"),
    ],
)
def test_a_written_rule_is_not_suggested_again(line, typed):
    assert suggested(said(typed), rules=[written(line)]) == []
    assert len(suggested(said(typed), rules=[written("Never commit .env")])) == 1


def test_a_change_of_mind_replaces_what_was_said():
    [suggestion] = suggested(said("use npm, not bun"), said("use bun, not npm", day=90))
    assert (suggestion.action, suggestion.existing) == ("replace", None)
    assert (suggestion.text, suggestion.replaces) == ("Use `bun`, not `npm`.", "Use `npm`, not `bun`.")


def test_the_opposite_of_a_written_rule_replaces_it_unless_the_file_is_newer():
    old = written("Use npm.", day=0)
    [suggestion] = suggested(said("use bun, not npm", day=5), rules=[old])
    assert (suggestion.action, suggestion.existing, suggestion.replaces) == ("replace", old, "Use npm.")
    assert suggested(said("use bun, not npm", day=5), rules=[written("Use npm.", day=9)]) == []


def test_one_project_does_not_rewrite_a_user_level_rule():
    [suggestion] = suggested(said("use bun, not npm"), rules=[written("Use npm.", scope="user")])
    assert (suggestion.action, suggestion.scope, suggestion.existing) == ("add", "project", None)


@pytest.mark.parametrize(
    ("typed", "elsewhere", "scope"),
    [
        ("no emoji in commits", [said("never use emojis in commits")], "user"),
        ("no emoji in commits", [said("no emoji in commits", 0.05)], "project"),
        ("use bun, not npm", [said("use npm, not bun")], "project"),
        ("in all my projects, use British spelling", [], "user"),
    ],
)
def test_scope(typed, elsewhere, scope):
    [suggestion] = suggested(said(typed), elsewhere=elsewhere)
    assert suggestion.scope == scope
