"""Model-labelled sessions: the corpus's training part, and the made-up examples."""

import json
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

from sayonce.history.ingest import ingest
from sayonce.history.workspace import open_workspace
from sayonce.model.build import build_session
from sayonce.model.events import Event, EventKind, Session
from sayonce.model.signals import TURN_KINDS
from sayonce.store.logs import load_session
from sayonce.system.environment import Environment

MADE_UP = "made-up"
_PARTS = ("fit", "check", "more-turns.jsonl", "more-turns-2.jsonl")
_CODES = dict(zip("pr co ad ac cr rv rp fr sq tr sw no rq pf if".split(), TURN_KINDS, strict=True))  # noqa: SIM905
_MARKED_RULE = re.compile(r"\{\{(.+?)\}\}|\{\?(.+?)\?\}", re.DOTALL)


@dataclass(frozen=True)
class Rule:
    grade: int  # 2 for a clear rule, 1 for an arguable one
    key: str
    text: str
    span: tuple[int, int] | None = None


@dataclass(frozen=True)
class Label:
    kinds: frozenset[str]
    decision: bool
    rules: tuple[Rule, ...]


@dataclass(frozen=True)
class LabelledSession:
    project: str
    has_log: bool  # read from a whole log, as the product reads it
    session: Session
    labels: list[Label | None]  # one for each turn; None where the corpus has none


def load_corpus(corpus: Path) -> list[LabelledSession]:
    """A part is a folder of projects or a file of turns."""
    sessions: list[LabelledSession] = []
    for path in map(corpus.joinpath, _PARTS):
        if path.is_dir():
            sessions += (each for labels in sorted(path.glob("*/labels.jsonl")) for each in _from_logs(labels.parent))
        else:
            sessions += _from_turns(path)
    return sessions


def made_up() -> Iterator[LabelledSession]:
    for path in sorted(Path(__file__).with_name("examples").glob("*.txt")):
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            if line.strip() and not line.startswith("#"):
                yield _example(f"{path.stem}-{number}", line.replace("\\n", "\n"))


def _example(name: str, line: str) -> LabelledSession:
    codes, said, marked = line.split(" | ", 2)
    text, rules, position = "", [], 0
    for match in _MARKED_RULE.finditer(marked):
        text += marked[position : match.start()]
        words = (match[1] or match[2]).strip()
        rules.append(Rule(2 if match[1] else 1, name, words, (len(text), len(text) + len(words))))
        text, position = text + words, match.end()
    text += marked[position:]
    kinds = frozenset(_CODES[code] for code in codes.split() if code not in ("-", "dc"))
    label = Label(kinds, "dc" in codes.split(), tuple(rules))
    # Each stands in mid-session, after a turn that has no label.
    events = _events([("", "go on"), ("" if said == "-" else said, text)])
    return LabelledSession(MADE_UP, False, build_session(name, "", name, events), [None, label])


def _from_turns(path: Path) -> Iterator[LabelledSession]:
    for (project, name), group in groupby(_rows(path), lambda row: (row["project"], row["session"])):
        rows = [row for row in group if row["human"]]
        events = _events([(row["agent_before"], row["text"]) for row in rows])
        yield LabelledSession(project, False, build_session(name, "", name, events), [_label(row) for row in rows])


def _from_logs(folder: Path) -> Iterator[LabelledSession]:
    by_words = defaultdict(list)
    for row in _rows(folder / "labels.jsonl"):
        if row["human"]:
            by_words[_opening(row["text"])].append(row)
    for session in _read_logs(folder / "logs"):
        labels: list[Label | None] = []
        for turn in session.turns:
            rows = [row for row in by_words[_opening(turn.text)] if row["file"] == Path(turn.source).name]
            rows = rows or by_words[_opening(turn.text)]
            labels.append(_label(min(rows, key=lambda row: abs(row["line"] - turn.line))) if rows else None)
        yield LabelledSession(folder.name, True, session, labels)


def _read_logs(logs: Path) -> list[Session]:
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        environment = Environment(home, {"SAYONCE_HOME": str(home / "state")})
        with open_workspace(home, environment=environment) as workspace:
            db, project = workspace.db, workspace.project
            ingest(db, environment, workspace.config, project=project, paths=[logs.resolve()], pin=True, warn=print)
            return [load_session(db, row.id) for row in workspace.sessions() if row.turns]


def _events(exchanges: list[tuple[str, str]]) -> Iterator[Event]:
    for line, (said, typed) in enumerate(exchanges, 1):
        if said:
            yield Event(EventKind.AGENT, line, text=said)
        yield Event(EventKind.HUMAN, line, text=typed)


def _rows(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def _label(row: dict[str, Any]) -> Label:
    rules = tuple(Rule(rule["grade"], rule["key"], rule["rule"]) for rule in row["rules"])
    return Label(frozenset(row["signals"]), row["decision"], rules)


def _opening(text: str) -> str:
    return "".join(character for character in text[:2000].lower() if character.isalnum())[:40]
