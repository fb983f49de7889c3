"""A project with stored suggestions, and the commands that act on them."""

import json
import subprocess
from dataclasses import dataclass

from conversations import claude_log
from sayonce.analysis import analyse, sync
from sayonce.cli.main import run
from sayonce.history.workspace import Selection, open_workspace
from sayonce.memory.rules import read_rules
from sayonce.model.build import digest
from sayonce.model.events import Evidence
from sayonce.model.readings import Reading, Statement, turn_id
from sayonce.model.suggestions import Suggestion
from sayonce.store import suggestions as stored
from sayonce.store.logs import load_session
from sayonce.store.readings import save_readings
from sayonce.system.environment import Environment

RULE = "Use `bun`, not `npm`."


def block(*entries, newline="\n"):
    lines = ("<!-- sayonce:begin -->", "## Standing rules", "", *(f"- {e}" for e in entries), "<!-- sayonce:end -->")
    return newline.join(lines) + newline


def put(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def files_in(folder):
    paths = (path for path in folder.rglob("*") if ".git" not in path.relative_to(folder).parts)
    return {str(path.relative_to(folder)): path.read_bytes() if path.is_file() else None for path in paths}


def git(folder, *arguments, date=None):
    identity = ("-c", "user.name=Test", "-c", "user.email=test@example.com")
    dated = ("--date", f"{date} +0000") if date else ()
    subprocess.run(["git", "-C", str(folder), *identity, *arguments, *dated], check=True, capture_output=True)


def commit(folder, date=None):
    git(folder, "add", "-A")
    git(folder, "commit", "-m", "Change", date=date)


@dataclass
class Result:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)

    @property
    def words(self):
        """All that was printed, unwrapped."""
        return " ".join((self.out + self.err).split())

    def refused(self, reason):
        return self.status == 1 and self.err.count("\n") == 1 and reason in self.err


class Desk:
    def __init__(self, project, capsys=None):
        self.project, self.capsys = project, capsys

    def suggest(self, text=RULE, old=None, **fields):
        """Store a suggestion and return its id. `old` is the text of a written rule that it is about."""
        if old:
            fields["existing"] = next(rule for rule in self.rules() if rule.text == old)
        with open_workspace(self.project) as workspace:
            id = stored.new_id(workspace.db, text)
            evidence = (Evidence("/logs/s1.jsonl", 1, text, "s1", "claude"),)
            fields = {"project": str(self.project), "worded_by": "llm"} | fields
            stored.save(workspace.db, [Suggestion(id, text, 0.9, evidence, (id,), **fields)])
        return id

    def heard(self, home, text, standing=0.9, wording=None):
        """Have the person say a rule that a model is this sure of, and return its suggestion's id."""
        name = digest(text)
        claude_log(home, self.project, text, id=name)
        with open_workspace(self.project) as workspace:
            sync(workspace, Selection())
            [turn] = next(load_session(workspace.db, row.id) for row in workspace.sessions() if row.name == name).turns
            said = Statement(f"{turn.key}:0", turn.evidence(), text if wording is None else wording, standing, "llm")
            save_readings(workspace.db, [Reading(name, turn_id(turn.key), statements=(said,))])
            sync(workspace, Selection())
            return next(item.id for item in analyse(workspace, Selection()).suggestions if item.text == text)

    def status(self, id):
        with open_workspace(self.project) as workspace:
            return stored.find(workspace.db, id).status

    def rules(self):
        return read_rules(Environment.current(), self.project)

    def read(self, name="AGENTS.md"):
        return (self.project / name).read_bytes().decode()

    def put(self, content, name="AGENTS.md"):
        return put(self.project, name, content)

    def __call__(self, *arguments):
        self.capsys.readouterr()
        status = run([str(argument) for argument in arguments])
        return Result(status, *self.capsys.readouterr())
