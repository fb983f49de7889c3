"""An analysis, as text for a person."""

from collections.abc import Sequence

import click

from sayonce.analysis import Analysis, Totals
from sayonce.cli.output import full_path, paragraph, quote, short_path
from sayonce.history.workspace import Selection, Workspace
from sayonce.model.signals import level_of
from sayonce.model.suggestions import Suggestion
from sayonce.model.topics import Pattern, PatternKind
from sayonce.suggest.labels import VERBS, headline, kind_name, next_step, telling_evidence, why
from sayonce.text.terminal import counted

_COLOURS = {"critical": "red", "high": "yellow", "normal": None}
_PATTERN_ORDER = (
    PatternKind.PERSISTENT_VIOLATION,
    PatternKind.CYCLICAL,
    PatternKind.ESCALATION,
    PatternKind.BLOCKED_PROGRESS,
    PatternKind.LEARNING_CURVE,
    PatternKind.WORKFLOW_OPTIMIZATION,
    PatternKind.TOOL_CHAIN,
    PatternKind.DE_ESCALATION,
    PatternKind.POSITIVE_REINFORCEMENT,
)


def print_analysis(analysis: Analysis, workspace: Workspace, *, with_patterns: bool = False) -> None:
    click.secho(
        counted(len(analysis.suggestions), "suggestion") if analysis.suggestions else "No suggestions", bold=True
    )
    for suggestion in analysis.suggestions:
        click.echo()
        print_suggestion(suggestion, workspace)
    if with_patterns:
        _print_patterns(analysis.patterns)
    click.echo()
    click.echo(paragraph(read_summary(analysis.read)))
    if analysis.patterns and not with_patterns:
        click.echo(f"{counted(len(analysis.patterns), 'pattern')} found: `sayonce --patterns` lists them.")
    if analysis.decisions:
        click.echo(f"{counted(len(analysis.decisions), 'decision')} found: `sayonce decisions` lists them.")
    if analysis.suggestions:
        first = analysis.suggestions[0]
        click.echo(f"Next: `sayonce review`, or `sayonce {next_step(first)}`. `sayonce explain {first.id}` shows why.")
    else:
        click.echo("`sayonce --sensitivity high` also shows the doubtful candidates.")


def print_suggestion(suggestion: Suggestion, workspace: Workspace, *, with_evidence: bool = True) -> None:
    indent = " " * (len(suggestion.id) + 2)
    text = "(needs your wording: accept it with --text)" if suggestion.needs_wording else headline(suggestion)
    click.echo(click.style(f"{suggestion.id}  ", fg="cyan") + click.style(paragraph(text, indent).lstrip(), bold=True))
    place = short_path(suggestion.target, workspace.project) + (f":{old.line}" if (old := suggestion.existing) else "")
    step = f"Written in {place}" if suggestion.guardable else f"{VERBS[suggestion.action]} {place}"
    click.secho(paragraph(f"{facts(suggestion)} · {step}", indent), fg=_COLOURS[suggestion.priority])
    if suggestion.action == "replace" and suggestion.replaces:
        click.echo(paragraph(suggestion.replaces, f"{indent}Replaces: "))
    if with_evidence:
        print_evidence(suggestion, indent)
    if suggestion.guardable:
        click.echo(f"{indent}Have it enforced: sayonce {next_step(suggestion)}")


def facts(suggestion: Suggestion) -> str:
    priority = "" if suggestion.priority == "normal" else f" · {suggestion.priority} priority"
    return f"{kind_name(suggestion.kind)}{priority} · {level_of(suggestion.confidence)} confidence"


def print_evidence(suggestion: Suggestion, indent: str) -> None:
    click.echo(paragraph(why(suggestion), f"{indent}Why: "))
    shown = telling_evidence(suggestion)
    for evidence in shown:
        click.secho(quote(evidence, indent, 160, suggestion.kind), dim=True)
    if more := sum(1 for item in suggestion.evidence if item.session and item not in shown):
        click.secho(f"{indent}and {more} more", dim=True)


def read_summary(read: Totals) -> str:
    agents = ", ".join(f"{agent} {sessions}" for agent, sessions in read.agents.items())
    parts = [f"Read {counted(read.turns, 'typed turn')} in {counted(read.sessions, 'session')}"]
    parts[0] += f" ({agents})." if agents else "."
    if read.skipped_lines:
        parts.append(f"Skipped {counted(read.skipped_lines, 'damaged line')}.")
    if read.headless_sessions:
        parts.append(f"Left out {counted(read.headless_sessions, 'headless session')} (setting: include_headless).")
    if read.uncovered_turns:
        turns = counted(read.uncovered_turns, "turn")
        parts.append(f"Could not score {turns} in other languages; `sayonce brief` passes them to your agent.")
    return " ".join(parts)


def say_where_it_looked(workspace: Workspace, selection: Selection, *, to_stderr: bool) -> None:
    from sayonce.history.forget import kept_out  # with all that writing needs, which a usual run does not

    places = selection.paths or workspace.log_folders(selection)
    whose = "" if selection.paths or selection.all_projects else f" for {full_path(workspace.project)}"
    narrowed = " that match" if selection.since is not None or selection.session or selection.agent else ""
    lines = [f"Found no typed turns{whose}{narrowed}. Looked in:"]
    lines += [f"  {short_path(place, workspace.project)}" for place in places]
    if forgotten := kept_out(workspace, all_projects=selection.all_projects):
        lines.append(f"Passed over {counted(forgotten, 'forgotten session')}; `sayonce forget --reread` ends that.")
    lines.append("`sayonce doctor` tells more, and `sayonce analyze --demo` runs on a made-up history.")
    click.echo("\n".join(lines), err=to_stderr)


def _print_patterns(patterns: Sequence[Pattern]) -> None:
    click.secho(f"\n{counted(len(patterns), 'pattern')}", bold=True)
    for pattern in sorted(patterns, key=lambda item: (_PATTERN_ORDER.index(item.kind), -item.confidence)):
        click.echo()
        click.echo(paragraph(f"{_name(pattern.kind).capitalize()}: {pattern.summary}", "  "))
        click.secho(quote(pattern.evidence[-1], "    ", 140), dim=True)
        click.echo(paragraph(pattern.recommendation, "    → "))


def _name(kind: PatternKind) -> str:
    return "de-escalation" if kind is PatternKind.DE_ESCALATION else kind.replace("_", " ")
