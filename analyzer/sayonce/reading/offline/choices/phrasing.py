"""Put a clause of the person's into a record: as the choice, and as the question that it implies."""

import re

from sayonce.reading.offline.choices.commits import Clause
from sayonce.reading.offline.choices.lexicon import phrase
from sayonce.reading.offline.choices.options import LONGEST_NAME
from sayonce.reading.offline.choices.words import Words, is_english
from sayonce.reading.offline.statements.verbs import is_verb
from sayonce.text.options import plain, specific_terms

NAMES_ITS_OBJECT = ("commit", "order", "tentative", "proposal", "approval")
_ARTICLES = ("The ", "An ")
_TRAILING = re.compile(r"(?:,? (?:please|pls|then|too|instead|i think|i guess))+$", re.IGNORECASE)
_REFUSAL = re.compile(
    r"(?P<need>(?:(?:i|we) )?(?:don'?t|do not|no longer) (?:think we )?(?:really )?(?:need|want(?! to ))"
    r"|no need(?: for)?) "
    r"|(?:let'?s not|we should(?: not|n'?t)|(?:i|we) (?:won'?t|wouldn'?t|don'?t(?= want to ))|don'?t|do not) "
    r"(?:want to |(?!think |know |see ))"
)
_SHOULD = re.compile(
    r"(?!(?i:i|you|it|that|this) )((?:\S+ ){0,3}?\S+) "
    r"(?:(?:should|must|needs? to|ha(?:s|ve) to|ought to|can(?= (?:stay|go|live|remain)\b))(?!(?i: not)) "
    r"|(?=(?P<placed>(?:belong|stay|live|go)(?:e?s)?) (?:in|into|on|under|with|to) ))"
)
_NEED = re.compile(r"we (?:do |still |only |just )?need (?!to )")
_VALUE = re.compile(r"\b(?:set|bump|raise|lower|cap|limit|default|reduce|increase) .{0,60}?\bto \d+")
_POINTER = re.compile(
    r"(?:^|[#(]|\b(?i:for|with|to|on|and|do|fix|option|step|phase|item|issue|finding|improvement|suggestion|point"
    r"|piece|part|task) )"
    r"(?:\d\d?|[B-H])(?![\w.-]| [a-z]+s\b)"
    r"|\b(?:you|your|best|recommendations?)\b|\bboth$|\b[b-eB-E]$|\b(?:these|those) \d$"
)


def wording(clause: Clause) -> str:
    """The clause, with the rest of its sentence where that is short and neither asks nor explains."""
    words = object_of(clause)
    if clause.negated and not words.find("negation"):
        words = clause.words
    start = clause.sentence.text.find(words.text)
    if start < 0 or clause.force == "approval" or clause.sentence.shape.endswith("?") or not words.shape.isascii():
        return tidy(words)
    rest = clause.sentence.cut(start).before("reason")
    tail = rest.cut(len(words.text))
    continues = len(words.text) < len(rest.text) <= LONGEST_NAME and not tail.opens_with("explanation")
    return tidy(rest if continues and specific_terms(tail.without("assent").text) else words)


def object_of(clause: Clause) -> Words:
    if clause.force in NAMES_ITS_OBJECT:
        return clause.wanted
    words = clause.words.without("polite").without("filler")
    return words.before("contrast") if clause.rejected else words


def tidy(words: Words) -> str:
    text = plain(words.text, LONGEST_NAME)
    # A clause that ends an aside is cut out with the closing bracket.
    return _TRAILING.sub("", text if "(" in text else text.removesuffix(")"))


def implied_question(clause: Clause) -> str:
    """The English question that the clause answers, or nothing where it has no such form."""
    if refusal := _REFUSAL.match(clause.words.shape):
        return f"{'Do we need' if refusal['need'] else 'Should we'} {tidy(clause.words.cut(refusal.end()))}?"
    if clause.force == "bare":
        return _question_of_norm(clause.words)
    does_without = clause.force in NAMES_ITS_OBJECT and clause.wanted.shape.startswith("no ")
    if clause.negated and not (does_without or clause.wanted.opens_with("stance")):
        return ""
    wish = tidy(object_of(clause))
    if clause.force in NAMES_ITS_OBJECT:
        return f"Should we go with {_uncapitalised(wish) if wish.startswith(_ARTICLES) else wish}?"
    return f"Should we {_uncapitalised(wish)}?"


def _question_of_norm(words: Words) -> str:
    """For "the cache must be shared", "sessions belong in the table" and "we need a queue"."""
    if need := _NEED.match(words.shape):
        return f"Do we need {tidy(words.cut(need.end()))}?"
    if not (should := _SHOULD.match(words.text)):
        return ""
    rest, verb = tidy(words.cut(should.end())), should["placed"]
    if verb:
        rest = ("go" if verb == "goes" else verb.removesuffix("s")) + rest.removeprefix(verb)
    return f"Should {_uncapitalised(should[1])} {rest}?"


def question_for(chosen: str) -> str:
    """The question to which these words are the answer."""
    if not is_english(chosen):
        return f"{chosen}?"
    return f"Should we {_uncapitalised(chosen)}?" if is_verb(chosen.split()[0]) else f"Should we go with {chosen}?"


def takes_a_side(clause: Clause) -> bool:
    """Whether a clause that asks for nothing still says what is to be: "we don't need a cache"."""
    return bool(_REFUSAL.match(clause.words.shape) or _question_of_norm(clause.words))


def refused_in(chosen: str) -> str:
    """The "set that up" of "we don't need to set that up"."""
    refusal = _REFUSAL.match(Words.of(chosen).shape)
    return chosen[refusal.end() :].removeprefix("to ") if refusal else ""


def leans(chosen: str) -> bool:
    """Whether the words open with a pronoun, and so need the question that they answer."""
    shape = Words.of(chosen).shape
    pronoun = phrase("pronoun").search(shape)
    return pronoun is not None and shape.count(" ", 0, pronoun.start()) < 3


def is_fragment(chosen: str) -> bool:
    """Whether the words point at something that no record shows ("do 3", "your plan"), or are cut off."""
    return _POINTER.search(_VALUE.sub("", chosen)) is not None or chosen.count("(") != chosen.count(")")


def _uncapitalised(text: str) -> str:
    return text[:1].lower() + text[1:] if text[1:2].islower() else text
