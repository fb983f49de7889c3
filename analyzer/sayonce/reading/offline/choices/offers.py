"""What one message of the agent puts to the person: its lists, and the options within its questions."""

import re
from dataclasses import dataclass, field
from functools import cache

from sayonce.reading.offline.choices.phrases import Words, phrase
from sayonce.reading.offline.choices.questions import (
    LONGEST_DETAIL,
    LONGEST_NAME,
    LONGEST_QUESTION,
    Option,
    Question,
    named_options,
)
from sayonce.text.lexicon import is_verb
from sayonce.text.options import fold, is_name, kinds_of, known_names, option_terms, plain, specific_terms

_MOST_OPTIONS = 20
_BULLET = re.compile(r"[-*•] +(?=\S)")
_LABEL_WITHIN = 40  # characters from the start of a line
_OR_ITEM = re.compile(r"^\W{0,4}Or |, (?:and/)?or$")
_THEN = re.compile(r"\W{0,4}Then ")  # steps, and not rivals
_NAMES_LABELS = re.compile(r"(?<![\w.-])(?:\d|[B-E]|[Oo]ption[ -][A-E])(?![\w.-])")
_NO_TITLE = re.compile(r"\[…\]|\b[Oo]ption [1-9A-E]\b|^Let me ")  # clipped, a verdict, or an aside
_NUMBERING = re.compile(r"^(?:(?:\w+ )?question[^:?]{0,20}: |\(?[1-9a-h]\) )", re.IGNORECASE)
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<! vs\.)[*\")]{0,3}\s+|(?<=[。！？])")
_ASIDE = re.compile(r" ?\([^()]{4,200}\)")
_ENCLOSED = re.compile(rf'{_ASIDE.pattern}|(?<= )"[^" ][^"]{{1,80}}"')
_NAME_END = re.compile(r" [—–-]{1,2} |—|: |：|[.?!](?: |$)|。| \| | → ")
_DANGLING = re.compile(r"[,;]? (?:and/or|or|OR|and)\W{0,4}$")
_LONGEST_MESSAGE = 8000
_LONGEST_LINE = 800
_OR = re.compile(r",? (?:or|ou|oder) |[,，]?(?:还是|還是|それとも)")
_FENCE = re.compile(r"[ \t]*`{3,}([^`]*)$")
_COMMA_OR = re.compile(r"(?:,| [—–]) or ")
_RELATIVE = re.compile(", (?:which|since|so|because) ")
_COMMA = re.compile(", ")
_LEAD_IN = re.compile(r": | [—–-] (?!or )|(?<! )—|：")
_ONLY_A_LABEL = re.compile(r"^[B-E] (?:on|for) |[Oo]ption [A-E1-5]$")


@dataclass(frozen=True, slots=True)
class Offer:
    questions: tuple[Question, ...]  # those with options, the likeliest to be answered first
    closing: str  # its last question, with or without options


def read_offer(message: str) -> Offer:
    lines = [
        line[-_LONGEST_LINE:] if line.endswith(("?", "？")) and not _is_item(line) else line[:_LONGEST_LINE]
        for line in _outside_code(message[-_LONGEST_MESSAGE:].splitlines())
        if line.strip()
    ]
    closing = _closing_question(lines)
    found = [*_listed_questions(lines, closing), alternatives_in(closing)]
    return Offer(tuple(sorted(filter(None, found), key=lambda question: not question.invites)), closing)


def _outside_code(lines: list[str]) -> list[str]:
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


def _closing_question(lines: list[str]) -> str:
    sentences = (sentence for line in lines[-3:] if not _is_item(line) for sentence in sentences_of(line))
    asked = [_as_title(each, 2 * LONGEST_QUESTION) for each in sentences if each.rstrip('*")').endswith(("?", "？"))]
    if len(asked) < 2:
        return "".join(asked)
    *_, earlier, last = asked
    if last.startswith(("Or ", "还是", "還是")):
        return f"{earlier[:-1]}, {last[0].lower()}{last[1:]}"
    return earlier if not specific_terms(last) or (_OR.search(earlier) and not _OR.search(last)) else last


