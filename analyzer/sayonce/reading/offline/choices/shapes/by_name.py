"""A pick that names its option: "let's go with Postgres", "set up the Postgres schema", "keep it local"."""

import re

from sayonce.reading.offline.choices.commits import MOST_CHARACTERS, Clause
from sayonce.reading.offline.choices.picks import Naming, named_in
from sayonce.reading.offline.choices.questions import Option, name_in
from sayonce.reading.offline.choices.reading import Reading
from sayonce.reading.offline.choices.shapes.choice import Choice, among
from sayonce.reading.offline.choices.threads import Thread, Threads
from sayonce.reading.offline.choices.words import Words
from sayonce.text.options import is_name, kinds_of, known_names, option_terms, specific_terms

_WORD = re.compile(r"[A-Za-z][\w+#]*(?:\.js)?", re.ASCII)
_ENTRY = re.compile(r"\n[-* ]*(?:\d[.)] )?| \d[.)] ")
_MOST_RIVALS = 5
_LATEST_SENTENCE = 4  # in which an option can be picked in passing


def picked_by_name(reading: Reading, threads: Threads) -> list[Choice]:
    """Every question that the turn plainly settles, or else the one option that it comes closest to naming."""
    certain: dict[Thread, Choice] = {}
    loose: list[tuple[Naming, Thread, Clause]] = []
    for clause in reading.clauses:
        if clause.negated or not clause.wanted or (clause.asks and clause.force == "bare"):
            continue
        said = clause.words.text if clause.force == "start" and not clause.rejected else clause.wanted.text
        taken: set[str] = set()
        for thread in _candidates(clause, threads):
            naming = named_in(said, thread.question) if thread.precedes(reading.turn, clause.number) else None
            if naming is None or naming.option.question or option_terms(naming.option.name) & taken:
                continue
            if _goes_through(thread, reading):
                continue
            if (clause.wanted.opens_with("dropping") and not _drops(naming.option)) or _refused(
                naming, thread, reading
            ):
                continue
            if thread.root.chosen and option_terms(naming.option.name) & option_terms(thread.root.chosen):
                taken |= option_terms(naming.option.name)  # saying it again decides nothing
            elif _is_certain(clause, naming, thread, reading):
                certain.setdefault(thread.root, among("name", (naming.option,), thread, clause.number, True))
                taken |= option_terms(naming.option.name)
            elif thread.is_fresh(reading.turn) and _is_likely(clause, naming, thread, reading):
                loose.append((naming, thread, clause))
    return list(certain.values()) or ([_closest(loose)] if loose else [])


def _goes_through(thread: Thread, reading: Reading) -> bool:
    """One who lists several options word for word is putting them in order, or quoting them."""
    entries = _ENTRY.split(reading.turn.text[:MOST_CHARACTERS].replace("`", "").casefold())
    names = (option.name.replace("`", "").casefold() for option in thread.question.options if option.name)
    return sum(any(entry.startswith(name) for entry in entries) for name in names) > 1


def _drops(option: Option) -> bool:
    """To "drop the cache" is to pick "Remove the cache" or "No cache", but not "Cache"."""
    words = Words.of(f"{option.name} , {option.detail}")
    return bool(words.find("dropping") or words.find("negation"))


def _refused(naming: Naming, thread: Thread, reading: Reading) -> bool:
    """Whether another clause says no to the option, in more of its words."""
    refusals = (named_in(clause.wanted.text, thread.question) for clause in reading.clauses if clause.negated)
    against = [each.hits for each in refusals if each and each.option is naming.option]
    return max(against, default=0) > naming.hits and not _drops(naming.option)


def _closest(loose: list[tuple[Naming, Thread, Clause]]) -> Choice:
    """The option that is named best, with any other of its list that is asked for as well."""
    best, thread, clause = max(loose, key=lambda at: at[0].hits + at[0].coverage + at[1].invites - at[2].number)
    also = [
        naming.option
        for naming, other, asking in loose
        if other is thread and thread.question.listed and asking.force != "bare" and naming.hits > 1
    ]
    picked = tuple(option for option in thread.question.options if option is best.option or option in also)
    return among("name", picked, thread, clause.number)


def _candidates(clause: Clause, threads: Threads) -> list[Thread]:
    names = clause.force in ("commit", "order") and bool(name_in(clause.wanted))
    return list(dict.fromkeys([*threads.fresh(), *threads.naming(clause.wanted.text, with_offers=names)]))


