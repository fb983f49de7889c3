"""Turn the text of a rule into a check.

An instruction becomes a check only if every word of it is understood. Whatever is left over may be a condition,
and an accusation under a condition that does not hold is worse than no check.
"""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from sayonce.checks.bans import Ban, CommandBan, MessageBan, PathBan, TextBan
from sayonce.checks.check import Check, Uncheckable
from sayonce.checks.commands import CommandPattern
from sayonce.checks.compile.clauses import MAX_RULE_LENGTH, clauses, has_exception, prepare, without_permission
from sayonce.checks.compile.idioms import NEVER, action_bans, read_orders
from sayonce.checks.compile.requirements import required_bans
from sayonce.checks.compile.subjects import (
    CO_AUTHOR,
    GENERATED,
    Snippet,
    as_command,
    as_path,
    as_snippet,
    as_tool_name,
    show_spans,
    split_list,
)
from sayonce.checks.files import Act
from sayonce.checks.form import FormError, from_data, to_data
from sayonce.checks.literals import EMOJI, IMPORT, LANGUAGES
from sayonce.checks.narrowing import narrowed
from sayonce.checks.patterns import TESTS
from sayonce.checks.vocabulary import rivals_of

_USE = r"(?:only )?(?:uses?|using|prefer|run|stick (?:to|with))(?: only)?"
_CONTRAST = r",? (?:(?:and |but )?(?:not|never)|instead of|rather than|over|in place of) "
_EMPHATIC = re.compile(
    r"(?:,? (?:ever|again|at all|here|anywhere|anymore|instead|please|yourself|automatically|on your own|exclusively"
    r"|only|always|under any circumstances|for any reason"
    r"|(?:in|for|throughout) (?:this|the) (?:repo\w*|project|codebase)))+$",
    re.I,
)
_BY_HAND = re.compile(r"(?:^| )(?:directly|manually|by hand)\b|\bhand-(?=edit)", re.I)
# A purpose that is the tool's whole job, and so no condition.
_PURPOSE = re.compile(
    r",? (?:for|to|as|when|in(?= commands))"
    r"(?: (?:tooling|all|any|the|our|your|a|and|or|python|node|js|javascript|code|files?|everything"
    r"|anything|packages?|dependency|dependencies|deps|manag\w+|install\w*|add\w*|run\w*|scripts?|commands?|operations?"
    r"|search\w*|output|tests?|testing|lint\w*|format\w*|logging|debugging|environments?)\b,?)+"
    r"(?=$| not | never | instead)",
    re.I,
)
_CHANGE = (Act.EDIT, Act.OVERWRITE, Act.DELETE)
_PATH_VERBS = {
    r"edit(?:ed|ing)?|updat(?:e|ed|ing)|overwrit(?:e|ten|ing)|writ(?:e|ten|ing)(?: (?:to|into))?": _CHANGE[:2],
    r"modif(?:y|ied|ying)|chang(?:e|ed|ing)|touch(?:ed|ing)?|alter(?:ed|ing)?|mak(?:e|ing) (?:any )?changes": _CHANGE,
    r"delet(?:e|ed|ing)|remov(?:e|ed|ing)": (Act.DELETE,),
    r"read(?:ing)?|open(?:ed|ing)?|access(?:ed|ing)?|print|cat": (Act.READ,),
    r"commit(?:ted|ting)?|stag(?:e|ed|ing)|track(?:ed|ing)?|check(?:ed|ing)? in|git add": (Act.COMMIT,),
}
_PATH_VERB = "|".join(_PATH_VERBS)
_POINTING_BACK = re.compile(
    rf"({NEVER} (?:{_PATH_VERB}))(?: (?:it|them|(?:this|that|these|those)(?: files?| folder| directory)?))?"
    r"( directly| manually| by hand)?",
    re.I,
)
_ABOUT_GIT = re.compile(rf"git(?: \w+)?|commits?|workflow|{NEVER} push.*", re.I)
_RUNNING = r"run|running|execute|executing|invoke|invoking"
_WRITING = r"write|writing|add|adding|put|putting|insert|include|including|leave|introduce|hard-?code|mention"
_USING = r"use|using|call|calling|pass|passing|do|import|importing"
_INSTALLING = {"npm": ("install", "ci"), "yarn": ("install", "add"), "pnpm": ("install", "add"), "pip": ("install",)}
_INSTALLING["bun"] = _INSTALLING["pnpm"]
_TEST_FILES = ("{test,tests,__tests__}/", "*{_test,.test,.spec}.*", "test_*")
_MESSAGES = r"(?:git )?commit(?: messages?|s)(?: (?:or|and) (?:prs?|pull requests?)\b.*)?"
_ALL_CODE = (
    r"(?:source |new |committed )?(?:code|codebase|files?|source)"
    r"(?:,? (?:or |and )?(?:comments|output|docs|documentation|logs|commits|commit messages))*"
)
_LIMITING = re.compile(r"`|\b(?:in|on|for|to|with|without|when|if|while|that|from|before|after|then|of|as|at|by)\b")


