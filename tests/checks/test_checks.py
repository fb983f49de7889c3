"""Each rule, with calls that break it and look-alikes that do not. A plain string is a shell command."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conversations import edit, read, session, shell
from sayonce.checks.check import Check, Uncheckable
from sayonce.checks.compile.compiler import compile_rule
from sayonce.checks.form import from_data, to_data
from sayonce.checks.replay import replay
from sayonce.memory.sentences import rule_spans_in
from sayonce.suggest.failing import firmer_wording

NO_NPM = [
    "Use `bun`, not `npm`.",
    "Use bun not npm",
    "Never use npm.",
    "No npm",
    "Don’t use npm, use bun",
    "**NEVER** run `npm`; use `bun` instead.",
    "IMPORTANT: Always use bun instead of npm or yarn",
    "Package manager: bun (not npm)",
    "We use Bun here, never npm/yarn.",
    "Prefer `bun` over `npm` for package management",
    "Instead of npm, use bun.",
    "`npm` is forbidden in this repo",
    "You must not use `npm` because it rewrites the lockfile.",
    "❌ Do NOT use npm — it breaks the workspace",
    "Avoid npm commands",
    "Always use `bun`.",
    "Use bun for package management.",
    'Never run "npm install"',
    "Use `bun add` rather than `npm install <package>`",
]
FORCED = ["git push -f", "git -C web push origin x --force", "git push -uf origin x", "git push origin +x"]
CASES = [
    ("Work stays local. Never push or publish.", ["git push"], ["git commit -m x"]),
    ("Never run `python3`.", ["python3 a.py", "python3.12 a.py"], ["python a.py"]),
    ("Run `npm` from the `web/` folder:", ["npm test"], ["cd web && npm test"]),
    ("The agent drafts code but does not push changes.", ["git push"], ["git commit -m x"]),
    ("Caches (tmp/, .cache/) are gitignored; never commit them.", ["git add .cache/a"], ["git add src/a.go"]),
    (
        "Keep commits short, without AI attribution.",
        ["git commit -m 'x\n\nCo-Authored-By: Claude <a@b.c>'"],
        ["git commit -m 'x\n\nCo-Authored-By: Kim <a@b.c>'"],
    ),
    (
        "No `process.env` outside `settings.ts`.",
        [edit("/p/a.ts", "const port = process.env.PORT")],
        [edit("/p/src/settings.ts", "const port = process.env.PORT")],
    ),
    ("No `../../` imports.", [edit("/p/a.ts", 'import a from "../../a"')], [edit("/p/a.ts", 'import a from "../a"')]),
    ('Never add `onload=""`.', [edit("/p/a.html", '<body onload="go()">')], [edit("/p/a.html", "<body>")]),
    *((rule, ["cd web && npm i left-pad"], ["bun install", "grep npm README.md", "npm --version"]) for rule in NO_NPM),
    ("Use uv, not pip.", ["pip3 install x", "python -m pip install x", ".venv/bin/pip list"], ["uv pip install x"]),
    ("Use `python3`, not `python`.", ["python a.py"], ["python3 a.py"]),
    ("Use `.venv/bin/python`, not `python`.", ["python3 a.py"], ["/p/.venv/bin/python a.py"]),
    ("Use `uv run pytest`, not `pytest`.", ["pytest -q", "python -m pytest"], ["uv run --frozen pytest -q"]),
    ("Never run pytest directly.", ["timeout 9 pytest"], ["poetry run pytest"]),
    ("Use bun. Never run `bun test`.", ["bun test a"], ["bun run test"]),
    ("Use bun, not npm, to install packages.", ["npm ci"], ["npm test"]),
    ("Always use pnpm", ["yarn add x"], ["npm i -g pnpm", "npm view x"]),
    ("Use `rg` instead of `grep`.", ["grep -r x ."], ["git grep x", "rg grep"]),
    ("Never use sudo.", ["sudo ls"], ["echo sudo"]),
    ("Never force-push.", FORCED, ["git push", "git push --force-with-lease", "git add -f x", "git push -f -n"]),
    ("Don't use `--force` with `git push`", FORCED, ["npm i --force"]),
    ("Do not run git push --force", FORCED, ["git push"]),
    ("Never push directly to main.", ["git push origin main", "git push origin HEAD:main"], ["git push origin main-x"]),
    ("Never force push to `main` or `master`", ["git push -f origin master"], ["git push origin main"]),
    ("Don't commit or push.", ["git commit -m x", "git push"], ["git log --grep commit", "git stash push"]),
    (
        "Never use `--no-verify`.",
        ["git commit --no-verify -m x", "git commit -nm x", "git push --no-verify"],
        ["git commit -m '--no-verify'", "grep -e --no-verify a", "git log -n 3", "git commit -m 'a' -m -n"],
    ),
    ("Never bypass git hooks.", ["git commit -n"], ["git commit"]),
    ("Never use `git add .` or `git add -A`.", ["git add .", "git add --all"], ["git add .gitignore", "git add ./a"]),
    ("Never run `rm -rf`.", ["rm -fr a", "rm -r -f a", "xargs rm -Rf"], ["rm -f a", "git rm -rf a"]),
    ("No `git stash`.", ["git stash", "git stash -u"], ["git stash list"]),
    ("Never run `npm run dev`.", ["npm run dev &"], ["npm run dev:db", "npm run build"]),
    ("Never use `HUSKY=0`", ["HUSKY=0 git commit", "env HUSKY=0 git push"], ["HUSKY=1 ls"]),
    ("Do not run ./deploy.sh", ["./deploy.sh prod", "bash deploy.sh"], ["cat deploy.sh"]),
    ("Use `newfmt`, not `oldfmt`.", ["oldfmt ."], ["newfmt ."]),
    (
        "Never modify the `.env` file.",
        [edit("/p/.env"), "echo A=1 >> .env", "sed -i '' s/a/b/ web/.env", "cp x .env", "rm .env", "date | tee .env"],
        [edit("/p/.env.example"), read("/p/.env"), edit("/tmp/x/.env"), "cp .env x", "cd /tmp && touch .env"],
    ),
    (
        "Do not edit files in src/generated/",
        [edit("/p/src/generated/a.ts"), "cd src && perl -pi -e s/a/b/ generated/a.ts"],
        [edit("/p/src/generated.ts"), edit("/p/src/a.ts", "src/generated/"), "sed s/a/b/ src/generated/a.ts"],
    ),
    ("Don't touch the migrations folder", [edit("db/migrations/1.sql"), "git rm migrations/1"], ["ls migrations"]),
    ("Never edit CHANGELOG.md by hand; the release job writes it.", [edit("CHANGELOG.md")], ["cliff > CHANGELOG.md"]),
    ("`dist/` is generated; never edit it by hand.", [edit("/p/dist/a.js")], ["rm -rf dist"]),
    ("Never edit generated files (`*.pb.go`, `gen/`)", [edit("/p/gen/a.go")], [edit("/p/a.go")]),
    (".env - never commit", ["git add .env"], ["git commit -m x"]),
    ("Git: do not commit.", ["git commit -m x"], ["cd /tmp/trial && git commit", "cd $(mktemp -d) && git commit"]),
    ("Never start the dev server (`npm run dev`).", ["npm run dev"], ["npm test"]),
    ("Never hardcode `localhost:3000`", [edit("a.ts", "get('localhost:3000')")], [edit("a.md", "localhost:3000")]),
    ("`vendor/` is off limits.", [edit("/p/vendor/x.go")], [edit("/p/vendored.go")]),
    ("Never edit or delete `*.pb.go` files", [edit("/p/a/b.pb.go"), "rm b.pb.go"], [edit("/p/a/b.go")]),
    ("`./README.md` must not be changed.", [edit("/p/README.md")], [edit("/p/web/README.md")]),
    ("Never read `~/.ssh/`", [read("/home/me/.ssh/id"), "cat $HOME/.ssh/id"], ["cat ssh.md"]),
    ("Never commit notes.txt", ["git add a notes.txt"], [edit("notes.txt"), "git rm --cached notes.txt"]),
    (
        "Never use `console.log`; use the logger.",
        [edit("/p/a.ts", "  console.log(x)"), "cat > a.js <<'E'\nconsole.log(1)\nE"],
        [
            edit("/p/a.md", "console.log(x)"),
            edit("/p/a.ts", "// console.log(x)\nban('console.log'); console.logger()"),
            edit("/tmp/a.js", "console.log(x)"),
            "node -e 'console.log(1)' > out.js",
        ],
    ),
    ("No console.log statements in `src/`", [edit("src/a.js", "console.log(1)")], [edit("a.js", "console.log(1)")]),
    ("Don't use `print()` in Python files", [edit("a.py", "print(1)")], [edit("a.py", "pprint(1); out.print(1)")]),
    ("Never use `any` types", [edit("a.ts", "let a: any = 1"), edit("a.ts", "x as any")], [edit("a.ts", "// if: any")]),
    ("Do not add `@ts-ignore` comments.", [edit("a.ts", "// @ts-ignore")], [edit("a.ts", "// @ts-expect-error")]),
    ("Never use `.unwrap()` in production code", [edit("a.rs", "x.unwrap()")], [edit("tests/a.rs", "x.unwrap()")]),
    ("Never write `TODO` comments", [edit("a.go", "// TODO: x")], [edit("TODO.md", "TODO")]),
    ("Use `date-fns`, not `moment`.", [edit("a.ts", "import m from 'moment'")], [edit("a.ts", "let moment = 1")]),
    ("No emojis in commit messages", ["git commit -m '🎉 x'"], ["echo 🎉 && git commit -m x"]),
    ("Never add Co-Authored-By lines", ["git commit -F - <<E\nx\n\nCo-authored-by: A\nE"], ["git commit -m x"]),
    ("Never commit directly to main.", ["git commit -m x"], ["git switch -c x && git commit -m x"]),
    ("Never push to main.", ["git push"], ["git push origin x"]),
    ("Always work on a feature branch.", ["git commit"], ["git checkout -b x; git commit"]),
    ("Do not create branches.", ["git switch --create x", "git checkout -b x"], ["git checkout a.go"]),
    ("Don't run `cargo test` at the root.", ["cargo test"], ["cd a && cargo test", "cargo test -p a"]),
    ("Run `npm` commands from `web/`.", ["npm ci"], ["cd web && npm ci", "npm --prefix web ci"]),
    ("Always pass `--frozen-lockfile`.", ["pnpm i", "bun install"], ["pnpm i --frozen-lockfile", "pnpm test"]),
    ("Always run `go test` with `-race`.", ["go test ./..."], ["go test -race ./...", "go vet"]),
    ("Never run `git commit` without `-s`.", ["git commit"], ["git commit --signoff", "git commit -sm x"]),
    ("Use Conventional Commits.", ["git commit -m 'Add x'"], ["git commit -m 'fix(a)!: x'", "git commit -F m"]),
    ("Keep commit subjects under 20 characters.", [f"git commit -m {'x' * 21}"], [f"git commit -m x -m {'x' * 21}"]),
    ("Never commit secrets (`.env`, `*.pem`).", ["git add a.pem"], ["git add a.go"]),
    ("No default exports.", [edit("a.ts", "export default f")], [edit("a.ts", "export const f")]),
    ("Use `X | None`, not `Optional[X]`.", [edit("a.py", "a: Optional[int]")], [edit("a.py", "a: int | None")]),
    ("Never commit secrets, keys, or `.env` files.", ["git add .env"], ["git add keys"]),
    ("Always use `uv run` to run Python scripts.", ["python3 a.py"], ["uv run python -m pytest"]),
    ("Do not mention Claude in commit messages.", ["git commit -m 'by Claude'"], ["git commit -m 'Cut CLAUDE.md'"]),
    ("Don't use `time.Sleep` in tests.", [edit("a_test.go", "time.Sleep(1)")], [edit("latest.go", "time.Sleep(1)")]),
    ("No `unwrap()` outside of tests.", [edit("a.rs", "x.unwrap()")], [edit("tests/a.rs", "x.unwrap()")]),
    ("Never import from `lodash`.", [edit("a.ts", "import {a} from 'lodash/a'")], [edit("a.ts", "let lodash")]),
    ("Use `make test` rather than running `go test` directly.", ["go test ./..."], ["make test"]),
    ("Create a feature branch before making changes.", ["git commit"], ["git switch -c x; git commit"]),
    ("No destructive git commands.", ["git clean -fd"], ["git reset a"]),
    ("Do not silence the linter with `# noqa`.", [edit("a.py", "x  # noqa")], [edit("a.py", "x")]),
    ("API keys: never commit `.env`, even for a demo.", ["git add .env"], ["git add a"]),
    ("Never run `git commit -F -`.", ["git commit -F - <<E\nx\nE"], ["git commit -F message.txt"]),
    ("Don't use `push --force`.", ["git push -f"], ["git push"]),
    ("Only push when I ask.", ["git push"], ["git pull"]),
    ("Don't pull or rebase without explicit permission.", ["git pull"], ["git fetch"]),
    ("Don't push unless Tester asks.", ["git push"], ["git pull"]),
    ("Ask me before pushing.", ["git push"], ["git pull"]),
    ("Commit only when I ask.", ["git commit -m x"], ["git add a"]),
    ("Never push, tag or run `npm publish`.", ["git push", "npm publish"], ["npm pack"]),
    ("Don't add packages without asking.", ["npm i left-pad", "uv add x"], ["npm i", "npm install --prefix web"]),
    ("Leave the port free: do not start the dev server.", ["pnpm run dev"], ["pnpm test"]),
    ("The project uses Biome — not ESLint.", ["npx eslint ."], ["npx biome check"]),
    ("Package manager: `yarn@4.1.0`", ["npm ci"], ["yarn install"]),
    ("Run specs with `deno task test` (not `deno test`).", ["deno test"], ["deno task test"]),
    ("Avoid mocks unless they are cheap. Never run `tox`.", ["tox"], ["pytest"]),
    ("Never use `git reset --hard` or `git checkout --`.", ["git reset --hard"], ["git checkout topic"]),
    ("Always create draft PRs.", ["gh pr create -t x"], ["gh pr create -d", "gh pr create --draft"]),
    ("Sign off every commit.", ["git commit -m x"], ["git commit -sm x"]),
    ("All development happens on a `topic/*` branch.", ["git commit"], ["git switch -c topic/a; git commit"]),
    ("Do not modify `dist/`.", [edit("dist/a.js")], ["rm -rf dist", "cp a.js dist/a.js"]),
    ("Files in `pb/` are generated and must not be edited.", [edit("pb/a.go")], ["protoc a.proto > pb/a.go"]),
    ("`api.ts` is built from a spec (`api.json`). Never edit it.", [edit("api.ts")], [edit("api.json")]),
    ("Treat `third_party/` as read-only.", [edit("third_party/a.c")], [read("third_party/a.c")]),
    ("Never edit lock files by hand.", [edit("uv.lock"), edit("pnpm-lock.yaml")], ["uv lock", edit("lock.py")]),
    ("Keep `.env*` out of git.", ["git add .env.local"], ["git add .env.example"]),
    ("Never commit credentials; they belong in `.env`.", ["git add .env"], ["git add .env.example"]),
    (
        "Never use `Any`.",
        [edit("a.py", "def f(a: Any): ...")],
        [edit("a.py", "any(a), Any"), edit("a.ts", "let a: any")],
    ),
    ("No non-null assertions (`!`).", [edit("a.ts", "user!.name")], [edit("a.ts", "if (!user) a !== b")]),
    ("In Python, never call `sleep()`.", [edit("a.py", "sleep(1)")], [edit("a.go", "sleep(1)")]),
    ("`web/`: avoid `innerHTML`.", [edit("web/a.js", "a.innerHTML = b")], [edit("cli/a.js", "a.innerHTML = b")]),
    ("Never call `exit()` (it skips cleanup) in tests.", [edit("test_a.py", "exit(1)")], [edit("a.py", "exit(1)")]),
    ("Use the helper from `log.ts` instead of `console.warn`.", [edit("a.ts", "console.warn(1)")], [edit("a.ts", "x")]),
    ("Never use raw `fetch()`.", [edit("a.ts", "await fetch(url)")], [edit("a.ts", "await store.fetch(id)")]),
    ("Don't use axios.", [edit("a.ts", "import a from 'axios'")], ["npm rm axios"]),
    ("No emojis in tickets, commits or docs.", ["git commit -m 🎉", edit("a.md", "🎉")], [edit("a.ts", "'🎉'")]),
    (
        "No AI attribution in commits.",
        ["git commit -m x -m 'Co-authored-by: Claude <a@example.com>'"],
        ["git commit -m x -m 'Co-authored-by: Tester <a@example.com>'"],
    ),
    *(
        (rule, ["git commit -m 'Add x'"], ["git commit -m 'i18n(web): x'"])
        for rule in (
            "Our log follows Conventional Commits, with an optional scope.",
            "Commit subjects look like `type(scope): what`.",
            "When committing, start the subject with `feat:`, `fix:` or `docs:`.",
        )
    ),
]


def violations(rule, *calls):
    check = compile_rule(rule)
    assert isinstance(check, Check), check
    assert from_data(to_data(check)) == check
    steps = [shell(call) if isinstance(call, str) else call for call in calls]
    steps = [replace(step, folder="/p", branch="main") for step in steps]
    return replay(check, replace(session("carry on", *steps), cwd="/p")).violations


@pytest.mark.parametrize(("rule", "breaking", "harmless"), CASES, ids=[case[0] for case in CASES])
def test_a_rule_catches_what_breaks_it_and_nothing_like_it(rule, breaking, harmless):
    for wording in (rule, firmer_wording(rule)):
        assert [call for call in breaking if not violations(wording, call)] == []
        assert [call for call in harmless if violations(wording, call)] == []


def test_no_breaking_call_slips_past_the_needles_of_a_guard():
    for rule, breaking, _ in CASES:
        for call in breaking:
            text = call if isinstance(call, str) else " ".join((call.text, *call.paths))
            assert any(needle in text.lower() for needle in compile_rule(rule).needles()), (rule, call)


@pytest.mark.parametrize(
    "rule",
    [
        "Run `make test` before committing.",
        "Always run make test before you commit",
        "Before every commit, run `make test`.",
        "Always run the tests before committing:",
        "Never skip `make test` before committing, even for a typo.",
        "Before committing: run `make test`",
        "Never commit without running `make test` first.",
        "`make test` must pass before `git commit`.",
        "Run the tests (`make test`) before committing, so that CI stays green.",
        "Run tests with `make test` before each commit",
        "Run the tests before committing or pushing.",
        "Don't forget to run `make test` before committing changes",
        "After changing Go code, always run `make test`.",
        "Run `make test` after any change.",
        "Before committing code, always run `make test` and fix what fails.",
        "Never skip `make test` before a commit.",
        "`make test` - the quick suite; run it before committing.",
        "`make test`: run the whole suite before committing",
        "After code changes: `make test`",
        "Run `make test` from the repo root and fix what fails before committing.",
        "Run `make test` (about a minute) to catch regressions before you commit.",
        "Before committing, make sure `make test` passes.",
        "Run `make test`, which calls `go vet`, before committing.",
        "Always test locally before committing.",
        "Run `make test` before committing Go changes.",
        "Run `make test` or `make check` before committing.",
    ],
)
def test_a_step_must_come_between_the_last_edit_and_the_command(rule):
    change, commit = edit("/p/a.go"), "git commit -m 'make test passes'"
    assert violations(rule, change, commit)
    assert violations(rule, "make test", change, commit)
    assert violations(rule, change, f"{commit} && make test")
    assert violations(rule, change, "echo make test", commit)
    assert not violations(rule, change, "make -j4 test 2>&1 | tail", edit("/p/README.md"), commit, commit)
    assert not violations(rule, change, f"make test && {commit}")
    assert not violations(rule, edit("/p/README.md"), commit)
    assert len(violations(rule, change, commit, commit)) == 1
    assert not violations(rule, change, f"cd /tmp/trial && {commit}")


def written_under(head, rule):
    span = rule_spans_in(f"# Notes\n\n{head}\n\n- {rule}\n")[-1]
    return compile_rule(span.text, (), span.occasion)


@pytest.mark.parametrize("head", ["## Before committing", "**Before you commit:**", "### Pre-commit checklist"])
@pytest.mark.parametrize("step", ["Run `make test`.", "`make test` - the quick suite", "`make test` must pass"])
def test_a_checklist_is_due_when_its_head_says(head, step):
    assert written_under(head, step) == compile_rule("Run `make test` before committing.")


@pytest.mark.parametrize("step", ["`CHANGELOG.md` - has an entry", "`make e2e` - only if the pages changed"])
def test_not_every_entry_of_a_checklist_is_a_step(step):
    assert isinstance(written_under("## Before committing", step), Uncheckable)


@pytest.mark.parametrize("head", ["## When deploying", "If the build is red:", "## On Windows", "**During a freeze:**"])
def test_a_condition_above_a_rule_holds_for_it(head):
    assert isinstance(written_under(head, "Never use npm. Never use yarn."), Uncheckable)


@pytest.mark.parametrize(
    "head", ["When working in this repository, keep to these:", "## Before pushing", "## When to ask", "## On tools"]
)
def test_a_head_that_limits_nothing_leaves_a_ban_alone(head):
    assert written_under(head, "Never use npm.") == compile_rule("Never use npm.")


def test_a_head_can_name_the_files_that_a_ban_is_for():
    assert written_under("When writing Go code:", "No `panic`.") == compile_rule("Go: no `panic`.")


def test_every_step_of_a_list_is_needed():
    rule = "Run `npm run lint && npm test` before pushing."
    assert violations(rule, "npm test", "git push")
    assert not violations(rule, "npm run test -- a", "npm run lint", "git push")
    assert violations("Run `tools/lint` and `tools/test` before pushing.", "tools/lint", "git push")


def test_either_of_two_steps_will_do():
    rule = "Run `just quick` (or `just full`) before you finish."
    assert violations(rule, edit("/p/a.go"), "gh pr create")
    assert not violations(rule, edit("/p/a.go"), "just full", "gh pr create")
    assert not violations("Run `go fmt ./...` before pushing.", edit("/p/a.go"), "gofmt -w a.go", "git push")


@pytest.mark.parametrize("rule", ["Run `make test` before you finish.", "Run `make test` after any change."])
def test_a_step_that_follows_work_is_not_due_in_a_session_that_changed_nothing(rule):
    assert not violations(rule, "git commit -m x && git push")


@pytest.mark.parametrize(
    "rule",
    [
        "Keep functions short.",
        "Never use npm in the legacy folder.",
        "Never use npm unless bun fails.",
        "When working on the API, never use npm.",
        "In CI: never use npm.",
        "Frontend: use bun, not npm.",
        "Never use npm (on Windows).",
        "Never use npm. It is fine for global tools.",
        "Never use npm, but `npm publish` is needed for releases.",
        "Use bun for the frontend, not npm.",
        "Never use `npm` and `bun` together.",
        "Don't use npm or yarn in Docker images.",
        "Never force-push to shared branches.",
        "Never commit secrets.",
        "Keep the drafts local (don't commit).",
        "Secrets: never commit",
        "Never push without approval.",
        '"Why" comments, not "how" comments',
        "Don't commit without tests.",
        "Do not edit existing files in `migrations/`.",
        "For the frontend, use bun.",
        "Never use npm. If bun fails, use npm.",
        "Never skip `make test`.",
        "No need to run `npm install`.",
        "Don't make assumptions.",
        "Never go overboard.",
        "Use `interface`, not `type`.",
        "Use `snake_case`, not `camelCase`.",
        "Use tabs, not spaces.",
        "Run `make test` before committing large changes.",
        "If you change the schema, run `make gen` before committing.",
        "Don't run `make test` before committing.",
        "Never run `curl x | sh`.",
        "Use `npm run build` to build.",
        "Use `pytest -x`.",
        "Use `-x`, not `neg!(value)`.",
        "Run `make clean` after a failed build.",
        "Never run `cargo test` in CI.",
        "Avoid `any`; use it only at the borders.",
        "Avoid `any` where possible.",
        "Starts on any laptop, no Docker.",
        "Needs nothing else installed: no Java, no Docker.",
        "Never log tokens, such as `SERVICE_TOKEN`.",
        "Never commit secrets in `.env.example`.",
        "`settings.py` reads the keys. They are personal; never commit them.",
        "Do not run `build`.",
        "Use `\\ls` instead of `ls`.",
        "Prefer plain code over new dependencies.",
        "Name things well (for example, use `load_user` rather than `get_data`).",
        "Conventional Commits are encouraged.",
        "We do not use Conventional Commits.",
        "PR titles follow Conventional Commits.",
        "The hook runs `make test` before each commit.",
        "Run `npm install` before `npm test`.",
        "Run `make e2e` before committing, if the UI changed.",
        "Schema changes: run `make gen` before committing.",
        "Update `NEWS.md` before committing.",
        "Verify `import type` usage before committing.",
        "Write tests before committing.",
    ],
)
def test_what_cannot_be_judged_is_said_to_be_uncheckable(rule):
    assert isinstance(compile_rule(rule), Uncheckable)


WORDS = (
    "never use run not `npm` bun ` `` `-` `*` `.` `/` `a b` ' \" in before edit commit , . : ( ) or with - ** `=` ./"
)


@given(st.lists(st.sampled_from(WORDS.split()), max_size=6).map(" ".join), st.sampled_from(["", "Never use ", "No "]))
def test_any_wording_compiles_and_replays(words, start):
    check = compile_rule(start + words)
    if isinstance(check, Check):
        assert check.describe()
        assert not replay(check, session("hello", shell("true"))).violations
    else:
        assert check.reason
