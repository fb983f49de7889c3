"""Take the person's own words out of a user message, which clients fill with text of their own."""

import re

from sayonce.logs.own_output import OWN_MARKER

# Elements that a client or an editor puts beside the typed words, or sends alone.
_CLIENT_ELEMENTS = (
    "agent-message|attached_files|bash-input|bash-stderr|bash-stdout|ci-monitor-event|command-message|command-name"
    "|create-pr-command|environment_context|ide_diagnostics|ide_opened_file|ide_selection|local-command-caveat"
    "|local-command-stderr|local-command-stdout|post-tool-use-hook|scheduled-task|session-start-hook|system-instruction"
    "|system-reminder|system_instruction|task-notification|teammate-message|user-prompt-submit-hook"
)
_OPENING = re.compile(rf"<({_CLIENT_ELEMENTS})(?:\s[^<>]{{0,2000}})?>")
_IMAGE = re.compile(r"\[Image(?: #\d+|: [^\]\n]{1,500}+)\] ?")
_BARE_COMMAND = re.compile(r"/[a-z][\w:-]*")
_CLIENT_OPENINGS = (
    "[Request interrupted by user",
    "Base directory for this skill",
    "The user wants to clarify these questions",
    "Caveat: The messages below were generated",
    "Implement the following plan:",
    "Operation stopped by hook",
    "Stop hook feedback:",
    "This session is being continued from",
    "Unknown command:",
    "Unknown skill:",
    "Unknown slash command:",
    "<task-notification",
    "<teammate-message",
    "<agent-message",
    '{"task_id"',
)
_CLIENT_MESSAGES = frozenset({"Continue from where you left off.", "Tool loaded.", "Warmup", "(no content)"})
# Their arguments are settings, not words for the agent.
_BUILT_IN_COMMANDS = frozenset(
    "add-dir agents branch clear color config context cost doctor effort exit export fast fork help hooks ide login"  # noqa: SIM905
    " logout mcp memory model output-style permissions plugin plugins reload-plugins remote-control rename resume"
    " rewind sandbox status statusline tasks theme usage".split()
)


def typed_text(raw: str) -> str:
    """The words that the person typed in a Claude-style user message; empty if there are none."""
    text = raw.strip()
    if is_command(text):
        return "" if _is_for_the_client(_command(text)) else _element(text, "command-args")
    if text.startswith(_CLIENT_OPENINGS):
        return ""
    text = _IMAGE.sub("", _without_client_elements(text)).strip()
    if text.startswith("<user-memory-input>"):
        return _element(text, "user-memory-input")
    from_client = text.startswith(_CLIENT_OPENINGS) or text in _CLIENT_MESSAGES or OWN_MARKER in text
    return "" if from_client or _BARE_COMMAND.fullmatch(text) else text


def is_command(raw: str) -> bool:
    return raw.lstrip().startswith(("<command-name>", "<command-message>"))


def command_name(raw: str) -> str:
    """The slash command that a message runs, if it is one that sets the agent to work."""
    name = _command(raw) if is_command(raw) else ""
    return "" if _is_for_the_client(name) else name


def is_interrupt(raw: str) -> bool:
    return raw.lstrip().startswith("[Request interrupted by user")


def _command(text: str) -> str:
    return _element(text, "command-name").lstrip("/")


def _is_for_the_client(command: str) -> bool:
    return command in _BUILT_IN_COMMANDS or command.startswith("sayonce")


def _element(text: str, name: str) -> str:
    return text.partition(f"<{name}>")[2].partition(f"</{name}>")[0].strip()


def _without_client_elements(text: str) -> str:
    kept, at = [], 0
    unclosed = set()
    for opening in _OPENING.finditer(text):
        if opening.start() < at or opening[1] in unclosed:
            continue
        closing = f"</{opening[1]}>"
        end = text.find(closing, opening.end())
        if end >= 0:
            kept.append(text[at : opening.start()])
            at = end + len(closing)
        elif opening.start() == 0:
            return ""
        else:
            unclosed.add(opening[1])  # the person is writing about the tag
    return "".join(kept) + text[at:]
