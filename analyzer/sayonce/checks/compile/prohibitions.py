"""Read what a clause forbids: commands, things done to files, code, or words in a commit message."""

import re
from collections.abc import Callable, Iterator

from sayonce.checks.bans import Ban, CommandBan, MessageBan, PathBan, TextBan, patterns_of
from sayonce.checks.commands import CommandPattern
from sayonce.checks.compile.english import cut, holds, look_up, pattern, whole
from sayonce.checks.compile.requirements import commands_named, flag_named, folder_named, installs
from sayonce.checks.compile.statements import Rule
from sayonce.checks.compile.subjects import (
    as_code,
    as_command,
    as_paths,
    as_place,
    as_thing,
    as_tool_name,
    show_spans,
    split_list,
)
from sayonce.checks.files import Act
from sayonce.checks.literals import IMPORT
from sayonce.checks.vocabulary import LIBRARIES

_ACTS = {
    "%editing%": (Act.EDIT, Act.OVERWRITE),
    "%changing%": (Act.EDIT, Act.OVERWRITE, Act.DELETE),
    "%deleting%": (Act.DELETE,),
    "%reading%": (Act.READ,),
    "%committing%": (Act.COMMIT,),
}
_FILE_VERBS = r"(?:(?:%done_to_files%|%not_seen%)(?:,? (?:or|and) |, |/))*(?:%done_to_files%|%not_seen%)"
_POINTING_BACK = (
    rf"(%never% {_FILE_VERBS})(?: (?:it|them|(?:this|that|these|those)(?: files?| folder| directory)?))?(%by_hand%)?"
)
_MESSAGES = r"(?:git )?commit(?: messages?|s)?"
_BRANCH = r"`(?:origin/)?([\w/.*-]+)`|(main|master|develop|trunk|production|staging)"
# With one of these, a command that starts at the root is about one package only.
_ONE_PACKAGE = ("-p", "--package", "--manifest-path", "--filter")
_ENV_TEMPLATES = "!.env*.{example,sample,template}"


def read_prohibitions(rule: Rule) -> Iterator[Ban]:
    clauses = [clause for statement in rule.statements for clause in statement.clauses]
    wanted = [item for clause in clauses for item in _wanted(clause.text)]
    for index, clause in enumerate(clauses):
        earlier = [one.text for one in clauses[:index] if not one.is_aside]
        for ban in _read(_with_object(clause.text, earlier), wanted, show_spans(rule.text)):
            if not isinstance(ban, CommandBan) or ban.run[0].startswith("--") or not _describes(clause.text, earlier):
                yield ban


def _describes(clause: str, earlier: list[str]) -> bool:
    """True of "Runs natively on Linux, no Docker", but not of "Git: no force pushes" or "Use bun, no npm"."""
    follows_an_order = any(holds("^(?!no )(?:%never%|%use%) ", one) for one in earlier)
    follows_prose = any(len(one.split()) > 2 and not holds("^no ", one) for one in earlier)
    return follows_prose and not follows_an_order and holds("^no (?!force|direct)", clause)


def _with_object(clause: str, earlier: list[str]) -> str:
    """Fill in what "never edit it" or a bare "do not commit" points back to. Empty if that is no path."""
    earlier = [one for one in earlier if not whole(r"git(?: \w+)?|commits?|workflow|%never% push.*", one)]
    if not earlier or not (match := whole(_POINTING_BACK, clause)) or holds("push(?:$| or publish)", clause):
        return clause
    # A file that is not to be edited is often described at some length first.
    for one in earlier[-1:] if holds("%committing%", clause) else reversed(earlier):
        subject = cut(r" (?:is|are|contains?|holds?) .+|^[^`]* (?:lives?|go|goes|stored|written) (?:in|to) ", one)
        if any(map(as_paths, split_list(subject))):
            return f"{match[1]} {subject}{match[2] or ''}"
    return ""


