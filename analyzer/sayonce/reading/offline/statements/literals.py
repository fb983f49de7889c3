"""Put commands, paths and names in backticks. Only whole words are wrapped, so nothing is split."""

import re
from functools import cache

from sayonce.text.lexicon import groups

AS_TYPED = r"`+[^`]+`+|\"[^\"]+\"|(?<!\w)'[^'\s][^']*'(?!\w)|<!--.*?-->|https?://\S+"
_EXTENSIONS = (
    "md|mdc|mdx|txt|rst|json|jsonl|ya?ml|toml|ini|cfg|conf|lock|env|xml|csv|sql|sh|ps1|bat|py|pyi|ipynb|[cm]?[jt]sx?|go"
    "|mod|rs|rb|java|kt|swift|c|h|cpp|cs|php|html|s?css|vue|svelte|proto|tf|log|db"
)
_FOLDERS = "src|lib|apps?|docs?|tests?|specs?|db|bin|dist|scripts|packages|internal|cmd|pkg|config|origin|feature|feat"
_PATH = rf"[\w.*@~/-]+(?:/|\.(?:{_EXTENSIONS}))|(?:~|\.\.?|{_FOLDERS})?/[\w.*/-]*[\w*]|\.[a-zA-Z][\w./-]*\w"
_FLAG = r"--?[a-zA-Z][\w-]*(?:=[\w./-]*\w)?"
_NAME = r"[\w.]+\(\)|\w+_\w+|any(?= types?\b)"
_PRODUCT = r"(?i:node|next|nuxt|vue|react|three|d3|chart|express|nest)\.js|\.NET"
_START, _END = r"(?<![^\s(])", r"(?=[.,;:!?)]*(?:\s|$))"


def with_backticks(line: str) -> str:
    return _literal().sub(lambda match: match["kept"] or f"`{match[0]}`", line)


def without_literals(line: str) -> str:
    """The prose of the line, with a noun in the place of each literal."""
    return _literal().sub("X", line)


@cache
def _literal() -> re.Pattern[str]:
    commands = []
    for name, *subcommands in sorted(groups("commands"), key=lambda row: -len(row[0])):
        word = rf"(?: (?:{'|'.join(subcommands) or '(?!)'})(?![\w-]| (?:messages?|history|hooks?|names?)\b))"
        if not name.endswith("?"):
            commands.append(f"{name}{word}*")
        elif name in ("go?", "make?", "just?"):
            commands.append(f"(?:(?<=run )|(?<=use )|(?<=with )|(?<=via )|(?<=not )|(?<=by )){name[:-1]}{word}+")
        else:
            commands.append(rf"{name[:-1]}(?:{word}+|(?= --?[a-zA-Z]))")
    command = rf"(?:{'|'.join(commands)})(?: (?:{_FLAG}|{_PATH}|(?<=git add )\.))*"
    return re.compile(rf"(?P<kept>{AS_TYPED}|{_PRODUCT})|{_START}(?:{command}|{_FLAG}|{_PATH}|{_NAME}){_END}", re.ASCII)
