"""Cameras and streams that come and go. The system's devices are stood in for."""

import contextlib
import sys
import threading
import time
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from benchmarks.mjpeg import MjpegServer
from benchmarks.running import wait_for
from referee.errors import InputError
from tests.footage import jpegs
from vision.sources import exposure, feeds, webcams
from vision.sources.addresses import public_address
from vision.sources.feeds import open_feed


class Devices:
    """Numbers its cameras in order, as every system does. Each films a grey of its own."""

    def __init__(self):
        self.plugged, self.allowed, self.captures, self.listed_on = [], True, [], set()

    def plug(self, name, grey, port, first=False):
        camera = SimpleNamespace(name=name, path=port, vid=len(name), pid=1, grey=grey)
        self.plugged.insert(0 if first else len(self.plugged), camera)
        return camera

    def enumerate(self, backend):
        self.listed_on.add(threading.current_thread())
        return [SimpleNamespace(index=n, **vars(each)) for n, each in enumerate(self.plugged)]

    def capture(self, number, backend):
        camera = self.plugged[number] if self.allowed and number < len(self.plugged) else None
        made = SimpleNamespace(releases=0, set=lambda *_: True, isOpened=lambda: bool(camera))

        def read():
            time.sleep(0.01)
            there = camera in self.plugged
            return there, np.full((48, 64, 3), camera.grey, np.uint8) if there else None

        def release():
            made.releases += 1

        made.read, made.release = read, release
        self.captures.append(made)
        return made


@pytest.fixture
def devices(monkeypatch):
    made = Devices()
    monkeypatch.setattr(webcams, "enumerate_cameras", made.enumerate)
    monkeypatch.setattr(cv2, "VideoCapture", made.capture)
    monkeypatch.setattr(feeds, "_RETRY", 0.05)
    return made


def opened(source):
    return contextlib.closing(open_feed(source))


def grey_of(feed):
    return round(float(wait_for(lambda: feed.take(0.05)).bgr().mean()), -1)


def trouble_of(feed, words):
    return wait_for(lambda: feed.take(0.05) is None and words in (feed.trouble or ""))


def test_a_camera_is_remembered_whatever_its_number_or_port(devices):
    overhead = devices.plug("Overhead & co", 100, "usb-1")
    with opened("0") as feed:
        remembered = webcams.list_webcams()[0].source
    devices.plug("Built in", 200, "usb-2", first=True)
    overhead.path = "usb-3"
    with opened(remembered) as feed:
        assert (feed.name, grey_of(feed)) == ("Overhead & co", 100)


@pytest.mark.parametrize("other", ["Built in", "Overhead"])
def test_a_missing_camera_is_named_and_waited_for_and_no_other_stands_in(devices, other):
    overhead = devices.plug("Overhead", 100, "usb-1")
    devices.plug(other, 200, "usb-2")
    remembered = webcams.list_webcams()[0].source
    devices.plugged.remove(overhead)
    with opened(remembered) as feed:
        assert "The camera Overhead is missing" in feed.trouble
        assert feed.take(0.3) is None
        devices.plugged.append(overhead)
        assert (grey_of(feed), feed.trouble) == (100, None)


@pytest.mark.parametrize(("system", "releases"), [("linux", [1, 1]), ("darwin", [0, 1])])
def test_a_replugged_camera_is_found_again(devices, monkeypatch, system, releases):
    monkeypatch.setattr(webcams, "sys", SimpleNamespace(platform=system))
    overhead = devices.plug("Overhead", 100, "usb-1")
    devices.plug("Built in", 200, "usb-2")
    with opened("0") as feed:
        devices.plugged.remove(overhead)
        devices.listed_on.clear()
        trouble_of(feed, "Overhead is missing")
        assert threading.current_thread() in devices.listed_on
        devices.plugged.append(overhead)
        assert grey_of(feed) == 100
    assert wait_for(lambda: [each.releases for each in devices.captures] == releases)


def test_macos_is_given_time_to_ask_for_permission(devices, monkeypatch, speedref):
    monkeypatch.setattr(webcams, "sys", SimpleNamespace(platform="darwin"))
    devices.plug("FaceTime HD", 100, "built-in")
    devices.allowed = False
    with opened("0") as feed:
        assert "If macOS asks, choose Allow" in feed.trouble
    answer = threading.Timer(2.5, lambda: setattr(devices, "allowed", True))
    answer.start()
    ran = speedref("doctor", "--seconds", 1)
    answer.join()
    assert "Picture: FaceTime HD, 64 by 48" in ran.out


