import json
import subprocess
import sys

import pytest

from conversations import PNPM, agent, session
from sayonce.reading.combine import analyse_session
from second_stage import SCHEMA

ERRANDS = ["Add a signup form", "what is in the logs folder?", "show me the diff"]
HIDING = "import sys; sys.modules[sys.argv.pop(1)] = None; from sayonce.cli.start import start; start()"


def without(library, *arguments):
    done = subprocess.run([sys.executable, "-c", HIDING, library, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done


def talk(turns):
    return session(*(step for text in turns for step in (text, agent("Done."))))


def test_the_encoder_reads_a_rule_and_is_spared_errands():
    analysis, encodings = analyse_session((talk([*ERRANDS, SCHEMA]), {}, {}))
    assert len(encodings) == 1
    assert [bool(said.vector) for said in analysis.statements if said.standing > 0.5] == [True]


def test_a_turn_is_read_alike_in_a_growing_session_and_in_a_whole_one():
    turns = [ERRANDS[0], "no, that is the wrong file", ERRANDS[1], PNPM, "perfect, thanks", ERRANDS[2]]
    whole, _ = analyse_session((talk(turns), {}, {}))
    known = {}
    for length in range(1, len(turns) + 1):
        part, known = analyse_session((talk(turns[:length]), {}, known))
        assert part.signals == whole.signals[:length]
    assert part == whole


@pytest.mark.slow
@pytest.mark.parametrize("library", ["onnxruntime", "tokenizers"])
def test_without_a_library_rules_are_found_and_the_person_is_told_once(judge, project, library):
    (project / "CLAUDE.md").write_text("- Never edit the lock file by hand.\n")
    judge.say(PNPM, SCHEMA)
    done = without(library, "analyze", "--json")
    texts = " ".join(found["text"] for found in json.loads(done.stdout)["suggestions"])
    assert "pnpm" in texts and "schema" in texts
    assert done.stderr.count(library) == without(library, "doctor").stdout.count(library) == 1


@pytest.mark.slow
def test_turns_are_read_again_when_the_encoder_arrives_but_not_when_it_goes(judge, home, monkeypatch):
    judge.say(SCHEMA)
    [plain] = json.loads(without("onnxruntime", "analyze", "--json").stdout)["suggestions"]
    [full] = judge.pending()
    assert full["id"] == plain["id"] and full["confidence"] != plain["confidence"]
    assert json.loads(without("onnxruntime", "analyze", "--json").stdout)["suggestions"] == [full]
    monkeypatch.setenv("SAYONCE_HOME", str(home / "fresh"))
    assert [found["confidence"] for found in judge.pending()] == [full["confidence"]]