@lru_cache(maxsize=1024)
def compile_rule(rule: str, paths: tuple[str, ...] = ()) -> Check | Uncheckable:
    """`paths` are those that the rule is limited to."""
    if len(rule) > MAX_RULE_LENGTH:
        return Uncheckable("it is too long to be read as one instruction")
    text, unless_asked = without_permission(prepare(rule))
    plain, conditional = clauses(text)
    parts = [_EMPHATIC.sub("", part) for part in plain]
    orders = [order for part in (*parts, *conditional) for order in read_orders(part)]
    wanted = [item for part in parts for item in _wanted(part)]
    bans = [ban for part in _with_objects(parts) for ban in _read_bans(part, wanted)]
    bans += [ban for part in plain for ban in required_bans(_EMPHATIC.sub("", part), _is_firm(part, text))]
    if not bans:
        bans = [ban for part in parts for ban in _implied_bans(part)]
    check = Check(tuple(dict.fromkeys(bans)), tuple(dict.fromkeys(orders)), unless_asked)
    if (bans or orders) and not has_exception(text) and not _is_qualified(bans, conditional):
        return _validated(narrowed(check, paths))
    if bans or orders or conditional or re.search(r"(?i)\b(?:unless|except|if|when|without)\b", text):
        return Uncheckable("it has a condition or an exception that tool calls do not show")
    return Uncheckable("it sets no plain ban on a command, path or piece of code, and no order of commands")


def _validated(check: Check | Uncheckable) -> Check | Uncheckable:
    """What a rule names need not fit the form, which has limits of its own."""
    try:
        return from_data(to_data(check)) if isinstance(check, Check) else check
    except FormError as error:
        return Uncheckable(f"what it names makes no valid check ({error})")


def _is_firm(clause: str, text: str) -> bool:
    return bool(re.search(r"(?i)\b(?:always|must) $", text.partition(clause)[0]))


def _is_qualified(bans: list[Ban], conditional: list[str]) -> bool:
    """Whether a sentence with a condition comes back to a banned thing: "... If bun fails, use npm." """
    said = show_spans(" ".join(conditional))
    return any(name in said for ban in bans for name in re.findall(r"`([^` ]+)", ban.describe()))


def _with_objects(parts: list[str]) -> Iterator[str]:
    """Fill in what "never edit it" or a bare "do not commit" points back to; drop the clause if that is no path."""
    for index, part in enumerate(parts):
        match = _POINTING_BACK.fullmatch(part)
        earlier = [other for other in parts[:index] if not _ABOUT_GIT.fullmatch(other)]
        if not match or not earlier:
            yield part
        elif subject := re.fullmatch(r"(.+?)(?: (?:is|are|contains?|holds?) .+)?", earlier[-1]):
            yield f"{match[1]} {subject[1]}{match[2] or ''}"


def _wanted(clause: str) -> list[str]:
    """What the clause says to use."""
    match = re.fullmatch(rf"(?:(?:instead of|rather than) .+? )?{_USE} (.+?)(?:{_CONTRAST}.+)?", clause, re.I)
    return split_list(re.split(r" (?:for|to) ", match[1])[0]) if match else []


