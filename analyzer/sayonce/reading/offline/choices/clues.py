"""What speaks for and against a choice being a decision. The learned model sees too little of the agent's message."""

import math
from dataclasses import replace

from sayonce.reading.offline.choices.lexicon import Role, fold, phrase
from sayonce.reading.offline.choices.offers import Offer
from sayonce.reading.offline.choices.reading import Reading
from sayonce.reading.offline.choices.replies import acknowledges
from sayonce.reading.offline.choices.shapes.choice import Choice
from sayonce.reading.offline.choices.words import Words
from sayonce.text.options import option_terms, specific_terms

_AGENT_END = 500  # characters
_TYPED_START = 400
_AGENT_ROLES: tuple[Role, ...] = ("invitation", "proposal", "tradeoff", "weighing", "next_task", "service")
_CLOSING_ROLES: tuple[Role, ...] = ("invitation", "either", "service")
_TYPED_ROLES: tuple[Role, ...] = ("stance", "narrowing", "making_do", "errand", "approval")

Clues = dict[str, float]


def with_clues(choice: Choice, reading: Reading, offer: Offer, previous: str, reply: str = "") -> Choice:
    typed = Words.of(" ".join(sentence.text for sentence in reading.sentences)[:_TYPED_START])
    clues = _of_agent(reading.turn.agent_text, offer) | _of_person(reading, typed, previous)
    clues |= _shared(typed.text, reading.turn.agent_text, offer) | _of_choice(choice, reading)
    clues["acknowledged"] = acknowledges(reply)
    return replace(choice, clues=tuple((name, float(value)) for name, value in clues.items() if value))


def _of_agent(message: str, offer: Offer) -> Clues:
    end, closing = Words.of(message[-_AGENT_END:]), Words.of(offer.closing)
    offered = [question for question in offer.questions if question.invites]
    return {
        "agent_silent": not message,
        "agent_asks": bool(closing),
        "agent_lists": any(question.listed for question in offered),
        "agent_lists_services": any(Words.of(question.intro).find("service") for question in offered),
        "agent_contrasts": any(not question.listed for question in offered),
        **{f"agent_{role}": math.log1p(len(phrase(role).findall(end.shape))) for role in _AGENT_ROLES},
        **{f"closing_{role}": bool(closing.find(role)) for role in _CLOSING_ROLES},
    }


def _of_person(reading: Reading, typed: Words, previous: str) -> Clues:
    return {
        "asked_before": "?" in fold(previous[:_TYPED_START]),
        "asks": reading.sentences[0].shape.endswith("?") if reading.sentences else False,
        **{f"force_{clause.force}": True for clause in reading.clauses[:4] if clause.force != "bare"},
        **{f"typed_{role}": bool(typed.find(role)) for role in _TYPED_ROLES},
    }


def _shared(typed: str, message: str, offer: Offer) -> Clues:
    """A choice takes up the agent's words; a new wish brings its own."""
    said = specific_terms(typed)
    names = (specific_terms(option.name) for each in offer.questions if each.invites for option in each.options)
    return {
        "echoes_message": len(said & option_terms(message)) / (len(said) + 1),
        "echoes_end": len(said & option_terms(message[-_AGENT_END:])) / (len(said) + 1),
        "echoes_closing": math.log1p(len(said & option_terms(offer.closing))),
        "echoes_option": max((len(said & name) / (len(name) + 1) for name in names), default=0),
    }


def _of_choice(choice: Choice, reading: Reading) -> Clues:
    unclear = choice.unclear or choice.restated
    clues: Clues = {"certain": choice.certain, "unclear": unclear, "late": choice.sentence > 1}
    if not choice.thread or not choice.thread.question.options:
        return clues
    question = choice.thread.question
    intro = Words.of(question.intro)
    others = [Words.of(name) for name in choice.alternatives]
    labels_one = choice.shape == "label" and question.listed and "; " not in choice.chosen
    return clues | {
        "labels_a_rival": labels_one and choice.thread.offers_rivals,
        "listed": question.listed,
        "list_of_services": bool(intro.find("service")),
        "list_of_tasks": bool(intro.find("next_task")),
        "fresh": choice.thread.is_fresh(reading.turn),
        "goes_ahead": question.options[0].name == choice.chosen and not question.listed,
        "chose_several": "; " in choice.chosen,
        "over_holding_off": all(other.find("hold_off") for other in others),
        "over_errands": sum(bool(other.opens_with("errand")) for other in others) / max(len(others), 1),
    }
