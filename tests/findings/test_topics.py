from hypothesis import given
from hypothesis import strategies as st

from sayonce.findings import topics
from sayonce.findings.index import CANDIDATES
from sayonce.findings.topics import find_topics
from sayonce.system.config import Config
from stated_rules import said, vector


def group_statements(statements):
    return find_topics(statements, Config())


def quotes(statements):
    return [statement.evidence.quote for statement in statements]


def grouped(*statements):
    return [quotes(topic.statements) for topic in group_statements(statements)]


def test_one_rule_in_different_words_is_one_topic_oldest_first():
    texts = ["Use Bun", "Please use Bun, not npm", "stop running npm", "I already told you to use Bun!"]
    statements = [said(text, 0.9 if "not" in text else 0.1, day=day) for day, text in enumerate(texts)]
    assert grouped(*statements, said("answer in French", day=9)) == [texts, ["answer in French"]]


def test_the_newer_opposite_replaces_the_older():
    [topic] = group_statements([said("use bun, not npm", 0.6, day=90), said("use npm, not bun", 0.9)])
    assert (quotes(topic.statements), quotes(topic.replaces)) == (["use bun, not npm"], ["use npm, not bun"])


def test_going_back_to_the_first_rule_restores_it():
    [topic] = group_statements([said("use npm, not bun"), said("use bun, not npm", day=1), said("npm, not bun", day=2)])
    assert quotes(topic.statements) == ["use npm, not bun", "npm, not bun"]


def test_a_passing_order_takes_no_rule_back():
    for order in (said("squash the commits", 0.05, day=1), said("squash the commits for now", day=1)):
        rule, _ = group_statements([said("never squash commits"), order])
        assert (quotes(rule.statements), rule.replaces) == (["never squash commits"], ())


def test_a_turn_counts_once():
    assert grouped(said("use bun", 0.4, turn="t"), said("use bun, not npm", turn="t")) == [["use bun, not npm"]]


def test_sentences_without_a_subject_are_not_one_rule():
    assert len(grouped(said("don't do that"), said("don't do that", day=1))) == 2


def test_a_topic_does_not_drift_along_a_chain():
    chain = ["alpha bravo", "alpha bravo charlie delta", "charlie delta"]
    statements = [said(text, 0.9 - day / 10, day=day, vector=vector(127, 0)) for day, text in enumerate(chain)]
    assert grouped(*statements) == [chain[:2], chain[2:]]


def test_each_statement_is_compared_with_a_few_others(monkeypatch):
    compared, relate = [], topics.may_relate
    monkeypatch.setattr(topics, "may_relate", lambda *pair: compared.append(pair) or relate(*pair))
    statements = [said(f"never commit file{number}.txt", minute=number) for number in range(300)]
    assert len(group_statements(statements)) == 300
    assert 0 < len(compared) <= CANDIDATES * 300


TEXTS = ["use bun", "use npm, not bun", "use bun, not npm", "no npm", "run tests first", "always run the tests first"]


@given(st.permutations(range(len(TEXTS))))
def test_the_order_of_the_input_does_not_matter(order):
    statements = [said(text, day=day) for day, text in enumerate(TEXTS)]
    assert group_statements([statements[number] for number in order]) == group_statements(statements)
