"""The README's launcher, short of installing anything."""

import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks import chromium

START = Path(__file__).parents[1] / "start.py"


def test_too_old_a_python_is_told_so_and_leaves_nothing(tmp_path, monkeypatch):
    (tmp_path / "start.py").write_bytes(START.read_bytes())
    monkeypatch.setattr(sys, "version_info", (3, 9, 6))
    with pytest.raises(SystemExit, match=r"needs Python 3\.11 or later"):
        runpy.run_path(str(tmp_path / "start.py"), run_name="__main__")
    assert [path.name for path in tmp_path.iterdir()] == ["start.py"]


def test_a_broken_environment_is_made_again(tmp_path):
    (tmp_path / "start.py").write_bytes(START.read_bytes())
    (tmp_path / ".venv").mkdir()
    (tmp_path / ".venv" / "installed-run").touch()
    start = runpy.run_path(str(tmp_path / "start.py"))
    start["make_environment"]()
    assert subprocess.call([start["PYTHON"], "-c", "import pip"]) == 0
    assert not (tmp_path / ".venv" / "installed-run").exists()


NO_WHEEL = "ERROR: No matching distribution found for openvino>=2025.4"


def launcher(folder, *complaints, is_this_python=True):
    """Its pip fails with each complaint in turn, and then succeeds."""
    (folder / "start.py").write_bytes(START.read_bytes())
    (folder / "pyproject.toml").touch()
    (folder / ".venv").mkdir()
    install, said = runpy.run_path(str(folder / "start.py"))["install"], iter(complaints)
    install.__globals__.update(
        pip_install=lambda project: next(said, None),
        works=lambda *command: is_this_python,
        make_environment=(folder / ".venv").mkdir,
    )
    return install


@pytest.mark.parametrize(
    ("complaint", "words", "kept"),
    [
        (NO_WHEEL, "needs openvino, which has no build for Python 3", False),
        (f"WARNING: Retrying after connection broken\n{NO_WHEEL}", "Check the network", True),
    ],
)
def test_a_failed_install_names_its_cause(tmp_path, complaint, words, kept):
    with pytest.raises(SystemExit, match=words):
        launcher(tmp_path, complaint)(None)
    assert (tmp_path / ".venv").exists() == kept


def test_another_python_rebuilds_an_environment_that_cannot_be_installed_into(tmp_path):
    launcher(tmp_path, NO_WHEEL, is_this_python=False)(None)
    assert list((tmp_path / ".venv").glob("installed-run-*"))


def test_where_no_browser_can_be_had_it_says_how_to_get_one(monkeypatch, capsys):
    monkeypatch.delenv("SPEEDREF_CHROMIUM", raising=False)
    monkeypatch.setattr(chromium.shutil, "which", lambda name: None)
    monkeypatch.setattr(chromium, "_playwrights_own", lambda: None)
    monkeypatch.setattr(chromium, "_ways_to_get_one", lambda: [[[sys.executable, "-c", "1"]]])
    chromium.find_chromium.cache_clear()
    chromium.main()
    chromium.find_chromium.cache_clear()
    assert "Install Chrome, Edge or Chromium" in capsys.readouterr().err
