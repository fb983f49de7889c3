"""Turn an answer into readings. Log text can steer a model, so nothing in the answer is taken on trust."""

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count

from sayonce.findings.compare import overlap
from sayonce.findings.decisions.build import make_decision
from sayonce.memory.entries import make_entry
from sayonce.model.events import Turn
from sayonce.model.readings import Reading, Statement, turn_id
from sayonce.model.signals import Level
from sayonce.model.suggestions import MAX_ENTRY_LENGTH
from sayonce.reading.base import Batch, KnownRule, Refusal
from sayonce.reading.llm.answer import Answer, Choice, Rule
from sayonce.reading.llm.cited import Citable
from sayonce.reading.llm.prompt import rule_id
from sayonce.system.errors import UserError
from sayonce.text.prose import normalise, sentences
from sayonce.text.redact import redact
from sayonce.text.terminal import one_line
from sayonce.text.terms import comparable, terms

SURE, DOUBTFUL = 0.9, 0.3
_REASONS = {
    True: "a language model read your words and took them for a lasting rule",
    False: "a language model read your words and was not sure that they are meant to last",
}
_REWORDING_OVERLAP = 0.6  # from here on, a later rule from the same turn is taken for a new wording of the earlier
_LONGEST_QUOTE = 600
_MOST_SENTENCES = 300
_MOST_ALTERNATIVES = 8
_CODE_SPAN = re.compile(r"`([^`]+)`")
_LITERAL = re.compile(
    r"""\w+://[!-~]+ | \d+(?:\.\d+){3}                          # an address
      | (?<![!\#-&*-~])(?:--?[a-z]|[~.]{0,2}/[\w.]|\.\w)[!-~]*   # a flag, or a path that starts like one
      | [\w@.-]+/[\w.-]*[/.]\w[!-~]* | [\w:.]+\\[!-~]+         # any other path, which "and/or" is not
      | [\w@-]{2,}\.[a-z]{2,}[!-~]*                            # a file or a host, which "e.g." is not
    """,
    re.ASCII | re.IGNORECASE | re.VERBOSE,
)
# Such as "React/Next.js", "ASP.NET" and "npm/yarn/pnpm".
_NAMES = re.compile(r"((?:[A-Z]\w*(?:\.(?:js|JS|NET|IO))?/?)++|(?:[A-Za-z]+/)++[A-Za-z]+)(?:'s|-[a-z]+)?[.,;:!?)]*")


