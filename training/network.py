"""A pretrained encoder with heads for the turn's signals, each sentence's rule grade, and each sentence's meaning."""

from dataclasses import dataclass
from itertools import accumulate

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from sayonce.classify.inputs import piece_room
from training.sample import TURN_OUTPUTS, Sample

DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
VECTOR_SIZE = 384


@dataclass
class Tokens:
    ids: list[int]
    bounds: list[int]  # where each piece starts, and where the last one ends


@dataclass
class Batch:
    ids: Tensor  # sample, token
    attended: Tensor  # sample, token
    typed: Tensor  # sample, token: 1 from the first piece on
    members: Tensor  # sample, piece, token
    present: Tensor  # sample, piece


@dataclass
class Outputs:
    """Logits for many samples. The pieces of all samples follow one another."""

    turns: NDArray[np.float16]
    pieces: NDArray[np.float16]  # states any rule; states a clear rule
    vectors: NDArray[np.int8]


class Network(nn.Module):
    def __init__(self, base: str, layers: tuple[int, ...] = ()) -> None:
        super().__init__()
        self.encoder = AutoModel.from_pretrained(base, dtype=torch.float32)
        if layers:
            self.encoder.encoder.layer = nn.ModuleList(self.encoder.encoder.layer[index] for index in layers)
        width = self.encoder.config.hidden_size
        self.dropout = nn.Dropout(0.1)
        self.turn = nn.Linear(2 * width, TURN_OUTPUTS)
        self.rule = nn.Linear(width, 2)
        self.vector = nn.Linear(width, VECTOR_SIZE)
        with torch.no_grad():
            self.turn.bias.fill_(-3)
            self.rule.bias.fill_(-3.5)
            self.vector.weight.copy_(torch.eye(VECTOR_SIZE, width))
            self.vector.bias.zero_()

    def forward(self, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
        segments = {"token_type_ids": batch.typed} if self.encoder.config.model_type == "bert" else {}
        with torch.autocast(DEVICE, torch.bfloat16, enabled=DEVICE == "cuda"):
            hidden = self.encoder(input_ids=batch.ids, attention_mask=batch.attended, **segments).last_hidden_state
        hidden = hidden.float()
        sums, sizes = batch.members @ hidden, batch.members.sum(2, keepdim=True)
        pieces, whole = sums / sizes.clamp(min=1), sums.sum(1) / sizes.sum(1).clamp(min=1)
        turn = self.turn(self.dropout(torch.cat([hidden[:, 0], whole], 1)))
        return turn, self.rule(self.dropout(pieces)), nn.functional.normalize(self.vector(pieces), dim=2)


def tokenise(base: str, samples: list[Sample], context_tokens: int) -> list[Tokens]:
    tokenizer = AutoTokenizer.from_pretrained(base)
    texts = sorted({text for sample in samples for text in (sample.context, *sample.pieces)})
    encoded = tokenizer([f" {text}" for text in texts], add_special_tokens=False, verbose=False)["input_ids"]
    ids_of = dict(zip(texts, encoded, strict=True))
    tokens = []
    for sample in samples:
        context = ids_of[sample.context][-context_tokens:] if sample.context else []
        ids = [tokenizer.cls_token_id, *context, tokenizer.sep_token_id]
        room = piece_room([len(ids_of[piece]) for piece in sample.pieces])
        pieces = [ids_of[piece][:room] or [tokenizer.unk_token_id] for piece in sample.pieces]
        bounds = list(accumulate(map(len, pieces), initial=len(ids)))
        tokens.append(Tokens([*ids, *(id for piece in pieces for id in piece), tokenizer.sep_token_id], bounds))
    return tokens


def collate(tokens: list[Tokens], padding: int) -> Batch:
    length, most = max(len(item.ids) for item in tokens), max(len(item.bounds) for item in tokens) - 1
    ids = np.full((len(tokens), length), padding)
    bounds = np.zeros((len(tokens), most + 1), dtype=np.int64)
    for row, item in enumerate(tokens):
        ids[row, : len(item.ids)] = item.ids
        bounds[row] = item.bounds + item.bounds[-1:] * (most + 1 - len(item.bounds))
    edges, places = torch.from_numpy(bounds).to(DEVICE), torch.arange(length, device=DEVICE)
    members = (places >= edges[:, :-1, None]) & (places < edges[:, 1:, None])
    attended, typed = places <= edges[:, -1:], places >= edges[:, :1]
    return Batch(torch.from_numpy(ids).to(DEVICE), attended.long(), typed.long(), members.float(), members.any(2))


@torch.no_grad()
def predict(network: Network, tokens: list[Tokens]) -> Outputs:
    network.eval()
    starts = np.cumsum([0] + [len(item.bounds) - 1 for item in tokens])
    outputs = Outputs(
        np.zeros((len(tokens), TURN_OUTPUTS), np.float16),
        np.zeros((starts[-1], 2), np.float16),
        np.zeros((starts[-1], VECTOR_SIZE), np.int8),
    )
    order = sorted(range(len(tokens)), key=lambda index: len(tokens[index].ids))
    for first in range(0, len(order), 256):
        chosen = order[first : first + 256]
        batch = collate([tokens[index] for index in chosen], network.encoder.config.pad_token_id)
        turn, rule, vector = network(batch)
        rows = np.concatenate([np.arange(starts[index], starts[index + 1]) for index in chosen])
        outputs.turns[chosen] = turn.cpu().numpy()
        outputs.pieces[rows] = rule[batch.present].cpu().numpy()
        outputs.vectors[rows] = (vector[batch.present] * 127).round().cpu().numpy()
    return outputs
