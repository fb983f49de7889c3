"""What the encoder is shown of a turn. Training and the product both go through here."""

import re
from dataclasses import dataclass

from sayonce.model.events import Turn
from sayonce.text.prose import Span, own_words, sentences

CONTEXT_TOKENS = 24
_PIECE_TOKENS = 96
_TURN_TOKENS = 288
_CONTEXT_LENGTH = 500
_TURN_LENGTH = 1000
_SESSION_START = "^"
_PASTED = "§"
_DECORATION = re.compile(r"[*`#|_─━═]+|-{2,}")
_LONG_WORD = 40  # characters
_INSTRUCTING = re.compile(
    r"\b(?:always|never|don'?t|do not|avoid|stop|must|should|prefer|remember|instead|rule|convention|make sure|only"
    r"|from now on|in (?:the )?future|going forward|every time|whenever|again|told you|we use|(?:claude|agents)\.md)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class EncoderInput:
    context: str  # the end of what the agent said
    pieces: tuple[str, ...]  # one for each span, or a lone mark where the turn is nothing but a paste
    spans: tuple[Span, ...]


def encoder_input(turn: Turn) -> EncoderInput:
    context = _SESSION_START if turn.position == 0 and not turn.agent_text else turn.agent_text[-_CONTEXT_LENGTH:]
    spans = _within_budget(turn.text, sentences(turn.text))
    words = own_words(turn.text)
    pieces, previous = [], 0
    for start, end in spans:
        pieces.append(compact(f"{_gap(turn.text, previous, start)} {words[start:end]}"))
        previous = end
    if rest := _gap(turn.text, previous, len(turn.text)):
        pieces[-1:] = [" ".join([*pieces[-1:], rest])]
    return EncoderInput(compact(_DECORATION.sub(" ", context)), tuple(pieces) or (_PASTED,), tuple(spans))


def piece_room(lengths: list[int]) -> int:
    """How many tokens of each piece the encoder reads."""
    if sum(min(length, _PIECE_TOKENS) for length in lengths) <= _TURN_TOKENS:
        return _PIECE_TOKENS
    return min(_TURN_TOKENS // len(lengths), _PIECE_TOKENS)


def compact(text: str) -> str:
    """Fewer tokens for the same meaning: single spaces, and long paths and URLs without their middles."""
    return " ".join([word if len(word) < _LONG_WORD else word[:12] + word[-16:] for word in text.split()])


def _gap(text: str, start: int, end: int) -> str:
    """A bullet or list number stays; anything longer between two sentences was pasted or left out."""
    between = text[start:end].strip()
    return between if len(between) <= 4 else _PASTED


def _within_budget(text: str, spans: list[Span]) -> list[Span]:
    """Of a long brief, the opening, the end, and then the sentences that look like instructions."""
    if sum(end - start for start, end in spans) <= _TURN_LENGTH:
        return spans

    def rank(index: int) -> tuple[int, int]:
        at_edge = index in (0, len(spans) - 1)
        return 0 if at_edge else 1 if _INSTRUCTING.search(text, *spans[index]) else 2, index

    chosen, room = [], _TURN_LENGTH
    for index in sorted(range(len(spans)), key=rank):
        start, end = spans[index]
        # A short sentence is charged more than its length, which also bounds how many are taken.
        if (cost := max(end - start, 25)) <= room:
            chosen.append(spans[index])
            room -= cost
    return sorted(chosen)
