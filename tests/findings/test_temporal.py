from dataclasses import replace

from conversations import DAY, START
from sayonce.findings.temporal import topic_patterns
from sayonce.model.events import Evidence
from sayonce.model.readings import Directive, Statement
from sayonce.model.signals import Kind
from sayonce.system.config import Config

BAN, AGAIN = (Kind.PROHIBITION,), (Kind.PROHIBITION, Kind.REPETITION)


def said(number, intensity=0.3, kinds=(), *, session="s1", day=0, agent="claude", turn=None, one_off=False):
    time = None if day is None else START + day * DAY + number
    evidence = Evidence("log", number, "use bun", session, agent, time, turn or f"t{number}")
    felt = {"position": number, "intensity": intensity, "kinds": kinds}
    return Statement(f"m{number}", evidence, "Use Bun.", 0.8, one_off=one_off, directive=Directive(("bun",)), **felt)


def found(*statements, **settings):
    return {pattern.kind: pattern for pattern in topic_patterns(statements, Config(**settings))}


def course(*intensities):
    return [said(number, intensity) for number, intensity in enumerate(intensities)]


def on_days(*days, **options):
    return [said(number, session=f"s{number}", day=day, **options) for number, day in enumerate(days)]


def test_escalation_never_falls_and_rises_at_least_once():
    pattern = found(*course(0.3, 0.45, 0.85))["escalation"]
    assert pattern.intensities == (0.3, 0.45, 0.85)
    assert pattern.statements == ("m0", "m1", "m2")
    assert "Use Bun" in pattern.summary
    assert "escalation" in found(*course(0.3, 0.3, 0.6))
    assert found(*course(0.6, 0.6, 0.6)) == found(*course(0.3, 0.85, 0.45)) == found(*course(0.3, 0.85)) == {}


def test_an_exclamation_mark_is_neither_a_rise_nor_a_fall():
    assert found(*course(0.3, 0.3, 0.34)) == {}
    assert "escalation" in found(*course(0.34, 0.3, 0.7))


def test_escalation_is_found_among_other_statements():
    assert found(*course(0.6, 0.3, 0.45, 0.85, 0.3))["escalation"].statements == ("m1", "m2", "m3")


def test_the_length_of_an_escalation_is_a_setting():
    assert "escalation" in found(*course(0.3, 0.85), escalation_mentions=2)
    assert found(*course(0.3, 0.45, 0.85), escalation_mentions=4) == {}


def test_cyclical_needs_sessions_and_days():
    assert "3 sessions on 3 days" in found(*on_days(0, 4, 9))["cyclical"].summary
    assert found(*on_days(0, 4)) == found(*on_days(0, 0, 0)) == found(*on_days(None, None, None)) == {}
    assert found(*on_days(0, 4, 9, one_off=True)) == {}


def test_work_past_midnight_is_one_day():
    assert found(*on_days(0.6, 0.62, 0.66)) == {}


def test_sessions_and_days_are_settings():
    assert "cyclical" in found(*on_days(0, 4), cyclical_sessions=2)
    assert "cyclical" in found(*on_days(0, 0, 0), cyclical_days=1)
    assert found(*on_days(0, 0, 4), cyclical_days=3) == {}


def test_patterns_cross_agents():
    patterns = found(said(0, 0.3), said(1, 0.65, session="s2", day=4, agent="codex"), said(2, 0.7, session="s3", day=9))
    assert set(patterns) == {"escalation", "cyclical"}
    assert "claude and codex" in patterns["cyclical"].summary


def test_a_ban_that_is_repeated_is_a_persistent_violation():
    once = found(said(0, kinds=BAN), said(1, kinds=AGAIN))["persistent_violation"]
    twice = found(said(0, kinds=BAN), said(1, kinds=AGAIN), said(2, kinds=AGAIN))["persistent_violation"]
    assert once.confidence < 0.8 <= twice.confidence
    assert twice.statements == ("m0", "m1", "m2")


def test_a_ban_that_merely_recurs_is_no_violation():
    assert found(said(0, kinds=BAN), said(1, kinds=BAN), said(2, kinds=BAN)) == {}


def test_a_mild_restatement_much_later_is_no_violation():
    assert found(said(0, kinds=BAN), said(9, kinds=AGAIN)) == {}
    assert "persistent_violation" in found(said(0, kinds=BAN), said(9, 0.7, AGAIN, session="s2"))


def test_a_recurring_complaint_is_no_rule():
    complaints = [replace(statement, wording="") for statement in on_days(0, 4, 9, kinds=(Kind.REPETITION,))]
    tasks = [replace(statement, standing=0.1) for statement in on_days(0, 4, 9)]
    assert found(*complaints) == found(*tasks) == {}
