"""One open source: its frames, and whether they still come."""

from __future__ import annotations

import time

from vision.frames import Frame
from vision.sources.feeds import Feed, FileFeed

_SILENCE = 1.5  # seconds without a frame after which the picture is lost
_DESERTION = 4.0  # seconds without a frame; a phone on poor Wi-Fi comes back sooner


class Watching:
    def __init__(self, feed: Feed) -> None:
        self.feed = feed
        self.frame: Frame | None = None  # the latest
        self.ended = False
        self._frame_at = time.monotonic()

    @property
    def is_a_file(self) -> bool:
        return isinstance(self.feed, FileFeed)

    @property
    def is_silent(self) -> bool:
        """A file that is slow to read has lost nothing."""
        return time.monotonic() - self._frame_at > _SILENCE and not self.is_a_file

    @property
    def is_deserted(self) -> bool:
        """Whether frames were coming, and whoever sent them has stopped."""
        return self.frame is not None and time.monotonic() - self._frame_at > _DESERTION

    def next_frame(self, patience: float) -> Frame | None:
        frame = self.feed.take(patience)
        if frame:
            self.frame, self._frame_at = frame, time.monotonic()
        else:
            self.ended = self.feed.ended
        return frame
