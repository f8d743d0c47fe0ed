"""Live sources. Each reads on a thread of its own and hands the loop fresh, stamped frames."""

from __future__ import annotations

import logging
import re
import threading
import time
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from referee.errors import InputError
from vision.frames import Frame
from vision.quads import Image
from vision.sources import webcams
from vision.sources.addresses import is_stream, public_address
from vision.sources.errors import UnavailableError
from vision.sources.exposure import WebcamExposure
from vision.sources.paths import pasted_path, unquoted
from vision.sources.turning import Steadier
from vision.sources.webcams import Capture, PermissionPendingError, Webcam, open_webcam
from vision.videos import Video

_BACKLOG = 4  # frames; enough to ride out one slow step, too few to fall behind
_RETRY = 1.0  # seconds between attempts to get a source back
_CLOCK_SLIP = 2.0  # seconds by which a phone's clock may lag before it is taken to have slept
_STREAM_SLIP = 4.0  # seconds by which a stream's may be out; one that is later has dropped
_BURST_WAIT = 0.025  # seconds that a frame waits for room; under a frame's time, so it catches up

log = logging.getLogger(__name__)


class Feed:
    """A short queue of frames, timed from the feed's start by a clock that never jumps."""

    may_freeze = True  # whether identical frames mean a fault
    may_darken = False  # whether ``stops_down`` is passed on to a camera

    def __init__(self, name: str) -> None:
        self.name = name
        self.trouble: str | None = None
        self.awaits_permission = self.ended = False
        self.received = self.dropped = 0
        self.stops_down = 0  # how far below its own exposure the camera is asked to go
        # On Windows before Python 3.13, monotonic() moves only every 16 ms: half a frame.
        self._began = time.perf_counter()
        self._frames: deque[Frame] = deque()
        self._ready = threading.Condition()
        self._closed = threading.Event()

    def now(self) -> float:
        return time.perf_counter() - self._began

    def take(self, timeout: float) -> Frame | None:
        with self._ready:
            self._ready.wait_for(lambda: self._frames, timeout)
            self._ready.notify_all()
            return self._frames.popleft() if self._frames else None

    def close(self) -> None:
        self._closed.set()

    def _put(self, frame: Frame, trouble: str | None = None) -> None:
        with self._ready:
            if len(self._frames) == _BACKLOG:
                self._frames.popleft()
                self.dropped += 1
            self._frames.append(frame)
            self.received, self.trouble = self.received + 1, trouble
            self._ready.notify_all()


