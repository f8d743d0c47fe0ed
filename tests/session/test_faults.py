"""Faults in live play. None may cause a false foul, a false stall, a hang or a lost call."""

import contextlib
import itertools
import queue
import threading
import time
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest

from benchmarks.mjpeg import MjpegServer
from benchmarks.running import open_feed, wait_for
from referee.errors import InputError
from referee.summary import summarise_games
from session.live import Live
from session.storage import sessions
from session.storage.sessions import read_log
from tests.footage import called_cards, demo_frames, jpegs, true_cards
from tests.rtsp import rtsp_camera
from tests.scripts import heard
from tests.stored import save_settings
from vision.sources import webcams
from vision.sources.addresses import public_address
from vision.sources.feeds import CameraFeed, Feed, PhoneFeed

START, BREAK, END = 19.0, 23.0, 31.0  # seconds of the demo; the table is still at the break


@contextlib.contextmanager
def refereeing(store, networks, source, feed=None):
    save_settings(store, recording="off")
    live = Live(store, networks)
    open_feed(live, feed, source)
    loop = threading.Thread(target=live.run)
    loop.start()
    try:
        yield live
    finally:
        live.stop()
        loop.join(20)
    assert not loop.is_alive()
    referee = live.table.pipeline.refereeing.referee
    assert not heard(referee, "foul") + heard(referee, "stall")
    with store.reading() as db:
        stored = read_log(db, live.table.pipeline.refereeing.journal.session.id).calls
    assert stored == (referee.calls if summarise_games(referee.standing(), referee.rules) else {})


def told(live, words):
    """Wait until the dashboard says so."""

    def notices():
        state = live.board.read()
        return [notice for notice in state.alerts + state.advice if words in notice.text]

    return wait_for(notices)


class Given(Feed):
    """Frames that a test hands over, at whatever times it likes."""

    def __init__(self):
        super().__init__("Test")
        self.frames = queue.Queue(1)

    def take(self, timeout):
        with contextlib.suppress(queue.Empty):
            return self.frames.get(timeout=timeout)

    def give(self, frames):
        for frame in frames:
            self.frames.put(frame, timeout=30)


def grainy(frames):
    for number, frame in enumerate(frames):
        luma = frame.luma.copy()
        luma[0, 0] = number % 200
        yield replace(frame, luma=luma)


def plays(live, count):
    return wait_for(lambda: len(heard(live.table.pipeline.refereeing.referee, "play")) >= count)


def assert_saw_the_opening(live):
    live.table.pipeline.watching.feed.ended = True  # which settles the call on the last card
    wait_for(lambda: len(called_cards(live.table.pipeline.refereeing.referee)) >= len(true_cards()))
    assert called_cards(live.table.pipeline.refereeing.referee) == true_cards()


@pytest.fixture(scope="module")
def frames():
    """The opening, split while the two starting cards lie alone."""
    whole = list(grainy(demo_frames()))
    return whole[:108], whole[108:]


def later(frames, seconds):
    return (replace(frame, time=frame.time + seconds) for frame in frames)


@pytest.mark.parametrize(("fault", "words"), [("dark", "too dark"), ("frozen", "frozen")])
def test_the_lights_go_out_or_the_camera_freezes(store, networks, frames, fault, words):
    before, after = frames
    stuck = before[-1] if fault == "frozen" else replace(before[-1], luma=before[-1].luma * 0 + 18)
    with refereeing(store, networks, "test", feed := Given()) as live:
        feed.give(before)
        for number in itertools.count(1):
            feed.give(later([stuck], number / 30))
            if number > 300 and any(words in each.text for each in live.board.read().advice):
                break
            assert number < 100_000
        feed.give(later(after, number / 30))
        assert_saw_the_opening(live)


@pytest.mark.parametrize("kept", [4, 8, 16, 40])
def test_a_starved_processor_sees_few_frames_and_accuses_nobody(store, networks, kept):
    with refereeing(store, networks, "test", feed := Given()) as live:
        feed.give(grainy(itertools.islice(demo_frames(START, END), 0, None, kept)))
        told(live, "")
        assert live.table.pipeline.refereeing.referee.events


def test_the_system_clock_jumps(store, networks, frames, monkeypatch):
    class Jumped(datetime):
        @classmethod
        def now(cls, tz=None):
            return datetime.now(UTC) - timedelta(days=9)

    with refereeing(store, networks, "test", feed := Given()) as live:
        feed.give(frames[0])
        monkeypatch.setattr(time, "time", lambda real=time.time: real() + 86_400)
        monkeypatch.setattr(sessions, "datetime", Jumped)
        assert feed.now() < 3600
        feed.give(frames[1])
        assert_saw_the_opening(live)


