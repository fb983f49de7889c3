"""Write `fixtures/version-N.sql`: a dump of the store that this version makes from made-up sessions.

    PYTHONPATH=tests/support python tests/store/make_fixture.py

Run it once for each new schema version. The dump of a released version never changes.
"""

import json
import os
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from conversations import agent, claude_log, edit, shell
from sayonce.store.database import SCHEMA_VERSION
from stored_history import make_repository
from unattended import SAYONCE

PLACE = "/fixture"  # stands for the scratch folder
SESSIONS = {
    "monday": (
        "Add a cart page.",
        shell("npm install zod"),
        agent("Added."),
        "From now on always use pnpm, never npm.",
    ),
    "tuesday": ("Fix the totals.", edit("src/cart.ts", "round()"), agent("Fixed."), "Never force-push to main."),
    "wednesday": ("Never edit the generated schema file by hand.", agent("Understood.")),
    "thursday": ("Draft the launch note.", agent("Drafted.")),
}


def make_store(root):
    project = root / "shop"
    make_repository(project)
    (project / "AGENTS.md").write_text("# Shop\n")
    for day, (id, steps) in enumerate(SESSIONS.items()):
        log = claude_log(root, project, *steps, id=id, day=day)
        (root / "logs").mkdir(exist_ok=True)
        log.rename(root / "logs" / log.name)

    def run(*arguments):
        variables = {"HOME": str(root), "SAYONCE_HOME": str(root / "state"), "PATH": os.environ["PATH"]}
        return subprocess.run([SAYONCE, *arguments], cwd=project, env=variables, check=True, capture_output=True).stdout

    suggestions = json.loads(run("analyze", "--json", root / "logs"))["suggestions"]
    for command, word in (("accept", "pnpm"), ("reject", "force")):
        run(command, next(item["id"] for item in suggestions if word in item["text"]))
    run("forget", "--session", "thursday", "--yes")
    run("analyze")
    return root / "state" / "sayonce.db"


def dump(store, root):
    """Paths stand in JSON blobs too, which a dump spells in hexadecimal."""
    with closing(sqlite3.connect(store)) as db:
        sql = "\n".join(db.iterdump())
    sql = sql.replace(str(root), PLACE).replace(bytes(root).hex().upper(), PLACE.encode().hex().upper())
    return f"{sql}\nPRAGMA user_version = {SCHEMA_VERSION};\n"


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        root = Path(scratch).resolve()
        target = Path(__file__).with_name("fixtures") / f"version-{SCHEMA_VERSION}.sql"
        target.write_text(dump(make_store(root), root), encoding="utf-8")
