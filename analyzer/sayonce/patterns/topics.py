"""Group mentions into topics: one for each rule, however it was worded."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from sayonce.directives.compare import Sides, overlap, relate, sides, similarity
from sayonce.model.topics import Mention, Topic

# These two bound the work for one mention, so that grouping stays linear.
GROUPS_PER_TERM = 24
CANDIDATES = 4
LEAST_OVERLAP = 0.2
# A passing order neither takes back a rule nor is worth replacing.
CHANGE_OF_MIND_STANDING = 0.3


@dataclass(slots=True)
class _Group:
    """Mentions are compared with the leader only, so a group cannot drift from one subject to the next."""

    leader: Mention
    sides: Sides
    members: dict[str, Mention] = field(default_factory=dict)  # by turn
    opposites: list[int] = field(default_factory=list)

    def add(self, mention: Mention) -> None:
        self.members.setdefault(mention.evidence.turn or mention.key, mention)

    @property
    def last_word(self) -> tuple[float, str, int, str]:
        return max((time_order(m) for m in self.members.values() if not m.one_off), default=time_order(self.leader))

    @property
    def is_meant(self) -> bool:
        is_contrast = bool(self.sides.wanted and self.sides.unwanted)
        return not self.leader.one_off and (is_contrast or self.leader.standing >= CHANGE_OF_MIND_STANDING)


def time_order(mention: Mention) -> tuple[float, str, int, str]:
    return mention.evidence.time or 0.0, mention.evidence.source, mention.position, mention.key


def group_mentions(mentions: Sequence[Mention]) -> list[Topic]:
    """The topics, oldest first. A rule that the person later reversed appears only in its successor's `replaces`."""
    groups: list[_Group] = []
    by_term: defaultdict[str, list[int]] = defaultdict(list)
    by_subject: dict[Sides, int] = {}
    for mention in sorted(mentions, key=lambda m: (m.one_off, -m.standing, m.key)):
        said = sides(mention.directive)
        same, opposites = by_subject.get(said), []
        if same is None:
            same, opposites = _match(mention, said, groups, by_term)
        if same is None:
            same = len(groups)
            groups.append(_Group(mention, said, opposites=opposites))
            for term in said.subject:
                if len(by_term[term]) < GROUPS_PER_TERM:
                    by_term[term].append(same)
        if said.subject:
            by_subject[said] = same
        groups[same].add(mention)
    return sorted(_settle(groups), key=lambda topic: time_order(topic.mentions[0]))


def _match(
    mention: Mention, said: Sides, groups: list[_Group], by_term: dict[str, list[int]]
) -> tuple[int | None, list[int]]:
    """The group that states the same rule, and those that state its opposite."""
    shared = Counter(number for term in said.subject for number in by_term.get(term, ()))
    size = len(said.subject)
    nearest = sorted(shared, key=lambda number: (-shared[number] / (size + len(groups[number].sides.subject)), number))
    opposites = []
    for number in nearest[:CANDIDATES]:
        group = groups[number]
        if overlap(said.subject, group.sides.subject) < LEAST_OVERLAP:
            continue
        verdict = relate(said, group.sides, similarity(mention.vector, group.leader.vector))
        if verdict == "same":
            return number, []
        if verdict == "opposite":
            opposites.append(number)
    return None, opposites


def _settle(groups: list[_Group]) -> list[Topic]:
    """Of two opposite rules, keep the one that was said last."""
    replaced: defaultdict[int, list[Mention]] = defaultdict(list)
    reversed_groups = set()
    for number, group in enumerate(groups):
        for other in group.opposites:
            if group.is_meant and groups[other].is_meant:
                older, newer = sorted((number, other), key=lambda n: groups[n].last_word)
                reversed_groups.add(older)
                replaced[newer].extend(groups[older].members.values())
    return [
        Topic(tuple(sorted(group.members.values(), key=time_order)), tuple(sorted(replaced[number], key=time_order)))
        for number, group in enumerate(groups)
        if number not in reversed_groups
    ]
