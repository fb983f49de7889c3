"""A project with rules to guard, and the hosts' side of the hook."""

import json
import subprocess
import sysconfig
import venv

from sayonce.cli.main import run

RULES = [
    "Use `bun`, not `npm`.",
    "Never edit `.env`.",
    "Never use `console.log`.",
    "Run `make test` before committing.",
    "Keep functions short.",
    "Never push unless I ask.",
    "Never force-push to main.",
]
SHELL_TOOL = {"claude": "Bash", "codex": "Bash", "gemini": "run_shell_command", "cursor": "Shell"}
AGENTS = tuple(SHELL_TOOL)


def git(*arguments):
    identity = ["-c", "user.name=t", "-c", "user.email=t@example.com"]
    return subprocess.run(["git", *identity, *map(str, arguments)], check=True, capture_output=True, text=True).stdout


def installation(folder):
    """The `sayonce` command of a new environment, which borrows this one's libraries."""
    venv.create(folder, symlinks=True)
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(f"import site; site.addsitedir({sysconfig.get_path('purelib')!r})\n")
    command = folder / "bin" / "sayonce"
    command.write_text(f"#!{folder}/bin/python\nfrom sayonce.cli.start import start\nstart()\n")
    command.chmod(0o755)
    return command


class Guarded:
    def __init__(self, project, home, capfd):
        self.project, self.capfd, self.file = project, capfd, project / ".sayonce.toml"
        (project / "AGENTS.md").write_text("".join(f"- {rule}\n" for rule in RULES))
        names = {"claude": "settings.json", "codex": "hooks.json", "gemini": "settings.json", "cursor": "hooks.json"}
        self.settings = {agent: home / f".{agent}" / name for agent, name in names.items()}
        for file in self.settings.values():
            file.parent.mkdir()
        self.ids = [rule["id"] for rule in self.json("rules")["rules"]]

    def run(self, *arguments, status=0):
        got = run(list(arguments))
        out, err = self.capfd.readouterr()
        assert got == status, err
        self.warnings = " ".join(err.split())
        return " ".join((err if status else out).split())

    def json(self, *arguments):
        return json.loads(self.run(*arguments, "--json"))

    def guard(self, rule, *options, status=0):
        return self.run("guard", self.ids[rule], *options, status=status)

    def answer(self, agent, **request):
        """What the hook in the agent's settings prints."""
        text = self.settings[agent].read_text()
        on_call, on_prompt = (entries[-1] for entries in json.loads(text[text.index("{") :])["hooks"].values())
        entry = on_prompt if "prompt" in request else on_call
        given = json.dumps({"session_id": "s", "cwd": self.project} | request, default=str)
        command = entry.get("hooks", [entry])[0]["command"]
        done = subprocess.run(["sh", "-c", command], input=given, capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (0, "")
        return json.loads(done.stdout or "{}")

    def told(self, prompt="go on", **request):
        """The line that the person sees after a prompt."""
        return self.answer("claude", prompt=prompt, **request).get("systemMessage", "")

    def refusal(self, agent="claude", tool=None, cwd=None, session="s", id="", **given):
        """What the hook tells the agent; empty if it lets the call through."""
        request = {"session_id": session, "cwd": cwd or self.project, "tool_input": given, "tool_use_id": id}
        answer = self.answer(agent, tool_name=tool or SHELL_TOOL[agent], **request)
        answer.pop("systemMessage", None)
        match agent, answer:
            case "gemini", {"decision": "deny", "reason": reason}:
                return reason
            case "cursor", {"permission": "deny", "agent_message": reason, "user_message": _}:
                return reason
            case _, {"hookSpecificOutput": {"permissionDecision": "deny", "permissionDecisionReason": reason}}:
                return reason
        assert answer == {}
        return ""
