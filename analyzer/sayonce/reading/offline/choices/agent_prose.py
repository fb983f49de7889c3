"""The sentences and questions in the lines of an agent's message."""

import re

from sayonce.reading.offline.choices.lists import is_item
from sayonce.reading.offline.choices.questions import LONGEST_QUESTION
from sayonce.text.options import plain, specific_terms

OR = re.compile(r",? (?:or|ou|oder) |[,，]?(?:还是|還是|それとも)")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<! vs\.)[*\")]{0,3}\s+|(?<=[。！？])")
_QUOTED_QUESTION = re.compile(r'\w "[^"]{1,200}\?"?$')  # mentioned, and not put to the person
_FENCE = re.compile(r"[ \t]*`{3,}([^`]*)$")
_NUMBERING = re.compile(r"^(?:(?:(?:next|one|last|final|first|second) )?question[^:?]{0,20}: |\(?[1-9a-h]\) )", re.I)


def outside_code(lines: list[str]) -> list[str]:
    """Fences are paired from the end, since a stored message may start in the middle of a block."""
    prose: list[str] = []
    block: list[str] | None = None
    for line in reversed(lines):
        fence = _FENCE.match(line)
        if not fence:
            (prose if block is None else block).append(line)
        elif block is None and not fence[1].strip():
            block = []
        else:
            block = None
    return [*prose, *(block or ())][::-1]


def sentences_of(line: str) -> list[str]:
    return [part for part in map(str.strip, _SENTENCE_END.split(line)) if part] or [""]


def questions_in(lines: list[str]) -> list[str]:
    return [
        as_title(sentence, 2 * LONGEST_QUESTION)
        for line in lines
        if "?" in line or "？" in line
        for sentence in sentences_of(line)
        if sentence.rstrip('*")').endswith(("?", "？")) and not _QUOTED_QUESTION.search(sentence)
    ]


def closing_question(lines: list[str]) -> str:
    asked = questions_in([line for line in lines[-3:] if not is_item(line)])
    if len(asked) < 2:
        return "".join(asked)
    *_, earlier, last = asked
    if last.startswith(("Or ", "还是", "還是")):
        return f"{earlier[:-1]}, {last[0].lower()}{last[1:]}"
    return earlier if not specific_terms(last) or (OR.search(earlier) and not OR.search(last)) else last


def tells_topic(line: str) -> bool:
    return len(specific_terms(line)) > 2 and not line.startswith("|") and not is_item(line)


def as_title(sentence: str, limit: int) -> str:
    """Without its bullet, or the "Question 2:" before it."""
    return _NUMBERING.sub("", plain(sentence, limit).removeprefix("- ")).strip(":：- ")
