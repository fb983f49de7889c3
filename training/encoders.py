"""Train an encoder without each fold, and one on everything."""

from pathlib import Path

from transformers import AutoTokenizer

from training.export import export
from training.fit import fit, targets_for
from training.meanings import meanings
from training.network import BASE, tokenise
from training.sample import FOLDS, Sample


def train_encoders(samples: list[Sample], kept: Path, seed: int) -> list[Path]:
    """The folder of each, by the fold that it has not seen. One that is already in `kept` is not trained again."""
    folders = [kept / f"seed-{seed}-encoder-{fold + 1}" for fold in range(FOLDS + 1)]  # no project is in the last fold
    if missing := [fold for fold, folder in enumerate(folders) if not (folder / "tokenizer.json").exists()]:
        tokens = tokenise(samples)
        targets = targets_for(samples, meanings([piece for sample in samples for piece in sample.pieces]))
        for fold in missing:
            weights = fit(samples, tokens, targets, fold, seed + fold).state_dict()
            folders[fold].mkdir(parents=True, exist_ok=True)
            export({name: value.cpu().numpy() for name, value in weights.items()}, folders[fold] / "encoder.onnx")
            _write_tokenizer(folders[fold] / "tokenizer.json")
    return folders


def _write_tokenizer(path: Path) -> None:
    tokenizer = AutoTokenizer.from_pretrained(BASE).backend_tokenizer
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.save(str(path), pretty=False)
