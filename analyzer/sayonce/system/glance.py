"""Ask the file system each question once, for as long as nothing is written."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, TypeVar, cast

Lookup = TypeVar("Lookup", bound=Callable[..., object])

_answers: ContextVar[dict[Hashable, Any] | None] = ContextVar("answers", default=None)


@contextmanager
def at_one_glance() -> Iterator[None]:
    """For a block that changes no file that it looks at. Nothing is remembered outside it, or in another thread."""
    token = _answers.set({})
    try:
        yield
    finally:
        _answers.reset(token)


def once_a_glance(look_up: Lookup) -> Lookup:
    @wraps(look_up)
    def remembering(*arguments: Hashable) -> object:
        if (answers := _answers.get()) is None:
            return look_up(*arguments)
        if (question := (look_up, arguments)) not in answers:
            answers[question] = look_up(*arguments)
        return answers[question]

    return cast(Lookup, remembering)
