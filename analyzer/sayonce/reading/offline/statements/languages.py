"""Word a rule in Spanish, Portuguese, French, German, Chinese or Japanese: the basics only."""

import re
from dataclasses import dataclass

from sayonce.findings.lasting import asks_to_remember


@dataclass(frozen=True, slots=True)
class _Language:
    opening: str  # filler and "I want you to", dropped from the start
    anywhere: str  # courtesy and anger
    rule_after_task: str  # the joint in "fix this and never do that"
    dangling: str
    stop: str = "."


_LANGUAGES = {
    "es": _Language(
        r"(?:no|sí|si|bueno|vale|ok|oye|otra vez|de nuevo)[,:]|y|pero|también|además|(?:ya )?te (?:dije|he dicho) que"
        r"|a partir de ahora|de ahora en adelante|recuerda(?: que)?|(?:tienes|hay) que|debes|deberías|puedes|podrías"
        r"|(?:quiero|necesito|prefiero) que",
        r"por favor|porfa|gracias|joder|coño|maldita sea|(?:put|maldit)[oa]s?|de una vez",
        r"(?:,? y|,? pero|,) (?=(?:nunca|siempre|no|usa|utiliza) )",
        r"\b(?:eso|esto|es[oa]s|aquello|hazlo|así|otra vez|te dije)\b|^(?:no|nunca) l[oa]s? ",
    ),
    "pt": _Language(
        r"(?:não|sim|bom|ok|de novo)[,:]|e|mas|também|(?:eu )?já (?:te )?(?:disse|falei)(?: para| pra| que)?"
        r"|a partir de agora|de agora em diante|daqui (?:pra|para) frente"
        r"|lembre-se(?: de| que)?|(?:você )?(?:deve|precisa|tem que|pode)"
        r"|(?:eu )?(?:quero|preciso|prefiro) que(?: você)?",
        r"por favor|obrigad[oa]|porra|caralho|pelo amor de deus",
        r"(?:,? e|,? mas|,) (?=(?:nunca|sempre|não|use|utilize) )",
        r"\b(?:isso|isto|aquilo|disso|nisso|assim)\b",
    ),
    "fr": _Language(
        r"(?:non|oui|bon|ok|encore une fois)[,:]|et|mais|aussi|je t'ai (?:déjà )?dit (?:de |d')|désormais|dorénavant"
        r"|à l'avenir|à partir de maintenant|il faut(?! que)"
        r"|tu (?:dois|devrais|peux)|peux-tu|pourrais-tu|merci (?:de |d')"
        r"|(?:je veux|je voudrais|il faut) que tu",
        r"s'il (?:te|vous) pla[iî]t|stp|svp|merci(?! d)|putain(?: de)?|bordel|merde",
        r",? (?:et|mais) (?=ne |n'|\w+ toujours )",
        r"\b(?:ça|cela|ceci)\b|^ne l(?:e|a|es) |-l(?:e|a|es)\b",
    ),
    "de": _Language(
        r"(?:nein|ja|gut|ok|nochmal)[,:]|und|aber|außerdem|ab (?:jetzt|sofort)|in zukunft|denk daran[,:]"
        r"|du (?:sollst|musst|solltest)|kannst du|ich habe? (?:dir )?(?:doch |schon )*gesagt[,:]",
        r"bitte|danke|verdammt\w*|scheiß\w*|endlich",
        r",? (?:und|aber) (?=\w+ (?:nie|niemals|immer) )",
        r"\b(?:dies|damit$|schon wieder|lass das)\b|^\w+ es\b|\bdas (?:nicht|nie|immer|so)\b",
    ),
    "zh": _Language(
        r"(?:不对|不是|好的?|嗯|另外|还有|還有)[，,]|我(?:都|已经|已經)?(?:说|說|跟你说)[过過了]+|[说說]了(?:多少|几|很多)[次遍]了?|我(?:希望|想让|要求|要)你|你(?:应该|需要|要)|以[后後]|今后"
        r"|从现在(?:开始|起)|[记記]住[，：:]?",
        r"(?<![申邀])[请請](?!求)你?|麻烦你?|谢谢|謝謝|他妈的?|卧槽|[吧啊呀哦]+(?=[，。！]|$)",
        r"[，,](?:并且|而且|然后|另外)(?=不要|永远|以后|每次)",
        r"[它]|[这這那](?:[样樣么麼]|[个個](?!项目|專案|仓库))",
        "。",
    ),
    "ja": _Language(
        r"(?:いや|ちなみに|いいえ|はい|あと|それと|だから|違う)、?|今後は?|これからは|次回からは?|何度も言(?:うけど|いますが)|前にも言(?:ったけど|いましたが)",
        r"すみませんが|(?<=[てで])(?:ほしい|欲しい)(?:です)?[ねよ]?|(?<=[てでい])[ねよ]$",
        r"[\u3000 ]あと",
        r"[そあ]れ[をはがも]|これ[をはがも]|そう[しす]|そこ|ですか$",
        "。",
    ),
}
# After "quiero que" and "je veux que tu" the verb is a subjunctive, whose ending differs from that of an order.
_SUBJUNCTIVE = re.compile(r"\bque(?: tu)?[ ,]*$", re.IGNORECASE)
_OPENS_WITH_RULE = re.compile(
    r"\W*(?:\w+ )?(?:us[ae]|utili[sz]|verwende|benutze|nunca|siempre|sempre"
    r"|(?:no|não|ne|si|se|cuando|quando|quand|wenn|antes) |n')",
    re.IGNORECASE,
)
_ORDERS = {"hagas": "haz", "pongas": "pon", "mantengas": "mantén", "seas": "sé", "digas": "di", "fasses": "fais"}


def word_in(code: str, sentence: str) -> str:
    """The sentence as an order, or "" where none can be made or its language is not covered."""
    if not (language := _LANGUAGES.get(code)):
        return ""
    edge = "" if code in ("zh", "ja") else r"\b"
    line = re.sub(rf"(?:, ?)?{edge}(?:{language.anywhere}){edge}", "", sentence, flags=re.IGNORECASE)
    request, *entry = re.split("[:：]", line, maxsplit=1)
    if entry and asks_to_remember(request):
        line = entry[0]
    if not _OPENS_WITH_RULE.match(line):
        line = re.split(language.rule_after_task, line, maxsplit=1)[-1]
    opening = re.match(rf"[ ,¡¿]*(?:(?:{language.opening})(?:(?<![\w])|{edge})[ ,，、]*)*", line, re.IGNORECASE)
    dropped = opening[0] if opening else ""
    line = " ".join(line[len(dropped) :].split())
    is_question = line.endswith(("?", "？")) and not re.search(r"(?i)pued|podr|pode|peux|pourr|kannst", dropped)
    line = line.rstrip(" .!?。！？，、,")
    if is_question or len(line) < 4 or re.search(language.dangling, line, re.IGNORECASE):
        return ""
    if code in ("es", "fr") and _SUBJUNCTIVE.search(dropped) and "recuerda" not in dropped.lower():
        line = re.sub(
            r"^((?i:siempre |solo )?)(\w+[ae]s)\b", lambda match: match[1] + _order_from(match[2], code), line
        )
    return line + language.stop


def _order_from(subjunctive: str, code: str) -> str:
    if subjunctive in _ORDERS:
        return _ORDERS[subjunctive]
    if code == "fr":
        return subjunctive.removesuffix("s")
    root = re.sub(r"c$", "z", subjunctive[:-2]).replace("qu", "c") if subjunctive.endswith("es") else subjunctive[:-2]
    return root + ("a" if subjunctive.endswith("es") else "e")
