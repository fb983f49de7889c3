"""What a project's mentions amount to. Only the topics and mentions that have changed are looked at again."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

from sayonce.findings.known import KnownRules, index_written, possible_restatements, restatements
from sayonce.findings.temporal import topic_patterns
from sayonce.findings.topics import Grouping, Places, began
from sayonce.model.build import digest
from sayonce.model.suggestions import MemoryRule, Suggestion
from sayonce.model.topics import Mention, Pattern
from sayonce.store import codec
from sayonce.store.history import History
from sayonce.suggest.confidence import least_standing
from sayonce.suggest.stated import best_first, suggestion_for
from sayonce.system.config import Config, Sensitivity


def topic_findings(
    history: History,
    config: Config,
    sensitivity: Sensitivity,
    written: Sequence[MemoryRule],
    elsewhere: KnownRules[Mention] | None,
) -> tuple[list[Suggestion], list[Pattern]]:
    """What `suggest` and `topic_patterns` find in the history's topics."""
    grouping = Grouping(history.mentions, history.gists, history.memo.matches)
    history.memo.matches = grouping.matches
    in_files = cache(lambda: index_written(written))

    def judge(places: Places) -> object:
        topic = grouping.topic(places)
        patterns = topic_patterns(topic, config)
        return began(topic), patterns, suggestion_for(topic, patterns, in_files(), elsewhere, sensitivity)

    context = int(digest(config, sensitivity, written, elsewhere and elsewhere.checksum), 16)
    answers = []
    for places in grouping.places(least_standing(sensitivity)):
        serials = (tuple(map(history.serials.__getitem__, part)) for part in places)
        answers.append(history.memo.answer(hash((context, *serials)), partial(judge, places)))
    answers.sort(key=lambda answer: answer[0])
    suggestions = [_with_own_rule(codec.suggestion(fields), written) for _, _, fields in answers if fields]
    return best_first(suggestions), [codec.pattern(fields) for _, patterns, _ in answers for fields in patterns]


def restating_mentions(history: History, written: Sequence[MemoryRule]) -> list[Mention]:
    """Oldest first, the mentions that say one of the written rules again."""

    def restates(place: int) -> bool:
        return any(restatements(rule, [history.mentions[place]]) for rule in written)

    context = int(digest(*(rule.text for rule in written)), 16)
    return [
        history.mentions[place]
        for place in possible_restatements(written, history.gists)
        if history.memo.answer(hash((context, history.serials[place])), partial(restates, place))
    ]


def _with_own_rule(suggestion: Suggestion, written: Sequence[MemoryRule]) -> Suggestion:
    """A rule is stored without its vector."""
    if not suggestion.existing:
        return suggestion
    return replace(suggestion, existing=next(r for r in written if replace(r, vector=b"") == suggestion.existing))
