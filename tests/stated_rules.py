"""Made-up mentions and written rules, for tests of grouping and suggesting."""

from pathlib import Path

from conversations import DAY, START
from sayonce.findings.directives import parse_directive
from sayonce.findings.lasting import is_one_off
from sayonce.model.build import digest
from sayonce.model.events import Evidence
from sayonce.model.suggestions import MemoryRule
from sayonce.model.topics import Mention
from sayonce.reading.offline.statements.wording import word_rule


def said(text, standing=0.9, day=0, minute=0, turn=None, **fields):
    """A one-sentence turn. Each day has its own session."""
    turn = turn or digest(text, day, minute)
    evidence = Evidence(
        f"/logs/{day}.jsonl", minute + 1, text, f"s{day}", "claude", START + day * DAY + minute * 60, turn
    )
    wording = word_rule(text, 0, len(text))
    key = f"{turn}:{digest(text)}"
    return Mention(key, evidence, minute, standing, parse_directive(text), wording, one_off=is_one_off(text), **fields)


def written(text, scope="project", day=None):
    return MemoryRule(
        digest(text), text, Path("AGENTS.md"), 1, scope, written=None if day is None else START + day * DAY
    )


def vector(*values):
    return bytes(value % 256 for value in values)
