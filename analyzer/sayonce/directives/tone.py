"""Take the anger, shouting and courtesy out of an English sentence."""

import re

from sayonce.directives.spelling import is_plain_word
from sayonce.directives.verbs import is_verb

_ASIDES = re.compile(
    r"""(?:,\ ?)?\b(?:for\ (?:the\ love\ of\ \w+|\w+'?s?\ sake|the\ (?:last|\w+th|third|second)\ time|crying\ out\ loud)
      | (?:god\ ?)?damn?\ ?it|ffs|wtf|omg|jfc|jesus(?:\ christ)?|ugh+|argh+|lol|haha+|come\ on|i\ swear(?:\ to\ god)?
      | you\ (?:\w+\ )?(?:idiot|moron|fool|dumbass|donkey|clown|muppet|imbecile|piece\ of\ \w+)|idiot|moron|dumbass
      | thanks(?:\ a\ lot)?(?!\ to)|thank\ you|thx|if\ you\ (?:don't\ mind|would|could)(?=\W*$)|ultrathink|btw|asap
      | (?:as|like)\ i\ (?:already\ )?(?:said|told\ you|asked(?:\ you)?|mentioned)(?:\ before|\ earlier)?)\b
      | \b(?:(?<=what\ )|(?<=why\ )|(?<=how\ ))(?:the\ (?:f\w*|hell|heck)|on\ earth)\b
      | \b(?:(?:mother)?f[u*]+c?k\w*|f\*+\w*|freaking|frigging|effing|bloody|(?:god\ ?)?damn(?:ed)?|stupid|dumb|idiotic
        |shitty|crappy|(?:pretty\ )?please|kindly|really|actually|basically|honestly|seriously|literally|definitely
        |obviously|probably|maybe|perhaps|totally|absolutely)\b(?!-)""",
    re.IGNORECASE | re.VERBOSE,
)
_EMOTICON = re.compile(r"(?<!\S)[:;]-?[)(DP](?!\S)|[\u2600-\u27bf\ufe0f\U0001f000-\U0001faff]|\[EMOJI\]")
_CAPITALS = re.compile(r"\b[A-Z][A-Z']*\b(?:,? [A-Z][A-Z']*\b)*")
_STRESSED = frozenset(
    "NEVER ALWAYS NOT DON'T NO ALL EACH EVERY ONLY MUST ONE BEFORE AFTER STOP EVER AGAIN FIRST ANY PLEASE IS USE".split()
)
_ALSO_NAMES = frozenset(("I", "US", "PR", "CI", "API", "UI", "ID", "NULL", "GET", "POST", "README", "TODO", "REST"))
_KEYWORDS = frozenset(("SELECT", "INSERT", "UPDATE", "DELETE", "CREATE", "TRUNCATE", "COMMIT", "RETURN", "EXPLAIN"))
_CRUDE = re.compile(
    r"\b(?:\w*shit\w*|crap|garbage|bitch\w*|asshole|retard\w*|sucks?|hell)\b(?! collect)", re.IGNORECASE
)


def without_symbols(sentence: str) -> str:
    """One line, without emoji, emphasis marks or characters that do not print."""
    line = "".join(c if c.isprintable() else " " for c in _EMOTICON.sub(" ", sentence))
    line = re.sub(r"(?<![\w*])(\*{1,3}|_)(?=\w)([^*_]{1,200})\1(?![\w*])", r"\2", line)
    return " ".join(re.sub(r"<!--|</\w+>(?!`)", " ", line).replace("-->", " - ").split()).rstrip("\\")


def calm(sentence: str) -> str:
    return " ".join(_ASIDES.sub("", _CAPITALS.sub(_lower_voice, sentence)).split())


def is_crude(line: str) -> bool:
    """Whether a coarse word is left that carries meaning, so that it cannot just be dropped."""
    return _CRUDE.search(line) is not None


def _lower_voice(run: re.Match[str]) -> str:
    shouted = run[0].split()
    if len(shouted) == 1:
        is_stressed = run[0] in _STRESSED or (len(run[0]) > 5 and is_verb(run[0]) and run[0] not in _KEYWORDS)
        return run[0].lower() if is_stressed else run[0]
    if run[0] == "NOT NULL" or not any(word in _STRESSED or _is_plain(word) for word in shouted):
        return run[0]
    return " ".join(word.lower() if _is_plain(word.rstrip(",")) or len(word) > 6 else word for word in shouted)


def _is_plain(word: str) -> bool:
    return word not in _ALSO_NAMES and is_plain_word(word.lower())
