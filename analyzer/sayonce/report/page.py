"""Arrange the contents, and fill in the templates."""

import re
from base64 import b64encode
from collections import Counter
from collections.abc import Sequence
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any, get_args

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from sayonce.history.quoting_files import SIGNATURE
from sayonce.model.checks import Verdict
from sayonce.model.signals import level_of
from sayonce.model.topics import Pattern, PatternKind
from sayonce.report import charts, words
from sayonce.report.contents import Contents, ProjectRule, SessionCount
from sayonce.suggest import labels
from sayonce.text.redact import mask_emails
from sayonce.text.terminal import counted, printable

_TEMPLATES = Path(__file__).with_name("templates")
_VERDICTS = get_args(Verdict)
_LEAST_TURNS_TO_COMPARE = 20  # in each half of the history
_OTHER_PATTERNS = {
    PatternKind.PERSISTENT_VIOLATION: "Ruled out, and done again",
    PatternKind.CYCLICAL: "Comes back in new sessions",
    PatternKind.LEARNING_CURVE: "Right after a repeat",
    PatternKind.WORKFLOW_OPTIMIZATION: "A routine that worked",
    PatternKind.DE_ESCALATION: "Frustration that ended well",
    PatternKind.POSITIVE_REINFORCEMENT: "Praised, and asked for again",
}


def render(contents: Contents) -> str:
    style = (_TEMPLATES / "page.css").read_text(encoding="utf-8")
    digest = b64encode(sha256(style.encode()).digest()).decode()
    page = _templates(contents.home).get_template("page.html")
    html = page.render(
        contents=contents,
        signature=Markup(SIGNATURE),
        style=Markup(style),
        style_digest=digest,
        **_history(contents),
        **_rules(contents),
        **_patterns(contents.patterns),
        decisions=sorted(contents.decisions, key=lambda decision: decision.time or 0)[::-1],
    )
    return html + "\n"


class _Unindenting(FileSystemLoader):
    """The templates' indentation would be a third of the page."""

    def get_source(self, environment: Environment, template: str) -> tuple[str, str, Any]:
        source, file, is_current = super().get_source(environment, template)
        return re.sub(r"(?m)^ +", "", source), file, is_current


def _templates(home: Path) -> Environment:
    environment = Environment(
        loader=_Unindenting(_TEMPLATES), autoescape=True, undefined=StrictUndefined, trim_blocks=True, finalize=_inert
    )
    environment.filters |= {
        "counted": counted,
        "curled": words.curled,
        "day": words.day,
        "from_home": partial(words.from_home, home=home),
        "line": words.line,
        "name": lambda path: Path(path).name,
        "place": partial(words.place, home=home),
        "thousands": "{:,}".format,
        "with_code": words.with_code,
    }
    environment.globals |= {
        "course": charts.course,
        "labels": labels,
        "level_of": level_of,
        "later": words.later,
        "percent": words.percent,
        "rule_charts": charts.rule_charts,
    }
    return environment


def _inert(value: object) -> object:
    """Every value passes through here, so no template can forget to take out e-mail addresses and unsafe characters."""
    if isinstance(value, float):
        return f"{round(value, 2):g}"
    return value if isinstance(value, Markup) else mask_emails(printable(str(value)))


def _history(contents: Contents) -> dict[str, object]:
    sessions = contents.sessions
    dated = [session for session in sessions if session.started is not None]
    times = [time for session in dated for time in (session.started, session.ended) if time is not None]
    written = {(rule.file, rule.line): rule.written for rule in (one.report.rule for one in contents.rules)}
    halves = [_totals(half) for half in (dated[: len(dated) // 2], dated[len(dated) // 2 :])]
    projects = contents.projects
    return {
        "title": (projects[0].name or str(projects[0])) if len(projects) == 1 else counted(len(projects), "project"),
        "period": words.span(min(times), max(times)) if times else "",
        "agents": [agent for agent, _ in Counter(session.agent for session in sessions).most_common()],
        "totals": _totals(sessions),
        "halves": halves if all(half["turns"] >= _LEAST_TURNS_TO_COMPARE for half in halves) else [],
        "undated": len(sessions) - len(dated),
        "chart": charts.corrections_chart(sessions, filter(None, written.values())),
    }


def _totals(sessions: Sequence[SessionCount]) -> dict[str, int]:
    return {
        "sessions": len(sessions),
        "turns": sum(session.turns for session in sessions),
        "corrections": sum(session.corrections for session in sessions),
    }


def _rules(contents: Contents) -> dict[str, object]:
    ranked = sorted(
        contents.rules, key=lambda one: (_VERDICTS.index(one.report.verdict), -len(one.report.since.violations))
    )
    # A rule of the user's is judged in each project, but one mention is enough where nothing happened.
    quiet = {(one.report.rule.file, one.report.rule.line): one for one in ranked if not _has_story(one)}
    told = [one for one in ranked if _has_story(one)]
    warnings = (
        warning.replace(str(one.report.rule.file), words.place(one.report.rule.file, one.project, contents.home))
        for one in ranked
        for warning in one.report.warnings
    )
    return {
        "rules": told,
        "quiet_rules": list(quiet.values()),
        "verdicts": Counter(one.report.verdict for one in (*told, *quiet.values())),
        "warnings": list(dict.fromkeys(warnings)),
    }


def _has_story(rule: ProjectRule) -> bool:
    report = rule.report
    before, since = report.before, report.since
    return bool(report.failing or since.occasions or since.refused or before.violations or before.restated)


def _patterns(patterns: Sequence[Pattern]) -> dict[str, object]:
    def of(kind: PatternKind) -> list[Pattern]:
        found = (pattern for pattern in patterns if pattern.kind is kind and pattern.evidence)
        return sorted(found, key=lambda pattern: -(pattern.evidence[-1].time or 0))

    return {
        "escalations": of(PatternKind.ESCALATION),
        "blocked": of(PatternKind.BLOCKED_PROGRESS),
        "chains": [pattern for pattern in patterns if pattern.kind is PatternKind.TOOL_CHAIN],
        "other_patterns": {name: found for kind, name in _OTHER_PATTERNS.items() if (found := of(kind))},
    }
