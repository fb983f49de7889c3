"""Write a rule that the person gives in their own words."""

from dataclasses import replace

from sayonce.findings.known import known_lines
from sayonce.history.workspace import Workspace
from sayonce.memory.targets import Placer
from sayonce.model.build import digest
from sayonce.model.suggestions import MemoryRule, Suggestion
from sayonce.review.actions import accept, preview
from sayonce.review.plan import Choice, Plan, Planner
from sayonce.store import suggestions as stored
from sayonce.suggest.base import Project
from sayonce.suggest.settle import pending_suggestions
from sayonce.text.terms import comparable


def add_rule(workspace: Workspace, choice: Choice, *, dry_run: bool = False) -> Plan:
    """Accept the pending suggestion that says the same as `choice.text`, or else one that is made for it."""
    project, text = Project(workspace, "high"), choice.text or ""
    key = f"added:{digest(workspace.project, comparable(text))}"
    own = Suggestion(stored.new_id(workspace.db, key), text, 1.0, (), (key,), project=str(workspace.project))
    placer = Placer(workspace.environment, workspace.project, project.sessions, workspace.config.target)
    plan = Planner(placer).plan(own, choice)
    related = list(project.in_files.related(plan.entry))
    same = (rule for verdict, rule in related if verdict == "same" and choice.scope in (None, "project", rule.scope))
    # Where the rule's own files have these very words, the plan adds them only for the agents that lack them.
    files = {target.path for target in placer.place(own, plan.scope).targets}
    copies = (rule for rule in project.in_files.exactly(plan.entry) if rule.file in files)
    is_missing = bool(plan.splice and any(all(rule.file != one.path for one in plan.writes) for rule in copies))
    if not (choice.to or is_missing) and (written := next(same, None)):
        note = f"{_place(written)} already says “{written.text}”. To write it all the same, pass --to FILE."
        return Plan(own, plan.entry, written.file, written.scope, notes=(note,))
    pending = known_lines((item.text, item) for item in pending_suggestions(project) if item.adds_a_rule)
    if offered := pending.same(plan.entry):
        [plan] = (preview if dry_run else accept)(workspace, [offered.id], choice, pin=True)
    elif plan.splice and not dry_run:
        stored.save(workspace.db, [replace(own, text=plan.entry)])
        [plan] = accept(workspace, [own.id], choice, pin=True)
    opposed = dict.fromkeys(rule for verdict, rule in related if verdict == "opposite" and plan.action == "add")
    return replace(
        plan, notes=(*plan.notes, *(f"{_place(rule)} may say the opposite: {rule.text}" for rule in opposed))
    )


def _place(rule: MemoryRule) -> str:
    return f"{rule.file}:{rule.line}"
