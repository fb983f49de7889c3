"""Make text from logs safe to print."""

import re
import string

from sayonce.text.regex import lazy_regex

# Whole sequences: a colour or a cursor move, a title or a link, and the short ones such as a change of character set.
_ESCAPE_SEQUENCE = lazy_regex(
    r"(?:\x1b\[|\x9b)[0-?]*+[ -/]*+[@-~]|\x1b[\]PX^_][^\x07\x1b\x9c]*+(?:\x07|\x1b\\|\x9c)|\x1b[ -/]*+[0-~]"
)
# Control characters, the marks that reorder text, and tags and selectors, which can spell a hidden message.
_UNSAFE_CHARACTERS = "\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\U000e0000-\U000e0fff"
_BLANK_CHARACTERS = "\xad\u034f\u061c\u115f\u1160\u180e\u200b\u200e\u200f\u2060-\u206f\u3164\ufeff\uffa0\ufff9-\ufffb"
_PLAIN = string.printable.encode()
_UNSAFE = lazy_regex(f"[{_UNSAFE_CHARACTERS}\v\f]")
_INVISIBLE = lazy_regex(f"[{_UNSAFE_CHARACTERS}{_BLANK_CHARACTERS}]")
# Persian, Indic scripts and emoji need joiners, and one selector at a time. Plain letters need neither.
_JOINER = "[\u200c\u200d\ufe00-\ufe0f]"
_IDLE_JOINERS = lazy_regex(rf"(?s){_JOINER}(?:(?<![^\x00-\x7f].)(?!\u20e3)|(?<=[\ufe00-\ufe0f]{{2}})){_JOINER}*")


def visible(text: str) -> str:
    """The text without escape sequences and the characters that cannot be seen."""
    unusual = text.encode(errors="surrogatepass").translate(None, _PLAIN).decode(errors="surrogatepass")
    if not unusual or not (_INVISIBLE.search(unusual) or re.search(_JOINER, unusual)):  # far quicker than the passes
        return text
    return _IDLE_JOINERS.sub("", _INVISIBLE.sub("", _ESCAPE_SEQUENCE.sub("", text)))


def printable(text: str) -> str:
    """The text without escape sequences, and with a sign in the place of each character that is unsafe to print."""
    return _UNSAFE.sub("\ufffd", _ESCAPE_SEQUENCE.sub("", text).replace("\r\n", "\n").replace("\r", "\n"))


def one_line(text: str, limit: int = 200) -> str:
    """The text on one printable line of at most `limit` characters."""
    line = printable(" ".join(text[: limit * 20].split()))
    return line if len(line) <= limit else line[: limit - 1].rstrip() + "…"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
