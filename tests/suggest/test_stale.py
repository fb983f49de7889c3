"""Stale lines, in repositories with real history."""

import json
import os

import pytest

from conversations import START
from memory_desk import commit, git, put

CODE = "".join(f"step {number}\n" for number in range(20))
LONG_AGO = int(START) - 86400


def package(**scripts):
    return json.dumps({"scripts": scripts, "devDependencies": {"vitest": "^3.0.0"}})


TREE = {
    "scripts/deploy.sh": "deploy\n" + CODE,
    "docs/setup.md": "Install it.\n",
    "src/app.py": "app\n",
    "src/old/db.py": "db = 1\n",
    "web/lib/api.ts": "api\n",
    "package.json": package(lint="eslint .", test="vitest run", vitest="vitest"),
    "Makefile": ".PHONY: docs\ndocs:\n\tmkdocs build\ntest-unit:\n\tpytest\n",
    "justfile": "seed db='x':\n    ./seed\n",
}
DEPLOY, LINT = {"scripts/deploy.sh": None}, {"package.json": package(test="vitest run")}


@pytest.fixture
def repo(judge):
    def change(files):
        for name, content in files.items():
            if content is None:
                (judge.project / name).unlink()
            else:
                put(judge.project, name, content)
        commit(judge.project, LONG_AGO)

    git(judge.project, "init")
    change(TREE)
    return change


def stale(judge, *arguments):
    return [item for item in judge.pending(*arguments) if item["kind"] == "stale"]


MOVED = DEPLOY | {"tools/ship.sh": TREE["scripts/deploy.sh"]}
MENDED = {
    "bullet": ("- Be brief.\n- Deploy with `scripts/deploy.sh`.\n", DEPLOY, "- Be brief.\n"),
    "gloss": ("- `src/old/`: rows, and their types. Slow.\n- A b\n", {"src/old/db.py": None}, "- A b\n"),
    "sentence": ("Be brief. See [setup](docs/setup.md#a).\n", {"docs/setup.md": None}, "Be brief.\n"),
    "second sentence": ("- Never push. Run `npm run lint` first.\n", LINT, "- Never push.\n"),
    "code": ("```\nnpm test\nnpm run lint  # style\n```\n", LINT, "```\nnpm test\n```\n"),
    "row": ("| a | b |\n|-|-|\n| `make docs` | Docs |\n", {"Makefile": "all:\n"}, "| a | b |\n|-|-|\n"),
    "recipe": ("- A b\n- Seed: `just seed`\n", {"justfile": "up:\n    ./up\n"}, "- A b\n"),
    "tree": ("```\nsrc/\n├── app.py\n└── x\n```\n", {"src/app.py": None}, "```\nsrc/\n└── x\n```\n"),
    "list": ("Read `src/app.py`, `docs/setup.md`.\n", {"docs/setup.md": None}, "Read `src/app.py`.\n"),
    "aside": ("CI runs it (see `docs/setup.md`).\n", {"docs/setup.md": None}, "CI runs it.\n"),
    "rename": ("Test and run\n`./scripts/deploy.sh`, once.\n", MOVED, "Test and run\n`./tools/ship.sh`, once.\n"),
    "import": ("@docs/setup.md\n", {"docs/setup.md": None, "doc/setup.md": "Install it.\n"}, "@doc/setup.md\n"),
    "folder": ("Rows are in `src/old/`.\n", {"src/old/db.py": None, "db/db.py": "db = 1\n"}, "Rows are in `db/`.\n"),
    "relative rename": (
        "In web, see `lib/api.ts`.\n",
        {"web/lib/api.ts": None, "web/net/api.ts": "api\n"},
        "In web, see `net/api.ts`.\n",
    ),
    "renamed script": (
        "```\npnpm lint   # style\n```\n",
        {"package.json": package(check="eslint .")},
        "```\npnpm check   # style\n```\n",
    ),
}


@pytest.mark.parametrize("case", MENDED)
def test_what_is_gone_is_removed_or_mended_and_undone(judge, repo, case):
    before, change, after = MENDED[case]
    repo({"AGENTS.md": before})
    assert stale(judge) == []
    repo(change)
    [found] = stale(judge)
    [cited] = found["evidence"]
    assert cited["source"] == found["target"] and cited["quote"] in before.splitlines()[cited["line"] - 1]
    judge("accept", found["id"])
    assert judge.read() == after and stale(judge) == []
    judge("undo")
    assert judge.read() == before and stale(judge) == [found]


FALSE_ALARMS = {
    "placeholders": ("Put it in `src/<name>/db.py`, `path/to/file.py` or `src/*/db.py`.", {"src/old/db.py": None}),
    "from another folder": ("In web, see `lib/api.ts`.", DEPLOY),
    "still somewhere": ("Start at `app.py`.", {"src/app.py": None, "app/app.py": "app\n"}),
    "ban": ("Never run `scripts/deploy.sh`.", DEPLOY),
    "ban in Spanish": ("Nunca uses `scripts/deploy.sh`.", DEPLOY),
    "ban in Chinese": ("不要使用 `scripts/deploy.sh`。", DEPLOY),
    "unwanted": ("Delete `docs/setup.md` before you commit.", {"docs/setup.md": None}),
    "destination": ("Write your plan to `docs/setup.md` first.", {"docs/setup.md": None}),
    "copy": ("Copy `scripts/deploy.sh` to `docs/setup.md`.", {"docs/setup.md": None}),
    "the past in German": ("`scripts/deploy.sh` wurde entfernt.", DEPLOY),
    "ban by heading": ("## Do not touch\n- `scripts/deploy.sh`", DEPLOY),
    "the past": ("`scripts/deploy.sh` is deprecated.", DEPLOY),
    "example": ("Name scripts by a verb, e.g. `scripts/deploy.sh`.", DEPLOY),
    "ignored now": ("Run `scripts/deploy.sh`.", DEPLOY | {".gitignore": "scripts/\n"}),
    "generated": ("The build writes `docs/setup.md`.", {"docs/setup.md": None}),
    "address": ("See https://example.com/docs/setup.md now.", {"docs/setup.md": None}),
    "script of a package": ("Run `npm run lint`.", LINT | {"web/package.json": package(lint="biome")}),
    "a dependency's program": ("Run `pnpm vitest`.", LINT),
    "pattern rule": ("Run `make test-unit`.", {"Makefile": "test-%:\n\tpytest $*\n"}),
    "broken manifest": ("Run `npm run lint`.", {"package.json": "{"}),
    "generated memory": ("<!-- Generated by rulesync. Do not edit. -->\n\nRun `scripts/deploy.sh`.", DEPLOY),
}


