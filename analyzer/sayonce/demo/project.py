"""The scratch project that the made-up history belongs to."""

import os
import subprocess
import time
from contextlib import suppress
from pathlib import Path

from sayonce.demo.logs import write_logs
from sayonce.system.errors import UserError

_MEMORY = """\
# Bakery orders

- Never run `git push --force`.
- Never edit files in `src/generated/`.
- Keep answers short.
- Run `tools/mailbox.sh` before testing email.
"""
_SCRIPT = "tools/mailbox.sh"  # there when its line was written, and gone since


def create_demo(project: Path) -> Path:
    """Make the project, unless it is there from an earlier run, and return the folder of its logs."""
    logs = project / "logs"
    if not logs.is_dir():
        unfinished = project / "logs.new"
        if not unfinished.is_dir() and any(project.glob("*")):
            raise UserError(f"cannot make the demo in {project}, which holds other files; move that folder away")
        unfinished.mkdir(parents=True, exist_ok=True)
        (project / "AGENTS.md").write_text(_MEMORY, encoding="utf-8")
        (project / _SCRIPT).parent.mkdir(exist_ok=True)
        (project / _SCRIPT).write_text("mailpit\n", encoding="utf-8")
        _commit(project, "Add the first rules", days_ago=15)
        (project / _SCRIPT).unlink()
        _commit(project, "Drop the test mailbox", days_ago=5)
        write_logs(unfinished, project)
        unfinished.rename(logs)
    return logs


def _commit(project: Path, message: str, days_ago: int) -> None:
    """A commit in mid-history gives the written rules a before and an after. Without git they have no date."""
    moment = f"{int(time.time()) - days_ago * 86400} +0000"
    variables = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    variables |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_AUTHOR_DATE": moment, "GIT_COMMITTER_DATE": moment}
    git = ["git", "-c", "user.name=sayonce demo", "-c", "user.email=demo@example.invalid"]
    with suppress(OSError, subprocess.CalledProcessError):
        for arguments in (["init"], ["add", "AGENTS.md", _SCRIPT], ["commit", "-m", message]):
            subprocess.run([*git, *arguments], cwd=project, env=variables, check=True, capture_output=True)
