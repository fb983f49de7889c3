"""The options that an agent lays out, in a list or within a question of its own."""

import re
from dataclasses import dataclass, replace

from sayonce.decisions.lexicon import phrase
from sayonce.decisions.lists import Item, Listing, find_lists, is_item
from sayonce.decisions.questions import LONGEST_QUESTION, Option, Question, named_options
from sayonce.decisions.words import Words, is_name, kinds_of, known_names, plain, specific_terms, terms
from sayonce.directives.verbs import is_verb

LONGEST_NAME = 140
_LONGEST_DETAIL = 200
_LONGEST_MESSAGE = 8000
_LONGEST_LINE = 800
_MOST_OPTIONS = 20
_MOST_ASKED = 6
_ASKING_LINES = 12
_LONGEST_BODY = 12  # lines
_FENCED = re.compile(r"^[ \t]*```.*?(?:^[ \t]*```|\Z)", re.MULTILINE | re.DOTALL)
_INLINE_LABEL = re.compile(
    r"(?<![\w`])\*{0,2}(?:\(?([a-e1-5])\)\*{0,2} |option ([a-e1-5])\*{0,2}(?::\*{0,2}| is(?: to)?| would be(?: to)?) )"
)
_NAME_END = re.compile(r" [—–-]{1,2} |—|: |：|[.?!](?: |$)|。| \| | → ")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<! vs\.)[*\")]{0,3}\s+|(?<=[。！？])")
_OR = re.compile(r",? (?:or|ou|oder) |[,，]?(?:还是|還是|それとも)")
_COMMA_OR = re.compile(r"(?:,| [—–]) or ")
_RELATIVE = re.compile(", (?:which|since|so|because) ")
_COMMA = re.compile(", ")
_OR_ITEM = re.compile(r"^\W{0,4}Or |, (?:and/)?or$")
_DANGLING = re.compile(r"[,;]? (?:and/or|or|and)\W{0,4}$")
_LEAD_IN = re.compile(r": | [—–-] (?!or )|(?<! )—|：")
_NAMES_LABELS = re.compile(r"(?<![\w.-])(?:\d|[B-E])(?![\w.-])")
_LEADING_DASH = re.compile(r"^(\*\*)?\s*[—–:]\s*")
_SECOND_QUESTION = re.compile(r", and (?=(?:do|should|would|shall) )")
_NUMBERING = re.compile(r"^(?:(?:next|one|last|final|first|second) )?question[^:?]{0,20}: ", re.IGNORECASE)
_DETERMINERS = ("the", "a", "an", "our", "each", "every", "my", "your")
_ONLY_A_LABEL = re.compile(r"^[B-E] (?:on|for) |[Oo]ption [A-E1-5]$")
_GLOSSED = re.compile(
    r"\boption \(?([a-e1-5])\b\)?\*{0,2}(?: \(([^()]{4,100})\)|(?::| [—–-]) ?\*{0,2} ?([^.?!,()]{4,100}))",
    re.IGNORECASE,
)
_ASIDE = re.compile(r" ?\([^()]{4,200}\)")


@dataclass(frozen=True, slots=True)
class Offer:
    """What one message of the agent puts to the person."""

    questions: tuple[Question, ...]  # those with options, the likeliest to be answered first
    closing: str  # its last question, with or without options
    asked: tuple[str, ...] = ()  # its last few questions, the latest first


def read_offer(message: str) -> Offer:
    text = message[-_LONGEST_MESSAGE:]
    text = _FENCED.sub("", text) if "```" in text else text
    lines = [
        line[-_LONGEST_LINE:] if line.endswith("?") and not is_item(line) else line[:_LONGEST_LINE]
        for line in text.splitlines()
        if line.strip()
    ]
    closing = _closing_question(lines)
    ranked = [(_rank(listing, lines), listing) for listing in reversed(find_lists(lines)[-8:])]
    listed = [
        _question_of(listing, lines, closing, rank > 0)
        for rank, listing in sorted(ranked, key=lambda pair: -pair[0])
        if rank > 0 or listing.items[0].label
    ]
    inline = [question for question in (_inline_labels(lines), alternatives_in(closing) or _rivals(lines)) if question]
    if not any(question.invites and question.options[0].label for question in (*listed, *inline)):
        inline += filter(None, [_glossed(lines)])
    asked = _questions(lines[-_ASKING_LINES:])[::-1][:_MOST_ASKED]
    inline += filter(None, (alternatives_in(each) for each in asked if each[:-1] not in closing))
    return Offer(tuple(sorted([*listed, *inline], key=lambda question: not question.invites)), closing, tuple(asked))