@pytest.mark.parametrize("case", FALSE_ALARMS)
def test_no_false_alarm(judge, repo, case):
    text, change = FALSE_ALARMS[case]
    repo({"AGENTS.md": text + "\n"})
    repo(change)
    assert stale(judge, "--sensitivity", "high") == []


def test_a_line_written_after_the_loss_is_meant(judge, repo):
    repo(DEPLOY)
    repo({"AGENTS.md": "Run `scripts/deploy.sh`.\n"})
    assert stale(judge) == []


@pytest.mark.parametrize(
    "line",
    [
        "Run `scripts/deploy.sh` and tell the team.",
        "Never release without `scripts/deploy.sh`.",
        "Check with `shellcheck -x -a scripts/deploy.sh`.",
    ],
)
def test_a_line_that_holds_more_needs_the_persons_wording(judge, repo, line):
    repo({"AGENTS.md": f"- {line}\n"})
    repo(DEPLOY)
    [found] = stale(judge)
    assert judge("accept", found["id"]).refused("needs your wording")
    judge("accept", found["id"], "--text", "Tell the team of a deploy.")
    assert judge.read() == "- Tell the team of a deploy.\n"


def test_a_nested_file_is_read_from_its_own_folder_through_two_renames(judge, repo):
    repo({"web/AGENTS.md": "Calls are in `lib/api.ts`.\n"})
    repo({"web/lib/api.ts": None, "web/a/api.ts": "api\n"})
    repo({"web/a/api.ts": None, "web/b/http.ts": "api\n"})
    assert [item["text"] for item in stale(judge)] == ["Calls are in `b/http.ts`."]


def test_a_file_outside_git_is_dated_by_its_last_save(judge, repo, monkeypatch):
    repo({".gitignore": "CLAUDE.local.md\n"})
    saved = judge.put("Run `scripts/deploy.sh`.\n", "CLAUDE.local.md").stat().st_mtime
    monkeypatch.setenv("GIT_COMMITTER_DATE", f"{int(saved) + 100} +0000")
    repo(DEPLOY)
    assert len(stale(judge)) == 1
    os.utime(judge.put("Run `scripts/deploy.sh` now.\n", "CLAUDE.local.md"), (saved + 200, saved + 200))
    assert stale(judge) == []


@pytest.fixture
def gone(judge, repo):
    repo({"AGENTS.md": "- Be brief.\n- Run `scripts/deploy.sh`.\n"})
    repo(DEPLOY)
    return stale(judge)[0]


def test_it_is_shown_with_no_sessions_and_with_any_logs(judge, gone, tmp_path):
    assert "scripts/deploy.sh" in judge("analyze").out and gone["id"] in judge("review").out
    assert "is gone" in judge("explain", gone["id"]).words
    judge("report", "--out", tmp_path / "page.html")
    assert "scripts/deploy.sh" in (tmp_path / "page.html").read_text()
    log = judge.say("hello")
    assert stale(judge, "--since", "1d") == stale(judge, log, "--project", judge.project) == [gone]
    assert stale(judge, "--session", "s1") == []


def test_git_is_not_asked_again_until_something_changes(judge, gone, monkeypatch):
    with monkeypatch.context() as without_git:
        without_git.setenv("PATH", "")
        assert stale(judge) == [gone]
    judge.put("back", "scripts/deploy.sh")
    assert stale(judge) == []


def test_a_rejection_outlasts_forgetting_a_session(judge, gone):
    judge.say("hello")
    judge.pending()
    judge("reject", gone["id"])
    judge("forget", "--session", "s1", "--yes")
    assert stale(judge) == []


def withdraw(judge, rule):
    log = judge.say("We can drop that old habit of ours now.")
    answer = {"text": rule, "withdraws": True, "evidence": [{"source": str(log), "line": 1}]}
    assert judge.propose(answer).status == 0


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("- Be brief.\n- Always squash commits.\n", "- Be brief.\n"),
        ("- Always squash commits. Never push to main.\n", "- Never push to main.\n"),
    ],
)
def test_a_rule_that_was_taken_back_is_removed(judge, repo, before, after):
    repo({"AGENTS.md": before})
    withdraw(judge, "Always squash commits.")
    [found] = stale(judge)
    assert found["action"] == "remove" and len(found["evidence"]) == 2
    judge("accept", found["id"])
    assert judge.read() == after


def test_a_rule_written_after_it_was_taken_back_stands(judge, repo):
    withdraw(judge, "Always squash commits.")
    judge.put("- Always squash commits.\n")
    commit(judge.project)
    assert stale(judge) == []
