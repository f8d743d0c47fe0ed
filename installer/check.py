"""Install the built installer under Wine, and use it as a person would. Wine is not Windows."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from subprocess import PIPE

from benchmarks.running import Running, running, wait_for
from installer.build import HERE, INSTALLER, ROOT, install_wheels, run

# Wine's own C runtime is too old, its WMI hangs, and it would offer to download .NET and Gecko.
_OVERRIDES = "ucrtbase=n,b;wbemprox=d;mscoree=;mshtml=;winedbg.exe=d"
_TESTS = (
    "tests/session/test_store.py",
    "tests/session/test_history.py",
    "tests/session/test_backups.py",
    "tests/session/test_exports.py",
    "tests/session/test_recording.py",
    "tests/speedref/test_commands.py",
    "tests/speedref/test_desktop.py",
)
# Wine 8 lacks CopyFile2, with which the tests copy their samples. Python can do without it.
_PYTEST = "import _winapi, sys, pytest; del _winapi.CopyFile2; sys.exit(pytest.main())"
_TEST_TOOLS = ("pytest", "hypothesis", "psutil")
_ABORTED = 2  # the exit status of an installer that has given up


@dataclass(frozen=True)
class Windows:
    """A Wine prefix of its own, and where things go in it."""

    drive: Path

    @property
    def user(self) -> Path:
        return next(path for path in (self.drive / "users").iterdir() if path.name != "Public")

    @property
    def program(self) -> Path:
        return self.user / "AppData/Local/Programs/speedref"

    @property
    def data(self) -> Path:
        return self.user / "AppData/Local/speedref"

    @property
    def icon(self) -> Path:
        return self.user / "AppData/Roaming/Microsoft/Windows/Start Menu/Programs/speedref.lnk"

    @property
    def python(self) -> list[str]:
        return ["wine", str(self.program / "python/python.exe")]

    @property
    def command(self) -> list[str]:
        return [*self.python, "-I", "-m", "speedref"]

    def speedref(self, *arguments: str) -> list[dict[str, object]]:
        printed = output_of([*self.command, *arguments, "--json"])
        return [json.loads(line) for line in printed.splitlines()]


def output_of(command: list[str], folder: Path | None = None) -> str:
    """Always through pipes: under Wine, Python cannot start with a Linux file as its output."""
    ran = subprocess.run(command, cwd=folder, input="", capture_output=True, errors="replace")
    assert ran.returncode == 0, f"{command} failed:\n{ran.stdout}{ran.stderr}"
    return ran.stdout


def new_windows(folder: Path) -> Windows:
    """Its home is in the folder too, since Wine links a user's desktop to the real one."""
    os.environ.update(HOME=str(folder), WINEPREFIX=str(folder / "prefix"), WINEDEBUG="-all")
    os.environ.update(WINEDLLOVERRIDES=f"{_OVERRIDES};winemenubuilder.exe=d")
    for name in ("SPEEDREF_DATA", "PYTHONDONTWRITEBYTECODE", "DISPLAY"):
        os.environ.pop(name, None)
    run("wine", "winecfg", "-v", "win10")
    windows = Windows(folder / "prefix/drive_c")
    stand_in = windows.drive / "windows/system32/bcryptprimitives.dll"
    run("x86_64-w64-mingw32-gcc", "-shared", "-o", stand_in, HERE / "bcryptprimitives.c")
    return windows


def install(windows: Windows) -> None:
    run("wine", INSTALLER, "/S")
    assert (windows.program / "python/msvcp140.dll").exists()
    assert (windows.program / "licences/README.txt").exists()
    assert "speedref.desktop".encode("utf-16-le") in windows.icon.read_bytes()


def referee_the_demo(windows: Windows) -> None:
    calls = windows.speedref("replay", "demo")
    assert [call["player"] for call in calls if call["call"] == "win"][-1:] == [2]


def play_a_file_live(windows: Windows) -> None:
    video = _on_windows(ROOT / "seeds/demo.mp4")
    data = Path(_on_windows(windows.data))
    with running(data, "play", "--source", video, command=windows.command) as app:
        state = app.state_when(lambda state: state["game_id"] and state["time"] > 10, 300)
        assert state["recording"] == "table", state
        assert not state["alerts"], state
        assert app.api("quit", {}) == {"saved": True}
        assert app.process.wait(60) == 0
    assert len(windows.speedref("history")) == 1
    assert [path for path in windows.data.glob("sessions/*/video-*.mp4") if path.stat().st_size]


def open_the_icon_twice(windows: Windows) -> None:
    """Its own command line, but with no browser, since Wine would open this computer's."""
    pythonw = windows.program / "python/pythonw.exe"
    icon = ["wine", str(pythonw), "-I", "-m", "speedref.desktop", "play", "--no-browser"]
    posted = windows.data / "running-port"
    with subprocess.Popen(icon, stdin=PIPE, stdout=PIPE, stderr=PIPE, text=True) as first:
        try:
            port = wait_for(lambda: posted.exists() and posted.read_text("ascii"), 300)
            output_of(icon)
            assert subprocess.call(["wine", str(INSTALLER), "/S"]) == _ABORTED, (
                "it installed over a running one"
            )
            assert Running(first, f"http://127.0.0.1:{port}/").api("quit", {}) == {"saved": True}
            assert first.wait(60) == 0
        finally:
            first.kill()


def run_the_tests(windows: Windows) -> None:
    """On the installed speedref: the folder holds only what the tests need besides."""
    folder = windows.drive / "checks"
    for name in ("tests", "benchmarks"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "pyproject.toml", folder)
    training = windows.program / "python/Lib/site-packages/models/training"
    shutil.copytree(ROOT / "models/training", training)
    install_wheels(_TEST_TOOLS, folder)
    print(output_of([*windows.python, "-c", _PYTEST, "-q", "--tb=short", *_TESTS], folder))


def upgrade_and_uninstall(windows: Windows) -> None:
    stale = windows.program / "python/stale.txt"
    stale.touch()
    install(windows)
    assert not stale.exists()
    assert len(windows.speedref("history")) == 1
    run("wine", windows.program / "uninstall.exe", "/S")
    wait_for(lambda: not windows.program.exists())
    assert not windows.icon.exists()
    assert (windows.data / "history.sqlite3").exists()


def _on_windows(path: Path) -> str:
    return output_of(["wine", "winepath", "-w", str(path)]).strip()


STEPS = (
    install,
    referee_the_demo,
    play_a_file_live,
    open_the_icon_twice,
    run_the_tests,
    upgrade_and_uninstall,
)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        try:
            windows = new_windows(Path(folder))
            for step in STEPS:
                step(windows)
                print(f"Under Wine: {step.__name__.replace('_', ' ')}: passed.", flush=True)
        finally:
            subprocess.call(["wineserver", "--kill"])  # only this prefix's


if __name__ == "__main__":
    main()
