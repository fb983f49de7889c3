"""Secrets in addresses and HTTP headers."""

import re
from collections.abc import Iterator

from sayonce.text.redact.search import Rule, Span, line_before, secret_if
from sayonce.text.redact.values import is_key, is_literal, is_odd, is_strong

# A password may hold `/` and `@`, so it ends at the last `@`. On the web, digits and then a path are a port.
_LOGIN = (
    r"(?P<web>(?<=http)|(?<=https))?+://[^\s:/\"']{0,100}:(?(web)(?!(?:\d+|\$\{?\w+\}?)[/?#,]))"
    r"(?P<secret>[^\s\"'`]{1,200})@[\w\[${]"
)
_PARAMETERS = ("signature=", "sig=", "hmac=", "?code=", "&code=", "jwt=", "ticket=", "sid=", "jsessionid=")
_WEBHOOKS = ("//hook", "/hook/", "/hooks/", "webhook", "hc-ping")
_TOKEN = r"(?P<secret>[\w.~+/=|:%-]{7,}[\w=])"


def _is_token(value: str) -> bool:
    return is_key(value) or is_odd(value) or (len(value) >= 24 and value.isalnum())


def _is_dense_key(value: str) -> bool:
    return value.count("-") < 4 and is_key(value)  # no UUID


def _cookies(header: re.Match[str]) -> Iterator[Span]:
    cookies = re.compile(r"=([^\s;,]{8,})").finditer(header.string, *header.span("cookies"))
    return (cookie.span(1) for cookie in cookies if _is_token(cookie[1]))


def _login_without_scheme(host: re.Match[str]) -> Iterator[Span]:
    """As in `user:password@host:5432`."""
    login = re.search(r"(?<![^\s\"'`=(])\w+:([^\s/]+)$", line_before(host.string, host.start(), 100))
    if login and is_literal(login[1]) and (host["sure"] or is_strong(login[1])):
        yield host.start() - len(login[1]), host.start()


RULES = (
    Rule(["://"], _LOGIN, secret_if(is_literal)),
    Rule(["://"], r"://(?P<secret>[\w-]{20,200})(?::x-oauth-basic|:)?@", secret_if(bool)),
    Rule(["://"], r"://[\w.-]+/v\d/(?P<secret>[\w-]{32,}+)(?![/.]\w)", secret_if(_is_dense_key)),
    Rule(["@"], r"@(?:(?P<sure>tcp\(|[\w.-]{1,80}:\d)|\w)", _login_without_scheme),
    Rule(_PARAMETERS, r"(?a)[?&]?\w+=(?P<secret>[\w%+/=.~-]{11,}[\w=])", secret_if(_is_token)),
    Rule(_WEBHOOKS, r"(?a)[\w./-]{0,100}?/(?P<secret>[\w@-]{16,}[\w@/-]*)", secret_if(is_key)),
    Rule(["bearer"], rf"(?a)\w{6}[ :\xa0]+{_TOKEN}", secret_if(_is_token)),
    Rule(
        ["authorization"],
        rf"(?a)\w{{13}}[\"'\]]{{0,2}} ?[:=,] ?[\"']?(?:[\w-]{{3,12}} +)?{_TOKEN}",
        secret_if(_is_token),
    ),
    Rule(["cookie"], r"\w{6,7}[\"']?(?: ?[:=] ?| (?=[\"']))[\"'`]?(?P<cookies>[^\n\"'`]*)", _cookies),
)
