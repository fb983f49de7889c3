"""A choice whose option was not in play: a commit in the person's own words, or a yes to a proposal."""

import re

from sayonce.model.events import Turn
from sayonce.reading.offline.choices.clauses import Clause, ParsedTurn, own_sentences, read_clauses, reason_in
from sayonce.reading.offline.choices.phrases import Words, phrase
from sayonce.reading.offline.choices.picks import LONG_TURN, Choice, is_contested
from sayonce.reading.offline.choices.pointers import options_in, reference_in
from sayonce.reading.offline.choices.questions import LONGEST_NAME, LONGEST_QUESTION, Option, Question, name_in
from sayonce.reading.offline.choices.threads import Thread, Threads
from sayonce.text.language import language_of
from sayonce.text.options import kinds_of, known_names, option_terms, plain, specific_terms

_MOST_RIVALS = 5
_LONGEST_SUBJECT = 60
_WORD = re.compile(r"[A-Za-z][\w+#]*(?:\.js)?", re.ASCII)
_TRAILING = re.compile(r"(?:,? (?:please|pls|then|too|instead|i think|i guess))+$", re.IGNORECASE)
# Words that point at something that no record shows: "do 3", "your plan".
_POINTER = re.compile(r"(?<![\w.$-])(?:\d\d?|[B-H])(?![\w.-]| [a-z]+s\b)|\b(?:you|your|best|both|recommendations?)\b")


def stated(parsed: ParsedTurn, threads: Threads) -> Choice | None:
    """The first clause that commits to something, or else the first that asks for something."""
    if any(reference_in(clause.wanted, anywhere=True) for clause in parsed.clauses[:2]):
        return None  # its options are out of sight
    wishes = [each for each in parsed.clauses if each.force not in ("bare", "approval") and not each.asks]
    clause = min(wishes, key=lambda each: each.force != "commit", default=None)
    if clause is None or clause.refuses or len(parsed.turn.text) > LONG_TURN or _is_in_doubt(clause, parsed, threads):
        return None
    return _to_a_name(clause, parsed, threads) or _in_own_words(clause, parsed, threads.offer.closing)


def _is_in_doubt(clause: Clause, parsed: ParsedTurn, threads: Threads) -> bool:
    """Whether the turn goes on to question it, to refuse it or to commit to a rival."""
    own = Option(clause.wanted.text)
    rivals = [Option(each.wanted.text) for each in parsed.clauses if kinds_of(each.wanted.text) & kinds_of(own.name)]
    asked_later = (each for each in parsed.sentences[clause.number + 1 :] if each.shape.endswith("?"))
    if any(each.find("either") and option_terms(own.name) & option_terms(each.text) for each in asked_later):
        return True
    questions = [Question("", tuple({own, *rivals})), *(each.question for each in threads.fresh() if each.invites)]
    named = ((tuple(options_in(clause.wanted, question)), question) for question in questions)
    return any(picked and is_contested(picked, question, clause, parsed) for picked, question in named)


def _to_a_name(clause: Clause, parsed: ParsedTurn, threads: Threads) -> Choice | None:
    """As in "let's use Vite instead of webpack", or "I'll use SQLite" after "Which database?"."""
    name, old = name_in(clause.wanted), name_in(clause.rejected)
    if not name or clause.force not in ("commit", "order"):
        return None
    commits, reply = clause.force == "commit", parsed.turn.agent_text
    for thread in threads.open_questions():
        listed = tuple(option.name for option in thread.question.options)
        discussed = name.strip("`").lower() in reply.lower() or (known_names(name) and commits)
        fits = kinds_of(name) & kinds_of(" , ".join(listed)) if listed else discussed
        if fits and thread.precedes(parsed.turn, clause.number):
            others = tuple(each for each in listed if not option_terms(each) & option_terms(name))
            others = others or _rivals_in(reply, name)
            return Choice("name", name, others, thread.question.text, "", clause.number, thread, True)
    if not (old or (commits and known_names(name))):
        return None
    others = (old,) if old else _rivals_in(reply, name)
    certain = commits and bool(others or clause.sentence.find("reason"))
    return Choice("statement", name, others, _question_of(clause, name, others), "", clause.number, None, certain)


