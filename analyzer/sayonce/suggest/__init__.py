"""One module for each kind of suggestion."""

from sayonce.suggest import decided, failing, lesson, stale, stated
from sayonce.suggest.base import Suggester

# By the `kind` that their suggestions get. Where two offer the same line, the earlier one's is kept.
SUGGESTERS: dict[str, Suggester] = {
    "stated": stated.suggest,
    "decided": decided.suggest,
    "stale": stale.suggest,
    "failing": failing.suggest,
    "lesson": lesson.suggest,
}
