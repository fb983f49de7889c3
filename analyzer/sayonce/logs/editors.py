"""Take the person's own words out of a message sent from Cursor or VS Code, whose buttons send messages too."""

import re

from sayonce.text.regex import lazy_regex

# Editors name their context as no markup language does, with underscores or in capitals.
_CONTEXT = lazy_regex(
    r"\s*(?:\[Image\]\s*)*<(?!user_query|user_input|USER_REQUEST)(timestamp|rules|[a-zA-Z]+(?:_[a-zA-Z]+)+)(?:\s[^<>]*)?>"
)
_BUTTON_OPENINGS = (
    "<system_notification>",
    "@agent Continue:",
    "@agent Try Again",
    "@agent Enable:",
    "@agent Retry",
    "Briefly inform the user about the task result",
    "Perform any necessary follow-up actions",
    "The beginning of the above subagent result",
    "The following task has finished",
    "If the available MCP tools do not fully support",
    "Your previous response was interrupted",
    "For the code present, we get this error:",
    "Implement the plan as specified",
    "[Previous conversation summary]",
    "[Terminal ",
)
_COPILOT_BUTTON = lazy_regex(r"(?:@\w+ )?(?:Start [iI]mplementation|#createFile the plan as is into .*)")
_PLAN_BUTTON = lazy_regex(r"[^\n]{0,200}\n\s{0,4}Implement the (?:plan as specified|following to-dos from the plan)")
_PICKED_ELEMENT = lazy_regex(
    r"DOM Path: [^\n]*(?:\n(?:Position|React Component): [^\n]*){0,2}"
    r"(?:\nHTML Element: <(?P<tag>[\w-]+)[^\n>]{0,2000}>(?:[^\n]{0,2000}?</(?P=tag)>)?)?"
)


def editor_text(raw: str) -> str:
    """The words that the person typed; empty if there are none."""
    if raw.lstrip().startswith(_BUTTON_OPENINGS):
        return ""
    query = wrapped_text(raw, "user_query")
    text = without_spans(without_context(raw if query is None else query), "--- Cursor Command:", "--- End Command ---")
    if "DOM Path: " in text:
        text = _PICKED_ELEMENT.sub("", text)
    text = text.strip()
    return "" if text.startswith(_BUTTON_OPENINGS) or _PLAN_BUTTON.match(text) else text


def copilot_text(raw: str) -> str:
    return "" if _COPILOT_BUTTON.fullmatch(text := editor_text(raw)) else text


def wrapped_text(raw: str, tag: str) -> str | None:
    """What is in the element that a client wraps typed words in; None if the message has none, or only speaks of it."""
    text = without_context(raw)
    opening = re.search(rf"<{tag}(?:\s[^<>]*)?>", text) if text.startswith(("<", "[Image]")) else None
    return text[opening.end() :].rsplit(f"</{tag}>", 1)[0].strip() if opening else None


def without_context(text: str) -> str:
    """Drop the elements that an editor put before the typed words."""
    at = 0
    while (opening := _CONTEXT.match(text, at)) and (end := text.find(f"</{opening[1]}>", opening.end())) >= 0:
        at = end + len(f"</{opening[1]}>")
    return text[at:].strip()


def without_spans(text: str, opening: str, closing: str) -> str:
    """Drop everything from each `opening` to its `closing`, or to the end where there is none."""
    first, *rest = text.split(opening)
    return first + "".join(piece.partition(closing)[2] for piece in rest)