def _in_own_words(clause: Clause, parsed: ParsedTurn, closing: str) -> Choice | None:
    """Under the agent's question if the words take that up, and otherwise under the question that they imply."""
    chosen = _wording(clause)
    is_fragment = _POINTER.search(chosen) or chosen.count("(") != chosen.count(")")
    if is_fragment or clause.number > 1 or Words.of(chosen).opens_with("errand"):
        return None
    own, asked = specific_terms(chosen), Words.of(closing)
    others = (_tidy(clause.rejected),) if specific_terms(clause.rejected.text) else ()
    pronoun = phrase("pronoun").search(Words.of(chosen).shape)
    leans = pronoun is not None and chosen.count(" ", 0, pronoun.start()) < 3
    shared = len(own & specific_terms(closing))
    telling = len(own) > 1 or (own and clause.force == "commit") or shared
    if others:
        question = ""
    elif shared > 1 or (shared and leans) or (asked.find("either") and (shared or leans or len(own) < 2)):
        question = plain(closing, LONGEST_QUESTION)
    elif leans or not telling or language_of(parsed.turn.text) != "en":
        return None
    else:
        wish, is_deed = _tidy(_object_of(clause)), clause.force in ("request", "start")
        question = f"Should we {wish[:1].lower()}{wish[1:]}?" if is_deed else f"Should we go with {wish}?"
    return Choice("statement", chosen, others, question, sentence=clause.number)


def _wording(clause: Clause) -> str:
    """The clause, with the rest of its sentence where that is short and neither asks nor explains."""
    words = _object_of(clause)
    start = clause.sentence.text.find(words.text)
    if start < 0 or clause.rejected or clause.sentence.shape.endswith("?"):
        return _tidy(words)
    rest = clause.sentence.cut(start).before("reason")
    tail = rest.cut(len(words.text))
    continues = len(rest.text) <= LONGEST_NAME and not tail.opens_with("explanation")
    return _tidy(rest if continues and specific_terms(tail.without("assent").text) else words)


def _object_of(clause: Clause) -> Words:
    if clause.force not in ("request", "start"):
        return clause.wanted
    words = clause.words.without("polite").without("filler")
    return words.before("contrast") if clause.rejected else words


def _tidy(words: Words) -> str:
    return _TRAILING.sub("", plain(words.text, LONGEST_NAME))


def agreed_to_proposal(parsed: ParsedTurn, previous: Turn | None, closing: str) -> Choice | None:
    """A statement such as "I think we should use Postgres", from either side, and then the person's "yeah ok"."""
    if not parsed.only_assents or parsed.reverses:
        return None
    reply = parsed.turn.agent_text
    for text, speaker in ((reply[-LONG_TURN:].replace("**", ""), None), (previous.text if previous else "", previous)):
        clauses = [clause for each in own_sentences(text[:LONG_TURN]) for clause in read_clauses(each, 0)]
        proposals = [clause for clause in clauses if clause.force == "proposal" and not clause.negated]
        if not proposals:
            continue
        clause = proposals[-1]
        name, old = name_in(clause.wanted), name_in(clause.rejected)
        # Where the agent goes on to ask about something else, the assent answers that.
        asks_else = len(specific_terms(closing)) > 2 or known_names(closing)
        if not known_names(name) or (asks_else and known_names(closing) != known_names(name)):
            return None
        others = (old,) if old else _rivals_in(reply, name)
        if _rivals_in(reply.rpartition(clause.sentence.text)[2], name):
            return None  # the agent may have gone on to argue for one of them
        question = Question(_question_of(clause, name, (old,) if old else ()), (Option(name),))
        asked = speaker.evidence(clause.sentence.text) if speaker else None
        thread = Thread(question, parsed.turn.position - bool(asked), asked)
        return Choice("name", name, others, question.text, reason_in([clause.sentence], 0), 0, thread, True)
    return None


def _question_of(clause: Clause, name: str, others: tuple[str, ...]) -> str:
    """The "Redis or Memcached for sessions?" of "use Redis for sessions"."""
    options = " or ".join((name, *others)) if others else f"Should we use {name}"
    for words in (clause.wanted, clause.rejected):
        found = words.find("subject")
        subject = plain(words.cut(found.start()).text, _LONGEST_SUBJECT) if found else ""
        if specific_terms(subject) - specific_terms(options):
            return f"{options} {subject}?"
    return f"{options}?"


def _rivals_in(message: str, name: str) -> tuple[str, ...]:
    """The other technologies of the same kind that the message names."""
    kinds, named = kinds_of(name), known_names(message) - known_names(name)
    words = _WORD.findall(message) if kinds and named else []
    rivals = {known_names(word): word for word in words if known_names(word) & named and kinds_of(word) & kinds}
    return tuple(rivals.values())[:_MOST_RIVALS]
