"""Tell whether a series of intensities rises."""

from collections.abc import Sequence

INSISTENT = 0.7  # the intensity of "again"
# A smaller difference is a matter of punctuation, not of wording.
_STEP = 0.05


def rising_stretch(intensities: Sequence[float], shortest: int) -> range:
    """The last stretch of at least that length that never falls and ends higher than it began; empty if none."""
    found, start = range(0), 0
    for index, intensity in enumerate(intensities):
        if index and intensity < intensities[index - 1] - _STEP:
            start = index
        if index - start + 1 >= shortest and intensity > intensities[start] + _STEP:
            found = range(start, index + 1)
    return found
