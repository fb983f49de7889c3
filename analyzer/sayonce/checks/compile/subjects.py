"""Read the things that a rule names: commands, paths and pieces of code, in backticks or not."""

import re

from sayonce.checks.bans import Ban, TextBan
from sayonce.checks.commands import CommandPattern, parse_pattern
from sayonce.checks.compile.english import ENGLISH, bans_in, cut, holds, look_up, whole
from sayonce.checks.literals import LANGUAGES
from sayonce.checks.vocabulary import ALSO_ENGLISH, BANNED_KEYWORDS, KEYWORDS, LIBRARIES, PROGRAMS, SUBCOMMANDS

# Inside a code span, letters of the Yi script stand for the marks at which prose is split, so that it stays one word.
_PROSE_MARKS = " ,;:()!?.-/'*_—–→[]"
_HIDE = {ord(mark): 0xA000 + index for index, mark in enumerate(_PROSE_MARKS)}
_SHOW = {hidden: mark for mark, hidden in _HIDE.items()}
_EDGE = "_"  # a word character, so that no word inside a span has a boundary before it
SPAN = r"`[^`]+`"

_LIST_SEPARATOR = re.compile(r",? (?:or|nor|and|and/or|&) |, | / |(?<=`)/(?=`)")
_FOLDER = re.compile(r"(.+) (?:folders?|director(?:y|ies)|dirs?)", re.I)
_EXTENSIONS = (
    "md mdx txt json jsonc ya?ml toml lock lockb ini cfg conf env xml html css scss sql csv db sqlite pem key log "
    "js jsx mjs ts tsx py go rs rb java kt swift c h cpp cs sh sum mod proto snap pbxproj tf tfstate ipynb gradle "
    "prisma graphql php dart vue svelte plist resolved po"
)
_FILE_NAME = re.compile(rf"[\w*.-]*\.(?:{'|'.join(_EXTENSIONS.split())})|\.[a-z][\w.*-]*|\*[\w.*-]+|[\w.-]+\.\*")
_BARE_FILES = frozenset({"Makefile", "Dockerfile", "LICENSE", "Gemfile", "Procfile", "node_modules"})
_PATH_LIKE = re.compile(r"[\w.*?~@/-]+")
_CALL = re.compile(r"([\w.:!]+)\((?:\.\.\.|…)?\)")
_STAND_IN = re.compile(r"\((?:value|type|condition|expr|x)\)|\b(?:func|foo|bar|some\w+|my[A-Z_]\w*)\b")  # an example
_OPEN_ENDED = re.compile(r"(.{3,}?[(\[<:])(?:\.\.\.|…|[A-Z]|str|int)[)\]>]+|(<[a-z]+) ?/?>")  # `Optional[X]`, `<img>`
_COMMENT_WORDS = re.compile(r"^(?:#|//|/\*|@ts-)|^(?:TODO|FIXME|XXX|HACK)\b|eslint-|noqa|nolint|type: ?ignore|['\"]")
_ADDRESS = re.compile(r"://|\.(?:com|org|net|io)$|^\d+(?:\.\d+){3}")


def hide_spans(text: str) -> str:
    """Make each code span a single word that no pattern for prose can match a part of."""
    return re.sub(
        SPAN, lambda span: f"`{_EDGE}{span[0][1:-1].strip().translate(_HIDE)}{_EDGE}`", _quotes_as_spans(text)
    )


def _quotes_as_spans(text: str) -> str:
    return re.sub(rf"""{SPAN}|(?<!\w)(["'])([^"'`]{{1,80}})\1(?!\w)""", lambda m: f"`{m[2]}`" if m[2] else m[0], text)


def show_spans(text: str) -> str:
    return re.sub(SPAN, lambda span: f"`{span[0][2:-2].translate(_SHOW)}`", text)


def split_list(phrase: str) -> list[str]:
    """The items of "a, b or c", with their spans restored."""
    items = [show_spans(item.strip()) for item in _LIST_SEPARATOR.split(phrase) if item.strip()]
    return [part for item in items for part in (item.split("/") if set(item.split("/")) <= PROGRAMS else [item])]


def _core(item: str) -> tuple[str, bool]:
    """The name itself, and whether it stood in backticks."""
    item = cut("(?: %after_a_name%)+$", cut("^(?:%before_a_name% )+", item))
    return (item[1:-1], True) if re.fullmatch(SPAN, item) else (item, False)


def as_command(item: str, certain: bool = False) -> CommandPattern | None:
    """`certain` says that the sentence is about running something, so that an unknown name is a program too."""
    if joined := re.fullmatch(r"(.+?) (?:with|on|to|in|for) (.+)", item):
        parts = [as_command(part, certain) for part in joined.groups()]
        named, flags = (
            [part for part in parts if part and part.name],
            [part for part in parts if part and not part.name],
        )
        if named and flags:
            return parse_pattern(f"{named[0].text} {flags[0].text}")
    text, quoted = _core(item)
    if quoted and re.match(r"(?:commit|push|pull|reset|rebase|merge|checkout|clean) -", text):
        text = f"git {text}"
    pattern = None if "`" in text or text.endswith(" --") else parse_pattern(text)
    if pattern is None or not re.fullmatch(r"[\w./~+-]*", pattern.name):
        return None
    known = pattern.name.lower() in PROGRAMS or pattern.name.rpartition("/")[2] in PROGRAMS
    if quoted:
        if any(set(word.split("/")) <= SUBCOMMANDS for word in (text, *(one for one in pattern.words if "/" in one))):
            return None  # `build` names no program, and `cargo build/test` is two commands
        is_script = bool(re.search(r"\.sh$|^\./.*[^/]$|(?:^|/)bin/.", pattern.name))
        lone_short_flag = not pattern.name and not pattern.assignments and not text.startswith("--")
        return (
            pattern
            if not lone_short_flag and (certain or known or is_script or pattern.flags or not pattern.name)
            else None
        )
    return _unquoted_command(text, pattern, known, certain)


