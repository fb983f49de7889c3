"""Take the person's own words out of a user message, which clients fill with text of their own."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from sayonce.logs.own_output import OWN_MARKER

_TAG = re.compile(r"<(/?)([A-Za-z][\w:.-]{0,80}+)(?:\s[^<>]{0,2000}?)?(/?)>")
_PASTE = "pasted_content"
# Clients put these in the midst of the typed words too.
_WITHIN_WORDS = re.compile(r"system[-_](?:reminder|instruction)|ide_\w+|attached_files|environment_context|[\w-]+-hook")
# A notice may end in a sentence outside its element.
_NOTICE = re.compile(r"<[\w-]+(?:[-_]notification|-message)\b")
_LINE_END = re.compile(r"[ \t\r]*(?:\n|\Z)")
_IMAGE = re.compile(r"\[Image(?: #\d+|: [^\]\n]{1,500}+)\] ?")
_FOR_THE_CLIENT = re.compile(r"/[\w:-]+(?:\s|$)|!")
_BARE_COMMAND = re.compile(r"/[a-z][\w:-]*")
_CLIENT_OPENINGS = (
    "[Request interrupted by user",
    "Another Claude session sent a message",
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
    if text.startswith(_CLIENT_OPENINGS) or _NOTICE.match(text):
        return ""
    text = without_client_elements(_IMAGE.sub("", text))
    from_client = text.startswith(_CLIENT_OPENINGS) or text in _CLIENT_MESSAGES or OWN_MARKER in text
    return "" if from_client or _BARE_COMMAND.fullmatch(text) else text


def is_typed_command(line: str) -> bool:
    """Whether a line, as it was typed, is a slash command or a shell escape."""
    return bool(_FOR_THE_CLIENT.match(line))


def typed_command(line: str) -> tuple[str, str] | None:
    """The name and arguments of a slash command as it was typed, if it is one that sets the agent to work."""
    name, *arguments = line.split(maxsplit=1)
    return None if line.startswith("!") or _is_for_the_client(name[1:]) else (name[1:], "".join(arguments))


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


def without_client_elements(text: str) -> str:
    """Clients add tags with every release, so their elements are told by where they stand, not by name.

    A message of nothing but elements is the client's. So is an element before or after the words, if its name has
    several parts, as those of HTML and most that people make up do not.
    """
    pieces = [piece for piece in _pieces(text) if not _WITHIN_WORDS.fullmatch(piece.element)]
    words = [at for at, piece in enumerate(pieces) if not piece.element and piece.text.strip()]
    if not words:
        return ""
    start, end = words[0], words[-1] + 1
    before, after = pieces[:start], pieces[end:]
    if _LINE_END.match(pieces[start].text) or not pieces[start].text[0].isspace():
        before = [piece for piece in before if not _is_compound(piece.element)]
    if pieces[end - 1].text.rstrip(" \t").endswith("\n"):
        after = [piece for piece in after if not _is_compound(piece.element)]
    return "".join(piece.text for piece in (*before, *pieces[start:end], *after)).strip()


def _is_compound(name: str) -> bool:
    return "-" in name or "_" in name


class _Piece(NamedTuple):
    text: str
    element: str = ""  # its name; empty for what the person typed or pasted


def _pieces(text: str) -> Iterator[_Piece]:
    """The outermost elements, and what lies between them."""
    at = 0
    for opening, end in _elements(text):
        if opening.start() < at:
            continue
        yield _Piece(text[at : opening.start()])
        name, whole = opening[2], text[opening.start() : end]
        if name == "user-memory-input":
            yield _Piece(_element(whole, name))
        else:
            yield _Piece(whole, "" if name == _PASTE else name)
        at = end
    yield _Piece(text[at:])


def _elements(text: str) -> list[tuple[re.Match[str], int]]:
    """Each element's opening tag and end, in order. A tag that is never closed is one that the person writes about."""
    elements = []
    unclosed: defaultdict[str, list[re.Match[str]]] = defaultdict(list)
    for tag in _TAG.finditer(text):
        closes, name, is_empty = tag.groups()
        if is_empty:
            elements.append((tag, tag.end()))
        elif not closes:
            unclosed[name].append(tag)
        elif unclosed[name]:
            elements.append((unclosed[name].pop(), tag.end()))
    for name, tags in unclosed.items():
        if tags and tags[0].start() == 0 and _was_cut_short(name, text[tags[0].end() :]):
            return [(tags[0], len(text))]
    return sorted(elements, key=lambda element: element[0].start())


def _was_cut_short(name: str, content: str) -> bool:
    return bool(_WITHIN_WORDS.fullmatch(name) or (_is_compound(name) and _LINE_END.match(content)))
