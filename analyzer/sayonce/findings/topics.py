"""Group statements into topics: one for each rule, however it was worded."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from sayonce.findings.compare import LIKELY_RULE, Sides, is_swap, may_relate, relate, sides, similarity, takes_back
from sayonce.findings.index import SubjectIndex
from sayonce.findings.known import moment
from sayonce.findings.temporal import topic_patterns
from sayonce.model.readings import Statement
from sayonce.model.signals import Kind
from sayonce.model.topics import Topic
from sayonce.system.config import Config
from sayonce.text.terms import comparable

# Two likely rules on one subject are more often one rule than two passing remarks are.
_LIKELY_RULE_CREDIT = 0.2
# A passing remark joins a rule only if it shares this much of its terms.
_REMARK_OVERLAP = 0.33
_REACH = 24
_MANY_TOPICS = 2000  # more than a usual history has in all


@dataclass(slots=True, eq=False)
class _Group:
    """Statements are compared with the leader only, so a group cannot drift from one subject to the next."""

    leader: Statement
    said: Sides
    opposites: list["_Group"]
    members: dict[str, Statement] = field(default_factory=dict)  # by turn

    @property
    def last_word(self) -> Statement:
        return max((item for item in self.members.values() if not item.one_off), key=moment, default=self.leader)


def find_topics(statements: Iterable[Statement], config: Config, least: float = 0.0) -> list[Topic]:
    """Oldest first. A rule that was taken back is left out; one that was reversed is in its successor's `replaces`.

    In a long history, a remark with a standing under `least` counts only if it repeats or reverses a rule.
    """
    groups = _grouped(statements, least)
    reversed_groups, replaced = _reversals(groups)
    topics = []
    for group in groups:
        told = _in_order(item for item in group.members.values() if not item.withdraws)
        is_withdrawn = len(told) < len(group.members) and group.last_word.withdraws
        if told and not is_withdrawn and group not in reversed_groups:
            topics.append(Topic(told, _in_order(replaced.get(group, ())), topic_patterns(told, config)))
    return sorted(topics, key=lambda topic: moment(topic.statements[0]))


def _grouped(statements: Iterable[Statement], least: float) -> list[_Group]:
    """Each statement joins a group or starts one: first a language model's, then the likeliest rules."""
    groups: list[_Group] = []
    index = SubjectIndex[_Group](_REACH)
    seen: dict[Sides | str, _Group] = {}
    for statement in sorted(statements, key=_precedence):
        is_weak = len(groups) >= _MANY_TOPICS and statement.standing < least and statement.worded_by != "llm"
        if is_weak and not (statement.asks or statement.withdraws or _chooses(statement)):
            continue
        said = sides(statement.directive)
        if _names_a_subject(statement):
            for meant in index.nearest(said):
                if takes_back(said, meant.said):
                    meant.members.setdefault(statement.evidence.turn or statement.key, statement)
            continue
        name = comparable(statement.wording) if statement.worded_by == "llm" else said
        group = seen.get(name)
        if group is None:
            if is_weak and not (_chooses(statement) or Kind.REPETITION in statement.kinds):
                continue
            group = _group_for(statement, said, index)
            if not group.members:
                if is_weak and not group.opposites:
                    continue
                groups.append(group)
                index.add(said, group)
            if said.subject or statement.worded_by == "llm":
                seen[name] = group
        group.members.setdefault(statement.evidence.turn or statement.key, statement)
    for group in groups:
        opposed = (seen.get(comparable(item.opposes)) for item in group.members.values() if item.opposes)
        group.opposites += (other for other in opposed if other and other is not group)
    return groups


def _precedence(statement: Statement) -> tuple[bool, bool, bool, float, str]:
    by_person = statement.worded_by != "llm"
    return _names_a_subject(statement), by_person, statement.one_off, -statement.standing, statement.key


def _names_a_subject(statement: Statement) -> bool:
    """Whether it takes back whichever rules are about something, where a model would give the rule itself."""
    return statement.withdraws and not statement.wording


def _chooses(statement: Statement) -> bool:
    """However weak, "this, not that" can reverse a rule."""
    return bool(statement.directive.wanted and statement.directive.unwanted)


def _group_for(statement: Statement, said: Sides, index: SubjectIndex[_Group]) -> _Group:
    """The group of the same rule, or else a new one that knows its opposites."""
    opposites = []
    is_likely, by_model = statement.standing >= LIKELY_RULE, statement.worded_by == "llm"
    for group in index.nearest(said) if is_likely else index.nearest(said, _REMARK_OVERLAP, 2):
        # A model says so itself when a rule is a repeat, and does not give one rule twice for one turn.
        if by_model and (
            statement.evidence.turn in group.members
            or comparable(statement.opposes) == comparable(group.leader.wording)
        ):
            continue
        if not may_relate(said, group.said):
            continue
        closeness = None if by_model else similarity(statement.vector, group.leader.vector)
        if closeness is not None and is_likely:
            closeness += _LIKELY_RULE_CREDIT
        verdict = relate(said, group.said, closeness)
        if verdict == "same":
            return group
        if verdict == "opposite":
            opposites.append(group)
    return _Group(statement, said, opposites)


def _reversals(groups: list[_Group]) -> tuple[set[_Group], dict[_Group, list[Statement]]]:
    """Of two opposite rules, the one said last stands. Returns the others, and the statements that each replaces."""
    reversed_groups = set()
    replaced: defaultdict[_Group, list[Statement]] = defaultdict(list)
    for group in groups:
        for other in dict.fromkeys(group.opposites):
            if _is_change_of_mind(group, other):
                older, newer = sorted((group, other), key=lambda each: moment(each.last_word))
                reversed_groups.add(older)
                replaced[newer].extend(older.members.values())
    return reversed_groups, replaced


def _is_change_of_mind(a: _Group, b: _Group) -> bool:
    """A remark or a passing order neither takes back a rule nor is worth replacing."""
    if any(group.leader.one_off or group.last_word.withdraws for group in (a, b)):
        return False
    are_rules = all(group.leader.standing >= LIKELY_RULE and group.leader.wording for group in (a, b))
    return are_rules or is_swap(a.said, b.said)


def _in_order(statements: Iterable[Statement]) -> tuple[Statement, ...]:
    return tuple(sorted(statements, key=moment))
