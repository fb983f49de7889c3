"""Find the prose, bullets and markers of a Markdown file, with their exact places in its text."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

BEGIN, END = "<!-- sayonce:begin -->", "<!-- sayonce:end -->"
BOM = "\ufeff"

_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_FENCE = re.compile(r"[\s>]*(?:(?:[-*+]|\d{1,9}[.)])\s+)?(`{3,}+(?!.*`)|~{3,})")
_FRONT_MATTER_KEY = re.compile(r"[\w-]+\s*:")


@dataclass(frozen=True, slots=True)
class Piece:
    """The words on one line of a passage."""

    line: int  # from 0
    offset: int  # in the file's text
    position: int  # in the passage's text


@dataclass(frozen=True, slots=True)
class Passage:
    """A paragraph or a bullet, unwrapped into one line."""

    text: str
    pieces: tuple[Piece, ...]
    bullet: bool
    lead_in: str  # the parent bullet, paragraph or heading that a bullet stands under
    headings: tuple[str, ...] = ()  # those above it, outermost first, without the file's title

    def locate(self, position: int) -> tuple[int, int]:
        """The line and the offset in the file of a position in `text`."""
        piece = self.pieces[bisect_right(self.pieces, position, key=lambda piece: piece.position) - 1]
        return piece.line, piece.offset + position - piece.position


@dataclass(frozen=True, slots=True)
class Part:
    """A bullet, a sentence, a row of a table or a line of code."""

    words: str  # as written, unwrapped
    line: int  # from 1
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Heading:
    level: int
    text: str
    line: int


class Bullets(NamedTuple):
    """A list that comes right after a heading."""

    heading: str
    items: list[int]  # the first line of each
    end: int  # the line after the list


@dataclass(slots=True)
class Outline:
    lines: list[str]  # with their line endings
    offsets: list[int]  # where each line starts, and lastly the length of the text
    front_matter: str = ""
    passages: list[Passage] = field(default_factory=list)
    headings: list[Heading] = field(default_factory=list)
    lists: list[Bullets] = field(default_factory=list)
    markers: list[tuple[str, int]] = field(default_factory=list)  # BEGIN or END, and its line
    code: set[int] = field(default_factory=set)  # the lines of fenced code

    @property
    def blocks(self) -> list[tuple[int, int]]:
        """The lines of each pair of markers. A merge of two branches can leave more than one."""
        pairs = pairwise(self.markers)
        return [(begin, end) for (first, begin), (second, end) in pairs if (first, second) == (BEGIN, END)]

    def is_managed(self, passage: Passage) -> bool:
        """Whether it stands in sayonce's block."""
        return any(begin < passage.pieces[0].line < end for begin, end in self.blocks)

    @property
    def stray_marker(self) -> int | None:
        paired = {line for block in self.blocks for line in block}
        return next((line for _, line in self.markers if line not in paired), None)


def split_lines(text: str) -> list[str]:
    """Split where Markdown does. `str.splitlines` also splits at form feeds and Unicode separators."""
    return _LINE.findall(text)