def _intro(listing: Listing, lines: list[str]) -> str:
    first = listing.items[0].line
    return _sentences(lines[first - 1])[-1].rstrip("*") if first else ""


def _rank(listing: Listing, lines: list[str]) -> int:
    """How plainly the list is there to choose from; 0 for findings, steps and questions."""
    intro, first, last = _intro(listing, lines), listing.items[0], listing.items[-1]
    introduced = bool(Words.of(intro[-160:]).find("invitation")) or intro.endswith(("?", "？"))
    after = [line for line in lines[last.line + 1 :] if not line.startswith((" ", "- "))]
    closing = _sentences(after[-1])[-1] if 0 < len(after) <= (4 if first.label else 1) else ""
    asked = bool(Words.of(closing[-160:]).find("invitation"))
    if not first.label:
        names = all(is_name(split_name(item.text)[0]) for item in listing.items[:6])
        reasons = bool(Words.of(intro).find("proposal") or Words.of(intro).find("reason"))
        return int(
            len(listing.items) <= 6
            and not reasons
            and (introduced or (asked and names))
            and not is_item(lines[first.line - 1])
        )
    if _asks_questions(listing, lines):
        return 0
    joined = any(_OR_ITEM.search(item.text) for item in listing.items)
    kinds = [kinds_of(item.text[:40]) for item in listing.items[:2]]
    rivals = bool(kinds[0] & kinds[1]) and all(is_name(split_name(item.text)[0]) for item in listing.items[:2])
    return 4 * listing.worded + 2 * first.label.isalpha() + 2 * (introduced or joined) + asked + rivals


def _asks_questions(listing: Listing, lines: list[str]) -> bool:
    """Whether the items are to be answered one by one, and not to be picked from."""
    if listing.worded or not listing.items[0].label.isdigit():
        return False
    asking = sum("?" in item.text or "?" in _below(item, lines) for item in listing.items)
    if asking * 2 <= len(listing.items) or any(_OR_ITEM.search(item.text) for item in listing.items):
        return False
    intro = Words.of(_intro(listing, lines))
    return not (intro.shape.endswith(":") and intro.find("offer") and intro.find("invitation"))


def _below(item: Item, lines: list[str]) -> str:
    """The line under the item, if it belongs to it."""
    below = "".join(lines[item.line + 1 : item.line + 2])
    belongs = below.startswith((" ", "- ")) or lines[item.line].startswith(("#", "**"))
    return below.strip().removeprefix("- ") if belongs and not is_item(below) else ""


def _question_of(listing: Listing, lines: list[str], closing: str, invites: bool) -> Question:
    asks = _asks_questions(listing, lines)
    ends = [*(item.line for item in listing.items[1:]), len(lines)]
    options = tuple(
        replace(_option(item, _below(item, lines), asks), within=_within(item, lines[item.line + 1 : end]))
        for item, end in zip(listing.items[:_MOST_OPTIONS], ends, strict=False)
    )
    first, intro = listing.items[0].line, _intro(listing, lines)
    above = [
        _sentences(line)[-1].rstrip("*") for line in reversed(lines[max(0, first - 4) : first]) if not is_item(line)
    ]
    asked = [line for line in above if line.endswith(("?", "？"))]
    if not is_item(lines[-1]) and Words.of(closing).find("invitation") and not _NAMES_LABELS.search(closing):
        asked.append(closing)
    texts = [line for line in asked if len(specific_terms(line)) > 1 or (intro == line and specific_terms(line))]
    texts += [intro] if specific_terms(intro) and Words.of(intro).find("invitation") and not is_item(intro) else []
    texts += [line for line in (intro, *(line for line in above if line.startswith("#"))) if _tells_topic(line)]
    text = _NUMBERING.sub("", plain(texts[0], LONGEST_QUESTION)).strip(":：- ") if texts else ""
    return Question(text, options, invites, listed=True, intro=intro)


