"""The installed command. It prints its own help, since importing click takes longer than all the rest of that."""

import sys

COMMANDS = {
    "analyze": "Show suggestions, patterns and a summary (the default).",
    "review": "Accept, edit, reject or skip each pending suggestion.",
    "accept": "Write suggestions to the memory file.",
    "add": "Write a rule of your own to the memory file.",
    "reject": "Never suggest these again.",
    "undo": "Take back the last write.",
    "explain": "Show why a suggestion was made.",
    "rules": "Show whether the written rules are being kept.",
    "guard": "Have the agent's host enforce a rule.",
    "decisions": "List what was chosen, over what, and why.",
    "signals": "List every typed turn with its signals.",
    "report": "Write one self-contained HTML page.",
    "watch": "Tail the logs and print suggestions as they arise.",
    "brief": "Print rule candidates for a language model to judge.",
    "propose": "Take a language model's rules on standard input.",
    "setup": "Choose who reads your turns, and connect your agents.",
    "doctor": "Show what was found where, and what is wrong.",
    "forget": "Delete stored data.",
}
_HELP = """\
Usage: sayonce [OPTIONS] COMMAND [ARGS]...

  Find the rules that you keep telling your coding agents, and write them into
  their memory files.

  Run it in a project. With no logs yet, try `sayonce analyze --demo`.

Options:
  --version   Show the version and exit.
  -h, --help  Show this message and exit.

Commands:
"""


def help_text() -> str:
    width = max(map(len, COMMANDS))
    return _HELP + "\n".join(f"  {name:{width}}  {summary}" for name, summary in COMMANDS.items())


def start() -> None:
    if sys.argv[1:] in (["--help"], ["-h"]):
        print(help_text())
    elif sys.getfilesystemencoding() == "ascii":
        import os

        # Under such a locale Python could name no file, and print no word, that is not ASCII.
        os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])
    else:
        from sayonce.cli.main import main

        main()
