"""Work out what accepting a suggestion would change, without changing anything."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from sayonce.agents import title_of
from sayonce.agents.parts.memory import SizeLimit
from sayonce.memory.diff import unified_diff
from sayonce.memory.document import Document
from sayonce.memory.draft import Draft
from sayonce.memory.entries import make_entry
from sayonce.memory.files import is_document, is_generated
from sayonce.memory.limits import Cut, cuts_on, limits_on, limits_reached
from sayonce.memory.loading import usual_loaders
from sayonce.memory.parts import find_part, removal
from sayonce.memory.targets import Destination, Placer, Target
from sayonce.model.edits import Splice
from sayonce.model.suggestions import MAX_ENTRY_LENGTH, Action, Scope, Suggestion
from sayonce.system.errors import UserError
from sayonce.system.files import is_file, read_for_writing, read_text, real_path
from sayonce.system.git import is_tracked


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
    also: "tuple[Plan, ...]" = ()  # the same step's writes to other files, for the agents that do not load this one

    @property
    def after(self) -> str | None:
        return self.splice.apply(self.before or "") if self.splice else self.before

    @property
    def writes(self) -> "list[Plan]":
        return [plan for plan in (self, *self.also) if plan.splice]

    @property
    def own_diff(self) -> str:
        return unified_diff(self.path, self.before, self.after)

    @property
    def diff(self) -> str:
        return "".join(plan.own_diff for plan in self.writes)


class _File(NamedTuple):
    """What stays true of a file while entries are added to it."""

    tracked: bool
    is_loaded: bool  # by any agent
    limits: list[SizeLimit]
    cuts: set[Cut]


@dataclass(slots=True)
class Planner:
    """Plans writes for one project. Each plan builds on the texts that the plans before it leave in `drafts`."""

    placer: Placer
    drafts: dict[Path, Draft] = field(default_factory=dict)
    _files: dict[Path, _File] = field(default_factory=dict)

    def plan(self, suggestion: Suggestion, choice: Choice) -> Plan:
        entry = "" if suggestion.is_upkeep else _entry(suggestion, choice)
        destination, scope = self._destination(suggestion, choice)
        plans = []
        for target in destination.targets:
            draft = self._open(target.path, suggestion, choice, scope)
            plan = Plan(suggestion, entry, draft.path, scope, before=draft.text)
            if suggestion.is_upkeep:
                plan = _upkeep(plan, choice, draft)
            else:
                self._check_room(plan := self._change(plan, draft, target))
            plans.append(self._with_advice(plan, target) if plan.splice else plan)
        first, *others = [plan for plan in plans if plan.splice] or plans[:1]
        if first.splice is None or suggestion.is_upkeep:
            return first
        notes = [note for plan in (first, *others) for note in plan.notes]
        if destination.missed:
            notes.append(f"{' and '.join(map(title_of, destination.missed))} will not load {first.path.name}.")
        elif not (self.placer.in_use or self._files[first.path].is_loaded):
            notes.append(f"No agent that sayonce knows loads {first.path.name} in every session.")
        warnings = (*self._old_rule_left(first), *(warning for plan in plans for warning in plan.warnings))
        return replace(
            first, also=tuple(others), not_loaded_by=destination.missed, notes=tuple(notes), warnings=warnings
        )

    def _destination(self, suggestion: Suggestion, choice: Choice) -> tuple[Destination, Scope]:
        placer, old = self.placer, suggestion.existing
        scope = choice.scope or (old or suggestion).scope
        if choice.to and placer.is_within("project", choice.to) != placer.is_within("user", choice.to):
            scope = "project" if placer.is_within("project", choice.to) else "user"
        if not choice.to and scope == "project" and not placer.project.is_dir():
            raise UserError(f"the project folder {placer.project} is not here; pass --project DIR or --to FILE")
        destination = placer.place(replace(suggestion, text=choice.text or suggestion.text), scope, choice.to)
        if destination.refusal:
            raise UserError(f"{destination.refusal}; to choose a file yourself, pass --to FILE")
        return destination, scope

    def _open(self, named: Path, suggestion: Suggestion, choice: Choice, scope: Scope) -> Draft:
        real = real_path(named)
        if not (choice.to or self.placer.is_within(scope, named) or self._is_configured_outside(named)):
            place = "the project" if scope == "project" else "the agents' own folders"
            link = f"{named} leads to {real}," if real != named else f"{real} is"
            raise UserError(f"{link} outside {place}; to write there: sayonce accept {suggestion.id} --to {real}")
        if not is_document(real):
            raise UserError(f"{real} is not a memory file; choose one whose name ends in .md")
        if real not in self._files:
            if real not in self.drafts or self.drafts[real].text == read_text(real):
                content = read_for_writing(named)
                text = Document.editable(real, content).text
                if is_generated(text):
                    raise UserError(f"{real} is generated, so a change to it would be lost; change its source instead")
                self.drafts[real] = Draft(real, None if content is None else text)
            self._files[real] = self._examine(real)
        return self.drafts[real]

    def _examine(self, real: Path) -> _File:
        placer = self.placer
        loaders = [*placer.in_use, *usual_loaders(placer.environment, placer.project)]
        return _File(
            tracked=is_file(real) and is_tracked(real),
            is_loaded=any(loader.would_load(real) for loader in loaders),
            limits=limits_on(real, loaders, {loader.agent for loader in placer.in_use}),
            cuts=cuts_on(real, placer.in_use),
        )

    def _is_configured_outside(self, path: Path) -> bool:
        """Whether the `target` setting itself names a place outside the project, with no link leading there."""
        named = bool(self.placer.configured) and path == self.placer.configured_file
        return named and not Path(os.path.normpath(path)).is_relative_to(self.placer.project)

    def _draft(self, path: Path) -> Draft:
        if path not in self.drafts:
            self.drafts[path] = Draft(path, read_text(path))
        return self.drafts[path]

    def _change(self, plan: Plan, draft: Draft, target: Target) -> Plan:
        suggestion, old = plan.suggestion, plan.suggestion.existing
        document = Document(draft.path, draft.text or "")
        standing = document.find_rule(old.text, old.line) if old else None
        if standing and standing.words != plan.entry and (splice := document.rewrite(standing, plan.entry)):
            action: Action = "strengthen" if suggestion.action == "strengthen" else "replace"
            return replace(plan, action=action, splice=draft.change(splice), entry=splice.inserted)
        holder = next((one for one in (draft, *map(self._draft, target.beside)) if one.holds(plan.entry)), None)
        imports = () if document.text.strip() else tuple(_relative(file, draft.path) for file in target.imports)
        notes = tuple(f"{draft.path.name} starts with @{file}, so that this file is loaded too." for file in imports)
        if holder and imports and target.loaders:
            splice = Splice(len(document.text), "", "".join(f"@{file}\n" for file in imports))
            return replace(plan, splice=draft.change(splice), notes=notes)
        if holder:
            found = Document(holder.path, holder.text or "").find_rule(plan.entry)
            return replace(plan, notes=(f"{holder.path}:{found.line if found else 1} already says this.",))
        if old and suggestion.action == "strengthen" and not standing and old.file == plan.path:
            raise UserError(f"the rule to strengthen is no longer in {old.file}; run `sayonce` for fresh suggestions")
        return replace(plan, notes=notes, splice=draft.add(plan.entry, imports))

    def _check_room(self, plan: Plan) -> None:
        """Past a cut the rule would not be loaded, and before it the rule would push other text out."""
        if not plan.splice or len(plan.splice.inserted.encode()) <= len(plan.splice.removed.encode()):
            return
        for cut in self._files[plan.path].cuts:
            if (excess := cut.excess(lambda file: self._draft(file).text or "")) > 0:
                raise UserError(
                    f"{plan.path} has no room for the rule within {cut.limit.words}; "
                    f"shorten it by {excess:,} bytes, raise the limit, or pass --scope user or --to FILE"
                )

    def _old_rule_left(self, plan: Plan) -> Iterator[str]:
        old = plan.suggestion.existing
        if old and plan.suggestion.action == "replace":
            left = Document(old.file, self._draft(old.file).text or "").find_rule(old.text, old.line)
            if left and old.text != plan.entry and (plan.action == "add" or old.file != plan.path):
                yield f"The old rule stays at {old.file}:{left.line}; remove it by hand."

    def _with_advice(self, plan: Plan, target: Target) -> Plan:
        file, name = self._files[plan.path], plan.path.name
        shared = (f"{name} is tracked by git, so a commit shares this rule with everyone.",) * file.tracked
        if plan.suggestion.is_upkeep:
            return replace(plan, tracked=file.tracked)
        sizes = (f"{plan.path} is {words}." for _, words in limits_reached(plan.after or "", file.limits))
        warnings = (*target.warnings, *sizes)
        return replace(plan, tracked=file.tracked, notes=(*plan.notes, *shared), warnings=warnings)


def _upkeep(plan: Plan, choice: Choice, draft: Draft) -> Plan:
    """Remove or mend a line where it stands. The person's own wording takes its place."""
    suggestion, old, text = plan.suggestion, plan.suggestion.existing, plan.before or ""
    if old is None or old.file != plan.path:
        raise UserError(f"{suggestion.id} changes a line of {suggestion.target}, and cannot go to another file")
    part = find_part(text, old.text, old.line)
    if part is None:
        raise UserError(f"the line is no longer in {old.file}; run `sayonce` for fresh suggestions")
    if suggestion.action == "remove" and choice.text is None:
        if splice := removal(text, part):
            return replace(plan, action="remove", splice=draft.change(splice))
        raise UserError(f"{old.file}:{part.line} cannot be taken out without harm to the text around it; edit the file")
    # A mended line is the person's own but for one name, and keeps its spacing and its imports.
    entry = suggestion.text if choice.text is None and not suggestion.needs_wording else _entry(suggestion, choice)
    splice = Splice(part.start, text[part.start : part.end], entry)
    return replace(plan, action="replace", entry=entry, splice=draft.change(splice))


def _entry(suggestion: Suggestion, choice: Choice) -> str:
    if choice.text is None and suggestion.needs_wording:
        raise UserError(f'{suggestion.id} needs your wording: sayonce accept {suggestion.id} --text "The rule."')
    if choice.text and any("\ud800" <= character <= "\udfff" for character in choice.text):
        raise UserError("the rule is not valid UTF-8, and would lose letters; check the terminal's encoding")
    # A long rule of the person's own may stay long.
    limit = MAX_ENTRY_LENGTH + (len(suggestion.existing.text) if suggestion.existing else 0)
    return make_entry(suggestion.text if choice.text is None else choice.text, limit)


def _relative(file: Path, importer: Path) -> str:
    return Path(os.path.relpath(file, importer.parent)).as_posix()
