"""Find a piece of code in what an agent wrote, leaving out comments and strings that only speak of it."""

import re
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal

Form = Literal["code", "text", "import", "any type", "emoji"]

SCRIPT_FILES = ("*.js", "*.jsx", "*.mjs", "*.cjs", "*.ts", "*.tsx", "*.mts", "*.vue", "*.svelte", "*.astro")
LANGUAGES = {
    "python": ("*.py",),
    "typescript": ("*.ts", "*.tsx", "*.mts"),
    "javascript": SCRIPT_FILES,
    "go": ("*.go",),
    "rust": ("*.rs",),
    "java": ("*.java",),
    "ruby": ("*.rb",),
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


@dataclass(frozen=True)
class Snippet:
    text: str
    form: Form = "code"  # "code" counts outside comments and strings only, "text" anywhere

    @cached_property
    def usual_files(self) -> tuple[str, ...]:
        if self.form == "any type":
            return LANGUAGES["typescript"]
        return next((files for start, files in _HOME_LANGUAGE if re.match(start, self.text)), ())

    def line_in(self, written: str) -> str | None:
        """The first line of `written` that uses it."""
        if self.form not in ("any type", "emoji") and self.text.rpartition(" ")[2] not in written:
            return None  # far quicker than a pattern that opens with a look behind
        pattern = _pattern(self)
        match = pattern.search(written)
        if match and self.form in ("code", "any type"):
            match = pattern.search(_COMMENT_OR_STRING.sub(lambda found: " " * len(found[0]), written))
        if not match:
            return None
        start = max(written.rfind("\n", 0, match.start()) + 1, match.start() - 80)
        return written[start : match.end() + 120].partition("\n")[0].strip()


@lru_cache(maxsize=1024)
def is_code_file(path: str) -> bool:
    return not _NOT_CODE.search(path)


@lru_cache(maxsize=256)
def _pattern(snippet: Snippet) -> re.Pattern[str]:
    text = re.escape(snippet.text)
    if snippet.form == "import":
        quoted = rf"""(?:from |import |require\()["']{text}["'/]"""
        return re.compile(rf"^(?![ \t]*(?://|#|\*)).{{0,200}}?{quoted}|^[ \t]*(?:import|from) {text}\b(?! from)", re.M)
    if snippet.form in ("any type", "emoji"):
        return re.compile(_ANY_TYPE if snippet.form == "any type" else _EMOJI)
    # `print(` is not `printer.print(`, but `unwrap(` is always a method.
    apart = r"(?<![\w.])" if snippet.text in ("print(", "eval(", "exec(", "var") else r"(?<!\w)"
    before = apart if snippet.text[0].isalnum() else ""
    after = r"(?!\w)" if snippet.text[-1].isalnum() else ""
    return re.compile(before + text.replace(r"\ ", " ?" if "#" in snippet.text else " ") + after)
