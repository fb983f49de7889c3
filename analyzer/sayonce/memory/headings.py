"""What the headings above a rule say of it: that it is retired, is no rule, or holds for some paths or times."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from sayonce.memory.folders import is_package
from sayonce.model.suggestions import UNNAMED_PATHS
from sayonce.text.regex import lazy_regex

_PAST = r"(?:deprecated|obsolete|retired|archived?|superseded|outdated)"
_RETIRED = lazy_regex(
    rf"\b(?:{_PAST}|old|former|previous|removed) (?:rules|instructions|conventions|guidelines|notes|workflow)\b"
    rf"|(?:^\W*|[(\[]|[-–—:] ){_PAST}\W*$|^\W*{_PAST}[:\]]|^~~.*~~$"
    r"|\bno longer (?:appl|valid|in (?:force|effect)|enforced|followed)|\b(?:do not|don['’]t) (?:follow|apply)\W*$",
    re.IGNORECASE,
)
_FEATURES = lazy_regex(r"\W*(?:\w+ )?(?:features|highlights|capabilities|roadmap)\W*", re.IGNORECASE)
_RULES = lazy_regex(r"\b(?:rules|conventions?|guidelines|standards|style|contribut\w+|agents?)\b", re.IGNORECASE)
_PART = lazy_regex(r"\bonly\W*$|\bonly \(|^\W*only (?:for|in)\b|-specific\b|\b(?:front|back)[- ]?end\b", re.IGNORECASE)
_WHOLE = lazy_regex(r"\b(?:project|repo|repository|codebase|claude|codex|agent)-specific|\bread.only", re.IGNORECASE)
_OCCASION = lazy_regex(
    r"[^a-z]*(?:(?:always|important|checklist|checks|steps|required)\W+)*"
    r"(?P<words>(?:before|after|if|when(?! to| in doubt)|whenever|while|during"
    r"|on(?= (?:windows|macos|linux))|in(?= ci\b)) [^,:*()]{1,80})(?:[,:*()].*)?"
    r"|[^a-z]*pre-(?P<step>commit|push|pr)(?: (?:checklist|checks|steps|requirements))\W*",
    re.IGNORECASE,
)
# "When working in this repository" is always.
_ANY_WORK = lazy_regex(
    r"(?:if|when|whenever|while)(?: (?:you|are|an?|ai|agent|work\w*|writ\w+|mak\w+|edit\w*|modif\w+|chang\w+"
    r"|cod\w+|contribut\w+|develop\w*|implement\w*|generat\w+|new|any|files|features|tasks"
    r"|and|or|on|in|with|to|this|the|our|repo\w*|project|here))+",
    re.IGNORECASE,
)
_NAME = lazy_regex(r"[\w.*@/-]+")
_PACKAGE_FOLDERS = ("", "apps/", "packages/", "services/", "crates/", "libs/")


def retires(heading: str) -> bool:
    return _RETIRED.search(heading) is not None


def lists_features(heading: str) -> bool:
    return _FEATURES.fullmatch(heading) is not None


def announces_rules(heading: str) -> bool:
    return _RULES.search(heading) is not None


def occasion_of(heading: str) -> str:
    """When the rules below it hold or are due, if it says so: "When deploying", "Before committing"."""
    if not (match := _OCCASION.fullmatch(heading)):
        return ""
    words = match["words"].strip() if match["words"] else f"Before a {match['step']}"
    return "" if _ANY_WORK.fullmatch(words) else words


def narrowed_to(headings: Sequence[str], folder: Path) -> tuple[str, ...]:
    """The globs, from `folder`, that the nearest narrowing heading limits its rules to."""
    for heading in reversed(headings):
        if globs := tuple(filter(None, (_glob(name, folder) for name in _NAME.findall(heading.replace("**", " "))))):
            return globs
    return (UNNAMED_PATHS,) if any(_PART.search(one) and not _WHOLE.search(one) for one in headings) else ()


def _glob(name: str, folder: Path) -> str:
    path = name.removeprefix("./").strip("/")
    if not path.strip("./*") or ".." in path:
        return ""
    if "*." in path:
        return path if "/" in path else f"**/{path}"
    if name.endswith("/") or ("/" in path and os.path.isdir(folder / path)):
        return f"{path}/**"
    packages = (parent + path.lower() for parent in _PACKAGE_FOLDERS)
    return next((f"{package}/**" for package in packages if is_package(folder / package)), "")
