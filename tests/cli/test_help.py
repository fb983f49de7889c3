import subprocess
import sys

import pytest

from sayonce.cli.main import COMMANDS, cli, run


@pytest.mark.parametrize("flag", ["--help", "-h"])
def test_it_is_printed_without_click_and_is_complete(flag, capsys):
    done = subprocess.run([sys.executable, "-X", "importtime", "-m", "sayonce", flag], capture_output=True, text=True)
    assert done.returncode == 0 and "click" not in done.stderr
    assert all(f"  {name} " in done.stdout for name in COMMANDS)
    assert all(name in done.stdout for option in cli.params for name in option.opts)
    assert run([flag]) == 0 and capsys.readouterr().out == done.stdout
