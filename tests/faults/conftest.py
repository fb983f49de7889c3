import pytest

from memory_desk import Desk


@pytest.fixture
def desk(project, capsys):
    return Desk(project, capsys)