def _wanted(clause: str) -> list[str]:
    """What the clause says to use."""
    match = whole(r"(?:(?:instead of|rather than) .+? )?(?:run \w+ with|%use%) (.+?)(?:%contrast%.+)?", clause)
    return split_list(re.split(r" (?:for|to|as) ", match[1])[0]) if match else []


def _forbidden(clause: str) -> str:
    """What the clause forbids, as it would follow "never"; empty if it forbids nothing."""
    if match := whole(r"%never%,? (?:ever,? )?(.+)", clause):
        return match[1]
    if match := whole(r"(?:instead of|rather than) (?:using |running )?(.+)", clause):
        return f"use {match[1]}"
    if match := whole(
        r"(.+) (?:is|are) (?:strictly )?(?:forbidden|banned|prohibited|not (?:allowed|permitted))", clause
    ):
        return match[1]
    untouchable = r"(.+) (?:is|are) (?:off[- ]limits|read[- ]only)|(?:leave|keep) (.+) (?:alone|untouched|unchanged)"
    if match := whole(untouchable, clause):
        return f"touch {match[1] or match[2]}"
    if match := whole(r"(.+) (?:must|should|may) (?:not|never) be (\w+(?: or \w+)?)", clause):
        return f"{'use' if match[2] == 'used' else match[2]} {match[1]}"
    if match := whole(r"(?:(run \w+ with|%use%) )?(.+?)%contrast%(.+)", clause):
        chosen, banned = cut("%purpose%", match[2]), cut(r"^(?:running|using|calling) ", match[3])
        is_general = not holds(r"\b(?:in|on|for|to|with|when|if|while|that|as|at|where)\b", chosen)
        is_general = is_general and not (holds("^prefer", clause) and chosen.count(" ") > 2)
        is_alike = all(map(as_command, split_list(chosen))) or (is_general and as_thing(show_spans(banned)))
        is_plain = is_general if match[1] else is_alike
        return f"{'run' if holds('^run', match[1] or '') else 'use'} {banned}" if is_plain else ""
    return ""


def _read(clause: str, wanted: list[str], rule: str) -> list[Ban]:
    by_hand = holds(r"%by_hand%|\b(?:bare|plain|raw|manual) ", clause)
    if not (forbidden := _forbidden(cut(r"(?:,? %emphasis%)+$", cut("%by_hand%", clause)))):
        return []
    instead = tuple(command.text for item in wanted if (command := as_command(item, certain=True)))
    if actions := _action_bans(forbidden):
        return [ban._replace(allow=tuple(one for one in instead if one not in ban.run)) for ban in actions]
    if bans := as_thing(show_spans(forbidden)) or _import_bans(forbidden) or _path_bans(forbidden, by_hand, rule):
        return bans
    match = whole(
        r"(?:(%running%)|(%writing%)|%using%)(?: or (?:%running%|%writing%|%using%|suggest))? (.+)", forbidden
    )
    things = cut("%purpose%", match[3] if match else forbidden)
    running, writing = bool(match and match[1]), bool(match and match[2])
    if placed := _placed_bans(things, writing):
        return placed

    def ban(item: str) -> list[Ban]:
        if holds("^destructive", item) and (run := look_up("actions", item)):
            return [CommandBan(run)]
        if not writing and (command := as_command(item, running)):
            if any(command._replace(text=one.text) == one for one in patterns_of(instead)):
                return []  # two spellings that the shell does not tell apart
            return [CommandBan(_for_purpose(command, clause), allow=instead, bare=by_hand)]
        if code := as_thing(item) or ((match or not item.isalpha()) and as_code(item, writing)):
            return code
        if (name := as_tool_name(item)) in LIBRARIES or not name:
            return _imports(item) if match else []
        is_tool = any(as_tool_name(one) or as_command(one) for one in wanted) if wanted else bool(match)
        return [CommandBan((name,), allow=instead), TextBan((f"{IMPORT}{name}>",))] if is_tool and not writing else []

    has_other_verb = not match and not holds(r"^(?:no|avoid) (?!\w+ing\b)", clause)  # as in "never log keys, `x`"
    return [] if has_other_verb and not any(map(ban, split_list(things)[:1])) else _for_each(things, ban)


