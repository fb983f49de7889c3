"""Make a line for a memory file of the person's own words, or none. Nothing is paraphrased."""

import re

from sayonce.findings.lasting import asks_to_remember, lasting_cue
from sayonce.model.suggestions import MAX_ENTRY_LENGTH
from sayonce.reading.offline.cues.loader import LANGUAGES
from sayonce.reading.offline.statements.literals import with_backticks, without_literals
from sayonce.reading.offline.statements.standalone import stands_alone
from sayonce.reading.offline.statements.tone import trimmed
from sayonce.text.language import language_of
from sayonce.text.lexicon import is_verb, words

_LONGEST_PASSAGE = 2 * MAX_ENTRY_LENGTH
_CHOICE = re.compile(r"(?i)((?:always |only )?use )?([\w.+#/`@-]+),? not ([\w.+#/`@-]*[\w+#`])")
_BAN = re.compile(r"(?i)^(?:don'?t|not to|to not) (?=\w)(?!you\b)")
_LIST_OF_ORDERS = re.compile(r"(?i)^(?:please )?(never|always|do not|don'?t): (?=(\w+))")
_ENTRY_REQUEST = re.compile(
    r"(?i)^(?:add|put|write|note|save)(?: this| a rule)? (?:to|in|into) "
    r"(?:(?:claude|agents|gemini)\.md|(?:your )?memory)(?::| that) "
)


def word_rule(passage: str) -> str:
    """The passage without its filler, or "" where it could not stand in a memory file as it is."""
    if len(passage) > _LONGEST_PASSAGE or re.search(r"\n\s*(?:\n|[-*•+] |\d+[.)] )", passage):
        return ""
    line = trimmed(" ".join(passage.split()))
    line = _by_template(line if line.endswith(" .") else line.rstrip(" .!。！\\"))
    prose = without_literals(line)
    language = language_of(prose)
    if not line.isprintable() or language not in LANGUAGES or not stands_alone(prose, language):
        return ""
    if asks_to_remember(line) and not lasting_cue(line):
        return ""  # an order to write a rule down is not the rule
    line = with_backticks(line)
    line = f"{line}。" if language in ("zh", "ja") else f"{_capitalised(line)}."
    return line if len(line) <= MAX_ENTRY_LENGTH else ""


def _by_template(line: str) -> str:
    """The few forms that are understood whole."""
    line = _ENTRY_REQUEST.sub("", line)
    if (head := _LIST_OF_ORDERS.match(line)) and is_verb(head[2]):
        line = f"{head[1]} {head[2].lower()}{line[head.end(2) :]}"
    choice = _CHOICE.fullmatch(line)
    if choice and (choice[1] or not any(_is_no_name(name.lower()) for name in choice.groups()[1:])):
        return f"{choice[1] or 'use '}{choice[2]}, not {choice[3]}"
    return _BAN.sub("do not ", line)


def _is_no_name(word: str) -> bool:
    """ "Tests not passing" and "rebase, not merge" choose between no two things that can be used."""
    return word in words("stop") or is_verb(word) or word.endswith(("ing", "ed")) or word in ("found", "available")


def _capitalised(line: str) -> str:
    """Names such as iOS and addresses keep their case."""
    first = line.partition(" ")[0].rstrip(",:").replace("'", "")
    return line[0].upper() + line[1:] if first.isalpha() and first.islower() else line
