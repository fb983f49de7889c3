"""Read the things that a rule names: commands, paths and pieces of code, in backticks or not."""

import re
from typing import NamedTuple

from sayonce.checks.commands import CommandPattern, parse_pattern
from sayonce.checks.literals import ANY_TYPE, EMOJI
from sayonce.checks.vocabulary import ALSO_ENGLISH, BANNED_KEYWORDS, KEYWORDS, PROGRAMS, SUBCOMMANDS


class Snippet(NamedTuple):
    text: str
    anywhere: bool = False  # in comments and strings too


# Inside a code span these stand for the characters at which prose is split, so that a span stays one word.
_PROSE_MARKS = " ,;:()!?.-/'*"
_HIDE = {ord(mark): 0xE000 + index for index, mark in enumerate(_PROSE_MARKS)}
_SHOW = {hidden: mark for mark, hidden in _HIDE.items()}
_EDGE = "_"  # a word character, so that no word inside a span has a boundary before it
SPAN = r"`[^`]+`"

_LIST_SEPARATOR = re.compile(r",? (?:or|nor|and|and/or|&) |, | / |(?<=`)/(?=`)")
_FILLER_BEFORE = re.compile(
    r"(?:(?:the|a|an|any|all|raw|plain|bare|direct|generated|auto-generated|vendored|contents of"
    r"|(?:files?|anything|code|content)(?: (?:in|under|inside|within|from))?|in|into|to|under|inside) )*",
    re.I,
)
_FILLER_AFTER = re.compile(
    r"(?: (?:commands?|cli|tool|flags?|options?|files?|statements?|calls?|comments?|keyword|function|directives?"
    r"|lines?|tags?|assertions?|casts?|attributes?|macros?|trailers?|footers?|lockfile|scripts?))*$",
    re.I,
)
_FOLDER = re.compile(r"(.+) (?:folders?|director(?:y|ies)|dirs?)", re.I)
_EXTENSIONS = (
    "md mdx txt json jsonc ya?ml toml lock lockb ini cfg conf env xml html css scss sql csv db sqlite pem key log "
    "js jsx mjs ts tsx py go rs rb java kt swift c h cpp cs sh sum mod proto snap pbxproj tf tfstate ipynb gradle "
    "prisma graphql"
)
_FILE_NAME = re.compile(rf"[\w*.-]*\.(?:{'|'.join(_EXTENSIONS.split())})|\.[a-z][\w.*-]*|\*[\w.*-]+")
_BARE_FILES = frozenset({"Makefile", "Dockerfile", "LICENSE", "Gemfile", "Procfile", "node_modules"})
_PATH_LIKE = re.compile(r"[\w.*?~@/-]+")
_CALL = re.compile(r"([\w.:!]+)\((?:\.\.\.|…)?\)")
_STAND_IN = re.compile(r"\((?:value|condition|expr|x|foo)\)|\b(?:func|foo)\(")  # an example, not the text itself
_OPEN_ENDED = re.compile(r"(.{3,}?[(\[<:])(?:\.\.\.|…|[A-Z]|str|int)[)\]>]+")  # `Optional[X]`, `#[allow(...)]`
CO_AUTHOR, GENERATED = "Co-Authored-By", "Generated with"
_NAMED_SNIPPETS = (
    (r"(?:`?any`? types?|`any`|types? `?any`?)", Snippet(ANY_TYPE)),
    (r"emojis?", Snippet(EMOJI)),
    (r"em[- ]?dash(?:es)?|`—`", Snippet("—", anywhere=True)),
    (r"(?:claude |ai )?`?co-?authored-by:?`?", Snippet(CO_AUTHOR, anywhere=True)),
    (r"(?:claude|ai|yourself)(?: as(?: a)? co-?author|(?: code)? attribution)|co-?authors?", Snippet(CO_AUTHOR)),
    (r"`?generated[- ]with(?: claude(?: code)?)?`?", Snippet(GENERATED)),
    (r"default exports?", Snippet("export default")),
    (r"trailing whitespace", Snippet(r"re:\S[ \t]+$", anywhere=True)),
    (r"inline styles?", Snippet("style={{")),
    (r"(?:wildcard|star) imports?", Snippet(r"re:^\s*from \S+ import \*")),
    (r"`?except:`?(?: clauses?| blocks?)?|bare `?except`?(?: clauses?| blocks?)?", Snippet("except:")),
    (r"class components?", Snippet(r"re:\bextends (React\.)?(Pure)?Component\b")),
)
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
    item = _FILLER_AFTER.sub("", _FILLER_BEFORE.sub("", item, count=1))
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
    pattern = None if "`" in text else parse_pattern(text)
    if pattern is None or not re.fullmatch(r"[\w./~+-]*", pattern.name):
        return None
    known = pattern.name.lower() in PROGRAMS or pattern.name.rpartition("/")[2] in PROGRAMS
    if quoted:
        is_script = pattern.name.endswith(".sh") or pattern.name.startswith("./")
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


