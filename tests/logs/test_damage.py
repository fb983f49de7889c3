"""Files as they really are."""

import codecs
import gzip
import json
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from native_logs import SAMPLES, Store, assistant, claude, encoded, result, write
from sayonce.logs import logfile, unpacking
from sayonce.logs.exports import conversations
from sayonce.logs.logfile import open_log
from sayonce.logs.values import parse_time
from sayonce.system.errors import UserError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

TYPED = ["add a café menu 🍰", "use bun, not npm", "thanks"]
CLEAN = encoded(claude(TYPED[0], assistant("Added."), TYPED[1], assistant("Switched."), TYPED[2]))
JUNK = st.sampled_from([None, True, 7, -1.5, 10**30, "", "x", "\ud83d", [], [None], [[]], {}, {"type": []}])


def fresh(content):
    """Texts, skipped lines and warnings of a log read into a new store."""
    with tempfile.TemporaryDirectory() as folder:
        store = Store(Path(folder)).read(write(Path(folder, "log.jsonl"), content))
        found = store.texts, store.skipped, store.warnings
        store.db.close()
        return found


@pytest.mark.parametrize(
    "saved",
    [
        pytest.param(codecs.BOM_UTF8 + CLEAN, id="byte-order mark"),
        pytest.param(CLEAN.replace(b"\n", b"\n" + codecs.BOM_UTF8), id="files joined with their marks"),
        pytest.param(CLEAN.replace(b"\n", b"\r\n"), id="CRLF"),
        pytest.param(CLEAN.replace(b"\n", b"\r"), id="CR"),
        pytest.param(CLEAN.replace(b"\n", b"\n\n  \n"), id="blank lines"),
        pytest.param(CLEAN.rstrip(), id="no last newline"),
        pytest.param(CLEAN.decode().replace("\n", "\r\n").encode("utf-16"), id="UTF-16"),
        pytest.param(codecs.BOM_UTF16_BE + CLEAN.decode().encode("utf-16-be"), id="UTF-16, big-endian"),
        pytest.param(CLEAN.replace(b"Added", b"\xff\xc3"), id="invalid bytes"),
        pytest.param(CLEAN.replace(b"Added", b"\\ud83d"), id="half an emoji"),
        pytest.param(CLEAN.replace(b"false", b"NaN"), id="NaN"),
        pytest.param(b'{"type":"new-kind"}\n' + CLEAN, id="unknown record"),
        pytest.param(gzip.compress(CLEAN), id="gzip"),
        pytest.param(zstd.compress(CLEAN[:300]) + zstd.compress(CLEAN[300:]), id="zstd in two frames"),
    ],
)
def test_a_file_saved_another_way_reads_the_same(saved):
    assert fresh(saved) == (TYPED, 0, [])


@pytest.mark.parametrize(
    "line",
    [
        b"null\n",
        b"[1]\n",
        b"# a note\n",
        b'{"type":"user","mess\n',
        b"\0" * 50 + b"\n",
        b"\0" * 50,
        b"[" * 5000 + b"\n",
    ],
    ids=["null", "array", "text", "cut", "NULs", "NULs before a record", "deep"],
)
@pytest.mark.parametrize("place", [0, 2])
def test_a_damaged_line_is_counted_and_costs_no_other(line, place):
    lines = CLEAN.splitlines(keepends=True)
    assert fresh(b"".join([*lines[:place], line, *lines[place:]])) == (TYPED, 1, [])


def test_half_an_emoji_in_a_turn_is_replaced():
    assert fresh(CLEAN.replace(b"thanks", b"thanks \\ud83d"))[0][-1] == "thanks \ufffd"


def test_a_cut_last_line_is_counted_only_while_it_is_cut(read):
    store = read(CLEAN[:-9])
    assert (store.texts, store.skipped) == (TYPED[:2], 1)
    assert (read(CLEAN).texts, store.skipped) == (TYPED, 0)


def test_a_20_mb_line_is_read_even_at_the_start():
    assert fresh(encoded(claude(result("x" * 20_000_000), "hello"))) == (["hello"], 0, [])


def test_a_line_past_the_limit_is_skipped(read, monkeypatch):
    monkeypatch.setattr(logfile, "MAX_LINE_BYTES", 1000)
    store = read(claude("first", "x" * 5000, "third"))
    assert ([(turn.line, turn.text) for turn in store.turns], store.skipped) == ([(1, "first"), (3, "third")], 1)