def alternatives_in(question: str) -> Question | None:
    """The options of "Should I do this, or that?"."""
    words = Words.of(_ASIDE.sub("", question))
    if not words.find("either"):
        return None
    text = plain(question, LONGEST_QUESTION)
    names = named_options(words)
    if len(names) > 1 and all(map(is_name, names)) and (len(names) > 2 or not _COMMA_OR.search(words.shape)):
        return Question(text, tuple(map(Option, names)))
    tail = next((part for part in reversed(words.split(_LEAD_IN)) if _OR.search(part.shape)), words)
    sides = tail.split(_COMMA_OR if _COMMA_OR.search(tail.shape) else _OR)
    lead = sides[0].find("offer")
    sides[0] = sides[0].cut(lead.start()) if lead else sides[0]
    if _COMMA_OR.search(tail.shape) and (lead or tail.text != words.text):
        parts = sides[0].split(_COMMA)
        sides[:1] = parts if not any(part.opens_with("filler") for part in parts[1:]) else sides[:1]
    names = [plain(_bare(side).text, LONGEST_NAME) for side in sides]
    if not 2 <= len(names) <= 5 or not all(map(option_terms, names)) or any(map(_ONLY_A_LABEL.search, names)):
        return None
    asks_a_fact = sides[0].opens_with("auxiliary") and not sides[0].shape.startswith("should")  # "Did you mean…"
    return Question(text, tuple(map(Option, names)), bool(words.find("offer")) or not asks_a_fact)


def _bare(side: Words) -> Words:
    """An option without its "should we" and its reason."""
    return side.split(_RELATIVE)[0].without("filler").without("offer").without("auxiliary").without("filler")


@dataclass(frozen=True, slots=True)
class Item:
    line: int
    label: str  # empty for a bullet
    text: str


@dataclass(slots=True)
class Listing:
    worded: bool  # its items say "Option 1", not just "1."
    items: list[Item] = field(default_factory=list)


@cache
def _labelled() -> re.Pattern[str]:
    word = phrase("label").pattern
    return re.compile(
        r"(?P<style> {0,8}(?:#{1,6} |[-*•] |\| ?)?)[^\w(\[`]{0,6}"
        rf"(?:(?:\d\. \**)?(?P<word>{word}) ?[#(]?(?P<worded>\d\d?|[a-h])(?![a-z0-9])"
        rf"|(?P<item>(?:(?:{phrase('item').pattern}) ?|[qd])(?=\d))?"
        r"[(\[]?(?P<bare>\d\d?|[a-h]|i{1,3})(?:[.)\]:](?=[ *])|[、）：]|\** [—–|-](?= )))"
    )


def _is_item(line: str) -> bool:
    """A line such as "Question 2: …" does not count, since it may head a list of its own."""
    found = _labelled().match(fold(line[:_LABEL_WITHIN]))
    return found is not None and not found["item"]


def _find_lists(lines: list[str]) -> list[Listing]:
    """Runs of lines of one style whose labels count up, and runs of bullets."""
    found: list[Listing] = []
    running: dict[tuple[str, bool, bool], Listing] = {}
    bullets: Listing | None = None
    for number, line in enumerate(lines):
        if item := _labelled().match(fold(line[:_LABEL_WITHIN])):
            label = item["worded"] or item["bare"]
            label = str(len(label)) if label[0] == "i" else label  # a Roman numeral
            style = (item["style"] + (item["item"] or ""), bool(item["word"]), label.isdigit())
            current = running.get(style)
            if current is None or label.zfill(2) <= current.items[-1].label.zfill(2):
                current = running[style] = Listing(bool(item["word"]))
                found.append(current)
            bold = "**" * (line.count("**", 0, item.end()) % 2)
            text = bold + line[item.end() :].lstrip(" :.)—–-|：")
            current.items.append(Item(number, label, text.removeprefix("****")))
            bullets = None
        elif bullet := _BULLET.match(line):
            if bullets is None:
                found.append(bullets := Listing(False))
            bullets.items.append(Item(number, "", line[bullet.end() :]))
        elif not line.startswith(" "):
            bullets = None
    return [listing for listing in found if len(listing.items) > 1]


