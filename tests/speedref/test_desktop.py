"""speedref as an app: its icon, one copy at a time, quitting, and failing with no console."""

import plistlib
import shlex
import sys
from types import SimpleNamespace

import pytest

from benchmarks.running import running
from session.pipeline.sources import DEMO_VIDEO
from speedref import desktop, failures, icons, live_commands
from speedref.instance import Instance
from web.app import create_app
from web.pairing import Pairing


def test_opening_it_again_shows_the_running_one_and_quit_saves_first(data, speedref, monkeypatch):
    opened = []
    monkeypatch.setattr("webbrowser.open", opened.append)
    with running(data, "play", "--source", DEMO_VIDEO) as app:
        assert (speedref("play").code, opened) == (0, [app.url])
        app.state_when(lambda state: state["game_id"])
        assert app.api("quit", {}) == {"saved": True}
        assert len(speedref("history", "--json").lines) == 1
        assert app.process.wait(60) == 0
    assert not (data / "running-port").exists()


def test_a_copy_that_was_killed_is_not_taken_for_running(tmp_path):
    (tmp_path / "running-port").write_text("8737")
    instance = Instance(tmp_path)
    assert instance.port_of_another() is None
    instance.close()


def test_quit_asks_first_if_calls_cannot_be_saved(app, client, monkeypatch):
    pipeline = type(app.extensions["speedref"].live.table.pipeline)
    monkeypatch.setattr(pipeline, "storage_trouble", "The disk is full.")
    [choice] = client.post("/api/quit", json={}).json["answers"]
    assert client.post("/api/quit", json=choice).json == {"saved": False}


@pytest.fixture
def window(monkeypatch):
    shown = []
    monkeypatch.setattr(desktop, "show", shown.append)
    monkeypatch.setattr(sys, "argv", ["speedref"])
    return shown


def test_with_no_console_a_failure_is_shown_in_a_window(window):
    assert (desktop.main(["rules"]), window) == (0, [])
    assert desktop.main(["play", "--rules", "nonesuch"]) == 1
    assert "nonesuch" in window[0]


@pytest.mark.parametrize(
    ("module", "cure"),
    [("cv2", "Media Feature Pack"), ("onnxruntime_pybind11_state", "Visual C++ Redistributable")],
)
def test_a_missing_dll_gets_its_cure(window, monkeypatch, module, cure):
    def fail():
        raise ImportError(f"DLL load failed while importing {module}: no such module.")

    monkeypatch.setattr(live_commands, "shipped_networks", fail)
    monkeypatch.setattr(failures, "_loads", lambda dll: False)
    assert desktop.main(["play", "--port", "0"]) == 1
    assert cure in window[0]
    assert "Traceback" not in window[0]


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setattr(icons, "user_config_path", lambda *_, **__: tmp_path / "config")
    monkeypatch.setattr(icons, "user_data_path", lambda: tmp_path / "share")
    monkeypatch.setattr(icons.Path, "home", lambda: tmp_path)
    monkeypatch.setattr(icons, "sys", SimpleNamespace(platform="linux"))
    return tmp_path


@pytest.mark.parametrize("accept", [True, False])
def test_the_icon_is_offered_once(home, app, store, accept):
    live = app.extensions["speedref"].live
    client = create_app(live, Pairing(store.folder), icons.FirstRunOffer()).test_client()
    assert client.get("/api/icon").json == {"offered": True}
    assert client.post("/api/icon", json={"accept": accept}).json == {"offered": False}
    assert (icons.FirstRunOffer().is_open, icons.icon_path().exists()) == (False, accept)


def test_a_macs_icon_is_an_app_that_may_ask_for_the_camera(home, speedref):
    icons.sys.platform = "darwin"
    assert speedref("icon").code == 0
    contents = home / "Applications" / "speedref.app" / "Contents"
    assert "NSCameraUsageDescription" in plistlib.loads((contents / "Info.plist").read_bytes())
    assert shlex.quote(sys.executable) in (contents / "MacOS" / "speedref").read_text("utf-8")
    assert (speedref("icon", "--remove").code, contents.exists()) == (0, False)
    assert speedref("icon", "--remove").out == "There is no icon to remove.\n"


def test_help_cuts_no_command_short(speedref):
    assert "..." not in speedref("--help").out.partition("Commands:")[2]


def test_scoring_tells_a_missing_folder_from_an_empty_one(speedref, tmp_path):
    (tmp_path / "empty").mkdir()
    assert "holds no reports" in speedref("score", str(tmp_path / "empty")).err
    assert "does not exist" in speedref("score", str(tmp_path / "missing")).err


@pytest.mark.parametrize("command", ["play", "replay", "history"])
def test_flags_look_like_flags(speedref, command):
    assert "bool" not in speedref(command, "--help").out.lower()
