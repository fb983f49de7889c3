"""One step for Claude Code's mod. It prints a request for the model, or else the lines to show."""

import json
import os
import subprocess
import sys

sys.dont_write_bytecode = True
sys.path.insert(0, os.path.dirname(os.path.realpath(__file__)))


def main() -> None:
    from sayonce_install import find_quietly, wait_for_lock
    from sayonce_mail import lines_for
    from sayonce_places import own_folder
    from sayonce_worker import work

    given = sys.stdin.buffer.read()
    session = json.loads(given)
    if "answer" not in session:  # the worker first stores the turn, and has the offline reader look at it
        work(wait_for_lock(os.path.join(own_folder("hooks"), "worker.lock"), lambda message: None))
    step = json.loads(subprocess.run([find_quietly(), "relay"], input=given, stdout=subprocess.PIPE, check=True).stdout)
    print(json.dumps(step or {"lines": lines_for(session["session_id"]).splitlines()}))


if __name__ == "__main__":
    main()
