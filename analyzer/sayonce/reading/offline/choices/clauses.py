"""Take a typed turn apart: its questions, and what each clause commits to."""

import re
from dataclasses import dataclass
from typing import Literal

from sayonce.model.events import Turn
from sayonce.reading.offline.choices.phrases import Role, Words, phrase
from sayonce.reading.offline.choices.questions import LONGEST_DETAIL, Question, name_in, read_question
from sayonce.text import prose
from sayonce.text.options import option_terms, plain

Force = Literal["commit", "order", "tentative", "start", "proposal", "approval", "request", "bare"]

_MOST_SENTENCES = 10
_MOST_CLAUSES = 6
_CLAUSE_BREAK = re.compile(
    r"[,;](?!\d)|[，、；—]| –| -{1,2}>? |\.\.\.+|…"
    r"|(?<!\banything)(?<!\beverything)(?<!^all) (?=(?:but|so(?! that)|(?:and )?then) "
    r"|(?:and )?(?:let'?s|i'll|we'll|(?:i|we)(?:'ve)? (?:decided|settled)) )"
)
_QUESTION_ENDS = ("?", "か", "か。", "吗", "嗎", "怎么样", "怎麼樣")
_RESOLVE = re.compile(r"let'?s |(?:i|we)(?:'ll| will) ")
_WHY_NOT = re.compile(r"why (?:not|don'?t we) ")
_FILE_NAME = re.compile(r"\w+[./]\w")  # "update.sh" is no order
_LEADS: tuple[tuple[Role, Force], ...] = (
    ("commit", "commit"),
    ("tentative", "tentative"),
    ("proposal", "proposal"),
    ("order", "order"),
    ("start", "start"),
)
_TRAILS: tuple[tuple[Role, Force], ...] = (("commit_after", "commit"), ("approval", "approval"))


@dataclass(frozen=True, slots=True)
class Clause:
    force: Force
    words: Words  # all of it but the fillers and the reason
    wanted: Words  # what the commit phrase is about
    rejected: Words
    negated: bool
    sentence: Words
    number: int  # of the sentence
    asks: bool

    @property
    def refuses(self) -> bool:
        """Whether it is against what it names: "not 2", "2 is too slow", "instead of polling"."""
        return self.negated or bool(self.wanted.find("objection") or self.words.opens_with("contrast"))


@dataclass(frozen=True, slots=True)
class ParsedTurn:
    turn: Turn
    sentences: list[Words]
    questions: dict[int, Question]  # by sentence
    clauses: list[Clause]  # those after the last reversal, outside the questions
    reverses: bool  # takes back the choice of an earlier turn
    assents: bool  # opens by agreeing, and does not go on to disagree

    @property
    def only_assents(self) -> bool:
        rests = (clause.words.without("assent").without("filler").without("assent") for clause in self.clauses)
        return self.assents and not any(rests)


def parse_turn(turn: Turn) -> ParsedTurn:
    sentences = _before_handover(own_sentences(turn.text))
    first = sentences[0] if sentences else Words("", "")
    if len(sentences) > 1 and not first.without("filler"):
        del sentences[0]  # a "Yes." or "No." is not counted
    if len(sentences) > _MOST_SENTENCES:
        del sentences[_MOST_SENTENCES - 2 : -2]
    questions: dict[int, Question] = {}
    clauses: list[Clause] = []
    reverses = False
    for number, sentence in enumerate(sentences):
        if reversals := list(phrase("reversal").finditer(sentence.shape)):
            # After a commit in the same turn, it is that one that is taken back.
            earlier = [*clauses, *read_clauses(sentence.cut(0, reversals[0].start()), number)]
            reverses = reverses or not any(clause.force == "commit" for clause in earlier)
            clauses, end = [], reversals[-1].end()
            sentence = sentences[number] = Words(sentence.text[end:], sentence.shape[end:])
        found = read_clauses(sentence, number)
        if question := read_question(sentence):
            questions[number] = question
            found = [clause for clause in found[1:] if clause.force == "commit" and not clause.asks]
        clauses += found
    agrees = first.cut().opens_with("assent") or first.without("filler").opens_with("assent")
    doubts = first.shape.endswith("?") or any(clause.negated for clause in clauses[:1])
    return ParsedTurn(turn, sentences, questions, clauses, reverses, bool(agrees) and not doubts)


def own_sentences(text: str) -> list[Words]:
    written, masked = prose.normalise(text), prose.mask(text)
    return [Words(written[start:end], Words.of(masked[start:end]).shape) for start, end in prose.sentences(text)]


def _before_handover(sentences: list[Words]) -> list[Words]:
    """What follows "review this:" is put up for judgement, and commits the person to nothing."""
    for at, sentence in enumerate(sentences):
        if (found := sentence.find("second_opinion")) and (found[0].endswith(":") or not at):
            return [*sentences[:at], Words(sentence.text[: found.end()], sentence.shape[: found.end()])]
    return sentences


