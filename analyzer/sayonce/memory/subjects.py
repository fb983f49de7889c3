"""What a rule is about: which package, and which section of a memory file."""

import re
from collections.abc import Iterable

# The headings of a section on a subject, and the words of a rule on it.
_SUBJECTS = {
    "git": (
        r"git|commit(?:s|ting)?|branch(?:es|ing)?|pull requests?|prs?|version control",
        r"git|commits?|committing|branch(?:es)?|pull requests?|prs?|rebase|squash|(?:force-)?push(?:ing)?",
    ),
    "talk": (r"communication|responses?|tone", r"repl(?:y|ies)|answers?|respond|explain|summar\w+|ask (?:me|before)"),
    "tests": (r"tests?|testing", r"tests?|testing|pytest|jest|vitest|playwright|mocks?|fixtures?"),
    "style": (
        r"(?:code |coding )?style|formatting|cod(?:e|ing) (?:conventions|standards)",
        r"indent\w*|tabs|semicolons?|(?:single|double) quotes|(?:camel|snake_|pascal)case|type (?:hints|annotations)"
        r"|docstrings?|(?:named|default) exports?|line length",
    ),
    "packages": (
        r"dependenc(?:y|ies)|package manage(?:r|ment)",
        r"dependenc(?:y|ies)|lockfile|use `?(?:p?npm|yarn|bun|pip|uv|poetry)(?! (?:run|test))",
    ),
    "docs": (r"docs|documentation", r"docs|documentation|readme|changelog"),
    "data": (r"database|migrations?", r"database|migrations?|sql"),
    "security": (r"security|secrets", r"secrets?|credentials?|api keys?|passwords?"),
    "release": (r"deploy(?:ment|ing)?|releas(?:es?|ing)", r"deploy\w*|releases?"),
}
_ABOUT_NO_PACKAGE = ("git", "talk")
_RULES = r"rules|conventions|guidelines|standards|practices|instructions|requirements"
_FILLER = re.compile(rf"\b(?:{_RULES}|workflow|notes|policy|best|messages?)\b|[^a-z&,/ ]")
_GENERAL = re.compile(rf"(?:(?:general|project|important|key|critical|core|ground|development) )?(?:{_RULES})")
_PLACING = re.compile(r"\b(?:put|place|keep|move|go(?:es)?|belongs?|lives?|store|create|not in|except|outside)\b")


def fitting_headings(entry: str, headings: Iterable[str], *, general: bool) -> list[str]:
    """Those that name the entry's subject and nothing else; failing that, with `general`, such as "Rules"."""
    headings, subjects = list(headings), _subjects(entry)
    own = [heading for heading in headings if any(_names(heading, subject) for subject in subjects)]
    words = {heading: " ".join(re.findall("[a-z]+", heading.lower())) for heading in headings}
    return own or [heading for heading in headings if general and _GENERAL.fullmatch(words[heading])]


def may_be_about_a_package(entry: str) -> bool:
    return _subjects(entry).isdisjoint(_ABOUT_NO_PACKAGE) and not re.search(r"every\w*|anywhere|whole|all \w+s", entry)


def packages_named(entry: str, packages: Iterable[str]) -> list[str]:
    """Those, given as paths, that the rule limits itself to. "Put components in packages/ui" matters outside it."""
    words = entry.replace("`", "").lower()

    def limits(package: str) -> bool:
        path, name = re.escape(package.lower()), re.escape(package.lower().rpartition("/")[2])
        named = rf"(?:\./)?{path}(?![\w-])" if "/" in package else rf"(?:\./)?{path}(?=[/,:]|\.?$)"
        place = rf"(?:the )?(?:{named}|{name} (?:package|app|service|crate|module|folder)\b)"
        found = re.search(rf"(?:\b(?:in|for|inside|under|within) |^){place}", words)
        return found is not None and not _PLACING.search(words[: found.start() + 2])

    return list(filter(limits, packages))


def _subjects(entry: str) -> set[str]:
    return {
        name for name, (_, words) in _SUBJECTS.items() if re.search(rf"(?i)(?<![\w/.-])(?:{words})(?![\w/])", entry)
    }


def _names(heading: str, subject: str) -> bool:
    parts = (part.strip() for part in re.split(r"[&,/]|\band\b", _FILLER.sub("", heading.lower())))
    return any(re.fullmatch(rf"(?:(?:{_SUBJECTS[subject][0]}) *)+", part) for part in parts)