def _listed_questions(lines: list[str], closing: str) -> list[Question]:
    """The likeliest to be answered first."""
    ranked = [(_rank(listing, lines), listing) for listing in reversed(_find_lists(lines)[-8:])]
    return [
        _question_of(listing, lines, closing, rank > 0)
        for rank, listing in sorted(ranked, key=lambda pair: -pair[0])
        if rank > 0 or listing.items[0].label
    ]


def _intro(listing: Listing, lines: list[str]) -> str:
    first = listing.items[0].line
    return sentences_of(lines[first - 1])[-1].rstrip("*") if first else ""


def _rank(listing: Listing, lines: list[str]) -> int:
    """How plainly the list is there to choose from; 0 for findings, steps and questions."""
    intro, first, last = _intro(listing, lines), listing.items[0], listing.items[-1]
    introduced = bool(Words.of(intro[-160:]).find("invitation")) or intro.endswith(("?", "？"))
    after = [line for line in lines[last.line + 1 :] if not line.startswith((" ", "- "))]
    closing = sentences_of(after[-1])[-1] if 0 < len(after) <= (4 if first.label else 1) else ""
    asked = bool(Words.of(closing[-160:]).find("invitation"))
    if not first.label:
        if len(listing.items) > 6 or not (introduced or (asked and _are_names(listing.items))):
            return 0
        weighs = Words.of(first.text).opens_with("tradeoff")  # the pros and cons of one option
        reasons = bool(weighs or Words.of(intro).find("proposal") or Words.of(intro).find("reason"))
        return int(not reasons and not _is_item(lines[first.line - 1]))
    if _asks_questions(listing, lines) or any(_THEN.match(item.text) for item in listing.items):
        return 0
    joined = any(_OR_ITEM.search(item.text) for item in listing.items)
    kinds = [kinds_of(item.text[:40]) for item in listing.items[:2]]
    rivals = bool(kinds[0] & kinds[1]) and _are_names(listing.items[:2])
    return 4 * listing.worded + 2 * first.label.isalpha() + 2 * (introduced or joined) + asked + rivals


def _are_names(items: list[Item]) -> bool:
    return all(is_name(_split_name(item.text)[0]) for item in items)


def _asks_questions(listing: Listing, lines: list[str]) -> bool:
    """Whether the items are to be answered one by one, and not to be picked from."""
    if listing.worded or not listing.items[0].label:
        return False
    if not listing.items[0].label.isdigit():  # "A) Add a cache?" is an option
        return all("?" in fold(item.text) and Words.of(item.text).find("either") for item in listing.items)
    asking = sum("?" in fold(f"{item.text} {_below(item, lines)}") for item in listing.items)
    if asking * 2 <= len(listing.items) or any(_OR_ITEM.search(item.text) for item in listing.items):
        return False
    intro = Words.of(_intro(listing, lines))
    return not (intro.shape.endswith(":") and intro.find("offer") and intro.find("invitation"))


def _below(item: Item, lines: list[str]) -> str:
    """The line under the item, if it belongs to it."""
    below = "".join(lines[item.line + 1 : item.line + 2])
    own = lines[item.line]
    if not below.startswith(" ") and _BULLET.match(own):
        return ""  # the next bullet is a rival
    belongs = below.startswith((" ", "- ")) or own.startswith(("#", "**"))
    return below.strip().removeprefix("- ") if belongs and not _is_item(below) else ""