def read_clauses(sentence: Words, number: int) -> list[Clause]:
    asks = sentence.shape.endswith(_QUESTION_ENDS)
    main = _without_reason(sentence)
    parts = [part for part in main.split(_CLAUSE_BREAK)[:_MOST_CLAUSES] if part]
    clauses: list[Clause] = []
    for at, part in enumerate(parts):
        words = part.without("filler")
        if not words:
            continue
        if words.opens_with("condition"):
            break
        following = parts[at + 1] if at + 1 < len(parts) else None
        force, wanted = _force(words)
        if force == "commit" and not wanted and following:  # "final answer, Postgres"
            wanted = following
        wanted, rejected = _contrast(wanted, following)
        suggests = _WHY_NOT.match(words.shape)
        negation = phrase("negation").search(words.shape, suggests.end() if suggests else 0)
        negated = negation is not None and _negates(negation, words, wanted, rejected)
        if at and f"{parts[at - 1].shape} {words.shape}" in main.shape:  # "I don't think we'll use it"
            negated = negated or bool(parts[at - 1].find("negation") or parts[at - 1].find("condition"))
        # In "let's keep it, can you show me?" only the second clause asks.
        opens_asking = at == 0 and force != "commit" and words.opens_with("polite") and not _RESOLVE.match(words.shape)
        last = following is None or bool(opens_asking)
        clauses.append(Clause(force, words, wanted, rejected, negated, sentence, number, asks and last))
    return clauses


def _without_reason(sentence: Words) -> Words:
    if not sentence.shape.isascii() and (found := sentence.find("reason_after")):
        return sentence.cut(found.end())
    found = sentence.find("reason")
    if found and not sentence.cut(0, found.start()).without("filler"):  # "since it is faster, use Vite"
        comma = _CLAUSE_BREAK.search(sentence.shape, found.end())
        return sentence.cut(comma.end() if comma else len(sentence.shape))
    if found and (later := re.search(r"[,;] (?:so )?(?=let'?s |i'll |we'll )", sentence.shape[found.end() :])):
        return sentence.cut(found.end() + later.end())
    return sentence.cut(0, found.start()) if found else sentence


def _force(words: Words) -> tuple[Force, Words]:
    for role, force in _LEADS:
        if lead := words.opens_with(role):
            return force, words.cut(lead.end())
    polite = words.opens_with("polite")
    rest = words.cut(polite.end()).without("filler") if polite else words
    if change := rest.opens_with("change"):
        return "commit", rest.cut(change.start())
    if polite and (lead := rest.opens_with("commit") or rest.opens_with("order")):
        return "order", rest.cut(lead.end())
    if polite or (words.opens_with("verb") and not _FILE_NAME.match(words.shape)):
        return "request", rest
    for role, force in _TRAILS:
        for trail in phrase(role).finditer(words.shape, 1):
            if not option_terms(words.cut(trail.end()).before("subject").text):
                return force, words.cut(0, trail.start())
    return "bare", words


def _contrast(wanted: Words, following: Words | None) -> tuple[Words, Words]:
    """Split "X instead of Y" into X and Y."""
    if change := wanted.opens_with("change"):
        old, *new = wanted.cut(change.end()).split(phrase("change_to"))
        if new:
            return new[0], old
    if found := phrase("contrast").search(wanted.shape, 1):
        rejected = wanted.cut(found.end())
        if not found[0].endswith("not") or name_in(rejected):
            return wanted.cut(0, found.start()), rejected
    if not wanted.shape.isascii() and (found := wanted.find("contrast_after")):
        return wanted.cut(found.end()), wanted.cut(0, found.start())
    if (found := wanted.find("preferred_to")) and name_in(wanted) and name_in(wanted.cut(found.end())):
        return wanted.cut(0, found.start()), wanted.cut(found.end())
    if following and (found := following.opens_with("contrast")):
        return wanted, following.cut(found.end())
    return wanted, Words("", "")


def _negates(negation: re.Match[str], words: Words, wanted: Words, rejected: Words) -> bool:
    """Whether the negation is about what is wanted, not about what is rejected or a detail after it."""
    if phrase("condition").search(words.shape, 1, negation.start()):  # "fall back if it is not there"
        return False
    if not wanted.find("negation"):
        return not rejected and negation.start() < words.shape.find(wanted.shape)
    return not (negation[0] in ("without", "no", "sin", "sem", "sans", "ohne") and wanted.before("negation"))


def reason_in(sentences: list[Words], number: int) -> str:
    """The reason given in that sentence or the next."""
    for at, sentence in enumerate(sentences[number : number + 2]):
        if sentence.shape.endswith("?"):
            break
        if not sentence.shape.isascii() and (found := sentence.find("reason_after")):
            return plain(sentence.cut(0, found.start()).without("filler").text, LONGEST_DETAIL)
        found = sentence.opens_with("reason") if at else sentence.find("reason")
        if found:
            reason = sentence.cut(found.end())
            leading = not at and not sentence.cut(0, found.start()).without("filler")
            return plain((reason.split(_CLAUSE_BREAK)[0] if leading else reason).text, LONGEST_DETAIL)
        starts = [0] if at else [part.end() for part in _CLAUSE_BREAK.finditer(sentence.shape)]
        for rest in map(sentence.cut, starts):
            if (
                rest.opens_with("explanation")
                and len(option_terms(rest.text)) > 0
                and not rest.opens_with("commit_after")
            ):
                return plain(rest.text, LONGEST_DETAIL)
    return ""
