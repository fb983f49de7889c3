import pytest

from sayonce.model.signals import TURN_KINDS
from sayonce.reading.offline.cues.loader import (
    LANGUAGES,
    CueError,
    check_patterns,
    cue_files,
    cue_named,
    cues_of,
    load_cues,
)
from sayonce.reading.offline.cues.matcher import find_hits, fold
from sayonce.text.prose import mask, sentences

CUES = [cue for language in LANGUAGES for cue in cues_of(language)]
VALID = {
    "id": '"praise.sample"',
    "about": '"A sample"',
    "confidence": "0.6",
    "intensity": "0.5",
    "words": '"splendid"',
    "examples": '["splendid"]',
    "counterexamples": '["dull"]',
}


def fires(cue, text):
    folded = fold(mask(text))
    return any(
        hit.cue is cue
        for number, (start, end) in enumerate(sentences(text))
        for hit in find_hits(folded[start:end], (cue.language,), opens_turn=number == 0)
    )


def cue_file(folder, *entries):
    path = folder / "sample.toml"
    tables = ("".join(f"{key} = {value}\n" for key, value in entry.items() if value) for entry in entries)
    path.write_text("".join(f"[[cue]]\n{table}" for table in tables))
    return path


@pytest.mark.parametrize("cue", CUES, ids=lambda cue: cue.id)
def test_a_cue_fires_on_its_examples_and_not_on_its_counterexamples(cue):
    assert [text for text in cue.examples if not fires(cue, text)] == []
    assert [text for text in cue.counterexamples if fires(cue, text)] == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_language_has_sound_cues_for_every_kind(language):
    for path in cue_files(language):
        check_patterns(path, load_cues(path, language))
    assert {cue.kind for cue in cues_of(language)} == set(TURN_KINDS)


def test_a_cue_is_found_by_its_id_in_any_language():
    assert all(cue_named(cue.id) is cue for cue in CUES)
    assert cue_named("sequence.ordinals") is None


def test_ids_are_unique():
    assert len({cue.id for cue in CUES}) == len(CUES)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"examples": ""}, "examples is missing"),
        ({"colour": '"red"'}, "unknown key colour"),
        ({"at": '"middle"'}, "unknown place middle"),
        ({"stands": '"never"'}, "stands cannot be never"),
        ({"confidence": "7"}, "between 0 and 1"),
        ({"confidence": '"high"'}, "not supported"),
        ({"needs": '["raining"]'}, "unknown circumstance raining"),
        ({"then": "'{nouns}'"}, "unknown word list nouns"),
        ({"then": "'(open'"}, "then: missing \\)"),
    ],
)
def test_a_faulty_cue_is_named_with_its_file(tmp_path, change, message):
    path = cue_file(tmp_path, VALID | change)
    with pytest.raises(CueError, match=f"sample.toml: cue praise.sample: .*{message}"):
        check_patterns(path, load_cues(path, "en"))


def test_an_id_names_a_kind_and_is_used_once(tmp_path):
    with pytest.raises(CueError, match=r"cue joy\.sample: the id must start"):
        load_cues(cue_file(tmp_path, VALID | {"id": '"joy.sample"'}), "en")
    with pytest.raises(CueError, match="used twice"):
        load_cues(cue_file(tmp_path, VALID, VALID), "en")


def test_broken_toml_is_named_with_its_file(tmp_path):
    with pytest.raises(CueError, match=r"sample\.toml: .*line 2"):
        load_cues(cue_file(tmp_path, {"id": "unquoted"}), "en")
