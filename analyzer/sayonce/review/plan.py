"""Work out what accepting a suggestion would change, without changing anything."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from sayonce.agents import agent_named
from sayonce.memory.diff import unified_diff
from sayonce.memory.document import Document
from sayonce.memory.entries import make_entry
from sayonce.memory.files import is_document, with_imports
from sayonce.memory.history import is_tracked
from sayonce.memory.limits import warnings_for
from sayonce.memory.loading import memory_places
from sayonce.memory.parts import find_part, removal
from sayonce.memory.targets import agents_loading, choose_target, displaced_by, is_within_scope
from sayonce.model.edits import Splice
from sayonce.model.suggestions import MAX_ENTRY_LENGTH, Action, Scope, Suggestion
from sayonce.system.environment import Environment
from sayonce.system.errors import UserError
from sayonce.system.files import read_for_writing, read_text, real_path


@dataclass(frozen=True, slots=True)
class Choice:
    """What the person asked for in place of the suggestion's own wording, file and scope."""

    text: str | None = None
    to: Path | None = None
    scope: Scope | None = None


@dataclass(frozen=True, slots=True)
class Plan:
    suggestion: Suggestion
    entry: str
    path: Path  # the real path
    scope: Scope
    action: Action = "add"
    before: str | None = None  # None where there is no file yet
    splice: Splice | None = None  # None where there is nothing to write
    tracked: bool = False  # by git
    not_loaded_by: tuple[str, ...] = ()  # of the person's agents
    warnings: tuple[str, ...] = ()  # to be given before the write
    notes: tuple[str, ...] = ()

    @property
    def after(self) -> str | None:
        return self.splice.apply(self.before or "") if self.splice else self.before

    @property
    def diff(self) -> str:
        return unified_diff(self.path, self.before, self.after)


@dataclass(slots=True)
class Planner:
    """Plans writes for one project. Each plan builds on the texts that the plans in `drafts` would leave."""

    environment: Environment
    project: Path
    agents: Mapping[str, int]
    configured: str = ""
    drafts: dict[Path, str] = field(default_factory=dict)

    def plan(self, suggestion: Suggestion, choice: Choice) -> Plan:
        named, scope = self._destination(suggestion, choice)
        path = real_path(named)
        content = self.drafts[path].encode() if path in self.drafts else read_for_writing(named)
        document = Document.editable(path, content)
        before = None if content is None else document.text
        if suggestion.is_upkeep:
            plan = _upkeep(Plan(suggestion, "", path, scope, before=before), choice)
            self.drafts[path] = plan.after or ""
            return replace(plan, tracked=is_tracked(path))
        plan = self._change(Plan(suggestion, _entry(suggestion, choice), path, scope, before=before), document)
        if plan.splice is None:
            return plan
        self.drafts[path] = plan.after or ""
        return self._with_advice(plan)

    def _destination(self, suggestion: Suggestion, choice: Choice) -> tuple[Path, Scope]:
        old = suggestion.existing
        scope = choice.scope or (old.scope if old else suggestion.scope)
        if choice.to:
            named = choice.to
            if self._is_within("project", named) != self._is_within("user", named):
                scope = "project" if self._is_within("project", named) else "user"
        elif scope == "project" and not self.project.is_dir():
            raise UserError(f"the project folder {self.project} is not here; pass --project DIR or --to FILE")
        elif old and old.scope == scope and (scope == "user" or str(self.project) == suggestion.project):
            named = old.file
        else:
            named = choose_target(self.environment, self.project, scope, self.agents, self.configured)
        real = real_path(named)
        if not (choice.to or self._is_within(scope, named) or self._is_configured_outside(named)):
            place = "the project" if scope == "project" else "the agents' own folders"
            link = f"{named} leads to {real}," if real != named else f"{real} is"
            raise UserError(f"{link} outside {place}; to write there: sayonce accept {suggestion.id} --to {real}")
        if not is_document(real):
            raise UserError(f"{real} is not a memory file; choose one whose name ends in .md")
        return named, scope

    def _is_within(self, scope: Scope, path: Path) -> bool:
        return is_within_scope(self.environment, self.project, scope, path)

    def _is_configured_outside(self, path: Path) -> bool:
        """Whether the `target` setting itself names a place outside the project, with no link leading there."""
        named = self.configured and path == choose_target(
            self.environment, self.project, "project", {}, self.configured
        )
        return bool(named) and not Path(os.path.normpath(path)).is_relative_to(self.project)

    def _change(self, plan: Plan, document: Document) -> Plan:
        suggestion, old = plan.suggestion, plan.suggestion.existing
        standing = document.find_rule(old.text, old.line) if old else None
        if standing and standing.words != plan.entry and (splice := document.rewrite(standing, plan.entry)):
            action: Action = "strengthen" if suggestion.action == "strengthen" else "replace"
            return replace(plan, action=action, splice=splice, entry=splice.inserted)
        if place := self._place_of(plan.entry, document):
            return replace(plan, notes=(f"{place} already says this.",))
        if old and suggestion.action == "strengthen" and not standing and old.file == plan.path:
            raise UserError(f"the rule to strengthen is no longer in {old.file}; run `sayonce` for fresh suggestions")
        if old and suggestion.action == "replace":
            left = Document(old.file, read_text(old.file)).find_rule(old.text, old.line)
            if left:
                plan = replace(plan, warnings=(f"The old rule stays at {old.file}:{left.line}; remove it by hand.",))
        return self._add(plan, document)

    def _place_of(self, entry: str, document: Document) -> str:
        """Where the document, or a file that it imports, already holds the entry."""
        imported = with_imports([document.path], self.environment.home)[1:]
        for other in (document, *(Document(path, read_text(path)) for path in imported)):
            if found := other.find_rule(entry):
                return f"{other.path}:{found.line}"
        return ""

    def _add(self, plan: Plan, document: Document) -> Plan:
        """Where a new file would turn another off, it imports that one, or else the person is warned."""
        displaced = {} if document.text.strip() else displaced_by(self.environment, self.project, plan.path)
        imports: tuple[str, ...] = ()
        notes: tuple[str, ...] = ()
        warnings: tuple[str, ...] = ()
        for name, (lost, can_import) in displaced.items():
            title = agent_named(name).title
            if can_import:
                files = tuple(Path(os.path.relpath(file, plan.path.parent)).as_posix() for file in lost)
                imports += files
                notes += tuple(f"It starts with @{file}, which {title} would otherwise stop loading." for file in files)
            elif self.agents.get(name) or agents_loading(self.environment, self.project, plan.path) == {name}:
                warnings += (f"Once {plan.path.name} exists, {title} no longer loads {lost[0]}.",)
        return replace(plan, splice=document.add(plan.entry, imports), notes=notes, warnings=plan.warnings + warnings)

    def _with_advice(self, plan: Plan) -> Plan:
        loaders = agents_loading(self.environment, self.project, plan.path)
        missing = tuple(name for name in memory_places() if self.agents.get(name) and name not in loaders)
        tracked = plan.before is not None and is_tracked(plan.path)
        sizes = warnings_for(self.environment, self.project, plan.path, plan.after or "", self.agents)
        notes = (*plan.notes, *_notes(plan.path, tracked, missing, loaders))
        return replace(plan, tracked=tracked, not_loaded_by=missing, notes=notes, warnings=(*plan.warnings, *sizes))


