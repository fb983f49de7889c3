"""Which option the person's words point at: by label, by place or by name."""

import re
from dataclasses import dataclass
from functools import cache

from sayonce.reading.offline.choices.phrases import Role, Words, phrase
from sayonce.reading.offline.choices.questions import Option, Question
from sayonce.text.lexicon import word_class
from sayonce.text.options import option_terms, specific_terms

_PLACES: tuple[tuple[Role, int], ...] = (("first", 0), ("second", 1), ("third", 2), ("last", -1))
_LABEL = r"[#(]?(\d\d?|[a-h])(?![a-z0-9'_%]|/\S|\.\d|[-–]\w)\)?"
_BARE_LABEL = re.compile(_LABEL)
_LABEL_END = re.compile(r" ?(?:$|[.,:;!(\n—–，。、]|-+>? |[>/] )|(?<=\))")
_LATEST_LABEL = 80  # characters
CAPITAL = re.compile(r"(?<![\w`'/.–-])(?!A [a-z]{3})[A-F](?![\w`'/+#–-]|\.\w)")  # a label in mid-sentence
_ARTICLE = re.compile(r"(?:the|la|el|le|die|der|das|den|a|o) (?=\w\w|\d)")


@dataclass(frozen=True, slots=True)
class Reference:
    """A pointer to options that does not name them."""

    labels: tuple[str, ...] = ()
    place: int | None = None
    worded: bool = False  # "option 2", not just "2"

    def resolve(self, question: Question) -> tuple[Option, ...]:
        options = question.options
        if len(options) < 2:
            return ()
        if self.place is not None:
            return (options[self.place],) if self.place < len(options) else ()
        by_label = {option.label: option for option in options}
        if not options[0].label and question.invites:
            by_label = dict(zip("12345678", options, strict=False))
        return tuple(by_label[label] for label in self.labels) if by_label.keys() >= set(self.labels) else ()


@cache
def _worded_label() -> re.Pattern[str]:
    return re.compile(rf"(?:{phrase('label').pattern}|\boptions?(?=\d| \d)) ?(?={_LABEL})")


@cache
def _joiner() -> re.Pattern[str]:
    return re.compile(rf"(?: ?(?:,|、|{phrase('also').pattern}) ?){{1,2}}(?:(?:{phrase('label').pattern}) ?)?")


def reference_in(words: Words, anywhere: bool = False) -> Reference | None:
    """Read "2", "option B", "1 and 3" or "the latter" at the start of the words; "option B" may come later."""
    article = _ARTICLE.match(words.shape)
    start = article.end() if article else 0
    if labels := _after_label_word(words, None if anywhere else start):
        return Reference(labels, worded=True)
    labels, end = _labels(words.shape, start if words.shape[start : start + 1].isdigit() else 0)
    if labels and _ends_label(words, end):
        return Reference(labels)
    rest = words.cut(article.end()) if article else words
    for role, place in _PLACES:
        if (found := rest.opens_with(role)) and _ends_place(rest.cut(found.end()), found[0]):
            return Reference(place=place)
    return None


def _after_label_word(words: Words, start: int | None) -> tuple[str, ...]:
    """The label of "option B", at that place or else near the start."""
    pattern = _worded_label()
    worded = pattern.search(words.shape, 0, _LATEST_LABEL) if start is None else pattern.match(words.shape, start)
    labels, end = _labels(words.shape, worded.end()) if worded else ((), 0)
    is_article = labels == ("a",) and words.text[end - 1] == "a"
    # "Option 1 would…" opens a remark.
    return labels if _ends_label(words, end) or (start is None and not is_article) else ()


def options_in(words: Words, question: Question) -> set[Option]:
    """Every option that the words may be speaking of, by its label or by a term that is its alone."""
    labels = [*(found[1] for found in _worded_label().finditer(words.shape)), *CAPITAL.findall(words.text)]
    references = [reference_in(words), *(Reference((label.lower(),)) for label in labels)]
    found = {option for each in references if each for option in each.resolve(question)}
    said = option_terms(words.text)
    for option in question.options:
        others = (option_terms(other.name) for other in question.options if other is not option)
        if said & specific_terms(option.name).difference(*others):
            found.add(option)
    return found


