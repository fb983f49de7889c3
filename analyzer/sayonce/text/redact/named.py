"""Secrets that a word beside them names, in code, settings or prose."""

import re
from collections.abc import Iterator

from sayonce.text.redact.search import Rule, Span, line_before
from sayonce.text.redact.values import VALUE, is_code, is_key, is_literal, is_odd, is_strong
from sayonce.text.redact.words import (
    IS,
    MENTION,
    NAME,
    OPENINGS,
    SMALL_WORDS,
    is_ordinary,
)
from sayonce.text.regex import lazy_regex

_GAP = r"[^\S\n]{0,40}"
# What leads from a name to its value: a sign, the end of a tag, or the next field of a record of a name and a value.
_SIGN = (
    rf"(?:\\?[\"'`]|\*\*)?\]?{_GAP}"
    rf"(?:: ?(?:str|string|String|&str) ?=|:=|:-(?=\w)|: [|>]-?\n|=>|[?!=]?==?|(?:\|\||\?\?)(?= ?[\"'])|"
    rf"[:：＝](?!:))(?:\*\*(?= ))?{_GAP}"
    r"|(?: [^<>\n]{1,60})?>\s{0,40}(?:<!\[CDATA\[)?(?=[^<\n]{1,300}\s{0,40}</)|</key>\s{0,40}<string>"
    r"|[\"']?,?\s{1,40}[\"']?value[\"']? ?[:=] ?|[\"']\)?(?:, ?|\)?\.(?:fill|type)\()(?=[\"'])|\((?=[\"'])"
)
_ASSIGNED = lazy_regex(rf"(?P<suffix>(?:[_-][A-Za-z\d]{{1,20}}|[A-Z\d][a-z]{{0,15}}){{0,3}}+)(?P<sign>{_SIGN})")
_BELOW = lazy_regex(r"[^\n]{0,40}\n\s{0,40}(?:```\w{0,10}\s{1,40}|[-*>] )?")
_VALUE = lazy_regex(VALUE)
_ENDS_CLAUSE = lazy_regex(r"[.!]?[^\S\n]*(?:\n|$|#|</|\\n|[\"'`])|[.,;] |[。，、]|です")
_ENDS_LINE = lazy_regex(r"[\"'`*]{0,2}[^\S\n]{0,40}(?:\n|$)")
_PHRASE = lazy_regex(r"(?:[a-z]{3,12} ){3,23}[a-z]{3,12}(?=\.? ?(?:\n|$)|[.,] )")
_SENTENCE = lazy_regex(r"(?:[^\n.。;]|[.;](?=\S)){0,100}\S{0,40}")
_WORD = lazy_regex(r"[\"'`“«「]?(?P<secret>[A-Za-z\d$@#!%][!#-&*+\--9<-Z^_a-z~À-ÿ]*[A-Za-z\d!@#$%^&À-ÿ])")
_PAIR = lazy_regex(
    r"(?<=[\w\"'`])(?: ?/ ?|:| \| | (?:and|und|et|y|e|p:) |@[\w.-]+,? )[\"'`]?"
    r"(?P<secret>[!#-&*+\-.\d?-Z^_a-z~]*[A-Za-z\d!@#$%^&])(?![\w/(])"
)
_LONG_WORD = lazy_regex(r"(?<![\w/.+-])[\w+-]{12,}+=*(?![/(]|\.\w)", re.ASCII)
# A flag, a variable that is set without a sign, or a line of `.netrc`.
_TAKES_A_VALUE = lazy_regex(r"(?:(?:^|[\s`])-[\w-]*|\b(?:ENV|setx|setenv|set -\w?x) \w*|\bmachine \S+ login \S+ )$")
_GIVING = lazy_regex(r"(?i)\b(?:use|with|and)(?: the)? $")
_SETTING = lazy_regex(r"(?i)\b(?:(?:re)?set|changed?|updated?) (?:\w+ ){0,2}$")
_NO_KEY = lazy_regex(r"(?i)commit|sha|hash|(?<![a-z])(?:uu)?ids?\b|session|digest|checksum|\|")
_HARMLESS_KEY = lazy_regex(
    r"(?i)(?:pub|public|publishable|primary|foreign|cache.{0,20}|idempotency|sort|partition|row)[ _-]?$"
)
_KEY_QUALIFIER = lazy_regex(r"(?i)(?:api|access|auth|private|secret|master|encryption|signing|license|app)[_ -]?$")


