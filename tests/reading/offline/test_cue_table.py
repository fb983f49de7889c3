from pathlib import Path

from sayonce.reading.offline.cues.table import refreshed

PAGE = Path(__file__).resolve().parents[3] / "references" / "cues.md"


def test_the_cue_table_is_fresh():
    page = PAGE.read_text(encoding="utf-8")
    assert page == refreshed(page), "run: python -m sayonce.reading.offline.cues.table references/cues.md"
