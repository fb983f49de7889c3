"""`decisions --export` writes into the person's repository, so it takes the care that a memory file gets."""

from dataclasses import replace

from child_process import child
from memory_desk import files_in
from sayonce.findings.decisions.export import export_records
from sayonce.model.decisions import Decision

DECISION = Decision("a1", "Postgres or MySQL?", "Postgres", ("MySQL",), "", "high", (), "typed", ())
ON_A_FULL_DISK = f"""
import resource, sys
from pathlib import Path
from sayonce.model.decisions import Decision
from sayonce.findings.decisions.export import export_records
resource.setrlimit(resource.RLIMIT_FSIZE, (40, 40))
export_records([{DECISION!r}], Path(sys.argv[1]))
"""


def test_a_full_disk_leaves_no_part_of_a_record(tmp_path):
    assert "UserError" in child(ON_A_FULL_DISK, tmp_path).stderr and files_in(tmp_path) == {}
    export_records([replace(DECISION, superseded_by="b2")], tmp_path)
    before = files_in(tmp_path)
    assert "UserError" in child(ON_A_FULL_DISK, tmp_path).stderr and files_in(tmp_path) == before


def test_a_record_that_is_brought_up_to_date_keeps_its_mode(tmp_path):
    [record] = export_records([DECISION], tmp_path).written
    record.write_bytes(record.read_bytes().replace(b"\n", b"\r\n"))
    record.chmod(0o600)
    assert export_records([DECISION], tmp_path).unchanged == [record]
    assert export_records([replace(DECISION, superseded_by="b2")], tmp_path).written == [record]
    assert record.stat().st_mode & 0o777 == 0o600
