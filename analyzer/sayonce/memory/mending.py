"""Work out the least change that rids a line of what no longer holds."""

import re
from collections.abc import Mapping

from sayonce.memory.outline import Part, outline_of
from sayonce.memory.parts import removal
from sayonce.memory.references import Claim, Reference
from sayonce.memory.sentences import CODE_SPAN
from sayonce.model.stale import StaleLine

_MORE = re.compile(r"(?i)[;,]\s|[(–—]|\b(?:and|or|but|then|never|not)\b|n['’]t\b")
_ORDER = re.compile(r"(?i)\b(?:always|never|must|do not|don['’]t)\b")
_GLOSSED = re.compile(r"[*_|\s]*(?:`[^`]+`|\[[^\]]+\]\([^)]+\)|\S+)[*_]*\s*[-–—:|→(]")
_REFERS_BACK = re.compile(r"\s*(?:It|Its|This|That|These|They|There)\b")
_IN_A_LIST = r"(?<=`), {0}(?=,|\.?$|\))|{0}, (?=`)|(?<=`),? (?:and|or) {0}(?=\.?$|\))"
_ASIDE = r" \((?:\w+ ){{0,2}}`?{0}`?\)"
_LONGEST_POINTER = 12  # a sentence of more words says more than where something is, or when to run it


def mend(text: str, claim: Claim, stale: Mapping[Reference, str]) -> StaleLine:
    """`stale` gives each name's successor, if it has one."""
    part, gone = claim.part, [reference for reference, new in stale.items() if not new]
    if not gone:
        return _renamed(text, part, stale)
    if claim.bullet and _is_only_about(claim, gone, claim.bullet) and removal(text, claim.bullet):
        return StaleLine(claim.bullet.words, part.line, "")
    if _is_only_about(claim, gone, part) and not _REFERS_BACK.match(text, part.end) and removal(text, part):
        return StaleLine(part.words, part.line, "")
    name = re.escape(gone[0].name)
    shorter, count = re.subn(f"{_IN_A_LIST.format(f'`{name}`')}|{_ASIDE.format(name)}", "", part.words)
    return StaleLine(part.words, part.line, shorter if count == len(stale) == 1 and not claim.is_code else None)


def _renamed(text: str, part: Part, stale: Mapping[Reference, str]) -> StaleLine:
    """Of a wrapped sentence only one line changes, so that the wrapping stays."""
    names = {reference.name for reference in stale}
    lines = outline_of(text).lines[part.line - 1 : part.line + text.count("\n", part.start, part.end)]
    touched = [(number, line.strip()) for number, line in enumerate(lines, part.line) if any(n in line for n in names)]
    words = part.words
    for reference in sorted(stale, key=lambda reference: -reference.start):
        words = words[: reference.start] + stale[reference] + words[reference.start + len(reference.name) :]
    if len(lines) > 1 and len(touched) == len(stale) == 1:
        [(number, line)], [(reference, new)] = touched, stale.items()
        if line.count(reference.name) == 1:
            return StaleLine(line, number, line.replace(reference.name, new))
    return StaleLine(part.words, part.line, words)


def _is_only_about(claim: Claim, gone: list[Reference], part: Part) -> bool:
    names, words, first = {reference.name for reference in gone}, part.words, min(reference.start for reference in gone)
    if any(not any(reference.name in name for name in names) for reference in claim.references()):
        return False
    start, code = next(((start, code) for start, code in claim.code() if 0 <= first - start < len(code)), (first, ""))
    is_argument = len(re.findall(r"\w\S* ", code[: first - start].replace(" run ", " "))) > 1
    if is_argument or re.search(r"&&|;|\|", code):
        return False
    if claim.is_code:
        return bool(code)  # or else only its comment is stale
    glossed = _GLOSSED.match(words)
    if glossed and first < glossed.end():
        rest = words[glossed.end() :]
        return not _ORDER.search(rest) and (part is claim.part or not re.search(r"[`/]", rest))
    if part is not claim.part or any(not any(name in code for name in names) for _, code in claim.code()):
        return False
    prose = re.sub(r"\[[^\]]*\]\([^)]*\)", "link", CODE_SPAN.sub("code", words))
    return not _MORE.search(prose) and len(prose.split()) <= _LONGEST_POINTER