def test_the_database_is_locked_for_a_while(store, networks, frames):
    with refereeing(store, networks, "test", feed := Given()) as live:
        with store.writing():
            feed.give([*frames[0], *frames[1]])
            told(live, "saved as soon as they can be")
        assert_saw_the_opening(live)


def test_an_error_in_the_loop_is_shown_and_logged(store, networks, frames, caplog):
    with refereeing(store, networks, "test", feed := Given()) as live:
        feed.give([*frames[0][:-1], replace(frames[0][-1], luma=None), *frames[0][-1:]])
        told(live, "Something went wrong")
        feed.give(later(frames[0][-9:], 0.3))
        feed.give(later(frames[1], 0.3))
        assert_saw_the_opening(live)
    assert "Traceback" in caplog.text


class Webcam:
    """Stands in for OpenCV's capture. It gives each picture once, then waits or fails."""

    def __init__(self, pictures):
        self.pictures, self.plugged, self.error = iter(pictures), True, None

    def open(self, number):
        if not self.plugged:
            raise InputError(f"There is no camera {number}.")
        return self

    def read(self):
        if self.error:
            raise self.error
        picture = next(self.pictures, None)
        self.plugged = picture is not None
        return self.plugged, picture

    def release(self):
        pass


@pytest.mark.usefixtures("film_clock")
def test_the_camera_is_unplugged_and_plugged_in_again(store, networks, frames):
    webcam = Webcam(frame.bgr() for frame in frames[0])
    with refereeing(store, networks, "0", CameraFeed(0, webcam.open)) as live:
        told(live, "no camera 0")
        told(live, "The picture is lost")
        time.sleep(3)
        webcam.pictures, webcam.plugged = (frame.bgr() for frame in frames[1]), True
        plays(live, 3)


def test_an_error_in_the_camera_thread_is_shown_and_logged(networks, caplog):
    webcam = Webcam([])
    webcam.error = ZeroDivisionError("in the driver")
    with contextlib.closing(CameraFeed(0, webcam.open)) as feed:
        trouble = wait_for(lambda: feed.trouble)
    assert trouble.endswith("could not be read. The log has the details.")
    assert "ZeroDivisionError: in the driver" in caplog.text


@pytest.mark.parametrize(
    ("listed", "cause"), [([], "plug one in"), ([webcams.Webcam(98, "A")], "busy")]
)
def test_the_camera_is_missing_or_busy(speedref, monkeypatch, listed, cause):
    monkeypatch.setattr(webcams, "list_webcams", lambda: listed)
    ran = speedref("play", "--source", 98, "--no-browser", "--port", 0)
    assert (ran.code, cause in ran.err) == (1, True)


@pytest.mark.usefixtures("film_clock")
def test_an_mjpeg_stream_drops_and_returns(store, networks):
    with MjpegServer(jpegs(2, 6)) as camera, refereeing(store, networks, camera.url) as live:
        plays(live, 1)
        told(live, "The picture is lost")
        told(live, public_address(camera.url))
        time.sleep(3)
        seen = len(live.table.pipeline.refereeing.referee.calls)
        camera.frames += jpegs(6, 9)
        wait_for(lambda: len(live.table.pipeline.refereeing.referee.calls) > seen + 1)
        assert called_cards(live.table.pipeline.refereeing.referee)[:3] == true_cards()[:3]


@pytest.mark.usefixtures("film_clock")
def test_an_rtsp_stream_is_refereed_until_it_drops(store, networks):
    with rtsp_camera(demo_frames(1, 6)) as url, refereeing(store, networks, url) as live:
        plays(live, 1)
        told(live, public_address(url))
        assert called_cards(live.table.pipeline.refereeing.referee)[:3] == true_cards()[:3]


@pytest.mark.usefixtures("film_clock")
def test_the_phone_drops_and_returns_with_a_new_clock(store, networks, frames):
    with refereeing(store, networks, "phone", feed := PhoneFeed()) as live:
        for part, zero in zip(frames, (5000, 0), strict=True):
            for frame in part:
                feed.push(frame.bgr(), zero + frame.time)
            told(live, "The picture is lost")
        plays(live, 3)


def test_a_phones_frames_keep_their_spacing_however_they_arrive():
    feed, picture, times = PhoneFeed(), np.zeros((64, 64, 3), np.uint8), []
    for captured, arrived in ((10.0, 1.0), (10.033, 1.3), (10.066, 1.301), (10.05, 1.302)):
        feed.now = lambda arrived=arrived: arrived
        feed.push(picture, captured)
        times += [frame.time] if (frame := feed.take(0)) else []
    assert np.diff(times) == pytest.approx([0.033, 0.033])
