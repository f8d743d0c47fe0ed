"""What real phones and network cameras do to their frames."""

import contextlib
import ssl

import av
import numpy as np
import pytest

from benchmarks.mjpeg import MjpegServer
from benchmarks.running import wait_for
from referee.errors import InputError
from tests.footage import demo_frames, demo_pictures, jpegs
from tests.rtsp import rtsp_camera
from vision.sources.feeds import PhoneFeed, open_feed
from web.certificates import ensure_certificate


def test_a_phone_that_turns_gives_the_same_frames():
    still, turning = PhoneFeed(), PhoneFeed()
    for number, (time, picture) in enumerate(demo_pictures(4, 6)):
        turns = [0, 1, 0, 3, 2, 0][number // 10 % 6]
        still.push(picture, time)
        turning.push(np.ascontiguousarray(np.rot90(picture, turns)), time)
        assert np.array_equal(still.take(0).luma, turning.take(0).luma)


def test_rtsp_frames_keep_the_streams_times_through_bursts():
    with rtsp_camera(demo_frames(4, 6, 320), burst=15) as url:
        feed = open_feed(url)
        with contextlib.closing(feed):
            wait_for(lambda: "dropped" in (feed.trouble or ""))
    times = [frame.time for frame in iter(lambda: feed.take(0), None)]
    assert np.diff(times) == pytest.approx([1 / 30] * 3, abs=0.001)


def test_a_self_signed_stream_is_named_as_such_and_can_be_trusted(tmp_path):
    ensure_certificate(tmp_path / "own.pem", ["127.0.0.1"])
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(tmp_path / "own.pem")
    camera = MjpegServer(jpegs(2, 3))
    camera.socket = context.wrap_socket(camera.socket, server_side=True)
    url = camera.url.replace("http", "https")
    with camera:
        if int(av.__version__.split(".")[0]) >= 19:  # earlier ones check no certificate
            with pytest.raises(InputError, match=r"certificate .*self.signed.* add #trust"):
                open_feed(url)
        with contextlib.closing(open_feed(url + "#trust")) as feed:
            assert wait_for(lambda: feed.take(0.05)).width == 854
