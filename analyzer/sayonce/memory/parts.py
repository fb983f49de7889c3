"""Take one part out of a memory file, or mend one line, and leave the rest as it reads now."""

import re
from collections.abc import Iterator

from sayonce.memory.outline import Outline, Part, outline_of
from sayonce.memory.sentences import CODE_SPAN, rule_spans_in, sentences_in
from sayonce.model.edits import Splice
from sayonce.text.redact import redact

_MARKER = re.compile(r"[\s>]*(?:(?:[-*+•]|\d{1,9}[.)])\s+)?(?:\[[ xX]\] +)?")
_FENCE = re.compile(r"[\s>]*(?:```|~~~)")
_TABLE_RULE = re.compile(r"[\s|:-]*-[\s|:-]*")
_JOINED = re.compile(r"(?:[\\({\[,|]|&&)\s*$")


def parts_in(text: str) -> Iterator[Part]:
    """A bullet comes before its sentences."""
    outline = outline_of(text)
    for passage in outline.passages:
        spans = [(0, len(passage.text))] * passage.bullet + list(sentences_in(passage.text))
        for first, last in dict.fromkeys(spans):
            line, start = passage.locate(first)
            yield Part(passage.text[first:last], line + 1, start, passage.locate(last - 1)[1] + 1)
    for number, words in enumerate(map(str.strip, outline.lines)):
        if words and not _FENCE.match(words) and (number in outline.code or words.startswith("|")):
            yield _line(outline, number)


def find_part(text: str, words: str, near: int) -> Part | None:
    """The rule, part or whole line with these words; of several, the one nearest a line."""
    outline = outline_of(text)
    rules = [Part(rule.text, rule.line, rule.start, rule.end) for rule in rule_spans_in(text)]
    lines = (_line(outline, number) for number, line in enumerate(outline.lines) if line.strip() == words)
    same = (part for part in (*rules, *parts_in(text), *lines) if part.words == words)
    return min(same, key=lambda part: abs(part.line - near), default=None)


def removal(text: str, part: Part) -> Splice | None:
    """None where something else hangs on the part, or it holds a secret, which the journal must not keep."""
    span = _sentence_span(text, part) or _line_span(text, part)
    if span is None:
        return None
    start, end = span
    removed, prose = text[start:end], CODE_SPAN.sub("", part.words)
    if redact(removed) != removed or "<!--" in removed or "-->" in removed:
        return None
    if part.line - 1 not in outline_of(text).code and (prose.count("**") % 2 or prose.rstrip("*_").endswith(":")):
        return None
    # The line above goes into the splice, so that the place can be found again after other edits.
    above = text[:start].rstrip()
    anchor = text[max(above.rfind("\n"), above.rfind("\r")) + 1 : start]
    anchor = anchor if redact(anchor) == anchor else ""
    return Splice(start - len(anchor), anchor + removed, anchor)


def restoration(text: str, splice: Splice) -> Splice | None:
    """Reverse a removal in a text that has changed since. None if the part is back, or its place has gone."""
    if splice.removed in text:
        return None
    if not splice.inserted:
        return None if splice.offset else splice.inverse
    places = (found.start() for found in re.finditer(rf"(?<![^\r\n]){re.escape(splice.inserted)}", text))
    start = min(places, key=lambda place: abs(place - splice.offset), default=None)
    return None if start is None else Splice(start, splice.inserted, splice.removed)


def _line(outline: Outline, number: int) -> Part:
    words = outline.lines[number].strip()
    start = outline.offsets[number] + outline.lines[number].index(words)
    return Part(words, number + 1, start, start + len(words))


def _sentence_span(text: str, part: Part) -> tuple[int, int] | None:
    """Where the part has neighbours in its paragraph or bullet: its own place, with the gap to one of them."""
    for passage in outline_of(text).passages:
        if passage.pieces[0].offset <= part.start <= passage.locate(len(passage.text) - 1)[1]:
            places = [passage.locate(number)[1] for number, letter in enumerate(passage.text) if letter != " "]
            before = [place for place in places if place < part.start]
            if after := [place for place in places if place >= part.end]:
                return part.start, after[0]
            if not _MARKER.fullmatch(text[passage.pieces[0].offset : part.start]):
                return before[-1] + 1, part.end
    return None


def _line_span(text: str, part: Part) -> tuple[int, int] | None:
    outline = outline_of(text)
    lines, offsets = [*outline.lines, ""], outline.offsets  # the last also stands before the first
    first = part.line - 1
    last = next(number for number in range(first, len(lines)) if offsets[number + 1] >= part.end)
    if not _MARKER.fullmatch(text[offsets[first] : part.start]) or text[part.end : offsets[last + 1]].strip():
        return None
    following = next((line for line in lines[last + 1 :] if line.strip(" \t\r\n>")), "")
    if _depth(following) > _depth(lines[first]) or (part.words[0] == "|" and _TABLE_RULE.fullmatch(following)):
        return None
    if first in outline.code:
        if _JOINED.search(lines[first]) or _JOINED.search(lines[first - 1]):
            return None
        if _FENCE.match(lines[first - 1]) and first - 1 not in outline.code and _FENCE.match(lines[last + 1]):
            first, last = first - 1, last + 1
    if first and not lines[first - 1].strip() and not lines[last + 1].strip():
        first -= 1
    # A list that starts at 2, for one, would run into the paragraph above it.
    before, after = (
        {one.words for one in parts_in(its)} for its in (text, text[: offsets[first]] + text[offsets[last + 1] :])
    )
    return (offsets[first], offsets[last + 1]) if after <= before else None


def _depth(line: str) -> int:
    """The column at which the words start, also in the drawing of a tree."""
    line = line.expandtabs(4)
    return len(line) - len(line.lstrip(" >│├└─"))
