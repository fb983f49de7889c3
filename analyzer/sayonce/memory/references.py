"""The paths, scripts and commands that a memory file tells the agent to count on."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from sayonce.memory.headings import retires
from sayonce.memory.outline import Part, outline_of
from sayonce.memory.parts import parts_in
from sayonce.memory.scripts import scripts_run
from sayonce.memory.sentences import CODE_SPAN

PATH = "path"
_LONGEST_PART = 2_000
_TOKEN = re.compile(r"(?<![^\s`'\"(\[|,=*])(?<![^\s*(|]\*)@?([\w./-]+)(?=[.,;:!?]?(?:[\s`'\")|\]#]|\*\*|$)|:\w)")
_FILE = re.compile(r"[^/]*/.*\w.*|[\w.-]*\w/|[\w.-]*\.[A-Za-z]\w*|[A-Z][a-z]+file")
# Before a name, these make it something to avoid, an example, or something that is yet to be made.
_BAN = re.compile(
    r"(?i)\b(?:not|no|never|avoid|without|instead of|rather than|forbidden|banned|nunca|não|jamais|pas|nie|niemals"
    r"|nicht|keine?)\b|n['’]t\b|不要|不得|禁止|勿|\b(?:delete|remove|ignore)\W*$"
)
_UNREAL = re.compile(
    r"(?i)\b(?:e\.g|examples?|for instance|say|such as|like"
    r"|creates|generates|produces|writes|written|saves|saved|outputs?|emits)\b"
    r"|\b(?:if\b[^,]*|(?:create|generate|add)\W*)$"
)
_DESTINATION = re.compile(r"(?i)\b(?:write|put|save|copy|store|place|keep)\b[^.;]*\b(?:to|in|into|under|as)\W*$")
_CLAUSE_BREAK = re.compile(r"(?i)^.*(?:;| [–—] |\b(?:not|never|n['’]t)\b.*\bwithout\b|, (?:use|run|see)\b)")
_LONGEST_LEAD_IN = 60  # a longer one is a paragraph of its own, and no label
# And these anywhere around it.
_PAST = re.compile(
    r"(?i)\b(?:removed|deleted|deprecated|no longer|former(?:ly)?|previously|used to|renamed|moved|replaced|was|were"
    r"|gone|obsolete|off[- ]limits|forbidden|must not be|should not be|do not (?:use|edit|touch|modify)|dropped"
    r"|eliminad[oa]|removid[oa]|supprimée?|entfernt|gelöscht)\b|已删除|已移除|废弃|削除|廃止|ないで|ないこと|禁止"
)
_PASSING = re.compile(
    r"(?i)\b(?:generated|created|ignored|untracked|upstream|optional|temporary|if (?:it |they )?(?:exist|present))"
)


@dataclass(frozen=True, slots=True)
class Reference:
    kind: str  # `PATH`, or the family of a script
    name: str
    start: int  # in the words of its part


@dataclass(frozen=True, slots=True)
class Claim:
    """A sentence, row or line of code, with what surrounds it."""

    part: Part
    is_code: bool
    bullet: Part | None  # where it opens a bullet of several sentences
    lead_in: str

    def code(self) -> Iterator[tuple[int, str]]:
        """Each piece of code in it, and where it starts."""
        if self.is_code:
            yield 0, self.part.words.partition(" #")[0]
        for span in CODE_SPAN.finditer(self.part.words):
            yield span.start() + len(span[1]), span[0].strip("`")

    def references(self) -> list[Reference]:
        tokens = ((token[1].rstrip("."), token.start(1)) for token in _TOKEN.finditer(self.part.words))
        found = [Reference(PATH, name, start) for name, start in tokens if _FILE.fullmatch(name)]
        for start, code in self.code():
            found += [Reference(family, match[1], start + match.start(1)) for family, match in scripts_run(code)]
        return found

    def is_destination(self, reference: Reference) -> bool:
        """Whether things are to be put there, which makes the place anew."""
        return reference.kind == PATH and bool(
            _DESTINATION.search(CODE_SPAN.sub("", self.part.words[: reference.start]))
        )

    def counts_on(self, reference: Reference) -> bool:
        """Whether it needs the thing to be there, as a ban, an example or a note on the past does not."""
        words = self.part.words
        if self.is_code:
            prose = " " * len(words.partition("#")[0]) + "".join(words.partition("#")[1:])
        else:
            prose = re.sub(rf"{CODE_SPAN.pattern}|\S*/\S*", lambda code: " " * len(code[0]), words)
        before = f"{self.lead_in} {_CLAUSE_BREAK.sub('', prose[: reference.start], count=1)}"
        if _BAN.search(before) or _PAST.search(f"{self.lead_in} {prose}") or "~~" in words:
            return False
        return reference.kind != PATH or not (_UNREAL.search(before) or _PASSING.search(f"{self.lead_in} {prose}"))


def claims_in(text: str) -> Iterator[Claim]:
    outline = outline_of(text)
    passages = {piece.line + 1: passage for passage in outline.passages for piece in passage.pieces}
    parts = [part for part in parts_in(text) if len(part.words) < _LONGEST_PART]
    widest = {part.start: part for part in reversed(parts)}
    for part in {part.start: part for part in parts}.values():
        heading = next((one.text for one in reversed(outline.headings) if one.line < part.line), "")
        passage = passages.get(part.line)
        if not any(map(retires, (heading, *(passage.headings if passage else ())))):
            bullet = widest[part.start] if widest[part.start] != part else None
            lead_in = CODE_SPAN.sub("", passage.lead_in if passage and passage.lead_in else heading)
            yield Claim(part, part.line - 1 in outline.code, bullet, lead_in if len(lead_in) < _LONGEST_LEAD_IN else "")
