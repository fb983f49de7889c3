"""Widen a sentence to all that bears on it: the rest of a wrapped line, an exception after it, the head of its list."""

import re
from typing import NamedTuple

from sayonce.text.lexicon import word_class
from sayonce.text.prose import Span, normalise, sentences
from sayonce.text.terms import tokens

_REACH = 4  # sentences, each way
_LOOK_BACK = 1500  # characters, for the head of a list
_QUALIFIES = re.compile(
    r"""\W*(?:(?:and|or|well|ok|oh),?\ )?(?:(?:unless|except|excluding|but|however|(?:al)?though|only|until|otherwise
      | apart\ from|aside\ from|other\ than|as\ long\ as|provided|at\ least|even\ (?:if|when)|not|if|when(?:ever)?
      | (?:just\ )?(?:for\ (?:now|today|the\ moment)|this\ (?:once|time))
      | salvo|excepto|exceto|a\ menos|a\ no\ ser|a\ não\ ser|pero|mas|s[oó]lo|só|apenas|sauf|à\ moins|mais|seulement
      | außer|es\ sei\ denn|aber|nur)\b | 除非|除了|但|不过|只有|ただし|でも)
      | .*(?:\b(?:exceptions?|exempt|excepción|exceção|ausnahme|appl(?:y|ies)|goes\ for
        |(?:this|that)(?:'s|\ is)\ only|(?:is|are|'s)\ (?:fine|ok|okay|allowed|acceptable))\b|例外)""",
    re.IGNORECASE | re.VERBOSE,
)
_MAKES_AN_EXCEPTION = re.compile(r"(?i)\b(?:unless|except(?:ions?)?|the only|apart from|other than)\b")
_LEANS_BACK = re.compile(r"(?i)(?:otherwise|or|else|then|instead(?! of)|in (?:that|this|which) case|if (?:so|not))\b")
_SETS_THE_SCENE = re.compile(
    r"(?i)(?:(?:only )?(?:if|when(?:ever)?|unless|while|for|in|on|during|regarding) [^,?]{1,50}"
    r"|.{0,30}\b(?:only appl(?:y|ies)|appl(?:y|ies) (?:only )?to|is only (?:for|about))\b.*|[\w -]{1,25} only\W*)"
)
_ERRAND_BEFORE_RULE = re.compile(r"(?i)(?:please )?(?:fix|finish|implement) [\w -]{1,80},? and (?=never |always )")
_ITEM = re.compile(r"\s*(?:[-*•+]|\(?\d{1,2}[.)])\s")
_BARE_INTRODUCTION = re.compile(
    r"(?i)\W*(?:(?:a|few|some|two|three|more|other|my|our|the|here|are|general|house|ground|couple|of) )*"
    r"(?:things|notes?|rules|comments|feedback|points|thoughts|reminders?|remember|important|also)\W*"
)


class Passage(NamedTuple):
    start: int
    end: int
    text: str  # what lies between, without the other items of its list


def passage_of(text: str, sentence: Span) -> Passage:
    spans = sentences(text)
    first = last = at = spans.index(sentence)
    if text[sentence[1] - 1] == ":" and text.count(" ", *sentence) < 4 and at + 1 < len(spans):
        first = last = at = at + 1  # a label says nothing without what it introduces
    while first > max(0, at - _REACH) and _needs_the_one_before(text, spans[first - 1], spans[first]):
        first -= 1
    while last + 1 < min(len(spans), at + _REACH + 1) and _needs_the_next(text, spans[last], spans[last + 1]):
        last += 1
    start, end = spans[first][0], spans[last][1]
    for later in spans[last + 1 : at + _REACH]:
        if "\n" not in text[end : later[0]] and _MAKES_AN_EXCEPTION.search(text, *later):
            end = later[1]
    if (errand := _ERRAND_BEFORE_RULE.match(text, start, end)) and not _is_qualified(errand[0]):
        start = errand.end()
    head_start, head = _head_of(text, start)
    return Passage(head_start, end, normalise(f"{head}{text[start:end]}"))


def _needs_the_one_before(text: str, earlier: Span, later: Span) -> bool:
    leans = _LEANS_BACK.match(text, *later) or _SETS_THE_SCENE.fullmatch(text, *earlier)
    return _runs_on(text, earlier, later) or (bool(leans) and not text[earlier[1] : later[0]].strip())


def _needs_the_next(text: str, earlier: Span, later: Span) -> bool:
    gap, opens_list = text[earlier[1] : later[0]], text[earlier[1] - 1] in ":："
    qualifies = len(gap.strip()) <= 3 and _QUALIFIES.match(normalise(text[slice(*later)]))
    return opens_list or _runs_on(text, earlier, later) or bool(qualifies)


def _runs_on(text: str, earlier: Span, later: Span) -> bool:
    """Whether only a wrapped line, three dots or an abbreviation parts the two."""
    gap, before = text[earlier[1] : later[0]], text[slice(*earlier)]
    if gap.strip() or gap.count("\n") > 1:
        return False
    is_unfinished = before.endswith((",", "..", "…")) or (before[-1] not in ".!?:" and len(before) >= 40)
    return before.endswith("etc.") or (is_unfinished and (text[later[0]].islower() or "\n" not in gap))


def _head_of(text: str, start: int) -> tuple[int, str]:
    """Where the line starts that introduces this one, and its words, to be put in front."""
    *above, own = text[max(0, start - _LOOK_BACK) : start].split("\n")
    position, is_item = start - len(own), bool(_ITEM.match(own))
    for line in reversed(above):
        position -= len(line) + 1
        head = line.strip(" \t\r*_\\")
        is_sibling = is_item and _ITEM.match(line) and _indent(line) >= _indent(own)
        if is_sibling or not head or (is_item and line[0].isspace() and not _ITEM.match(line)):
            continue
        if head.endswith((":", "：")) or head.startswith("#") or (is_item and head[-1].isalnum() and _is_label(head)):
            head = re.split(r"(?<=[a-z]{3}[.!?]) ", head)[-1].strip(" #:：*_-")
            if head and not _BARE_INTRODUCTION.fullmatch(head):
                return position + line.rindex(head), f"{head}: "
            break
        if is_item or _ITEM.match(line):
            break
    return start, ""


def _is_label(line: str) -> bool:
    return line.count(" ") < 4 or _is_qualified(line)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _is_qualified(phrase: str) -> bool:
    return not (word_class("negators") | word_class("conditions")).isdisjoint(tokens(phrase))
