import sys

import pytest

from guarded import Guarded


@pytest.fixture
def guarded(project, home, capfd, monkeypatch):
    if sys.platform == "win32":
        pytest.skip("the hook in the settings needs a POSIX shell")
    monkeypatch.setenv("PATH", "/usr/bin:/bin")
    return Guarded(project, home, capfd)