def _named_by(name: re.Match[str]) -> Iterator[Span]:
    chars, end = name.string, name.end()
    before = line_before(chars, name.start(), 60)
    kind = name.lastgroup
    if kind == "maybe" and re.search(r"(?:[A-Za-z]_|(?<!\w)-|--\w+-|[A-Z]{2})$", before):
        kind = "password"  # `DB_PASS`, `--pass`
    if kind == "key" and _HARMLESS_KEY.search(before):
        return
    assigned = _ASSIGNED.match(chars, end)
    if assigned and (value := _VALUE.match(chars, assigned.end())):
        if (
            kind == "password"
            and not assigned["suffix"]
            and name[0][-1] != "s"
            and (phrase := _phrase(chars, assigned.end()))
        ):
            yield phrase
        elif _is_assigned_secret(kind, assigned, value, before):
            yield value.span("secret")
            return
    if chars[end : end + 1].isascii() and re.match(r"[\w(]|[./-]\w", chars[end : end + 2]) and name[0].isascii():
        return  # part of a longer name
    sentence_end = (_SENTENCE.match(chars, end) or name).end()
    if kind in ("password", "maybe"):
        yield from _in_prose(name, sentence_end, before, sure=kind == "password")
    if kind in ("password", "login"):
        yield from (pair.span("secret") for pair in _PAIR.finditer(chars, end, sentence_end) if _is_paired(pair))
    if kind != "login" and name[0].lower() != "pin":
        yield from _key_in_prose(chars, end, sentence_end)
    if (below := _BELOW.match(chars, end)) and (value := _VALUE.match(chars, below.end())):
        is_secret = is_key(secret := value["secret"]) or (kind != "key" and is_strong(secret))
        is_heading = len(before) < 40 or below[0].partition("\n")[0].rstrip().endswith((":", "："))
        if is_secret and is_heading and "=" not in secret[:-2] and _ENDS_LINE.match(chars, value.end()):
            yield value.span("secret")


def _is_assigned_secret(kind: str | None, assigned: re.Match[str], value: re.Match[str], before: str) -> bool:
    secret, sign, suffix = value["secret"], assigned["sign"].strip(), assigned["suffix"]
    if kind == "login" or re.search(r"(?i)id$|name|file|path|url|ref$", suffix):
        return False
    if is_key(secret):
        return True
    is_variable = assigned["sign"] == "=" and assigned.string[assigned.start() - 1].isupper()  # as in a `.env` file
    if kind == "key":
        is_qualified = _KEY_QUALIFIER.search(before) or (is_variable and before.endswith("_"))
        is_plain = _KEY_QUALIFIER.search(before) and (is_variable or value["quote"]) and not suffix
        return len(secret) >= 8 and bool((is_qualified and is_odd(secret)) or (is_plain and _is_literal_text(secret)))
    if suffix or sign.endswith((",", "(")):
        return is_odd(secret)
    if secret.isdigit():
        return len(secret) >= (4 if kind == "password" else 6)
    if is_odd(secret) or kind == "maybe":
        return is_odd(secret)
    if is_variable and not re.match(r"[a-z_.]+[(\[]|process\.", secret):
        return _is_literal_text(secret)
    return _is_plain_password(value, anywhere=assigned["sign"] == "=")


