"""Make the record of a decision, for any reader."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from sayonce.findings.decisions.lasting import is_lasting, settling_words
from sayonce.findings.decisions.supersede import with_keys
from sayonce.findings.decisions.tags import tags_of
from sayonce.model.build import digest
from sayonce.model.decisions import Decision
from sayonce.model.events import Evidence
from sayonce.model.signals import Level

_ID_BYTES = 4


def make_decision(
    question: str,
    chosen: str,
    alternatives: Sequence[str],
    rationale: str,
    confidence: Level,
    via: Literal["typed", "dialog"],
    evidence: Sequence[Evidence],
    context: str = "",
    identity: Sequence[object] = (),
) -> Decision:
    """The last of `evidence` settles it. The id comes from `identity`, or else from that turn and what it chose."""
    settled = evidence[-1]
    id = digest(*(identity or (settled.turn, chosen, question)), size=_ID_BYTES)
    others = tuple(option for option in alternatives if option != chosen)
    bare = Decision(
        id, question, chosen, others, rationale, confidence, (), via, tuple(evidence), settled.time, context=context
    )
    tags = tags_of((chosen, *others), (question, settling_words(bare), rationale))
    return with_keys(replace(bare, tags=tags, lasting=is_lasting(bare)))
