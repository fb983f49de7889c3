"""Rebuild the model in analyzer/sayonce/reading/offline/encoder/weights, and print how it does on unseen projects."""

import argparse
import json
import shutil
import tarfile
import tempfile
from pathlib import Path

import numpy as np
from transformers import AutoTokenizer

from sayonce.reading.offline.encoder.calibration import CALIBRATION_FILE
from sayonce.reading.offline.encoder.network import WEIGHTS, Encoder
from sayonce.reading.offline.encoder.ngrams import NGRAMS_FILE
from training import decision_weights, measure
from training.calibrate import HeldOut, calibration_document, fit_calibration, held_out
from training.export import export
from training.fit import fit, targets_for
from training.labelled import FIRST_PARTS, LATER_PARTS, LabelledSession, load_parts, made_up
from training.meanings import meanings
from training.network import BASE, tokenise
from training.ngrams import fit_ngrams
from training.sample import FOLDS
from training.samples import assign_folds, labelled_samples, locate_rules, project_owners


def rebuild(sessions: list[LabelledSession], owners: dict[str, str], scratch: Path, seed: int) -> list[HeldOut]:
    """Write the weights, and return each real session as read by models that had not seen its project."""
    folds = assign_folds(sessions, owners)
    samples = labelled_samples(sessions, folds, owners)
    locate_rules(samples, meanings)
    tokens = tokenise(samples)
    targets = targets_for(samples, meanings([piece for sample in samples for piece in sample.pieces]))
    _write_tokenizer(scratch / "tokenizer.json")
    unseen: list[HeldOut] = []
    for fold in range(FOLDS + 1):  # no project is in the last, so its models see them all and are the ones shipped
        print(f"Training model {fold + 1} of {FOLDS + 1}", flush=True)
        chosen = [index for index, sample in enumerate(samples) if sample.turn and sample.fold != fold]
        network = fit(tokens, targets, chosen, seed + fold)
        export({name: value.cpu().numpy() for name, value in network.state_dict().items()}, scratch / "encoder.onnx")
        encoder, ngrams = Encoder(scratch), fit_ngrams(samples, fold)
        unseen += [held_out(each, fold, encoder, ngrams) for each in sessions if folds[each.project] == fold]
    CALIBRATION_FILE.write_text(json.dumps(calibration_document(fit_calibration(unseen))) + "\n")
    np.savez_compressed(NGRAMS_FILE, turn=ngrams.turn, rule=ngrams.rule)
    for name in ("encoder.onnx", "tokenizer.json"):
        shutil.copyfile(scratch / name, WEIGHTS / name)
    return unseen


def _write_tokenizer(path: Path) -> None:
    tokenizer = AutoTokenizer.from_pretrained(BASE).backend_tokenizer
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.save(str(path), pretty=False)


def show_figures(unseen: list[HeldOut]) -> None:
    judged = measure.judge(unseen)
    measure.show("Signals", measure.signal_figures(judged))
    measure.show("Signals that are right", measure.level_figures(judged))
    measure.show("Rules, at low sensitivity", measure.rule_figures(judged, "low"))
    measure.show("Rules, by default", measure.rule_figures(judged, "medium"))
    measure.show("Rules, at high sensitivity", measure.rule_figures(judged, "high"))
    decision_weights.fit_and_measure(judged)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder that holds corpus*.tar.xz and SOURCES.md")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if not (archives := sorted(arguments.corpus.glob("corpus*.tar.xz"))):
        parser.error(f"{arguments.corpus} holds no corpus*.tar.xz")
    with tempfile.TemporaryDirectory() as scratch:
        for archive in archives:
            with tarfile.open(archive) as tar:
                tar.extractall(scratch, (each for each in tar if "unseen" not in Path(each.name).parts), filter="data")
        sessions = [*load_parts(Path(scratch), FIRST_PARTS + LATER_PARTS), *made_up()]
        owners = project_owners(sessions, arguments.corpus / "SOURCES.md")
        show_figures(rebuild(sessions, owners, Path(scratch), arguments.seed))


if __name__ == "__main__":
    main()
