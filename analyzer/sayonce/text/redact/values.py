"""Judge a value by its looks. From the least telling to the most: literal, odd, strong, random."""

import re
from itertools import pairwise

from sayonce.text.regex import lazy_regex

REDACTED = "[redacted]"

_QUOTED = r"(?:(?!(?P=quote))(?:\\.|[^\n\\])){1,5000}+(?=(?P=quote))"
_CURLY_QUOTED = r"(?:(?<=[“„‘«「『])|(?<=«\s))[^\n“”’»」』]{1,100}?(?=\s?[“”’»」』])"
# It ends at a space, another script, the next field, or the punctuation that closes a sentence, string or call.
_END = r"\\n|[&;,]\w{1,30}=|</|\]\]>|[.,;:)\]}\"'`*\\]{1,9}(?![!-~¡-ÿ])|[\"'`][,:)>}]|[»«]"
_BARE = rf"(?:[!-~¡-ÿ](?<![\"'`])(?:(?!{_END})[!-~¡-ÿ]){{0,5000}}+)"
VALUE = (
    r"(?:(?P<quote>\\?[\"'`]|\*\*(?!\*))|[“„‘«「『]\s?|[\"'](?=[^\s\"']{6,200}+(?!\S)))?"
    rf"(?P<secret>(?(quote){_QUOTED}|(?:{_CURLY_QUOTED}|{_BARE})))"
)

# For each letter, those that often follow it in words.
_FOLLOWERS = (
    "a:bcdgiklmnprstuvxy b:aeiloruy c:acehiklortu d:adeiorsu e:abcdefglmnpqrstvwxy f:aefilortu g:aeghilnoru h:aeiort "
    "i:abcdefglmnoprstvxz j:esou k:eis l:adeilostuy m:abeimopu n:acdefgikostuv o:abcdfgiklmnoprstuvw p:aehiloprstu "
    "q:u r:acdegikmnorstuvy s:acehikopstuy t:acehioprstuy u:abcdeilmnprst v:aeio w:aehior x:eipt y:eops z:ae"
)
_LETTER_PAIRS = [entry[0] + letter for entry in _FOLLOWERS.split() for letter in entry[2:]]
_NATURAL_PAIRS = {tuple(spelled) for pair in _LETTER_PAIRS for spelled in (pair, pair.title(), pair.upper())}
_NATURAL_PAIRS |= {(first, second) for first in "0123456789" for second in "0123456789"}

_PLACEHOLDER = lazy_regex(
    r"""(?x) \W*$ | \[redacted | <[^>]*>?$ | \{[^}]*\}$ | \[[^\]]*\]$ | [\w-]*(?:\.\.\.|…)$
    | (?i:[\w.-]{0,8}your[-_ ]|[\w*]*redacted|[\w-]*x{3,}$|[\w-]*[-_]here$)
    | \$[{(] | \{\{ | \#\{ | %[s(] | %\w+%$ | [\"']\$ | [A-Z][A-Z\d]*(?:_[A-Z][A-Z\d]*)+(?:_\d)?$
    | \$(?:env:\w+ | \d | [A-Z_]+\d*[A-Z_]* | [a-z]{1,9} | [a-z]+(?:_[a-z]+)+ | [a-z]+(?:Pass|Token|Key)[A-Za-z]*)
        (?:$|[-.:/\[@])"""
)
_CODE = lazy_regex(
    r"""(?x) [(\[{<);] | --?[A-Za-z] | [&*!@][A-Za-z_]+$ | [A-Za-z_.:!?]+(?:\d{2,3}\w*)?[(\[<]
    | [&*!@]?[A-Za-z_$]\w*(?:(?:[?!]?\.|::|->)[A-Za-z_]\w*)+!?$(?:(?<!\d\d)|(?<=32|64|56))
    | (?:~|\.{0,2})/[\w.-]+(?:/|$) | (?:[a-z]+:)?//
    | [\w./@-]+\.[a-z]{1,5}(?:[:\#][L\d:-]+)?$ | (?:[a-z\d_.@-]+/)+[a-z\d_.-]*$"""
)
# Versions, amounts, tickets and the names of technologies.
_TECHNICAL = lazy_regex(
    r"""(?xi) v?\d+(?:[.:-]\d+)+\w{0,8}$ | \d+(?:[-+][a-z]+|[a-z]{1,5})$ | (?-i:[A-Z]+)-\d+$ | \#\d
    | .*(?:@[v^~]?\d+(?:\.[\w-]+)+|@\d\d?x?|\$\d)$
    | (?:argon|sha|md|pbkdf|aes|rsa|base|utf|o?auth|ed|ecdsa|secp|x|[her]s|u?int|float|bytes|varchar|https?|ipv|chacha
        |blake|bip|fido|e|i|k|s|ec|gpt|tls|pkcs|win(?:dows)?|iphone|ios|android|ubuntu|python|java|node|react
        |angular|next|postgres|mysql|sqlite|web|log|line|step|phase|issue)
        [-\#]?\d{1,3}(?:[a-z]{1,2}\d*|array|url)?(?:[-_/]\w+)*!?$"""
)
_SYMBOL = lazy_regex(r"[!@#$%^&*+=?~](?!$)|[@#$%^&]$")
_HEX = lazy_regex(r"(?:0x)?[\da-fA-F-]+")


