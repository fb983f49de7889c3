"""Which rules count as written already."""

from pathlib import Path

import pytest

from sayonce.findings.known import known_written
from sayonce.model.suggestions import MemoryRule
from second_stage import rule

SCHEMA = "Always read `db/schema.sql` before writing queries, migrations or seed data, so that names match."


def is_written(line, text):
    return known_written([MemoryRule("1", line, Path("AGENTS.md"), 1, "project")], str.encode).same(text) is not None


@pytest.mark.parametrize(
    ("line", "text"),
    [
        (SCHEMA, "always read db/schema.sql"),
        (SCHEMA, "Read `db/schema.sql` before writing migrations."),
        (SCHEMA, "Before writing queries, read db/schema.sql."),
        (SCHEMA, "Always read db/schema.sql in this repo."),
        ("Never commit `.env`, credentials, build output or editor settings.", "Never commit credentials."),
        ("Never commit `.env`, credentials, logs or editor settings.", "Don't commit editor settings."),
        ("Run the linter, the type checker and the tests before every commit.", "Run the tests before committing."),
        ("Keep functions short, name things plainly, and never swallow exceptions.", "Never swallow exceptions."),
        ("Use pnpm for installs and vitest for tests, as the pipeline does.", "Use vitest for tests."),
        ("**Style**: write British English and keep headings in sentence case.", "Write British English."),
        ("Never force-push; others build on these branches, and rely on it in CI.", "Never force-push."),
        ("Run the unit suite before merging when that is practical.", "Run the unit suite."),
        ("Always run `mypy` before you hand work back, so that reviews stay short.", "Always run mypy."),
        ("Always run `make lint` before committing, pushing or tagging.", "always run make lint"),
        ("Use `uv`, not `pip`.", "Always use uv for this project, not pip."),
    ],
)
def test_a_line_contains_its_parts(line, text):
    assert is_written(line, text)


@pytest.mark.parametrize(
    ("line", "text"),
    [
        ("Do not add trailers to any commits in this repository.", "Do not commit unless asked to."),
        ("Never push to the release branch or the stable branch.", "Never push."),
        (SCHEMA, "Never read db/schema.sql."),
        ("Always run `make lint` before committing, pushing or tagging.", "always run make linters"),
        (SCHEMA, "Always read db/seeds.sql."),
        (SCHEMA, "Always update db/schema.sql after writing migrations."),
        ("Use pnpm for installs and vitest for tests, as the pipeline does.", "Use pnpm for tests."),
        ("Document public functions and keep the tests fast and independent.", "Document the tests."),
        ("Never delete customer invoices, exports or audit trails.", "Never delete customers."),
        ("Never deploy to production on Fridays.", "Never deploy to production."),
        ("Never deploy to production.", "Never deploy to production on Fridays."),
        ("Never push to main without a review.", "Never push to main."),
        ("Never deploy to production without a review.", "Never deploy to production on Fridays."),
        ("In tests, never call the network or sleep.", "Never call the network."),
        ("Indent with tabs in Makefiles.", "Indent with tabs."),
        ("Write docstrings and type hints.", "Write docstrings and type hints for private helpers."),
    ],
)
def test_shared_words_and_another_reach_make_a_new_rule(line, text):
    assert not is_written(line, text)


def test_neither_reader_offers_part_of_a_line(judge):
    for _ in range(2):
        log = judge.say("From now on always read db/schema.sql")
    assert len(judge.pending()) == 1
    judge.put(f"- {SCHEMA}\n")
    assert judge.pending("--sensitivity", "high") == []
    assert "has it already" in judge.propose(rule("Always read `db/schema.sql`.", log)).out
    assert [item for item in judge.pending() if item["kind"] != "failing"] == []
