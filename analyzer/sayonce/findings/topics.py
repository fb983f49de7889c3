"""Group mentions into topics: one for each rule, however it was worded."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sayonce.findings.compare import LIKELY_RULE, is_swap, relate, sides, similarity, weight
from sayonce.findings.index import SubjectIndex
from sayonce.model.build import digest
from sayonce.model.topics import Gist, Matches, Mention, Topic

# Two likely rules on one subject are more often one rule than two passing remarks are.
LIKELY_RULE_CREDIT = 0.2
# A passing remark joins a rule only if it shares this much of its terms.
REMARK_OVERLAP = 0.33

_NO_MATCH = [0]

Moment = tuple[float, str, int, str]
Places = tuple[Iterable[int], Iterable[int]]  # among all mentions: those of a topic, and those that it replaces


@dataclass(slots=True, eq=False)
class _Group:
    """Mentions are compared with the leader only, so a group cannot drift from one subject to the next."""

    leader: int  # this and the members are places among the mentions
    answer: list[int]  # as in `Matches`
    members: dict[str, int]  # by turn


def group_mentions(mentions: Sequence[Mention]) -> list[Topic]:
    """The topics, oldest first. A rule that the person later reversed appears only in its successor's `replaces`."""
    return Grouping(mentions, list(map(gist_of, mentions)), {}).topics()


def began(topic: Topic) -> Moment:
    return _moment(topic.mentions[0])


def gist_of(mention: Mention) -> Gist:
    said, place = sides(mention.directive), mention.evidence
    directive = _checksum(sorted(said.wanted), sorted(said.unwanted), sorted(said.condition))
    return Gist(
        mention.one_off,
        -mention.standing,
        mention.key,
        place.time or 0,
        place.source,
        place.line,
        place.turn or mention.key,
        sorted(said.subject),
        weight(said.subject),
        directive,
        _checksum(mention.one_off, mention.standing, mention.key, directive, mention.vector.hex()),
    )


class Grouping:
    """Each mention, the likeliest rules first, joins a group or starts one.

    Which it does depends only on itself and on the leaders that the index could offer for it. Where their checksums
    are as in the `earlier` matches, that answer is taken and the mention is not looked at, whatever else has changed.
    """

    def __init__(self, mentions: Sequence[Mention], gists: Sequence[Gist], earlier: Matches) -> None:
        self.matches: Matches = {}
        self._mentions, self._gists, self._earlier = mentions, gists, earlier
        self._groups: list[_Group] = []
        self._by_checksum: dict[int, _Group] = {}
        self._index = SubjectIndex()
        seen: dict[int, _Group] = {}
        for place in sorted(range(len(gists)), key=gists.__getitem__):
            gist = gists[place]
            group = seen.get(gist.directive) or self._group_for(place, gist)
            if gist.subject:
                seen[gist.directive] = group
            group.members.setdefault(gist.turn, place)

    def topics(self, least_standing: float = 0.0) -> list[Topic]:
        return sorted(map(self.topic, self.places(least_standing)), key=began)

    def places(self, least_standing: float = 0.0) -> list[Places]:
        """Those of each topic, less the topics that are one mention of a standing below `least_standing`."""
        reversed_groups, replaced = self._reversals()
        return [
            (group.members.values(), replaced.get(group, ()))
            for group in self._groups
            if len(group.members) > 1 or -self._gists[group.leader].rank >= least_standing
            if group not in reversed_groups
        ]

    def topic(self, places: Places) -> Topic:
        return Topic(*map(self._in_order, places))

    def _group_for(self, place: int, gist: Gist) -> _Group:
        question = hash((gist.checksum, self._index.checksum(gist.subject)))
        answer = self._earlier.get(question)
        if answer != _NO_MATCH and not (answer and self._by_checksum.keys() >= set(filter(None, answer))):
            answer = self._match(self._mentions[place])  # there was none, or it is garbled
        self.matches[question] = answer
        if answer[0]:
            return self._by_checksum[answer[0]]
        group = self._by_checksum[gist.checksum] = _Group(place, answer, {})
        self._groups.append(group)
        self._index.add_subject(gist.subject, gist.weight, gist.checksum)
        return group

    def _match(self, mention: Mention) -> list[int]:
        """The leader that states the same rule, or else 0 and those that state its opposite."""
        said, opposites = sides(mention.directive), []
        is_likely = mention.standing >= LIKELY_RULE
        for number in self._index.nearest(said) if is_likely else self._index.nearest(said, REMARK_OVERLAP)[:2]:
            place = self._groups[number].leader
            leader = self._mentions[place]
            closeness = similarity(mention.vector, leader.vector)
            if closeness is not None and is_likely:
                closeness += LIKELY_RULE_CREDIT
            verdict = relate(said, sides(leader.directive), closeness)
            if verdict == "same":
                return [self._gists[place].checksum]
            if verdict == "opposite":
                opposites.append(self._gists[place].checksum)
        return [0, *opposites]

    def _reversals(self) -> tuple[set[_Group], dict[_Group, list[int]]]:
        """Of two opposite rules, the one said last stands. Returns the others, and the mentions that each replaces."""
        reversed_groups = set()
        replaced: defaultdict[_Group, list[int]] = defaultdict(list)
        for group in self._groups:
            for checksum in group.answer[1:]:
                other = self._by_checksum[checksum]
                if _is_change_of_mind(self._mentions[group.leader], self._mentions[other.leader]):
                    older, newer = sorted((group, other), key=self._last_word)
                    reversed_groups.add(older)
                    replaced[newer].extend(older.members.values())
        return reversed_groups, replaced

    def _last_word(self, group: _Group) -> Moment:
        return max(_moment(self._mentions[place]) for place in group.members.values() if not self._gists[place].one_off)

    def _in_order(self, places: Iterable[int]) -> tuple[Mention, ...]:
        return tuple(sorted(map(self._mentions.__getitem__, places), key=_moment))


def _checksum(*parts: object) -> int:
    return int(digest(*parts), 16)


def _is_change_of_mind(a: Mention, b: Mention) -> bool:
    """A remark or a passing order neither takes back a rule nor is worth replacing."""
    if a.one_off or b.one_off:
        return False
    are_rules = all(mention.standing >= LIKELY_RULE and mention.wording for mention in (a, b))
    return are_rules or is_swap(sides(a.directive), sides(b.directive))


def _moment(mention: Mention) -> Moment:
    return mention.evidence.time or 0.0, mention.evidence.source, mention.position, mention.key
