"""Run the command in a process of its own, after a script that sets up a fault."""

import subprocess
import sys

MAIN = "from sayonce.cli.main import main; main()"
OUT_OF_SPACE = f"""
import resource, sys
limit = int(sys.argv.pop(1))
resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
{MAIN}
"""


def child(script, *arguments):
    return subprocess.run([sys.executable, "-B", "-c", script, *map(str, arguments)], capture_output=True, text=True)