def _read_bans(clause: str, wanted: list[str]) -> list[Ban]:
    by_hand = bool(_BY_HAND.search(clause) or re.search(r"\b(?:bare|plain|raw) ", clause))
    prohibition = _as_prohibition(_EMPHATIC.sub("", _BY_HAND.sub("", clause)).strip())
    if not prohibition:
        return []
    instead = tuple(pattern.text for item in wanted if (pattern := as_command(item, certain=True)))
    if actions := action_bans(prohibition):
        return [ban._replace(allow=instead) for ban in actions]
    if bans := _import_bans(prohibition) or _path_bans(prohibition, by_hand):
        return bans
    match = re.fullmatch(rf"(?:({_RUNNING})|({_WRITING})|(?:{_USING})) (.+)", prohibition, re.I)
    things = match[3] if match else prohibition
    running, writing = bool(match and match[1]), bool(match and match[2])
    if placed := _placed_bans(_PURPOSE.sub("", things), writing):
        return placed

    def ban(item: str) -> list[Ban]:
        if not writing and (pattern := as_command(item, running)):
            return [CommandBan(_for_purpose(pattern, clause), allow=instead, bare=by_hand)]
        if (match or not item.isalpha() or item.startswith("emoji")) and (snippet := as_snippet(item, writing)):
            return [_literal_ban(snippet)]
        is_tool = any(as_tool_name(one) or as_command(one) for one in wanted) if wanted else bool(match)
        name = as_tool_name(item) if is_tool else None
        return [CommandBan((name,), allow=instead), TextBan((f"{IMPORT}{name}>",))] if name else []

    return _for_each(_PURPOSE.sub("", things), ban)


def _as_prohibition(clause: str) -> str:
    """What the clause forbids, as it would follow "never"; empty if it forbids nothing."""
    if match := re.fullmatch(rf"{NEVER},? (?:ever,? )?(.+)", clause, re.I):
        return match[1]
    if match := re.fullmatch(r"(?:instead of|rather than) (?:using |running )?(.+)", clause, re.I):
        return f"use {match[1]}"
    if match := re.fullmatch(
        r"(.+) (?:is|are) (?:strictly )?(?:forbidden|banned|prohibited|not allowed)", clause, re.I
    ):
        return match[1]
    untouchable = r"(.+) (?:is|are) (?:off[- ]limits|read[- ]only)|(?:leave|keep) (.+) (?:alone|untouched|unchanged)"
    if match := re.fullmatch(untouchable, clause, re.I):
        return f"touch {match[1] or match[2]}"
    if match := re.fullmatch(r"(.+) (?:must|should|may) (?:not|never) be (\w+(?: or \w+)?)", clause, re.I):
        return f"{'use' if match[2] == 'used' else match[2]} {match[1]}"
    if match := re.fullmatch(rf"(?:({_USE}) )?(.+?){_CONTRAST}(.+)", clause, re.I):
        is_plain = all(map(_is_name if match[1] else as_command, split_list(_PURPOSE.sub("", match[2]))))
        banned = re.sub(r"^(?:running|using|calling) ", "", match[3])
        return f"{'run' if (match[1] or '').lower() == 'run' else 'use'} {banned}" if is_plain else ""
    return ""


def _is_name(item: str) -> bool:
    return bool(re.fullmatch(r"(?:the |an? |our )?(?:`[^`]+`|\S+)(?: \w+)?", item) or as_command(item))


def _for_each(things: str, read: Callable[[str], list[Ban]]) -> list[Ban]:
    """An item that is not understood is passed over, unless it might hold a condition on the others."""
    bans: list[Ban] = []
    for item in split_list(things):
        found = read(item)
        may_qualify = not bans and not (item.endswith("s") and "," in things)  # as in "old or `legacy/` files"
        if not found and (_LIMITING.search(item) or may_qualify or re.search(r"\b(?:together|both)\b", item)):
            return []
        bans += found
    return bans


def _import_bans(prohibition: str) -> list[Ban]:
    match = re.fullmatch(r"import(?:ing)? (?:anything )?from (.+)", prohibition, re.I)
    names = [as_tool_name(item) for item in split_list(match[1])] if match else []
    return [TextBan(tuple(f"{IMPORT}{name}>" for name in names))] if names and all(names) else []


