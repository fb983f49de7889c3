"""Which of an agent's lists are there to choose from or to answer, and what they ask."""

import re
from dataclasses import replace

from sayonce.reading.offline.choices.agent_prose import as_title, questions_in, sentences_of, tells_topic
from sayonce.reading.offline.choices.lexicon import fold
from sayonce.reading.offline.choices.lists import Item, Listing, find_lists, is_bullet, is_item
from sayonce.reading.offline.choices.offered_sections import unmarked_listing
from sayonce.reading.offline.choices.options import ASIDE, LONGEST_DETAIL, LONGEST_NAME, split_name
from sayonce.reading.offline.choices.questions import LONGEST_QUESTION, Option, Question
from sayonce.reading.offline.choices.words import Words
from sayonce.reading.offline.statements.verbs import is_verb
from sayonce.text.options import is_name, kinds_of, known_names, option_terms, plain, specific_terms

_MOST_OPTIONS = 20
_LONGEST_BODY = 12  # lines
_OR_ITEM = re.compile(r"^\W{0,4}Or |, (?:and/)?or$")
_THEN = re.compile(r"\W{0,4}Then ")  # steps, and not rivals
_NAMES_LABELS = re.compile(r"(?<![\w.-])(?:\d|[B-E]|[Oo]ption[ -][A-E])(?![\w.-])")
_NUMBERED_PART = re.compile(r"(?:Part|Phase|Tier|Level) [A-F\d]$")
_POINTS_ELSEWHERE = re.compile(r"^(?:\w+ ){1,3}[Oo]ption [1-9A-E]$")  # "Commit to Option C"
_UNFINISHED = (" that", " which", " to", " by", " with")  # what is left of "Add a shim that: …"
_NAMES_AN_OPTION = re.compile(r"\b[Oo]ption [1-9A-E]\b")
_NO_TITLE = re.compile(rf"\[…\]|{_NAMES_AN_OPTION.pattern}|^Let me ")  # clipped, a verdict, or an aside


def listed_questions(lines: list[str], closing: str) -> list[Question]:
    """The likeliest to be answered first."""
    ranked = [(_rank(listing, lines), listing) for listing in reversed(find_lists(lines)[-8:])]
    if not any(rank for rank, _ in ranked) and (unmarked := unmarked_listing(lines, closing)):
        ranked.append((1, unmarked))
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
    if not listing.worded and all(map(_NAMES_AN_OPTION.search, (closing, "\n".join(lines[: first.line])))):
        asked = False  # the question is about options that came before this list
    if not first.label:
        names = all(is_name(split_name(item.text)[0]) for item in listing.items[:6])
        weighs = Words.of(first.text).opens_with("tradeoff")  # the pros and cons of one option
        reasons = bool(weighs or Words.of(intro).find("proposal") or Words.of(intro).find("reason"))
        return int(
            len(listing.items) <= 6
            and not reasons
            and (introduced or (asked and names))
            and not is_item(lines[first.line - 1])
        )
    if _asks_questions(listing, lines) or any(_THEN.match(item.text) for item in listing.items):
        return 0
    joined = any(_OR_ITEM.search(item.text) for item in listing.items)
    kinds = [kinds_of(item.text[:40]) for item in listing.items[:2]]
    rivals = bool(kinds[0] & kinds[1]) and all(is_name(split_name(item.text)[0]) for item in listing.items[:2])
    return 4 * listing.worded + 2 * first.label.isalpha() + 2 * (introduced or joined) + asked + rivals


def _asks_questions(listing: Listing, lines: list[str]) -> bool:
    """Whether the items are to be answered one by one, and not to be picked from."""
    if listing.worded or not listing.items[0].label:
        return False
    if not listing.items[0].label.isdigit():  # "A) Add a cache?" is an option
        return all(_is_own_question(item.text) for item in listing.items)
    asking = sum("?" in fold(f"{item.text} {_below(item, lines)}") for item in listing.items)
    if asking * 2 <= len(listing.items) or any(_OR_ITEM.search(item.text) for item in listing.items):
        return False
    if len(lines) == listing.items[-1].line + 2 and _asks_which(lines[-1]):
        return False
    intro = Words.of(_intro(listing, lines))
    return not (intro.shape.endswith(":") and intro.find("offer") and intro.find("invitation"))


