import re
import runpy
import tomllib

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from unattended import ROOT

LISTS = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["metadata"]["hooks"]["custom"]
LOCK = (ROOT / "requirements.lock").read_text()
PINS = [line for line in LOCK.splitlines() if not line.startswith("#")]
MACHINES = [("linux", "x86_64"), ("linux", "aarch64"), ("darwin", "x86_64"), ("darwin", "arm64"), ("win32", "AMD64")]


def wanted_on(lines, python, system, machine):
    place = {"sys_platform": system, "platform_machine": machine}
    place |= {"python_version": python, "python_full_version": f"{python}.0"}
    wanted = [each for each in map(Requirement, lines) if not each.marker or each.marker.evaluate(place)]
    return {canonicalize_name(each.name): each.specifier for each in wanted}


@pytest.mark.parametrize("python", ["3.11", "3.12", "3.13", "3.14", "3.15"])
@pytest.mark.parametrize(("system", "machine"), MACHINES)
def test_the_lock_agrees_with_pyproject(python, system, machine):
    wanted = wanted_on(LISTS["dependencies"] + LISTS["not-portable"], python, system, machine)
    locked = {name: str(pin).removeprefix("==") for name, pin in wanted_on(PINS, python, system, machine).items()}
    assert not [name for name, allowed in wanted.items() if name not in locked or locked[name] not in allowed]
    has_no_wheel = python == "3.15" or (python, system, machine) == ("3.14", "darwin", "x86_64")
    assert ("onnxruntime" in wanted) == ("onnxruntime" in locked) == (not has_no_wheel)


def test_the_lock_holds_only_names_and_versions():
    assert all(re.fullmatch(r"[\w-]+==[\w.]+( ; .*)?", pin) for pin in PINS) and "/" not in LOCK


@pytest.mark.parametrize(
    ("tag", "portable", "is_whole"),
    [("manylinux_2_28_x86_64", "", True), ("musllinux_1_2_x86_64", "", False), ("win_amd64", "1", False)],
)
def test_a_build_leaves_out_what_has_no_wheel_for_musl(monkeypatch, tag, portable, is_whole):
    monkeypatch.setattr("packaging.tags.platform_tags", lambda: iter(["linux_x86_64", tag]))
    monkeypatch.setenv("SAYONCE_PORTABLE", portable)
    metadata = {}
    runpy.run_path(str(ROOT / "hatch_build.py"))["Dependencies"](str(ROOT), LISTS).update(metadata)
    assert metadata["dependencies"] == LISTS["dependencies"] + LISTS["not-portable"] * is_whole
