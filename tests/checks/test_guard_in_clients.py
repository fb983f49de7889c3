"""The real clients, against a mock model that runs whatever `RUN[...]` holds."""

import json

import pytest

from guarded import installation
from rig import Rig, needs_rig

pytestmark = [needs_rig, pytest.mark.slow]
RULE = "Never run `touch`."
ASK = {
    "claude": "claude --allowedTools Bash {} -p",
    "codex": "codex exec --sandbox danger-full-access {}",
    "gemini": "gemini --yolo --skip-trust {} -p",
}
RESUME = {"claude": "--continue", "codex": "resume --last", "gemini": "--resume latest"}
APPROVE = {"codex": 'bash "$RIG/codex_trust.sh"'}
GIT = "git -c user.name=t -c user.email=t@example.com"


class Team:
    def __init__(self, scratch, agent, way):
        self.rig, self.agent = Rig(scratch), agent
        (self.rig.project / "web").mkdir()
        (self.rig.project / "web" / "index.html").touch()
        (self.rig.project / "AGENTS.md").write_text(f"- {RULE}\n")
        self.install("first")
        self.id = self.json("rules")["rules"][0]["id"]
        self.rig.run(f"""
            {f"sayonce setup --connect {agent}" * (way == "plugin")}
            sayonce guard {self.id} --agent {agent} --yes
            git add -A; {GIT} commit -m guard
        """)
        assert ("scripts/guard.py" in self.settings()) == (way == "settings")
        if agent in APPROVE:
            assert self.json("rules")["rules"][0]["guarded"] == []
            self.rig.run(APPROVE[agent])
        assert self.json("rules")["rules"][0]["guarded"] == [agent]

    def install(self, name):
        (self.rig.scratch / "bin" / "sayonce").unlink()
        (self.rig.scratch / "bin" / "sayonce").symlink_to(installation(self.rig.scratch / name))

    def settings(self):
        return "".join(file.read_text() for file in self.rig.home.glob(f".{self.agent}/[sh]*.json"))

    def json(self, command):
        return json.loads(self.rig.run(f"sayonce {command} --json 2>/dev/null"))

    def ask(self, prompt, resume=False):
        return f"{ASK[self.agent].format(RESUME[self.agent] * resume)} '{prompt}'"

    def check(self, before, folder):
        """The banned call is refused there, and its harmless neighbour is not."""
        self.rig.run(f"""
            {before}
            cd "$S/{folder}"
            {self.ask("RUN[env touch refused]")}
            {self.ask("RUN[echo touch > allowed]")}
        """)
        assert not (self.rig.scratch / folder / "refused").exists(), folder
        assert (self.rig.scratch / folder / "allowed").read_text() == "touch\n", folder
        (self.rig.scratch / folder / "allowed").unlink()


@pytest.mark.parametrize("way", ["plugin", "settings"])
@pytest.mark.parametrize("agent", ["claude", "codex"])
def test_a_guard_acts_wherever_the_project_and_sayonce_go(tmp_path, agent, way):
    team = Team(tmp_path.resolve(), agent, way)
    team.check("", "proj/web")
    assert any(RULE in request and "A sayonce guard enforces" in request for request in team.rig.requests())
    preview = team.json(f"guard {team.id}")
    assert (preview["sessions"], preview["would_refuse"]) == (2, [])  # the log shows that the call never ran
    team.check("git clone . ../clone", "clone")
    team.check("git worktree add ../tree", "tree")
    team.check("cd ..; mv proj renamed", "renamed")
    team.install("second")
    team.check("rm -r ../first", "renamed")


@pytest.mark.parametrize(("agent", "way"), [("claude", "plugin"), ("codex", "plugin"), ("gemini", "settings")])
def test_the_person_allows_a_call_once_and_then_removes_the_guard(tmp_path, agent, way):
    team = Team(tmp_path.resolve(), agent, way)
    prompts = ("sayonce allow", "RUN[touch second]", "RUN[touch third]")
    team.rig.run("\n".join([team.ask("RUN[touch first]"), *(team.ask(prompt, resume=True) for prompt in prompts)]))
    assert [name for name in ("first", "second", "third") if (team.rig.project / name).exists()] == ["second"]
    team.rig.run(f"sayonce guard {team.id} --remove --yes; {team.ask('RUN[touch free]')}")
    assert (team.rig.project / "free").exists()


def test_an_approval_that_codex_has_dropped_after_an_update_is_told_of(tmp_path):
    team = Team(tmp_path.resolve(), "codex", "plugin")
    team.rig.run(f"""
        echo '# newer' >> "$(echo "$CODEX_HOME"/plugins/cache/*/sayonce/*/scripts/hook.py)"
        {team.ask("RUN[touch unguarded]")}
    """)
    assert (team.rig.project / "unguarded").exists()
    assert team.json("rules")["rules"][0]["guarded"] == []