def _within(item: Item, body: list[str]) -> Question | None:
    """The question that a numbered item puts, with the options that it lists or names."""
    if not item.label.isdigit():
        return None
    body = body[:_LONGEST_BODY]
    inner = next((each for each in find_lists(body) if not each.items[0].label.isdigit()), None)
    ahead = [item.text, *body[: inner.items[0].line]] if inner else [item.text, *body[:2]]
    text = next(iter(_questions(ahead)), "")
    if inner and (text or inner.items[0].label):
        options = tuple(_option(each, "", False) for each in inner.items[:_MOST_OPTIONS])
        return Question(text or split_name(item.text)[0], options, listed=True)
    return Question(text) if text else None


def _tells_topic(line: str) -> bool:
    return len(specific_terms(line)) > 2 and not line.startswith("|") and not is_item(line)


def _option(item: Item, below: str, asks: bool) -> Option:
    name, detail = split_name(item.text)
    below = _sentences(below)[0] if not below.rstrip("*").endswith(":") else ""
    if not terms(_ASIDE.sub("", name)) and not Words.of(name).opens_with("every"):
        name, detail = split_name(detail or below)
    else:
        detail = detail or plain(below, _LONGEST_DETAIL)
        if detail and not specific_terms(name) and not known_names(name):  # "Quick fix" alone would say nothing
            name, detail = plain(f"{name}: {split_name(detail)[0]}", LONGEST_NAME), ""
    if not asks:
        return Option(name, item.label, detail)
    asked = item.text if "?" in item.text else f"{item.text.rstrip(':')}: {below}"
    return Option(name, item.label, detail, plain(asked[: asked.rfind("?") + 1] or item.text, 2 * LONGEST_QUESTION))


def without_praise(text: str) -> str:
    """An option without its "(Recommended)"."""
    if "(" not in text and "（" not in text:
        return text
    marker = phrase("recommended").search(Words.of(text).shape)
    return text[: marker.start()].rstrip() + text[marker.end() :] if marker and marker[0][0] in "(（" else text


def split_name(text: str) -> tuple[str, str]:
    """An option's name, and what is said about it."""
    text = _DANGLING.sub("", without_praise(text.strip(" |")))
    text = _LEADING_DASH.sub(r"\1", text)
    text = text[3:] if text.startswith("Or ") else text
    if text.startswith("**") and (end := text.find("**", 2)) > 0:
        rest = text[end + 2 :]
        if not rest.strip() or _NAME_END.match(rest) or rest.startswith((" (", ":")) or text[end - 1] in ":.?":
            return plain(text[2:end], LONGEST_NAME).rstrip(":.?"), _detail(rest)
    words = Words.of(text.replace("**", ""))
    outside = _ASIDE.sub(lambda aside: "x" * len(aside[0]), words.shape)
    found = _NAME_END.search(outside, 1)
    start, end = found.span() if found else (len(outside), len(outside))
    name, detail = words.cut(0, start).text, words.text[end:]
    aside = _ASIDE.search(name)
    if aside and aside.start() and aside.end() == len(name) and "`" not in aside[0] and aside[0][0] == " ":
        name, detail = name[: aside.start()], detail or aside[0]
    return plain(name, LONGEST_NAME), _detail(detail)


def _detail(text: str) -> str:
    detail = text.strip(" :：—–-|→").replace(" | ", "; ")
    return plain(detail[1:-1] if _ASIDE.fullmatch(detail) else detail, _LONGEST_DETAIL)


def _sentences(line: str) -> list[str]:
    return [part for part in map(str.strip, _SENTENCE_END.split(line)) if part] or [""]


def _questions(lines: list[str]) -> list[str]:
    return [
        _NUMBERING.sub("", plain(sentence, 2 * LONGEST_QUESTION).removeprefix("- "))
        for line in lines
        if "?" in line or "？" in line
        for sentence in _sentences(line)
        if sentence.rstrip('*")').endswith(("?", "？"))
    ]


def _closing_question(lines: list[str]) -> str:
    asked = _questions([line for line in lines[-3:] if not is_item(line)])
    if len(asked) < 2:
        return "".join(asked)
    *_, earlier, last = asked
    if last.startswith(("Or ", "还是", "還是")):
        return f"{earlier[:-1]}, {last[0].lower()}{last[1:]}"
    return earlier if not specific_terms(last) or (_OR.search(earlier) and not _OR.search(last)) else last


