"""A turn as the cues see it: its sentences, and the circumstances in which it was typed."""

import re
from functools import cached_property

from sayonce.model.events import Tool, Turn, Via
from sayonce.reading.offline.cues.matcher import Hit, fold
from sayonce.text.prose import Span, mask, own_words, sentences
from sayonce.text.terms import term_set

_SHORT, _LONG = 60, 600
_EARLY_SENTENCES = 2
_CLOSING = 400
_AGENT_SAMPLE = 800
_RECENT_CALLS = 8
_CALL_SAMPLE = 120
_OFFER = re.compile(
    r"want me to|(?:would|do) you (?:like|want|prefer)|(?:shall|should) (?:i|we)\b|\b(?:i can|(?:i|we|you) could)\b"
    r"|\bi(?:'d| would)? (?:recommend|suggest|propose)|recommend(?:ation|ed)|\boptions?\b|say the word|next steps?"
    r"|if you(?:'d)? (?:want|like|prefer)|proceed|which (?:one|do|would|approach)|ready to"
    r"|^(?:use|try|refactor|consider) "
)
_QUESTION_WORD = re.compile(r"(?:what|why|how|which|where|is|are|does|did|(?:should|do) (?:we|you|i|it|this|the))\b")
_POLITE_ORDER = re.compile(r"\b(?:can|could|would|will) (?:you|we|u)\b")


class Context:
    """Answers to the questions that cues ask, each worked out when first asked."""

    def __init__(self, turn: Turn) -> None:
        self.turn = turn
        self.masked = mask(turn.text)
        self.folded = fold(self.masked)
        self.sentences = sentences(turn.text)
        self.length = sum(end - start for start, end in self.sentences)
        self.opening = turn.position == 0 and not turn.before

    def holds(self, circumstance: str, number: int, hit: Hit) -> bool:
        """Whether one of the circumstances in circumstances.toml holds for a hit in the sentence of that number."""
        match circumstance:
            case "late":
                return number >= _EARLY_SENTENCES
            case "question":
                return self.is_question(number)
            case "echo":
                return not self.terms(self.sentences[number]).isdisjoint(self.agent_terms)
            case "echoes_offer":
                terms = self.terms(self.sentences[number])
                return 2 * len(terms & self._closing_terms) >= max(len(terms), 1)
            case "agent_did":
                return self._agent_did(number, hit)
        return bool(getattr(self, circumstance))

    def sentence(self, number: int) -> str:
        start, end = self.sentences[number]
        return self.folded[start:end]

    def terms(self, span: Span) -> frozenset[str]:
        return term_set(own_words(self.turn.text)[span[0] : span[1]])

    def is_question(self, number: int) -> bool:
        sentence = self.sentence(number)
        asks = sentence.endswith(("?", "？")) or _QUESTION_WORD.match(sentence)
        return bool(asks) and not _POLITE_ORDER.search(sentence)

    @property
    def underway(self) -> bool:
        return not self.opening

    @property
    def short(self) -> bool:
        return self.length <= _SHORT

    @property
    def long(self) -> bool:
        return self.length > _LONG

    @property
    def stopped(self) -> bool:
        return self.turn.stopped_agent

    @property
    def failed(self) -> bool:
        return self.turn.last_call_failed

    @cached_property
    def edited(self) -> bool:
        return any(event.tool in (Tool.EDIT, Tool.WRITE) for event in self.turn.before)

    @cached_property
    def asked(self) -> bool:
        last_line = self._closing.rstrip().rpartition("\n")[2]
        return self.turn.via is Via.DIALOG or (not self.stopped and ("?" in last_line or "？" in last_line))

    @cached_property
    def offered(self) -> bool:
        return _OFFER.search(self._closing) is not None

    @cached_property
    def own_terms(self) -> frozenset[str]:
        """What the start of the turn is about."""
        return self.terms((self.sentences[0][0], self.sentences[0][0] + _LONG)) if self.sentences else frozenset()

    @cached_property
    def agent_terms(self) -> frozenset[str]:
        """What the agent just spoke of, ran or touched."""
        calls = self.turn.calls[-_RECENT_CALLS:]
        pieces = [call.text[:_CALL_SAMPLE] for call in calls if call.tool in (Tool.SHELL, Tool.EDIT, Tool.WRITE)]
        pieces += ["/".join(path.split("/")[-2:]) for call in calls for path in call.paths[:3]]
        return term_set(" ".join([self.turn.agent_text[-_AGENT_SAMPLE:], *pieces]))

    @cached_property
    def _closing(self) -> str:
        return self.turn.agent_text[-_CLOSING:].lower().replace("’", "'")

    @cached_property
    def _closing_terms(self) -> frozenset[str]:
        return term_set(self._closing)

    def _agent_did(self, number: int, hit: Hit) -> bool:
        if not hit.object:
            return False
        start = self.sentences[number][0] + self.sentence(number).find(hit.object, hit.start)
        ruled_out = self.terms((start, start + len(hit.object)))
        return 2 * len(ruled_out & self.agent_terms) >= max(len(ruled_out), 1)