@pytest.mark.parametrize("first", [encoded(claude("x" * 200_000)), b"x" * 200_000 + b"\n", b"\0" * 200_000 + b"\n"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_first_line_past_the_limit_costs_no_other(monkeypatch, first, pack):
    monkeypatch.setattr(logfile, "MAX_LINE_BYTES", 100_000)
    assert fresh(pack(first + CLEAN)) == (TYPED, 1, [])


def test_a_stray_byte_in_a_turn_is_replaced():
    assert fresh(CLEAN.replace("é".encode(), b"\xe9")) == (["add a caf\ufffd menu 🍰", *TYPED[1:]], 0, [])


def test_a_cut_compressed_log_gives_what_it_has():
    assert fresh(gzip.compress(CLEAN, compresslevel=0)[:-30]) == (TYPED[:2], 1, [])


@pytest.mark.parametrize("name", ["export.zip", "log.jsonl.gz"])
def test_an_archive_that_unpacks_too_far_is_refused(store, tmp_path, monkeypatch, name):
    monkeypatch.setattr(unpacking, "UNPACK_ALLOWANCE_BYTES", 100_000)
    content = CLEAN + b" " * 5_000_000
    path = write(tmp_path / name, gzip.compress(content))
    if name.endswith(".zip"):
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("conversations.json", content)
    with pytest.raises(UserError, match="unpacks to more than"):
        store.read(path)
    assert store.sessions == []


@pytest.mark.slow
def test_the_parts_of_an_export_are_read_in_order(tmp_path):
    with zipfile.ZipFile(tmp_path / "export.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("user.json", "[0]")
        archive.writestr("data/conversations-001.json", '[{"n": 3}]')
        archive.writestr("data/conversations-000.json", json.dumps([{"n": n, "pad": "é" * 400_000} for n in (1, 2)]))
    with open_log(tmp_path / "export.zip") as log:
        assert [item["n"] for item in log.items()] == [1, 2, 3]


@pytest.mark.parametrize("damaged", [0, 1, 2])
def test_a_damaged_item_costs_no_other(tmp_path, damaged):
    items = [json.dumps({"id": n, "name": "a", "parts": [{"id": 9, "text": "b"}]}) for n in range(3)]
    items[damaged] = items[damaged].replace('"parts":', '"parts" oops')
    with open_log(write(tmp_path / "export.json", f"[{', '.join(items)}]".encode())) as log:
        found = [item["id"] for item in conversations(log, "parts", list)]
        assert (found, log.skipped) == ([n for n in range(3) if n != damaged], 1)


@pytest.mark.parametrize("odd", ['"\\ude00"', "NaN", "1" + "0" * 30, '"a\tb"'])
def test_an_odd_value_in_an_export_is_no_damage(tmp_path, odd):
    content = f'[{{"id": 0}}, {{}}, {{"id": 1, "odd": {odd}}}, {{"id": 2}}]'
    with open_log(write(tmp_path / "export.json", content.encode())) as log:
        assert ([item["id"] for item in log.items() if item], log.skipped) == ([0, 1, 2], 0)


def test_a_cut_document_gives_its_start(tmp_path):
    with open_log(write(tmp_path / "log.json", b'{"items": [{"a": 1}, {"b": "cu')) as log:
        assert (log.document()["items"][0], log.skipped) == ({"a": 1}, 1)


@pytest.mark.parametrize("value", ["1970-01-12T13:46:40Z", "1970-01-12 14:46:40+01:00", "1970-01-12T13:46:40", 1e6])
def test_times(value):
    assert parse_time(value) == 1e6


@pytest.mark.parametrize("value", [None, True, "soon", "", -1, float("nan"), 10**40, [], "0001-01-01T00:00:00+09:00"])
def test_what_is_no_time(value):
    assert parse_time(value) is None


def assert_one_line_lost_at_most(sample, lines):
    clean, _, _ = fresh(SAMPLES[sample])
    texts, _, warnings = fresh(b"".join(lines))
    assert not warnings
    assert len(set(clean) - set(texts)) <= 1


@given(st.sampled_from(sorted(SAMPLES)), st.data())
@pytest.mark.slow
def test_damaged_bytes_cost_no_other_turn(sample, data):
    lines = encoded(SAMPLES[sample]).splitlines(keepends=True)
    index = data.draw(st.integers(0, len(lines) - 1))
    start = data.draw(st.integers(0, len(lines[index]) - 1))
    end = data.draw(st.integers(start, len(lines[index]) - 1))
    lines[index] = lines[index][:start] + data.draw(st.binary(max_size=8)) + lines[index][end:]
    assert_one_line_lost_at_most(sample, lines)


@given(st.sampled_from(sorted(SAMPLES)), st.data())
@pytest.mark.slow
def test_a_field_of_the_wrong_type_costs_no_other_turn(sample, data):
    records = json.loads(json.dumps(SAMPLES[sample]))
    holder = data.draw(st.sampled_from(records))
    while True:
        key = data.draw(st.sampled_from(sorted(holder) if isinstance(holder, dict) else range(len(holder))))
        if not (isinstance(holder[key], dict | list) and holder[key] and data.draw(st.integers(0, 3))):
            break
        holder = holder[key]
    holder[key] = data.draw(JUNK)
    assert_one_line_lost_at_most(sample, [json.dumps(record).encode() + b"\n" for record in records])


@pytest.mark.parametrize("spelling", ["USER", " user ", "user.", "ｕｓｅｒ"])
def test_a_type_spelled_another_way(spelling):
    assert fresh(CLEAN.replace(b'"type":"user"', f'"type":"{spelling}"'.encode())) == (TYPED, 0, [])
