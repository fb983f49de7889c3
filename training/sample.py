"""One input of the encoder, with its targets."""

from dataclasses import dataclass, field

FOLDS = 2  # the encoder is trained once without each, which is most of the time that training takes
TURN_OUTPUTS = 16  # the 15 signals of a turn, then "settles a decision"


@dataclass
class Sample:
    context: str
    pieces: list[str]
    fold: int  # of the project that it comes from; -1 for a made-up one, which every fold trains on
    weight: float = 1.0
    turn: list[float] = field(default_factory=list)  # empty for a turn that has no label
    grade: int = 0  # of the clearest rule that it states
    rules: list[tuple[int, str]] = field(default_factory=list)  # each rule's grade and wording
    piece_grades: list[int] = field(default_factory=list)  # -1 where it is not known whether the piece states a rule
