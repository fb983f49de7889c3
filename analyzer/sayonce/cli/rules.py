"""`sayonce rules`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from sayonce.analysis import written_rules
from sayonce.checks.guard.status import guard_problems, guarded_agents
from sayonce.cli.documents import SCHEMA, Document, evidence_documents, time_document
from sayonce.cli.options import json_option, selection_options, synced
from sayonce.cli.output import day, paragraph, print_json, quote, short_path
from sayonce.history.workspace import Workspace
from sayonce.memory.limits import size_warnings
from sayonce.model.checks import Period, RuleReport
from sayonce.model.suggestions import MemoryRule
from sayonce.system.errors import UserError
from sayonce.text.terminal import counted, one_line

_COLOURS = {"broken": "red", "restated": "yellow", "kept": "green", "untested": None, "uncheckable": None}
_INDENT = " " * 4
_LATEST = 3


@click.command("rules")
@selection_options
@click.option("--rule", "only", default="", metavar="ID", help="Only this rule, with all its evidence by session.")
@click.option("--every", is_flag=True, help="List every rule, not only those that need attention.")
@json_option
def command(as_json: bool, only: str, every: bool, **options: Any) -> None:
    """Show the written rules that are broken, said again or contradicted, and count the rest."""
    with synced(**options) as (workspace, selection):
        projects = workspace.projects(selection)
        found = [(project, written_rules(project, selection)) for project in projects]
        if only:
            found = [(project, [one for one in reports if one.rule.id == only.lower()]) for project, reports in found]
            if not any(reports for _, reports in found):
                raise UserError(f"no rule has the id {only!r}; `sayonce rules` lists them")
        warnings = [line for project in projects for line in size_warnings(project.environment, project.project)]
        warnings += [one_line(line, 600) for project in projects for line in guard_problems(project)]
        warnings = list(dict.fromkeys(warnings))
        if as_json:
            rules = [item for project, reports in found for item in _documents(project, reports)]
            print_json({"schema": SCHEMA, "rules": rules, "warnings": warnings})
            return
        for project, reports in found:
            _show_project(project, reports, in_full=bool(only), every=every)
        for warning in warnings:
            click.secho(paragraph(warning, "Warning: ", hanging="  "), fg="yellow")


def _documents(workspace: Workspace, reports: Sequence[RuleReport]) -> list[Document]:
    guarded = guarded_agents(workspace, [report.rule for report in reports])
    return [
        {
            "id": report.rule.id,
            "text": report.rule.text,
            "file": str(report.rule.file),
            "line": report.rule.line,
            "checkable": report.checkable,
            **_period_document(report.since),
            "verdict": report.verdict,
            "check": report.check,
            "written": time_document(report.rule.written),
            "before": _period_document(report.before),
            "scope": report.rule.scope,
            "project": str(workspace.project),
            "guardable": report.guardable,
            "guarded": guarded.get(report.rule.id, ()),
            "duplicates": [rule.id for rule in report.duplicates],
            "contradictions": [rule.id for rule in report.contradictions],
        }
        for report in reports
    ]


def _period_document(period: Period) -> Document:
    return {
        "violations": evidence_documents(period.violations),
        "refused": evidence_documents(period.refused),
        "restated": evidence_documents(period.restated),
        "occasions": period.occasions,
        "sessions": len(period.sessions),
        "by_session": [
            {
                "session": tally.session,
                "agent": tally.agent,
                "started": time_document(tally.started),
                "violations": len(tally.violations),
                "refused": len(tally.refused),
                "restated": len(tally.restated),
                "occasions": tally.occasions,
            }
            for tally in period.sessions
            if tally.occasions or tally.refused or tally.restated
        ],
    }


def _show_project(workspace: Workspace, reports: Sequence[RuleReport], in_full: bool, every: bool) -> None:
    project = workspace.project
    if not reports:
        click.echo(
            paragraph(f"No rules in the memory files of {project} (AGENTS.md, CLAUDE.md and the like) or yours.")
        )
        click.echo("Run `sayonce` for suggestions.")
        return
    guarded = guarded_agents(workspace, [report.rule for report in reports])
    if not in_full:
        verdicts = [report.verdict for report in reports]
        counts = ", ".join(f"{verdicts.count(verdict)} {verdict}" for verdict in _COLOURS if verdict in verdicts)
        click.secho(paragraph(f"{counted(len(reports), 'rule')} for {project}: {counts}") + "\n", bold=True)
    ranked = sorted(reports, key=lambda one: (list(_COLOURS).index(one.verdict), -len(one.since.violations)))
    shown = [one for one in ranked if in_full or every or one.failing or one.contradictions]
    for report in shown:
        if in_full or report.verdict != "uncheckable" or report.before.restated:
            _show_rule(report, project, guarded.get(report.rule.id, ()), in_full)
        else:
            click.echo(paragraph(f"{report.rule.text} ({_place(report.rule, project)})", f"{report.rule.id}  "))
            _show_relations(report, project, " " * 10)
    if rest := len(reports) - len(shown):
        others = f"{counted(rest, 'other rule')} with nothing to act on" if shown else "Nothing to act on"
        click.echo(f"{others}: `sayonce rules --every` lists all.")
    if not in_full and any(report.failing for report in reports):
        click.echo("`sayonce rules --rule ID` shows all the evidence.")


def _place(rule: MemoryRule, project: Path) -> str:
    return f"{short_path(rule.file, project)}:{rule.line}"


def _show_rule(report: RuleReport, project: Path, guarded: Sequence[str], in_full: bool) -> None:
    rule, dated = report.rule, report.rule.written is not None
    click.secho(paragraph(rule.text, f"{rule.id}  {report.verdict}: ", _INDENT), fg=_COLOURS[report.verdict], bold=True)
    written = f"written {day(rule.written)}" if dated else "date unknown"
    click.echo(paragraph(f"{_place(rule, project)}, {written}. {report.check}", _INDENT))
    shown = [("Before", report.before), ("Since", report.since)] if dated else [("In all", report.since)]
    for label, period in shown:
        click.echo(paragraph(_counts(period, report.checkable), f"{_INDENT}{label + ':':<8}"))
        if in_full:
            _show_sessions(period, project)
    if not in_full:
        for item in (*report.since.violations[-_LATEST:], *report.since.restated[-_LATEST:]):
            click.echo(quote(item, f"{_INDENT}  ", 140))
    _show_relations(report, project, _INDENT)
    if guarded:
        click.echo(paragraph(f"Guarded for {', '.join(guarded)}.", _INDENT))
    elif report.failing and report.guardable:
        click.echo(f"{_INDENT}Enforce it: sayonce guard {rule.id}")
    click.echo()


def _counts(period: Period, checkable: bool) -> str:
    sessions = len(period.sessions)
    if not sessions:
        return "no sessions"

    def rate(number: int) -> str:
        return f" ({number / sessions:.2g} a session)" if 0 < number < 100 * sessions and sessions > 1 else ""

    broken, said = len(period.violations), len(period.restated)
    counts = []
    if period.occasions:
        counts.append(f"broken on {broken:,} of {counted(period.occasions, 'occasion')}{rate(broken)}")
    if period.refused:
        counts.append(f"{counted(len(period.refused), 'call')} refused")
    if checkable and not counts:
        counts.append("no occasion to break it")
    return f"{counted(sessions, 'session')}: " + ", ".join((*counts, f"said {counted(said, 'time')}{rate(said)}"))


def _show_sessions(period: Period, project: Path) -> None:
    for tally in period.sessions:
        if tally.violations or tally.refused or tally.restated:
            heading = f"{short_path(tally.source, project)} ({tally.agent}, {day(tally.started)})"
            click.echo(paragraph(heading, _INDENT + "  "))
            parts = {"agent:": tally.violations, "refused:": tally.refused, "you:": tally.restated}
            for line, label, words in sorted((one.line, who, one.quote) for who in parts for one in parts[who]):
                click.echo(paragraph(words, f"{_INDENT}  {line:>6} {label:<9}"))


def _show_relations(report: RuleReport, project: Path, indent: str) -> None:
    for verb, others in (("Duplicates", report.duplicates), ("Contradicts", report.contradictions)):
        for other in others:
            click.secho(paragraph(f"{verb} {other.id} ({_place(other, project)}).", indent), fg="yellow")
