import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sayonce.reading.offline.statements.spelling import mend_spelling

from sayonce.model.suggestions import MAX_ENTRY_LENGTH
from sayonce.reading.offline.statements.wording import word_rule
from sayonce.text.lexicon import words


def worded(text, sentence=None):
    start = text.index(sentence or text)
    return word_rule(text, start, start + len(sentence or text))


ORDERS = [
    ("no, use bun not npm", "Use `bun`, not `npm`."),
    ("Again, Bun not npm", "Use Bun, not `npm`."),
    ("Don't use npm, always use Bun", "Do not use `npm`; always use Bun."),
    ("I said no any types", "Do not use `any` types."),
    ("I already told you to use Bun!", "Use Bun."),
    ("We use Bun here", "Use Bun."),
    ("I want you to write the test first", "Write the test first."),
    ("we should squash before merging", "Squash before merging."),
    ("you need to rebuild the parser after grammar changes", "Rebuild the parser after grammar changes."),
    ("can you keep summaries short?", "Keep summaries short."),
    ("why did you delete the lockfile?!", "Do not delete the lockfile."),
    ("why didn't you run the linter", "Run the linter."),
    ("stop adding banner comments", "Do not add banner comments."),
    ("I prefer small functions over classes", "Prefer small functions over classes."),
    ("you committed notes.txt again", "Do not commit `notes.txt`."),
    ("you forgot to bump the version", "Always bump the version."),
    ("Don't forget to tag releases", "Tag releases."),
    ("migrations go in db/changes", "Put migrations in `db/changes`."),
    ("secrets don't belong in fixtures", "Do not put secrets in fixtures."),
    ("error messages should name the file", "Error messages should name the file."),
    ("release branches start with rel", "Remember that release branches start with rel."),
    ("add to CLAUDE.md that we deploy from tags", "Deploy from tags."),
]
CONDITIONS = [
    ("When working on auth, always use Zod", "When working on auth, always use Zod."),
    ("if a test fails tell me", "If a test fails, tell the user."),
    ("don't add packages, unless they are in the allowlist", "Do not add packages, unless they are in the allowlist."),
    ("merge a PR if CI is green and you have a review", "Merge a PR if CI is green and you have a review."),
    ("when tests fail, look into that, don't skip tests", "When tests fail, do not skip tests."),
]
ONLY_THE_RULE = [
    ("fix the login bug and never log passwords", "Never log passwords."),
    ("don't start the dev server, it is already running", "Do not start the dev server."),
    ("use make lint because the hook is slow", "Use `make lint`."),
    ("finish the header (do not touch vendor/)", "Do not touch `vendor/`."),
    ("don't leave a stub and call the task finished", "Do not leave a stub and call the task finished."),
    ("fix warnings and don't hide them", "Fix warnings and do not hide them."),
]
TONE = [
    ("STOP PUSHING TO MAIN you idiot!!!", "Do not push to main."),
    ("for the last time, never use fucking emoji in commits", "Never use emoji in commits."),
    ("ok so could you please **always** sort imports, thanks :)", "Always sort imports."),
    ("you shoudl alwasy run teh linter", "Always run the linter."),
    ("never push without my permission", "Never push without the user's permission."),
    ("wait until I merge before we continue", "Wait until the user merges before you continue."),
]
NAMES = [
    ("never run git push --force", "Never run `git push --force`."),
    ("read @docs/style.md before editing CSS", "Read `@docs/style.md` before editing CSS."),
    ("always pass `**kwargs` through", "Always pass `**kwargs` through."),
    ("use release-please for versions", "Use release-please for versions."),
    ("use Next.js for new pages", "Use Next.js for new pages."),
    ("never name loop variables i or j", "Never name loop variables i or j."),
    ("keep the backend stateless", "Keep the backend stateless."),
    ("keep git commit messages short", "Keep git commit messages short."),
    ("mark required columns NOT NULL", "Mark required columns NOT NULL."),
]
LANGUAGES = [
    ("por favor, quiero que uses pnpm siempre", "Usa `pnpm` siempre."),
    ("arregla el login y nunca subas el archivo .env", "Nunca subas el archivo `.env`."),
    ("já te disse para rodar os testes antes do commit", "Rodar os testes antes do commit."),
    ("je veux que tu utilises pnpm, s'il te plaît", "Utilise `pnpm`."),
    ("bitte verwende immer pnpm statt npm", "Verwende immer `pnpm` statt `npm`."),
    ("我说过了，请不要用 npm", "不要用 `npm`。"),
    ("今後は main に直接 push しないでください", "main に直接 push しないでください。"),
]