def is_literal(value: str) -> bool:
    """Whether a value stands for itself: it is no variable or placeholder."""
    return not _PLACEHOLDER.match(value)


def is_code(value: str) -> bool:
    """Whether a value without quotes is an expression, a path or an address."""
    return bool(_CODE.match(value))


def is_odd(value: str) -> bool:
    """Whether a value is no word, number or known name: it mixes letters with digits or symbols."""
    if len(value) < 6 or " " in value or not any(map(str.isalpha, value)):
        return False
    mixed = any(map(str.isdigit, value)) or _SYMBOL.search(value) or (len(value) >= 12 and is_random(value))
    return bool(mixed) and is_literal(value) and not is_code(value) and not _TECHNICAL.match(value)


def is_strong(value: str) -> bool:
    """Whether a value is built as rules for passwords demand, and not as a name in code."""
    if len(value) < 8 or not any(map(str.isdigit, value)) or not is_odd(value) or re.search(r"[/=|\"`,{]", value):
        return False
    has_both_cases = value not in (value.lower(), value.upper())
    is_made_up = len(value) <= 24 and has_both_cases and (re.search(r"\d\d.?$", value) or is_random(value, 0.6))
    is_numbered_word = re.fullmatch(r"[a-z]{4,}\d{2,6}", value) and not is_hex(value)
    return bool(is_made_up or is_numbered_word or re.search(r"[!@#$%^&*]", value))


def is_hex(value: str) -> bool:
    return bool(_HEX.fullmatch(value))


def is_random(value: str, natural: float = 0.5) -> bool:
    """Whether few of its neighbouring characters would meet in a word or a number. In names three in four do."""
    pairs = [pair for pair in pairwise(value[:200]) if pair[0].isalnum() and pair[1].isalnum()]
    return len(set(value)) > 5 and sum(pair in _NATURAL_PAIRS for pair in pairs) < natural * len(pairs)


def is_key(value: str) -> bool:
    """Whether a value could be a machine's key, given that something names it as one."""
    if len(value) < (12 if re.fullmatch(r"[^\W_]*\d[^\W_]*", value) else 16) or " " in value or not is_literal(value):
        return False
    if is_hex(value):
        return len(set(value)) > 5 and not value.replace("-", "").isdigit()
    longest = max(re.split(r"[\W_]", value), key=len)
    if len(longest) >= 16 and (is_random(longest) or is_hex(longest)) and "://" not in value:
        return not re.search(r"\.[a-z]{1,5}$", value)
    return is_random(value) and not is_code(value)
