"""Fine-tune the network."""

import random
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from rich.progress import track
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from training.network import DEVICE, Batch, Network, Tokens, collate
from training.sample import FOLDS, TURN_OUTPUTS, Sample

_EPOCHS = 3
_BATCH = 32
_RATE, _HEAD_RATE = 1.2e-4, 1e-3
_WARM_UP = 0.08  # of the steps
_RULE_WEIGHT = 2.0  # of each rule loss, against one signal's


@dataclass
class Targets:
    turns: Tensor
    stated: Tensor  # by sample: states any rule; states a clear rule
    weights: Tensor  # of each reading
    pieces: Tensor  # the same by piece
    known: Tensor  # by piece: 0 where it may or may not be the one that states the turn's rule
    vectors: Tensor  # by piece: the base model's meaning, which the network should keep
    starts: Tensor  # each sample's first piece


def targets_for(samples: list[Sample], vectors: NDArray[np.int8]) -> Targets:
    counts = torch.tensor([len(sample.pieces) for sample in samples])
    grades = torch.tensor([grade for sample in samples for grade in sample.piece_grades or [-1] * len(sample.pieces)])
    parts = (
        torch.tensor([sample.turn or [0.0] * TURN_OUTPUTS for sample in samples]),
        torch.tensor([[sample.grade >= 1, sample.grade == 2] for sample in samples]).float(),
        torch.tensor([sample.weight * _EPOCHS / _readings(sample) for sample in samples]),
        torch.stack([grades >= 1, grades == 2], 1).float(),
        (grades >= 0).float(),
        torch.from_numpy(vectors),
        counts.cumsum(0) - counts,
    )
    return Targets(*(part.to(DEVICE) for part in parts))


def _readings(sample: Sample) -> int:
    """A sample that counts for less is read in fewer of the epochs, which is quicker than weighing it down in all."""
    return max(round(_EPOCHS * sample.weight), 1)


def fit(samples: list[Sample], tokens: list[Tokens], targets: Targets, held_out: int, seed: int) -> Network:
    torch.manual_seed(seed)
    rng = random.Random(seed)
    network = Network().to(DEVICE).train()
    heads = [parameter for name, parameter in network.named_parameters() if not name.startswith("encoder.")]
    groups = [{"params": network.encoder.parameters(), "lr": _RATE}, {"params": heads, "lr": _HEAD_RATE}]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.01)
    epochs: list[list[int]] = [[] for _ in range(_EPOCHS)]
    for index, sample in enumerate(samples):
        if sample.turn and sample.fold != held_out:
            for epoch in rng.sample(epochs, _readings(sample)):
                epoch.append(index)
    steps = [batch for epoch in epochs for batch in _batches(epoch, tokens, rng)]
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (_WARM_UP * len(steps)), 1 - step / len(steps))
    )
    for indexes in track(steps, f"Encoder {held_out + 1} of {FOLDS + 1}"):
        batch = collate([tokens[index] for index in indexes])
        _loss(network, batch, torch.tensor(indexes, device=DEVICE), targets).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
    return network


def _batches(chosen: list[int], tokens: list[Tokens], rng: random.Random) -> list[list[int]]:
    """Shuffled batches of roughly equal lengths, to save padding."""
    order = sorted(chosen, key=lambda index: len(tokens[index].ids) * rng.uniform(0.94, 1.06))
    batches = [order[first : first + _BATCH] for first in range(0, len(order), _BATCH)]
    rng.shuffle(batches)
    return batches


def _loss(network: Network, batch: Batch, indexes: Tensor, targets: Targets) -> Tensor:
    turn, rule, vector = network(batch)
    rows = (targets.starts[indexes, None] + torch.arange(rule.shape[1], device=DEVICE)) * batch.present
    # A turn states a rule if any of its sentences does.
    stated = rule.masked_fill(~batch.present[:, :, None], -1e4).logsumexp(1)
    by_piece = cross_entropy(rule, targets.pieces[rows], reduction="none").sum(2) * targets.known[rows]
    drift = 1 - (vector * targets.vectors[rows] / 127).sum(2)
    pieces = batch.present.sum(1)
    losses = (
        cross_entropy(turn, targets.turns[indexes], reduction="none").sum(1)
        + _RULE_WEIGHT * cross_entropy(stated, targets.stated[indexes], reduction="none").sum(1)
        + _RULE_WEIGHT * (by_piece * batch.present).sum(1) / pieces.sqrt()
        + (drift * batch.present).sum(1) / pieces
    )
    return (losses * targets.weights[indexes]).mean()
