"""Read how a thing must be done: with a flag, in a folder, off a branch, with one tool or with a kind of message."""

import re
from collections.abc import Iterator

from sayonce.checks.bans import Ban, CommandBan, MessageBan
from sayonce.checks.compile.english import ENGLISH, bans_in, cut, holds, look_up, pattern, whole
from sayonce.checks.compile.statements import Clause, Rule
from sayonce.checks.compile.subjects import as_command, as_paths, show_spans, split_list
from sayonce.checks.vocabulary import INSTALLING, rivals_of

_FLAG = r"(?:the )?(?P<flag>%span%|--[\w-]+)(?: (?:flag|option))?"
_FLAG_FORMS = (
    rf"(?:pass|use|add|include) {_FLAG}(?: (?:with|to|for|on|when(?: running| using)?) (?P<run>.+))?",
    rf"(?:run |use |call )?(?P<run>.+?) with {_FLAG}",
)
_SUBJECT_LENGTH = (
    r"(?:\bsubjects?\b|\bcommit (?:messages?|titles?|summar\w+)|\bcommit.*\bfirst line)"
    r"(?:(?!body|wrap|about|around)[^~])*?"
    r"(?:(?:under|below|within|to|at most|max(?:imum)?|(?:more|less|longer) than|[<≤]=?) ?(\d\d) ?char"
    r"|(\d\d) char\w* (?:or (?:less|fewer)|max))"
)


def read_requirements(rule: Rule) -> Iterator[Ban]:
    written = show_spans(rule.text)
    for statement in rule.statements:
        if not statement.clauses:
            continue
        said = show_spans(" ".join((statement.text, *(f"({aside})" for aside in statement.asides))))
        for duty in ENGLISH["duties"]:
            is_said = any(holds(one, text) for one in duty["says"] for text in (said, show_spans(statement.text)))
            if is_said and not any(holds(hedge, written) for hedge in duty.get("unless", ())):
                yield from bans_in(duty)
        if (length := pattern(_SUBJECT_LENGTH).search(said)) and not holds(r"mail|\b(?:aim|try|ideal|prefer)", said):
            yield MessageBan((rf"re:\A.{{{int(length[1] or length[2]) + 1}}}",))
        for clause in statement.clauses:
            yield from _required(clause)


def _required(clause: Clause) -> list[Ban]:
    """Without "always" or "must", naming a flag or the root is only advice."""
    if match := whole(r"(?:run (?:all )?(.+?)|(.+?) must (?:be )?run) (?:from|in|inside) (.+)", clause.text):
        run, folder = commands_named(match[1] or match[2]), folder_named(match[3])
        return [CommandBan(run, folder=(f"!{folder}",))] if run and folder and (clause.is_firm or folder != ".") else []
    if not clause.is_firm:
        return []
    if match := whole(r"use `((?:uv|poetry|pipenv|pdm) run)(?: \W.*)?`", show_spans(cut("%purpose%", clause.text))):
        return [CommandBan(("python", "pytest"), allow=(match[1],))]
    for match in filter(None, (whole(form, clause.text) for form in _FLAG_FORMS)):
        flag = flag_named(match["flag"])
        if flag and (run := commands_named(match["run"]) if match["run"] else look_up("flags", flag[0]) or ()):
            return [CommandBan(run, without=flag)]
    match = whole(r"use `(\w[\w ]*) (--?[\w-]+)`", show_spans(clause.text))
    return [CommandBan((match[1],), without=(match[2],))] if match else []


def implied_bans(clause: Clause) -> list[Ban]:
    """Naming the project's package manager rules out installing its packages with another."""
    match = whole(
        r"(?:only )?uses? (?:only )?`?(%manager%|pipenv|pdm)(?:[@ ]v?[\d.x+]+)?`?(?: workspaces)?",
        show_spans(cut("%purpose%", clause.text)),
    )
    if not match or holds(r"\b(?:test|lint|format|script)", clause.text):
        return []
    chosen = match[1].lower()
    rivals = tuple(command for rival in rivals_of(chosen) for command in installs(rival))
    return [CommandBan(rivals, without=("--global",), allow=(chosen,))]


def installs(program: str) -> tuple[str, ...]:
    return tuple(f"{program} {word}" for word in INSTALLING.get(program, ()))


def commands_named(phrase: str) -> tuple[str, ...]:
    """Empty unless each item of the list is a command."""
    patterns = [as_command(item, certain=True) for item in split_list(phrase)]
    named = tuple(pattern.text for pattern in patterns if pattern and pattern.name)
    return named if len(named) == len(patterns) else ()


def folder_named(phrase: str) -> str:
    return "." if whole("%root%", phrase) else "".join(as_paths(f"in {show_spans(phrase)}", certain=True)[:1])


def flag_named(phrase: str) -> tuple[str, ...]:
    """A lone flag or assignment."""
    match = whole(_FLAG, phrase)
    word = show_spans(match["flag"]).strip("`") if match else ""
    return (word,) if re.fullmatch(r"--?\w[\w=-]*|[A-Z_]+=\w+", word) else ()