def as_path(item: str, certain: bool = False) -> str | None:
    """`certain` says that the sentence is about files, so that a plain name in backticks may be a folder."""
    folder = _FOLDER.fullmatch(item)
    in_folder = re.search(r"\b(?:in|under|inside) ", item)
    text, quoted = _core(folder[1] if folder else item)
    if not _PATH_LIKE.fullmatch(text) or not re.search(r"\w", text) or text.startswith("-"):
        return None
    if folder and (quoted or item.lower().startswith("the ") or not text.isalpha()):
        return None if text.lower() in ("root", "project", "home", "current", "parent") else text.rstrip("/") + "/"
    if re.fullmatch(r"\.\w+", text) and item.endswith(" files") and text != ".env":
        return "*" + text
    if _FILE_NAME.fullmatch(text) or text in _BARE_FILES:
        return None if text == "console.log" else text
    if "/" in text:
        is_plain = re.fullmatch(r"\w+/\w+", text) and not (quoted or in_folder or text.startswith(("src/", "docs/")))
        return None if is_plain or text.startswith("origin/") else text
    return text + "/" if certain and quoted and in_folder and text not in KEYWORDS else None


def as_snippet(item: str, certain: bool = False) -> Snippet | None:
    """`certain` says that the sentence is about writing something, so that any span is the thing written."""
    text, quoted = _core(item)
    for wording, snippet in _NAMED_SNIPPETS:
        if any(re.fullmatch(wording, form, re.I) for form in (item, f"`{text}`" if quoted else text)):
            return snippet
    if text in BANNED_KEYWORDS and (quoted or text in ("var", "print", "eval", "debugger")):
        return Snippet(BANNED_KEYWORDS[text])
    if "`" in text or (not quoted and " " in text) or not text or text in KEYWORDS or re.search(r"(?i)case$", text):
        return None
    if _STAND_IN.search(text):
        return None
    if call := _CALL.fullmatch(text):
        return Snippet(call[1] + "(")
    if start := _OPEN_ENDED.fullmatch(text):
        return Snippet(start[1])
    if _COMMENT_WORDS.search(text) or _ADDRESS.search(text):
        return Snippet(text, anywhere=True)
    is_dotted = re.fullmatch(r"\w+(?:\.\w+)+\(?", text) and (quoted or text.startswith(("console.", "fmt.", "os.")))
    is_code = quoted and (certain or re.search(r"[a-z][A-Z]|[_!(){}:=*]|^as \w+$", text))
    if (is_dotted and as_path(item) is None) or (is_code and not is_dotted and as_path(item) is None):
        return Snippet(text, anywhere=True) if certain and re.fullmatch(r"[\w :/-]+", text) else Snippet(text)
    return None


def as_tool_name(item: str) -> str | None:
    """A plain name in backticks, which may be a program or a library."""
    text, quoted = _core(re.sub(r" (?:library|package|module)$", "", item))
    is_name = re.fullmatch(r"(?:@[a-z-]+/)?[a-z][a-z\d-]+", text) and text not in KEYWORDS and not text.endswith("case")
    return text if is_name and (quoted or item.endswith((" library", " package", " module"))) else None
