"""Whether the encoder can run here: its libraries have no build for some systems."""

from importlib.util import find_spec

_LIBRARIES = ("onnxruntime", "tokenizers")


def _missing() -> list[str]:
    """They are only looked for, since importing them takes longer than a run with nothing new."""
    return [name for name in _LIBRARIES if find_spec(name) is None]


def has_encoder() -> bool:
    return not _missing()


def missing_notice() -> str:
    """What to tell the person; empty where nothing is missing."""
    names = " and ".join(_missing())
    return names and f"without {names}, the offline reader uses only its smaller model, and finds fewer rules"
