#!/usr/bin/env python3
"""Run sayonce with nothing installed: `python3 scripts/launch.py <sayonce arguments>`."""

import os
import subprocess
import sys

sys.dont_write_bytecode = True  # Codex takes a new file in the plugin's folder for a change to the plugin
sys.path.insert(0, os.path.dirname(os.path.realpath(__file__)))


def say(message: str) -> None:
    print(f"sayonce: {message}", file=sys.stderr, flush=True)


def main(arguments: "list[str]") -> int:
    from sayonce_install import SetupError, find_or_build

    try:
        command = find_or_build(say)
        if os.name == "nt":
            return subprocess.call([command, *arguments])  # there, exec would not wait
        os.execv(command, [command, *arguments])
    except SetupError as error:
        say(str(error))
    except OSError as error:
        say(f"cannot start: {error}")
    except KeyboardInterrupt:
        return 130
    return 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
