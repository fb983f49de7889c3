"""One typed turn, taken apart."""

from dataclasses import dataclass

from sayonce.decisions.commits import Clause, own_sentences, read_clauses
from sayonce.decisions.lexicon import phrase
from sayonce.decisions.picks import reference_in
from sayonce.decisions.questions import Question, read_question
from sayonce.decisions.words import Words
from sayonce.model.events import Turn

_BRIEF = 60


@dataclass(frozen=True, slots=True)
class Reading:
    turn: Turn
    sentences: list[Words]
    questions: dict[int, Question]  # by sentence
    clauses: list[Clause]  # those after the last reversal, outside the questions
    reverses: bool  # takes back the choice of an earlier turn

    @property
    def assents(self) -> bool:
        """Whether the turn opens by agreeing, and does not go on to disagree."""
        if not self.sentences or self.sentences[0].shape.endswith("?"):
            return False
        first = self.sentences[0]
        opening = first.cut().opens_with("assent") or first.without("filler").opens_with("assent")
        return opening is not None and not any(clause.negated for clause in self.clauses[:1])

    @property
    def may_be_certain(self) -> bool:
        """Whether the turn has a form that can settle an agent's offer whatever the model says."""
        if self.reverses or len(self.turn.text) <= _BRIEF:
            return True
        return any(clause.force in ("commit", "order") or reference_in(clause.wanted) for clause in self.clauses[:3])

    @property
    def only_assents(self) -> bool:
        return self.assents and all(
            not clause.words.without("assent").without("filler").without("assent") for clause in self.clauses
        )


def read_turn(turn: Turn) -> Reading:
    sentences = own_sentences(turn.text)
    questions: dict[int, Question] = {}
    clauses: list[Clause] = []
    reverses = False
    for number, sentence in enumerate(sentences):
        if reversals := list(phrase("reversal").finditer(sentence.shape)):
            earlier = [*clauses, *read_clauses(sentence.cut(0, reversals[0].start()), number)]
            reverses = reverses or not any(clause.force == "commit" for clause in earlier)
            clauses = []
            sentence = sentences[number] = Words(
                sentence.text[reversals[-1].end() :], sentence.shape[reversals[-1].end() :]
            )
        found = read_clauses(sentence, number)
        if question := read_question(sentence):
            questions[number] = question
            found = [clause for clause in found[1:] if clause.force == "commit" and not clause.asks]
        clauses += found
    return Reading(turn, sentences, questions, clauses, reverses)
