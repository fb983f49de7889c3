"""Group mentions into topics: one for each rule, however it was worded."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from sayonce.directives.compare import LIKELY_RULE, Sides, is_swap, relate, sides, similarity
from sayonce.directives.index import SubjectIndex
from sayonce.model.topics import Mention, Topic

# Two likely rules on one subject are more often one rule than two passing remarks are.
LIKELY_RULE_CREDIT = 0.2
# A passing remark joins a rule only if it shares this much of its terms.
REMARK_OVERLAP = 0.33

Moment = tuple[float, str, int, str]


@dataclass(slots=True)
class _Group:
    """Mentions are compared with the leader only, so a group cannot drift from one subject to the next."""

    leader: Mention
    sides: Sides
    opposites: list[int]
    members: dict[str, Mention] = field(default_factory=dict)  # by turn


def group_mentions(mentions: Sequence[Mention]) -> list[Topic]:
    """The topics, oldest first. A rule that the person later reversed appears only in its successor's `replaces`."""
    groups: list[_Group] = []
    index = SubjectIndex()
    seen: dict[Sides, int] = {}
    for mention in sorted(mentions, key=lambda m: (m.one_off, -m.standing, m.key)):
        said = sides(mention.directive)
        number, opposites = (seen[said], []) if said in seen else _match(mention, said, groups, index)
        if number is None:
            number = len(groups)
            groups.append(_Group(mention, said, opposites))
            index.add(said)
        if said.subject:
            seen[said] = number
        groups[number].members.setdefault(mention.evidence.turn or mention.key, mention)
    return sorted(_settle(groups), key=lambda topic: _moment(topic.mentions[0]))


def _match(mention: Mention, said: Sides, groups: list[_Group], index: SubjectIndex) -> tuple[int | None, list[int]]:
    """The group that states the same rule, or else those that state its opposite."""
    opposites = []
    is_likely = mention.standing >= LIKELY_RULE
    for number in index.nearest(said) if is_likely else index.nearest(said, REMARK_OVERLAP)[:2]:
        closeness = similarity(mention.vector, groups[number].leader.vector)
        if closeness is not None and is_likely:
            closeness += LIKELY_RULE_CREDIT
        verdict = relate(said, groups[number].sides, closeness)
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
            if _is_change_of_mind(group, groups[other]):
                older, newer = sorted((number, other), key=lambda n: _last_word(groups[n]))
                reversed_groups.add(older)
                replaced[newer].extend(groups[older].members.values())
    return [
        Topic(tuple(sorted(group.members.values(), key=_moment)), tuple(sorted(replaced.get(number, ()), key=_moment)))
        for number, group in enumerate(groups)
        if number not in reversed_groups
    ]


def _is_change_of_mind(a: _Group, b: _Group) -> bool:
    """A remark or a passing order neither takes back a rule nor is worth replacing."""
    if a.leader.one_off or b.leader.one_off:
        return False
    return is_swap(a.sides, b.sides) or all(g.leader.standing >= LIKELY_RULE and g.leader.wording for g in (a, b))


def _last_word(group: _Group) -> Moment:
    return max(_moment(mention) for mention in group.members.values() if not mention.one_off)


def _moment(mention: Mention) -> Moment:
    return mention.evidence.time or 0.0, mention.evidence.source, mention.position, mention.key