def _question_of(listing: Listing, lines: list[str], closing: str, invites: bool) -> Question:
    asks = _asks_questions(listing, lines)
    options = tuple(_option(item, _below(item, lines), asks) for item in listing.items[:_MOST_OPTIONS])
    first, intro = listing.items[0].line, _intro(listing, lines)
    above = [
        sentences_of(line)[-1].rstrip("*") for line in reversed(lines[max(0, first - 4) : first]) if not _is_item(line)
    ]
    asked = [line for line in above if line.endswith(("?", "？"))]
    # A remark may stand between the question and its list.
    ahead = sentences_of(plain(lines[first - 1], 2 * LONGEST_QUESTION)) if first else []
    asked += [each for each in ahead if each.endswith("?") and Words.of(each).opens_with("open_question")]
    if not _is_item(lines[-1]) and Words.of(closing).find("invitation") and not _NAMES_LABELS.search(closing):
        asked.append(closing)
    texts = [line for line in asked if len(specific_terms(line)) > 1 or (intro == line and specific_terms(line))]
    texts += [intro] if specific_terms(intro) and Words.of(intro).find("invitation") and not _is_item(intro) else []
    leads = [intro] if intro.endswith((":", "：")) else []
    texts += [line for line in (*leads, *(line for line in above if line.startswith("#"))) if _tells_topic(line)]
    texts = [line for line in texts if not _NO_TITLE.search(line)]
    text = _as_title(texts[0], LONGEST_QUESTION) if texts else ""
    if texts and texts[0] == intro and len(specific_terms(intro)) < 2:  # "The plan is saved. Two ways to run it:"
        text = _as_title(" ".join(sentences_of(lines[first - 1])[-2:]), LONGEST_QUESTION)
    return Question(text, options, invites, listed=True, intro=intro)


def _option(item: Item, below: str, asks: bool) -> Option:
    name, detail = _split_name(item.text)
    below = sentences_of(below)[0] if not below.rstrip("*").endswith(":") else ""
    if not option_terms(_ASIDE.sub("", name)):
        name, detail = _split_name(detail or below)
    else:
        detail = detail or plain(below, LONGEST_DETAIL)
        if detail and (is_verb(name) or not specific_terms(name)) and not known_names(name):  # "Rename", "Quick fix"
            name, detail = plain(f"{name}: {_split_name(detail)[0]}", LONGEST_NAME), ""
    if not asks:
        return Option(name, item.label, detail)
    asked = item.text if "?" in fold(item.text) else f"{item.text.rstrip(':')}: {below}"
    asked = asked[: fold(asked).rfind("?") + 1] or item.text
    return Option(name, item.label, detail, plain(asked, 2 * LONGEST_QUESTION))


def without_praise(text: str) -> str:
    """An option without its "(Recommended)"."""
    if "(" not in text and "（" not in text:
        return text
    marker = phrase("recommended").search(Words.of(text).shape)
    return text[: marker.start()].rstrip() + text[marker.end() :] if marker and marker[0][0] in "(（" else text


def _split_name(text: str) -> tuple[str, str]:
    """An option's name, and what is said about it."""
    text = _DANGLING.sub("", without_praise(text.strip(" |")))
    text = re.sub(r"^(\*\*)?\s*[—–:]\s*", r"\1", text).removeprefix("Or ")
    if text.startswith("**") and (end := text.find("**", 2)) > 0:
        rest = text[end + 2 :]
        if not rest.strip() or _NAME_END.match(rest) or rest.startswith((" (", ":")) or text[end - 1] in ":.?":
            return plain(text[2:end], LONGEST_NAME).rstrip(":.?"), _detail(rest)
    words = Words.of(text.replace("**", ""))
    outside = _ENCLOSED.sub(lambda aside: "x" * len(aside[0]), words.shape)
    found = _NAME_END.search(outside, 1)
    start, end = found.span() if found else (len(outside), len(outside))
    name, detail = words.cut(0, start).text, words.text[end:]
    aside = _ASIDE.search(name)
    if aside and aside.start() and aside.end() == len(name) and "`" not in aside[0] and aside[0][0] == " ":
        name, detail = name[: aside.start()], detail or aside[0]
    return plain(_DANGLING.sub("", name), LONGEST_NAME), _detail(detail)


def _detail(text: str) -> str:
    detail = text.strip(" :：—–-|→").replace(" | ", "; ")
    aside = _ASIDE.fullmatch(detail.removesuffix("."))
    return plain(aside[0][1:-1] if aside else detail, LONGEST_DETAIL)


def sentences_of(line: str) -> list[str]:
    return [part for part in map(str.strip, _SENTENCE_END.split(line)) if part] or [""]


def _tells_topic(line: str) -> bool:
    return len(specific_terms(line)) > 2 and not line.startswith("|") and not _is_item(line)


def _as_title(sentence: str, limit: int) -> str:
    """Without its bullet, or the "Question 2:" before it."""
    return _NUMBERING.sub("", plain(sentence, limit).removeprefix("- ")).strip(":：- ")
