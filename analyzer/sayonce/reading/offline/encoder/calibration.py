"""The linear layer that weighs the encoder against cues and context."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import orjson

from sayonce.reading.offline.encoder.network import WEIGHTS
from sayonce.reading.offline.features import Scored, Vector

CALIBRATION_FILE = WEIGHTS / "calibration.json"


@dataclass(frozen=True, slots=True)
class Logistic:
    weights: Vector  # feature, output
    bias: Vector

    def __call__(self, features: Vector) -> Vector:
        probabilities: Vector = 1 / (1 + np.exp(-(features @ self.weights + self.bias)))
        return probabilities


@dataclass(frozen=True, slots=True)
class Calibration:
    turn: Logistic  # the 15 signals, then "settles a decision"
    cuts: list[float]  # for each signal, the probability from which it is of medium confidence
    sentence: Logistic  # states any rule; states a clear rule


@dataclass(frozen=True, slots=True)
class Layers:
    encoded: Calibration
    plain: Calibration  # for turns that the encoder has not read

    def of(self, turn: Scored) -> Calibration:
        return self.encoded if turn.plain is None else self.plain


@cache
def shipped_layers() -> Layers:
    stored = orjson.loads(CALIBRATION_FILE.read_bytes())
    return Layers(_calibration(stored["encoded"]), _calibration(stored["plain"]))


def _calibration(stored: dict[str, Any]) -> Calibration:
    turn, sentence = (
        Logistic(np.array(stored[name]["weights"]), np.array(stored[name]["bias"])) for name in ("turn", "sentence")
    )
    return Calibration(turn, stored["cuts"], sentence)
