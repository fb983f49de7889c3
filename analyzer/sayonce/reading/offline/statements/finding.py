"""Pick out the sentences that may state a rule, and say how likely each is to be a lasting one."""

import re
from collections.abc import Sequence
from dataclasses import replace

from sayonce.findings.compare import picks_a_rival
from sayonce.findings.directives import parse_directive
from sayonce.findings.lasting import is_plainly_lasting, points_back
from sayonce.model.readings import Statement
from sayonce.model.signals import MEDIUM, Family, Kind, Signal, with_odds
from sayonce.reading.offline.encoder.calibration import Logistic
from sayonce.reading.offline.features import Scored, lasting_of, sentence_features
from sayonce.reading.offline.signals.language import is_covered
from sayonce.reading.offline.statements.passage import passage_of
from sayonce.reading.offline.statements.speaker import is_own_demand
from sayonce.reading.offline.statements.withdrawal import taken_back
from sayonce.reading.offline.statements.wording import word_rule
from sayonce.text.prose import own_words

LEAST_LOGIT = -5.5  # below this the encoder's word is final, which spares most sentences the rest
_LEAST_STANDING = 0.04
_LEAST_STANDING_UNCOVERED = 0.5
_NGRAM_SHARE = 0.5
_MOST_PER_TURN = 4
_FURTHER_SENTENCE = 0.75  # a turn's later candidates often only explain its best one
_LEAST_FURTHER_STANDING = 0.3
_ASKED_TO_REMEMBER = 0.9
_LEAST_MEANT = 0.15  # below this, what is to be remembered is more likely the agent's answer
_SAID_TO_LAST = 0.7  # the least for a short turn whose order is plainly a lasting one
_SHORT_TURN = 200
_LONG_TURN = 800  # a brief for one task, or a paste, more often than a rule
_LONG_TURN_ODDS = 0.4
_PROMPT_ODDS = 0.15
_ODDS = 0.7  # out of fold, the best-scored sentences are rules less often than their scores say
_PLAIN_ODDS = 0.5  # at one score, the n-gram model alone is wrong more often than the encoder
# The marks of a template, or of a prompt that a program wrote.
_PROMPT = re.compile(
    r"^(?:You are (?:an?|the) \w|Your (?:task|job|role) is |#{1,4} \w|</\w+>$)|\$ARGUMENTS|\{\{\w+\}\}", re.MULTILINE
)


def find_statements(
    turns: Sequence[Scored], signals: Sequence[Sequence[Signal]], layers: Sequence[Logistic]
) -> list[list[Statement]]:
    """One list for each turn. `layers` has, for each, the layer that scores its sentences."""
    by_turn = [_of_turn(*turn) for turn in zip(turns, signals, layers, strict=True)]
    for position, scored in enumerate(turns):
        for index, (start, end) in enumerate(scored.shown.spans):
            if not points_back(scored.turn.text[start:end]):
                continue
            # The rule is in the sentences before this one, or else in the turn before.
            by_turn[position] = [item for item in by_turn[position] if item.key != f"{scored.turn.key}:{start}"]
            at = position if index and _candidates(scored, index, wordable=True) else position - 1
            if at >= 0 and (indexes := _candidates(turns[at], index if at == position else None)):
                meant = _statement(turns[at], indexes[0], signals[at], layers[at])
                is_plain = meant.wording and len(turns[at].turn.text) <= _SHORT_TURN
                if not meant.evidence.quote.endswith("?") and (is_plain or meant.standing >= _LEAST_MEANT):
                    meant = replace(meant, standing=_ASKED_TO_REMEMBER, reasons=("you asked for it to be remembered",))
                by_turn[at] = [meant, *(item for item in by_turn[at] if item.key != meant.key)]
    for scored, stated in zip(turns, by_turn, strict=True):
        withdrawn = {item.key: item for item in _withdrawals(scored)}
        stated[:] = [*withdrawn.values(), *(_discounted(item, scored) for item in stated if item.key not in withdrawn)]
    return by_turn


def ranked(scored: Scored, limit: int | None = None) -> list[int]:
    """The indexes of the turn's sentences (of the first `limit`), likeliest rule first."""
    scores = (scored.encoding.rules + _NGRAM_SHARE * scored.ngrams.rules).sum(1).tolist()
    return sorted(range(len(scored.shown.spans[:limit])), key=lambda index: -scores[index])


def wording_of(scored: Scored, index: int) -> str:
    return word_rule(passage_of(scored.turn.text, scored.shown.spans[index]).text)


