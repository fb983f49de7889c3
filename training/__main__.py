"""Rebuild the model in analyzer/sayonce/reading/offline/encoder/weights, and print how it does on unseen projects."""

import argparse
import json
import shutil
import tarfile
import tempfile
from pathlib import Path

import numpy as np

from sayonce.reading.offline.encoder.calibration import CALIBRATION_FILE
from sayonce.reading.offline.encoder.network import WEIGHTS, Encoder
from sayonce.reading.offline.encoder.ngrams import NGRAMS_FILE
from sayonce.reading.offline.plain import needs_encoder
from training import decision_weights, measure
from training.calibrate import HeldOut, fit_layers, held_out, layers_document
from training.encoders import train_encoders
from training.labelled import LabelledSession, load_corpus, made_up
from training.ngrams import fit_ngrams
from training.sample import FOLDS
from training.samples import assign_folds, labelled_samples, locate_rules, project_owners, project_weights


def rebuild(sessions: list[LabelledSession], owners: dict[str, str], kept: Path, seed: int) -> list[HeldOut]:
    """Write the weights, and return each real session as read by models that had not seen its project."""
    folds, weights = assign_folds(sessions, owners), project_weights(sessions, owners)
    samples = labelled_samples(sessions, folds, weights)
    locate_rules(samples)
    *partial, whole = train_encoders(samples, kept, seed)
    unseen: list[HeldOut] = []
    for fold, folder in enumerate(partial):
        encoder, ngrams = Encoder(folder), fit_ngrams(samples, fold)
        chosen = (each for each in sessions if folds[each.project] == fold)
        unseen += [held_out(each, fold, weights[each.project], encoder, ngrams) for each in chosen]
    layers, ngrams = fit_layers(unseen), fit_ngrams(samples, FOLDS)
    CALIBRATION_FILE.write_text(json.dumps(layers_document(layers)) + "\n")
    np.savez_compressed(NGRAMS_FILE, turn=ngrams.turn, rule=ngrams.rule)
    shutil.copytree(whole, WEIGHTS, dirs_exist_ok=True)
    return unseen


def show_figures(unseen: list[HeldOut]) -> None:
    layers = measure.layers_by_fold(unseen)
    judged = measure.judge(unseen, layers, needs_encoder)
    measure.show("Signals", measure.signal_figures(judged))
    measure.show("Signals that are right", measure.level_figures(judged))
    measure.show("Rules, at low sensitivity", measure.rule_figures(judged, "low"))
    measure.show("Rules, by default", measure.rule_figures(judged, "medium"))
    measure.show("Rules, at high sensitivity", measure.rule_figures(judged, "high"))
    decision_weights.fit_and_measure(judged)
    measure.show("The encoder reads all but the plain turns", measure.cost_figures(judged))
    measure.show("The encoder reads every turn", measure.cost_figures(measure.judge(unseen, layers, lambda _: True)))
    measure.show("The encoder reads no turn", measure.cost_figures(measure.judge(unseen, layers, lambda _: False)))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder that holds corpus*.tar.xz and SOURCES.md")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="keep the encoders in this folder, and use those already there")
    arguments = parser.parse_args()
    if not (archives := sorted(arguments.corpus.glob("corpus*.tar.xz"))):
        parser.error(f"{arguments.corpus} holds no corpus*.tar.xz")
    with tempfile.TemporaryDirectory() as scratch:
        for archive in archives:
            with tarfile.open(archive) as tar:
                tar.extractall(scratch, (each for each in tar if "unseen" not in Path(each.name).parts), filter="data")
        sessions = [*load_corpus(Path(scratch)), *made_up()]
        owners = project_owners(sessions, arguments.corpus / "SOURCES.md")
        show_figures(rebuild(sessions, owners, arguments.keep or Path(scratch), arguments.seed))


if __name__ == "__main__":
    main()