def _labels(shape: str, start: int) -> tuple[tuple[str, ...], int]:
    labels: list[str] = []
    end = start
    while (label := _BARE_LABEL.match(shape, start)) and len(labels) < 9:
        if labels and (label[1].isdigit() != labels[0].isdigit() or label[1] in labels):
            break
        labels.append(label[1])
        end = label.end()
        if not (joiner := _joiner().match(shape, end)):
            break
        start = joiner.end()
    return tuple(labels), end


def _ends_label(words: Words, end: int) -> bool:
    if _LABEL_END.match(words.shape, end):
        return True
    following = words.cut(end)
    if words.text[:end] == "a" and following.shape.startswith(("first", "for")):
        return False
    return bool(following.opens_with("after_label") or following.opens_with("commit_after"))


def _ends_place(following: Words, ordinal: str) -> bool:
    if not following or ordinal in ("former", "latter") or not ordinal.isascii():
        return True
    return bool(following.opens_with("label") or following.opens_with("after_label")) or following.shape.startswith(
        ("one", "suggestion", "recommendation", "idea")
    )


@dataclass(frozen=True, slots=True)
class Naming:
    option: Option
    hits: int
    coverage: float  # of the option's terms
    focus: float  # the share of the person's terms that are the option's


def named_in(text: str, question: Question) -> Naming | None:
    """The one option that the text names, if it tells it from the others."""
    said = option_terms(text)
    if not said:
        return None
    meant = said | {f"{term}~" for term in said & word_class("everyday", "options")}
    named = sorted(
        ((meant & option_terms(option.name), option) for option in question.options if meant & _own_terms(option)),
        key=lambda pair: (-len(pair[0]), len(option_terms(pair[1].name))),
    )
    if not named:
        return None
    (hits, option), *others = named
    whole = hits == option_terms(option.name) or (
        ": " in option.name and hits == option_terms(option.name.partition(": ")[0])
    )
    for other_hits, other in others:
        rival = other_hits - hits and (other_hits == option_terms(other.name) or len(other_hits) == len(hits))
        if rival or (other_hits == hits and not (whole and option_terms(other.name) != hits)):
            return None
    if not whole and not (
        hits & specific_terms(option.name) or len(hits) > 1 or (hits == said and len(question.options) == 2)
    ):
        return None
    # One who pastes an option pastes what is said of it too.
    own = said & option_terms(option.detail) | hits if whole and len(hits) > 1 else hits
    return Naming(option, len(hits), 1 if whole else len(hits) / len(option_terms(option.name)), len(own) / len(said))


def _own_terms(option: Option) -> frozenset[str]:
    """To say "delegate" is not to pick "do it myself instead of delegating"."""
    name = Words.of(option.name)
    rival = name.find("contrast")
    return option_terms(name.cut(0, rival.start()).text if rival and not rival[0].endswith("not") else option.name)


def recommended_in(message: str, question: Question) -> Option | None:
    """The option that the agent says it would take."""
    words = Words.of(message[-4000:].replace("**", ""))
    leads = [words.cut(found.end(), found.end() + 120) for found in phrase("proposal").finditer(words.shape)]
    passages = [lead.first_clause().before("reason").before("contrast") for lead in reversed(leads[-3:])]
    for found in list(phrase("recommended").finditer(words.shape))[-2:]:
        start = max(words.shape.rfind(mark, 0, found.start()) for mark in ("\n", ", ", "。"))
        passages.append(words.cut(max(start + 1, found.start() - 120), found.start()))
    for passage in passages:
        reference = reference_in(passage)
        if reference and len(options := reference.resolve(question)) == 1:
            return options[0]
        if naming := named_in(passage.text, question):
            return naming.option
    return None
