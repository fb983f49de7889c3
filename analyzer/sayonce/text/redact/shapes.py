"""Secrets that their own shape gives away."""

import re
import string
from collections.abc import Iterator

from sayonce.text.redact.search import Rule, Span, line_before, secret_if
from sayonce.text.redact.values import is_hex, is_random, is_strong
from sayonce.text.regex import lazy_regex

# Most keys are found as random runs. These can be too short or too regular for that.
_PREFIXED = lazy_regex(
    r"""(?x)(?<![A-Za-z\d])(?:
      (?:sk-ant-|sk-proj-|[sr]k_live_|[sr]k_test_|whsec_|xox[a-z]-|xapp-)[\w-]{10,}
    | (?:gh[pousr]_|github_pat_|gl(?:pat|rt|dt)-|AIza|GOCSPX-|ya29\.|ATATT|AGE-SECRET-KEY-|dckr_pat_
        |sb_secret_)[\w-]{16,}
    | (?:AKIA|ASIA|LTAI|AKID)(?=[A-Za-z]*\d|[A-Z]{16}\b)[A-Za-z\d]{16,}
    | (?:sk[-_](?:[a-z\d]{1,6}[-_]){0,2}|key-|dapi|do[opr]_v1_|shp[a-z]{2}_|sbp_|sntry[su]_|lsv2_[a-z]{2}_|PMAK-|pul-
        |xkeysib-|rubygems_|pat-[a-z]{2}\d-|fc-|SK)(?=[a-f]*\d)[\da-f]{8}[\da-f-]{12,}[\w-]*
    | sk-(?=[A-Za-z]*\d)[A-Za-z\d]{16,} | [\da-f]{32}-us\d+
    | (?=[A-Z-]*\d)(?:[A-Z\d]{5}-){4}[A-Z\d]{5}
    | eyJ[\w-]{8,}+\.[\w-]{2,}+\.[\w-]*
    )(?:\.[\w-]{16,})*""",
    re.ASCII,
)
_RUN_BYTES = bytes(ord("x" if bytes([byte]).isalnum() or byte in b"_-+/." else " ") for byte in range(256))
_SHORTEST_RUN = b"x" * 15
_UNTELLING = (string.ascii_lowercase + "_-./").encode()
_PART = lazy_regex(r"[\w+/-]{16,}=*", re.ASCII)
_ID = lazy_regex(
    r"""(?x) (?:srv)?(?:toolu|tooluse|msg|call|req|resp|rs|fc|run|asst|thread|chatcmpl|file|ses|session|prt|evt|user|org
        |cus|sub|price|prod|pi|pm|ch|in|acct|prj|proj|dpl|team|wrun|task|pk|sha\d+|[A-Z]{1,5}(?=_kw))[-_](?!.*secret)
    | (?:\w+[-_])?0[\dA-HJKMNP-TV-Z]{25}$ | c[a-z\d]{24}$ | Qm\w{44}$ | (?:baf|k51|12D3Koo)\w+$ | AAAA[BCE]"""
)
_NAMED_AS_ID = lazy_regex(
    r"(?:(?i:\b(?:id|uid|sha\d*|hash|digest|checksum|integrity|etag|commit|h1|base64|list)|[_-]id)|Id|ID)"
    r"s?(?: is)?\W{1,6}$"
)
# Forty digits are a commit's hash. Within a path, or before a file's name, any number is an id or a checksum.
_HEX_KEY = lazy_regex(
    r"(?<![\w/\\.@#-])(?:[a-z]{2,8}[-_]){0,2}+(?:0x)?+(?=\d*[a-fA-F])(?![\da-fA-F]{40}\b)(?P<digits>[\da-fA-F]{32,}+)"
    r"(?![\w/-]|\.[a-z\d]{1,15}\b| [ *][\w./])",
    re.ASCII,
)
_NAMED_AS_DIGEST = lazy_regex(
    r"(?:(?i:(?<![a-z])(?:u?u?ids?|sha-?\d*|md5|rev|tx|trace|span|image|container)(?![a-z])|hash|sum\b|digest|etag"
    r"|commit|revision|fingerprint|transaction)|Id|ID)\w{0,4}(?:[^\w,.;]++[^\W_]++){0,2}[^a-zA-Z\d,.;]*+(?:0x)?$"
)
_PATH = lazy_regex(r"[_-]|(?:^|/)[a-z]{3,}/.*/")
_BOT_NUMBER = lazy_regex(r"(?<!\d)\d{6,12}:$")
_WORD = lazy_regex(r"(?<![^\s\"'`(=:\x80-\U0010ffff])[A-Za-z\d!@#$%^&*_?-]{8,64}+(?![.:]?[\w/=+({\[\\])", re.ASCII)
_CARD = lazy_regex(
    r"(?<![\w./-])(?:4\d|5[1-5]|2[2-7]|3[04-8]|6[0245])\d\d([ \xa0-]?)"
    r"(?:\d{4}\1\d{4}\1\d{4}(?:\1\d{3})??|\d{6}\1\d{4,5})"
    r"(?![\w-]|\.\d)",
    re.ASCII,
)
_KINDS = bytes(ord("0" if bytes([byte]).isdigit() else "!" if byte in b"!@#$^&" else " ") for byte in range(256))
_LETTERS = string.ascii_letters.encode()
RULES = (
    Rule(
        ["-----begin"],
        r"(?P<secret>-----BEGIN [A-Z\d ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----"
        r"(?:(?:[^-]|-(?!----))*+-----END [A-Z\d ]{1,50}-----|(?:(?:\s|\\n)*+[\w+/=]{16,})*))",
        secret_if(bool),
    ),
    # Earlier versions hid a password only up to one of these signs.
    Rule(["[redacted]"], r"(?P<secret>\[redacted\][&;,](?=[A-Za-z]*\d)[\w!@#$%^&]++(?!=))", secret_if(bool)),
)


