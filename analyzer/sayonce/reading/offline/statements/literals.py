"""Keep commands, paths and names out of the way of rewriting, and put them in backticks."""

import re
from functools import cache

from sayonce.reading.offline.statements.tone import without_decoration
from sayonce.text.lexicon import groups

# Each literal is stood in for by one Yi syllable: a letter to every pattern, without case, and in no word list.
LITERAL = "\ua000-\ua48c"
# Names of memory files get stand-ins from the end of that range.
MEMORY_FILE = "\ua400-\ua48c"
_FIRST, _FIRST_MEMORY_FILE, _LAST = 0xA000, 0xA400, 0xA48C
_NAMES_MEMORY_FILE = re.compile(r"`\S*(?:claude|agents|gemini|copilot-instructions)\.md`", re.IGNORECASE)

_EXTENSIONS = (
    "md|mdc|mdx|txt|rst|json|jsonl|ya?ml|toml|ini|cfg|conf|lock|env|xml|csv|sql|sh|ps1|bat|py|pyi|ipynb|[cm]?[jt]sx?|go"
    "|mod|rs|rb|java|kt|swift|c|h|cpp|cs|php|html|s?css|vue|svelte|proto|tf|log|db"
)
_FOLDERS = "src|lib|apps?|docs?|tests?|specs?|db|bin|dist|scripts|packages|internal|cmd|pkg|config|origin|feature|feat"
_PART = r"[\w.*@#<>{}-]"
_PATH = (
    rf"(?:~|\.\.?|[A-Z]:)?[/\\]{_PART}+(?:[/\\]{_PART}*)*|{_PART}+(?:/{_PART}+)*(?:/(?![\w])|\.(?:{_EXTENSIONS})\b)"
    rf"|(?:{_FOLDERS})(?:/{_PART}+)+|\.[a-zA-Z]{_PART}+(?:/{_PART}*)*"
)
_FLAG = r"--?[a-zA-Z][\w-]*(?:=[\w./-]+)?"
_START = r"(?<![\w/\\.@*~<>{}#$-])"
_AS_TYPED = re.compile(
    rf"`+[^`]+`+|@?https?://[^\s)]*[^\s).,!?]|\"[^\"]{{1,80}}\"|(?<!\w)'[^' ][^']{{0,40}}'(?!\w)|[{LITERAL}]"
)
_IDENTIFIER = (
    r"[\w./]+\((?!e?s\))[\w, ]{0,30}\)|(?:\w+\.)*\$?[A-Za-z]\w*_\w+|__\w+|[a-z]{2,}(?:\.[a-z]{2,})+(?![\w/])"
    r"|[a-z]{2,}[A-Z][a-z]{2,}\w*|any(?= types?\b)|[\w-]*\w-\*|<\w+/?>"
)
# "a/b" is a path after "in", and a choice elsewhere.
_FOLDER = r"(?:(?<= in )|(?<= into )|(?<= under )|(?<= inside )|(?<= to ))[a-z][\w-]+(?:/[a-z][\w-]+)+(?![\w./])"
_CODE = re.compile(
    rf"{_START}(?:@[\w./~-]+|{_FLAG}|/[\w-]+:[\w-]+|(?:{_PATH})(?![\w/(])|{_IDENTIFIER})|{_FOLDER}", re.ASCII
)
_PRODUCT = re.compile(r"(?i:node|next|nuxt|vue|react|three|d3|chart|express|nest)\.js|\.NET|w/o?|camelCase")
_ARGUMENT = rf"(?: (?:{_FLAG}|&&|\.(?= )|(?:{_PATH})(?![\w/])))"


@cache
def _command() -> re.Pattern[str]:
    forms = []
    for name, *subcommands in sorted(groups("commands"), key=lambda row: -len(row[0])):
        word = rf"(?: (?:{'|'.join(subcommands) or '(?!)'})(?![\w-]| (?:messages?|history|hooks?|names?)\b))"
        if not name.endswith("?"):
            forms.append(f"{name}{word}*")
        elif name in ("go?", "make?", "just?"):
            forms.append(f"(?:(?<=run )|(?<=use )|(?<=with )|(?<=via )|(?<=not )|(?<=by )){name[:-1]}{word}+")
        else:
            forms.append(rf"{name[:-1]}(?:{word}+|(?= --?[a-zA-Z]))")
    return re.compile(rf"{_START}(?:{'|'.join(forms)})(?![\w/'-]|\.\w){_ARGUMENT}*(?:(?<=git add) \.)?", re.ASCII)


class Literals:
    """The literals of one sentence."""

    def __init__(self) -> None:
        self._kept: dict[int, str] = {}

    def hide(self, typed: str) -> str:
        """One tidy line, with a stand-in for each literal."""
        line = " ".join("".join(c if c.isprintable() else " " for c in typed).split())
        line = _AS_TYPED.sub(lambda match: self._keep(match[0].removeprefix("@")), line).replace("`", "")
        return _CODE.sub(self._keep_as_code, _command().sub(self._keep_as_code, without_decoration(line)))

    def restore(self, line: str) -> str:
        return line.translate(self._kept)

    def _keep_as_code(self, match: re.Match[str]) -> str:
        code = match[0] if match[0].endswith(" .") else match[0].rstrip(".")
        if _PRODUCT.fullmatch(code) or not code.strip("@"):
            return match[0]
        return self._keep(f"`{code}`") + match[0][len(code) :]

    def _keep(self, literal: str) -> str:
        stand_in = _FIRST_MEMORY_FILE + len(self._kept)
        if stand_in > _LAST or not _NAMES_MEMORY_FILE.fullmatch(literal):
            stand_in = _FIRST + len(self._kept)
        self._kept[stand_in] = self.restore(literal)
        return chr(stand_in)
