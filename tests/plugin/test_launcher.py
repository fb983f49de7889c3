"""The launcher's own set-up, with the real venv, pip and uv. A stand-in package keeps most of it off the network."""

import ast
import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from conversations import PNPM, claude_log
from memory_desk import put
from sayonce import __version__
from unattended import ROOT, SAYONCE, eventually, export, listing

PYTHON = os.path.realpath(sys.executable)
UV = shutil.which("uv", path=f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
needs_uv = pytest.mark.skipif(not UV, reason="uv is not installed")
PYPROJECT = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n'
BACKEND = """
import zipfile

def build_wheel(wheel_directory, config_settings=None, metadata_directory=None):
    name, info = "sayonce-1-py3-none-any.whl", "sayonce-1.dist-info"
    with zipfile.ZipFile(f"{wheel_directory}/{name}", "w") as wheel:
        wheel.write("analyzer/stand_in.py", "stand_in.py")
        wheel.writestr(f"{info}/METADATA", "Metadata-Version: 2.1\\nName: sayonce\\nVersion: 1\\n")
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n")
        wheel.writestr(f"{info}/entry_points.txt", "[console_scripts]\\nsayonce = stand_in:main\\n")
        wheel.writestr(f"{info}/RECORD", "")
    return name
"""


class Plugin:
    """A plugin's folder, on a machine whose PATH holds only what a test puts there."""

    def __init__(self, scratch):
        self.root, self.bin = scratch / "the plugin", scratch / "bin"
        self.environments = Path(os.environ["SAYONCE_HOME"], "environments")
        self.variables = os.environ | {"PATH": str(self.bin), "PIP_NO_INDEX": "1", "UV_OFFLINE": "1"}
        shutil.copytree(ROOT / "scripts", self.root / "scripts", ignore=shutil.ignore_patterns("__pycache__"))
        self.bin.mkdir()
        (self.root / "analyzer").mkdir()
        (self.root / "pyproject.toml").write_text(PYPROJECT)
        (self.root / "backend.py").write_text(BACKEND)
        (self.root / "requirements.lock").touch()
        self.release("one")

    def release(self, name):
        code = f"import sys\ndef main():\n    print({name!r}, *sys.argv[1:])\n    return 3 * ('fail' in sys.argv)\n"
        (self.root / "analyzer" / "stand_in.py").write_text(code)

    def begin(self, *arguments, python=PYTHON):
        command = [python, self.root / "scripts" / "launch.py", *arguments]
        return subprocess.Popen(command, env=self.variables, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)

    def launch(self, *arguments, python=PYTHON):
        process = self.begin(*arguments, python=python)
        output, errors = process.communicate(timeout=900)
        return process.returncode, output, errors

    def hook(self, event):
        event = json.dumps({"hook_event_name": event, "cwd": str(self.bin)})
        command = [PYTHON, self.root / "scripts" / "hook.py"]
        return subprocess.run(command, input=event, env=self.variables, capture_output=True, text=True).stdout

    def built(self):
        return [path.parent for path in self.environments.glob("*/ready") if not path.parent.is_symlink()]


@pytest.fixture
def plugin(tmp_path):
    return Plugin(tmp_path)


@pytest.fixture
def with_uv(plugin):
    (plugin.bin / "uv").symlink_to(UV)
    return plugin


def test_an_installed_sayonce_is_used(plugin):
    (plugin.bin / "sayonce").symlink_to(SAYONCE)
    assert plugin.launch("--version") == (0, f"sayonce, version {__version__}\n", "")
    assert not plugin.environments.exists()


@pytest.mark.slow
def test_venv_and_pip_set_up_once_for_several_launches_and_leave_the_plugin_alone(plugin):
    (plugin.bin / "sayonce").symlink_to(plugin.root / "scripts" / "launch.py")  # which is no installed sayonce
    before = listing(plugin.root)
    results = [process.communicate(timeout=600) for process in [plugin.begin("a b") for _ in range(3)]]
    assert [output for output, _ in results] == ["one a b\n"] * 3
    assert sum("setting up in" in errors for _, errors in results) == 1
    assert plugin.launch("fail") == (3, "one fail\n", "")
    assert listing(plugin.root) == before
    assert plugin.environments.parent.stat().st_mode & 0o777 == 0o700


@needs_uv
@pytest.mark.parametrize("lost", ["ready", "bin/python", "bin/sayonce"])
@pytest.mark.slow
def test_a_half_built_environment_is_built_again(with_uv, lost):
    with_uv.launch()
    [environment] = with_uv.built()
    assert "uv = " in (environment / "pyvenv.cfg").read_text()
    (environment / lost).unlink()
    status, output, errors = with_uv.launch()
    assert (status, output) == (0, "one\n") and "setting up in" in errors


@needs_uv
@pytest.mark.slow
def test_an_update_gets_its_own_environment_and_a_retired_one_still_leads_to_a_python(with_uv):
    with_uv.launch()
    [first] = with_uv.built()
    with_uv.release("two")
    assert with_uv.launch()[1] == "two\n" and len(with_uv.built()) == 2
    os.utime(first / "ready", (0, 0))
    with_uv.release("three")
    with_uv.launch()
    assert first not in with_uv.built() and len(with_uv.built()) == 2
    assert subprocess.check_output([first / "bin" / "python", "-c", "import stand_in; stand_in.main()"]) == b"three\n"
    with_uv.release("one")
    assert with_uv.launch()[1] == "one\n"


@needs_uv
def test_the_persons_own_files_in_the_state_folder_are_left_alone(with_uv):
    hooks = with_uv.environments.with_name("hooks")
    own = [put(with_uv.environments, "thesis/pyvenv.cfg", "mine"), put(hooks, "hooks.json", "{}")]
    with_uv.hook("SessionStart")
    eventually(lambda: (hooks / "worker.log").exists() and not list(hooks.glob("*-*.json")))
    assert [file.read_text() for file in own] == ["mine", "{}"]


@needs_uv
@pytest.mark.slow
def test_a_hook_sets_up_in_the_background(with_uv):
    before = listing(with_uv.root)
    assert with_uv.hook("SessionStart") == ""
    log = with_uv.environments.with_name("hooks") / "worker.log"
    eventually(lambda: log.exists() and log.read_text() == "one catch-up\n")
    assert listing(with_uv.root) == before


@pytest.mark.slow
def test_a_failed_set_up_names_its_log_and_hooks_do_not_keep_trying(plugin):
    (plugin.root / "backend.py").write_text("raise SystemExit('no index here')")
    status, _, errors = plugin.launch()
    log = plugin.environments / "setup.log"
    assert status == 1 and f"set-up failed; see {log}" in errors and "Traceback" not in errors
    assert "no index here" in (logged := log.read_text())
    assert "set-up failed" in eventually(lambda: plugin.hook("SessionStart"))
    assert log.read_text() == logged and not any(map(Path.is_dir, plugin.environments.iterdir()))


def python_posing_as(version, folder):
    wrapper = folder / "python3"
    code = f"import runpy, sys; sys.version_info = {version}; runpy.run_path(sys.argv.pop(1), None, '__main__')"
    wrapper.write_text(f'#!/bin/sh\nexec "{PYTHON}" -c "{code}" "$@"\n')
    wrapper.chmod(0o755)
    return wrapper


@pytest.fixture
def old_python(tmp_path):
    return python_posing_as((3, 8, 0), tmp_path)


@pytest.mark.skipif(sys.version_info >= (3, 14), reason="needs a Python that has the encoder")
@pytest.mark.parametrize("has_another", [True, False])
@pytest.mark.slow
def test_a_python_without_the_encoder_is_used_only_where_there_is_no_other(plugin, tmp_path, has_another):
    record = tmp_path / "record"
    if has_another:
        put(plugin.bin, "python3.12", f'#!/bin/sh\necho "$2" >> "{record}"\nexec "{PYTHON}" "$@"\n').chmod(0o755)
    assert plugin.launch(python=python_posing_as((3, 15, 0), tmp_path))[:2] == (0, "one\n")
    assert (record.exists() and "venv" in record.read_text()) == has_another


@needs_uv
@pytest.mark.slow
def test_locked_versions_are_installed_and_one_without_a_wheel_is_done_without(with_uv, tmp_path):
    for version in (1, 2):
        with zipfile.ZipFile(tmp_path / f"library-{version}-py3-none-any.whl", "w") as wheel:
            info = f"library-{version}.dist-info"
            wheel.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: library\nVersion: {version}\n")
            wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
            wheel.writestr(f"{info}/RECORD", "")
    with_uv.variables["UV_FIND_LINKS"] = str(tmp_path)
    needs = 'import os\nNEEDS = "Requires-Dist: library\\n"\n'
    needs += 'NEEDS += "Requires-Dist: no-wheel\\n" * ("SAYONCE_PORTABLE" not in os.environ)'
    put(with_uv.root, "backend.py", needs + BACKEND.replace('Version: 1\\n")', 'Version: 1\\n" + NEEDS)'))
    put(with_uv.root, "requirements.lock", "library==1\n")
    assert with_uv.launch()[:2] == (0, "one\n")
    assert [path.name for path in with_uv.built()[0].rglob("library-*")] == ["library-1.dist-info"]


def test_an_old_python_says_so_plainly(plugin, old_python):
    message = "sayonce: needs Python 3.11 or newer, but found only 3.8; install a newer Python, or uv\n"
    assert plugin.launch(python=old_python) == (1, "", message)


@needs_uv
@pytest.mark.slow
def test_an_old_python_finds_a_newer_one(with_uv, old_python):
    (with_uv.bin / "python3.12").symlink_to(PYTHON)
    assert with_uv.launch(python=old_python)[:2] == (0, "one\n")


def test_the_scripts_are_written_for_python_3_6():
    scripts = [ROOT / "scripts" / name for name in ("hook.py", "guard.py", "launch.py")]
    scripts += ROOT.glob("scripts/sayonce_*.py")
    for script in scripts:
        tree = ast.parse(script.read_text(), feature_version=(3, 6))
        modules = {node.module for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)}
        modules |= {alias.name for node in ast.walk(tree) if isinstance(node, ast.Import) for alias in node.names}
        packages = {module.partition(".")[0] for module in modules}
        packages -= {"sayonce"} if script.name == "guard.py" else set()  # only on the Python that sayonce runs on
        assert packages <= sys.stdlib_module_names - {"__future__"} | {other.stem for other in scripts}


@pytest.mark.skipif(not os.environ.get("SAYONCE_TEST_INDEX"), reason="set SAYONCE_TEST_INDEX=1 to download libraries")
@pytest.mark.slow
def test_the_real_package_sets_up_with_nothing_but_python(home, project, plugin):
    shutil.rmtree(plugin.root)
    before = listing(export(plugin.root))
    del plugin.variables["PIP_NO_INDEX"]
    claude_log(home, project, PNPM)
    status, output, errors = plugin.launch()
    assert status == 0 and "pnpm" in output, errors
    assert listing(plugin.root) == before
