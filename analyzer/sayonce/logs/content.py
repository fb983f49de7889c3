"""Take the prose out of a user's message, and notice one whose shape has changed."""

from sayonce.logs.format import Log
from sayonce.logs.values import as_text, content_text, dig

_WORDLESS = ("image", "file", "document", "audio", "tool_result")  # in the type of a block


def user_prose(log: Log, content: object) -> str:
    """The text of content that is a string or a list of blocks."""
    text = content_text(content)
    if not text and not (all(map(_is_known, content)) if isinstance(content, list) else isinstance(content, str)):
        log.not_understood()
    return text


def _is_known(block: object) -> bool:
    kind = as_text(dig(block, "type") or dig(block, "content_type"))
    return block == "" or dig(block, "text") == "" or any(word in kind for word in _WORDLESS)
