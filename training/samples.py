"""Turn labelled sessions into samples, and deal their projects into folds."""

import re
from collections import Counter
from pathlib import Path

from sayonce.model.events import Turn
from sayonce.model.signals import TURN_KINDS
from sayonce.reading.offline.encoder.inputs import encoder_input
from training.labelled import MADE_UP, Label, LabelledSession
from training.sample import FOLDS, Sample


def assign_folds(sessions: list[LabelledSession], sources: Path) -> dict[str, int]:
    """A fold for each project. Projects of one owner share a fold, since the same people typed in them."""
    repositories = re.findall(r"^\| ([\w.-]+)/([\w.-]+) \|", sources.read_text(encoding="utf-8"), re.MULTILINE)
    owners = {name.lower(): owner for owner, name in repositories}
    turns: Counter[str] = Counter()
    for labelled in sessions:
        if labelled.project != MADE_UP:
            turns[owners.setdefault(labelled.project, labelled.project)] += len(labelled.labels)
    sizes, fold_of = [0] * FOLDS, {}
    for owner, count in sorted(turns.items(), key=lambda item: (-item[1], item[0])):
        fold_of[owner] = sizes.index(min(sizes))
        sizes[fold_of[owner]] += count
    return {project: fold_of[owner] for project, owner in owners.items() if owner in fold_of} | {MADE_UP: -1}


def labelled_samples(sessions: list[LabelledSession], folds: dict[str, int]) -> list[Sample]:
    """One sample for every turn, in order; a turn with no label gives one with no targets."""
    return [
        _sample(turn, label, folds[labelled.project])
        for labelled in sessions
        for turn, label in zip(labelled.session.turns, labelled.labels, strict=True)
    ]


def _sample(turn: Turn, label: Label | None, fold: int) -> Sample:
    shown = encoder_input(turn)
    sample = Sample(shown.context, list(shown.pieces), fold)
    if label is None:
        return sample
    sample.turn = [float(kind in label.kinds) for kind in TURN_KINDS] + [float(label.decision)]
    sample.grade = max((rule.grade for rule in label.rules), default=0)
    sample.rules = [(rule.grade, rule.text) for rule in label.rules]
    if shown.spans and all(rule.span for rule in label.rules):
        marked = [(rule.grade, rule.span) for rule in label.rules if rule.span]
        sample.piece_grades = [
            max((grade for grade, (first, last) in marked if first < end and start < last), default=0)
            for start, end in shown.spans
        ]
    return sample
