"""Take the person's own words out of a Codex user message."""

import re

from sayonce.logs.typed import typed_text, without_client_elements
from sayonce.logs.values import as_list, as_text, content_text, dicts, json_value
from sayonce.text.regex import lazy_regex

_INJECTED = lazy_regex(
    r"</?image\b[^<>]{0,500}>\s*\Z|The next image shows .{0,200}\bComment \d"
    r"|# AGENTS\.md instructions"
    r"|Warning: (?:apply_patch was requested|The maximum number of unified exec)"
    r"|Another language model started to solve this problem"
    r"|You were originally given instructions from a user"
    r"|You have exceeded the maximum number of tokens"
    r"|You are performing a CONTEXT CHECKPOINT"
    r"|Generate a file named AGENTS\.md that serves"
    r"|Review the (?:current code changes \(staged|code changes (?:against the base branch '|introduced by commit))"
    r"|PLEASE IMPLEMENT THIS PLAN|Implement the plan\.\Z"
    r"|A previous agent produced the plan below"
    r"|Automation: .{0,200}\nAutomation ID:"
)
_REQUEST = lazy_regex(r"^#+ My request( for Codex)?:", re.MULTILINE)
_CONTEXT = lazy_regex(
    r"# (?:Context from my IDE setup|Files \w+ by the user|Response annotations|(?:Diff|Browser) comments"
    r"|Selected text|In app browser):"
)
# A comment ends at the next one, or at the next block of context.
_COMMENT = lazy_regex(
    r"^Comment:(.*?)(?=^## (?:User Comment|Comment|Requested annotation) \d|^# [^\n]{1,80}:$|^<[a-z]+-[\w-]+[ >]|\Z)",
    re.MULTILINE | re.DOTALL,
)
_ANNOTATIONS = "response-annotations"
_REPLY = "send_user_message_question_reply"
_NOT_IMPORTED = lazy_regex(r"\[external unsupported block[^\]\n]{0,80}\]")
# A saved prompt arrives expanded and unmarked. This common template shows where the typed arguments went.
_TEMPLATE_INPUT = lazy_regex(r"^## User Input\s+```(?:text)?\n", re.MULTILINE)


def typed_words(content: object) -> str:
    parts = [content] if isinstance(content, str) else [content_text([block]) for block in as_list(content)]
    text = "\n".join(part for part in parts if part and not _INJECTED.match(part.lstrip())).strip()
    context, request = _split(_NOT_IMPORTED.sub("", text))
    if template := _TEMPLATE_INPUT.search(request, 0, 2000):
        request = request[template.end() :].partition("```")[0].replace("$ARGUMENTS", "")
    words = typed_text(request)
    return "\n\n".join(filter(None, [*_comments(context), "" if _INJECTED.match(words) else words]))


def dialog_replies(content: object) -> list[dict[str, str]]:
    """The `question`, `answer` and `questionItemId` of each reply to a dialog that the agent did not wait for."""
    text = content_text(content)
    request = _split(text)[1] if _REPLY in text else ""
    if not request.startswith(f"<{_REPLY}>"):
        return []
    replies = _json_in(request, _REPLY)
    keys = ("question", "answer", "questionItemId")
    return [{key: content_text(reply.get(key)) for key in keys} for reply in dicts(as_list(replies) or [replies])]


def _split(text: str) -> tuple[str, str]:
    """The blocks of context that the app or editor put first, and the request. A block may quote an earlier one."""
    text = text.strip()
    headings = [found for found in _REQUEST.finditer(text) if found[1] or text.startswith(("#", "<"))]
    if headings:
        return text[: headings[-1].start()], text[headings[-1].end() :].strip()
    return (text, "") if _CONTEXT.match(without_client_elements(text)) else ("", text)


def _comments(context: str) -> list[str]:
    """What the person wrote on passages of a reply, lines of a diff, or parts of a page."""
    notes = [as_text(item.get("annotation")) for item in dicts(_json_in(context, _ANNOTATIONS))]
    if section := re.search(r"^# \w+ comments:", context, re.MULTILINE):
        notes += _COMMENT.findall(context, section.end())
    return [note.strip() for note in notes]


def _json_in(text: str, element: str) -> object:
    return json_value(text.partition(f"<{element}>")[2].rpartition(f"</{element}>")[0])
