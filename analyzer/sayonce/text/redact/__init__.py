"""Hide secrets. This is a best effort: a secret that looks like a word, with nothing to name it, gets through."""

import re
from collections.abc import Iterator

from sayonce.text.redact import commands, named, shapes, web
from sayonce.text.redact.search import Rules, Span
from sayonce.text.redact.values import REDACTED, is_odd
from sayonce.text.regex import lazy_regex
from sayonce.text.terminal import visible

__all__ = ["REDACTED", "holds_secret", "mask_emails", "redact", "secrets_in"]

# The wording of a rule may have taken the first half of an address for code, and a cut may have taken its end.
_EMAIL = lazy_regex(
    r"(?i)(?<![a-zà-ÿ\d_.+'-])(?!git@)(?P<before>['.]*+)(?:`[\w.+-]++`|[a-zà-ÿ\d_.+'-]++)(?:@|%40)"
    r"(?!\dx\.)(?:(?:[a-zà-ÿ\d-]++\.)+[a-z]{2,}|[a-z][a-z\d.-]*+(?=…))"
)
_RULES = Rules(*shapes.RULES, *named.RULES, *commands.RULES, *web.RULES)
_FULL_WIDTH = lazy_regex("[！-～](?<![，：；！？（）])")  # but for the punctuation of Chinese and Japanese prose
_HALF_WIDTH = {0x3000: 0x20} | {code + 0xFEE0: code for code in range(0x21, 0x7F)}
_MOST_ECHOES = 20  # each costs a pass over the text


def redact(text: str) -> str:
    """Replace each secret with `[redacted]`, drop what is invisible, and keep the words around them."""
    text = visible(text)
    return _replaced(text, _spans(text), REDACTED)


def secrets_in(text: str) -> set[str]:
    text = visible(text)
    return {text[start:end] for start, end in _spans(text)}


def holds_secret(text: str) -> bool:
    """Whether the text has a secret, or the mark that one left."""
    return REDACTED in redact(text)


def mask_emails(text: str) -> str:
    """Replace each e-mail address with `[email]`."""
    forms = (form for form in _forms(text) if "@" in form or "%40" in form)
    return _replaced(text, [(m.end("before"), m.end()) for form in forms for m in _EMAIL.finditer(form)], "[email]")


def _replaced(text: str, spans: list[Span], mark: str) -> str:
    kept, at = [], 0
    for start, end in sorted(spans):
        if start >= at:
            kept += [text[at:start], mark]
        at = max(at, end)
    return "".join(kept) + text[at:]


def _forms(text: str) -> list[str]:
    """The text and, where it has full-width characters, the same with ASCII in their very places."""
    return [text] if text.isascii() or not _FULL_WIDTH.search(text) else [text, text.translate(_HALF_WIDTH)]


def _spans(text: str) -> list[Span]:
    if len(text) < 7:
        return []
    spans: list[Span] = []
    for form in _forms(text):
        if found := _RULES.find(form) + shapes.find(form):
            spans += (*found, *_echoes(form, found))
    return spans


def _echoes(text: str, spans: list[Span]) -> Iterator[Span]:
    """A secret that is named once is often used again without its name."""
    secrets = dict.fromkeys(text[start:end] for start, end in spans)
    for secret in [secret for secret in secrets if is_odd(secret)][:_MOST_ECHOES]:
        yield from (match.span() for match in re.finditer(re.escape(secret), text))
