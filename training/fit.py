"""Fine-tune a network on labels, and on what teachers said."""

import random
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as cross_entropy

from training.network import DEVICE, VECTOR_SIZE, Batch, Network, Outputs, Tokens, collate, predict, tokenise
from training.sample import TURN_OUTPUTS, Sample


@dataclass(frozen=True)
class Recipe:
    base: str
    epochs: int
    rate: float
    context_tokens: int
    layers: tuple[int, ...] = ()  # of the base model to keep; none means all
    batch: int = 32
    rule_weight: float = 4.0  # of the rule heads, against one signal's
    vector_weight: float = 0.0
    made_up_weight: float = 0.5
    label_share: float = 0.5  # of the target, where there is both a label and a teachers' opinion


@dataclass
class Targets:
    """Probabilities to aim at, by sample and by piece, with a weight of 0 where nothing is known."""

    turns: Tensor
    stated: Tensor  # by sample: states any rule; states a clear rule
    weights: Tensor
    pieces: Tensor
    piece_weights: Tensor
    vectors: Tensor
    starts: Tensor  # each sample's first piece


def meanings(base: str, texts: list[str]) -> NDArray[np.int8]:
    """The base model's own sentence vectors."""
    network = Network(base).to(DEVICE)
    tokens = tokenise(base, [Sample("", [text], -1) for text in texts], 0)
    # A sentence model reads one segment, and averages over its start and end marks too.
    plain = [Tokens([item.ids[0], *item.ids[2:]], [0, len(item.ids) - 1]) for item in tokens]
    network.encoder.embeddings.token_type_embeddings.weight.data[1] = (
        network.encoder.embeddings.token_type_embeddings.weight.data[0]
    )
    return predict(network, plain).vectors


def locate_rules(samples: list[Sample], base: str) -> None:
    """The corpus labels whole turns: mark the sentence that is nearest to each rule's wording."""
    for sample in samples:
        if sample.turn and not sample.piece_grades and not sample.rules:
            sample.piece_grades = [0] * len(sample.pieces)
    unplaced = [sample for sample in samples if sample.turn and not sample.piece_grades]
    texts = sorted({text for sample in unplaced for text in (*sample.pieces, *(text for _, text in sample.rules))})
    vector_of = dict(zip(texts, meanings(base, texts).astype(np.float32) / 127, strict=True))
    for sample in unplaced:
        nearness = np.array(
            [[vector_of[rule] @ vector_of[piece] for piece in sample.pieces] for _, rule in sample.rules]
        )
        best = nearness.max(1, keepdims=True)
        grades = np.where((nearness < np.minimum(best - 0.2, 0.25)).all(0), 0, -1)
        for (grade, _), row in zip(sample.rules, nearness, strict=True):
            if row.max() > 0.25:
                grades[row.argmax()] = max(grade, grades[row.argmax()])
        sample.piece_grades = grades.tolist()


def targets_for(
    samples: list[Sample], recipe: Recipe, teachers: Outputs | None = None, vectors: NDArray[np.int8] | None = None
) -> Targets:
    counts = torch.tensor([len(sample.pieces) for sample in samples])
    labelled = torch.tensor([bool(sample.turn) for sample in samples])
    turns = torch.tensor([sample.turn or [0.0] * TURN_OUTPUTS for sample in samples])
    stated = torch.tensor([[sample.grade >= 1, sample.grade == 2] for sample in samples]).float()
    grades = torch.tensor([grade for sample in samples for grade in sample.piece_grades or [-1] * len(sample.pieces)])
    pieces, known = torch.stack([grades >= 1, grades == 2], 1).float(), (grades >= 0).float()
    weights = torch.tensor([recipe.made_up_weight if sample.fold < 0 else 1.0 for sample in samples])
    if teachers is None:
        weights = weights * labelled
    else:
        share, piece_share = recipe.label_share * labelled[:, None], recipe.label_share * known[:, None]
        opinions = torch.from_numpy(teachers.pieces).float().sigmoid()
        highest = torch.stack([part.max(0).values for part in opinions.split(counts.tolist())])
        turns = share * turns + (1 - share) * torch.from_numpy(teachers.turns).float().sigmoid()
        stated = share * stated + (1 - share) * highest
        pieces, known = piece_share * pieces + (1 - piece_share) * opinions, torch.ones_like(known)
    aims = torch.zeros(len(pieces), VECTOR_SIZE, dtype=torch.int8) if vectors is None else torch.from_numpy(vectors)
    parts = turns, stated, weights, pieces, known, aims, counts.cumsum(0) - counts
    return Targets(*(part.to(DEVICE) for part in parts))


def fit(recipe: Recipe, tokens: list[Tokens], targets: Targets, chosen: list[int], seed: int) -> Network:
    """Train on the samples whose indexes are `chosen`."""
    torch.manual_seed(seed)
    rng = random.Random(seed)
    network = Network(recipe.base, recipe.layers).to(DEVICE).train()
    heads = [parameter for name, parameter in network.named_parameters() if not name.startswith("encoder.")]
    groups = [{"params": network.encoder.parameters(), "lr": recipe.rate}, {"params": heads, "lr": 1e-3}]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.01, fused=DEVICE == "cuda")
    steps = [batch for _ in range(recipe.epochs) for batch in _batches(chosen, tokens, recipe.batch, rng)]
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (0.08 * len(steps)), 1 - step / len(steps))
    )
    for indexes in steps:
        batch = collate([tokens[index] for index in indexes], network.encoder.config.pad_token_id)
        _loss(network, batch, torch.tensor(indexes, device=DEVICE), targets, recipe).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
    return network


def _batches(chosen: list[int], tokens: list[Tokens], size: int, rng: random.Random) -> list[list[int]]:
    """Shuffled batches of roughly equal lengths, to save padding."""
    order = sorted(chosen, key=lambda index: len(tokens[index].ids) * rng.uniform(0.75, 1.25))
    batches = [order[first : first + size] for first in range(0, len(order), size)]
    rng.shuffle(batches)
    return batches


def _loss(network: Network, batch: Batch, indexes: Tensor, targets: Targets, recipe: Recipe) -> Tensor:
    turn, rule, vector = network(batch)
    rows = (targets.starts[indexes, None] + torch.arange(rule.shape[1], device=DEVICE)) * batch.present
    # A turn states a rule if any of its sentences does.
    stated = rule.masked_fill(~batch.present[:, :, None], -1e4).logsumexp(1)
    by_piece = cross_entropy(rule, targets.pieces[rows], reduction="none").sum(2) * targets.piece_weights[rows]
    drift = 1 - (vector * targets.vectors[rows] / 127).sum(2)
    pieces = batch.present.sum(1)
    losses = (
        cross_entropy(turn, targets.turns[indexes], reduction="none").sum(1)
        + recipe.rule_weight / 2 * cross_entropy(stated, targets.stated[indexes], reduction="none").sum(1)
        + recipe.rule_weight / 2 * (by_piece * batch.present).sum(1) / pieces.sqrt()
        + recipe.vector_weight * (drift * batch.present).sum(1) / pieces
    )
    return (losses * targets.weights[indexes]).mean()