MEANING_KEPT = [
    ("stop calling the v1 client and call v2 instead", "Do not call the v1 client; call v2."),
    ("never read, print or copy the signing key", "Never read, print or copy the signing key."),
    ("don't guess, read the code", "Do not guess; read the code."),
    ("don't add layers for the sake of it", "Do not add layers for the sake of it."),
    ("don't page anyone if the backup is ok", "Do not page anyone if the backup is ok."),
    ("unit tests: never touch the network", "Unit tests: never touch the network."),
    ("Titles shouldn't shout and should be kept short", "Titles shouldn't shout and should be kept short."),
    ("Only when a release is cut, update the changelog", "Only when a release is cut, update the changelog."),
    ("always use real fixtures, especially in a case like this", "Always use real fixtures."),
    ("why did I have to tell you not to force push?", "Do not force push."),
]


@pytest.mark.parametrize(
    ("typed", "line"), [*ORDERS, *CONDITIONS, *ONLY_THE_RULE, *TONE, *NAMES, *LANGUAGES, *MEANING_KEPT]
)
def test_wording(typed, line):
    assert worded(typed) == line


@pytest.mark.parametrize(
    "typed",
    [
        "Don't do that",
        "never touch this file",
        "drop the notes and don't include in later releases",
        "always put it in the other one",
        "add that to AGENTS.md",
        "When I click, it crashes",
        "the build is still broken",
        "does the cache need a restart?",
        "stop writing shit code",
        "you can plan but the decision is mine",
        "no hagas eso",
        "никогда не пушь в main",
        "always " + "check the long list of things " * 9,
    ],
)
def test_no_line_is_better_than_a_bad_one(typed):
    assert worded(typed) == ""


def test_a_pronoun_takes_the_only_subject_before_it():
    assert worded("schema.sql is generated. Never edit it.", "Never edit it.") == "Never edit `schema.sql`."
    assert worded("a.sql is built from b.sql. Never edit it.", "Never edit it.") == ""


def test_a_wrapped_line_is_read_to_its_end():
    first = "Whatever the task may say, never push a branch or open a PR until I"
    assert worded(f"{first}\napprove. Now go.", first) == "Never push a branch or open a PR until the user approves."


def test_real_words_are_never_mended():
    listed = " ".join(sorted(words("frequent") | words("lookalikes") | words("verbs")))
    changed = {a for a, b in zip(listed.split(), map(mend_spelling, listed.split()), strict=True) if a != b.lower()}
    assert changed <= {"cant", "lets", "wont"}


def test_a_huge_span_is_refused_unread():
    text = "never use " + "a/" * 100_000
    assert word_rule(text, 0, len(text)) == ""
    assert word_rule(text + ". Use uv", len(text) + 2, len(text) + 8) == "Use `uv`."


PIECES = [
    "never",
    "use",
    "I",
    "don't",
    "it",
    "if",
    ",",
    "and",
    "(",
    ")",
    "`",
    "`a b`",
    '"',
    "npm",
    "@x/y.md",
    "\n",
    "-->",
]
PIECES += ["<!--", "\x1b[31m", "\ua001", "不要", "nunca", "you should", "remember that", "but", "ſ", "\u2028", "\\1"]


@settings(max_examples=400)
@given(st.text() | st.lists(st.sampled_from(PIECES), max_size=14).map(" ".join), st.integers(0, 6))
def test_any_text_gives_one_short_printable_line(text, start):
    line = word_rule(text, min(start, len(text)), len(text))
    assert len(line) <= MAX_ENTRY_LENGTH
    assert line.isprintable()
    assert line == line.strip()
    assert line == "" or line.endswith((".", "。"))
