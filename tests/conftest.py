import contextlib
import json
import os
import shutil
import sys
import threading
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

from models.training.art import MissingArtError, load_art
from session.live import Live
from session.pipeline.sources import DEMO_VIDEO
from session.replaying import Saving
from session.storage.store import Store
from speedref.cli import main
from speedref.options import shipped_networks
from tests.film_clock import FilmClock
from tests.footage import demo_pictures, referee_video, write_video
from tests.scripts import NAMES
from tests.tables import Family
from web import pairing as pairing_module
from web.app import create_app
from web.pairing import Pairing

settings.register_profile(
    "quick", derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """CI installs everything, so there a skipped test is a failure. It runs the training apart."""
    report = yield
    apart = item.get_closest_marker("training") and item.config.option.markexpr != "training"
    if report.skipped and os.environ.get("SPEEDREF_NO_SKIPS") and not apart:
        report.outcome, report.longrepr = "failed", f"not allowed in CI: {report.longrepr[-1]}"
    return report


@pytest.fixture(autouse=True)
def data(tmp_path, monkeypatch):
    """A data folder of the test's own, so that none can touch real history."""
    monkeypatch.setenv("SPEEDREF_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture
def store(data):
    with contextlib.closing(Store(data)) as opened:
        yield opened


@pytest.fixture(scope="session")
def networks():
    return shipped_networks()


@pytest.fixture(scope="session")
def art():
    """The card art for training, and that which is held out."""
    try:
        return load_art(held_out=False), load_art(held_out=True)
    except MissingArtError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def opening(tmp_path_factory):
    """The demo's first seconds, as a clean video."""
    return write_video(tmp_path_factory.mktemp("films") / "opening.mp4", demo_pictures())


@pytest.fixture(scope="session")
def saved_demo(tmp_path_factory, networks):
    """The demo refereed into a data folder. Tests that change it use ``history``."""
    with contextlib.closing(Store(tmp_path_factory.mktemp("saved"))) as opened:
        replayed = referee_video(DEMO_VIDEO, networks, saving=Saving(opened, NAMES))
    return opened.folder, replayed


@pytest.fixture
def history(saved_demo, data):
    """The id of the one session in a data folder that holds the demo and its recording."""
    shutil.copytree(saved_demo[0], data)
    return saved_demo[1].session


@pytest.fixture
def film_clock(monkeypatch):
    return FilmClock(monkeypatch.setattr)


@pytest.fixture
def app(store, networks, monkeypatch):
    """The app with its loop running. Its listener for phones keeps to loopback."""
    monkeypatch.setattr(pairing_module, "EVERY_ADDRESS", "127.0.0.1")
    live, pairing = Live(store, networks), Pairing(store.folder)
    loop = threading.Thread(target=live.run)
    loop.start()
    made = create_app(live, pairing)
    yield made
    made.extensions["speedref"].uploads.cancel()
    pairing.stop()
    live.stop()
    loop.join()


@pytest.fixture
def client(app):
    return app.test_client()


@pytest.fixture
def family(data, networks):
    with contextlib.closing(Family(data, networks)) as playing:
        yield playing


@pytest.fixture
def speedref(capsys, monkeypatch):
    """Run the command in this process; gives its exit code and what it printed."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["speedref", *map(str, arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        out, err = capsys.readouterr()
        return Ran(stopped.value.code or 0, out, err)

    return run


@dataclass(frozen=True)
class Ran:
    code: int
    out: str
    err: str

    @property
    def lines(self):
        assert self.code == 0, self.err
        return [json.loads(line) for line in self.out.splitlines()]
