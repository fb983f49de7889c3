"""The words that announce a secret, in English, Spanish, Portuguese, French, German, Chinese and Japanese."""

from sayonce.text.regex import lazy_regex

_PASSWORD = "密码|密碼|口令|パスワード|パスフレーズ|暗証番号|пароль|비밀번호"
_KEY = "密钥|秘钥|密鑰|金鑰|私钥|凭证|令牌|キー|トークン|シークレット|鍵|ключ|токен|clé|schlüssel|chave|jeton|key|token"
_LOGIN = "登录|登入|账号|帐号|账户|ログイン|アカウント|認証情報|usuario|usuário|identifiant|sesión|einloggen"
_STEMS = (
    "pass|pw|psk|pin|secret|segredo|contrase|senha|kennwort|mdp|clave|mnemonic|phrase|auth|cred|login|logon|log in|"
    "log on|logged|signin|sign in|account|user:|user |username|admin|root|anmeld|zugang|benutzer|connecte|entre com"
)
OPENINGS = f"{_STEMS}|{_PASSWORD}|{_KEY}|{_LOGIN}".split("|")  # where `NAME` is tried
NAME = rf"""(?xim)
      (?P<password>pass(?:words?|wd|wort|phrase|code)|(?<=mot.de.)passe|(?<=palavra.)passe|contrase[ñn]a|senha|kennwort
        |mdp\b|\bpsk\b|pwd|mnemonic|(?:(?<=seed.)|(?<=recovery.))phrase|(?<=[a-z]_)secret(?![_ -]?key)
        |(?-i:\bPIN\b|(?<=[a-z])Secret\b)|\bsecret(?=:.\w+$)|\bpass(?==)|(?<=require)pass|{_PASSWORD})
    | (?P<maybe>pass|pw|\bpin|secret[oa]?(?![_ -]?key)|segredo|clave)
    | (?P<key>auth(?!or)|{_KEY})
    | (?P<login>cred(?:s|entials?|enciales|enciais)|(?:log|logged|sign).?[io]n\b|account\b|user(?:name)?\b
        |(?:admin|root)(?=.?[/:])|anmeld\w*|zugang\w*|benutzer\w*|connecte[rz]?\b|entre.com|(?:{_LOGIN})s?)"""
MENTION = lazy_regex(
    r"(?i)(?:(?<![a-z])|(?-i:(?=[A-Z])))"
    r"(?:pass(?:w\w{1,3}|e?$|phrase)|pwd?$|secret$|token|key$|contraseña|senha)"
)
# What leads to the value in a sentence.
IS = lazy_regex(
    r"(?i)(?:(?P<is>(?:\b(?:is|was|es|era|é|est|ist|lautet)|'s)(?: (?:now|still|just|ahora|agora|jetzt))?:?\s|[是は])"
    r"|\b(?:to|as|be|use|with|a|por|para|en|auf|zu)\s|[:：=为為成を→]|->)[^\S\n]{0,9}"
)
_SMALL_WORDS = """
    the and for with that this from not are was has have can must should will when which you your used use only but
    than into via any all its one per del los las una con por para que les des une pour avec dans pas der die das und
    ein eine für mit nicht von com não uma"""
SMALL_WORDS = frozenset(_SMALL_WORDS.split())
_DESCRIBING_WORDS = """
    string text none null true false undefined bytes boolean bool number object varchar char secretstr unknown
    await async yield self this hash value input data empty blank wrong right correct incorrect invalid valid weak
    strong short long same fine good okay here there below above gone back done sent kept known unset reset hidden
    broken written shown given taken stolen forgotten secure insecure unsafe safe private public random unique default
    plain plaintext cleartext bcrypt scrypt please enter never always nothing something anything whatever somewhere
    elsewhere everywhere already enough simple complex obsolete accurate present current different important read write
    flag option argument parameter prompt
    example dummy fake test todo type name field label error failure success unavailable sufficient irrelevant
    correcta incorrecta segura insegura correta incorreta errada fraca faible incorrecte obligatoire requis invalide
    falsch korrekt leer sicher unsicher schwach abgelaufen mauvais garbage"""
_ORDINARY = SMALL_WORDS.union(_DESCRIBING_WORDS.split())
# The endings of participles, adjectives and abstract nouns.
_ORDINARY_ENDING = lazy_regex(
    r"(?:ed|ing|ly|[ai]ble|ive|[ao]ry|[cnrst]al|less|ous|ful|[ts]ion|[ae]nte?|[aiá]d[ao]|[aáoó]ri[ao]|óne[ao]|ée?|aire"
    r"|lich|ig|iert)s?$|^(?:un)?[bg]e\w+t$"
)


def is_ordinary(word: str) -> bool:
    """Whether a word is one that describes a password, as in "the password is wrong"."""
    word = word.lower().rstrip("!?")
    return word in _ORDINARY or bool(_ORDINARY_ENDING.search(word))
