import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayonce.text.jsonedit import append, parse, remove

TEXT = st.text(alphabet='a"\\/*,:{}[] é\n', max_size=5)
VALUES = st.recursive(
    st.none() | st.integers() | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
)
INDENTS = st.sampled_from([None, 2, "\t"])


@given(st.dictionaries(TEXT, VALUES, max_size=3), VALUES, INDENTS)
@pytest.mark.slow
def test_removing_what_was_added_gives_the_same_text(settings, value, indent):
    text = json.dumps(settings, indent=indent, ensure_ascii=False)
    added = append(text, ("hooks", "event"), value)
    assert json.loads(added) == settings | {"hooks": {"event": [value]}}
    assert remove(added, ("hooks",)) == text


@given(st.lists(VALUES, min_size=1, max_size=4), st.integers(0, 3), INDENTS)
def test_any_item_can_be_removed(items, index, indent):
    index %= len(items)
    text = json.dumps({"list": items}, indent=indent)
    assert json.loads(remove(text, ("list", index))) == {"list": items[:index] + items[index + 1 :]}


def test_comments_around_a_removed_item_stay():
    text = remove('{"a": 1, // one\n  "b": 2} /* two */', ("b",))
    assert parse(text, comments=True) == {"a": 1}
    assert "// one" in text
    assert "/* two */" in text
