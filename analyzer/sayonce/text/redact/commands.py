"""Passwords that a program takes by a short flag or by position. Flags such as `--password` name theirs."""

import re
from collections.abc import Iterator

from sayonce.text.redact.search import Rule, Span, secret_if
from sayonce.text.redact.values import VALUE, is_literal, is_odd, is_strong
from sayonce.text.redact.words import is_ordinary
from sayonce.text.regex import lazy_regex

_PROGRAMS = {
    "-p": r"sshpass|mongo\w*|login|cqlsh|twine|rabbitmqadmin|ssh-keygen|useradd|winrm|crackmapexec|nxc|hydra",
    "-P": r"sqlcmd|bcp|[io]sql|(?:un)?zip|mosquitto_\w+|ipmitool|ssh-keygen",
    "-a": r"(?:redis|valkey|keydb)-cli",
    "-w": r"ldap\w+|(?:add|set)-\w+-password",
    "-k": r"openssl",
    "-N": r"ssh-keygen",
    "-b": r"secret set",
    "--body": r"secret set",
}
_JOINED_PROGRAMS = r"mysql\w*|mariadb[\w-]*|7z[az]?|(?:un)?rar|sshpass|mongo\w*"  # these take `-pPASSWORD`
_LOGIN_PROGRAMS = r"curl|wget|https?|xh|lftp|smbclient|rpcclient|etcdctl|httpie"  # these take `-u user:password`
_LOGIN_FLAGS = ("-u", "-U", "-a", "--user", "--proxy-user", "--auth")
_ARGUMENT = lazy_regex(VALUE)
_LOGIN = lazy_regex(r"[\"']?[\w.@\\/${}-]{0,100}[:%,](?P<secret>[^\s\"'`]{3,200})")
_WORD = r"(?:-\S{1,50} +){0,5}[\"']?[\w./@$~-]{1,100}[\"']? +"


def _after_flag(flag: re.Match[str]) -> Iterator[Span]:
    if argument := _secret_after(flag):
        yield argument.span("secret")


def _secret_after(match: re.Match[str]) -> re.Match[str] | None:
    flag, start = match["flag"], match.end()
    login = _LOGIN.match(match.string, start) if flag in _LOGIN_FLAGS else None
    if login and is_literal(login["secret"]) and (_runs(_LOGIN_PROGRAMS, match) or is_strong(login["secret"])):
        return login
    argument = _ARGUMENT.match(match.string, start) if flag in _PROGRAMS else None
    if not argument or not is_literal(value := argument["secret"]) or value.startswith("-") or len(value) < 3:
        return None
    if flag == "-p" and not match["gap"]:
        return argument if _runs(_JOINED_PROGRAMS, match) or (is_strong(value) and value[0].isupper()) else None
    is_port = value.replace(":", "").isdigit() and len(value.partition(":")[0]) <= 5
    if is_port or not match["gap"] or is_ordinary(value):
        return None
    if _runs(_PROGRAMS[flag], match):
        return argument
    return (
        argument
        if flag in ("-p", "-P") and is_strong(value) and not _runs("mkdir|cp|cargo|claude|gemini", match)
        else None
    )


def _runs(programs: str, flag: re.Match[str]) -> bool:
    """Whether the flag belongs to one of these programs: it is named earlier in the same command."""
    before = flag.string[max(0, flag.start() - 300) : flag.start()].replace("\\\n", " ").replace("`", "")
    command = re.split(r"\n|; | \| |&&", before)[-1] + " "
    return bool(re.search(rf"(?<![\w-])(?:{programs})(?:\.exe)? ", command))


RULES = (
    Rule(
        sorted({gap + flag.lower() for gap in " `" for flag in (*_PROGRAMS, *_LOGIN_FLAGS)}),
        r"[ `](?P<flag>-\w|--[a-z-]+)(?P<gap>(?:` )?[ =]*)",
        _after_flag,
    ),
    Rule(
        ["echo ", "printf "],
        r"\w+ (?:-\w )?(?:[\"']?\w{1,30}:)?[\"']?(?P<secret>[^\s\"']{3,200}+)[\"']? ?\| ?"
        r"[^\n|;&]{0,200}?(?:sudo -k?S|--password-stdin|passwd|--with-token|secret (?:set|put))",
        secret_if(is_literal),
    ),
    Rule(["htpasswd -"], rf"htpasswd -\w{{0,5}}b\w{{0,5}} +(?:{_WORD}){{1,2}}{VALUE}", secret_if(is_literal)),
    Rule([" /p:"], rf" /p:{VALUE}", secret_if(lambda value: "=" not in value and is_odd(value))),
    Rule(["sqlplus ", "thin:"], r"\w+[ :](?:-\w+ +){0,3}\w{1,30}/(?P<secret>[^\s@/]{3,100})", secret_if(is_literal)),
    Rule(["add_user ", "wpa_passphrase ", "/user:"], rf"/?\w+[ :]{_WORD}{VALUE}", secret_if(is_odd)),
    Rule(["identified "], rf"(?i)\w+ (?:with \w{{1,40}} )?by +(?=[\"']){VALUE}", secret_if(is_literal)),
    Rule(["securestring "], rf"(?i)\w+ +(?:-String +)?(?=[\"']){VALUE}", secret_if(is_literal)),
    Rule(
        ["auth", "login", "credential"],
        rf"\w{{4,20}} ?[=:]? ?[(\[][\"'][^\"'\n]{{1,60}}[\"'], ?(?=[\"']){VALUE}",
        secret_if(is_odd),
    ),
)
