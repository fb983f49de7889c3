"""Keep this tool's own words, and the memory that it wrote, from being learned again."""

import re

from sayonce.text.regex import lazy_regex

OWN_MARKER = "<sayonce-"  # in every prompt and every piece of context that this tool hands to an agent
# The answer to a rule that the plugin offered. The plugin's hook knows it by the same form.
REPLY = lazy_regex(r"[\s\"'`]*sayonce\s+(yes|no)(?:\s+([0-9]))?[\s\"'`.!]*", re.IGNORECASE | re.ASCII)

_MEMORY_BLOCK = lazy_regex(
    r"<!-- sayonce:begin -->(?:(?:(?!<!-- sayonce:).)*+<!-- sayonce:end -->|(?:\n[+ ]?(?:[#*-][^\n]*|(?=\n)))*)",
    re.DOTALL,
)
_SURELY_OURS = lazy_regex(
    r"(?:critical|high|normal) priority, confidence \d\.\d\d, "
    r"|Read [\d,]+ typed turns? in [\d,]+ session|Next: `sayonce |[\d,]+ decisions? found: `sayonce"
    r"|.{0,40}sayonce: \d+ suggested rules? (?:is|are) waiting\.|.{0,40}sayonce could not analyse your sessions: "
    r"|.{0,60}sayonce: (?:keep|kept|dropped|auto_accept wrote) “"
    r"|\{.{0,9}\"source\".*\"signals\": ?\["
)
_LIKELY_OURS = lazy_regex(
    r"[0-9a-f]{6,8}  \S|[\d,]+ (?:suggestion|pattern)s?$|No suggestions$|Why$|`sayonce "
    r"|(?:agent said|agent did|you): |→ |[$%>❯] sayonce\b"
)
_HINTS = ("sayonce", " priority, confidence ", " typed turn", '"signals"', '"skipped_lines"')


def without_own_output(text: str) -> str:
    """What is left of a message without the output and the memory blocks pasted into it."""
    if REPLY.fullmatch(text):
        return ""
    if not any(hint in text for hint in _HINTS):
        return text
    if OWN_MARKER in text:
        return ""
    if '"skipped_lines"' in text and '"suggestions"' in text and "{" in text:
        text = text[: text.index("{")] + text[text.rfind("}") + 1 or len(text) :]
    return _without_report(_MEMORY_BLOCK.sub("", text))


def _without_report(text: str) -> str:
    lines = text.split("\n")
    if not any(_SURELY_OURS.match(line.strip()) for line in lines):
        return text
    ours = [n for n, line in enumerate(lines) if _SURELY_OURS.match(line.strip()) or _LIKELY_OURS.match(line.strip())]
    end = ours[-1] + 1
    while end < len(lines) and lines[end].startswith("  "):
        end += 1
    return "\n".join(lines[: ours[0]] + lines[end:])