class _ReadingFeed(Feed, ABC):
    """A wrong source is refused by the constructor. One that is only away is tried until closed."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._thread = threading.Thread(target=self._run, name="feed", daemon=True)

    def _start(self) -> None:
        self._thread.start()

    def close(self) -> None:
        super().close()
        # A driver may block in a read for ever; the thread is a daemon, so it can be left.
        self._thread.join(_RETRY)

    def _report(self, error: InputError) -> None:
        self.trouble, self.awaits_permission = str(error), isinstance(error, PermissionPendingError)

    def _run(self) -> None:
        if self.trouble:
            self._closed.wait(_RETRY)
        while not self._closed.is_set() and not self.ended:
            try:
                self._read()
            except InputError as error:
                self._report(error)
            except Exception:
                log.exception("Reading %s failed", self.name)
                self.trouble = f"{self.name} could not be read. The log has the details."
            self._closed.wait(_RETRY)

    @abstractmethod
    def _read(self) -> None:
        """Deliver frames until the source fails or the feed is closed."""


class CameraFeed(_ReadingFeed):
    """Keeps to one camera, whatever number that has after others come and go."""

    may_darken = True

    def __init__(
        self, camera: int | Webcam, opener: Callable[[int], Capture] = open_webcam
    ) -> None:
        """A number that cannot be opened is refused. A remembered camera is waited for."""
        self._opener, self._listed, self._listed_at = opener, webcams.list_webcams(), 0.0
        if isinstance(camera, int):
            camera = next((each for each in self._listed if each.number == camera), camera)
            awaited: type[InputError] = UnavailableError
        else:
            awaited = InputError
        self._camera = camera
        self._capture: Capture | None = None
        super().__init__(camera.name if isinstance(camera, Webcam) else f"Camera {camera}")
        # macOS shows its permission prompt only for an open on the main thread.
        try:
            self._capture = self._open()
        except awaited as error:
            self._report(error)
        self._start()

    def take(self, timeout: float) -> Frame | None:
        # macOS tells only the main thread of a camera that is plugged in, so the taker looks.
        if self.trouble and self.now() - self._listed_at > _RETRY:
            self._listed, self._listed_at = webcams.list_webcams(), self.now()
        return super().take(timeout)

    def _open(self) -> Capture:
        if isinstance(self._camera, int):
            return self._opener(self._camera)
        found = self._camera.among(self._listed)
        # The list may be a second old, and by now the number may be another camera's.
        if found is None or found not in webcams.list_webcams():
            raise UnavailableError(
                f"The camera {self.name} is missing; plug it in, or choose another."
            )
        return self._opener(found.number)

    def _read(self) -> None:
        capture, self._capture = self._capture or self._open(), None
        worked, exposure = True, WebcamExposure(capture)
        try:
            while not self._closed.is_set():
                exposure.lower_by(self.stops_down)
                worked, picture = capture.read()
                if not worked:
                    raise UnavailableError(f"{self.name} has stopped; plug it in again.")
                self._put(Frame.from_bgr(self.now(), picture))
        finally:
            exposure.lower_by(0)  # a camera keeps its settings for the next program
            webcams.let_go(capture, timed_out=not worked)


class StreamFeed(_ReadingFeed):
    """RTSP frames keep the stream's own times. MJPEG has none, so it is stamped on arrival."""

    def __init__(self, url: str) -> None:
        super().__init__(public_address(url))
        self.may_freeze = url.lower().startswith("http")  # until its codec is known
        self._url = url
        self._offset: float | None = None  # of the feed's clock from the stream's
        self._last = 0.0
        self._video: Video | None = None
        try:
            self._video = self._open()
        except UnavailableError as error:
            self._report(error)
        self._start()

    def _open(self) -> Video:
        try:
            video = Video(self._url)
        except UnavailableError as error:
            raise UnavailableError(f"{error} speedref keeps trying.") from error
        # Other codecs repeat a still picture exactly, so there it is no sign of a fault.
        self.may_freeze = video.codec == "mjpeg"
        return video

    def _read(self) -> None:
        video, self._video = self._video or self._open(), None
        self._offset = None
        with video:
            for frame in video.frames():
                if self._closed.is_set():
                    return
                if video.carries_times:
                    self._put_at_its_own_time(frame)
                else:
                    self._put(replace(frame, time=self.now()))
        raise UnavailableError(f"The stream {self.name} has dropped; it is being tried again.")

    def _put_at_its_own_time(self, frame: Frame) -> None:
        """Wi-Fi holds frames back and then delivers them all at once, and none is to be lost."""
        lag = self.now() - frame.time
        if self._offset is None or abs(lag - self._offset) > _STREAM_SLIP:
            self._offset = lag
        if frame.time + self._offset <= self._last:
            return
        self._last = frame.time + self._offset
        with self._ready:
            self._ready.wait_for(lambda: len(self._frames) < _BACKLOG, _BURST_WAIT)
        self._put(replace(frame, time=self._last))


class FileFeed(_ReadingFeed):
    """Plays a file at its own pace. If the loop is slow it waits, and drops nothing."""

    may_freeze = False

    def __init__(self, path: Path) -> None:
        self._video, self._hurries = Video(path), False
        super().__init__(Path(self._video.name).name)
        self._start()

    def hurry(self) -> None:
        """From now on, give frames as fast as they are taken."""
        self._hurries = True

    def _read(self) -> None:
        try:
            with self._video as video:
                for frame in video.frames():
                    if self._closed.wait(0 if self._hurries else frame.time - self.now()):
                        return
                    self._wait_for_room(_BACKLOG - 1)
                    self._put(frame, self._notes())
            self._wait_for_room(0)
            self.trouble = self._notes()
        finally:
            self.ended = True

    def _notes(self) -> str | None:
        notes = self._video.warnings
        return f"{self.name}: {' '.join(notes)}" if notes else None

    def _wait_for_room(self, most: int) -> None:
        with self._ready:
            while len(self._frames) > most and not self._closed.is_set():
                self._ready.wait(0.1)


class PhoneFeed(Feed):
    """Frames that a phone's page sends, placed in time by when they were captured."""

    may_darken = True

    def __init__(self) -> None:
        super().__init__("Phone")
        self.trouble = (
            "Waiting for a phone. Its pairing code is on the Set-up page of the computer."
        )
        self._offset: float | None = None
        self._last = -1.0
        self._steadier = Steadier()

    def push(self, picture: Image, captured: float) -> None:
        """``captured`` is in seconds on the phone's own clock."""
        frame = Frame.from_bgr(0, picture)
        with self._ready:
            # The quickest delivery so far is the best measure of how the two clocks differ.
            lag = self.now() - captured
            if self._offset is None or not 0 < lag - self._offset < _CLOCK_SLIP:
                self._offset = lag
            if captured + self._offset > self._last:
                self._last = captured + self._offset
                self._put(self._steadier.steady(replace(frame, time=self._last)))


def open_feed(source: str) -> Feed:
    """A camera's number, a remembered camera, a stream's address or a file's path."""
    typed = unquoted(source)
    if is_stream(typed):
        return StreamFeed(typed)
    if webcam := webcams.remembered_webcam(source):
        return CameraFeed(webcam)
    if re.fullmatch(r"\d{1,2}", typed):
        return CameraFeed(int(typed))
    return FileFeed(pasted_path(source))