def _inline_labels(lines: list[str]) -> Question | None:
    """Options within one line: "either (a) … or (b) …"."""
    for line in reversed(lines):
        if not any(second in line for second in ("b)", "B)", "2)", "ption B", "ption 2")):
            continue
        words = Words.of(line)
        labels = list(_INLINE_LABEL.finditer(words.shape))
        if [label[1] or label[2] for label in labels[:2]] not in (["a", "b"], ["1", "2"]):
            continue
        options: dict[str, Option] = {}
        for label, end in zip(labels, [*(label.start() for label in labels[1:]), len(line)], strict=True):
            name, detail = split_name(_RELATIVE.sub(" - ", words.cut(label.end(), end).text, 1))
            options.setdefault(key := label[1] or label[2], Option(name, key, detail))
        intro = _sentences(words.cut(0, labels[0].start()).text)[-1]
        if all(specific_terms(option.name) for option in options.values()):
            text = plain(intro, LONGEST_QUESTION) if _tells_topic(intro) else ""
            return Question(text, tuple(options.values()), bool(labels[0][2] or _OR.search(words.shape)), listed=True)
    return None


def _glossed(lines: list[str]) -> Question | None:
    """Options whose list is out of sight, and that are explained in passing: "I lean to option 2 (a queue)"."""
    options: dict[str, Option] = {}
    for found in (found for line in lines if "ption " in line for found in _GLOSSED.finditer(line)):
        name = plain(found[2] or found[3], LONGEST_NAME)
        if specific_terms(name) and not Words.of(name).opens_with("explanation"):
            options.setdefault(found[1].lower(), Option(name, found[1].lower()))
    return Question("", tuple(options[label] for label in sorted(options)), listed=True) if options else None


def _rivals(lines: list[str]) -> Question | None:
    """Technologies put side by side with no question: "We could use Redis or Memcached."."""
    for sentence in (each for line in reversed(lines[-4:]) if " or " in line for each in _sentences(line)):
        names = named_options(Words.of(sentence.replace("**", ""))) if " or " in sentence else []
        if len(names) > 1 and kinds_of(names[0]) & kinds_of(names[1]) and all(map(is_name, names)):
            return Question("", tuple(map(Option, names)))
    return None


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
    sides[0] = sides[0].split(_SECOND_QUESTION)[-1]
    lead = sides[0].find("offer")
    sides[0] = sides[0].cut(lead.start()) if lead else sides[0]
    if _COMMA_OR.search(tail.shape) and (lead or tail.text != words.text):
        parts = sides[0].split(_COMMA)
        sides[:1] = parts if not any(part.opens_with("filler") for part in parts[1:]) else sides[:1]
    names = [plain(_bare(side).text, LONGEST_NAME) for side in sides]
    if not 2 <= len(names) <= 5 or not all(map(terms, names)) or any(map(_ONLY_A_LABEL.search, names)):
        return None
    invites = bool(words.find("offer")) or not sides[0].opens_with("auxiliary")  # "Did you mean…" asks for a fact
    return Question(text, tuple(map(Option, names)), invites)


def proposed_in(question: str) -> str:
    """What a yes to "Should the worker keep its cache?" agrees to."""
    words = Words.of(_ASIDE.sub("", question))
    asking = words.split(_LEAD_IN)[-1]
    asks_leave = asking.opens_with("offer") or _after_subject(asking) != asking
    return plain(_bare(asking).text, LONGEST_NAME) if asks_leave and not words.find("either") else ""


def _bare(side: Words) -> Words:
    side = side.split(_RELATIVE)[0].without("filler")
    return _after_subject(side).without("offer").without("auxiliary").without("filler")


def _after_subject(side: Words) -> Words:
    """The "keep its cache" of "should the worker keep its cache"."""
    words = side.shape.split(" ")
    if words[0] != "should":
        return side
    for count, word in enumerate(words[2:7], 2):
        if words[count - 1] not in _DETERMINERS and (word == "be" or is_verb(word)):
            return side.cut(len(" ".join(words[: count + (word == "be")])))
    return side