def test_a_mac_camera_that_gives_no_frames_is_released_and_not_blamed_on_permission(
    devices, monkeypatch
):
    monkeypatch.setattr(webcams, "sys", SimpleNamespace(platform="darwin"))
    devices.plug("FaceTime HD", 100, "built-in")
    capture = devices.capture(0, None)
    capture.read = lambda: (False, None)
    monkeypatch.setattr(cv2, "VideoCapture", lambda *_: capture)
    with pytest.raises(InputError, match="FaceTime HD gives no picture"):
        webcams.open_webcam(0)
    assert capture.releases == 1


def test_windows_lists_and_opens_a_camera_that_only_directshow_knows(devices, monkeypatch):
    devices.plug("OBS Virtual Camera", 100, "")
    devices.plug("Built in", 200, "usb-1")
    known = {cv2.CAP_DSHOW: devices.enumerate(None), cv2.CAP_MSMF: devices.enumerate(None)[1:]}
    known[cv2.CAP_MSMF][0].index = 0
    monkeypatch.setattr(webcams, "_BACKENDS", (cv2.CAP_MSMF, cv2.CAP_DSHOW))
    monkeypatch.setattr(webcams, "enumerate_cameras", known.get)
    assert [each.name for each in webcams.list_webcams()] == ["Built in", "OBS Virtual Camera"]
    with opened("1") as feed:
        assert (feed.name, grey_of(feed)) == ("OBS Virtual Camera", 100)


@pytest.mark.skipif(sys.platform == "darwin", reason="there it may be waiting for permission")
def test_a_busy_camera_is_refused(devices):
    devices.plug("Overhead", 100, "usb-1")
    devices.allowed = False
    with pytest.raises(InputError, match="Overhead is busy or blocked"):
        open_feed("0")


def test_a_stream_that_is_down_at_the_start_is_tried_until_it_is_up(devices, speedref):
    with MjpegServer(jpegs(2, 3)) as camera:
        camera.online.clear()
        ran = speedref("doctor", "--source", camera.url, "--seconds", 1)
        assert (
            ran.code,
            f"Problem: The stream {public_address(camera.url)} cannot" in ran.out,
        ) == (1, True)
        with opened(camera.url) as feed:
            assert "keeps trying" in feed.trouble
            camera.online.set()
            assert wait_for(lambda: feed.take(0.05)).width == 854


class Exposure:
    """A camera that has controls for it."""

    def __init__(self, mode, exposure, obeys=True):
        self.own = {cv2.CAP_PROP_AUTO_EXPOSURE: mode, cv2.CAP_PROP_EXPOSURE: exposure}
        self.now, self.released_with, self._obeys = dict(self.own), None, obeys
        self.get, self.frames = self.now.get, 0

    def set(self, setting, value):
        if self._obeys:
            self.now[setting] = value
        return self._obeys

    def read(self):
        time.sleep(0.002)
        self.frames += 1
        return True, np.zeros((48, 64, 3), np.uint8)

    def release(self):
        self.released_with = dict(self.now)


@pytest.mark.parametrize(
    ("system", "own", "lowered"),
    [
        ("linux", (3, 400), (1, 100)),
        ("linux", (1, 400), (1, 100)),
        ("win32", (1, -5), (1, -7)),
        ("darwin", (0, 0), (0, 0)),
        ("linux", (3, 400, False), (3, 400)),
    ],
)
def test_a_webcams_exposure_is_lowered_and_put_back(devices, monkeypatch, system, own, lowered):
    monkeypatch.setattr(exposure, "sys", SimpleNamespace(platform=system))
    camera = Exposure(*own)
    with contextlib.closing(feeds.CameraFeed(0, lambda number: camera)) as feed:
        for stops in (1, 2):
            feed.stops_down, before = stops, camera.frames
            wait_for(lambda before=before: camera.frames > before + 2)
        assert tuple(camera.now.values()) == lowered
    assert wait_for(lambda: camera.released_with) == camera.own
