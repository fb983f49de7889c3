"""Find the stale lines of one memory file, each with its change."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from sayonce.memory.files import is_generated
from sayonce.memory.gone import Gone, Repository
from sayonce.memory.history import commits_at_writing
from sayonce.memory.mending import mend
from sayonce.memory.parts import find_part, removal
from sayonce.memory.references import PATH, Claim, Reference, claims_in
from sayonce.memory.sentences import reads_as_rule
from sayonce.model.mistakes import Lesson
from sayonce.model.stale import StaleLine
from sayonce.model.suggestions import MemoryRule
from sayonce.text.redact import redact

_RUN = re.compile(r"(?i)\b(?:run|use|with)\W*$")


def lines_on_the_gone(file: Path, text: str, folder: Path, top: Path) -> list[StaleLine]:
    """Those that name a path or script which was there when they were written. Their paths start at `folder`."""
    repository = Repository(top)
    starts = [start.relative_to(top).as_posix() for start in (folder, file.parent) if start.is_relative_to(top)]
    doubted = {
        claim: references
        for claim in _claims(text)
        if (references := [one for one in claim.references() if _is_doubted(one, claim, repository, starts)])
    }
    commits, lines = commits_at_writing(file, (claim.part.words for claim in doubted)), []
    for claim, references in doubted.items():
        commit = commits.get(claim.part.words)
        gone = {one: fate for one in references if commit and (fate := _fate(one, repository, starts, commit))}
        gone = {one: fate for one, fate in gone.items() if fate.successor or not claim.is_destination(one)}
        # A line that has the new name too is about the change itself.
        if gone and {fate.successor for fate in gone.values()}.isdisjoint(one.name for one in claim.references()):
            line = mend(text, claim, {reference: fate.successor for reference, fate in gone.items()})
            reasons = dict.fromkeys(_reason(reference, fate) for reference, fate in gone.items())
            witnesses = (path for fate in gone.values() for path in fate.witnesses)
            lines.append(replace(line, reasons=tuple(reasons), witnesses=tuple(witnesses)))
    return lines


def lines_giving(text: str, lesson: Lesson) -> list[StaleLine]:
    """Those that tell the agent to run the command that keeps failing."""
    start = r"(?:^|(?<=^\$ )|(?<=&& )|(?<=; )|(?<=\| ))"
    given, lines = re.compile(rf"{start}{re.escape(lesson.subject)}(?=\s|$)"), []
    for claim in _claims(text):
        spans = ((start, code, match) for start, code in claim.code() for match in given.finditer(code))
        references = [
            Reference("command", lesson.subject, start + match.start())
            for start, code, match in spans
            if (claim.is_code or " " in code or _RUN.search(claim.part.words, 0, start)) and "activate" not in code
        ]
        if references and all(map(claim.counts_on, references)):
            line = mend(text, claim, dict.fromkeys(references, lesson.fix))
            # Only a script is known to be missing for everyone who shares the file.
            if (
                not lesson.fix
                and lesson.cause != "subcommand"
                and (lesson.cause != "program" or "/" not in lesson.subject)
            ):
                line = replace(line, new=None)
            lines.append(replace(line, reasons=(f"`{lesson.subject}` keeps failing",)))
    return lines


def line_taken_back(text: str, rule: MemoryRule, is_meant: Callable[[str], bool]) -> StaleLine:
    """Of a bullet with several sentences, only those that were taken back go, with any that merely give a reason."""
    whole, reasons = find_part(text, rule.text, rule.line), ("you took this rule back",)
    sentences = [one.part for one in claims_in(text) if whole and whole.start < one.part.end <= whole.end]
    meant = [part for part in sentences if is_meant(part.words)]
    others = [part for part in sentences if part not in meant and reads_as_rule(part.words)]
    part = meant[0] if others and len(meant) == 1 else whole
    if part is None or (part is whole and others and len(sentences) > 1):
        return StaleLine(rule.text, rule.line, None, reasons)
    clauses = re.split(r";\s|,? (?:and|but|then) ", part.words)
    keeps_more = len(clauses) > 1 and not all(map(is_meant, clauses))
    return StaleLine(part.words, part.line, "" if removal(text, part) and not keeps_more else None, reasons)


def _claims(text: str) -> list[Claim]:
    claims = () if is_generated(text) else claims_in(text)
    return [claim for claim in claims if redact(words := (claim.bullet or claim.part).words) == words]


def _is_doubted(reference: Reference, claim: Claim, repository: Repository, starts: list[str]) -> bool:
    is_there = reference.kind == PATH and any(repository.has(reference.name, start) for start in starts)
    return not is_there and claim.counts_on(reference)


def _fate(reference: Reference, repository: Repository, starts: list[str], commit: str) -> Gone | None:
    if reference.kind != PATH:
        return repository.script_gone(reference.kind, reference.name, commit)
    return next(filter(None, (repository.path_gone(reference.name, start, commit) for start in reversed(starts))), None)


def _reason(reference: Reference, fate: Gone) -> str:
    name = f"`{reference.name}`" if reference.kind == PATH else f"the script `{reference.name}`"
    return (
        f"{name} is now `{fate.successor}`"
        if fate.successor
        else f"{name} was there when this was written, and is gone"
    )