def _for_each(things: str, read: Callable[[str], list[Ban]]) -> list[Ban]:
    """An item that is not understood is passed over, unless it might hold a condition on the others."""
    bans: list[Ban] = []
    for item in split_list(things):
        found = read(item)
        may_qualify = not bans and not holds(r"s$|\w \w", item) and "," not in things  # "old or `legacy/` files"
        if not found and (may_qualify or holds(r"%limiting%|\b(?:is|are|inside|which)\b", cut("%span%", item))):
            return []
        bans += found
    return bans


def _action_bans(phrase: str) -> list[CommandBan]:
    """The bans for "commit or push" or "force-push to main"; none unless the whole phrase is understood."""
    if run := _actions(phrase):
        return [CommandBan(run)]
    if match := whole(r"(?:(?:run|use) )?(.+) without (.+)", phrase):
        run, flag = commands_named(match[1]), flag_named(match[2])
        return [CommandBan(run, without=flag)] if run and flag else []
    on_branch = whole(r"(.+?) (?:straight )?(?:to|on|onto|into|while on) (?:the )?(.+?)(?: branch(?:es)?)?", phrase)
    if on_branch and (names := _branches(on_branch[2])):
        verbs = pattern(r"^(?:work(?:ing)?|develop|make changes)\b").sub("commit", cut("^(?:use|run) ", on_branch[1]))
        run = tuple(one for one in _actions(verbs) or commands_named(verbs) if one.startswith("git "))
        return [CommandBan(run, branch=names)] if run else []
    in_folder = whole(r"(?:run|use|execute) (.+?) (at|from|in|inside|outside)(?: of)? (.+)", phrase)
    if in_folder and (run := commands_named(in_folder[1])) and (folder := folder_named(in_folder[3])):
        if in_folder[2].lower() == "outside":
            return [CommandBan(run, folder=(f"!{folder}",))] if folder != "." else []
        if holds("^run", phrase) or folder == ".":
            return [CommandBan(run, folder=(folder,), without=_ONE_PACKAGE if folder == "." else ())]
    return []


def _branches(phrase: str) -> tuple[str, ...]:
    found = [whole(_BRANCH, item) for item in split_list(phrase.replace("main/master", "main or master"))]
    return tuple(branch[1] or branch[2] for branch in found if branch) if all(found) else ()


def _actions(phrase: str) -> tuple[str, ...]:
    """Each item must be understood: in "commit or log secrets" the last word belongs to both."""
    if together := look_up("actions", show_spans(phrase)):
        return together
    items = split_list(re.sub(r"(?<=[a-z])/(?=[a-z])", " or ", phrase))
    found = [look_up("actions", item) for item in items]
    if not any(found):
        return ()
    spelled = [
        as_command(cut("^(?:run|use) ", item)) if known is None else None
        for item, known in zip(items, found, strict=True)
    ]
    if any(known is None and not command for known, command in zip(found, spelled, strict=True)):
        return ()
    return tuple(
        dict.fromkeys([*(one for known in found for one in known or ()), *(one.text for one in spelled if one)])
    )


def _import_bans(forbidden: str) -> list[Ban]:
    match = whole(r"import(?:ing)? (?:anything )?from (.+)", forbidden)
    names = [as_tool_name(item) for item in split_list(match[1])] if match else []
    return [TextBan(tuple(f"{IMPORT}{name}>" for name in names))] if names and all(names) else []


