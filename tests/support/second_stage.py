"""Play the language model: read briefs and hand in answers."""

import io
import json
import sys

from conversations import claude_log
from memory_desk import Desk

SCHEMA = "From now on, never edit the generated schema file by hand."
ITALIAN = "Perché questo pulsante non è più nella pagina, che cosa è successo?"
REWORDED = "Install packages with `pnpm`, never `npm`."


def rule(text, log, *lines, **more):
    return {"text": text, "evidence": [{"source": str(log), "line": line} for line in lines or (1,)], **more}


class Judge(Desk):
    def __init__(self, project, capsys, home, monkeypatch):
        super().__init__(project, capsys)
        self.home, self.monkeypatch, self.days = home, monkeypatch, 0

    def say(self, *steps, project=None):
        """A new session, a day after the last."""
        self.days += 1
        return claude_log(self.home, project or self.project, *steps, id=f"s{self.days}", day=self.days)

    def pending(self, *arguments):
        return self("analyze", "--json", *arguments).json["suggestions"]

    def candidates(self, *arguments):
        return self("brief", "--json", *arguments).json["candidates"]

    def feed(self, raw, *arguments):
        self.monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(raw)))
        return self("propose", *arguments)

    def propose(self, *rules, dismiss=(), arguments=()):
        return self.feed(json.dumps({"rules": rules, "dismiss": dismiss}).encode(), "--json", *arguments)
