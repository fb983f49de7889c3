"""Tell a person's own prose from the code, quotes and program output pasted into it."""

import re
from functools import lru_cache

from sayonce.text.regex import lazy_regex

Span = tuple[int, int]

_PLAIN = {"‘": "'", "’": "'", "ʼ": "'", "´": "'", "“": '"', "”": '"', "\xa0": " ", "\r": "\n"}
_LONGEST_TYPED_LINE = 4000
_LONGEST_SENTENCE = 600

_PASTE_TAG = lazy_regex(r'<(/?)pasted_content( id="[^"<>\n]{0,80}")?>')
_FENCE = lazy_regex(r"```|^[ \t]{0,8}~~~", re.MULTILINE)
_LINE = lazy_regex(r"[^\n]+")
_OUTPUT_LINE = lazy_regex(
    r"""[ \t]{0,40}(?:
        >(?!=) | \$[ ] | [➜│┃║┌└├╭╰⎿⏺●✓✔✗✘×⚠|] | @@\ | \+\+\+\ | ---\ [ab/] | diff\ --git | //\ | /\* | \#include | \#!
      | \[?\d{4}[-/]\d\d[-/]\d\d[T\ ]\d\d: | \[?\d\d:\d\d:\d\d | \d{1,5}\ {0,3}[|│→]
      | at\ [\w$.<>\[\]\ ]{1,120}\ ?[(/] | File\ "[^"]{1,300}",\ line | Traceback\ \( | Caused\ by: | -->[ ]
      | (?:error|warning|note|help|hint|fatal|panic)(?:\[\w{1,12}\])?:\ | npm\ (?:ERR!|WARN|warn|error)
      | [\w./\\@-]{1,200}\.\w{1,6}[:(]\d{1,6}[:,]\d | PS\ [A-Z]:\\ | [\w.-]{1,40}@[\w.-]{1,40}[:\ ][^\ ]{0,80}\ ?[$%\#]
      | \[(?i:info|warn|warning|error|debug|trace|log)\] | (?:INFO|WARN|DEBUG|TRACE|FAIL|FAILED|PASS)\b
      | test\ \S{1,200}\ \.\.\.[ ]
      | "[\w-]{1,60}":\ | </?[a-zA-Z][\w-]{0,30}(?:>\s*$|\ [\w-]{1,30}=) | (?:def|func|fn|class)\ \w{1,80}[(:]
    )""",
    re.VERBOSE,
)
_ERROR_WITHIN_LINE = lazy_regex(r"\b(?:ERROR|FATAL|WARNING|Error|[A-Z][A-Za-z]{1,40}(?:Error|Exception|Warning)): ")
_CODE_ENDINGS = ("{", "}", "};", ");", "},", "],", "=>", "):{")
_SYMBOL = lazy_regex(r"[{}\[\]<>=;|\\$#^~─━═]")
_INLINE_CODE = lazy_regex(r"`([^`\n]{1,400})`")
_QUOTATION = lazy_regex(r'(?<!\w)"([^"\n]{1,600})"')
# One class of characters in front lets the engine pass over all others at speed.
_BOUNDARY = lazy_regex(r"[.!?…。！？\n](?:(?<=\n)|(?<=[。！？])[。！？]*|(?<![.!?…]{2})[.!?…]*+[\"')]{0,2}(?=\s|$))")
_NO_BOUNDARY = ("e.g.", "i.e.", " vs.", " eg.", " ie.", " ex.", " cf.", " z.b.")
_BULLET = lazy_regex(r"\s*(?:(?:[-*•+]|#{1,6}|\(?\d{1,2}[.)])\s+)?")
_LETTER = lazy_regex(r"[^\W_]")


def normalise(text: str) -> str:
    """Plain quotes, spaces and line ends, at the same offsets."""
    for fancy, plain in _PLAIN.items():  # many times quicker than `translate`
        text = text.replace(fancy, plain)
    return text


@lru_cache(maxsize=512)
def own_words(text: str) -> str:
    """The normalised text with pastes, code blocks, block quotes and program output turned into spaces."""
    return _LINE.sub(_without_output, _without_fences(_without_pastes(normalise(text))))


