"""The cue table of references/cues.md.

Run `python -m sayonce.reading.offline.cues.table references/cues.md` to refresh it.
"""

import sys
from pathlib import Path

from sayonce.model.signals import TURN_KINDS
from sayonce.reading.offline.cues.cue import Cue
from sayonce.reading.offline.cues.loader import LANGUAGES, cues_of, vocabulary

MARKER = "<!-- The rest of this page is generated from the cue files. -->"


def refreshed(page: str) -> str:
    """The page with all that follows its marker written anew."""
    lines = [page.partition(MARKER)[0] + MARKER, "", "## Circumstances", "", "| Name | Holds when |", "|---|---|"]
    lines += [f"| `{name}` | {wording} |" for name, wording in vocabulary().circumstances.items()]
    for kind in TURN_KINDS:
        lines += ["", f"## {kind.replace('_', ' ').capitalize()}", ""]
        lines += ["| Cue | Finds | Confidence | Intensity | Example |", "|---|---|--:|--:|---|"]
        lines += [_row(cue) for language in LANGUAGES for cue in cues_of(language) if cue.kind is kind]
    return "\n".join(lines) + "\n"


def _row(cue: Cue) -> str:
    return f"| `{cue.id}` | {cue.about} | {cue.confidence:.2f} | {cue.intensity:.2f} | {cue.examples[0]} |"


if __name__ == "__main__":
    path = Path(sys.argv[1])
    path.write_text(refreshed(path.read_text(encoding="utf-8")), encoding="utf-8")
