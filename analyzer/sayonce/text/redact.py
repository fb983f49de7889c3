"""Hide secrets. This is a best effort: a secret with no telling prefix, name or shape gets through."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

REDACTED = "[redacted]"

# The prefixes of well-known kinds of key, with the fewest characters that follow.
_SURE_PREFIXES = {
    **dict.fromkeys(("sk-ant-", "sk-proj-", "sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_"), 10),
    **dict.fromkeys(("xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xoxe-", "xapp-"), 10),
    **dict.fromkeys(("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "glrt-", "gldt-"), 16),
    **dict.fromkeys(("AIza", "GOCSPX-", "ya29.", "ATATT", "AGE-SECRET-KEY-", "dckr_pat_", "sb_secret_"), 20),
}
# Ordinary names start this way too, so what follows has to look random.
_LIKELY_PREFIXES = {
    **dict.fromkeys(("sk-", "sk_", "gsk_", "xai-", "pplx-", "hf_", "r8_", "nvapi-", "tvly-", "csk-"), 16),
    **dict.fromkeys(("SG.", "hvs.", "npm_", "pypi-", "dop_v1_", "shpat_", "shpss_", "sbp_", "lin_api_"), 20),
    **dict.fromkeys(("ntn_", "figd_", "sntrys_", "sntryu_", "glsa_", "tskey-", "lsv2_", "PMAK-"), 20),
    **dict.fromkeys(("AKIA", "ASIA"), 16),
}
_WORDS_APART = bytes(byte if bytes([byte]).isalnum() else ord(" ") for byte in range(256))
_KEY_CHARACTERS = bytes(ord("x" if bytes([byte]).isalnum() or byte in b"_.-" else " ") for byte in range(256))
_SHORTEST_KEY = b"x" * min(len(prefix) + rest for prefix, rest in (_SURE_PREFIXES | _LIKELY_PREFIXES).items())
_VALUE = r"[^\s\"'`,;&\\]"
_REST_OF_VALUE = re.compile(rf"(?:{_VALUE}*[^\s\"'`,;&\\.)}}])?")
_CODE = re.compile(
    r"[$<{(\[%*/~&]|\.+/|\.\.\.|\w+://|[\w.]+[(\[<]|[A-Z]+(?:_[A-Z0-9]+)+$|[A-Za-z_]\w*(?:\??\.[A-Za-z_]\w*)+!?$"
)
_PASSWORD_NAME = re.compile(r"(?i)(?:password|passwd|passphrase|pwd|secret|_pass)$")
_KEY_NAME = re.compile(r"(?i)(?:api|access|auth|private|secret)[_ -]?(?:key|token)$|_token$")
_ENCODED = re.compile(r"(?=.*[A-Z])[\w/+=.]{20,}")
_EMAIL = re.compile(r"(?<![\w.+-])(?!git@)[\w.+-]++@(?:[\w-]++\.)+[A-Za-z]{2,}")
_RUN = re.compile(r"[A-Za-z0-9]{12,}")


class _Rule(NamedTuple):
    openings: tuple[bytes, ...]  # in lower case: the pattern is tried only where one of them stands
    pattern: re.Pattern[str]
    is_secret: Callable[[re.Match[str]], object] = bool


def redact(text: str) -> str:
    """Replace each secret with `[redacted]`, and keep the words around it."""
    if len(text) < 10:
        return text
    plain = text.encode("ascii", "replace")  # one byte for each character, and far quicker to search
    spans = list(_secrets(text, _prefix_rule()[1], _prefix_places(plain)))
    lowered = plain.lower()
    for opening, rule in _rules():
        if lowered.find(opening) >= 0:
            spans += _secrets(text, rule, _places(lowered, opening))
    kept, at = [], 0
    for start, end in sorted(spans):
        if start >= at:
            kept += [text[at:start], REDACTED]
        at = max(at, end)
    return "".join(kept) + text[at:]


def holds_secret(text: str) -> bool:
    """Whether the text has a secret, or the mark that one left."""
    return REDACTED in redact(text)


def mask_emails(text: str) -> str:
    """Replace each e-mail address with `[email]`."""
    return _EMAIL.sub("[email]", text) if "@" in text else text


def _prefix_places(plain: bytes) -> Iterator[int]:
    """Where a word starts like a key. Only the few runs of characters that are long enough for one are searched."""
    runs, end = plain.translate(_KEY_CHARACTERS) + b" ", 0
    while (start := runs.find(_SHORTEST_KEY, end)) >= 0:
        end = runs.index(b" ", start)
        for prefix in _prefix_rule()[0].finditer(b" " + plain[start:end].translate(_WORDS_APART)):
            yield start + prefix.start()


def _places(text: bytes, opening: bytes) -> Iterator[int]:
    place = -1
    while (place := text.find(opening, place + 1)) >= 0:
        yield place


def _secrets(text: str, rule: _Rule, places: Iterable[int]) -> Iterator[tuple[int, int]]:
    reached = 0
    for place in places:
        if place >= reached and (match := rule.pattern.match(text, place)):
            reached = match.end()
            if rule.is_secret(match):
                start, end = match.span("secret")
                # An assignment's value is only looked at, and only its start.
                rest = _REST_OF_VALUE.match(text, end) if reached < end else None
                reached = rest.end() if rest else end
                yield start, reached


def _looks_random(value: str) -> bool:
    start = value[:60]
    return any(map(str.isdigit, start)) or sum(a.islower() != b.islower() for a, b in pairwise(start)) > len(start) / 3


def _is_prefixed_key(match: re.Match[str]) -> bool:
    key = match["secret"]
    if key.startswith(tuple(_SURE_PREFIXES)):
        return True
    return any(len(run) >= 16 or _looks_random(run) for run in _RUN.findall(key)) or sum(map(str.isdigit, key)) >= 8


def _is_assigned_secret(match: re.Match[str]) -> bool:
    value, link = match["secret"], match["link"].strip()
    name = match.string[max(0, match.start() - 10) : match.end("name")]
    if _CODE.match(value) and not (link and _ENCODED.fullmatch(value) and sum(map(str.isdigit, value)) > 4):
        return False
    if _PASSWORD_NAME.search(name):
        spelled_out = link and (match["quote"] or (link == "=" and (match["name"].isupper() or len(value) >= 12)))
        return len(value) >= 6 and bool(spelled_out or _is_odd(value, strictly=not link))
    if _KEY_NAME.search(name):
        return (len(value) >= 8 and _is_odd(value, strictly=not link)) or (link == "=" and len(value) >= 20)
    runs = [run for run in _RUN.findall(value) if _looks_random(run) and not run.isalpha()]
    return len(value) >= 16 and bool(runs) and (bool(link) or value.isalnum())


def _is_odd(value: str, *, strictly: bool) -> bool:
    """Whether a value is no ordinary word. Where only a space follows the name, that takes letters and digits."""
    if strictly:
        return len(value) >= 7 and any(map(str.isdigit, value)) and any(map(str.isalpha, value))
    return _looks_random(value) or any(mark in value[:-1] for mark in "!@#%^*")


def _is_literal(match: re.Match[str]) -> bool:
    return not match["secret"].startswith(("$", "<", "{", "[", "%s"))


def _is_bearer_token(match: re.Match[str]) -> bool:
    token = match["secret"]
    return not re.fullmatch(r"[A-Z]+(?:_[A-Z]+)+", token) and (_looks_random(token) or len(token) >= 24)


@cache
def _prefix_rule() -> tuple[re.Pattern[bytes], _Rule]:
    prefixes = _SURE_PREFIXES | _LIKELY_PREFIXES
    words = sorted({prefix.encode().translate(_WORDS_APART)[:4] for prefix in prefixes})
    initials = bytes({word[0] for word in words})
    finder = re.compile(b" (?=[%s])(?=%s)" % (initials, b"|".join(words)))
    known = "|".join(rf"{re.escape(prefix)}(?=[\w.-]{{{length}}})" for prefix, length in prefixes.items())
    pattern = re.compile(rf"(?P<secret>(?:{known})[\w-]+(?:\.[\w-]{{16,}})*)", re.ASCII)
    return finder, _Rule((), pattern, _is_prefixed_key)


@cache
def _rules() -> list[tuple[bytes, _Rule]]:
    private_key = (
        r"(?P<secret>-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----"
        r"(?:(?:[^-]|-(?!----))*+-----END [A-Z ]{1,50}-----|(?:(?:\s|\\n)*+[\w+/=]{16,})*))"
    )
    assignment = (
        r"(?i)(?P<name>key|token|secret|pass(?:word|wd|phrase)?|pwd|credentials?|auth)(?:_base|_?id)?\\?[\"'`]?"
        r"(?P<link>[ \t]{0,40}(?::=|=>|[:=])[ \t]{0,40}| is:? | )"
        rf"(?=(?P<quote>\\?[\"'`])?(?P<secret>{_VALUE}{{5,100}}[^\s\"'`,;&\\.)}}]))"
    )
    bearer = r"(?i)(?:bearer|authorization[\"']?[:=] ?[\"']?(?:basic|token)) +(?P<secret>[\w.~+/=-]{11,}[\w=])"
    rules = (
        _Rule((b"-----begin",), re.compile(private_key)),
        _Rule((b"eyj",), re.compile(r"(?<![\w-])(?P<secret>eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*)")),
        _Rule(
            (b"://",), re.compile(r"://(?:[^\s:/@]{0,100}:|(?=[\w-]{20,200}@))(?P<secret>[^\s/]{1,200})@"), _is_literal
        ),
        _Rule((b"hooks",), re.compile(r"hooks(?:\.slack\.com/services|/\d{10,30})/(?P<secret>[\w/-]{20,})")),
        _Rule((b"bearer ", b"authorization"), re.compile(bearer), _is_bearer_token),
        _Rule((b"curl ",), re.compile(r".{0,300}? (?:-u|--user) [\"']?[\w.@-]+:(?P<secret>[^\s\"']{4,})"), _is_literal),
        _Rule(
            (b"key", b"token", b"secret", b"pass", b"pwd", b"credential", b"auth"),
            re.compile(assignment),
            _is_assigned_secret,
        ),
    )
    return [(opening, rule) for rule in rules for opening in rule.openings]
