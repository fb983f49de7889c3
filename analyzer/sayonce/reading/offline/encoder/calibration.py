"""The linear layer that weighs the encoder against cues and context."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import orjson

from sayonce.reading.offline.encoder.network import WEIGHTS
from sayonce.reading.offline.features import Vector

CALIBRATION_FILE = WEIGHTS / "calibration.json"
PLAIN_FILE = WEIGHTS / "plain.json"  # the same layer, for turns that the encoder has not read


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


@cache
def calibration(file: Path = CALIBRATION_FILE) -> Calibration:
    stored = orjson.loads(file.read_bytes())
    turn, sentence = (
        Logistic(np.array(stored[name]["weights"]), np.array(stored[name]["bias"])) for name in ("turn", "sentence")
    )
    return Calibration(turn, stored["cuts"], sentence)
