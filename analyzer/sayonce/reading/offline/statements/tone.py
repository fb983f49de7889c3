"""Trim filler, courtesy and anger from a sentence. What stands in quotes or backticks is left alone."""

import re

from sayonce.reading.offline.statements.literals import AS_TYPED

_OPENING = re.compile(
    r"""(?:[\ ,¡]*(?:
        (?:no+|nope|nah|wait|stop|right|good|great|perfect|cool|well|look|note|important|remember|reminder
          |não|non|nein|sí|sim|oui|ja|bueno|vale)(?:[,:]|\ -\ )
      | no\ (?=(?:i|we|you|don't|do\ not|never|always)\ )
      | (?:ok(?:ay)?|oh|ah|hm+|hey|yes|yeah|yep|alright|sorry|so|and|but|also|plus|again|anyway|btw|by\ the\ way
          |additionally|from\ (?:now|here)\ on|going\ forward|moving\ forward|in\ (?:the\ )?future|in\ general
          |as\ a\ (?:general\ )?rule|one\ more\ thing|for\ the\ (?:last|\w+th|third|second)\ time
          |(?:as|like)\ i\ (?:already\ )?(?:said|told\ you)|i(?:'ve|\ have)?\ (?:already\ |just\ )?(?:said|told\ you)
          (?:\ that|\ to(?!\ not))?|i(?:\ want|\ need|'d\ like|\ would\ like)\ you\ to(?!\ not)|remember\ to(?!\ not)
          |a\ partir\ de\ (?:ahora|agora)|désormais|dorénavant)(?:[,:]\ *|\ +)
      | (?:不对|好的|另外|还有|記住|记住|いや|いいえ)[，、：,]
    ))*""",
    re.IGNORECASE | re.VERBOSE,
)
_REQUEST = re.compile(r"(?i)(?:can|could|would) you (?=[^?]*\?*$)(?!.* or )")
_NOISE = re.compile(
    rf"""(?P<kept>{AS_TYPED}|\b(?:say|says|saying|write|writing|words?|like)\ \w+(?:\ you)?)
      | ,?\ ?(?<![\w/.@-])(?:please|pls|plz|kindly|f[u*]+c?king?|freaking|effing|bloody|(?:god\ ?)?damn(?:\ ?it)?
          |ffs|wtf|ugh+|lol|you\ (?:idiot|moron)|for\ (?:god|fuck)'?s\ sake|por\ favor|s'il\ (?:te|vous)\ plaît|bitte
        )(?![\w/@-]|\.\w)
      | [,.]\ (?:thanks|thank\ you|thx|gracias|merci|danke)\W*$
      | (?<!\S)[:;]-?[)(D]$""",
    re.IGNORECASE | re.VERBOSE,
)
_STRESS = re.compile(r"(?<![\w*`])\*\*(?=\w)([^*`]{1,200})\*\*(?![\w*`])")


def trimmed(sentence: str) -> str:
    line = " ".join(_NOISE.sub(_drop_noise, _STRESS.sub(r"\1", sentence)).split())
    line = _OPENING.sub("", line, count=1).lstrip(" ,")
    if request := _REQUEST.match(line):
        line = line[request.end() :].rstrip("?")
    return line


def _drop_noise(match: re.Match[str]) -> str:
    """The comma of "if it fails, please tell me" stays."""
    following = match.string[match.end() : match.end() + 1]
    return match["kept"] or ("," if match[0].startswith(",") and following == " " else "")
