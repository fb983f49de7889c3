from hypothesis import given
from hypothesis import strategies as st

from sayonce.findings.compare import sides
from sayonce.findings.index import ENTRIES_PER_TERM, SubjectIndex
from sayonce.model.topics import Directive

SAID = st.lists(st.sampled_from(["pnpm", "zod", "vitest"]), min_size=1).map(
    lambda terms: sides(Directive(tuple(terms)))
)


def index_of(entries):
    index = SubjectIndex()
    for said in entries:
        index.add(said)
    return index


@given(st.lists(st.tuples(SAID, st.booleans()), min_size=3 * ENTRIES_PER_TERM, max_size=4 * ENTRIES_PER_TERM), SAID)
def test_a_view_answers_as_if_the_hidden_had_never_been_added(entries, asked):
    kept = [number for number, (_, hidden) in enumerate(entries) if not hidden]
    view = index_of(said for said, _ in entries).without(set(range(len(entries))) - set(kept))
    smaller = index_of(entries[number][0] for number in kept)
    assert view.nearest(asked) == [kept[number] for number in smaller.nearest(asked)]
