"""Options that stand within a sentence."""

import re

from sayonce.reading.offline.choices.agent_prose import OR, sentences_of, tells_topic
from sayonce.reading.offline.choices.options import ASIDE, LONGEST_NAME, split_name
from sayonce.reading.offline.choices.questions import LONGEST_QUESTION, Option, Question, named_options
from sayonce.reading.offline.choices.words import Words
from sayonce.reading.offline.statements.verbs import is_verb
from sayonce.text.options import is_name, kinds_of, option_terms, plain, specific_terms

_INLINE_LABEL = re.compile(
    r"(?<![\w`])\*{0,2}(?:\(?([a-e1-5])\)\*{0,2} |option ([a-e1-5])\*{0,2}(?::\*{0,2}| is(?: to)?| would be(?: to)?) )"
)
_LABEL_WORD = r"\b(?i:option|approach|path|solution) \(?(?P<worded>[a-eA-E1-5])\b\)?"
_LABEL_ALONE = r"(?<![\w`'/+.-])(?:(?P<letter>[A-E])|\((?P<bracketed>[a-eA-E])\))"
_GLOSSED = re.compile(
    rf"(?:{_LABEL_WORD}|{_LABEL_ALONE})"
    r"(?: \((?P<aside>[^()]{4,100})\)|(?::| [—–-]) ?(?P<named>[^.?!,():|]{4,100})"
    r"| is (?P<told>(?:to|the) [^.?!,():]{4,100}))"
)
_NAME_THEN_LABEL = re.compile(
    rf"(?:\*\*(?P<bold>[^*]{{4,100}})\*\*|\b[Tt]he (?P<noun>(?:(?!the )[\w`-]+ ){{0,3}}[\w`-]+)) \({_LABEL_WORD}"
)
_REMARK = re.compile(
    r"^(?:as|after|before|if|when|which|but|and|or|roughly|about)\b"
    r"|\b(?:best|better|right|recommend\w*|(?:simpl|clean|saf|fast|quick|easi|cheap)est|most|least"
    r"|sweet spot|way to go)\b",
    re.IGNORECASE,
)
_COMMA_OR = re.compile(r"(?:,| [—–]) or ")
_RELATIVE = re.compile(", (?:which|since|so|because) ")
_COMMA = re.compile(", ")
_LEAD_IN = re.compile(r": | [—–-] (?!or )|(?<! )—|：")
_SECOND_QUESTION = re.compile(r", and (?=(?:do|should|would|shall) )")
_ASKING_PARTICLE = re.compile("[吗嗎呢]$")
_ONLY_A_LABEL = re.compile(r"^[B-E] (?:on|for) |[Oo]ption [A-E1-5]$")
_STATES = ("be", "live", "stay", "remain", "belong", "appear", "happen")  # verbs that no order begins with
_DETERMINERS = ("the", "a", "an", "our", "each", "every", "my", "your")


def labelled_options(lines: list[str]) -> Question | None:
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
        intro = sentences_of(words.cut(0, labels[0].start()).text)[-1]
        if all(specific_terms(option.name) for option in options.values()):
            text = plain(intro, LONGEST_QUESTION) if tells_topic(intro) else ""
            return Question(text, tuple(options.values()), bool(labels[0][2] or OR.search(words.shape)), listed=True)
    return None


def glossed_options(lines: list[str]) -> Question | None:
    """Options whose list is out of sight, and that are explained in passing: "I lean to option 2 (a queue)"."""
    options: dict[str, Option] = {}
    for found in (found for line in lines for found in _GLOSSED.finditer(line.replace("**", ""))):
        label = (found["worded"] or found["letter"] or found["bracketed"]).lower()
        gloss = found["aside"] or found["named"] or found["told"].removeprefix("to ")
        name = split_name(gloss)[0]
        judges = _REMARK.search(name) or Words.of(name).opens_with("explanation")  # as against saying what it is
        if (specific_terms(name) or found["aside"]) and option_terms(name) and not judges:
            options.setdefault(label, Option(name, label))
    for found in (found for line in lines for found in _NAME_THEN_LABEL.finditer(line)):
        label, name = found["worded"].lower(), found["bold"] or found["noun"]
        if specific_terms(name) and not _REMARK.search(name):
            options.setdefault(label, Option(name, label))
    return Question("", tuple(options[label] for label in sorted(options)), listed=True) if options else None


