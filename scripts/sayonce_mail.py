"""Deliver what sayonce left for a session (see `sayonce.watch.mail`), and take the person's reply back."""

import os

from sayonce_json import object_line
from sayonce_places import state_folder

_REPLY_SECONDS = 25  # Claude Code ends a prompt hook after 30, and would then send the reply to the agent


def show_mail(session_id: str, with_context: bool) -> None:
    output: "dict[str, str | dict[str, str]]" = {}
    lines, context = lines_for(session_id), collect(box_of(session_id), ".context") if with_context else ""
    if lines:
        output["systemMessage"] = lines
    if context:
        output["hookSpecificOutput"] = {"hookEventName": "UserPromptSubmit", "additionalContext": context}
    if output:
        print(object_line(**output), end="", flush=True)


def lines_for(session_id: str) -> str:
    """Only a session that a person attends has a box. In a script's session nobody would see the notes."""
    if not os.path.isdir(_folder(box_of(session_id))):
        return ""
    return "\n".join(filter(None, (collect("notes", ".line"), collect(box_of(session_id), ".line"))))


def box_of(session_id: str) -> str:
    return session_id.encode(errors="replace").hex()[:200] or "none"


def collect(box: str, ending: str) -> str:
    """Each item once, also when two hooks ask at the same moment. An empty file stays as the receipt."""
    folder, texts = _folder(box), []
    for name in sorted(os.listdir(folder)) if os.path.isdir(folder) else ():
        if name.endswith(ending):
            receipt = os.path.join(folder, name[: -len(ending)] + ".seen")
            try:
                os.replace(os.path.join(folder, name), receipt)
            except FileNotFoundError:
                continue
            with open(receipt, "r+b") as file:
                texts.append(file.read().decode(errors="replace"))
                file.truncate(0)
    return "\n".join(texts)


def is_reply(event: "dict[str, str]") -> bool:
    """The whole prompt must be the reply, and come from the person: an agent can schedule prompts too."""
    words = event.get("prompt", "").lower().lstrip(" \t\r\n\"'`").rstrip(" \t\r\n\"'`.!").split(None, 3)
    number = " ".join(words[2:])
    return (
        words[:2] in (["sayonce", "yes"], ["sayonce", "no"])
        and number in ("", *"0123456789")
        and event.get("source", "user") in ("user", "sdk")
    )


def take_reply(session: "dict[str, str]", prompt: str) -> None:
    """The reply starts no turn: the agent might take it for the answer to a question of its own."""
    import json
    import subprocess

    from sayonce_install import SetupError, find_quietly

    try:
        given = object_line(prompt=prompt, **session).encode()
        done = subprocess.run([find_quietly(), "reply"], input=given, capture_output=True, timeout=_REPLY_SECONDS)
        said = (done.stderr if done.returncode else done.stdout).decode(errors="replace").strip()
        line = said.rpartition("\n")[2]
    except (SetupError, OSError, subprocess.TimeoutExpired) as error:
        line = f"sayonce: could not act on your reply: {error}"
    # Not a "block", after which Claude Code puts the reply back into the prompt box.
    print(json.dumps({"continue": False, "stopReason": line}), flush=True)


def _folder(box: str) -> str:
    return os.path.join(state_folder(), "hooks", "mail", box)