def _path_bans(forbidden: str, by_hand: bool, rule: str) -> list[Ban]:
    if not (match := whole(rf"({_FILE_VERBS}) (.+)", forbidden)):
        return []
    named = {act for verb, acts in _ACTS.items() if holds(rf"\b{verb}\b", match[1]) for act in acts}
    if Act.EDIT in named and (by_hand or holds("%made_by_a_tool%", rule)) and not holds("%deleting%", match[1]):
        named -= {Act.OVERWRITE, Act.DELETE}  # which is how such a file is made anew
    acts = tuple(act for act in Act if act in named)
    things = cut(r" (?:to|in|into) (?:git|the repo\w*|(?:version|source) control)$", match[2])
    if acts == (Act.COMMIT,):
        things = cut(r" (?:containing|with|that contains?) %secrets%$", things)

    def ban(item: str) -> list[Ban]:
        globs = as_paths(item, certain=True)
        if (
            not globs and acts == (Act.COMMIT,) and whole("%secrets%(?: (?:in|from) %span%)?", item)
        ):  # in the file that the rule has for them
            holders = re.findall(r"`((?:[\w/]+/)?\.env(?:\.local)?)`", rule)
            globs = tuple(sorted(holders, key=len)[-1:])
        spared = [_ENV_TEMPLATES] * any(re.fullmatch(r".*\.env\.?\*", glob) for glob in globs)
        return [PathBan((*globs, *spared), acts)] if globs and acts else []

    return _for_each(things, ban)


def _placed_bans(things: str, writing: bool) -> list[Ban]:
    """Bans on code "in Python files", "in `src/`" or "in commit messages". An unknown place is passed over."""
    if not (match := whole(r"(.+?) (?:anywhere )?(?:in|into|to|on|inside|under) (.+)", things)):
        return _bans_outside(things, writing)

    def in_place(place: str) -> list[Ban]:
        place = cut(r"^(?:the|any|our|your|all|a) ", place)
        if whole(_MESSAGES, place):
            return _for_each(match[1], _message_bans)
        if (files := as_place(place)) is None:
            return []
        bans = _for_each(match[1], lambda item: as_thing(item) or as_code(item, writing) or _imports(item))
        return [
            ban._replace(files=files or tuple(one for one in ban.files if one != "*"))
            for ban in bans
            if isinstance(ban, TextBan)
        ]

    return _for_each(match[2], in_place)


def _bans_outside(things: str, writing: bool) -> list[Ban]:
    """Bans on code everywhere but in its own place: "`process.env` outside `env.ts`"."""
    if not (match := whole(r"(.+?) outside(?: of)? (.+)", things)):
        return []
    homes = [as_paths(f"in {item}") for item in split_list(match[2])]
    bans = _for_each(match[1], lambda item: as_code(item, writing)) if all(homes) else []
    spared = tuple(f"!{glob}" for home in homes for glob in home)
    return [ban._replace(files=(*spared, "!<tests>")) for ban in bans if isinstance(ban, TextBan)]


def _imports(item: str) -> list[Ban]:
    return [TextBan((f"{IMPORT}{name}>",))] if (name := as_tool_name(item)) in LIBRARIES else []


def _message_bans(item: str) -> list[Ban]:
    if name := whole(
        r"(?:(?:mentions? of|references? to) )?(claude|anthropic)(?: code|/%agent%)?(?: mentions| references)?", item
    ):
        return [MessageBan((rf"re:(?i)(^|\s)\[?{name[1]}(\s|\]|$)",))]  # not CLAUDE.md
    bans = as_thing(item) or as_code(item, certain=True)
    return [MessageBan(ban.text) if isinstance(ban, TextBan) else ban for ban in bans]


def _for_purpose(command: CommandPattern, clause: str) -> tuple[str, ...]:
    """ "Not npm to install packages" leaves `npm test` alone."""
    purpose = match[0].lower() if (match := pattern("%purpose%").search(clause)) else ""
    if not command.is_whole_program or not installs(command.program) or holds(" (?:and|or) ", purpose):
        return (command.text,)
    if holds("install|add", purpose):
        return installs(command.program)
    words = ("test",) if "test" in purpose else ("run",) if "script" in purpose else ()
    return (" ".join((command.text, *words)),)
