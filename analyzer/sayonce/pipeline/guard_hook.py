"""The guards' hook of release 0.1.0: `python -m sayonce.pipeline.guard_hook AGENT RECORD`.

It hands the call to today's script. Hosts run it until a command has replaced it and they have been restarted.
"""

import os
import sys
from pathlib import Path

from sayonce.checks.guard.upgrade import script_for_old_hook
from sayonce.system.environment import Environment

if __name__ == "__main__":
    agent, record = sys.argv[1], Path(sys.argv[2])
    os.environ["SAYONCE_HOME"] = str(record.parents[1])  # the host need not have the variables that placed it
    script = script_for_old_hook(Environment.current(), record)
    os.execv(sys.executable, [sys.executable, "-I", "-S", str(script), agent])
