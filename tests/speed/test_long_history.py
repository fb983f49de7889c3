"""What is stored to spare work on a long history never changes a result."""

import os
import shutil
from random import Random
from unittest.mock import patch

import orjson
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conversations import agent, claude_log, edit, read, shell
from memory_desk import Desk
from sayonce import analysis
from sayonce.checks.rule_checks import check_keys, find_violations, violations_of
from sayonce.findings import index, topics
from sayonce.findings.known import possible_restatements, restatements
from sayonce.findings.toolchains import CHAINS_CITED, chain_patterns, tally_pattern, worth_showing
from sayonce.findings.topics import Grouping, gist_of, group_mentions
from sayonce.history.workspace import Selection, open_workspace
from sayonce.reading.written import written_rules
from sayonce.store.derived import load_chains
from sayonce.store.history import History, Summariser, open_history, tally_chains
from sayonce.suggest import findings
from sayonce.suggest.confidence import THRESHOLDS, least_standing
from sayonce.suggest.stated import suggest
from sayonce.system.environment import Environment
from sayonce.system.version import ANALYSIS_VERSION
from stated_rules import said, vector, written
from stored_history import PNPM, files_with, query, talk

SENTENCES = [
    form.format(one, other)
    for form in ("use {}, not {}", "never use {} for {} tests", "run {} before {}", "fix the {} {} script for now")
    for one, other in (("bun", "npm"), ("npm", "bun"), ("zod", "bun"), ("zod", "vitest"))
] + ["use bun", "no npm", "don't do that"]
MENTIONS = st.builds(
    said,
    st.sampled_from(SENTENCES),
    st.sampled_from([0.05, 0.12, 0.4, 0.65, 0.9]),
    day=st.integers(0, 3),
    vector=st.sampled_from([b"", vector(127, 0), vector(90, 90), vector(0, 127)]),
)
TURNS = (
    PNPM,
    "Always use npm, never pnpm.",
    "I already told you to use pnpm, not npm!",
    "Never edit the generated schema file by hand.",
    "Never force-push to main.",
    "Always run the tests before committing.",
    "Let's use Postgres instead of MySQL.",
    "Let's use MySQL instead of Postgres.",
    "Now fix the totals.",
)
DEEDS = (read("a.py"), edit("a.py"), shell("pytest"), shell("git commit -m x"), shell("git push --force"))


def grouping(mentions, earlier):
    return Grouping(mentions, list(map(gist_of, mentions)), earlier)


@given(st.lists(st.tuples(MENTIONS, st.sets(st.integers(0, 2))), min_size=10, max_size=30), st.sampled_from([2, 24]))
def test_earlier_matches_change_no_grouping(mentions, entries_per_term):
    matches = {}
    with patch.object(index, "ENTRIES_PER_TERM", entries_per_term):
        for run in range(3):
            present = [mention for mention, absent in mentions if run not in absent]
            again, afresh = grouping(present, matches), grouping(present, {})
            assert (again.topics(), again.matches) == (afresh.topics(), afresh.matches)
            matches = again.matches


def test_a_new_mention_leaves_those_on_other_subjects_alone(monkeypatch):
    old = [said(f"never rename folder{number // 2} or file{number}.txt", minute=number) for number in range(200)]
    earlier, compared, relate = grouping(old, {}).matches, [], topics.relate
    monkeypatch.setattr(topics, "relate", lambda *pair: compared.append(pair) or relate(*pair))
    assert len(grouping([*old, said("use bun, not npm", 0.95), said("use bun")], earlier).topics()) == 201
    assert len(compared) == 1


def test_garbled_matches_are_made_again():
    mentions = [said("use bun, not npm"), said("use bun", day=1), said("use npm, not bun", day=2)]
    for garbled in ([], [7], [0, 7]):
        earlier = dict.fromkeys(grouping(mentions, {}).matches, garbled)
        assert grouping(mentions, earlier).topics() == group_mentions(mentions)


@given(st.lists(MENTIONS, max_size=20), st.sampled_from(sorted(THRESHOLDS)))
def test_the_topics_left_out_would_not_be_suggested(mentions, sensitivity):
    notable = grouping(mentions, {}).topics(least_standing(sensitivity))
    assert suggest(notable, [], [], None, sensitivity) == suggest(group_mentions(mentions), [], [], None, sensitivity)


@given(st.lists(MENTIONS, max_size=20), st.sampled_from(SENTENCES))
def test_the_mentions_left_out_restate_nothing(mentions, text):
    mentions.sort(key=lambda mention: (mention.evidence.time, mention.key))
    rule = written(text)
    possible = [mentions[place] for place in possible_restatements([rule], list(map(gist_of, mentions)))]
    assert restatements(rule, possible) == restatements(rule, mentions)


@pytest.fixture
def desk(project, capsys):
    desk = Desk(project, capsys)
    os.utime(desk.put("- Never run `git push --force`.\n- Never edit the generated schema file.\n"), (0, 0))
    return desk


def add_session(home, project, day, turns=3):
    random, steps = Random(day), []
    for _ in range(turns):
        steps += [random.choice(TURNS), *(deed for deed in DEEDS if random.random() < 0.7), agent("Done.")]
    return claude_log(home, project, f"Start on day {day}.", agent("Ready."), *steps, id=f"day{day}", day=day)


def stored_versions():
    selects = (f"SELECT version FROM {table}" for table in ("summaries", "matches", "answers"))
    return [version for (version,) in query(" UNION ".join(selects))]


