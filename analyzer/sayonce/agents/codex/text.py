"""Take the person's own words out of a Codex user message."""

import re

from sayonce.logs.typed import typed_text
from sayonce.logs.values import as_list, content_text

_INJECTED = re.compile(
    r"<(?:environment_context|user_instructions|turn_aborted|user_action|user_shell_command|skills?|INSTRUCTIONS"
    r"|subagent_notification|hook_prompt|goal_context|codex_internal_context|recommended_plugins|permissions"
    r"|collaboration_mode|realtime_delegation|heartbeat|/?image)\b[^<>]{0,500}>"
    r"|# AGENTS\.md instructions"
    r"|Warning: (?:apply_patch was requested|The maximum number of unified exec)"
    r"|Another language model started to solve this problem"
    r"|You were originally given instructions from a user"
    r"|You have exceeded the maximum number of tokens"
    r"|You are performing a CONTEXT CHECKPOINT"
    r"|Generate a file named AGENTS\.md that serves"
    r"|Review the (?:current code changes \(staged|code changes (?:against the base branch '|introduced by commit))"
    r"|PLEASE IMPLEMENT THIS PLAN:|Implement the plan\.\Z"
    r"|A previous agent produced the plan below"
    r"|Automation: .{0,200}\nAutomation ID:"
)
_REQUEST = re.compile(r"^#+ My request for Codex:", re.MULTILINE)
_EDITOR_CONTEXT = ("# Context from my IDE setup:", "# Files mentioned by the user:")
# A saved prompt arrives expanded and unmarked. This common template shows where the typed arguments went.
_TEMPLATE_INPUT = re.compile(r"^## User Input\s+```(?:text)?\n", re.MULTILINE)


def typed_words(content: object) -> str:
    parts = [content] if isinstance(content, str) else [content_text([block]) for block in as_list(content)]
    text = "\n".join(part for part in parts if part and not _INJECTED.match(part.lstrip())).strip()
    if request := _REQUEST.search(text):
        text = text[request.end() :].strip()
    elif text.startswith(_EDITOR_CONTEXT):
        return ""
    if template := _TEMPLATE_INPUT.search(text, 0, 2000):
        text = text[template.end() :].partition("```")[0].replace("$ARGUMENTS", "")
    return "" if _INJECTED.match(text) else typed_text(text)