def _candidates(scored: Scored, limit: int | None, *, wordable: bool = False) -> list[int]:
    indexes = _own(scored, ranked(scored, limit)[:_MOST_PER_TURN])
    worded = [index for index in indexes if wording_of(scored, index)]
    return worded if worded or wordable else indexes


def _own(scored: Scored, indexes: Sequence[int]) -> list[int]:
    return [index for index in indexes if is_own_demand(scored.turn.text, scored.shown.spans[index])]


def _discounted(statement: Statement, scored: Scored) -> Statement:
    prose = own_words(scored.turn.text)
    if len(prose) > _SHORT_TURN and _PROMPT.search(prose):
        odds, why = _PROMPT_ODDS, "it reads like a template or a program's prompt"
    elif len(" ".join(prose.split())) > _LONG_TURN:
        odds, why = _LONG_TURN_ODDS, "it is part of a long turn"
    else:
        return statement
    standing = round(with_odds(statement.standing, odds), 4)
    return replace(statement, standing=standing, reasons=(*statement.reasons, why))


def _withdrawals(scored: Scored) -> list[Statement]:
    turn, found = scored.turn, []
    for start, end in scored.shown.spans:
        sentence = turn.text[start:end]
        if (rule := taken_back(sentence)) and is_own_demand(turn.text, (start, end)):
            evidence = turn.evidence(sentence)
            found.append(Statement(f"{turn.key}:{start}", evidence, "", _SAID_TO_LAST, withdraws=True, directive=rule))
    return found


def _of_turn(scored: Scored, signals: Sequence[Signal], score: Logistic) -> list[Statement]:
    indexes = ranked(scored)[:_MOST_PER_TURN]
    # A bare order or a complaint is no rule alone, but shows one recurring or escalating.
    insists = any(
        signal.confidence >= MEDIUM and (signal.kind.family is Family.REQUEST or signal.kind is Kind.REPETITION)
        for signal in signals
    )
    logits = scored.encoding.rules[:, 0].tolist()
    if not indexes or (logits[indexes[0]] < LEAST_LOGIT and not insists) or not (indexes := _own(scored, indexes)):
        return []
    first = _statement(scored, indexes[0], signals, score)
    # In a language that the models hardly know, a middling score says little.
    least = _LEAST_STANDING if is_covered(scored.turn.text) else _LEAST_STANDING_UNCOVERED
    if first.standing < least and not insists:
        return []
    others = [_statement(scored, index, signals, score) for index in indexes[1:] if logits[index] > -2]
    best, *rest = sorted([first, *others], key=lambda statement: -statement.standing)
    further = (
        replace(statement, standing=round(statement.standing * _FURTHER_SENTENCE, 4))
        for statement in rest
        if statement.evidence.quote not in best.evidence.quote
    )
    return [best, *(statement for statement in further if statement.standing >= _LEAST_FURTHER_STANDING)]


def _statement(scored: Scored, index: int, signals: Sequence[Signal], score: Logistic) -> Statement:
    turn, (start, end) = scored.turn, scored.shown.spans[index]
    sentence, passage = turn.text[start:end], passage_of(turn.text, (start, end))
    wording, lasting = word_rule(passage.text), lasting_of(passage.text)
    odds, scores = _ODDS if scored.plain is None else _PLAIN_ODDS, score(sentence_features(scored, index, wording))
    any_rule, clear_rule = (with_odds(chance, odds) for chance in scores.tolist())
    reasons = [f"the learned model gives {any_rule:.0%} that it states a rule, and {clear_rule:.0%} a clear one"]
    if lasting.cue:
        reasons.append(f"worded as lasting ({lasting.cue})")
    is_order = wording and any(signal.kind.family is Family.REQUEST for signal in signals)
    is_short_order = is_order and len(turn.text) <= _SHORT_TURN
    if (
        is_short_order
        and any_rule < _SAID_TO_LAST
        and (is_plainly_lasting(sentence) or picks_a_rival(parse_directive(sentence)))
    ):
        any_rule = _SAID_TO_LAST
        reasons.append("a short order of a kind that is meant to last")
    if lasting.to_remember:
        reasons.append("it speaks of the memory file")
    if turn.stopped_agent:
        reasons.append("you stopped the agent to say it")
    return Statement(
        key=f"{turn.key}:{start}",
        evidence=turn.evidence(turn.text[passage.start : passage.end]),
        directive=parse_directive(wording or passage.text),
        standing=round(any_rule, 4),
        wording=wording,
        one_off=lasting.one_off,
        vector=scored.encoding.vectors[index].tobytes() if scored.plain is None else b"",
        reasons=tuple(reasons),
    )
