"""What must hold for each format, clean or damaged."""

import copy
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from other_agents import (
    COMMAND,
    FORMATS,
    REPLY,
    START,
    TURNS,
    events,
    opencode_export,
    read,
    sample,
    save,
    save_opencode_database,
    save_opencode_storage,
    typed,
)
from sayonce.agents.registry import format_named, formats, recognise
from sayonce.logs.clean import clean_transcript
from sayonce.logs.logfile import open_log, read_head
from sayonce.model.events import EventKind, Tool

TEXT = [name for name, (suffix, _) in FORMATS.items() if not suffix.startswith(".json")]
JSON = [name for name in FORMATS if name not in TEXT]
LINES = [name for name, (suffix, _) in FORMATS.items() if suffix == ".jsonl"]
DOCUMENTS = [name for name in JSON if name not in LINES]
ODD_VALUES = [None, True, 0, -1, 1e300, 10**30, "", "x", "\0", [], [None], [[1]], {}, {"text": 5}, [{"text": {}}]]
JUNK = [b"null", b"[]", b"42", b"{}", b'{"type":"new"}', b'{"cut": "her', b"\xfd\xfe\xff", b"\0" * 40, b"{" * 3000]
seeded = settings(max_examples=20)


def claimed_by(path):
    head = read_head(path)
    names = [log_format.name for log_format in formats() if log_format.recognises(path, head)]
    return ["cline-session"] if names == ["cline-session", "plain-json"] else names  # the first wins


def read_as(format, path):
    """The typed turns, as they would be stored."""
    with open_log(path) as log:
        transcripts = [clean_transcript(transcript) for transcript in format_named(format).read(log)]
    return [event.text for item in transcripts for event in item.events if event.kind is EventKind.HUMAN]


@pytest.mark.parametrize("format", FORMATS)
def test_one_reader_claims_it_by_content(tmp_path, format):
    path = sample(tmp_path, format).rename(tmp_path / "no suffix é")
    assert claimed_by(path) == [format]


@pytest.mark.parametrize("format", FORMATS)
def test_turns_replies_and_commands(tmp_path, format):
    path = sample(tmp_path, format)
    assert typed(path) == TURNS
    assert [event.text for event in events(path, EventKind.AGENT)] == [REPLY] * 3
    commands = [event.text for event in events(path) if event.tool is Tool.SHELL]
    assert commands == ([] if format in ("chatgpt", "claude-ai", "cursor-export") else [COMMAND] * 3)
    if not format.startswith(("cursor", "aider")):
        assert [event.time for event in events(path, EventKind.HUMAN)] == [START, START + 60, START + 120]


@pytest.mark.parametrize("format", FORMATS)
def test_lines(tmp_path, format):
    path = sample(tmp_path, format)
    numbers = [event.line for event in events(path, EventKind.HUMAN)]
    lines = path.read_text().split("\n")
    if format in DOCUMENTS or format == "vscode-jsonl":
        assert numbers == [1, 2, 3]
    elif format in LINES or format == "aider":
        assert all(turn[:10] in lines[number - 1] for number, turn in zip(numbers, TURNS, strict=True))
    else:
        assert all("user" in lines[number - 1].lower() for number in numbers)


@pytest.mark.parametrize("format", FORMATS)
def test_the_id_outlasts_more_turns(tmp_path, format):
    assert read(sample(tmp_path, format, TURNS[:1]))[0].id == read(sample(tmp_path, format))[0].id


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_as_windows_saves_it(tmp_path, format, encoding):
    path = sample(tmp_path, format)
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode(encoding))
    assert typed(path) == TURNS


@pytest.mark.parametrize("format", DOCUMENTS)
def test_a_document_on_one_line_with_other_key_order(tmp_path, format):
    path = sample(tmp_path, format)
    path.write_text(json.dumps(json.loads(path.read_text()), sort_keys=True))
    assert claimed_by(path) == [format]
    assert typed(path) == TURNS


@pytest.mark.parametrize("format", FORMATS)
def test_a_turn_that_quotes_other_formats(tmp_path, format):
    quoted = 'why {"sessionId": "a", "projectHash": "b", "role": "user", "content": "c", "chat_messages": []}?'
    path = sample(tmp_path, format, [quoted, "x " * 60_000 + "y"])
    assert recognise(path).name == format
    assert typed(path) == [quoted, "x " * 60_000 + "y"]


@pytest.mark.parametrize(
    "content",
    [
        "# Notes\n\n#### Heading\n\n> a quotation\n",
        "## SpecStory\n\nIt saves chats.\n",
        "user:\n  name: dev\nassistant:\n  model: m\n",
        '{"name": "shop", "messages": {"hello": "hi"}}',
        '[{"sessionId": "a", "messageId": 0, "type": "user", "message": "hi"}]',
        '[{"mapping": {"a": "b"}}]',
        "[section]\nkey = 1\n",
        "",
    ],
)
def test_other_files_are_no_logs(tmp_path, content):
    assert claimed_by(save(tmp_path / "file", content)) == []


def places(value, above=()):
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, child in children:
        yield (*above, key)
        yield from places(child, (*above, key))


