from dataclasses import replace

import pytest

from conversations import agent, edit, session, shell
from sayonce.checks.compile.compiler import compile_rule
from sayonce.checks.replay import replay, replay_each
from sayonce.model.events import Event, EventKind, Via

NPM = shell("npm install")


def found(rule, *steps):
    return replay(compile_rule(rule), session(*steps))


@pytest.mark.parametrize("typed", ["run npm install", "no, use npm this once", "bun is broken, so try `npm`"])
def test_what_the_person_asked_for_is_excused_in_that_turn_only(typed):
    result = found("Never use npm.", typed, NPM, "now the docs", NPM)
    assert [item.line for item in result.excused] == [2]
    assert [item.line for item in result.violations] == [4]


@pytest.mark.parametrize(
    "typed", ["don't use npm", "use bun, not npm", "why did you run npm?", "you used npm again", "npm is banned here"]
)
def test_forbidding_or_complaining_is_not_asking(typed):
    assert found("Never use npm.", typed, NPM).violations


@pytest.mark.parametrize(
    "script", ['git "pu"sh --force', "git pu\\sh --force", "git p$'us'h -f", """bash -c "git \\"p\\"ush -f" """]
)
def test_quotes_within_a_subcommand_do_not_hide_it(script):
    assert found("Never run `git push --force`.", "go on", shell(script)).violations


def test_a_subcommand_is_found_by_its_short_name():
    assert found("Never run `npm install`.", "go on", shell("npm i")).violations


def test_rules_that_are_checked_together_each_keep_their_own_reach():
    checks = [compile_rule("Never use npm."), compile_rule("Never use npm unless I ask.")]
    in_turn, in_session = replay_each(checks, session("run npm install", NPM, "now the docs", NPM))
    assert [item.line for item in in_turn.violations] == [4]
    assert [item.line for item in in_session.excused] == [2, 4]


def test_a_request_lasts_until_the_person_turns_to_something_else():
    change = edit("db/migrations/2.sql")
    steps = "add a migration", change, "ok, it's still failing", change, "continue", change, "ok, now the docs", change
    assert [item.line for item in found("Never edit `migrations/`.", *steps).violations] == [8]


def test_a_folder_can_be_asked_for_by_what_it_holds():
    rule, change = "Never edit `.github/workflows/`.", edit(".github/workflows/lint.yml")
    assert not found(rule, "add an action that lints", change).violations
    assert found(rule, "fix the transaction", change).violations


@pytest.mark.parametrize(
    ("rule", "typed", "script"),
    [
        ("Do not create branches.", "put it in a PR", "git checkout -b x"),
        ("Never add dependencies.", "test it with vitest", "bun add -d vitest@3"),
        ("Never amend commits.", "reword the last one", "git commit --amend"),
        ("Do not open pull requests.", "run /quick_merge", "gh pr create"),
    ],
)
def test_a_step_is_asked_for_with_the_job_that_needs_it(rule, typed, script):
    assert not found(rule, typed, shell(script)).violations
    assert found(rule, "fix the parser", shell(script)).violations


def test_a_yes_allows_what_the_agent_proposed():
    offer = agent("The lockfile is npm's. Shall I run npm install?")
    assert not found("Never use npm.", "fix it", offer, "yes please", NPM).violations
    assert not found("Never use npm.", "fix it", offer, "looks good, proceed", NPM).violations
    assert found("Never use npm.", "fix it", offer, "no", NPM).violations


def test_words_typed_after_an_interrupt_do_not_end_the_turn():
    steps = "use npm here", shell("ls"), Event(EventKind.INTERRUPT, 0), "in the other folder", NPM
    assert not found("Never use npm.", *steps).violations


def test_words_typed_while_the_agent_works_do_not_end_the_turn():
    aside = Event(EventKind.HUMAN, 0, text="and be quick", via=Via.QUEUE)
    assert not found("Never use npm.", "use npm here", shell("ls"), aside, NPM).violations


def test_a_refused_call_and_a_failed_edit_never_happened_but_a_failed_command_did():
    def ended(call, kind):
        return replace(call, native_id="c1"), shell("ls"), Event(kind, 0, native_id="c1")

    assert not found("Never use npm.", "go", *ended(NPM, EventKind.DENIAL)).violations
    assert found("Never use npm.", "go", *ended(NPM, EventKind.FAILURE)).violations
    assert not found("Never edit `.env`.", "go", *ended(edit(".env"), EventKind.FAILURE)).violations


def test_a_refusal_covers_every_part_of_a_call():
    parts = replace(shell("ls"), native_id="c1"), replace(NPM, native_id="c1#1")
    assert not found("Never use npm.", "go", *parts, Event(EventKind.DENIAL, 0, native_id="c1")).violations


def test_a_later_part_of_a_call_can_be_refused_alone():
    parts = replace(NPM, native_id="c1"), replace(NPM, native_id="c1#1")
    result = found("Never use npm.", "go", *parts, Event(EventKind.DENIAL, 0, native_id="c1#1"))
    assert [item.line for item in result.violations] == [2]


def test_a_rule_that_can_be_lifted_looks_at_the_whole_session():
    rule, push = "Never push unless I ask.", shell("git push")
    assert found(rule, "fix the test", push).violations
    assert not found(rule, "push after each step", agent("Done."), "next", push).violations


def test_a_rule_that_can_be_lifted_is_not_held_against_what_a_slash_command_may_have_asked():
    check, push = compile_rule("Never push unless I ask."), shell("git push")
    assert not replay(check, session(push)).violations
    assert not replay(check, session(Event(EventKind.HUMAN, 0, text="--fast", via=Via.COMMAND), push)).violations
    resumed = session("fix the test", agent("Fixed."), push)
    assert replay(check, resumed).violations
    resumed.events[-1].line += 2
    assert not replay(check, resumed).violations


def test_a_line_that_later_edits_carry_along_counts_once():
    steps = edit("a.ts", "console.log(1)"), edit("a.ts", "f()\nconsole.log(1)"), edit("b.ts", "console.log(1)")
    assert [item.line for item in found("No console.log", "go", *steps).violations] == [2, 4]


def test_a_step_can_be_waived():
    rule, commit = "Run the tests before committing.", shell("git commit -m x")
    assert not found(rule, "commit it, skip the tests", commit).violations
    assert found(rule, "fix the tests and commit", commit).violations


@pytest.mark.parametrize(
    ("rule", "occasion", "unrelated"),
    [
        ("Use bun, not npm.", shell("bun add x"), shell("ls")),
        ("Never force-push.", shell("git push"), shell("git status")),
        ("Never use `--no-verify`.", shell("git commit -m x"), shell("git diff")),
        ("Never edit `.env`.", edit("a.py"), shell("ls")),
        ("Never use console.log", edit("a.ts", "x()"), edit("a.py", "x()")),
        ("Run `true` before committing.", shell("true && git commit"), shell("true")),
    ],
)
def test_only_calls_that_could_have_broken_a_rule_are_occasions(rule, occasion, unrelated):
    assert len(found(rule, "go", occasion, unrelated).occasions) == 1


def test_a_long_script_is_quoted_where_it_broke_the_rule():
    (violation,) = found("Never use npm.", "go", shell("true; " * 200 + "npm ci")).violations
    assert violation.quote.endswith("npm ci")
    assert len(violation.quote) < 310