def _is_literal_text(value: str) -> bool:
    """Whether a value that is surely text, and not code, is more than a label, a path or a placeholder."""
    is_label = MENTION.fullmatch(value.lower()) or (" " in value and (MENTION.search(value) or not value[0].isalnum()))
    is_switch = value.lower() in ("true", "false", "none", "null", "string", "required")
    return (
        len(value) >= 4 and is_literal(value) and not (is_label or is_switch or value.startswith(("/", "~/", ".", ")")))
    )


def _is_plain_password(value: re.Match[str], *, anywhere: bool = False) -> bool:
    """Whether a value that only words make up is the password itself, and not its type, its variable or a remark."""
    secret, after = value["secret"], value.string[value.end() : value.end() + 45]
    if not _is_literal_text(secret) or is_ordinary(secret) or not secret[0].isascii():
        return False
    if value.start() < value.start("secret"):  # quoted
        return True
    if is_code(secret) or MENTION.search(secret) or re.match(r"[,;] ?(?:\n|$|[)}])|\)| [=|}]", after):
        return False
    return anywhere or len(secret) >= 12 or bool(_ENDS_CLAUSE.match(after))


def _phrase(chars: str, start: int) -> Span | None:
    phrase = _PHRASE.match(chars, start)
    return phrase.span() if phrase and SMALL_WORDS.isdisjoint(phrase[0].split()) else None


def _in_prose(name: re.Match[str], end: int, before: str, *, sure: bool) -> Iterator[Span]:
    """The further a word stands from the name, the more it has to look like a password."""
    chars, start = name.string, name.end()
    gap = 2 if chars.startswith("` ", start) and "`-" in before else int(chars.startswith(" ", start))
    if (gap or not name[0].isascii()) and (value := _VALUE.match(chars, start + gap)):
        secret = value["secret"]
        is_flag = _TAKES_A_VALUE.search(before)
        is_given = value["quote"] in ("'", '"') or (len(secret) >= 12 and _GIVING.search(before))
        is_plain = (is_flag or is_given) and _is_plain_password(value, anywhere=True)
        if is_strong(secret) or (sure and (is_odd(secret) or is_plain or (secret.isdigit() and len(secret) >= 6))):
            yield value.span("secret")
    for link in IS.finditer(chars, start, end):
        if not (value := _VALUE.match(chars, link.end())):
            continue
        secret, is_near = value["secret"], link.start() - start <= 1
        is_told = link["is"] or (is_near and link[0] == "to " and _SETTING.search(before))
        if sure and link["is"] and "phrase" in name[0].lower() and (phrase := _phrase(chars, link.end())):
            yield phrase
        elif (
            is_strong(secret)
            or ((sure or is_near) and is_odd(secret))
            or (sure and secret.isdigit() and len(secret) >= (4 if is_near else 6))
            or (sure and (is_told or value["quote"] in ("'", '"')) and _is_told(value, is_near))
        ):
            yield value.span("secret")
    if sure:
        words = _WORD.finditer(chars, name.start() - len(before), end)
        yield from (word.span("secret") for word in words if is_strong(word["secret"]))


def _is_told(value: re.Match[str], is_near: bool) -> bool:
    """Whether the plain word in "the password is ..." is the password."""
    secret = value["secret"]
    if value["quote"] != "`" and value.start() < value.start("secret"):
        return _is_plain_password(value)
    return secret.isalpha() and len(secret) >= (7 if is_near else 12) and _is_plain_password(value)


def _is_paired(pair: re.Match[str]) -> bool:
    return is_strong(pair["secret"]) or (pair[0].startswith(" / ") and is_odd(pair["secret"]))


def _key_in_prose(chars: str, start: int, end: int) -> Iterator[Span]:
    for word in _LONG_WORD.finditer(chars, start, end + 100):
        between = chars[start : word.start()]
        if word.start() >= end or len(between) > 50 or _NO_KEY.search(between):
            return
        if (len(between) < 6 or IS.search(between[-8:])) and is_key(word[0]):
            yield word.span()


RULES = (Rule(OPENINGS, NAME, _named_by),)