def with_value(content, place, odd):
    """A copy with one value replaced, and the JSON of the innermost message that held it."""
    changed = json.loads(json.dumps(content))
    holder, message = changed, ""
    for key in place:
        parent, holder = holder, holder[key]
        text = json.dumps(holder, ensure_ascii=False)
        message = text if any(turn[:10] in text for turn in TURNS) else message
    parent[place[-1]] = copy.deepcopy(odd)
    return changed, message


@pytest.mark.parametrize("format", JSON)
@settings(max_examples=80)
@given(data=st.data(), odd=st.sampled_from(ODD_VALUES))
@pytest.mark.slow
def test_a_field_of_the_wrong_type_costs_no_other_turn(tmp_path, format, data, odd):
    suffix, build = FORMATS[format]
    content = build(TURNS)
    changed, message = with_value(content, data.draw(st.sampled_from(list(places(content)))), odd)
    path = save(tmp_path / f"log{suffix}", changed)
    assert set(claimed_by(path)) <= {format}
    found = read_as(format, path)
    held = [turn for turn in TURNS if turn[:10] in message]
    assert all(turn in found for turn in TURNS if turn not in held)


@seeded
@given(data=st.data(), odd=st.sampled_from(ODD_VALUES))
@pytest.mark.slow
def test_a_wrong_type_in_opencodes_stores(tmp_path_factory, data, odd):
    content = opencode_export(TURNS)
    inside = [place for place in places(content) if place[0] == "messages" and len(place) > 3 and place[3] != "id"]
    place = data.draw(st.sampled_from(inside))
    changed, _ = with_value(content, place, odd)
    folder = tmp_path_factory.mktemp("opencode")
    others = {turn for n, turn in enumerate(TURNS) if 2 * n != place[1]}
    assert others <= set(typed(save_opencode_database(folder / "opencode.db", changed)))
    assert others <= set(typed(save_opencode_storage(folder, changed)))


@pytest.mark.parametrize("format", ["chatgpt", "claude-ai", "cursor-jsonl", "gemini-jsonl", "pi", "plain-json"])
def test_a_message_of_an_unknown_speaker_is_counted(tmp_path, format):
    path = sample(tmp_path, format)
    path.write_text(path.read_text().replace('"user"', '"user."', 1).replace('"human"', "5", 1))
    with open_log(path) as log:
        list(recognise(path).read(log))
        assert log.skipped == 1
    assert typed(path) == TURNS[1:]


@pytest.mark.parametrize("format", LINES)
@seeded
@given(data=st.data(), junk=st.sampled_from(JUNK))
def test_a_junk_line_costs_no_turn(tmp_path, format, data, junk):
    path = sample(tmp_path, format)
    lines = path.read_bytes().splitlines()
    lines.insert(data.draw(st.integers(0, len(lines))), junk)
    path.write_bytes(b"\n".join(lines) + b"\n")
    assert claimed_by(path) == [format]
    assert typed(path) == TURNS


@pytest.mark.parametrize("format", LINES + TEXT)
@seeded
@given(data=st.data(), junk=st.sampled_from(JUNK))
def test_a_damaged_line_costs_one_turn_at_most(tmp_path, format, data, junk):
    path = sample(tmp_path, format)
    lines = path.read_bytes().splitlines()
    at = data.draw(st.integers(0, len(lines) - 1))
    lines[at] = lines[at][: data.draw(st.integers(0, len(lines[at])))] + junk
    path.write_bytes(b"\n".join(lines) + b"\n")
    assert claimed_by(path) in ([format], ["specstory"])
    found = "\n".join(typed(path))
    assert sum(turn in found for turn in TURNS) >= 2


@pytest.mark.parametrize("format", FORMATS)
@seeded
@given(data=st.data())
def test_a_log_cut_anywhere(tmp_path, format, data):
    path = sample(tmp_path, format)
    whole = path.read_bytes()
    end = data.draw(st.integers(0, len(whole)))
    path.write_bytes(whole[:end])
    assert len(claimed_by(path)) <= 1
    found = read_as(format, path)
    if end > whole.index(TURNS[2].encode()) and format not in ("chatgpt", "claude-ai"):  # these lose the conversation
        assert found[:2] == TURNS[:2]


@pytest.mark.parametrize("format", [name for name in FORMATS if format_named(name).appends])
@seeded
@given(data=st.data())
def test_reading_in_pieces_equals_one_read(tmp_path, format, data):
    path = sample(tmp_path, format)
    whole, (expected,) = path.read_bytes(), read(path)
    cursor, pieces = None, []
    for end in [*sorted(data.draw(st.lists(st.integers(0, len(whole)), max_size=5))), len(whole)]:
        path.write_bytes(whole[:end])
        with open_log(path, cursor) as log:
            pieces += [piece for piece in format_named(format).read(log) if piece.events]
            cursor = log.cursor()
    assert [event for piece in pieces for event in piece.events] == expected.events
    assert {(piece.id, piece.cwd) for piece in pieces} == {(expected.id, expected.cwd)}


@pytest.mark.parametrize("format", [name for name in TEXT if name != "cursor-export"])
def test_spaces_at_the_ends_of_lines_hide_no_command(tmp_path, format):
    path = sample(tmp_path, format)
    path.write_text("\n".join(line and f"{line} " for line in path.read_text().split("\n")))
    assert [event.text for event in events(path) if event.tool is Tool.SHELL] == [COMMAND] * 3
