"""The last few seconds of the piles, kept so that a foul or a lost race can loop in slow motion."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from referee.events import Call
from vision.frames import Frame, to_jpeg

_KEPT = 6.0  # seconds; a foul can be called this long after its card landed
_BEFORE, _AFTER = 0.6, 0.35  # seconds shown before the first card lands and after the last
_SIDE = 400  # px
_MOST_FRAMES = 64


@dataclass(frozen=True)
class Loop:
    call: Call
    frames: tuple[Frame, ...]

    @cached_property
    def strip(self) -> bytes:
        """The frames from top to bottom, as one JPEG."""
        return to_jpeg(np.vstack([frame.bgr() for frame in self.frames]))


class PhotoFinish:
    def __init__(self) -> None:
        self.loop: Loop | None = None
        self._frames: deque[Frame] = deque()
        self._wanted: Call | None = None

    def want(self, call: Call) -> None:
        self._wanted = call

    def keep(self, frame: Frame) -> None:
        """Take the piles' part of a frame, timed on the session's clock."""
        small = frame.shrunk(_SIDE)
        self._frames.append(small.copy() if small is frame else small)
        while self._frames[0].time < frame.time - _KEPT:
            self._frames.popleft()
        call = self._wanted
        if call and frame.time >= call.time + _AFTER:
            start = call.time - (call.margin or 0) - _BEFORE
            span = [each for each in self._frames if start <= each.time <= call.time + _AFTER]
            shown = [one for one in span[-_MOST_FRAMES:] if one.luma.shape == span[-1].luma.shape]
            self.loop, self._wanted = Loop(call, tuple(shown)) if shown else None, None
