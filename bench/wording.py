"""Made-up words for a history: what a person types, what an agent says and runs, and code."""

from random import Random

_THINGS_TEXT = """
    account address alert archive asset audit avatar badge banner basket batch booking branch budget bundle calendar
    campaign card cart catalog channel chart checkout client comment contact contract coupon course credit customer
    dashboard delivery device digest discount document draft driver email employee event export feed filter folder
    forecast gallery group import inbox invite invoice ledger lesson licence listing locale member menu message
    metric note order payment payout permission photo plan playlist policy price product profile project quota quote
    rating receipt refund region reminder report review role route schedule search sensor session shipment signup
    survey supplier task team tenant thread ticket timeline transfer upload vendor voucher wallet warehouse webhook
"""
_PARTS_TEXT = """
    adapter builder cache controller dialog endpoint fixture form handler helper hook index job layout list loader
    mapper migration model page panel parser query queue reducer renderer resolver schema serializer service sidebar
    store table template validator view widget worker
"""
_WORDS = {
    "verb": "add|fix|update|rename|simplify|split|move|remove|rewrite|document|test|refactor|check|extend|speed up",
    "past": "added|fixed|updated|renamed|simplified|split|moved|removed|rewrote|tested|checked|extended",
    "fault": "returns null|times out|shows stale data|throws on an empty list|runs twice|loses the last row|hangs"
    "|is off by one|ignores the time zone|flickers|logs a warning|drops the header|sorts the wrong way",
    "when": "after a reload|on mobile|in CI|under load|on the second page|for new users|in staging|after logging out"
    "|when the list is empty|with two tabs open|on Windows|at midnight|behind the proxy",
    "good": "pnpm|uv|vitest|named exports|early returns|pathlib|tabs|async functions|zod|the shared logger|plain SQL",
    "bad": "npm|pip|jest|default exports|nested ternaries|global state|mocks|inline styles|any|console.log|sleep",
    "tech": "Redis|Postgres|SQLite|Kafka|GraphQL|Tailwind|Docker|S3|a cron job|a lookup table|polling|a feature flag",
    "step": "run the linter|run the tests|update the changelog|rebuild the docs|check the types|ask me|add a test",
    "moment": "committing|pushing|opening a PR|merging|a release|changing the schema|you finish",
}
_THINGS, _PARTS = _THINGS_TEXT.split(), _PARTS_TEXT.split()
_CHOICES = {slot: words.split("|") for slot, words in _WORDS.items()}

_TASKS = (
    "{verb} the {part}",
    "can you {verb} the {part} so that it works {when}?",
    "the {part} {fault} {when}",
    "Please {verb} `{name}` in {file}.",
    "why does {name} get called {when}?",
    "Look at {file} and tell me how the {part} talks to the {part}.",
    "now {verb} the {part} and {step}",
    "I think the {part} {fault} because {name} is set too late.",
    "We need a {part} that the {part} can call {when}.",
    "what would it take to {verb} the {part}?",
    "Users say that the {part} {fault}, mostly {when}.",
    "It should show the {thing} count next to each {thing}, and link to the {part}.",
    "commit and push the {part}",
)
_REPLIES = (
    "yes, do the {part}",
    "ok continue with {name}",
    "looks good, now the {part}",
    "great, the {part} works",
    "go ahead with the {part}",
    "option 2, and start with {name}",
    "let's go with {tech} for the {part}",
)
_CORRECTIONS = (
    "no, I meant the {part}, not the {part}",
    "that's wrong, the {part} still {fault}",
    "undo the change to {file}",
    "Wait, don't touch the {part} yet.",
    "I already told you to {step}, and the {part} {fault} again!",
    "why did you {verb} {name}? I didn't ask for that",
)
_RULES = (
    "Always use {good} in the {part}, never {bad}.",
    "From now on, {step} before {moment}.",
    "Never {verb} the {part} without asking.",
    "We use {good} here, not {bad}.",
    "I prefer {good} over {bad} for {thing} code.",
    "Whenever you change the {part}, {step}.",
    "Stop using {bad} in {thing} files.",
)
_TURN_SHARES: dict[tuple[str, ...], int] = {_TASKS: 62, _REPLIES: 19, _CORRECTIONS: 12, _RULES: 7}
_REMARKS = (
    "Let me read the {part} first.",
    "Now I'll {verb} `{name}` in `{file}`.",
    "I {past} the {part}, which no longer {fault} {when}.",
    "The cause is in `{name}`: the {part} {fault} {when}.",
    "All {number} tests pass.",
    "That leaves the {part}, which depends on the {part}.",
)
_OFFERS = (
    "Shall I {verb} the {part} too?",
    "Should I use {tech} or {tech} for the {part}?",
    "Two ways to do it:\n\n1. **Use {tech}**: simpler, but the {part} changes.\n2. **Use {tech}**: more to set up."
    "\n\nWhich do you prefer?",
)
_COMMANDS = (
    "git status --short && git diff --stat -- {file}",
    "git log --oneline -{number} -- {file}",
    "git add {file} && git commit -m \"$(cat <<'EOF'\nChange the {part}\n\nIt {fault} {when}.\nEOF\n)\"",
    "pnpm test -- {file} 2>&1 | tail -{number}",
    "pnpm lint && pnpm exec tsc --noEmit 2>&1 | grep {name} | head -{number}",
    'grep -rn "{name}" src/{thing} --include="*.ts" | grep -v test | head -{number}',
    "ls -la src/{thing} && wc -l {file}",
    "cd src/{thing} && sed -n '1,{number}p' ../../{file}",
    "uv run pytest tests/{thing} -k {name} -q 2>&1 | tail -{number}",
    "curl -s http://localhost:3000/api/{thing}/{number} | jq '.{name}'",
    "python3 - <<'EOF'\nimport json\nrows = json.load(open('{thing}.json'))\nprint(len(rows), rows[0]['{name}'])\nEOF",
    "gh pr view {number} --json title,state,reviews",
)
_CODE = (
    "export async function {name}({thing}: Row, options = {{}}) {{",
    '  const {name} = await db.{thing}.findMany({{ where: {{ id: {number}, state: "{thing}" }} }});',
    "  if (!{name}) throw new Error(`no {thing} for ${{id}}`);",
    "  // The {part} {fault} {when}.",
    "  return items.map((item) => ({{ key: item.id, label: item.{name} }}));",
    'import {{ {name} }} from "../{thing}/{name}";',
    "    expect({name}.length).toBe({number});",
    "    logger.info({name}, {number});",
    "}}",
    "",
)
_CODE_LINES = 20_000


