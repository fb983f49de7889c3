"""A slash command asks for something, even with no arguments."""

import pytest

from native_logs import assistant, call, claude
from other_agents import specstory
from sayonce.checks.compile.compiler import compile_rule
from sayonce.checks.replay import replay


def command(name, arguments=""):
    return (
        f"<command-message>{name}</command-message>\n<command-name>/{name}</command-name>\n"
        f"<command-args>{arguments}</command-args>"
    )


@pytest.mark.parametrize(
    ("typed", "excused"),
    [
        (command("commit"), True),
        (command("git:commit-and-push", "with a short message"), True),
        (command("review"), False),
        (command("model", "commit"), False),
    ],
)
def test_its_name_excuses_a_call_until_the_next_prompt(read, typed, excused):
    first, second = (call("Bash", id, command="git commit -m x") for id in "ab")
    [session] = read(claude("fix the menu", assistant("Fixed."), typed, first, "now the docs", second)).sessions
    found = replay(compile_rule("Never run `git commit`."), session)
    assert [item.line for item in found.violations] == ([6] if excused else [4, 6])


def test_it_is_no_turn_and_no_deed_of_the_agents(read):
    store = read(claude(command("commit"), command("clear"), command("sayonce:review"), "fix the menu"))
    assert [(event.kind, event.text) for event in store.events] == [("command", "commit"), ("human", "fix the menu")]
    assert [turn.before for turn in store.turns] == [()]


def test_a_specstory_copy_keeps_it(read):
    assert read(specstory([command("commit")]).encode(), "log.md").events[0].text == "commit"
