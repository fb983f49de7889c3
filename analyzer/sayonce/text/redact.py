"""Hide secrets. This is a best effort: a secret with no telling prefix, name or shape gets through."""

import re
from collections.abc import Callable
from functools import cache
from itertools import pairwise

REDACTED = "[redacted]"

# Each prefix of a well-known kind of key, with the fewest characters that follow it.
_PREFIXES = {
    **dict.fromkeys(("sk-", "sk_", "gsk_", "xai-", "pplx-", "hf_", "r8_", "nvapi-", "tvly-", "csk-"), 20),
    **dict.fromkeys(("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "glrt-", "gldt-"), 16),
    **dict.fromkeys(("sk-ant-", "sk-proj-", "sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_"), 10),
    **dict.fromkeys(("xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xoxe-", "xapp-"), 10),
    **dict.fromkeys(("AIza", "GOCSPX-", "ya29.", "SG.", "hvs.", "ATATT", "AGE-SECRET-KEY-"), 20),
    **dict.fromkeys(("npm_", "pypi-", "dckr_pat_", "dop_v1_", "shpat_", "shpss_", "sbp_", "sb_secret_"), 20),
    **dict.fromkeys(("lin_api_", "ntn_", "figd_", "sntrys_", "sntryu_", "glsa_", "tskey-", "lsv2_", "PMAK-"), 20),
    **dict.fromkeys(("AKIA", "ASIA"), 16),
}
_NAMES = ("key", "token", "secret", "pass", "pwd", "credential", "auth")
_SECRET_NAME = r"(?:key|token|secret|password|passwd|passphrase|pass|pwd|credentials?|auth)"
_CODE = re.compile(
    r"[$<{(\[%*/~&]|\.+/|\.\.\.|\w+://|.*[(\[]|[A-Z]+(?:_[A-Z0-9]+)+$|[A-Za-z_]\w*(?:\??\.[A-Za-z_]\w*)+!?$"
)
_PASSWORD_NAME = re.compile(r"(?i)passw|passphrase|pwd|secret|_pass$")
_RUN = re.compile(r"[A-Za-z0-9]{12,}")


def redact(text: str) -> str:
    """Replace each secret with `[redacted]`, and keep the words around it."""
    lowered = text.lower()
    for hints, pattern, is_secret in _rules():
        if any(hint in lowered for hint in hints):
            text = _hide(text, pattern, is_secret)
    return text


def _hide(text: str, pattern: re.Pattern[str], is_secret: Callable[[re.Match[str]], object]) -> str:
    kept, at = [], 0
    for match in pattern.finditer(text):
        if match.start("secret") >= at and is_secret(match):
            kept += [text[at : match.start("secret")], REDACTED]
            at = match.end("secret")
    return "".join(kept) + text[at:]


def _looks_random(value: str) -> bool:
    mixed_case = sum(a.islower() != b.islower() for a, b in pairwise(value[:60])) > len(value[:60]) / 3
    return any(map(str.isdigit, value)) or mixed_case


def _is_prefixed_key(match: re.Match[str]) -> bool:
    key = match["secret"]
    telling = key.startswith(("sk-ant-", "sk-proj-", "sk_live_", "sk_test_", "xox", "gh", "github_pat_", "glpat-"))
    return telling or any(_looks_random(run) or len(run) >= 16 for run in _RUN.findall(key))


def _is_assigned_secret(match: re.Match[str]) -> bool:
    value = match["secret"]
    if _CODE.match(value):
        return False
    name = match.string[max(0, match.start() - 16) : match.end("name")]
    if _PASSWORD_NAME.search(name[-10:]):
        literal = match["quote"] or (match["link"] == "=" and (match["name"].isupper() or len(value) >= 12))
        return len(value) >= 6 and bool(literal or _looks_random(value) or re.search(r"[!@#%^*]", value[:-1]))
    if re.search(r"(?i)(?:api|access|auth|private|secret)[_ -]?(?:key|token)$|_TOKEN$", name):
        return (len(value) >= 8 and _looks_random(value)) or (len(value) >= 20 and bool(_RUN.search(value)))
    return len(value) >= 16 and any(any(map(str.isdigit, run)) for run in _RUN.findall(value))


def _is_literal(match: re.Match[str]) -> bool:
    return not match["secret"].startswith(("$", "<", "{", "[", "%s"))


@cache
def _rules() -> list[tuple[tuple[str, ...], re.Pattern[str], Callable[[re.Match[str]], object]]]:
    """Each kind of secret: lower-case hints that are cheap to look for, its pattern, and a last check."""
    prefixed = "|".join(rf"{re.escape(prefix)}(?=[\w.-]{{{length}}})" for prefix, length in _PREFIXES.items())
    rules: list[tuple[tuple[str, ...], str, Callable[[re.Match[str]], object]]] = [
        (
            ("private key",),
            r"(?P<secret>-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----"
            r"(?:(?:[^-]|-(?!----))*+-----END [A-Z ]{1,50}-----|(?:(?:\s|\\n)*+[\w+/=]{16,})*))",
            bool,
        ),
        (("eyj",), r"(?<![\w-])(?P<secret>eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]*)", bool),
        (("",), rf"(?<![A-Za-z0-9])(?P<secret>(?:{prefixed})[\w-]+(?:\.[\w-]{{16,}})*)", _is_prefixed_key),
        (("://",), r"://[^\s:/@]{0,100}:(?P<secret>[^\s/]{1,200})@", _is_literal),
        (("://",), r"://(?P<secret>[\w-]{20,200})@", bool),
        (("hooks",), r"(?:hooks\.slack\.com/services|/api/webhooks)/(?P<secret>[\w/-]{20,})", bool),
        (
            ("bearer ", "authorization"),
            r"(?i)(?:bearer|authorization[\"']?[:=] ?[\"']?(?:basic|token)) +(?P<secret>[\w.~+/=-]{11,}[\w=])",
            lambda match: not _CODE.match(match["secret"]) and (_looks_random(match["secret"]) or len(match[0]) > 30),
        ),
        (("curl",), r"\s(?:-u|--user) [\"']?[\w.@-]{1,100}:(?P<secret>[^\s\"']{4,})", _is_literal),
        (
            _NAMES,
            rf"(?i)(?P<name>{_SECRET_NAME})(?:_base|_?id)?\\?[\"'`]?(?P<link> ?(?::=|=>|[:=]) {{0,3}}| is:? | )"
            r"(?=(?P<quote>\\?[\"'`])?(?P<secret>[^\s\"'`,;&\\]{5,1000}[^\s\"'`,;&\\.)}]))",
            _is_assigned_secret,
        ),
    ]
    return [(hints, re.compile(pattern), check) for hints, pattern, check in rules]
