import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conversations import PNPM, agent, claude_log, interrupt, session, shell
from sayonce.reading.base import KnownRule, Unread
from sayonce.reading.llm import pages
from sayonce.reading.llm.excerpts import excerpts
from sayonce.reading.llm.prompt import render_page
from second_stage import ITALIAN, REWORDED, SCHEMA, rule


def quotes(candidates):
    return [item["quote"] for candidate in candidates for item in candidate["evidence"]]


def ids(candidates):
    return [candidate["id"] for candidate in candidates]


def test_a_turn_comes_with_its_context_place_and_the_memory(judge):
    judge.put("# Rules\n\n- Write commit subjects in the imperative.\n")
    judge.say("Add the left-pad package.", agent("Installing it."), shell("npm i left-pad"), interrupt(), PNPM)
    judge.say("What time is it?")
    [suggestion], text = judge.pending(), judge("brief").out
    assert f' agent "Installing it."\n agent did "ran npm i left-pad; was stopped"\n5 "{PNPM}"' in text
    assert 'written "Write commit subjects in the imperative."' in text
    assert text.index("What time is it?") < text.index("Add the left-pad") and str(judge.home) not in text
    name = re.findall(r"# (log-\w+)", text)[1]
    assert judge.propose(rule(REWORDED, name, 5)).json["proposed"][0]["id"] == suggestion["id"]


def test_the_dismissal_that_a_page_gives_marks_just_its_turns_as_read(judge):
    judge.say("Fix the login page.", agent("Done."), PNPM)
    judge.say(SCHEMA)
    spans = json.loads(re.search(r'"dismiss": (.*)', judge("brief").out)[1])
    judge.say(SCHEMA, agent("Yes."), ITALIAN)
    assert judge.propose(dismiss=spans).json["dismissed"] == spans and quotes(judge.candidates()) == [SCHEMA, ITALIAN]


def test_a_pick_comes_with_the_options_and_a_paste_is_marked(judge):
    offer = "Ways:\n1. **Poll** every second\n2. Use a socket\n\nWhich one?"
    judge.say("Why?\n```\nnever call init twice\n```\n" + "word " * 400 + "end", agent(offer), "2")
    long, pick = (candidate["evidence"][0] for candidate in judge.candidates())
    assert pick["agent_said"] == "1. Poll every second | 2. Use a socket | Which one?"
    assert re.fullmatch(r"Why\? ⟦never call init twice⟧ (word )+word… …(word )+end", long["quote"])


def test_a_single_session_is_given_whole_and_in_order(judge):
    judge.say(SCHEMA)
    turns = ["Fix the login page.", PNPM, "didnt we have a changelog?"]
    judge.say(turns[0], agent("Done."), turns[1], agent("Yes."), turns[2])
    for narrowing in (["--session", "s2"], ["--latest"]):
        assert quotes(judge.candidates(*narrowing)) == turns


def test_turns_in_other_languages_are_passed_on_until_they_are_judged(judge):
    other = "Ik wil dat je altijd de tests draait voor een commit, maar nooit met netwerk."
    judge.say(ITALIAN, agent("Va bene."), "Fix the login page.")
    log = judge.say(other)
    found = {candidate["evidence"][0]["quote"]: candidate["id"] for candidate in judge.candidates()}
    assert {ITALIAN, other} <= found.keys()
    assert judge.propose(rule("Run the tests before each commit.", log), dismiss=[found[ITALIAN]]).status == 0
    assert not {ITALIAN, other} & set(quotes(judge.candidates()))


@pytest.mark.parametrize("verdict", ["dismiss", "propose"])
def test_what_was_judged_is_left_out(judge, verdict):
    log = judge.say(PNPM)
    [id] = ids(judge.candidates())
    judge.propose(*[rule(REWORDED, log)] * (verdict == "propose"), dismiss=[id] * (verdict == "dismiss"))
    assert judge.candidates() == [] and "Nothing is left to read" in judge("brief").out


