"""Set up `.venv` and run the tests in it. Arguments go to pytest."""

import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def main() -> int:
    installed, wanted = ENVIRONMENT / "installed.toml", (ROOT / "pyproject.toml").read_bytes()
    if not installed.exists() or installed.read_bytes() != wanted:
        print(f"Installing sayonce and its test tools into {ENVIRONMENT}", file=sys.stderr)
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
        if subprocess.call([PYTHON, "-m", "pip", "install", "--quiet", "--editable", ".[test]"], cwd=ROOT):
            return 1
        installed.write_bytes(wanted)
    return subprocess.call([PYTHON, "-m", "pytest", *(sys.argv[1:] or ["-n", "auto"])], cwd=ROOT)


if __name__ == "__main__":
    sys.exit(main())
