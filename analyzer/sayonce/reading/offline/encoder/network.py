"""Run the fine-tuned encoder on the CPU."""

import base64
import hashlib
import os
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from sayonce.reading.offline.encoder.inputs import CONTEXT_TOKENS, EncoderInput, piece_room

WEIGHTS = Path(__file__).with_name("weights")
VECTOR_SIZE = 384
_UNKNOWN, _START, _SEPARATOR = 100, 101, 102


@dataclass(frozen=True, slots=True)
class Encoding:
    turn: NDArray[np.float16]  # logits: the 15 signals, then "settles a decision"
    rules: NDArray[np.float16]  # logits for each piece: states any rule; states a clear rule
    vectors: NDArray[np.int8]  # for each piece, a unit vector times 127

    def pack(self) -> str:
        return " ".join(base64.b64encode(part.tobytes()).decode() for part in (self.turn, self.rules, self.vectors))

    @classmethod
    def unpack(cls, packed: str) -> "Encoding":
        turn, rules, vectors = map(base64.b64decode, packed.split())
        return cls(
            np.frombuffer(turn, np.float16),
            np.frombuffer(rules, np.float16).reshape(-1, 2),
            np.frombuffer(vectors, np.int8).reshape(-1, VECTOR_SIZE),
        )


class Encoder:
    def __init__(self, folder: Path = WEIGHTS) -> None:
        # onnxruntime reports to its maker unless this is set before it is imported.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(
            str(folder / "encoder.onnx"),
            options,
            ["CPUExecutionProvider"],
            disabled_optimizers=["SkipLayerNormFusion"],  # the fused operator is the slower one on a CPU
        )
        tokenizer: Any = Tokenizer.from_file(str(folder / "tokenizer.json"))
        # From its 1.0 on, the library encodes only with a compiled tokenizer.
        self._tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer

    def encode(self, shown: EncoderInput) -> Encoding:
        """One turn at a time: int8 ranges are set per call, so in a batch a score would depend on its company."""
        context = self._ids(shown.context)[-CONTEXT_TOKENS:]
        pieces = [self._ids(piece) or [_UNKNOWN] for piece in shown.pieces]
        room = piece_room([len(piece) for piece in pieces])
        pieces = [piece[:room] for piece in pieces]
        ids = [_START, *context, _SEPARATOR, *(id for piece in pieces for id in piece), _SEPARATOR]
        bounds = list(accumulate(map(len, pieces), initial=len(context) + 2))

        pooling = np.zeros((2 + len(pieces), len(ids)), np.float32)
        for row, (start, end) in enumerate([(0, 1), (bounds[0], bounds[-1]), *pairwise(bounds)]):
            pooling[row, start:end] = 1 / (end - start)
        places = np.arange(len(ids), dtype=np.int64)[None]
        inputs = {
            "ids": np.array([ids], np.int64),
            "places": places,
            "segments": (places >= bounds[0]).astype(np.int64),
            "turn_pooling": pooling[:2],
            "piece_pooling": pooling[2:],
        }
        turn, rules, vectors = self._session.run(None, inputs)
        vectors *= 127 / np.linalg.norm(vectors, axis=1, keepdims=True)
        return Encoding(turn[0].astype(np.float16), rules.astype(np.float16), vectors.round().astype(np.int8))

    def _ids(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids) if text else []


@cache
def encoder() -> Encoder:
    return Encoder()


def weights_id() -> str:
    """Changes with the files that decide the encoder's output."""

    def fingerprint(name: str) -> str:
        with (WEIGHTS / name).open("rb") as file:
            return hashlib.file_digest(file, lambda: hashlib.blake2b(digest_size=8)).hexdigest()

    return fingerprint("encoder.onnx") + fingerprint("tokenizer.json")
