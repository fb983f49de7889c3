"""Take the person's own words out of a message sent from Cursor or VS Code, whose buttons send messages too."""

import re
from urllib.parse import unquote

_CONTEXT_ELEMENTS = (
    "additional_data",
    "agent_transcripts",
    "attached_files",
    "code_selection",
    "cursor_commands",
    "external_links",
    "git_status",
    "image_files",
    "manually_attached_skills",
    "open_and_recently_viewed_files",
    "project_layout",
    "rules",
    "system_reminder",
    "terminal_files_information",
    "timestamp",
    "user_info",
)
_CONTEXT = re.compile(rf"\s*<({'|'.join(_CONTEXT_ELEMENTS)})>")
_BUTTON_OPENINGS = (
    "<system_notification>",
    "@agent Continue:",
    "@agent Try Again",
    "@agent Enable:",
    "@agent Retry",
    "Briefly inform the user about the task result",
    "For the code present, we get this error:",
    "Implement the plan as specified",
    "[Previous conversation summary]",
    "[Terminal ",
)
_PLAN_BUTTON = re.compile(r"[^\n]{0,200}\n\s{0,4}Implement the (?:plan as specified|following to-dos from the plan)")
_PICKED_ELEMENT = re.compile(
    r"DOM Path: [^\n]*(?:\n(?:Position|React Component): [^\n]*){0,2}"
    r"(?:\nHTML Element: <(?P<tag>[\w-]+)[^\n>]{0,2000}>(?:[^\n]{0,2000}?</(?P=tag)>)?)?"
)


def editor_text(raw: str) -> str:
    """The words that the person typed; empty if there are none."""
    text = raw.strip()
    if text.startswith(_BUTTON_OPENINGS):
        return ""
    if "<user_query>" in text and text.startswith(("<", "[Image]")):
        text = text.rpartition("<user_query>")[2].partition("</user_query>")[0].strip()
    at = 0
    while opening := _CONTEXT.match(text, at):
        end = text.find(f"</{opening[1]}>", at)
        at = len(text) if end < 0 else end + len(f"</{opening[1]}>")
    text = without_spans(text[at:], "--- Cursor Command:", "--- End Command ---")
    if "DOM Path: " in text:
        text = _PICKED_ELEMENT.sub("", text)
    text = text.strip()
    return "" if text.startswith(_BUTTON_OPENINGS) or _PLAN_BUTTON.match(text) else text


def path_of_uri(uri: str) -> str:
    """The path in a `file://` address; empty for any other."""
    return re.sub(r"^/(?=\w:)", "", unquote(uri.removeprefix("file://"))) if uri.startswith("file://") else ""


def without_spans(text: str, opening: str, closing: str) -> str:
    """Drop everything from each `opening` to its `closing`, or to the end where there is none."""
    first, *rest = text.split(opening)
    return first + "".join(piece.partition(closing)[2] for piece in rest)