def _unquoted_command(text: str, pattern: CommandPattern, known: bool, certain: bool) -> CommandPattern | None:
    name, *rest = text.split()
    if not pattern.name:
        return pattern if name.startswith("--") and not rest else None
    if not known and not (certain and (name.endswith(".sh") or name.startswith("./"))):
        return None
    if not rest and name.lower() in ALSO_ENGLISH and not certain:
        return None
    if all(word in SUBCOMMANDS or word in PROGRAMS or re.match(r"[-./]|\w+:\w", word) for word in rest):
        return parse_pattern(" ".join((name.lower() if known else name, *rest)))
    return None


def as_place(item: str) -> tuple[str, ...] | None:
    """The globs for "Python files", "tests" or "`src/`", which are none for all code. None if it is no place."""
    if language := whole("(%language%)(?: code| files?)?", item):
        return LANGUAGES[language[1].lower()]
    known = look_up("places", item)
    return known if known is not None else as_paths(f"in {item}", certain="." not in item) or None


def as_paths(item: str, certain: bool = False) -> tuple[str, ...]:
    """`certain` says that the sentence is about files, so that a plain name in backticks may be a folder."""
    glob = _as_glob(item, certain)
    return (glob,) if glob else look_up("files", cut("^(?:%before_a_name% )+", item)) or ()


def _as_glob(item: str, certain: bool) -> str | None:
    folder = _FOLDER.fullmatch(item)
    in_folder = re.search(r"\b(?:in|under|inside) ", item)
    text, quoted = _core(folder[1] if folder else item)
    if not _PATH_LIKE.fullmatch(text) or not re.search(r"\w", text) or text.startswith("-"):
        return None
    if folder and (quoted or item.lower().startswith("the ") or not text.isalpha()):
        return None if text.lower() in ("root", "project", "home", "current", "parent") else text.rstrip("/") + "/"
    if re.fullmatch(r"\.\w+", text) and item.endswith(" files") and text[1:] in _EXTENSIONS.split() and text != ".env":
        return "*" + text
    if _FILE_NAME.fullmatch(text) or text in _BARE_FILES:
        return None if text in ("console.log", "process.env", "import.meta.env") else text
    if "/" in text:
        is_plain = re.fullmatch(r"\w+/\w+", text) and not (quoted or in_folder or text.startswith(("src/", "docs/")))
        return None if is_plain or text.startswith("origin/") else text
    return text + "/" if certain and quoted and in_folder and text not in KEYWORDS else None


def as_thing(item: str) -> list[Ban]:
    """The bans for what has a name of its own in English, such as "default exports"."""
    text, quoted = _core(item)
    forms = (item, cut("(?: %after_a_name%)+$", item), f"`{text}`" if quoted else text)
    return next((bans_in(one) for one in ENGLISH["things"] if any(whole(one["name"], form) for form in forms)), [])


def as_code(item: str, certain: bool = False) -> list[Ban]:
    """`certain` says that the sentence is about writing something, so that any span is the thing written."""
    text, quoted = _core(item)
    if text in BANNED_KEYWORDS and (quoted or text in ("var", "print", "eval", "debugger", "unwrap")):
        return [TextBan((BANNED_KEYWORDS[text],))]
    if "`" in text or (not quoted and " " in text) or text.removesuffix("()") in KEYWORDS or _STAND_IN.search(text):
        return []
    if not holds("[a-z]{2}", text) or holds("case$", text) or re.fullmatch("[a-z]{,6}", text):
        return []
    if call := _CALL.fullmatch(text):
        return [TextBan((call[1] + "(",))]
    if attribute := re.fullmatch(r'([\w-]+=)"(?:\.\.\.|…)?"', text):
        return [TextBan((f'{attribute[1]}"',), anywhere=True)]
    if start := _OPEN_ENDED.fullmatch(text):
        return [TextBan((start[1] or start[2],))]
    if holds(r"\.\.\.|…|<\w+>$(?<!any>)", text):
        return []
    if _COMMENT_WORDS.search(text) or _ADDRESS.search(text):
        return [TextBan((text,), anywhere=True)]
    is_dotted = re.fullmatch(r"\w+(?:\.\w+)+\(?", text) and (quoted or text.startswith(("console.", "fmt.", "os.")))
    is_code = quoted and (certain or re.search(r"[a-z][A-Z]|[_!(){}:=*]|\.\w+\[|^(?:as|import|export) \w", text))
    if (is_dotted or is_code or re.fullmatch(r"[a-z]{3,}(?:[A-Z][a-z]+)+", text)) and not as_paths(item):
        return [TextBan((text,), anywhere=certain and bool(re.fullmatch(r"[\w :/-]+", text)))]
    return []


def as_tool_name(item: str) -> str | None:
    """A plain name in backticks, which may be a program or a library."""
    text, quoted = _core(re.sub(r" (?:library|package|module)$", "", item))
    if text.lower() in LIBRARIES and (quoted or text.lower() not in ALSO_ENGLISH):
        return text.lower()
    is_name = re.fullmatch(r"(?:@[a-z-]+/)?[a-z][a-z\d-]+", text) and not text.endswith("case")
    is_name = is_name and text not in KEYWORDS | SUBCOMMANDS
    return text if is_name and (quoted or item.endswith((" library", " package", " module"))) else None