def _is_certain(clause: Clause, naming: Naming, thread: Thread, reading: Reading) -> bool:
    name, age = naming.option.name, reading.turn.position - thread.position
    whole = naming.coverage == 1 or (
        len(option_terms(name)) <= 4 and bool(known_names(name) & known_names(clause.wanted.text))
    )
    own = thread.root.asked is not None
    if not (whole or (own and naming.focus >= 0.5)) or (clause.asks and clause.force != "start"):
        return False
    if thread.root.chosen:  # a change of mind
        return clause.force in ("commit", "order") and naming.focus >= 0.5 and is_name(name)
    if clause.force == "commit":
        return naming.focus >= (0.25 if own or (thread.invites and is_name(name)) else 0.5)
    if not thread.invites or not (own or known_names(name) or (name.startswith("`") and not age)):
        return own and clause.force == "order" and naming.focus == 1
    if clause.force in ("order", "approval", "tentative", "proposal"):
        return naming.focus >= 0.5 or name_in(clause.wanted) == name
    several = len(thread.question.options) > 1
    if clause.force in ("start", "request"):
        starts = clause.force == "start" or naming.focus == 1 or _says_with(clause, name)
        return several and starts and is_name(name) and (own or bool(known_names(name)))
    alone = naming.focus == 1 and clause is reading.clauses[0] and not reading.only_assents
    return alone and several and (age <= 1 or thread.reopened)


def _says_with(clause: Clause, name: str) -> bool:
    return any(f" {word} {name.lower()}" in clause.words.text.lower() for word in ("with", "using", "in", "on"))


def _is_likely(clause: Clause, naming: Naming, thread: Thread, reading: Reading) -> bool:
    """Whether enough of the option is named; more is asked of a clause that comes late or asks for nothing."""
    if clause.number and clause.force == "bare" and (naming.focus < 0.75 or _follows_a_request(clause, reading)):
        return False  # a later remark on an option is as often against it
    if clause.number > _LATEST_SENTENCE and clause.force != "commit":
        return False
    if clause.number > 1 and naming.focus < 0.33:
        return False  # a further task that happens to mention the option
    if not thread.invites and (clause.number > 1 or reading.turn.text[:1].isdigit()):
        return False  # a remark on a step or a finding
    most = naming.hits >= 2 and naming.coverage >= 0.6
    if not most and naming.focus < (0.65 if naming.hits > 1 else 1) and not _names_outright(clause, naming, thread):
        return False  # a word or two in common, as any remark on the subject would have
    if thread.invites and not clause.number and naming.hits > 1 and naming.coverage == 1:
        return True
    if reading.only_assents or (clause.force == "bare" and naming.focus < 0.5 and not (most and naming.hits >= 3)):
        return False
    if clause.number and not thread.invites:
        return most and naming.coverage == 1
    if not thread.invites or reading.clauses[0].negated or (clause.number and clause.force != "commit"):
        return most or (naming.hits >= 2 and naming.focus >= 0.75)
    return naming.focus >= 0.33 or naming.coverage >= 0.5


def _follows_a_request(clause: Clause, reading: Reading) -> bool:
    """The second half of "I'd prefer real data, but happy to use stubs too" takes nothing back."""
    earlier = reading.clauses[: reading.clauses.index(clause)]
    return any(each.number == clause.number and each.force != "bare" for each in earlier)


def _names_outright(clause: Clause, naming: Naming, thread: Thread) -> bool:
    name = naming.option.name
    if clause.number or not specific_terms(clause.wanted.text) & option_terms(name):
        return False
    if not thread.question.listed or name.startswith("`") or naming.coverage == 1:
        return naming.focus >= 0.5
    return naming.coverage >= 0.5 and (clause.force == "commit" or is_name(name))


def named_afresh(reading: Reading, threads: Threads) -> Choice | None:
    """A commit to a name that the person's open question left unsaid: "Which database?" … "I'll use SQLite"."""
    reply = reading.turn.agent_text
    for clause in reading.clauses:
        name = name_in(clause.wanted) if clause.force in ("commit", "order") else ""
        if not name or clause.negated or clause.asks:
            continue
        for thread in threads.open_questions():
            listed = tuple(option.name for option in thread.question.options)
            rival = kinds_of(name) & kinds_of(" , ".join(listed))
            discussed = name.strip("`").lower() in reply.lower() or (known_names(name) and clause.force == "commit")
            if thread.precedes(reading.turn, clause.number) and (rival if listed else discussed):
                others = tuple(other for other in listed if option_terms(other) != option_terms(name)) or rivals_in(
                    reply, name
                )
                return Choice("name", name, others, thread.question.text, "", clause.number, thread, True, True)
    return None


def rivals_in(message: str, name: str) -> tuple[str, ...]:
    """The other technologies of the same kind that the message names."""
    kinds, seen, rivals = kinds_of(name), set(known_names(name)), []
    named = known_names(message) if kinds else frozenset()
    for word in dict.fromkeys(_WORD.findall(message) if named - seen else ()):
        names = known_names(word) & named
        if names - seen and kinds_of(word) & kinds:
            seen |= names
            rivals.append(word)
    return tuple(rivals[:_MOST_RIVALS])