class Readings:
    """Collects what one answer says of each turn, on top of what was kept of that turn before."""

    def __init__(
        self, turns: Citable, known: Sequence[KnownRule], kept: Callable[[Turn], Reading | None] = lambda turn: None
    ) -> None:
        self._turns, self._kept = turns, kept
        self._known = {rule_id(rule.text): rule.text for rule in known}
        self._readings: dict[str, Reading] = {}
        self.stated: dict[str, list[Statement]] = {}  # by their wording

    def take(self, answer: Answer, read: Iterable[Turn]) -> Batch:
        """`read` has the turns that count as read even where the answer says nothing of them."""
        refused, doubted = list(answer.refused), set[str]()
        for rule in answer.rules:
            try:
                self._add_rule(rule)
            except UserError as error:
                refused.append(Refusal(rule.text or rule.repeats or "a rule", str(error)))
                for place in rule.evidence:
                    with suppress(UserError):
                        doubted.add(self._turns.at(place, rule.text or "").key)
        for choice in answer.decisions or ():
            try:
                self._add_decision(choice)
            except UserError as error:
                refused.append(Refusal(choice.chosen, str(error)))
        for turn in read:
            # Where the model saw a rule but botched it, the offline reader's guess is better than none.
            nothing = Reading(
                turn.session, "", None, None if turn.key in doubted else (), None if answer.decisions is None else ()
            )
            self._readings[turn.key] = self._of(turn).over(nothing)
        return Batch(list(self._readings.values()), refused)

    def _of(self, turn: Turn) -> Reading:
        return self._readings.get(turn.key) or self._kept(turn) or Reading(turn.session, turn_id(turn.key))

    def _add_rule(self, rule: Rule) -> None:
        repeated = self._known.get((rule.repeats or "").strip().lower())
        text = repeated or checked_entry(rule.text or "")
        turns = {turn.key: turn for turn in (self._turns.at(place, text) for place in rule.evidence)}
        turns = {key: turn for key, turn in turns.items() if sentences(turn.text)}
        if not turns:
            raise UserError("it cites only pasted text")
        if not repeated:
            self._check_literals(text, rule)
        for turn in turns.values():
            key, quote = _sentence_of(turn, text)
            statement = Statement(
                key,
                turn.evidence(quote),
                text,
                SURE if rule.sure else DOUBTFUL,
                "llm",
                opposes=self._known.get((rule.opposes or "").strip().lower(), ""),
                withdraws=bool(rule.withdraws),
                scope=rule.scope,
                reasons=(_REASONS[rule.sure],),
            )
            self._add_statement(turn, statement)

    def _add_statement(self, turn: Turn, statement: Statement) -> None:
        reading, before = self._of(turn), self._kept(turn)
        earlier = (before.statements or ()) if before else ()
        others = list(reading.statements or ())
        reworded = (item for item in others if _rewords(statement, item, item in earlier))
        if old := next(reworded, None):
            others.remove(old)
        # The first rule of a sentence has the key that the offline reader gave it, and so keeps its id.
        keys = (statement.key + (f"#{number}" if number > 1 else "") for number in count(1))
        statement = replace(statement, key=old.key if old else next(k for k in keys if all(k != s.key for s in others)))
        self._readings[turn.key] = replace(reading, statements=(*others, statement))
        self.stated.setdefault(statement.wording, []).append(statement)

    def _check_literals(self, text: str, rule: Rule) -> None:
        places = {place.source: place for place in rule.evidence}.values()
        around = (one for place in places for one in self._turns.around(place))
        shown = (part for one in around for part in (one.typed, one.said, one.did, one.wrote, one.earlier))
        check_literals(text, (*shown, *self._known.values()))

    def _add_decision(self, choice: Choice) -> None:
        about = f"{choice.question} {choice.chosen}"
        turns = {turn.key: turn for turn in (self._turns.at(place, about) for place in choice.evidence)}
        settled = max(turns.values(), key=lambda turn: (turn.time or 0, turn.position))
        question, chosen, rationale = map(_field, (choice.question, choice.chosen, choice.rationale or ""))
        others = [name for name in map(_field, choice.alternatives[:_MOST_ALTERNATIVES]) if name]
        if not (question and chosen) or comparable(chosen) in map(comparable, others):
            raise UserError("a decision needs a question, and a choice that is none of its alternatives")
        cited = settled.evidence(
            settled.text if len(settled.text) <= _LONGEST_QUOTE else _sentence_of(settled, about)[1]
        )
        level: Level = "low" if not choice.sure else "high" if others else "medium"
        decision = make_decision(question, chosen, others, rationale, level, "typed", [cited])
        reading = self._of(settled)
        rest = (item for item in reading.decisions or () if item.chosen != chosen)
        self._readings[settled.key] = replace(reading, decisions=(*rest, decision))


def check_literals(text: str, shown: Iterable[str]) -> None:
    seen = _folded(" ".join(shown))
    in_prose = (name for literal in _LITERAL.findall(_CODE_SPAN.sub(" ", text)) for name in _names_in(literal))
    for literal in (*_CODE_SPAN.findall(text), *in_prose):
        if _folded(literal).strip(" .,;:!?()'\"/") not in seen:
            raise UserError(f"`{literal}` is not in the conversation that it cites")


def _names_in(literal: str) -> list[str]:
    """Names only look like a path, and are shown if each of them is, however it was spelled."""
    names = _NAMES.fullmatch(literal)
    return [name.partition(".")[0] for name in names[1].split("/")] if names else [literal]


def checked_entry(text: str) -> str:
    if len(text) > 10 * MAX_ENTRY_LENGTH:
        raise UserError(f"the rule has {len(text)} characters; shorten it to {MAX_ENTRY_LENGTH}")
    if "[email]" in text:
        raise UserError("the rule holds the mark that hid an e-mail address; word it without the address")
    # Quoting an `@name` can take an entry over the limit, where `accept` would refuse it.
    return make_entry(make_entry(text))


def _field(text: str) -> str:
    return one_line(redact(text[:2000].encode(errors="replace").decode()), MAX_ENTRY_LENGTH)


def _sentence_of(turn: Turn, about: str) -> tuple[str, str]:
    """The key and the words of the sentence that shares most with a text, or of all the turn where none stands out."""
    wanted, spans = set(terms(about)), sentences(turn.text)[:_MOST_SENTENCES]
    shared = {span: overlap(wanted, set(terms(turn.text[span[0] : span[1]]))) for span in spans}
    best = max(shared, key=shared.__getitem__, default=None)
    if best and (shared[best] or len(spans) == 1):
        return f"{turn.key}:{best[0]}", turn.text[best[0] : best[1]]
    return f"{turn.key}:whole", turn.text[:_LONGEST_QUOTE]


def _rewords(new: Statement, old: Statement, is_from_an_earlier_answer: bool) -> bool:
    shared = overlap(set(terms(new.wording)), set(terms(old.wording))) if is_from_an_earlier_answer else 0.0
    return comparable(new.wording) == comparable(old.wording) or shared >= _REWORDING_OVERLAP


def _folded(text: str) -> str:
    return " ".join(normalise(text).replace("`", "").casefold().split())