def _path_bans(prohibition: str, by_hand: bool) -> list[Ban]:
    match = re.fullmatch(rf"((?:(?:{_PATH_VERB})(?:,? (?:or|and) |, |/)?)+) (.+)", prohibition, re.I)
    if not match:
        return []
    named = {act for verb, acts in _PATH_VERBS.items() if re.search(rf"\b(?:{verb})\b", match[1], re.I) for act in acts}
    acts = (Act.EDIT,) if by_hand and Act.EDIT in named else tuple(act for act in Act if act in named)
    things = re.sub(r" (?:to|in|into) (?:git|the repo\w*|version control)$", "", match[2])
    return _for_each(things, lambda item: [PathBan((glob,), acts)] if (glob := as_path(item, certain=True)) else [])


def _placed_bans(things: str, writing: bool) -> list[Ban]:
    """Bans on code "in Python files", "in `src/`" or "in commit messages"."""
    match = re.fullmatch(r"(.+?) (?:in|into|to|inside|under) (.+)", things, re.I)
    if not match:
        return []
    place = re.sub(r"^(?:the|any|our|your|all|a) ", "", show_spans(match[2]).lower())
    language = re.fullmatch(r"(\w+)(?: (?:code|files?))?", place)
    globs = [as_path(f"in {item}", certain=True) or as_path(item) for item in split_list(match[2])]
    is_message = bool(re.fullmatch(_MESSAGES, place))
    product_only = bool(re.fullmatch(r"(?:production|application|library|non-test)(?: code| paths)?", place))
    if language and language[1] in LANGUAGES:
        files = LANGUAGES[language[1]]
    elif is_message or product_only or re.fullmatch(_ALL_CODE, place):
        files = (f"!{TESTS}",) if product_only else ()
    elif re.fullmatch(r"tests?(?: code| files)?", place):
        files = _TEST_FILES
    elif all(globs):
        files = tuple(glob for glob in globs if glob)
    else:
        return []

    def ban(item: str) -> list[Ban]:
        snippet = as_snippet(item, writing or is_message)
        if is_message and item.lower() in ("claude", "claude code", "anthropic"):
            return [MessageBan((rf"re:(?i)(^|\s)\[?{item}(\s|\]|$)",))]  # not CLAUDE.md
        if snippet and is_message:
            return [MessageBan((snippet.text,))]
        return [TextBan((snippet.text,), files, snippet.anywhere)] if snippet else []

    return _for_each(match[1], ban)


def _literal_ban(snippet: Snippet) -> Ban:
    if snippet.text in (CO_AUTHOR, GENERATED):
        return MessageBan((snippet.text,))
    return TextBan((snippet.text,), ("*",) if snippet.text in (EMOJI, "—") else (), snippet.anywhere)


def _for_purpose(pattern: CommandPattern, clause: str) -> tuple[str, ...]:
    """ "Not npm to install packages" leaves `npm test` alone."""
    purpose = match[0].lower() if (match := _PURPOSE.search(clause)) else ""
    if not pattern.is_whole_program or pattern.program not in _INSTALLING or re.search(r" (?:and|or) ", purpose):
        return (pattern.text,)
    if re.search(r"install|add", purpose):
        return _installs(pattern.program)
    words = ("test",) if "test" in purpose else ("run",) if "script" in purpose else ()
    return (" ".join((pattern.text, *words)),)


def _installs(program: str) -> tuple[str, ...]:
    return tuple(f"{program} {word}" for word in _INSTALLING.get(program, ()))


def _implied_bans(clause: str) -> list[Ban]:
    """Naming the project's package manager rules out installing its packages with another."""
    match = re.fullmatch(r"(?:only )?uses? (?:only )?(.+)", _PURPOSE.sub("", clause), re.I)
    chosen = as_command(show_spans(match[1])) if match else None
    if not chosen or not chosen.is_whole_program or re.search(r"\b(?:test|lint|format|script)", clause):
        return []
    rivals = tuple(command for rival in rivals_of(chosen.program) for command in _installs(rival))
    if not rivals or chosen.program == "conda":
        return []
    return [CommandBan(rivals, without=("--global",), allow=(chosen.text,))]
