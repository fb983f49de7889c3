"""The base model's own sentence vectors, and their use in finding the sentence that states a rule."""

import numpy as np
import torch
from numpy.typing import NDArray

from training.network import DEVICE, VECTOR_SIZE, Network, Tokens, collate, tokenise
from training.sample import Sample

_BATCH = 256
_RELATED = 0.25  # the cosine from which a sentence may be the rule


@torch.no_grad()
def meanings(texts: list[str]) -> NDArray[np.int8]:
    network = Network().to(DEVICE).eval()
    # A sentence model reads one segment, and averages over its start and end marks too.
    segments = network.encoder.embeddings.token_type_embeddings.weight
    segments[1] = segments[0]
    tokens = [
        Tokens([item.ids[0], *item.ids[2:]], [0, len(item.ids) - 1])
        for item in tokenise([Sample("", [text], -1) for text in texts])
    ]
    vectors = np.zeros((len(texts), VECTOR_SIZE), np.int8)
    order = sorted(range(len(tokens)), key=lambda index: len(tokens[index].ids))
    for first in range(0, len(order), _BATCH):
        chosen = order[first : first + _BATCH]
        vectors[chosen] = (network(collate([tokens[index] for index in chosen]))[2][:, 0] * 127).round().cpu().numpy()
    return vectors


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
