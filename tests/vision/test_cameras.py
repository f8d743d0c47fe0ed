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
from tests.footage import demo_pictures, jpegs, write_video
from vision.frames import Frame
from vision.health import CameraWatch
from vision.sources import feeds, webcams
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


@pytest.fixture(scope="module")
def play():
    return list(demo_pictures(4, 10))


def smeared(play):
    """A shutter that stays open for three frames."""
    pictures = [picture for _, picture in play]
    for number, (at, _) in enumerate(play[2:]):
        first, second, third = pictures[number : number + 3]
        yield at, cv2.addWeighted(cv2.addWeighted(first, 0.5, second, 0.5, 0), 0.67, third, 0.33, 0)


def soft_while(play, soft):
    return ((at, cv2.GaussianBlur(each, (0, 0), 2) if soft(at) else each) for at, each in play)


FILMS = {
    "sound": (lambda play: play, []),
    "smeared": (smeared, ["smeared"]),
    "hunting": (lambda play: soft_while(play, lambda at: at % 2 < 0.8), ["hunting"]),
    "one refocus": (lambda play: soft_while(play, lambda at: 2 < at < 3), []),
    "a flickering lamp": (lambda play: ((at, p // (1 + int(at) % 2)) for at, p in play), []),
}


@pytest.mark.parametrize("name", FILMS)
def test_a_long_exposure_and_a_hunting_focus_are_measured(play, name):
    spoil, wanted = FILMS[name]
    watch = CameraWatch()
    for at, picture in spoil(play):
        watch.see(Frame.from_bgr(at, picture))
    assert [advice.code for advice in watch.advice()] == wanted


def test_doctor_reports_them(tmp_path, speedref, play):
    film = soft_while(smeared(play[:120]), lambda at: at % 1.2 < 0.5)
    ran = speedref("doctor", "--source", write_video(tmp_path / "v.mp4", film), "--seconds", 30)
    assert "Problem: The focus keeps changing" in ran.out
    assert "Problem: Moving cards are blurred by a long exposure" in ran.out
