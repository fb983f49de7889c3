"""How the agent took a turn. Its reply often spells out what the person only pointed at."""

import re
from dataclasses import dataclass

from sayonce.model.events import EventKind, Session
from sayonce.reading.offline.choices.agent_prose import sentences_of
from sayonce.reading.offline.choices.lexicon import Role, phrase
from sayonce.reading.offline.choices.options import LONGEST_NAME, split_name
from sayonce.reading.offline.choices.picks import worded_labels
from sayonce.reading.offline.choices.words import Words
from sayonce.reading.offline.statements.verbs import base_form
from sayonce.text.options import plain, specific_terms

_OPENING = 600  # characters
_OPENING_SENTENCES = 3
_UNSETTLED: tuple[Role, ...] = ("negation", "proposal", "condition")
_NEXT_STEP = re.compile(r",? (?:and )?then |; |, and (?:i|we)'ll ")
_BEFORE_NAME = re.compile(r" ?(?:[:：—–]|- |(?P<aside>[(（])|(?P<means>by (?=\w+ing )))")


@dataclass(frozen=True, slots=True)
class Undertaking:
    sentence: str
    deed: str  # as an order: "move the hook into the wrapper"


def first_replies(session: Session) -> dict[int, str]:
    """The first thing that the agent said after each turn, by the turn's position."""
    replies: dict[int, str] = {}
    position = -1
    for event in session.events:
        position += event.kind is EventKind.HUMAN
        if event.kind is EventKind.AGENT:
            replies.setdefault(position, event.text)
    return replies


def acknowledges(reply: str) -> bool:
    """Whether the reply opens as one does to a decision: "Got it", "Good call"."""
    return Words.of(reply[:_OPENING]).cut().opens_with("acknowledgement") is not None


def undertaking_in(reply: str) -> Undertaking | None:
    """The first change that the reply says the agent is making."""
    for sentence in _opening(reply):
        deed = _deed(sentence.without("acknowledgement").without("filler")).split(_NEXT_STEP)[0]
        if deed and not (deed.opens_with("errand") or deed.opens_with("groundwork")):
            return Undertaking(sentence.text.rstrip(":"), plain(deed.text, LONGEST_NAME))
    return None


def option_named_in(reply: str, label: str) -> str:
    """The "polling" of "Going with option B: polling". A reply that goes through several options takes up none."""
    if set(worded_labels(Words.of(reply[:_OPENING]))) != {label}:
        return ""
    labelled = re.compile(rf"(?:{phrase('label').pattern}) ?#?{label}(?![a-z0-9])")
    for sentence in _opening(reply):
        found = labelled.search(sentence.shape)
        if not found or not (joint := _BEFORE_NAME.match(sentence.shape, found.end())):
            continue
        if any(map(sentence.cut(0, found.start()).find, _UNSETTLED)):
            return ""
        name = split_name(_said_after(joint, sentence))[0]
        return name if specific_terms(name) else ""
    return ""


def _said_after(joint: re.Match[str], sentence: Words) -> str:
    rest = sentence.cut(joint.end())
    if joint["aside"]:
        return re.split("[)）]", rest.text)[0]
    if joint["means"] and (deed := _deed(rest)):
        return deed.text
    return rest.text


def _opening(reply: str) -> list[Words]:
    """The first sentences, up to any question: an agent that asks back has not taken the turn as settled."""
    opening: list[Words] = []
    for line in filter(str.strip, reply[:_OPENING].partition("```")[0].splitlines()):
        for sentence in sentences_of(plain(line, _OPENING)):
            if (words := Words.of(sentence)).shape.endswith("?") or len(opening) == _OPENING_SENTENCES:
                return opening
            opening.append(words)
    return opening


def _deed(sentence: Words) -> Words:
    """What follows "I'll", or a sentence such as "Moving the hook" with its verb made plain."""
    if lead := sentence.opens_with("undertaking"):
        return sentence.cut(lead.end()).without("filler")
    verb, _, rest = sentence.text.partition(" ")
    base = base_form(verb) if verb.endswith(("ing", "ed")) else ""
    return Words.of(f"{base} {rest}" if base and rest and not rest.startswith("on ") else "")  # "Based on"
