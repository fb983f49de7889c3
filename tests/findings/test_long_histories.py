from dataclasses import replace

from sayonce.findings.directives import parse_directive
from sayonce.findings.topics import find_topics
from sayonce.model.events import Evidence
from sayonce.model.readings import Statement
from sayonce.model.signals import Kind
from sayonce.system.config import Config

RULE = "Never mock the database in integration tests."


def said(number, text, standing):
    evidence = Evidence(
        source="log", line=number, quote=text, session="s", agent="claude", time=number, turn=f"t{number}"
    )
    return Statement(f"t{number}:0", evidence, text, standing, directive=parse_directive(text))


def tellings(statements):
    topics = find_topics(statements, Config(), least=0.25)
    return [[item.wording for item in topic.statements] for topic in topics if topic.statements[0].evidence.line < 10]


def test_weak_remarks_count_in_a_long_history_only_if_they_repeat_a_rule():
    again, remark = "Do not mock the database in the integration tests again.", "Rename the invoice page."
    insisting = replace(said(3, again, 0.1), kinds=(Kind.PROHIBITION, Kind.REPETITION))
    asking = replace(said(2, RULE, 0.1), kinds=(Kind.PROHIBITION,))
    few = [said(1, RULE, 0.9), asking, insisting, said(4, remark, 0.1)]
    others = [said(number, f"Use tool{number}.", 0.5) for number in range(10, 2010)]
    assert tellings(few) == [[RULE, RULE, again], [remark]]
    assert tellings([*few, *others]) == [[RULE, RULE, again]]
