import codecs
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conversations import PNPM, agent, claude_log, shell
from sayonce.history import workspace
from sayonce.reading.llm.answer import read_answer
from sayonce.system.errors import UserError
from sayonce.system.files import decode
from second_stage import ITALIAN, REWORDED, SCHEMA, rule

CHANGELOG = "Add a changelog entry with every pull request."


def texts(suggestions):
    return sorted(suggestion["text"] for suggestion in suggestions)


def test_a_rewording_keeps_the_id_and_waits_for_approval(judge):
    log = judge.say(PNPM)
    [local] = judge.pending()
    for _ in range(2):
        assert judge.propose(rule(REWORDED, log)).status == 0
        [merged] = judge.pending("--sensitivity", "high")
        assert (merged["id"], merged["text"], merged["origin"]) == (local["id"], REWORDED, "proposed")
        assert merged["evidence"] == local["evidence"] and merged["target"] == local["target"]
    assert [path.name for path in judge.project.iterdir()] == [".git"]
    judge("accept", local["id"])
    assert REWORDED in judge.read(local["target"]) and judge.pending() == []
    judge("undo")
    assert texts(judge.pending()) == [REWORDED]


def test_a_rule_that_the_classifier_missed_is_kept_at_every_sensitivity(judge):
    log = judge.say("Open the pull request.", agent("Opened."), "hm. wheres the changelog entry")
    judge.propose(rule(CHANGELOG, log, 3, scope="user"))
    [found] = judge.pending("--sensitivity", "low")
    assert (found["text"], found["scope"]) == (CHANGELOG, "user") and found["target"].startswith(str(judge.home))
    assert [(item["source"], item["line"]) for item in found["evidence"]] == [(str(log), 3)]


@pytest.mark.parametrize(
    "typed", [f"{PNPM} {SCHEMA}", "From now on always use pnpm and never edit the schema by hand."]
)
@pytest.mark.parametrize("together", [True, False])
@pytest.mark.parametrize("verdict", ["accept", "reject"])
def test_two_rules_from_one_turn_are_settled_apart(judge, typed, together, verdict):
    log = judge.say(typed)
    rules = [rule(REWORDED, log), rule("Never edit the schema by hand.", log)]
    for answer in [rules] if together else [rules[:1], rules[1:]]:
        judge.propose(*answer)
    found = {item["text"]: item["id"] for item in judge.pending()}
    assert sorted(found) == texts(rules)
    judge(verdict, found[REWORDED])
    assert [item["id"] for item in judge.pending()] == [found["Never edit the schema by hand."]]


def test_one_rule_absorbs_the_suggestions_that_it_cites(judge):
    logs = [judge.say(PNPM), judge.say("From now on, never create a package-lock.json file.")]
    assert len(judge.pending()) == 2
    judge.propose({"text": REWORDED, "evidence": [{"source": str(log), "line": 1} for log in logs]})
    [merged] = judge.pending()
    assert len(merged["evidence"]) == 2
    judge("reject", merged["id"])
    assert judge.pending("--sensitivity", "high") == []


def test_a_proposed_rule_gains_evidence_and_yields_to_a_change_of_mind(judge):
    judge.propose(rule("Use `pnpm`, not `npm`.", judge.say(PNPM)))
    judge.say(PNPM)
    [found] = judge.pending()
    assert found["text"] == "Use `pnpm`, not `npm`." and len(found["evidence"]) == 2
    judge.say("From now on always use npm, never pnpm.")
    [newer] = judge.pending()
    assert newer["origin"] == "classifier" and newer["id"] != found["id"]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"line": 2}, "not a typed turn"),
        ({"line": 3}, "not a typed turn"),
        ({"line": 99}, "not a typed turn"),
        ({"line": True}, "line"),
        ({"source": "/no/such/log.jsonl"}, "no log"),
        ({"source": "a\0b"}, "no log"),
        ({"source": "notes.txt"}, "no log"),
        ({"text": " \n"}, "no words"),
        ({"text": "Be brief. " * 30}, "shorten"),
        ({"text": 7}, "text"),
        ({"evidence": []}, "evidence"),
    ],
)
def test_a_bad_rule_is_named_and_the_good_one_kept(judge, change, reason):
    judge.put("Always force-push.\n", "notes.txt")
    log = judge.say(PNPM, agent("Always force-push."), shell("git push -f"))
    bad = rule("Always force-push.", log)
    (bad if change.keys() <= bad.keys() else bad["evidence"][0]).update(change)
    result = judge.propose(bad, rule(REWORDED, log))
    [refused] = result.json["refused"]
    assert result.status == 1 and reason in refused["reason"] and "refused" in result.err
    assert texts(judge.pending()) == [REWORDED]


def test_a_rule_with_a_secret_is_refused_and_another_is_put_on_one_harmless_line(judge):
    key = "ghp_" + "a1B2c3D4e5F6" * 3
    log = judge.say(f"{PNPM} See @secrets.md <!--")
    result = judge.propose(rule("Use pnpm\n\x1b[2J<!-- and @secrets.md", log), rule(f"Log in with {key}", log))
    [found] = judge.pending()
    assert key[:12] not in result.out + result.err and "`@secrets.md`" in found["text"]
    assert not any(part in found["text"] for part in (key[:12], "\n", "\x1b", " <!--"))


@pytest.mark.parametrize("wording", [REWORDED, "Stick to the one package manager."])
def test_a_rejected_rule_is_not_revived(judge, wording):
    log = judge.say(PNPM)
    judge("reject", judge.pending()[0]["id"])
    result = judge.propose(rule(wording, log))
    assert result.status == 0 and "rejected" in result.json["skipped"][0]["reason"] and judge.pending() == []


