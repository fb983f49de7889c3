"""Word a typed sentence as a line of a memory file."""

import re

from sayonce.model.suggestions import MAX_ENTRY_LENGTH
from sayonce.reading.offline.statements.english import word_in_english
from sayonce.reading.offline.statements.languages import word_in
from sayonce.reading.offline.statements.literals import LITERAL, Literals
from sayonce.text.language import language_of
from sayonce.text.prose import normalise

LONGEST_SENTENCE = 600
LOOK_BACK = 200
_BULLET = re.compile(r"^(?:[-*•+>]|#+|\(?\d{1,2}[.)]) ")
# A long line that ends without a mark, before one that starts in lower case, was wrapped and not finished.
_WRAPPED_AT = re.compile(r"(?<=[^\n]{59}[\w,]) *\r?\n *(?=[a-z])")
_REST_OF_SENTENCE = re.compile(r"[^\n]{1,160}?(?:[.!?](?=\s|$)|$)", re.MULTILINE)


def word_rule(text: str, start: int, end: int) -> str:
    """The sentence at that span of a turn as one imperative line, or "" where none can be made."""
    end = _end_of_wrapped(text, end)
    if not 0 < end - start <= LONGEST_SENTENCE:
        return ""
    literals = Literals()
    sentence = _BULLET.sub("", literals.hide(normalise(text[start:end])))
    language = language_of(re.sub(f"[{LITERAL}]", "", sentence))
    if language == "en":
        before = re.split(r"[.!?]\s|\n", normalise(text[max(0, start - LOOK_BACK) : start]).rstrip(" .!\n"))[-1]
        line = word_in_english(sentence, literals.hide(before), literals)
    else:
        line = word_in(language, sentence)
    line = literals.restore(line if language in ("zh", "ja") else _capitalised(line))
    return line if len(line) <= MAX_ENTRY_LENGTH else ""


def _end_of_wrapped(text: str, end: int) -> int:
    for _ in range(3):
        wrap = _WRAPPED_AT.match(text, end)
        rest = wrap and _REST_OF_SENTENCE.match(text, wrap.end())
        if not rest:
            break
        end = rest.end()
    return end


def _capitalised(line: str) -> str:
    """Names such as iOS keep their case."""
    first = line.partition(" ")[0]
    return line[:1].upper() + line[1:] if first[1:] == first[1:].lower() else line