@lru_cache(maxsize=64)
def outline_of(text: str) -> Outline:
    skipped = len(BOM) if text.startswith(BOM) else 0
    lines = split_lines(text[skipped:])
    body = _front_matter_length(lines)
    outline = Outline(lines, list(accumulate(map(len, lines), initial=skipped)), "".join(lines[:body]))
    visible = ["\n"] * body + list(_without_comments(outline, body))
    lead_ins: dict[int, str] = {}  # by nesting level, the latest text that bullets may stand under
    tokens = _parser().parse("".join(visible))
    above: list[Heading] = []
    has_title = sum(token.type == "heading_open" and token.tag == "h1" for token in tokens) == 1
    for index, token in enumerate(tokens):
        if token.map and token.type == "bullet_list_open" and index and tokens[index - 1].type == "heading_close":
            end = max(number for number in range(*token.map) if visible[number].strip()) + 1
            outline.lists.append(Bullets(tokens[index - 2].content, [], end))
        if token.map and token.type == "list_item_open" and outline.lists and token.map[0] < outline.lists[-1].end:
            outline.lists[-1].items.extend(token.map[:1] if not outline.lists[-1].items or token.level == 1 else ())
        if token.type != "inline" or token.map is None:
            continue
        opener = tokens[index - 1]
        if opener.type == "paragraph_open":
            bullet = index > 1 and tokens[index - 2].type == "list_item_open"
            lead_in = lead_ins.get(opener.level - 2, "") if bullet else ""
            like = Passage("", (), bullet, lead_in, tuple(heading.text for heading in above))
            outline.passages += _passages(outline, visible, token.content, token.map[0], like)
        elif opener.type == "heading_open":
            heading = Heading(int(opener.tag[1]), token.content, token.map[0])
            if outline.headings or heading.level > 1 or not has_title:
                above = [*(outer for outer in above if outer.level < heading.level), heading]
            outline.headings.append(heading)
        lead_ins[opener.level] = token.content
    return outline


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # With HTML on, a bullet right under a tag such as <rules> would be taken for HTML; agents read it as a bullet.
    return MarkdownIt("commonmark", {"html": False}).enable("table").disable(["inline", "reference"])


def _front_matter_length(lines: list[str]) -> int:
    if len(lines) < 2 or lines[0].rstrip() != "---" or not _FRONT_MATTER_KEY.match(lines[1]):
        return 0
    return next((number + 1 for number in range(1, len(lines)) if lines[number].rstrip() in ("---", "...")), 0)


def _without_comments(outline: Outline, first: int) -> Iterator[str]:
    """The lines from `first` on, with comments and lone tags blanked. Notes the markers and fenced code on the way."""
    fence, in_comment = "", False
    for number, line in enumerate(outline.lines[first:], first):
        words = line.strip()
        hidden = False
        if fence:
            outline.code.add(number)
            closing = words.lstrip("> ")
            if closing.startswith(fence) and not closing.strip(fence[0]):
                fence = ""
        elif in_comment or (words.startswith("<!--") and not line.startswith(("    ", "\t"))):
            if not in_comment and words in (BEGIN, END):
                outline.markers.append((words, number))
            hidden, in_comment = True, "-->" not in line
        elif opening := _FENCE.match(line):
            fence = opening[1]
        else:
            hidden = re.fullmatch(r"</?[A-Za-z][^<>]*>", words) is not None
        # A marker becomes a horizontal line, so that no list or paragraph runs across it.
        yield ("___\n" if words in (BEGIN, END) else "\n") if hidden else _as_markdown(line)


def _as_markdown(line: str) -> str:
    """The line with no comment at its end, and a word processor's bullet as Markdown's. Columns stay where they are."""
    words, opening, comment = line.rstrip().rpartition("<!--")
    if opening and comment.endswith("-->") and any(map(str.isalpha, words)):
        line = words
    indent, bullet, rest = line.partition("•")
    if bullet and len(indent) < 4 and not indent.strip():
        line = " " * len(indent) + "-" + rest
    return line.rstrip("\r\n") + "\n"


def _passages(outline: Outline, visible: list[str], content: str, number: int, like: Passage) -> Iterator[Passage]:
    bullet, lead_in = like.bullet, like.lead_in
    pieces: list[Piece] = []
    parts: list[str] = []
    for words in filter(None, (line.strip() for line in content.split("\n"))):
        while (column := visible[number].replace("\0", "\ufffd").rfind(words)) < 0:
            number += 1  # the parser drops opening lines that hold only Unicode spaces
        # To Markdown, a sentence that starts unindented right under a bullet is part of it; not to its writer.
        if bullet and parts and column == 0 and not words[0].islower():
            yield Passage(" ".join(parts), tuple(pieces), bullet, lead_in, like.headings)
            pieces, parts, bullet, lead_in = [], [], False, ""
        position = pieces[-1].position + len(parts[-1]) + 1 if parts else 0
        pieces.append(Piece(number, outline.offsets[number] + column, position))
        parts.append(words)
        number += 1
    if parts:
        yield Passage(" ".join(parts), tuple(pieces), bullet, lead_in, like.headings)
