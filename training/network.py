"""A pretrained encoder with heads for the turn's signals, each sentence's rule grade, and each sentence's meaning."""

from dataclasses import dataclass
from itertools import accumulate

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from sayonce.reading.offline.encoder.inputs import CONTEXT_TOKENS, piece_room
from training.sample import TURN_OUTPUTS, Sample

BASE = "sentence-transformers/all-MiniLM-L6-v2"
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
VECTOR_SIZE = 384
_HAS_BFLOAT16 = DEVICE == "cuda" or torch.cpu._is_avx512_bf16_supported()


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


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.encoder = AutoModel.from_pretrained(BASE, dtype=torch.float32, attn_implementation="eager")
        # Eager attention without dropout, and fixed word vectors, are quicker on a CPU.
        self.encoder.embeddings.word_embeddings.weight.requires_grad_(False)
        for layer in self.encoder.encoder.layer:
            layer.attention.self.dropout.p = 0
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
        with torch.autocast(DEVICE, torch.bfloat16, enabled=_HAS_BFLOAT16):
            encoded = self.encoder(input_ids=batch.ids, attention_mask=batch.attended, token_type_ids=batch.typed)
        hidden = encoded.last_hidden_state.float()
        sums, sizes = batch.members @ hidden, batch.members.sum(2, keepdim=True)
        pieces, whole = sums / sizes.clamp(min=1), sums.sum(1) / sizes.sum(1).clamp(min=1)
        turn = self.turn(self.dropout(torch.cat([hidden[:, 0], whole], 1)))
        return turn, self.rule(self.dropout(pieces)), nn.functional.normalize(self.vector(pieces), dim=2)


def tokenise(samples: list[Sample]) -> list[Tokens]:
    tokenizer = AutoTokenizer.from_pretrained(BASE)
    texts = sorted({text for sample in samples for text in (sample.context, *sample.pieces)})
    encoded = tokenizer([f" {text}" for text in texts], add_special_tokens=False, verbose=False)["input_ids"]
    ids_of = dict(zip(texts, encoded, strict=True))
    tokens = []
    for sample in samples:
        context = ids_of[sample.context][-CONTEXT_TOKENS:] if sample.context else []
        ids = [tokenizer.cls_token_id, *context, tokenizer.sep_token_id]
        room = piece_room([len(ids_of[piece]) for piece in sample.pieces])
        pieces = [ids_of[piece][:room] or [tokenizer.unk_token_id] for piece in sample.pieces]
        bounds = list(accumulate(map(len, pieces), initial=len(ids)))
        tokens.append(Tokens([*ids, *(id for piece in pieces for id in piece), tokenizer.sep_token_id], bounds))
    return tokens


def collate(tokens: list[Tokens]) -> Batch:
    length, most = max(len(item.ids) for item in tokens), max(len(item.bounds) for item in tokens) - 1
    ids = np.zeros((len(tokens), length), dtype=np.int64)
    bounds = np.zeros((len(tokens), most + 1), dtype=np.int64)
    for row, item in enumerate(tokens):
        ids[row, : len(item.ids)] = item.ids
        bounds[row] = item.bounds + item.bounds[-1:] * (most + 1 - len(item.bounds))
    edges, places = torch.from_numpy(bounds).to(DEVICE), torch.arange(length, device=DEVICE)
    members = (places >= edges[:, :-1, None]) & (places < edges[:, 1:, None])
    attended, typed = places <= edges[:, -1:], places >= edges[:, :1]
    return Batch(torch.from_numpy(ids).to(DEVICE), attended.long(), typed.long(), members.float(), members.any(2))
