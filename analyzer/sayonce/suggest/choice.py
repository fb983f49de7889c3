"""Choose which of a topic's mentions to cite, and whose words to offer."""

from collections import Counter
from collections.abc import Sequence

from sayonce.model.signals import FAMILIES, Family, Kind
from sayonce.model.topics import Mention, Topic

# A mention is cited if its standing is this share of the best one's; a complaint, if it is the smaller share.
EVIDENCE_SHARE = 0.6
COMPLAINT_SHARE = 0.25
WORDING_SHARE = 0.5
COMFORTABLE_LENGTH = 110
_COMPLAINTS = frozenset(FAMILIES[Family.FRUSTRATION])


def strongest(topic: Topic) -> Mention:
    return max(topic.mentions, key=lambda mention: (not mention.one_off, mention.standing))


def worth_citing(topic: Topic, in_patterns: set[str]) -> list[Mention]:
    """Leave out the passing orders that happen to share the rule's words."""
    best = strongest(topic).standing
    insisted = any(Kind.REPETITION in mention.kinds for mention in topic.mentions)

    def share(mention: Mention) -> float:
        in_pattern = mention.key in in_patterns
        if in_pattern and insisted and mention.asks:
            return 0.0  # the mild first telling that "I already told you" refers to
        return COMPLAINT_SHARE if in_pattern or not _COMPLAINTS.isdisjoint(mention.kinds) else EVIDENCE_SHARE

    return [mention for mention in topic.mentions if not mention.one_off and mention.standing >= best * share(mention)]


def best_wording(cited: Sequence[Mention]) -> str:
    """Among the likelier mentions, a line that is short, complete and said most often; "" if none has one."""
    worded = [mention for mention in cited if mention.wording]
    likeliest = max((mention.standing for mention in worded), default=0.0)
    times = Counter(mention.wording for mention in worded)

    def merit(mention: Mention) -> float:
        directive = mention.directive
        is_complete = bool(directive.wanted and directive.unwanted) or bool(directive.condition)
        excess = max(0, len(mention.wording) - COMFORTABLE_LENGTH) / COMFORTABLE_LENGTH
        return mention.standing / (likeliest or 1) + 0.4 * is_complete + 0.1 * min(times[mention.wording], 3) - excess

    likely = [mention for mention in worded if mention.standing >= WORDING_SHARE * likeliest]
    return max(likely, key=merit).wording if likely else ""
