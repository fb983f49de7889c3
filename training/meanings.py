"""The base model's own sentence vectors."""

import numpy as np
import torch
from numpy.typing import NDArray

from training.network import DEVICE, VECTOR_SIZE, Network, Tokens, collate, tokenise
from training.sample import Sample

_BATCH = 256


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
