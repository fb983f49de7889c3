"""A choice that the person made in words that name nothing, and that the agent's reply puts in full."""

from dataclasses import replace

from sayonce.reading.offline.choices.phrasing import question_for
from sayonce.reading.offline.choices.picks import reference_in, widened
from sayonce.reading.offline.choices.reading import Reading
from sayonce.reading.offline.choices.replies import option_named_in, undertaking_in
from sayonce.reading.offline.choices.shapes.by_label import affirming_clauses
from sayonce.reading.offline.choices.shapes.choice import Choice
from sayonce.text.options import specific_terms

_LEAST_TERMS = 4  # of what the agent undertakes
_SHARED_TERMS = 2
_AGENT_END = 1000  # characters


def restated(unclear: Choice | None, reading: Reading, reply: str) -> Choice | None:
    """Only the name comes from the agent: the choice must be in the person's turn."""
    return _of_label(reading, reply) or (_of_statement(unclear, reading, reply) if unclear else None)


def _of_label(reading: Reading, reply: str) -> Choice | None:
    """A pick such as "go with B", where the options are out of sight."""
    for clause in affirming_clauses(reading):
        if clause.force == "bare" and clause is not reading.clauses[0]:
            continue
        reference = reference_in(clause.wanted, anywhere=clause.force != "bare")
        labels = widened(reference, clause).labels if reference else ()
        if len(labels) == 1 and (name := option_named_in(reply, labels[0])):
            return Choice("label", name, (), question_for(name), sentence=clause.number, invited=True, restated=True)
    return None


def _of_statement(unclear: Choice, reading: Reading, reply: str) -> Choice | None:
    """The agent must take up the person's words, or its own proposal where the person says "let's do that"."""
    undertaking = undertaking_in(reply) if unclear.shape == "statement" else None
    said = [clause for clause in reading.clauses if clause.number == unclear.sentence and not clause.asks]
    if undertaking is None or not said:
        return None
    deed, doing = undertaking.deed, specific_terms(undertaking.deed)
    echoes = len(doing & specific_terms(said[0].sentence.text)) >= _SHARED_TERMS
    proposed = 2 * len(doing & specific_terms(reading.turn.agent_text[-_AGENT_END:])) > len(doing)
    agrees = reading.assents and not reading.clauses[0].asks
    if len(doing) < _LEAST_TERMS or not (echoes or (proposed and agrees)):
        return None
    return replace(unclear, chosen=deed, question=f"Should we {deed}?", invited=False, unclear=False, restated=True)
