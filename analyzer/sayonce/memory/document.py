"""Reword a rule in the text of a memory file, or take an entry out, and change nothing else."""

import re
from dataclasses import dataclass
from pathlib import Path

from sayonce.memory.files import imports_in
from sayonce.memory.outline import BEGIN, END, outline_of
from sayonce.memory.parts import find_part, restoration
from sayonce.memory.sentences import RuleSpan, is_prohibition, rule_spans_in, rules_beside
from sayonce.model.edits import Splice
from sayonce.system.errors import UserError
from sayonce.text.redact import redact
from sayonce.text.terms import comparable

HEADING = "## Standing rules"

_CONFLICT = re.compile(r"(?:<{7}|>{7})(?: |\r|$)")


@dataclass(frozen=True, slots=True)
class Document:
    path: Path
    text: str

    @classmethod
    def editable(cls, path: Path, content: bytes | None) -> "Document":
        """Refuses a file in which the place for an entry is not certain."""
        try:
            text = (content or b"").decode()
        except UnicodeDecodeError:
            text = "\0"
        if "\0" in text:
            raise UserError(f"{path} is not UTF-8 text; save it as UTF-8 or choose another file")
        outline = outline_of(text)
        for number, line in enumerate(outline.lines):
            if _CONFLICT.match(line) and number not in outline.code:
                raise UserError(f"{path}:{number + 1}: resolve this merge conflict first")
        if (stray := outline.stray_marker) is not None:
            raise UserError(f"{path}:{stray + 1}: this marker has no partner; each {BEGIN} needs one {END} after it")
        return cls(path, text)

    def find_rule(self, rule: str, near: int = 0) -> RuleSpan | None:
        """The rule with these words, whatever its case, backticks and full stop; of several, the one nearest a line."""
        words = comparable(rule)
        same = [found for found in rule_spans_in(self.text) if comparable(redact(found.text)) == words]
        return min(same, key=lambda found: abs(found.line - near), default=None)

    def rewrite(self, old: RuleSpan, entry: str) -> Splice | None:
        """Put the entry in the place of a rule, under the same bullet or in the same paragraph.

        None where a heading such as "Never" would turn the entry round, or the old words hold what no entry can:
        a secret, a comment marker or an import.
        """
        removed = self.text[old.start : old.end]
        if old.negation and not is_prohibition(entry):
            return None
        if redact(old.words) != old.words or "<!--" in removed or "-->" in removed:
            return None
        kept = rules_beside(old.words, entry)
        if (kept or self.text[old.end : old.end + 1] == " ") and entry[-1] not in ".!?":
            entry += "."
        inserted, folder = " ".join((entry, *kept)), self.path.parent
        if imports_in(old.words, folder) - imports_in(inserted, folder):
            return None
        return Splice(old.start, removed, inserted)

    def take_back(self, entry: str, splice: Splice) -> Splice | None:
        """Reverse a splice in a text that has changed since. None if the entry no longer stands as it was written."""
        if not entry:
            return restoration(self.text, splice)
        if splice.removed:
            places = self._places(splice.inserted)
            start = min(places, key=lambda place: abs(place - splice.offset), default=None)
            return None if start is None else Splice(start, splice.inserted, splice.removed)
        if entry not in splice.inserted:
            return Splice(0, "", "")  # only an import was written, which the new text may now rely on
        bullets = [found for found in rule_spans_in(self.text) if self.text[found.start : found.end] == entry]
        bullet = max(bullets, key=lambda found: (found.managed, found.line), default=None)
        return None if bullet is None else self._remove(bullet, made_block=BEGIN in splice.inserted)

    def _places(self, entry: str) -> list[int]:
        """Where the entry is a whole rule or line, or a part of a paragraph."""
        places = [found.start for found in rule_spans_in(self.text) if found.words == entry]
        if part := find_part(self.text, entry, 0):
            places.append(part.start)
        for passage in outline_of(self.text).passages:
            if passage.text == entry or (not passage.bullet and entry in passage.text):
                places.append(passage.locate(passage.text.index(entry))[1])
        return [place for place in places if self.text.startswith(entry, place)]

    def _remove(self, bullet: RuleSpan, made_block: bool) -> Splice | None:
        outline = outline_of(self.text)
        first = last = bullet.line - 1
        if outline.lines[first].strip()[1:].strip() != bullet.words:
            return None  # it shares its line with other words now
        for begin, end in outline.blocks if made_block else ():
            rest = [outline.lines[number].strip() for number in range(begin + 1, end) if number != first]
            if begin < first < end and set(rest) <= {"", HEADING}:
                first, last = begin - (begin > 0 and not outline.lines[begin - 1].strip()), end
                last += first == begin and outline.lines[end + 1 : end + 2] in (["\n"], ["\r\n"])
                break
        start = outline.offsets[first]
        return Splice(start, self.text[start : outline.offsets[last + 1]], "")