def rival_technologies(lines: list[str]) -> Question | None:
    """Technologies put side by side with no question: "We could use Redis or Memcached."."""
    for sentence in (each for line in reversed(lines[-4:]) if " or " in line for each in sentences_of(line)):
        names = named_options(Words.of(sentence.replace("**", ""))) if " or " in sentence else []
        if len(names) > 1 and kinds_of(names[0]) & kinds_of(names[1]) and all(map(is_name, names)):
            return Question("", tuple(map(Option, names)))
    return None


def alternatives_in(question: str) -> Question | None:
    """The options of "Should I do this, or that?"."""
    words = Words.of(ASIDE.sub("", question))
    if not words.find("either"):
        return None
    text = plain(question, LONGEST_QUESTION)
    names = named_options(words)
    if len(names) > 1 and all(map(is_name, names)) and (len(names) > 2 or not _COMMA_OR.search(words.shape)):
        return Question(text, tuple(Option(_with_its_aside(name, question)) for name in names))
    tail = next((part for part in reversed(words.split(_LEAD_IN)) if OR.search(part.shape)), words)
    sides = tail.split(_COMMA_OR if _COMMA_OR.search(tail.shape) else OR)
    sides[0] = sides[0].split(_SECOND_QUESTION)[-1]
    lead = sides[0].find("offer")
    sides[0] = sides[0].cut(lead.start()) if lead else sides[0]
    if _COMMA_OR.search(tail.shape) and (lead or tail.text != words.text):
        parts = sides[0].split(_COMMA)
        sides[:1] = parts if not any(part.opens_with("filler") for part in parts[1:]) else sides[:1]
    names = [_with_its_aside(plain(_bare(side).text, LONGEST_NAME), question) for side in sides]
    if not 2 <= len(names) <= 5 or not all(map(option_terms, names)) or any(map(_ONLY_A_LABEL.search, names)):
        return None
    asks_a_fact = sides[0].opens_with("auxiliary") and not sides[0].shape.startswith("should")  # "Did you mean…"
    return Question(text, tuple(map(Option, names)), bool(words.find("offer")) or not asks_a_fact)


def _with_its_aside(name: str, question: str) -> str:
    """In "1 (the last commit) or 2 (the whole branch)", only the brackets say what the options are."""
    start = question.find(f"{name} (")
    points = len(name) == 1 or (Words.of(name).find("pronoun") and not specific_terms(name))
    aside = ASIDE.match(question, start + len(name)) if points and start >= 0 else None
    if aside is None or not specific_terms(aside[0]):
        return name
    return plain(aside[0][2:-1].removesuffix(", recommended") if len(name) == 1 else name + aside[0], LONGEST_NAME)


def proposed_in(question: str) -> str:
    """What a yes to "Should the worker keep its cache?" agrees to."""
    words = Words.of(ASIDE.sub("", question))
    asking = words.split(_LEAD_IN)[-1]
    elliptical = is_verb(re.split(r"[ -]", asking.shape)[0]) and not asking.opens_with("auxiliary")  # "Keep it?"
    asks_leave = elliptical or asking.opens_with("offer") or _after_subject(asking) != asking
    return plain(_bare(asking).text, LONGEST_NAME) if asks_leave and not words.find("either") else ""


def _bare(side: Words) -> Words:
    side = side.split(_RELATIVE)[0].split(_ASKING_PARTICLE)[0].without("filler")
    return _after_subject(side).without("offer").without("auxiliary").without("filler")


def _after_subject(side: Words) -> Words:
    """The "keep its cache" of "should the worker keep its cache"."""
    words = side.shape.split(" ")
    if words[0] != "should":
        return side
    for count, word in enumerate(words[2:7], 2):
        if words[count - 1] not in _DETERMINERS and (word in _STATES or is_verb(word)):
            return side.cut(len(" ".join(words[: count + (word == "be")])))
    return side