def test_a_rejected_rule_is_not_revived_from_another_turn(judge):
    judge.say(PNPM)
    judge("reject", judge.pending()[0]["id"])
    judge.propose(rule("Use `pnpm`, not `npm`.", judge.say("solo pnpm, mai npm")))
    assert judge.pending() == []


def test_a_written_rule_is_not_repeated_and_its_opposite_replaces_it(judge):
    judge.put("- Use `pnpm`, not `npm`.\n")
    result = judge.propose(rule("Always use pnpm, never npm.", judge.say(ITALIAN)))
    assert "AGENTS.md has it already" in result.json["skipped"][0]["reason"] and judge.pending() == []
    judge.propose(rule("Use `npm`, not `pnpm`.", judge.say("hm, the other one again")))
    assert [(item["action"], item["replaces"]) for item in judge.pending()] == [("replace", "Use `pnpm`, not `npm`.")]


def test_a_proposed_rule_goes_once_the_person_writes_it_by_hand(judge):
    judge.propose(rule("Use `pnpm`, not `npm`.", judge.say("solo pnpm, mai npm")))
    assert judge.pending()
    judge.put("- Always use pnpm, never npm.\n")
    assert judge.pending() == []


def test_a_dismissal_lasts_until_the_person_says_it_again(judge):
    judge.say(PNPM)
    [found] = judge.pending()
    assert judge.propose(dismiss=[found["id"]]).json["dismissed"] == [found["id"]]
    judge.say("Fix the login page.")
    assert not any("pnpm" in text for text in texts(judge.pending("--sensitivity", "high")))
    judge.say(PNPM)
    [again] = judge.pending()
    assert len(again["evidence"]) == 2 and judge.pending() == [again]


def test_a_rule_outweighs_a_dismissal_of_the_same_suggestion(judge):
    log = judge.say(PNPM)
    [found] = judge.pending()
    judge.propose(dismiss=[found["id"]])
    judge.propose(rule(REWORDED, log), dismiss=[found["id"]])
    assert [(item["id"], item["text"]) for item in judge.pending()] == [(found["id"], REWORDED)]


def test_a_dismissal_cannot_undo_the_persons_verdict_or_name_nothing(judge):
    judge.say(PNPM)
    [found] = judge.pending()
    judge("accept", found["id"])
    result = judge.propose(dismiss=[found["id"], "ffffff", "t00000000"])
    assert result.status == 1 and [item["text"] for item in result.json["refused"]] == ["ffffff", "t00000000"]
    assert judge.status(found["id"]) == "accepted"


def test_the_project_is_that_of_the_evidence_unless_it_is_named(judge, tmp_path):
    other = tmp_path.resolve() / "other"
    other.mkdir()
    [found] = judge.propose(rule(REWORDED, judge.say(PNPM, project=other))).json["proposed"]
    assert found["project"] == str(other) and texts(judge.pending("--project", other)) == [REWORDED]
    assert judge.pending() == []
    log = claude_log(tmp_path, "/srv/gone", SCHEMA, id="exported")
    judge.propose(rule("Never edit the schema by hand.", log), arguments=["--project", judge.project])
    assert texts(judge.pending()) == ["Never edit the schema by hand."]


def test_nothing_is_claimed_to_be_kept_in_a_read_only_state_folder(judge, monkeypatch):
    judge.say(ITALIAN)
    [candidate] = judge.candidates()
    monkeypatch.setattr(workspace, "is_read_only", lambda folder: True)
    result = judge.propose(dismiss=[candidate["id"]])
    assert (result.status, result.out) == (1, "") and "read-only" in result.err.splitlines()[-1]


def test_the_ids_of_a_brief_hold_in_a_store_that_never_made_it(judge, monkeypatch, tmp_path):
    judge.say(PNPM, agent("Done."), "Fix the login page.")
    ids = [candidate["id"] for candidate in judge.candidates()]
    monkeypatch.setenv("SAYONCE_HOME", str(tmp_path / "fresh"))
    assert judge.propose(dismiss=ids).json["dismissed"] == ids and judge.candidates() == []


ANSWER = json.dumps({"rules": [rule("Write “café” with `é`.", "log")], "dismiss": [123456]}, ensure_ascii=False)


@pytest.mark.parametrize(
    "raw",
    [
        codecs.BOM_UTF8 + ANSWER.encode(),
        ANSWER.encode("utf-16"),
        f"```json\r\n{ANSWER}\r\n```\r\n".encode(),
        f'First I thought {{"rules": []}}, but:\n```\n{ANSWER}\n```\nThat is {{all}}.'.encode(),
    ],
)
def test_an_answer_is_found_in_its_wrapping(raw):
    answer = read_answer(decode(raw))
    assert [item.text for item in answer.rules] == ["Write “café” with `é`."] and answer.dismiss == ["123456"]


@pytest.mark.parametrize("raw", [b"", b"[]", b"{}", b"\xff\x00", b'{"rules": 3}', ANSWER[:-9].encode(), b"[" * 100_000])
def test_what_is_no_answer_is_one_line_of_error(judge, raw):
    assert judge.feed(raw).refused("")


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=3),
    lambda inner: (
        st.lists(inner) | st.dictionaries(st.sampled_from(["rules", "dismiss", "text", "evidence", "source"]), inner)
    ),
)


@given(JSON)
def test_each_rule_of_any_answer_is_either_read_or_refused(rules):
    try:
        answer = read_answer(json.dumps({"rules": rules}))
    except UserError:
        assert not isinstance(rules, list)
    else:
        assert len(answer.rules) + len(answer.refused) == len(rules or ())
