"""Rebuild the model in analyzer/sayonce/classify/weights, and print how it does on unseen projects."""

import argparse
import json
import tarfile
import tempfile
from collections.abc import Mapping
from pathlib import Path

from transformers import AutoTokenizer

from sayonce.classify.calibration import CALIBRATION_FILE
from sayonce.classify.encoder import WEIGHTS
from training import decision_weights, distil, measure
from training.calibrate import calibration_document, fit_calibration, held_out
from training.export import export
from training.labelled import LabelledSession, load_all
from training.network import Outputs
from training.sample import FOLDS, Sample
from training.samples import assign_folds, labelled_samples


def train_encoder(samples: list[Sample], seed: int) -> Outputs:
    """Write the encoder, and return what its cross-validated twins said of the turns that they had not seen."""
    material = distil.prepare(samples, seed)
    opinions, exams = [], []
    for fold in range(FOLDS):
        print(f"Fold {fold + 1} of {FOLDS}", flush=True)
        teachers = [distil.teach(recipe, material, fold, seed + fold) for recipe in distil.TEACHERS]
        opinions.append(distil.consensus(teachers))
        student = distil.study(distil.STUDENT, material, opinions[-1], fold, seed + fold)
        exams.append(distil.examine(student, distil.STUDENT, material))
    student = distil.study(distil.STUDENT, material, distil.consensus(opinions), None, seed + FOLDS)
    export({name: value.cpu().numpy() for name, value in student.state_dict().items()}, WEIGHTS / "encoder.onnx")
    return distil.unseen(exams, material)


def write_tokenizer(base: str) -> None:
    tokenizer = AutoTokenizer.from_pretrained(base).backend_tokenizer
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.save(str(WEIGHTS / "tokenizer.json"), pretty=False)


def calibrate_and_measure(sessions: list[LabelledSession], folds: dict[str, int], outputs: Outputs) -> None:
    unseen = held_out(sessions, folds, outputs)
    CALIBRATION_FILE.write_text(json.dumps(calibration_document(fit_calibration(unseen))) + "\n")
    judged = measure.judge(unseen)
    _show("Signals", measure.signal_figures(judged))
    _show("Rules, by default", measure.rule_figures(judged, "medium"))
    _show("Rules, at high sensitivity", measure.rule_figures(judged, "high"))
    decision_weights.fit_and_measure(judged)


def _show(title: str, figures: Mapping[str, float]) -> None:
    print(f"{title}: {', '.join(f'{name} {round(value, 3)}' for name, value in figures.items())}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder that holds corpus.tar.xz and SOURCES.md")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    if not (archive := arguments.corpus / "corpus.tar.xz").is_file():
        parser.error(f"{archive} does not exist")
    with tempfile.TemporaryDirectory() as scratch, tarfile.open(archive) as tar:
        tar.extractall(scratch, (member for member in tar if "check" not in Path(member.name).parts[:1]), filter="data")
        sessions = load_all(Path(scratch))
    folds = assign_folds(sessions, arguments.corpus / "SOURCES.md")
    outputs = train_encoder(labelled_samples(sessions, folds), arguments.seed)
    write_tokenizer(distil.STUDENT.base)
    calibrate_and_measure(sessions, folds, outputs)


if __name__ == "__main__":
    main()