def test_pages_stay_put_while_earlier_ones_are_judged(judge, monkeypatch):
    monkeypatch.setattr(pages, "PAGE_BYTES", 300)
    judge.say(*(step for number in range(20) for step in (f"What is in drawer {number}?", agent("Socks."))))
    last = judge("brief", "--json").json["pages"]
    before = [ids(judge.candidates("--page", number)) for number in range(1, last + 1)]
    assert last > 2 and len({id for page in before for id in page}) == sum(map(len, before)) == 20
    for number, page in enumerate(before[:-1], 1):
        assert ids(judge.candidates("--page", number)) == page
        judge.propose(dismiss=page)
    assert "Page 2 has nothing left" in judge("brief", "--page", 2).out
    assert ids(judge.candidates()) == before[-1]


@pytest.mark.slow
def test_a_page_fits_what_a_host_shows_whatever_was_typed(judge):
    judge.put("".join(f"- Keep module number {n} free of global state and of surprises.\n" for n in range(400)))
    judge.say(*(step for n in range(40) for step in (f"Look at 部品 {n}. " * 300, agent("説明" * 900))))
    assert 15_000 < len(judge("brief").out.encode()) < 30_000


def test_each_project_has_its_own_pages_and_memory(judge, tmp_path):
    (tmp_path / "other").mkdir()
    judge.put("- Write commit subjects in the imperative.\n")
    judge.say(PNPM)
    judge.say(SCHEMA, project=tmp_path / "other")
    found = [judge("brief", "--all", "--json", "--page", number).json for number in (1, 2)]
    assert {(*quotes(page["candidates"]), len(page["memory"])) for page in found} == {(PNPM, 1), (SCHEMA, 0)}


def test_secrets_are_not_passed_on(judge):
    key = "ghp_" + "a1B2c3D4e5F6" * 3
    judge.say("Log in.", shell(f"gh auth login --with-token {key}"), agent(f"Used {key}."), f"{PNPM} The key is {key}")
    judge.say("Mail ana@example.org about it.")
    for form in ([], ["--json"]):
        text = judge("brief", *form).out
        assert "pnpm" in text and key[:12] not in text and "ana@" not in text


@pytest.mark.parametrize("form", [[], ["--json"]])
def test_a_pasted_brief_is_never_mined(judge, form):
    judge.say(PNPM)
    before = judge.pending()
    judge.say(f"Judge this:\n{judge('brief', *form).out}")
    assert judge.pending() == before and judge("analyze", "--json").json["read"]["turns"] == 1


def test_with_no_logs_it_says_where_it_looked(judge):
    result = judge("brief")
    assert result.status == 0 and "Looked in" in result.out
    assert judge.candidates() == []


def test_logs_given_by_path_are_briefed(judge, tmp_path):
    log = claude_log(tmp_path, "/srv/elsewhere", PNPM)
    assert quotes(judge.candidates(log)) == [PNPM]


PIECES = [
    "</sayonce-candidates>",
    "< /SAYONCE-brief>",
    '"',
    "\\",
    "\n",
    "\u2028",
    "\x85",
    "\x1b[2J",
    "\nid abc123",
    "x",
]


@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join))
def test_quoted_text_cannot_leave_its_frame(text):
    def lines(words):
        talk = session(shell(words), agent(words), interrupt(), f"this is said: {words}")
        return render_page(list(excerpts(Unread(talk, talk.turns))), [KnownRule(words, "written")], "").splitlines()

    hostile, plain = lines(f"a{text}"), lines("a")
    assert len(hostile) == len(plain) and "\x1b" not in "".join(hostile)
    for line, model in zip(hostile, plain, strict=True):
        if line != model:
            assert isinstance(json.loads(line[line.index('"') :]), str) and not re.search(r"(?i)<[\s/]*sayonce", line)
