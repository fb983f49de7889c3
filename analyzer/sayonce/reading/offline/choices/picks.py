"""Which option the person's words point at: by label, by place or by name."""

import re
from dataclasses import dataclass
from functools import cache

from sayonce.reading.offline.choices.commits import Clause
from sayonce.reading.offline.choices.lexicon import Role, numerals, phrase
from sayonce.reading.offline.choices.questions import Option, Question
from sayonce.reading.offline.choices.words import Words
from sayonce.text.lexicon import word_class
from sayonce.text.options import option_terms, specific_terms

_PLACES: tuple[tuple[Role, int], ...] = (("first", 0), ("second", 1), ("third", 2), ("last", -1))
_LABEL = r"[#(]?(\d\d?|[a-h]|i{1,3}(?! \w)|iv)(?![a-z0-9'_%]|/\S|\.\d|-[a-z]{2}|-[ai-z])\)?"
_BARE_LABEL = re.compile(_LABEL)
_RANGE_END = re.compile(r"[-–]([2-9b-h])(?![\w/%-]|\.\d)")
_LABEL_END = re.compile(r" ?(?:$|[.,:;!(\n—–，。、]|-+>? |[>/] )|(?<=\))")
_LATEST_LABEL = 80  # characters
_ARTICLE = re.compile(r"(?:the|la|el|le|die|der|das|den|a|o) (?=\w\w|\d)")


@dataclass(frozen=True, slots=True)
class Reference:
    """A pointer to options that does not name them."""

    labels: tuple[str, ...] = ()
    place: int | None = None
    every: int = 0  # "both" and "all": the most options that the word can cover
    worded: bool = False  # "option 2", not just "2"

    def resolve(self, question: Question) -> tuple[Option, ...]:
        options = question.options
        if len(options) < 2 and not (self.labels and options and options[0].label):
            return ()
        if self.every:
            own = tuple(option for option in options if Words.of(option.name).opens_with("every"))
            return own[:1] or (options if len(options) <= self.every else ())
        if self.place is not None:
            return (options[self.place],) if self.place < len(options) else ()
        by_label = {option.label: option for option in options}
        if not options[0].label and question.invites:
            by_label = dict(zip("12345678", options, strict=False))
            by_label |= {} if question.listed else dict(zip("ab", options, strict=False))
        return tuple(by_label[label] for label in self.labels) if by_label.keys() >= set(self.labels) else ()


@cache
def _worded_label() -> re.Pattern[str]:
    return re.compile(rf"(?:{phrase('label').pattern}|\boptions?(?=\d| \d)) ?(?={_LABEL})")


@cache
def _spelled_label() -> re.Pattern[str]:
    numeral = rf"(?:{'|'.join(numerals())})(?![a-z])"
    return re.compile(
        rf"(?:{phrase('label').pattern}|\boptions) ?(?P<numerals>{numeral}(?:{_joiner().pattern}{numeral})*)"
    )


@cache
def _joiner() -> re.Pattern[str]:
    return re.compile(rf"(?: ?(?:,|、|{phrase('also').pattern}) ?){{1,2}}(?:(?:{phrase('label').pattern}) ?)?")


def reference_in(words: Words, anywhere: bool = False) -> Reference | None:
    """Read "2", "option B", "1 and 3", "the latter" or "both" at the start of the words; "option B" may come later."""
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
    if (found := words.opens_with("every")) and _ends_label(words, found.end()):
        return Reference(every=4 if found[0].startswith("all") else 2)
    return None


def _after_label_word(words: Words, start: int | None) -> tuple[str, ...]:
    """The labels of "option B" or "options two and three", at that place or else near the start."""

    def find(pattern: re.Pattern[str]) -> re.Match[str] | None:
        return pattern.search(words.shape, 0, _LATEST_LABEL) if start is None else pattern.match(words.shape, start)

    if worded := find(_worded_label()):
        labels, end = _labels(words.shape, worded.end())
        is_article = labels == ("a",) and words.text[end - 1] == "a" and not _ends_label(words, end)
        return () if is_article else labels
    if (spelled := find(_spelled_label())) and _ends_label(words, spelled.end()):
        return tuple(numerals()[word] for word in re.findall("|".join(numerals()), spelled["numerals"]))
    return ()


def widened(reference: Reference, clause: Clause) -> Reference:
    """With the labels that follow in the sentence, since "do 1, 2 and 3" is split into clauses."""
    start = clause.sentence.text.find(clause.wanted.text)
    wider = reference_in(clause.sentence.cut(start)) if start >= 0 and reference.labels else None
    return wider if wider and wider.labels[:1] == reference.labels[:1] else reference


def worded_labels(words: Words) -> list[str]:
    """The labels that follow a word such as "option"."""
    references = (reference_in(words.cut(found.start())) for found in _worded_label().finditer(words.shape))
    return [label for reference in references if reference for label in reference.labels]


def _labels(shape: str, start: int) -> tuple[tuple[str, ...], int]:
    labels: list[str] = []
    end = start
    while (label := _BARE_LABEL.match(shape, start)) and len(labels) < 9:
        if labels and (label[1].isdigit() != labels[0].isdigit() or label[1] in labels):
            break
        labels.append(label[1])
        end = label.end()
        if (span := _RANGE_END.match(shape, end)) and (between := _up_to(label[1], span[1])):
            labels += between
            end = span.end()
        if not (joiner := _joiner().match(shape, end)):
            break
        start = joiner.end()
    return tuple(labels), end


def _up_to(first: str, last: str) -> list[str]:
    """The "2" and "3" of "1-3"."""
    counts = len(first) == 1 and first.isdigit() == last.isdigit()
    return list(map(chr, range(ord(first) + 1, ord(last) + 1))) if counts else []


def _ends_label(words: Words, end: int) -> bool:
    if _LABEL_END.match(words.shape, end):
        return True
    following = words.cut(end)
    if words.text[:end] == "A" and following.without("verb").opens_with("determiner"):
        return True  # "A update the docs", where no article could stand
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
    if len(quoted := [each for _, each in named if _opens_with(text, each.name)]) == 1 and quoted[0] is not option:
        count = len(option_terms(quoted[0].name))
        return Naming(quoted[0], count, 1, count / len(said))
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


def _opens_with(text: str, name: str) -> bool:
    """Whether the text starts with the whole of a name of several words."""
    name = name.rpartition("] ")[2].casefold()
    return " " in name and text.casefold().startswith(f"{name} ")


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
