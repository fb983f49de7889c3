"""Recognise a sentence that takes a rule back."""

import re

from sayonce.findings.lasting import is_one_off
from sayonce.model.readings import Directive
from sayonce.text.terms import terms

_SUBJECT = r"([^,;!?]{1,60}?)"
_END = r"(?=[,;!]|\.?$| - )"
_CANCEL = r"(?:forget|ignore|disregard|scrap|scratch|drop|never ?mind|i take back)"
_OPENING = r"(?:^|[,;] )(?:(?:actually|ok|and|also|please|you can) )*"
# These name only what the rule was about, and take back an order or a ban alike.
_NAMES_THE_RULE = re.compile(
    rf"{_OPENING}{_CANCEL} (?:what i (?:said|told you)(?: earlier| before)?|(?:the|my|that) (?:\w+ )?(?:rule|ban))"
    rf" (?:about|on|against|regarding) {_SUBJECT}{_END}|{_OPENING}{_CANCEL} (?:the|my) {_SUBJECT} (?:rule|ban){_END}"
    rf"|\b(?:rule|ban) (?:about|on|against) {_SUBJECT} (?:no longer applies|is (?:lifted|gone|obsolete))"
    rf"|{_OPENING}you (?:no longer (?:need|have) to {_SUBJECT}|don't (?:need|have) to {_SUBJECT} any ?more){_END}"
    rf"|\b(?:olvida lo que (?:te )?dije (?:de|sobre)|esque[cç][ae] o que (?:eu )?(?:disse|falei) sobre"
    rf"|oublie ce que j'ai dit sur|vergiss,? was ich über) {_SUBJECT}(?: gesagt habe)?{_END}"
)
_LIFTS_A_BAN = re.compile(
    rf"{_OPENING}(?:{_SUBJECT} (?:is|are) (?:allowed (?:now|again)|no longer (?:banned|forbidden))"
    rf"|(?:you can|it's (?:fine|ok|okay) to) use {_SUBJECT} (?:now|again|from now on)){_END}"
)


def taken_back(sentence: str) -> Directive | None:
    """What the rule was about: as unwanted if it is known to have been a ban, and else as wanted."""
    said = sentence.lower().replace("’", "'")
    found = _NAMES_THE_RULE.search(said) or _LIFTS_A_BAN.search(said)
    if not found or is_one_off(sentence) or said.endswith("?") or re.search(r"\b(?:if|when|unless|but|except)\b", said):
        return None
    subject = terms(found[found.lastindex or 0])
    return Directive(unwanted=subject) if found.re is _LIFTS_A_BAN else Directive(subject)
