"""The options that an agent lays out: in a list, a table or a question of its own."""

import re
from dataclasses import dataclass, field
from functools import cache

from sayonce.decisions.lexicon import phrase
from sayonce.decisions.questions import LONGEST_QUESTION, Option, Question, named_options
from sayonce.decisions.words import Words, is_name, plain, specific_terms, terms

LONGEST_NAME = 140
LONGEST_DETAIL = 200
_LONGEST_MESSAGE = 8000
_FENCED = re.compile(r"^[ \t]*```.*?(?:^[ \t]*```|\Z)", re.MULTILINE | re.DOTALL)
_BULLET = re.compile(r"( {0,8})[-*•] +(?=\S)")
_INLINE_LABEL = re.compile(r"(?<![\w`])\*{0,2}\(?([a-e1-5])\)\*{0,2} ")
_NAME_END = re.compile(r" [—–-]{1,2} |—|: |：|[.?!](?: |$)|。| \| | → ")
_SENTENCE_END = re.compile(r"(?<!e\.g)(?<!i\.e)(?<! vs)[.!?][*\")]{0,3}\s+|[。！？]")
_OR = re.compile(r",? (?:or|ou|oder) |[,，]?(?:还是|還是|それとも)")
_OR_ITEM = re.compile(r"^\W*Or |, or$")
_LEAD_IN = re.compile(r": | [—–] |—|：")
_ASIDE = re.compile(r" ?\([^()]{0,200}\)")


@dataclass(slots=True)
class _Item:
    line: int
    label: str
    text: str


@dataclass(slots=True)
class _List:
    worded: bool  # its items say "Option 1", not just "1."
    items: list[_Item] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Offer:
    """What one message of the agent puts to the person."""

    questions: tuple[Question, ...]  # those with options, the likeliest to be answered first
    closing: str  # its last question, with or without options


def read_offer(message: str) -> Offer:
    text = message[-_LONGEST_MESSAGE:]
    lines = [line[:600] for line in (_FENCED.sub("", text) if "```" in text else text).splitlines() if line.strip()]
    closing = _closing_question(lines)
    lists = [_question_of(found, lines, closing) for found in _lists(lines)[-6:]]
    ranked = [question for _, question in sorted(reversed(lists), key=lambda ranked: -ranked[0])]
    inline = [question for question in (_inline_labels(lines), alternatives_in(closing)) if question]
    questions = [question for question in ranked if question.invites] + inline
    return Offer((*questions, *(question for question in ranked if not question.invites)), closing)


@cache
def _item() -> re.Pattern[str]:
    label = phrase("label").pattern
    return re.compile(
        rf"(?P<style> {{0,8}}(?:#{{1,6}} |[-*•] |\| ?)?)[^\w(\[`]{{0,6}}(?:\d\. \**(?=(?:{label}) ?\w\b))?"
        rf"(?:(?P<word>{label}) ?#?(?P<worded>\d\d?|[a-h])(?![a-z0-9])"
        r"|[(\[]?(?P<bare>\d\d?|[a-h])(?:[.)\]:](?=[ *])|[、）：]|\** [—–|-](?= )))"
    )


def _lists(lines: list[str]) -> list[_List]:
    """Runs of lines of one style whose labels count up, and runs of bullets."""
    found: list[_List] = []
    running: dict[tuple[str, bool, bool], _List] = {}
    bullets: _List | None = None
    for number, line in enumerate(lines):
        if item := _item().match(Words.of(line[:40]).shape):
            label = item["worded"] or item["bare"]
            style = (item["style"], bool(item["word"]), label.isdigit())
            current = running.get(style)
            if current is None or _rank(label) <= _rank(current.items[-1].label):
                current = running[style] = _List(bool(item["word"]))
                found.append(current)
            bold = "**" * (line.count("**", 0, item.end()) % 2)
            current.items.append(_Item(number, label, bold + line[item.end() :].lstrip(" :.)—–-|：")))
            bullets = None
        elif bullet := _BULLET.match(line):
            if not bullet[1]:
                if bullets is None:
                    found.append(bullets := _List(False))
                bullets.items.append(_Item(number, "", line[bullet.end() :]))
        else:
            bullets = None
    return [each for each in found if len(each.items) > 1 and (each.items[0].label or _offers_bullets(each, lines))]


def _rank(label: str) -> int:
    return int(label) if label.isdigit() else ord(label)


def _offers_bullets(bullets: _List, lines: list[str]) -> bool:
    first, last = bullets.items[0].line, bullets.items[-1].line
    around = [*lines[max(0, first - 1) : first], *(line for line in lines[last + 1 : last + 2] if "?" in line)]
    return len(bullets.items) <= 6 and any(Words.of(line[-160:]).find("invitation") for line in around)


def _question_of(found: _List, lines: list[str], closing: str) -> tuple[int, Question]:
    """The list as a question, ranked by how plainly it is there to choose from."""
    first, last = found.items[0].line, found.items[-1].line
    intro = _sentences(lines[first - 1])[-1] if first else ""
    introduced = bool(Words.of(intro).find("invitation")) or intro.rstrip("*").endswith(("?", "？"))
    following = " ".join(lines[last + 1 :][-2:])[-300:] if len(lines) - last <= 8 else ""
    asked = Words.of(closing if closing and closing[-20:] in plain(following, 300) else "").find("invitation")
    lettered = found.items[0].label.isalpha()
    asking = sum(
        "?" in "".join(lines[item.line : item.line + 1 + ("?" not in item.text and item is not found.items[-1])])
        for item in found.items
    )
    questions = asking * 2 > len(found.items) and not any(_OR_ITEM.search(item.text) for item in found.items)
    rank = 0 if questions and not found.worded else 4 * found.worded + 2 * lettered + 2 * introduced + bool(asked)
    above = (_sentences(line)[-1] for line in reversed(lines[max(0, first - 4) : first]))
    topics = [line for line in above if line.startswith("#") or line.rstrip("*").endswith(("?", "？"))]
    text = next((line for line in (*topics, intro, closing) if len(specific_terms(line)) > 1), "")
    if not text:
        text = next((line for line in (*topics, closing) if specific_terms(line)), "")
    options = tuple(_option(item, lines, questions and not found.worded) for item in found.items[:30])
    return rank, Question(plain(text, LONGEST_QUESTION).rstrip(":："), options, rank > 0, listed=True)


