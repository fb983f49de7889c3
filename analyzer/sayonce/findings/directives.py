"""Read which terms an instruction wants and which it does not."""

import re
from functools import cache, lru_cache
from itertools import groupby

from sayonce.findings.rewrites import rewrites
from sayonce.model.readings import Directive
from sayonce.text.lexicon import word_class, words
from sayonce.text.terms import token_terms, tokens

LONGEST_SENTENCE = 600
_MARKS = frozenset(",;:.!?()—–-")
_BETWEEN_PARTS = re.compile(r"(?<=[a-z`)]{2}[.;!]) | [-—–]{1,2} |,? (?:because|since|so that) |(?<=\*\*): |(?<=:\*\*) ")


@lru_cache(maxsize=16384)
def parse_directive(sentence: str) -> Directive:
    """Read a typed sentence, a fragment of one, a complaint or a line of a memory file."""
    text = sentence[:LONGEST_SENTENCE].lower().replace("’", "'")
    for section in ("latin script",) if max(text, default="") < "\u3000" else ("latin script", "other scripts"):
        for pattern, replacement in rewrites("polarity", section):
            text = pattern.sub(replacement, text)
    reader = _Reader()
    for is_mark, run in groupby(tokens(text), _MARKS.__contains__):
        if is_mark:
            reader.after_comma = list(run) == [","]
        else:
            reader.read_clause(list(run))
    return reader.directive()


def rule_parts(line: str) -> list[str]:
    """A line of a memory file whole, then each of its sentences and its order without the reason given."""
    parts = _BETWEEN_PARTS.split(line[:LONGEST_SENTENCE])
    return list(dict.fromkeys([line, *(part for part in parts if " " in part)]))


class _Reader:
    """Sorts the words of one sentence into wanted, unwanted and condition."""

    def __init__(self) -> None:
        self.wanted: list[str] = []
        self.unwanted: list[str] = []
        self.condition: list[str] = []
        self.side = self.wanted
        self.after_comma = False

    def read_clause(self, clause: list[str]) -> None:
        if not self._continues_list(clause):
            self.side = self.wanted
        opens_with_condition = clause[0] in word_class("conditions")
        for token, following in zip(clause, [*clause[1:], ""], strict=True):
            self.side = self._side_from(token, following, opens_with_condition)
            self.side.append(token)

    def _continues_list(self, clause: list[str]) -> bool:
        """Whether this is the rest of a list such as "no npm, yarn or pnpm"."""
        if self.side is not self.unwanted or not self.after_comma or clause[0] in words("verbs"):
            return False
        return len(clause) == 1 or (len(clause) <= 6 and not {"or", "nor", "and"}.isdisjoint(clause[:3]))

    def _side_from(self, token: str, following: str, opens_with_condition: bool) -> list[str]:
        if token in word_class("conditions") or (token in word_class("lacking") and self.side is self.unwanted):
            return self.condition
        if (
            token in word_class("turns")
            or token in word_class("resuming")
            or (token == "and" and following in ("use", "always"))
        ):
            return self.wanted
        if self.side is self.condition and not (opens_with_condition and token in ("never", "don't", "avoid")):
            return self.wanted if opens_with_condition and token in ("please", "use") else self.condition
        return self.unwanted if token in word_class("negators") or token in word_class("lacking") else self.side

    def directive(self) -> Directive:
        wanted, unwanted = _terms_of(self.wanted), _terms_of(self.unwanted)
        # In "commit to dev, don't commit to main" the shared verb takes no side.
        both = set(wanted) & set(unwanted)
        if both and len(unwanted) > len(both):
            unwanted = tuple(term for term in unwanted if term not in both)
        elif both:
            wanted = tuple(term for term in wanted if term not in both)
        return Directive(wanted, unwanted, " ".join(self.condition) if _terms_of(self.condition) else "")


@cache
def _grammar() -> frozenset[str]:
    return word_class("negators") | word_class("lacking") | word_class("turns") | word_class("conditions")


def _terms_of(side: list[str]) -> tuple[str, ...]:
    plain = (token for token in side if token not in _grammar())
    return tuple(dict.fromkeys(term for token in plain for term in token_terms(token)))
