"""Only the end of a long message is stored, so its start may lie in a code block or below the options."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conversations import agent
from deciding import OPTIONS, settled, shown
from sayonce.reading.offline.choices.agent_prose import outside_code

TASK = "logins are lost on deploy"
BLOCK = "```python\n1. not_an_option()\n2. nor_this()\n```"


@pytest.mark.parametrize("start", ["  return user\n```", f"  return user\n```\nAnd so:\n{BLOCK}", BLOCK, "```sh"])
def test_the_options_after_half_a_code_block_are_read(start):
    assert settled(TASK, agent(f"{start}\n{OPTIONS.text}"), "2").chosen == "A sessions table"


@given(st.lists(st.sampled_from(["prose", "```\ncode\n```", "```js\ncode\ncode\n```"]), max_size=6), st.integers(0, 24))
def test_no_cut_loses_the_prose_after_it(parts, cut):
    kept = "\n".join(parts).split("\n")[cut:]
    assert outside_code(kept).count("prose") == kept.count("prose")
    assert cut or "code" not in outside_code(kept)


@pytest.mark.parametrize(
    ("remark", "answer", "chosen"),
    [
        ("My pick is C (sticky routing).", "c", "sticky routing"),
        ("**(b) is the sessions table**, which can be revoked.", "let's do b", "the sessions table"),
        ("**B — signed cookies:** these need no server.", "go with B", "signed cookies"),
        ("2. Redis\n3. Memcached\nOption 1 (signed cookies) is simplest. Which one?", "option 1", "signed cookies"),
    ],
)
def test_an_option_out_of_sight_is_named_by_a_remark_on_it(remark, answer, chosen):
    assert [each.chosen for each in shown(TASK, agent(remark), answer, score=0.9)] == [chosen]


@pytest.mark.parametrize("remark", ["B is the safest bet.", "I went on with B (as planned).", "Option B: it is quick."])
def test_an_opinion_of_an_option_is_not_its_name(remark):
    assert shown(TASK, agent(remark), "go with B", score=0.9) == []
