"""The names that tell a command from an ordinary word when a rule has no backticks to show it."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Programs that do one job, so that running one is an occasion to run another.
_RIVALS = (
    ("npm", "yarn", "pnpm", "bun"),
    ("npx", "bunx", "pnpx"),
    ("pip", "uv", "poetry", "pipenv", "conda", "pdm"),
    ("docker", "podman"),
    ("jest", "vitest", "mocha"),
    ("curl", "wget"),
)
INSTALLING = {"npm": ("install", "ci"), "pip": ("install",)} | dict.fromkeys(
    ("yarn", "pnpm", "bun"), ("install", "add")
)
# Any shell call is an occasion to run these, and none of them runs tests or builds.
EVERYDAY_PROGRAMS = _words(
    "sudo rm cd cat echo printf grep rg sed awk find ls head tail sleep cp mv mkdir touch chmod chown kill pkill "
    "killall wc which test diff tee"
)
PROGRAMS = (
    EVERYDAY_PROGRAMS
    | {program for family in _RIVALS for program in family}
    | _words(
        "git gh glab svn hg jj node deno ts-node tsx tsc nodemon eslint prettier biome webpack vite turbo nx "
        "python python3 python2 pip3 pipx uvx pytest tox nox ruff black flake8 isort pylint mypy pyright virtualenv "
        "cargo rustc rustup go gofmt golangci-lint make cmake ninja just mise bazel gradle mvn dotnet swift xcodebuild "
        "bundle gem rails rake rspec composer php mix flutter dart docker-compose kubectl helm terraform tofu ansible "
        "aws gcloud az vercel wrangler heroku psql mysql sqlite3 prisma alembic brew apt apt-get yum dnf pacman nix "
        "ssh scp rsync systemctl fd ag jq perl vim nano pre-commit prek tmux trash dd xargs "
        "esbuild oxlint swiftlint swiftformat rubocop gofumpt goimports clang-format shellcheck playwright task zig "
        "gradlew phpunit pint drizzle-kit supabase ty"
    )
) - {"test", "which"}
# Without backticks these are English more often than they are programs, unless arguments follow.
ALSO_ENGLISH = _words(
    "go make just mix find head tail sleep touch kill echo black swift bundle gem diff trash dart task requests"
)
LIBRARIES = _words(
    "axios lodash moment dayjs jquery dotenv express redux styled-components node-fetch ramda requests unittest pandas "
    "pickle zustand react vue angular tokio anyhow typer argparse numpy langchain torch httpx mobx enzyme chalk yup joi"
)
SUBCOMMANDS = _words(
    "add am amend apply audit branch build check checkout cherry-pick ci clean clippy clone commit compose config "
    "create db delete deploy destroy dev down exec fetch fix fmt format generate get init install i lint merge "
    "migrate mod pr prune publish pull push rebase release remove reset restore revert rm run start stash switch sync "
    "system tag test tidy typecheck uninstall up update upgrade venv vet worktree"
)
# In backticks these name a part of a language: no program or library, and too common to be banned everywhere.
KEYWORDS = _words(
    "type interface class function const let null undefined none true false default export import async await else "
    "switch for while if try catch return this self new static public private string number object unknown "
    "main master dev develop staging production latest px rem id set source time "
    "pass select include list dict map get name value error warn warning info debug data index key text "
    "div span button useState useEffect useMemo useCallback useRef className"
)
# Keywords that a rule can ban outright.
BANNED_KEYWORDS = {name: name for name in _words("var enum debugger goto unsafe")} | {
    name: f"{name}(" for name in _words("print eval exec panic unwrap alert require breakpoint .only .skip .then")
}
# How a person asks for a flag, a subcommand or work in a folder without naming it.
_TO_PUBLISH = ("PR", "pull request", "ship", "publish", "release", "deploy", "redeploy", "merge")
SPOKEN = {
    "--no-verify": ("no-verify", "no verify", "bypass", "skip hook", "skip the hook", "skip the pre-commit"),
    "--all": ("add all", "stage all", "commit all", "add everything", "stage everything", "commit everything"),
    "push": _TO_PUBLISH,
    "commit": (*_TO_PUBLISH, "push", "amend", "check in"),
    **dict.fromkeys(("workflows", ".github", ".circleci"), ("CI", "action", "workflow", "pipeline")),
    **dict.fromkeys(("package.json", "pyproject.toml", "Cargo.toml"), ("bump",)),
    "docs": ("documentation",),
    "create": _TO_PUBLISH,
    "switch": (*_TO_PUBLISH, "branch", "check out", "checkout", "worktree"),
    "--allow-empty": ("empty commit",),
    "--amend": ("amend", "reword", "squash", "fixup", "sign"),
}
# What a command that does each chore has in its name or first words. Catch-all scripts may do any of them.
_ANY_CHORE = r"|\b(?:check|ci|verify|validate|all|pre-?commit|prek|preflight|qa|tox|nox)\b|^make$"
CHORES = {
    "<tests>": r"test|spec\b|jest|mocha|playwright|cypress|e2e|bats|pester" + _ANY_CHORE,
    "<linter>": r"lint|ruff|flake8|clippy|biome|rubocop|shellcheck|\bvet\b" + _ANY_CHORE,
    "<formatter>": r"fmt|format|prettier|black|biome" + _ANY_CHORE,
    "<type checker>": r"type-?check|types|\btsc\b|mypy|pyright|build" + _ANY_CHORE,
    "<build>": r"build|compile|\btsc\b|package" + _ANY_CHORE,
}


def rivals_of(program: str) -> tuple[str, ...]:
    family = next((family for family in _RIVALS if program in family), ())
    return tuple(other for other in family if other != program)