def find(text: str) -> list[Span]:
    """The secrets that have no fixed opening. Quick looks at the kinds of character rule most text out."""
    plain = text.encode("ascii", "replace")  # one byte for each character
    spans: list[Span] = []
    runs, end = plain.translate(_RUN_BYTES) + b" ", 0
    while (start := runs.find(_SHORTEST_RUN, end)) >= 0:
        end = runs.index(b" ", start)
        if len(plain[start:end].translate(None, _UNTELLING)) >= 5:
            spans += (match.span() for match in _PREFIXED.finditer(text, start, end))
            spans += _random_keys(text, start, end)
            spans += (match.span() for match in _HEX_KEY.finditer(text, start, end + 3) if _is_hex_key(match))
    kinds = plain.translate(_KINDS, _LETTERS)
    if kinds.find(b"0!") >= 0 or kinds.find(b"!0") >= 0:
        spans += (match.span() for match in _WORD.finditer(text) if _is_password(match[0]))
    if kinds.find(b"0000 0000") >= 0 or kinds.find(b"0" * 14) >= 0:
        spans += (match.span() for match in _CARD.finditer(text) if _passes_luhn(match[0]))
    return spans


def _random_keys(text: str, start: int, end: int) -> Iterator[Span]:
    for match in _PART.finditer(text, start, end + 2):
        place, part = match.start(), match[0].rstrip("=")
        if text[place - 1 : place] not in (":", "\\") and not _is_random_key(part):
            continue
        before = line_before(text, place, 20)
        if before.endswith("\\") and part[0] in "nt":
            place, part = place + 1, part[1:]
        if (bot := _BOT_NUMBER.search(before)) and len(token := part.partition("/")[0]) >= 30 and not is_hex(token):
            yield place - len(bot[0]), place + len(token)
        elif _is_random_key(part) and not _ID.match(part) and not _NAMED_AS_ID.search(before):
            is_path = "/" in part and (before.endswith((".", ":", "~")) and not before[-2:-1].isspace())
            if not is_path and not re.match(r"\.[a-z]{1,5}\b", text[match.end() : match.end() + 7]):
                yield place, match.end() if re.match(r"(?!\w)", text[match.end() :][:1]) else place + len(part)


def _is_hex_key(match: re.Match[str]) -> bool:
    before = line_before(match.string, match.start("digits"), 40)
    return len(set(match["digits"])) > 9 and not _ID.match(match[0]) and not _NAMED_AS_DIGEST.search(before)


def _is_random_key(part: str) -> bool:
    if "/" in part:  # base64, unless it is a path
        return len(part) >= 30 and not _PATH.search(part) and _is_mixed(part)
    if len(part) < 20:
        return part.isalnum() and not part.isalpha() and _is_mixed(part)
    pieces = re.split(r"[_+-]", part)
    longest = max(pieces, key=len)
    if len(longest) >= 20 and not is_hex(longest):
        return is_random(longest, 0.55 if sum(map(str.isdigit, longest)) > 3 else 0.5)
    return _is_mixed(part) and not any(len(piece) >= 7 and is_hex(piece) for piece in pieces)


def _is_mixed(part: str) -> bool:
    return min(sum(map(str.isupper, part)), sum(map(str.islower, part))) > len(part) / 7 and is_random(part, 0.45)


def _is_password(word: str) -> bool:
    """Whether a word has both cases, a digit and a symbol."""
    word = word.strip("*")
    has_symbol = re.search(r".(?:[!@$^&]|#(?!\d+$))", word)  # `Shop#12` is an issue
    return bool(has_symbol) and word not in (word.lower(), word.upper()) and is_strong(word)


def _passes_luhn(number: str) -> bool:
    digits = [int(digit) for digit in reversed(number) if digit.isdigit()]
    return (sum(digits[::2]) + sum(sum(divmod(2 * digit, 10)) for digit in digits[1::2])) % 10 == 0
