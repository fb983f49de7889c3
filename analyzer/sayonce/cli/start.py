"""The installed command. It prints its own help, since importing click takes longer than all the rest of that."""

import sys

_GROUPS = {
    "Every day": {
        "analyze": "Show the pending suggestions (the default).",
        "review": "Accept, edit, reject or skip each pending suggestion.",
        "accept": "Write suggestions to the memory file.",
        "reject": "Never suggest these again.",
        "add": "Write a rule of your own to the memory file.",
        "undo": "Take back the last write.",
    },
    "Look closer": {
        "explain": "Show why a suggestion was made.",
        "rules": "Show which written rules are not being kept.",
        "guard": "Have the agent's host enforce a rule.",
        "decisions": "List what was chosen, over what, and why.",
        "report": "Write one self-contained HTML page.",
        "signals": "List every typed turn with its signals.",
    },
    "Set up and maintain": {
        "setup": "Choose who reads your turns, and connect your agents.",
        "doctor": "Show what was found where, and what is wrong.",
        "watch": "Tail the logs and print suggestions as they arise.",
        "forget": "Delete stored data.",
    },
    "For agents and scripts": {
        "brief": "Print the unread turns for a language model to read.",
        "propose": "Take a language model's rules on standard input.",
    },
}
COMMANDS = [name for group in _GROUPS.values() for name in group]
_HELP = """\
Usage: sayonce [OPTIONS] COMMAND [ARGS]...

  Find the rules that you keep telling your coding agents, and write them into
  their memory files.

  Run it in a project. With no logs yet, try `sayonce analyze --demo`.
"""
_OPTIONS = {"--version": "Show the version and exit.", "-h, --help": "Show this message and exit."}


def help_text() -> str:
    lines = [_HELP.rstrip()]
    for heading, group in (_GROUPS | {"Options": _OPTIONS}).items():
        lines += [f"\n{heading}:", *(f"  {name:10}  {summary}" for name, summary in group.items())]
    return "\n".join(lines)


def start() -> None:
    if sys.argv[1:] in (["--help"], ["-h"]):
        print(help_text())
    elif sys.getfilesystemencoding() == "ascii":
        import os

        # Under such a locale Python could name no file, and print no word, that is not ASCII.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    elif sys.argv[1:2] == ["guard-hook"]:
        import gc
        import os

        gc.disable()  # a host is waiting, and the process is too short-lived to gain from tidying up
        from sayonce.checks.guard import hook

        hook.main(sys.argv[2:], sys.stdin.buffer.read())
        sys.stdout.flush()
        os._exit(0)
    else:
        from sayonce.cli.main import main

        main()
