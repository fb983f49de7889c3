"""Suggest a line that spares the agent a mistake which it keeps making about this machine or project."""

import re
from collections.abc import Iterator

from sayonce.model.mistakes import Lesson
from sayonce.model.suggestions import MAX_ENTRY_LENGTH, Suggestion
from sayonce.store.mistakes import load_wordings
from sayonce.suggest.base import Project
from sayonce.suggest.confidence import THRESHOLDS

_WORD = re.compile(r"[\w@+-]+(?:[.:][\w-]+)*")
_DRIFT = (
    "The shell stays in the folder of the last `cd`, so give `cd` an absolute path and don't assume the project's top."
)
_QUOTING = {
    "*": "The shell is zsh: quote arguments that hold `*`, `?` or `[`, as in `--include='*.txt'`.",
    "=": "The shell is zsh: quote words that start with `=`, as in `echo '==='`.",
}
_SAYS = {"drift": r"absolute paths?\b", "quoting": r"\bzsh\b.*\bquot|\bquot.*\b(?:zsh|glob)"}
_WARNS = re.compile(r"(?i)\b(?:not|no|never|avoid|without|instead|missing|unavailable|lacks?|fails?)\b|n['’]t\b")


def suggest(project: Project) -> Iterator[Suggestion]:
    lines = [line for text in project.memory.values() for line in text.splitlines()] if project.lessons else []
    worded = load_wordings(project.workspace.db, (row.id for row in project.sessions)) if project.lessons else {}
    for lesson in project.lessons:
        by_model = "" if lesson.fix else worded.get(lesson.key, "")
        text = by_model or plain_wording(lesson)
        if not text or len(text) > MAX_ENTRY_LENGTH or any(_teaches(line, lesson) for line in lines):
            continue
        if lesson.confidence >= THRESHOLDS[project.sensitivity]:
            yield Suggestion(
                "",
                text,
                lesson.confidence,
                lesson.evidence,
                (lesson.key,),
                scope="user" if lesson.cause == "quoting" else "project",  # a shell is the person's own
                worded_by="llm" if by_model else "sayonce",
                reasons=lesson.reasons,
            )


def plain_wording(lesson: Lesson) -> str:
    """Empty where the commands alone do not say enough."""
    subject, fix = lesson.subject, lesson.fix
    head, _, word = subject.rpartition(" ")
    match lesson.cause:
        case "drift":
            return _DRIFT
        case "quoting":
            return _QUOTING[subject]
        case "folder" if fix:
            return f"Run `{subject}` in `{fix}/`."
        case "program" | "module" | "option" | "subcommand" | "permission" if fix:
            return f"Use `{fix}`, not `{subject}`, which fails here."
        case "program" if "/" not in subject:
            return f"`{subject}` is not installed here; don't call it."
        case "module":
            return f"`{subject.split()[0]}` has no `{word}` module here; don't count on it."
        case "option":
            return f"`{head}` has no `{word}` option here; don't pass it."
        case "subcommand" | "program":
            return f"There is no `{subject}` here; don't call it."
    return ""


def _teaches(line: str, lesson: Lesson) -> bool:
    """Whether the line gives what worked, or warns of what did not."""
    if lesson.cause in _SAYS:
        return re.search(_SAYS[lesson.cause], line, re.IGNORECASE) is not None
    words, wrong = set(_WORD.findall(line)), _WORD.findall(lesson.subject)
    right = set(_WORD.findall(lesson.fix))
    if lesson.cause == "folder":
        return words >= {*right, *wrong}
    gives_fix = bool(right - {*wrong}) and words >= (
        right - {*wrong} if lesson.fix.endswith(f" {lesson.subject}") else right
    )
    return gives_fix or (words >= {wrong[0], wrong[-1]} and _WARNS.search(line) is not None)
