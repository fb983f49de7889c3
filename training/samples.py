"""Turn labelled sessions into samples, and deal their projects into folds."""

import re
from collections import Counter
from pathlib import Path

import numpy as np

from sayonce.model.events import Turn
from sayonce.model.signals import TURN_KINDS
from sayonce.reading.offline.encoder.inputs import encoder_input
from training.labelled import MADE_UP, Label, LabelledSession
from training.meanings import meanings
from training.sample import FOLDS, Sample

_MOST_TURNS = 600  # all that one owner typed counts for no more than this many turns
_MADE_UP_WEIGHT = 0.5
_RELATED = 0.25  # the cosine from which a sentence may be the rule


def project_owners(sessions: list[LabelledSession], sources: Path) -> dict[str, str]:
    """The same people typed in all the projects of one owner."""
    repositories = re.findall(r"^\| ([\w.-]+)/([\w.-]+) \|", sources.read_text(encoding="utf-8"), re.MULTILINE)
    listed = {name.lower(): owner for owner, name in repositories}
    return {each.project: listed.get(each.project, each.project) for each in sessions if each.project != MADE_UP}


def _turns_by_owner(sessions: list[LabelledSession], owners: dict[str, str]) -> Counter[str]:
    return Counter(owners[each.project] for each in sessions if each.project in owners for _ in each.labels)


def assign_folds(sessions: list[LabelledSession], owners: dict[str, str]) -> dict[str, int]:
    """A fold for each project. Projects of one owner share a fold."""
    turns = _turns_by_owner(sessions, owners)
    sizes, fold_of = [0] * FOLDS, {}
    for owner, count in sorted(turns.items(), key=lambda item: (-item[1], item[0])):
        fold_of[owner] = sizes.index(min(sizes))
        sizes[fold_of[owner]] += count
    return {project: fold_of[owner] for project, owner in owners.items() if owner in fold_of} | {MADE_UP: -1}


def project_weights(sessions: list[LabelledSession], owners: dict[str, str]) -> dict[str, float]:
    """What each turn of a project counts for."""
    turns = _turns_by_owner(sessions, owners)
    return {project: min(1, _MOST_TURNS / turns[owner]) for project, owner in owners.items()} | {
        MADE_UP: _MADE_UP_WEIGHT
    }


def labelled_samples(sessions: list[LabelledSession], folds: dict[str, int], weights: dict[str, float]) -> list[Sample]:
    """One sample for every turn, in order; a turn with no label gives one with no targets."""
    return [
        _sample(turn, label, folds[labelled.project], weights[labelled.project])
        for labelled in sessions
        for turn, label in zip(labelled.session.turns, labelled.labels, strict=True)
    ]


def _sample(turn: Turn, label: Label | None, fold: int, weight: float) -> Sample:
    shown = encoder_input(turn)
    sample = Sample(shown.context, list(shown.pieces), fold, weight)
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


def locate_rules(samples: list[Sample]) -> None:
    """The corpus labels whole turns: mark the sentence that is nearest to each rule's wording."""
    for sample in samples:
        if sample.turn and not sample.piece_grades and not sample.rules:
            sample.piece_grades = [0] * len(sample.pieces)
    unplaced = [sample for sample in samples if sample.turn and not sample.piece_grades]
    texts = sorted({text for sample in unplaced for text in (*sample.pieces, *(text for _, text in sample.rules))})
    vector_of = dict(zip(texts, meanings(texts).astype(np.float32) / 127, strict=True))
    for sample in unplaced:
        pieces = np.array([vector_of[piece] for piece in sample.pieces])
        nearness = np.array([pieces @ vector_of[wording] for _, wording in sample.rules])
        best = nearness.max(1, keepdims=True)
        grades = np.where((nearness < np.minimum(best - 0.2, _RELATED)).all(0), 0, -1)
        for (grade, _), row in zip(sample.rules, nearness, strict=True):
            if row.max() > _RELATED:
                grades[row.argmax()] = max(grade, grades[row.argmax()])
        sample.piece_grades = grades.tolist()