@lru_cache(maxsize=512)
def mask(text: str) -> str:
    """`own_words`, with the inside of inline code and long quotations turned into x's, so that no cue fires there."""
    words = own_words(text)
    if "`" in words:
        words = _INLINE_CODE.sub(lambda code: f"`{'x' * len(code[1])}`", words)
    if '"' in words:
        words = _QUOTATION.sub(_hide_long_quotation, words)
    return words


def sentences(text: str) -> list[Span]:
    """The sentences and list items of the person's own prose, without their bullets."""
    return list(_sentences(text))


@lru_cache(maxsize=512)
def _sentences(text: str) -> list[Span]:
    masked = mask(text)
    spans: list[Span] = []
    start = 0
    for boundary in _BOUNDARY.finditer(masked):
        if boundary[0] == "." and _continues(masked, start, boundary.end()):
            continue
        _add_sentence(spans, masked, start, boundary.end())
        start = boundary.end()
    _add_sentence(spans, masked, start, len(masked))
    return spans


def _continues(text: str, start: int, end: int) -> bool:
    """Whether the full stop before `end` belongs to an abbreviation or a list number."""
    if text[max(start, end - 5) : end].lower().endswith(_NO_BOUNDARY):
        return True
    return end - start < 8 and text[start : end - 1].strip().isdigit() and end < len(text)


def _add_sentence(spans: list[Span], text: str, start: int, end: int) -> None:
    bullet = _BULLET.match(text, start, end)
    start = bullet.end() if bullet else start
    end = start + len(text[start:end].rstrip())
    while end - start > _LONGEST_SENTENCE:
        cut = text.rfind(" ", start + _LONGEST_SENTENCE // 2, start + _LONGEST_SENTENCE)
        cut = cut if cut > 0 else start + _LONGEST_SENTENCE
        if _LETTER.search(text, start, cut):
            spans.append((start, cut))
        start = cut + (text[cut] == " ")
    if _LETTER.search(text, start, end):
        spans.append((start, end))


def _without_pastes(text: str) -> str:
    """Claude Code fences a paste, with one id in both tags. Capping a long turn can take either tag away."""
    pieces, position = [], 0
    tags = _PASTE_TAG.finditer(text)
    for tag in tags:
        if not tag[2]:
            continue  # the person is writing about the tag
        closings = (later for later in tags if later[1] and later[2] in (tag[2], None))
        closing = tag if tag[1] else next(closings, None)
        start, end = position if tag[1] else tag.start(), closing.end() if closing else len(text)
        pieces += [text[position:start], _LINE.sub(_blank, text[start:end])]
        position = end
    return "".join(pieces) + text[position:]


def _without_fences(text: str) -> str:
    if "```" not in text and "~~~" not in text:
        return text
    pieces, position = [], 0
    fences = _FENCE.finditer(text)
    for opening in fences:
        closing = next(fences, None)
        end = closing.end() if closing else len(text)
        pieces += [text[position : opening.start()], _LINE.sub(_blank, text[opening.start() : end])]
        position = end
    return "".join(pieces) + text[position:]


def _blank(line: re.Match[str]) -> str:
    return " " * len(line[0])


def _without_output(match: re.Match[str]) -> str:
    line = match[0]
    if _OUTPUT_LINE.match(line):
        return _blank(match)
    error = _ERROR_WITHIN_LINE.search(line, 0, _LONGEST_TYPED_LINE) if ": " in line else None
    # Words typed ahead of a one-line paste are kept.
    typed = line[: error.start()] if error else line[:300] if len(line) > _LONGEST_TYPED_LINE else line
    return _blank(match) if _is_code(typed) else typed.ljust(len(line))


def _is_code(line: str) -> bool:
    bare = (_INLINE_CODE.sub("x", line) if "`" in line else line).strip()
    symbols = len(_SYMBOL.findall(bare))
    if not symbols:
        return False
    words = sum(word.isalpha() for word in bare.split())
    if words >= 6 and words >= symbols:
        return False
    indented = line.startswith(("    ", "\t")) and not bare.startswith(("- ", "* "))
    return indented or bare.endswith(_CODE_ENDINGS) or (symbols >= 4 and symbols > words and symbols * 12 > len(bare))


def _hide_long_quotation(quotation: re.Match[str]) -> str:
    is_whole_turn = len(quotation[0]) >= len(quotation.string.strip()) - 1
    if quotation[1].count(" ") < 4 or is_whole_turn:
        return quotation[0]
    return f'"{"x" * len(quotation[1])}"'
