"""Choose which of a topic's statements to cite, and whose words to offer."""

from collections import Counter
from collections.abc import Sequence

from sayonce.model.readings import Statement
from sayonce.model.signals import FAMILIES, Family, Kind
from sayonce.model.topics import Topic

# A statement is cited if its standing is this share of the best one's; a complaint, if it is the smaller share.
EVIDENCE_SHARE = 0.6
COMPLAINT_SHARE = 0.25
WORDING_SHARE = 0.5
COMFORTABLE_LENGTH = 110
_COMPLAINTS = frozenset(FAMILIES[Family.FRUSTRATION])


def strongest(topic: Topic) -> Statement:
    return max(topic.statements, key=lambda item: (item.worded_by == "llm", not item.one_off, item.standing))


def worth_citing(topic: Topic, in_patterns: set[str]) -> list[Statement]:
    """Leave out the passing orders that happen to share the rule's words."""
    best = strongest(topic).standing
    insisted = any(Kind.REPETITION in statement.kinds for statement in topic.statements)

    def share(statement: Statement) -> float:
        in_pattern = statement.key in in_patterns
        if in_pattern and insisted and statement.asks:
            return 0.0  # the mild first telling that "I already told you" refers to
        return COMPLAINT_SHARE if in_pattern or not _COMPLAINTS.isdisjoint(statement.kinds) else EVIDENCE_SHARE

    return [
        statement
        for statement in topic.statements
        if not statement.one_off and statement.standing >= best * share(statement)
    ]


def best_wording(cited: Sequence[Statement]) -> str:
    """Among the likelier statements, a line that is short, complete and said most often; "" if none has one."""
    worded = [item for item in cited if item.worded_by == "llm"] or [item for item in cited if item.wording]
    likeliest = max((statement.standing for statement in worded), default=0.0)
    times = Counter(statement.wording for statement in worded)

    def merit(statement: Statement) -> float:
        directive = statement.directive
        is_complete = bool(directive.wanted and directive.unwanted) or bool(directive.condition)
        excess = max(0, len(statement.wording) - COMFORTABLE_LENGTH) / COMFORTABLE_LENGTH
        return (
            statement.standing / (likeliest or 1) + 0.4 * is_complete + 0.1 * min(times[statement.wording], 3) - excess
        )

    likely = [statement for statement in worded if statement.standing >= WORDING_SHARE * likeliest]
    return max(likely, key=merit).wording if likely else ""
