"""Suggest removing or mending the lines of a memory file that no longer hold."""

import os
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from sayonce import __version__
from sayonce.checks.dates import changed_at, with_dates
from sayonce.checks.tally import is_since
from sayonce.findings.known import known_lines, moment
from sayonce.findings.lasting import holds_everywhere
from sayonce.model.build import digest
from sayonce.model.events import Evidence
from sayonce.model.mistakes import Lesson
from sayonce.model.readings import Statement
from sayonce.model.stale import STALE_VERSION, StaleLine
from sayonce.model.suggestions import MemoryRule, Suggestion
from sayonce.store.cache import cached
from sayonce.suggest.base import Project
from sayonce.suggest.confidence import THRESHOLDS
from sayonce.system.git import git_folder

_VERSION = f"stale {__version__}/{STALE_VERSION}"
_GONE, _TAKEN_BACK, _UNDATED = 0.85, 0.85, 0.7
_MISLEADS = 0.1  # a mistake is surer to come again when the memory file asks for it


def suggest(project: Project) -> list[Suggestion]:
    own = [file for file, source in project.sources.items() if source.scope == "project" and not source.read_only]
    found = [*_taken_back(project), *(one for file in own for one in (*_gone(project, file), *_failing(project, file)))]
    first = {item.keys: item for item in reversed(found)}
    return [item for item in first.values() if item.confidence >= THRESHOLDS[project.sensitivity]]


def _gone(project: Project, file: Path) -> Iterator[Suggestion]:
    """Git is asked again only once the file or the commit has changed, or something gone may be back."""
    top = next((folder for folder in file.parents if os.path.lexists(folder / ".git")), None)
    private = top and git_folder(top)
    if not (top and private and file.is_relative_to(project.workspace.project)):
        return

    @cache
    def look() -> list[StaleLine]:
        from sayonce.memory.stale import lines_on_the_gone

        return lines_on_the_gone(file, project.memory[file], project.sources[file].folder, top)

    def kept(*stamp: object) -> list[StaleLine]:
        key = digest(file, project.memory[file], *stamp)
        return cached(project.workspace.db, _VERSION, [key], list[StaleLine], lambda _: look())[key]

    head = changed_at(private / "logs" / "HEAD") or changed_at(private / "index")
    witnesses = [changed_at(top / path) for line in kept(head) for path in line.witnesses]
    for line in kept(head, *witnesses) if witnesses else ():
        yield _suggestion(project, file, line, _GONE)


def _failing(project: Project, file: Path) -> Iterator[Suggestion]:
    for lesson in project.lessons:
        for line in _lines_giving(project, file, lesson):
            line = replace(line, reasons=(*line.reasons, *lesson.reasons))
            yield _suggestion(project, file, line, lesson.confidence + _MISLEADS, *lesson.evidence)


def _lines_giving(project: Project, file: Path, lesson: Lesson) -> list[StaleLine]:
    def look(text: str) -> list[StaleLine]:
        from sayonce.memory.stale import lines_giving

        return lines_giving(text, lesson)

    text, version = project.memory[file], digest(_VERSION, lesson.key, lesson.fix)
    if lesson.cause in ("folder", "drift", "quoting", "other") or lesson.subject not in text:
        return []
    return cached(project.workspace.db, version, [text], list[StaleLine], look)[text]


def _taken_back(project: Project) -> Iterator[Suggestion]:
    withdrawals = sorted((one for one in project.statements if one.withdraws and not one.one_off), key=moment)
    about = {rule.id: one for one in withdrawals for rule in _withdrawn_by(one, project)}
    for rule in with_dates(project.workspace, project.written) if about else ():
        said = about.get(rule.id)
        if not said or not is_since(said.evidence.time, rule.written):
            continue
        if not any(moment(again) > moment(said) for again in project.restated.get(rule.id, ())):
            from sayonce.memory.stale import line_taken_back

            def is_meant(sentence: str, said: Statement = said) -> bool:
                return any(verdict == "same" for verdict, _ in known_lines([(sentence, None)]).about(said))

            line = line_taken_back(project.memory[rule.file], rule, is_meant)
            confidence = min(said.standing, _TAKEN_BACK if rule.written else _UNDATED)
            yield _suggestion(project, rule.file, line, confidence, said.evidence)


def _withdrawn_by(statement: Statement, project: Project) -> list[MemoryRule]:
    """What is said in one project does not end a rule for all the others."""
    everywhere = statement.scope == "user" or holds_everywhere(statement.evidence.quote)
    same = (rule for verdict, rule in project.in_files.about(statement) if verdict == "same")
    return [rule for rule in same if not rule.read_only and (rule.scope == "project" or everywhere)]


def _suggestion(project: Project, file: Path, line: StaleLine, confidence: float, *cited: Evidence) -> Suggestion:
    key, scope = (
        digest("stale", os.path.relpath(file, project.workspace.project), line.old),
        project.sources[file].scope,
    )
    return Suggestion(
        "",
        line.new or line.old,
        confidence,
        (*cited, Evidence(str(file), line.line, line.old)),
        (key,),
        action="remove" if line.new == "" else "replace",
        scope=scope,
        worded_by="sayonce",
        needs_wording=line.new is None,
        existing=MemoryRule(key, line.old, file, line.line, scope),
        replaces=line.old,
        reasons=line.reasons,
    )