def _upkeep(plan: Plan, choice: Choice) -> Plan:
    """Remove or mend a line where it stands. The person's own wording takes its place."""
    suggestion, old, text = plan.suggestion, plan.suggestion.existing, plan.before or ""
    if old is None or old.file != plan.path:
        raise UserError(f"{suggestion.id} changes a line of {suggestion.target}, and cannot go to another file")
    part = find_part(text, old.text, old.line)
    if part is None:
        raise UserError(f"the line is no longer in {old.file}; run `sayonce` for fresh suggestions")
    if suggestion.action == "remove" and choice.text is None:
        if splice := removal(text, part):
            return replace(plan, action="remove", splice=splice)
        raise UserError(f"{old.file}:{part.line} cannot be taken out without harm to the text around it; edit the file")
    # A mended line is the person's own but for one name, and keeps its spacing and its imports.
    entry = suggestion.text if choice.text is None and not suggestion.needs_wording else _entry(suggestion, choice)
    return replace(plan, action="replace", entry=entry, splice=Splice(part.start, text[part.start : part.end], entry))


def _entry(suggestion: Suggestion, choice: Choice) -> str:
    if choice.text is None and suggestion.needs_wording:
        raise UserError(f'{suggestion.id} needs your wording: sayonce accept {suggestion.id} --text "The rule."')
    if choice.text and any("\ud800" <= character <= "\udfff" for character in choice.text):
        raise UserError("the rule is not valid UTF-8, and would lose letters; check the terminal's encoding")
    # A long rule of the person's own may stay long.
    limit = MAX_ENTRY_LENGTH + (len(suggestion.existing.text) if suggestion.existing else 0)
    return make_entry(suggestion.text if choice.text is None else choice.text, limit)


def _notes(path: Path, tracked: bool, missing: tuple[str, ...], loaders: set[str]) -> Iterator[str]:
    if tracked:
        yield f"{path.name} is tracked by git, so a commit shares this rule with everyone."
    if missing:
        yield f"{' and '.join(agent_named(name).title for name in missing)} will not load {path.name}."
    elif not loaders:
        yield f"No agent that sayonce knows loads {path.name} in every session."