def _is_own_question(text: str) -> bool:
    words = Words.of(text.replace("**", ""))
    return "?" in words.shape and bool(words.find("either") or words.opens_with("open_question"))


def _asks_which(line: str) -> bool:
    """Options may each end in a question mark, and "Which approach do you prefer?" shows that they are rivals."""
    words = Words.of(line.strip("* "))
    return bool(words.opens_with("invitation") and words.find("label") and not words.find("next_task"))


def _below(item: Item, lines: list[str]) -> str:
    """The line under the item, if it belongs to it."""
    below = "".join(lines[item.line + 1 : item.line + 2])
    own = lines[item.line]
    if not below.startswith(" ") and is_bullet(own):
        return ""  # the next bullet is a rival
    belongs = below.startswith((" ", "- ")) or own.startswith(("#", "**"))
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
        sentences_of(line)[-1].rstrip("*") for line in reversed(lines[max(0, first - 4) : first]) if not is_item(line)
    ]
    asked = [line for line in above if line.endswith(("?", "？"))]
    # A remark may stand between the question and its list.
    asked += [each for each in questions_in(lines[max(0, first - 1) : first])[-1:] if _opens_a_choice(each)]
    if not is_item(lines[-1]) and Words.of(closing).find("invitation") and not _NAMES_LABELS.search(closing):
        asked.append(closing)
    texts = [line for line in asked if len(specific_terms(line)) > 1 or (intro == line and specific_terms(line))]
    texts += [intro] if specific_terms(intro) and Words.of(intro).find("invitation") and not is_item(intro) else []
    leads = [intro] if intro.endswith((":", "：")) else []
    texts += [line for line in (*leads, *(line for line in above if line.startswith("#"))) if tells_topic(line)]
    texts = [line for line in texts if not _NO_TITLE.search(line)]
    text = as_title(texts[0], LONGEST_QUESTION) if texts else ""
    if texts and texts[0] == intro and len(specific_terms(intro)) < 2:  # "The plan is saved. Two ways to run it:"
        text = as_title(" ".join(sentences_of(lines[first - 1])[-2:]), LONGEST_QUESTION)
    return Question(text, options, invites, listed=True, intro=intro)


def _opens_a_choice(question: str) -> bool:
    return not is_item(question) and bool(Words.of(question).opens_with("open_question"))


def _within(item: Item, body: list[str]) -> Question | None:
    """The question that a numbered item puts, with the options that it lists or names."""
    if not item.label.isdigit():
        return None
    body = body[:_LONGEST_BODY]
    inner = next((each for each in find_lists(body) if not each.items[0].label.isdigit()), None)
    ahead = [item.text, *body[: inner.items[0].line]] if inner else [item.text, *body[:2]]
    text = next(iter(questions_in(ahead)), "")
    if inner and (text or inner.items[0].label):
        options = tuple(_option(each, "", False) for each in inner.items[:_MOST_OPTIONS])
        return Question(text or split_name(item.text)[0], options, listed=True)
    return Question(text) if text else None


def _option(item: Item, below: str, asks: bool) -> Option:
    name, detail = split_name(item.text)
    below = sentences_of(below)[0] if not below.rstrip("*").endswith(":") else ""
    if not option_terms(ASIDE.sub("", name)) and not Words.of(name).opens_with("every"):
        name, detail = split_name(detail or below)
    else:
        detail = detail or plain(below, LONGEST_DETAIL)
        # "Quick fix", "Rename", "Part A"
        is_stub = is_verb(name) or _NUMBERED_PART.match(name) or name.endswith(_UNFINISHED)
        says_nothing = is_stub or not specific_terms(name)
        if detail and _POINTS_ELSEWHERE.search(name):
            name, detail = split_name(detail)
        if detail and says_nothing and not known_names(name):
            name, detail = plain(f"{name}: {split_name(detail)[0]}", LONGEST_NAME), ""
    if not asks:
        return Option(name, item.label, detail)
    asked = item.text if "?" in fold(item.text) else f"{item.text.rstrip(':')}: {below}"
    asked = asked[: fold(asked).rfind("?") + 1] or item.text
    return Option(name, item.label, detail, plain(asked, 2 * LONGEST_QUESTION))
