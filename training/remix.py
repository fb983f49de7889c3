"""Make more samples from the labelled ones, for the teachers to label."""

import random
from collections.abc import Iterator

from training.sample import FOLDS, Sample


def remixes(samples: list[Sample], rng: random.Random) -> Iterator[Sample]:
    """Sentences alone, in other company and with words changed: the student copies the teachers on these."""
    for fold in range(-1, FOLDS):
        pool = [sample for sample in samples if sample.fold == fold and sample.turn]
        words = [word for sample in pool for piece in sample.pieces for word in piece.split()]
        for sample in pool:
            if len(sample.pieces) > 1:
                for piece in rng.sample(sample.pieces, min(len(sample.pieces), 6 if sample.grade else 3)):
                    yield Sample(rng.choice((sample.context, "")), [piece], fold)
            for _ in range(4 if sample.grade and fold >= 0 else 1):
                other = rng.choice(pool)
                mixed = rng.sample(sample.pieces, min(len(sample.pieces), 2))
                mixed.insert(rng.choice((0, len(mixed))), rng.choice(other.pieces))
                yield Sample(rng.choice((sample.context, other.context)), mixed, fold)
                noisy = [_with_noise(piece, words, rng) for piece in sample.pieces[:5]]
                yield Sample(rng.choice((sample.context, other.context)), noisy, fold)
            for _, wording in sample.rules if fold >= 0 else ():
                yield Sample(rng.choice(pool).context, [rng.choice((wording, wording.lower().rstrip(".")))], fold)


def _with_noise(piece: str, words: list[str], rng: random.Random) -> str:
    kept = []
    for word in piece.split():
        draw = rng.random()
        if draw < 0.08:
            kept.append(rng.choice(words))
        elif draw < 0.12 and len(word) > 3:
            at = rng.randrange(len(word) - 1)
            kept.append(word[:at] + word[at + 1] + word[at] + word[at + 2 :])
        elif draw < 0.94:
            kept.append(word)
    return " ".join(kept) or piece