def result(desk):
    document = desk("analyze", "--json").json
    for suggestion in document["suggestions"]:
        del suggestion["id"]  # it comes from whichever mention was seen first
    return document | {"suggestions": sorted(document["suggestions"], key=orjson.dumps)}


def test_a_history_that_grew_gives_what_a_scan_from_nothing_does(desk, home, tmp_path, monkeypatch):
    def configure(settings):
        file = Environment.current().config_file
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(settings)

    def check(settings=""):
        configure(settings)
        grown = result(desk)
        with monkeypatch.context() as elsewhere:
            elsewhere.setenv("SAYONCE_HOME", str(tmp_path / "fresh"))
            configure(settings)
            assert result(desk) == grown
        shutil.rmtree(tmp_path / "fresh")
        return grown

    logs = {}
    for day in (3, 4, 1, 6, 2):
        logs[day] = add_session(home, desk.project, day)
        check()
    add_session(home, desk.project, 4, turns=5)
    before = check()
    assert all(before[part] for part in ("suggestions", "patterns", "decisions"))
    assert desk("forget", "--session", "day3", "--yes").status == 0
    logs[3].unlink()
    assert check() != before
    check("cyclical_sessions = 2")
    check("sensitivity = 'high'")
    check()
    os.utime(desk.put("- Use `yarn`, not `pnpm` or `npm`.\n- Never force-push to main.\n"), (0, 0))
    check()
    add_session(home, desk.project, 5)
    check("sensitivity = 'low'")


def test_a_rule_said_in_another_project_changes_a_stored_suggestion(desk, home, tmp_path):
    def scopes():
        return [item["scope"] for item in result(desk)["suggestions"] if "pnpm" in item["text"]]

    claude_log(home, desk.project, PNPM)
    assert scopes() == ["project"]
    (tmp_path / "other" / ".git").mkdir(parents=True)
    claude_log(home, tmp_path / "other", "Always use pnpm, never npm.", id="s2", day=1)
    desk("signals", "--project", tmp_path / "other")
    assert scopes() == ["user"]


def test_tallies_and_violations_are_those_of_loading_everything(desk, home):
    for day in range(8):
        add_session(home, desk.project, day, turns=2)
    desk("analyze")
    query("DELETE FROM check_results WHERE analysis_id % 3 = 0")
    with open_workspace() as workspace:
        db, sessions, rules = workspace.db, workspace.sessions(), written_rules(workspace)
        with open_history(db, "shop", sessions, Summariser(ANALYSIS_VERSION, gist_of)) as history:
            patterns = list(map(tally_pattern, tally_chains(db, history, worth_showing, CHAINS_CITED)))
        assert patterns and patterns == chain_patterns(load_chains(db, sessions, worth_showing))
        keys, push = check_keys(workspace, rules), rules[0].id
        violations = violations_of(workspace, sessions, rules, keys)[push]
        replays = find_violations(workspace, sessions, rules, keys, with_occasions=False)[push]
    assert len(violations) > 3 and list(violations) == [item for row in sessions for item in replays[row.id].violations]
    assert violations.when(lambda time: time >= violations[2].time)[:] == violations[2:]


def test_only_new_sessions_are_summarised_until_the_version_changes(desk, home, monkeypatch):
    made, summary = [], History._summarise
    monkeypatch.setattr(History, "_summarise", lambda *parts: made.append(1) or summary(*parts))
    for day in range(3):
        add_session(home, desk.project, day)
        before = result(desk)
    assert len(made) == 3
    query("UPDATE summaries SET body = '[[], [], {}]'")
    monkeypatch.setattr(analysis, "ANALYSIS_VERSION", "later")
    assert result(desk) == before and len(made) == 6
    assert stored_versions() == ["later"]


def test_only_a_topic_that_changed_is_judged_again(desk, home, monkeypatch):
    claude_log(home, desk.project, PNPM, agent("Noted."), "Always write the changelog in French.")
    desk("analyze")
    judged, patterns = [], findings.topic_patterns
    monkeypatch.setattr(findings, "topic_patterns", lambda *given: judged.append(given[0]) or patterns(*given))
    claude_log(home, desk.project, "Always use pnpm, never npm!", id="s2", day=1)
    assert result(desk) == result(desk)
    assert [len(topic.mentions) for topic in judged] == [2]


@pytest.mark.parametrize("how", ["forget", "retention"])
def test_all_that_is_kept_goes_with_its_session(desk, home, how):
    talk(home, desk.project, "quokka")
    desk("analyze")
    assert b"quokka" in query("SELECT body FROM summaries")[0][0] and stored_versions()
    assert any(b"quokka" in body for (body,) in query("SELECT body FROM answers"))
    if how == "forget":
        desk("forget", "--session", "s1", "--yes")
    else:
        Environment.current().config_file.parent.mkdir(parents=True, exist_ok=True)
        Environment.current().config_file.write_text("retention_days = 1")
        desk("analyze")
    assert stored_versions() == [] and files_with("quokka") == []


def test_nothing_is_kept_of_a_session_that_is_forgotten_meanwhile(desk, home, monkeypatch):
    def forget_first(history):
        assert desk("forget", "--yes").status == 0
        save(history)

    save = History.save
    monkeypatch.setattr(History, "save", forget_first)
    talk(home, desk.project, "quokka")
    desk("signals")
    with open_workspace() as slow:
        assert analysis.analyse(slow, Selection()).suggestions
    assert stored_versions() == [] and files_with("quokka") == []
