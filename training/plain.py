"""Fit the layer for turns that the encoder does not read, and print what leaving it out costs. This needs no torch."""

import argparse
import json
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import average_precision_score

from sayonce.reading.offline.encoder.calibration import PLAIN_FILE, calibration
from sayonce.reading.offline.encoder.network import encoder
from sayonce.reading.offline.encoder.ngrams import ngram_model
from sayonce.reading.offline.features import Scored
from sayonce.reading.offline.plain import needs_encoder, settled, sketches
from sayonce.reading.offline.reader import embed, encoded
from training import measure
from training.calibrate import HeldOut, calibration_document, fit_calibration, held_out
from training.labelled import FIRST_PARTS, LATER_PARTS, LabelledSession, load_parts, made_up
from training.ngrams import fit_ngrams
from training.sample import FOLDS
from training.samples import assign_folds, labelled_samples, locate_rules, project_owners

_CHOICES: dict[str, Callable[[Scored], bool]] = {
    "every turn": lambda _: True,
    "all but the plain turns": needs_encoder,
    "no turn": lambda _: False,
}


def fit_plain(sessions: list[LabelledSession], owners: dict[str, str]) -> None:
    """On what n-gram models say of projects that they have not seen."""
    folds = assign_folds(sessions, owners)
    samples = labelled_samples(sessions, folds, owners)
    locate_rules(samples, _meanings)
    unseen: list[HeldOut] = []
    for fold in range(FOLDS):
        ngrams = fit_ngrams(samples, fold)
        unseen += [held_out(each, fold, None, ngrams) for each in sessions if folds[each.project] == fold]
    PLAIN_FILE.write_text(json.dumps(calibration_document(fit_calibration(unseen))) + "\n")


def show_cost(sessions: Sequence[LabelledSession]) -> None:
    plain = [settled(sketches(each.session, ngram_model()), calibration(PLAIN_FILE)) for each in sessions]
    known: dict[str, str] = {}
    for name, is_chosen in _CHOICES.items():
        read = []
        for labelled, turns in zip(sessions, plain, strict=True):
            scored, packed = encoded(turns, is_chosen, known, encoder().encode)
            known |= packed
            read.append(HeldOut(labelled, 0, scored, [], []))
        measure.show(f"The encoder reads {name}", figures(read))


def figures(read: Sequence[HeldOut]) -> dict[str, float]:
    judged = [(each, measure.classify(each, calibration())) for each in read]
    signals = measure.signal_figures(judged)
    return {
        "share of turns": float(np.mean([turn.plain is None for each in read for turn in each.scored])),
        "family F1": signals["family F1"],
        "kind F1": signals["kind F1"],
        "rules' average precision": _average_precision(judged),
    }


def _average_precision(judged: measure.Judged) -> float:
    """Of the turns that state a rule, ranked by their likeliest statement."""
    labels = measure.labels_by_turn(judged)
    standings = dict.fromkeys(labels, 0.0)
    for statement in (statement for _, classified in judged for statement in classified.statements):
        if (turn := statement.evidence.turn) in labels:
            standings[turn] = max(standings[turn], statement.standing)
    return float(average_precision_score([bool(label.rules) for label in labels.values()], list(standings.values())))


def _meanings(texts: list[str]) -> NDArray[np.int8]:
    return np.array([np.frombuffer(embed(text), np.int8) for text in texts])


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.plain", description=__doc__)
    parser.add_argument("corpus", type=Path, help="the unpacked corpus")
    parser.add_argument("sources", type=Path, help="its SOURCES.md")
    arguments = parser.parse_args()
    sessions = load_parts(arguments.corpus, FIRST_PARTS)
    fit_plain([*sessions, *made_up()], project_owners(sessions, arguments.sources))
    show_cost(load_parts(arguments.corpus, LATER_PARTS))


if __name__ == "__main__":
    main()
