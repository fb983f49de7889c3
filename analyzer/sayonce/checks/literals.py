"""Find a piece of code in what an agent wrote, leaving out comments and strings that only speak of it."""

import re
from functools import lru_cache

from sayonce.checks.patterns import REGEX, search

EMOJI, ANY_TYPE, IMPORT = "<emoji>", "<any type>", "<import "
CONVENTIONAL = "<conventional prefix>"
SCRIPT_FILES = ("*.js", "*.jsx", "*.mjs", "*.cjs", "*.ts", "*.tsx", "*.mts", "*.vue", "*.svelte", "*.astro")
LANGUAGES = {
    "python": ("*.py",),
    "typescript": ("*.ts", "*.tsx", "*.mts"),
    "javascript": SCRIPT_FILES,
    "go": ("*.go",),
    "rust": ("*.rs",),
    "java": ("*.java",),
    "ruby": ("*.rb",),
    "php": ("*.php",),
    "swift": ("*.swift",),
    "kotlin": ("*.kt",),
    "dart": ("*.dart",),
    "css": ("*.css", "*.scss"),
    "markdown": ("*.md",),
}
# Code that belongs to one language: in another it is a quotation, and writing another is no occasion to use it.
_HOME_LANGUAGE = (
    (r"console\.|debugger$|var$|@ts-|.*eslint-|as any$|require\(", SCRIPT_FILES),
    (r"print\(|# ?type:|# ?noqa|os\.path|breakpoint\(|pdb\.", LANGUAGES["python"]),
    (r"fmt\.|interface\{|.*nolint", LANGUAGES["go"]),
    (r"\.?unwrap\(|\w+!", LANGUAGES["rust"]),
)
_NOT_CODE = re.compile(r"\.(?:mdx?|mdc|txt|rst|adoc|jsonl?|ya?ml|toml|lock|log|csv|patch|diff)$|(?:^|/)\.?[^./]+$")
_COMMENT_OR_STRING = re.compile(
    r'"""[\s\S]*?(?:"""|\Z)|/\*[\s\S]*?(?:\*/|\Z)|`[^`]*`'
    r"""|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|//.*|(?<!\S)#(?![\w\[]).*|(?m:^[ \t]*\* .*)"""
)
_ANY_TYPE = r"(?::|\bas|[<|]|=>)[ \t]*any\b(?![ \t]*[\w(.])|, any>|\bany\[\]"
_EMOJI = "[\U0001f300-\U0001faff\u2705\u274c\u2728\u2b50\u26a1]|[\u2600-\u27bf]\ufe0f"
NAMED = {
    ANY_TYPE: _ANY_TYPE,
    EMOJI: _EMOJI,
    CONVENTIONAL: r"\A(?:[a-z][a-z\d]*(?:\([^()\n]*\))?!?: |Merge |Revert |fixup! |squash! )",
}


@lru_cache(maxsize=256)
def usual_files(wanted: str) -> tuple[str, ...]:
    if wanted == ANY_TYPE:
        return LANGUAGES["typescript"]
    return next((files for start, files in _HOME_LANGUAGE if re.match(start, wanted)), ())


def needle_of(wanted: str) -> str:
    """Text without which it cannot be found."""
    if wanted in (EMOJI, CONVENTIONAL) or wanted.startswith(REGEX):
        return ""
    return "any" if wanted == ANY_TYPE else (_module(wanted) or wanted).rpartition(" ")[2]


def line_with(wanted: str, written: str, *, anywhere: bool) -> str | None:
    """The first line of `written` that uses it: outside comments and strings, unless `anywhere`."""
    if needle_of(wanted) not in written:
        return None  # far quicker than a pattern that opens with a look behind
    found = _find(wanted, written)
    if found is not None and not (anywhere or wanted == EMOJI or _module(wanted)):
        found = _find(wanted, _COMMENT_OR_STRING.sub(lambda match: " " * len(match[0]), written))
    if found is None:
        return None
    start = max(written.rfind("\n", 0, found) + 1, found - 80)
    return written[start : found + 160].partition("\n")[0].strip() or wanted


def _find(wanted: str, written: str) -> int | None:
    if wanted.startswith(REGEX):
        return search(wanted.removeprefix(REGEX), written)
    return match.start() if (match := _pattern(wanted).search(written)) else None


def _module(wanted: str) -> str:
    return wanted[len(IMPORT) : -1] if wanted.startswith(IMPORT) and wanted.endswith(">") else ""


@lru_cache(maxsize=1024)
def is_code_file(path: str) -> bool:
    return not _NOT_CODE.search(path)


@lru_cache(maxsize=256)
def _pattern(wanted: str) -> re.Pattern[str]:
    if module := re.escape(_module(wanted)):
        quoted = rf"""(?:from |import |require\()["']{module}["'/]"""
        bare = rf"^[ \t]*(?:import|from|use) {module}\b(?! from|-)"
        return re.compile(rf"^(?![ \t]*(?://|#|\*)).{{0,200}}?{quoted}|{bare}", re.M)
    if wanted in NAMED:
        return re.compile(NAMED[wanted])
    # `print(` is not `printer.print(`, but `unwrap(` is always a method.
    apart = r"(?<![\w.])" if wanted in ("print(", "eval(", "exec(", "fetch(", "require(", "var") else r"(?<!\w)"
    before = apart if wanted[0].isalnum() else ""
    after = r"(?!\w)" if wanted[-1].isalnum() else ""
    return re.compile(before + re.escape(wanted).replace(r"\#\ ", r"\# ?").replace(r":\ ", ": ?") + after)