def _option(item: _Item, lines: list[str], asks: bool) -> Option:
    below = "".join(lines[item.line + 1 : item.line + 2])
    below = "" if _item().match(Words.of(below[:40]).shape) else below
    name, detail = split_name(item.text)
    if not terms(name):
        name, detail = split_name(detail or below.lstrip(" -*•"))
    elif not detail and (below.startswith(" ") or lines[item.line].startswith(("#", "**"))):
        detail = plain(_sentences(below.strip().removeprefix("- "))[0], LONGEST_DETAIL)
    asked = item.text if "?" in item.text or "?" not in below else f"{item.text}: {below.lstrip(' -*•')}"
    return Option(name, item.label, detail, plain(asked[: asked.rfind("?") + 1] or asked, 400) if asks else "")


def split_name(text: str) -> tuple[str, str]:
    """An option's name, and what is said about it."""
    words = Words.of(text.strip(" |"))
    while marker := phrase("recommended").search(words.shape):
        if marker[0][0] not in "(（":
            break
        words = Words.of(words.text[: marker.start()].rstrip() + words.text[marker.end() :])
    if words.text.startswith("**") and (end := words.text.find("**", 2)) > 0:
        rest = words.text[end + 2 :]
        if not rest.strip() or _NAME_END.match(rest) or rest.startswith(" (") or words.text[end - 1] in ":.?":
            return plain(words.cut(2, end).text, LONGEST_NAME), _detail(rest)
    words = Words.of(words.text.replace("**", ""))
    outside = _ASIDE.sub(lambda aside: "x" * len(aside[0]), words.shape)
    found = _NAME_END.search(outside, 1)
    start, end = found.span() if found else (len(outside), len(outside))
    name = re.sub(r",? or$", "", words.cut(0, start).text)
    return plain(_ASIDE.sub("", name) if len(name) > LONGEST_NAME else name, LONGEST_NAME), _detail(words.text[end:])


def _detail(text: str) -> str:
    return plain(text.strip(" :—–-|→").replace(" | ", "; "), LONGEST_DETAIL)


def _sentences(line: str) -> list[str]:
    parts, start = [], 0
    for end in _SENTENCE_END.finditer(line):
        parts.append(line[start : end.end()].strip())
        start = end.end()
    return [part for part in (*parts, line[start:].strip()) if part] or [""]


def _closing_question(lines: list[str]) -> str:
    asked = [
        sentence
        for line in lines[-4:]
        if "?" in line or "？" in line
        for sentence in _sentences(line)
        if sentence.rstrip('*")').endswith(("?", "？"))
    ]
    if not asked:
        return ""
    last = plain(asked[-1], 400)
    if len(asked) > 1 and last.startswith("Or "):
        return f"{plain(asked[-2], 300).rstrip('?')}, or {last[3:]}"
    return plain(asked[-2], 400) if len(asked) > 1 and not specific_terms(last) else last


def _inline_labels(lines: list[str]) -> Question | None:
    """Options within one line: "either (a) … or (b) …"."""
    for line in reversed(lines[-6:]):
        if line.count(")") < 2:
            continue
        words = Words.of(line)
        labels = list(_INLINE_LABEL.finditer(words.shape))
        if [label[1] for label in labels[:2]] not in (["a", "b"], ["1", "2"]):
            continue
        options: dict[str, Option] = {}
        for label, end in zip(labels, [*(label.start() for label in labels[1:]), len(line)], strict=True):
            name, detail = split_name(re.sub(r"[,;]? (?:or|and)\W*$", "", words.cut(label.end(), end).text))
            options.setdefault(label[1], Option(name, label[1], detail))
        intro = _sentences(words.cut(0, labels[0].start()).text)[-1]
        text = plain(intro, LONGEST_QUESTION) if len(specific_terms(intro)) > 1 else ""
        return Question(text, tuple(options.values()), bool(_OR.search(words.shape)), listed=True)
    return None


def alternatives_in(question: str) -> Question | None:
    """The options of "Should I do this, or that?"."""
    words = Words.of(_ASIDE.sub("", question))
    if not words.find("either"):
        return None
    text = plain(question, LONGEST_QUESTION)
    names = named_options(words)
    if len(names) > 1 and all(map(is_name, names)) and ", or " not in words.shape:
        return Question(text, tuple(map(Option, names)))
    tail = next((part for part in reversed(words.split(_LEAD_IN)) if _OR.search(part.shape)), words)
    sides = tail.split(re.compile(", or ") if ", or " in tail.shape else _OR)
    lead = sides[0].find("offer")
    sides[0] = sides[0].cut(lead.start()) if lead else sides[0]
    names = [plain(side.without("filler").without("offer").without("filler").text, LONGEST_NAME) for side in sides]
    if not 2 <= len(names) <= 4 or not all(map(terms, names)):
        return None
    return Question(text, tuple(map(Option, names)))
