"""The globs and patterns that a check may hold. RE2 matches them in linear time, so none can hang a hook."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from functools import lru_cache

REGEX = "re:"
TESTS = "<tests>"
HOME = r"(?:/(?:\w/)?(?:home|Users)/[^/]+|/root)"
_MAX_STEPS = 3000  # matching takes at worst this much work for each character
_AROUND_THE_PRODUCT = re.compile(
    r"(?:^|[/_.-])(?:tests?|specs?|conftest|stories|e2e|scripts?|examples?|bench\w*|debug\w*)(?:[/_.-]|$)"
)
_WILDCARD = re.compile(r"(\*\*/|\*|\?|\{[^{}]*\})")
Search = Callable[[bytes], int | None]


@lru_cache(maxsize=1024)
def regex(source: str) -> Search:
    """Raises ValueError for a pattern that RE2 does not take, or that is too large."""
    pattern = f"(?m){source}".encode(errors="replace")
    try:
        import re2
    except ModuleNotFoundError:  # it has no wheel for musl
        return _rust_regex(pattern.decode())

    options = re2.Options()
    options.log_errors, options.never_capture, options.max_mem = False, True, 1 << 20
    try:
        compiled = re2.compile(pattern, options)
    except re2.error as error:
        raise ValueError(f"is no RE2 pattern ({error.args[0].decode(errors='replace')})") from None
    if compiled.programsize > _MAX_STEPS:
        raise ValueError("is too large a pattern")
    return lambda text: match.start() if (match := compiled.search(text)) else None


def _rust_regex(pattern: str) -> Search:
    """Linear too, with nearly the same syntax. It tells no position, so that is the start of the match's last line."""
    from pydantic_core import SchemaError, SchemaValidator, core_schema

    try:
        matches = SchemaValidator(core_schema.str_schema(pattern=pattern, regex_engine="rust-regex")).isinstance_python
    except SchemaError as error:
        raise ValueError(f"is no RE2 pattern ({str(error).splitlines()[-1].strip()})") from None

    def find(text: bytes) -> int | None:
        if not matches(text):
            return None
        ends = [newline.start() for newline in re.finditer(b"\n", text)]
        line = bisect_left(ends, True, key=lambda end: matches(text[:end]))
        return ends[line - 1] + 1 if line else 0

    return find


def search(source: str, text: str) -> int | None:
    """Where in the text the pattern first matches."""
    encoded = text.encode(errors="replace")
    start = regex(source)(encoded)
    return None if start is None else len(encoded[:start].decode(errors="ignore"))


def selects(globs: Sequence[str], subject: str, fits: Callable[[str, str], bool]) -> bool:
    """Whether one of the globs fits and none that starts with `!` does. With only those, all else is selected."""
    wanted = [glob for glob in globs if not glob.startswith("!")]
    if any(fits(glob[1:], subject) for glob in globs if glob.startswith("!")):
        return False
    return not wanted or any(fits(glob, subject) for glob in wanted)


def fits_word(glob: str, word: str) -> bool:
    """For an argument or a branch, in which `*` stands for any text."""
    if glob.startswith(REGEX):
        return search(glob.removeprefix(REGEX), word) is not None
    if "*" not in glob:
        return glob == word
    return search(r"(?s)\A" + ".*".join(map(re.escape, glob.split("*"))) + r"\z", word) is not None


def is_inside(located: str) -> bool:
    return not f"{located}/".startswith(("/", "~", "$", "../"))


@lru_cache(maxsize=4096)
def covers(glob: str, located: str) -> bool:
    """Whether the path is the glob's file or lies in its folder. The glob fits at any depth unless it starts `./`."""
    if glob.startswith(("~/", "/")) and not is_inside(located):
        from_home = re.sub(rf"^(?:{HOME}|\$HOME|\$\{{HOME\}})(?=/)", "~", located)
        return search(path_regex(glob), from_home if glob[0] == "~" else located) is not None
    if not is_inside(located):
        return False
    if glob == ".":
        return located == "."
    if glob == TESTS:
        return bool(_AROUND_THE_PRODUCT.search(located))
    if glob.startswith(REGEX):
        return fits_word(glob, located)
    return fixed_part(glob) in located and search(path_regex(glob), "/" + located) is not None


def names_a_kind(globs: Sequence[str]) -> bool:
    """Whether the globs say which files they mean, and not only in which folders."""
    return any(glob[0] != "!" and (glob == "*" or "." in glob.rpartition("/")[2]) for glob in globs)


def path_regex(glob: str) -> str:
    body = re.sub(r"(?:/\*+)+$|/$", "", glob)
    start = r"\A" if glob.startswith(("./", "/", "~/")) else "/"
    body = body.removeprefix(".") if glob.startswith("./") else body.removeprefix("**/")
    return start + _translate(re.sub(r"\*\*+(?!/)", "*", body)) + r"(?:/|\z)"


def _translate(glob: str) -> str:
    wildcards = {"**/": "(?:[^/]+/)*", "*": "[^/]*", "?": "[^/]"}
    parts = []
    for index, part in enumerate(_WILDCARD.split(glob)):
        if index % 2 == 0:
            parts.append(re.escape(part))
        else:
            parts.append(wildcards.get(part) or f"(?:{'|'.join(map(_translate, part[1:-1].split(',')))})")
    return "".join(parts)


@lru_cache(maxsize=256)
def fixed_part(glob: str) -> str:
    """The longest piece of a name that every covered path holds."""
    if glob.startswith(REGEX) or glob == TESTS:
        return ""
    return max(re.split(r"[*?/]|\{[^{}]*\}", glob.removeprefix("./").removeprefix("~/")), key=len)
