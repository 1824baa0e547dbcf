"""What gets installed, and how `make` sets up."""

import os
import re
import runpy
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

ROOT = Path(__file__).parents[1]
SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
EXTRAS = SETTINGS["project"]["optional-dependencies"]
USERS_EXTRAS = EXTRAS["train"] + EXTRAS["openspiel"] + EXTRAS["bench"]
FOR_USERS = list(map(Requirement, SETTINGS["project"]["dependencies"] + USERS_EXTRAS))
PINS = [Requirement(line) for line in (ROOT / "constraints.txt").read_text().splitlines() if line[0] != "#"]
LINUX = {"sys_platform": "linux", "platform_machine": "x86_64", "python_version": "3.11"}
LINUX["python_full_version"] = "3.11.7"


def applying(requirements, machine):
    return [each for each in requirements if not each.marker or each.marker.evaluate(machine)]


def test_every_package_is_listed():
    folders = SETTINGS["tool"]["setuptools"]["package-dir"].values()
    found = [file.parent.relative_to(ROOT) for folder in folders for file in (ROOT / folder).rglob("__init__.py")]
    assert sorted(SETTINGS["tool"]["setuptools"]["packages"]) == sorted(".".join(("rummy500", *f.parts)) for f in found)


def test_every_dependency_has_a_floor_that_make_lowest_installs():
    printed = subprocess.run([sys.executable, ROOT / ".ci" / "lowest.py"], capture_output=True, text=True, check=True)
    lowest = {each.name: str(each.specifier) for each in map(Requirement, printed.stdout.splitlines())}
    for requirement in applying(FOR_USERS, LINUX):
        (floor,) = (each.version for each in requirement.specifier if each.operator == ">=")
        assert lowest[requirement.name] == f"=={floor}"


def test_numba_is_capped_at_the_tested_version():
    (tested,) = (Version(str(pin.specifier)[2:]) for pin in PINS if pin.name == "numba")
    (allowed,) = (each.specifier for each in applying(FOR_USERS, LINUX) if each.name == "numba")
    assert tested in allowed and f"{tested.major}.{tested.minor + 1}" not in allowed


def test_the_changelog_begins_with_this_version():
    changelog = (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
    assert re.search(r"^## (.*)", changelog, re.M)[1] == SETTINGS["project"]["version"]


def test_the_citation_names_this_version():
    citation = (ROOT / "CITATION.cff").read_text(encoding="utf-8")
    assert re.search(r"^version: (.*)", citation, re.M)[1] == SETTINGS["project"]["version"]


@pytest.mark.parametrize(
    ("machine", "free"),
    [
        ({}, set()),
        ({"python_version": "3.15"}, {"contourpy", "numpy", "scipy", "torch"}),
        ({"python_full_version": "3.11.2"}, {"soupsieve"}),
        ({"sys_platform": "darwin"}, {"llvmlite", "numba", "numpy"}),
        ({"sys_platform": "darwin", "platform_machine": "arm64"}, set()),
    ],
)
def test_the_pins_are_within_our_ranges_and_spare_what_a_machine_cannot_install(machine, free):
    pins = {canonicalize_name(pin.name): str(pin.specifier)[2:] for pin in applying(PINS, LINUX | machine)}
    assert {canonicalize_name(pin.name) for pin in PINS} - set(pins) == free
    for requirement in applying(FOR_USERS, LINUX | machine):
        assert requirement.name in free or pins[requirement.name] in requirement.specifier


@pytest.fixture
def make_venv(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return runpy.run_path(str(ROOT / ".ci" / "make_venv.py"))["make"]


def test_an_old_python_is_named_and_leaves_nothing_behind(make_venv, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match=r"needs Python 3\.11 or newer.*PYTHON="):
        patch.setattr(sys, "version_info", (3, 9, 18))
        make_venv(Path(".venv"))
    assert not Path(".venv").exists()


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="make is not for Windows")
def test_a_broken_environment_is_made_anew_only_inside_the_project(make_venv):
    for folder in (Path(".venv"), Path("elsewhere/venv")):
        (folder / "bin").mkdir(parents=True)
        (folder / "pyvenv.cfg").touch()
        (folder / "bin" / "python").symlink_to("/bin/false")
    with pytest.raises(SystemExit, match="Delete that folder"):
        make_venv(Path("elsewhere/venv"))
    with pytest.raises(SystemExit, match=r"^0$"):
        make_venv(Path(".venv"))
    subprocess.run([".venv/bin/python", "-c", "import pip, tomllib"], check=True)
