"""Train large teachers on the labels, and a small student on the labels and the teachers' opinions."""

import random
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from sayonce.classify.inputs import CONTEXT_TOKENS
from training.fit import Recipe, fit, locate_rules, meanings, targets_for
from training.network import DEVICE, Network, Outputs, predict, tokenise
from training.remix import remixes
from training.sample import Sample

TEACHERS = (
    Recipe("answerdotai/ModernBERT-base", epochs=3, rate=8e-5, context_tokens=64, batch=64),
    Recipe("sentence-transformers/all-mpnet-base-v2", epochs=4, rate=7e-5, context_tokens=64, batch=64),
)
STUDENT = Recipe(
    "sentence-transformers/all-MiniLM-L6-v2",
    epochs=6,
    rate=2e-4,
    context_tokens=CONTEXT_TOKENS,
    batch=128,
    vector_weight=2.0,
)


@dataclass(frozen=True)
class Material:
    samples: list[Sample]  # one for each turn, then the remixes
    turns: int
    vectors: NDArray[np.int8]  # for each piece, the meaning that the student should keep


def prepare(samples: list[Sample], seed: int) -> Material:
    locate_rules(samples, STUDENT.base)
    everything = samples + list(remixes(samples, random.Random(seed)))
    texts = sorted({piece for sample in everything for piece in sample.pieces})
    row_of = {text: row for row, text in enumerate(texts)}
    rows = [row_of[piece] for sample in everything for piece in sample.pieces]
    return Material(everything, len(samples), meanings(STUDENT.base, texts)[rows])


def teach(recipe: Recipe, material: Material, held_out: int, seed: int) -> Outputs:
    """The opinion on every sample of a teacher that has not seen the fold `held_out`."""
    samples = material.samples
    tokens = tokenise(recipe.base, samples, recipe.context_tokens)
    chosen = [index for index, sample in enumerate(samples) if sample.turn and sample.fold != held_out]
    return predict(fit(recipe, tokens, targets_for(samples, recipe), chosen, seed), tokens)


def consensus(opinions: Sequence[Outputs]) -> Outputs:
    turns, pieces = (np.mean([getattr(each, part) for each in opinions], 0) for part in ("turns", "pieces"))
    return Outputs(turns, pieces, opinions[0].vectors)


def study(recipe: Recipe, material: Material, teachers: Outputs, held_out: int | None, seed: int) -> Network:
    samples = material.samples
    tokens = tokenise(recipe.base, samples, recipe.context_tokens)
    chosen = [index for index, sample in enumerate(samples) if sample.fold != held_out]
    return fit(recipe, tokens, targets_for(samples, recipe, teachers, material.vectors), chosen, seed)


def examine(student: Network, recipe: Recipe, material: Material) -> Outputs:
    """What the student says of each turn."""
    return predict(student.to(DEVICE), tokenise(recipe.base, material.samples[: material.turns], recipe.context_tokens))


def unseen(by_fold: Sequence[Outputs], material: Material) -> Outputs:
    """For each turn, the outputs of the network that had not seen its fold."""
    turns = material.samples[: material.turns]
    of_turn = np.array([max(sample.fold, 0) for sample in turns])
    of_piece = np.repeat(of_turn, [len(sample.pieces) for sample in turns])

    def pick(part: str, folds: NDArray[np.int64]) -> NDArray[np.generic]:
        return np.stack([getattr(outputs, part)[: len(folds)] for outputs in by_fold])[folds, np.arange(len(folds))]

    return Outputs(pick("turns", of_turn), pick("pieces", of_piece), pick("vectors", of_piece))
