"""Rules that say how a thing must be done: with a flag, in a folder, off a branch, or with a kind of message."""

import re

from sayonce.checks.bans import Ban, CommandBan, MessageBan
from sayonce.checks.compile.subjects import SPAN, as_command, as_path, show_spans, split_list
from sayonce.checks.literals import CONVENTIONAL

_MAIN = ("main", "master")
_ROOT = r"(?:the )?(?:(?:repo\w*|project|workspace|monorepo)(?:'s)? )?(?:root|top level)(?: (?:folder|dir\w*|level))?"
# The commands that a flag is for, where a rule names only the flag.
_TAKEN_BY = {
    "--frozen-lockfile": ("pnpm install", "yarn install", "bun install"),
    "--legacy-peer-deps": ("npm install",),
    "--no-pager": ("git log", "git diff", "git show"),
    "--no-ff": ("git merge",),
    "--signoff": ("git commit",),
}
_FOR_PYTHON = r" (?:to|for|when)(?: (?:run\w*|execut\w+|all|any|python|scripts?|commands?|code|and|tools))+"
_FLAG = rf"(?:the )?(?P<flag>{SPAN}|--[\w-]+)(?: (?:flag|option))?"
_FLAG_FORMS = (
    rf"(?:pass|use|add|include) {_FLAG}(?: (?:with|to|for|on|when(?: running| using)?) (?P<run>.+))?",
    rf"(?:run |use |call )?(?P<run>.+?) with {_FLAG}",
)
_SUBJECT_LENGTH = re.compile(
    r"(?:keep )?(?:the )?(?:commit (?:message )?(?:subject|title|summary)s?(?: lines?)?|subject lines?)"
    r"(?: (?:must|should) be)? (?:under|below|within|to|at most|max(?:imum)?|[<≤]=?) ?(\d\d) char\w*(?: or \w+)?",
    re.I,
)
_CONVENTIONAL = r"\[?conventional[- ]commits?\]?(?: (?:messages?|format|style|spec\w*|standard|prefix\w*|convention))*"
_SETTLED: dict[str, Ban] = {
    rf"(?:(?:all )?commits?(?: messages?)? (?:must |should )?)?(?:(?:use|follow|write)s? (?:the |clear )?)?"
    rf"{_CONVENTIONAL}(?: for (?:all )?commits?(?: messages)?"
    rf"| with(?: \w+){{1,3}})?": MessageBan(message_without=(CONVENTIONAL,)),
    r"(?:before (?:making )?(?:any )?(?:code )?changes, )?(?:(?:work|develop) (?:on|in)|use|create(?: or switch to)?) "
    r"(?:an? )?(?:new |feature |topic |separate )+branch(?:es)?(?: first| before (?:making|starting) \w+"
    r"| for (?:all|every|each|any)(?: new)? (?:changes?|work|tasks?)|, never (?:directly )?on \S+)?": CommandBan(
        ("git commit",), branch=_MAIN
    ),
    r"all changes (?:must |should )?(?:go|land|be made) (?:through|via) (?:an? )?(?:prs?|pull requests?)": CommandBan(
        ("git push",), branch=_MAIN
    ),
}


def required_bans(clause: str, is_firm: bool) -> list[Ban]:
    """`is_firm` says that the rule has "always" or "must" here, without which naming a flag is only advice."""
    if settled := [ban for wording, ban in _SETTLED.items() if re.fullmatch(wording, clause, re.I)]:
        return settled
    if length := _SUBJECT_LENGTH.fullmatch(clause):
        return [MessageBan((rf"re:\A.{{{int(length[1]) + 1}}}",))]
    if match := re.fullmatch(r"(?:run (?:all )?(.+?)|(.+?) must (?:be )?run) (?:from|in|inside) (.+)", clause, re.I):
        run, folder = commands_named(match[1] or match[2]), folder_named(match[3])
        return [CommandBan(run, folder=(f"!{folder}",))] if run and folder and (is_firm or folder != ".") else []
    if match := re.fullmatch(rf"use ({SPAN})(?:{_FOR_PYTHON})?", clause, re.I):
        runner = show_spans(match[1]).strip("`")
        if is_firm and runner in ("uv run", "poetry run", "pipenv run", "pdm run"):
            return [CommandBan(("python", "pytest"), allow=(runner,))]
    return _required_flags(clause) if is_firm else []


def commands_named(phrase: str) -> tuple[str, ...]:
    """Empty unless each item of the list is a command."""
    patterns = [as_command(item, certain=True) for item in split_list(phrase)]
    named = tuple(pattern.text for pattern in patterns if pattern and pattern.name)
    return named if len(named) == len(patterns) else ()


def folder_named(phrase: str) -> str | None:
    return "." if re.fullmatch(_ROOT, phrase, re.I) else as_path(f"in {show_spans(phrase)}", certain=True)


def flag_named(phrase: str) -> tuple[str, ...]:
    """A lone flag or assignment."""
    match = re.fullmatch(_FLAG, phrase)
    word = show_spans(match["flag"]).strip("`") if match else ""
    return (word,) if re.fullmatch(r"--?\w[\w=-]*|[A-Z_]+=\w+", word) else ()


def _required_flags(clause: str) -> list[Ban]:
    for match in filter(None, (re.fullmatch(form, clause, re.I) for form in _FLAG_FORMS)):
        flag = show_spans(match["flag"]).strip("`")
        run = commands_named(match["run"]) if match["run"] else _TAKEN_BY.get(flag, ())
        if run and (flags := flag_named(match["flag"])):
            return [CommandBan(run, without=flags)]
    whole = re.fullmatch(rf"use ({SPAN})", clause, re.I)
    parts = re.fullmatch(r"`(\w[\w ]*) (--?[\w-]+)`", show_spans(whole[1])) if whole else None
    return [CommandBan((parts[1],), without=(parts[2],))] if parts else []
