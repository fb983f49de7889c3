from hypothesis import given
from hypothesis import strategies as st

from sayonce.findings import topics
from sayonce.findings.index import CANDIDATES
from sayonce.findings.topics import group_mentions
from stated_rules import said, vector


def quotes(mentions):
    return [mention.evidence.quote for mention in mentions]


def grouped(*mentions):
    return [quotes(topic.mentions) for topic in group_mentions(mentions)]


def test_one_rule_in_different_words_is_one_topic_oldest_first():
    texts = ["Use Bun", "Please use Bun, not npm", "stop running npm", "I already told you to use Bun!"]
    mentions = [said(text, 0.9 if "not" in text else 0.1, day=day) for day, text in enumerate(texts)]
    assert grouped(*mentions, said("answer in French", day=9)) == [texts, ["answer in French"]]


def test_the_newer_opposite_replaces_the_older():
    [topic] = group_mentions([said("use bun, not npm", 0.6, day=90), said("use npm, not bun", 0.9)])
    assert (quotes(topic.mentions), quotes(topic.replaces)) == (["use bun, not npm"], ["use npm, not bun"])


def test_going_back_to_the_first_rule_restores_it():
    [topic] = group_mentions([said("use npm, not bun"), said("use bun, not npm", day=1), said("npm, not bun", day=2)])
    assert quotes(topic.mentions) == ["use npm, not bun", "npm, not bun"]


def test_a_passing_order_takes_no_rule_back():
    for order in (said("squash the commits", 0.05, day=1), said("squash the commits for now", day=1)):
        rule, _ = group_mentions([said("never squash commits"), order])
        assert (quotes(rule.mentions), rule.replaces) == (["never squash commits"], ())


def test_a_turn_counts_once():
    assert grouped(said("use bun", 0.4, turn="t"), said("use bun, not npm", turn="t")) == [["use bun, not npm"]]


def test_sentences_without_a_subject_are_not_one_rule():
    assert len(grouped(said("don't do that"), said("don't do that", day=1))) == 2


def test_a_topic_does_not_drift_along_a_chain():
    chain = ["alpha bravo charlie", "bravo charlie delta echo", "delta echo foxtrot golf hotel"]
    mentions = [said(text, 0.9 - day / 10, day=day, vector=vector(127, 0)) for day, text in enumerate(chain)]
    assert grouped(*mentions) == [chain[:2], chain[2:]]


def test_each_mention_is_compared_with_a_few_others(monkeypatch):
    compared, relate = [], topics.relate
    monkeypatch.setattr(topics, "relate", lambda *pair: compared.append(pair) or relate(*pair))
    mentions = [said(f"never commit file{number}.txt", minute=number) for number in range(300)]
    assert len(group_mentions(mentions)) == 300
    assert 0 < len(compared) <= CANDIDATES * 300


TEXTS = ["use bun", "use npm, not bun", "use bun, not npm", "no npm", "run tests first", "always run the tests first"]


@given(st.permutations(range(len(TEXTS))))
def test_the_order_of_the_input_does_not_matter(order):
    mentions = [said(text, day=day) for day, text in enumerate(TEXTS)]
    assert group_mentions([mentions[number] for number in order]) == group_mentions(mentions)
