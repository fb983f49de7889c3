"""Take the anger, shouting and courtesy out of an English sentence."""

import re

from sayonce.reading.offline.statements.spelling import is_plain_word
from sayonce.reading.offline.statements.verbs import is_verb
from sayonce.text.lexicon import word_class

_OUTBURSTS = re.compile(
    r"""(?:,\ ?)?(?<![\w-])(?<!say\ )
    (?: for\ (?:the\ love\ of\ \w+|(?!the\b)\w+'?s?\ sake|the\ (?:last|\w+th|third|second)\ time)
      | for\ crying\ out\ loud
      | (?:god\ ?)?damn?\ ?it | ffs | wtf | omg | jfc | jesus(?:\ christ)? | ugh+ | argh+ | lol | haha+
      | come\ on(?!\ \w) | i\ swear(?:\ to\ god)? | idiot | moron | dumbass
      | you\ (?:\w+\ )?(?:idiot|moron|fool|dumbass|donkey|clown|muppet|imbecile|piece\ of\ \w+)
      | thanks(?:\ a\ lot)?(?!\ to) | thank\ you | thx | if\ you\ (?:don't\ mind|would|could)(?=\W*$)
      | ultrathink | btw | asap
      | (?:as|like)\ i\ (?:already\ )?(?:said|keep\ saying|told\ you|asked(?:\ you)?|mentioned)(?:\ before|\ earlier)?
    )(?![\w-])""",
    re.IGNORECASE | re.VERBOSE,
)
_INTENSIFIERS = re.compile(
    r"""(?<![\w-])(?<!say\ )
    (?: (?:(?<=what\ )|(?<=why\ )|(?<=how\ ))(?:the\ (?:f\w*|hell|heck)|on\ earth)
      | (?:mother)?f[u*]+c?k\w* | f\*+\w* | freaking | frigging | effing | bloody | (?:god\ ?)?damn(?:ed)?
      | stupid | dumb(?!\ (?:component|terminal|pipe)) | idiotic | shitty | crappy | (?:pretty\ )?please | kindly
      | really | actually(?<!you\ actually) | basically | honestly | seriously | literally | definitely | obviously
      | probably | (?<!use\ )maybe | perhaps | totally | absolutely
    )(?![\w-])""",
    re.IGNORECASE | re.VERBOSE,
)
_EMOTICON = re.compile(r"(?<!\S)[:;]-?[)(DP](?!\S)|[\u2600-\u27bf\ufe0f\U0001f000-\U0001faff]")
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}|_)(?=\w)([^*_]{1,200})\1(?![\w*])")
_STUTTER = re.compile(r"\b(the|to|never|always|very|not|a|in|of|and|use)(?: \1\b)+")
_CAPITALS = re.compile(r"\b[A-Z][A-Z']*\b(?:,? [A-Z][A-Z']*\b)*")
_CRUDE = re.compile(r"(?i)\b(?:\w*shit\w*|crap|garbage|bitch\w*|asshole|retard\w*|sucks?|hell)\b(?! collect)")
LONGEST_ACRONYM = 5


def without_decoration(sentence: str) -> str:
    """Without emoji, emphasis marks and the markup that could end a block of the memory file."""
    plain = _EMPHASIS.sub(r"\2", _EMOTICON.sub(" ", sentence))
    return " ".join(re.sub(r"<!--|</\w+>", " ", plain).replace("-->", " - ").split()).rstrip("\\")


def calm(sentence: str) -> str:
    quiet = _INTENSIFIERS.sub("", _OUTBURSTS.sub("", _CAPITALS.sub(_lower_voice, sentence)))
    return _STUTTER.sub(r"\1", " ".join(quiet.split()).replace(" ,", ","))


def is_crude(line: str) -> bool:
    """Whether a coarse word is left that carries meaning, so that it cannot just be dropped."""
    return _CRUDE.search(line) is not None


def _lower_voice(run: re.Match[str]) -> str:
    shouted = run[0].split()
    if len(shouted) == 1:
        is_order = len(run[0]) > LONGEST_ACRONYM and is_verb(run[0]) and run[0] not in word_class("sql-keywords")
        return run[0].lower() if is_order or run[0] in word_class("stressed") else run[0]
    if run[0] == "NOT NULL" or not any(map(_is_plain, shouted)):
        return run[0]
    return " ".join(word.lower() if _is_plain(word) or len(word) > LONGEST_ACRONYM else word for word in shouted)


def _is_plain(word: str) -> bool:
    return word not in word_class("capital-names") and is_plain_word(word.lower().rstrip(","))
