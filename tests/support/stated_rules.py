"""Made-up statements and written rules, for tests of grouping and suggesting."""

from conversations import DAY, START
from sayonce.findings.directives import parse_directive
from sayonce.findings.lasting import is_one_off
from sayonce.model.build import digest
from sayonce.model.events import Evidence
from sayonce.model.readings import Statement
from sayonce.reading.offline.statements.wording import word_rule


def said(text, standing=0.9, day=0, minute=0, turn=None, **fields):
    """A one-sentence turn. Each day has its own session."""
    turn = turn or digest(text, day, minute)
    evidence = Evidence(
        f"/logs/{day}.jsonl", minute + 1, text, f"s{day}", "claude", START + day * DAY + minute * 60, turn
    )
    wording = word_rule(text)
    key = f"{turn}:{digest(text)}"
    fields = {"wording": wording, "one_off": is_one_off(text)} | fields
    return Statement(key, evidence, standing=standing, directive=parse_directive(text), position=minute, **fields)


def vector(*values):
    return bytes(value % 256 for value in values)