class Wording(dict[str, str]):
    """Fills each slot of a template with a fresh choice."""

    def __init__(self, random: Random) -> None:
        self._random = random
        self._typed: set[str] = set()
        self._code = "\n".join(self._one_of(_CODE) for _ in range(_CODE_LINES))

    def __missing__(self, slot: str) -> str:
        choice = self._random.choice
        match slot:
            case "thing":
                return choice(_THINGS)
            case "part":
                return f"{choice(_THINGS)} {choice(_PARTS)}"
            case "name":
                return choice(_THINGS) + choice(_PARTS).title()
            case "file":
                return f"src/{choice(_THINGS)}/{choice(_PARTS)}.ts"
            case "number":
                return str(self._random.randint(2, 200))
        return choice(_CHOICES[slot])

    def typed(self) -> str:
        """A turn that was not typed before. Most are a sentence or two; a few are long briefs, or hold a paste."""
        while True:
            kind = self._random.choices(list(_TURN_SHARES), list(_TURN_SHARES.values()))[0]
            more = 0 if kind is _REPLIES else min(int(self._random.lognormvariate(-0.1, 1.4)), 80)
            sentences = [self._one_of(kind), *(self._one_of(_TASKS) for _ in range(more))]
            text = " ".join(f"{one}." if more and one[-1] not in ".?!" else one for one in sentences)
            if self._random.random() < 0.08:
                text += f"\n\n```\n{self.code(self.size(900, 1.1))}\n```"
            if text not in self._typed:
                self._typed.add(text)
                return text

    def remark(self) -> str:
        return " ".join(self._one_of(_REMARKS) for _ in range(self._random.randint(1, 3)))

    def summary(self) -> str:
        """What the agent says last before the person's turn."""
        points = "\n".join(f"- {self._one_of(_REMARKS)}" for _ in range(min(self.size(9, 0.8), 60)))
        offer = self._one_of(_OFFERS) if self._random.random() < 0.3 else ""
        return f"{self.remark()}\n\n## Changes\n\n{points}\n\n{offer}".strip()

    def command(self) -> str:
        return " && ".join(self._one_of(_COMMANDS) for _ in range(self._random.choice((1, 1, 2, 3))))

    def code(self, length: int) -> str:
        start = self._random.randrange(len(self._code))
        text = self._code[start : start + length]
        return text + self.code(length - len(text)) if len(text) < length else text

    def size(self, median: float, spread: float) -> int:
        return 1 + int(median * self._random.lognormvariate(0, spread))

    def _one_of(self, templates: tuple[str, ...]) -> str:
        return self._random.choice(templates).format_map(self)
