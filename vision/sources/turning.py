"""Undoing a phone's own turning of its picture, so that the table stays where it was."""

from __future__ import annotations

import cv2
import numpy as np

from vision.frames import Frame
from vision.quads import Image

_THUMBNAIL = 16  # px along each side; enough to tell one way up from another
_SAMPLES = 64  # px along each side that the thumbnail is averaged from
_CLEARLY = 2.0  # times better that another turn must match the last picture
_NOISE = 2.0  # grey levels by which two pictures of the same table differ
# A picture that keeps its shape can only have been turned upside down.
_SAME_SHAPE, _NEW_SHAPE = (0, 2), (1, 3, 0, 2)


class Steadier:
    """A phone that lies flat goes between portrait and landscape at the least tilt."""

    def __init__(self, live: bool = True) -> None:
        """Only a ``live`` picture is watched for turning upside down, which takes every frame."""
        self._live = live
        self._turns = 0  # anticlockwise quarters
        self._last: Frame | None = None  # as it came in
        self._thumbnail: Image | None = None  # of that one, if it was needed

    def steady(self, frame: Frame) -> Frame:
        """The frame, turned whichever way is most like the one before."""
        last, self._last = self._last, frame
        reshaped = last and (last.width > last.height) != (frame.width > frame.height)
        before, self._thumbnail = self._thumbnail, None
        if last and (reshaped or self._live):
            before = _thumbnail(last) if before is None else before
            self._thumbnail = _thumbnail(frame)
            further = _NEW_SHAPE if reshaped else _SAME_SHAPE
            self._turns += _best_match(self._thumbnail, before, further)
        if self._turns % 4 == 0:
            return frame
        planes = (np.rot90(plane, self._turns) for plane in (frame.luma, frame.blue, frame.red))
        return Frame(frame.time, *map(np.ascontiguousarray, planes))


def _thumbnail(frame: Frame) -> Image:
    """Of the square in the middle, which a picture shows whichever way it is turned."""
    side = min(frame.width, frame.height)
    left, top = (frame.width - side) // 2, (frame.height - side) // 2
    square = frame.luma[top : top + side, left : left + side]
    samples = cv2.resize(square, (_SAMPLES, _SAMPLES))
    return cv2.resize(samples, (_THUMBNAIL, _THUMBNAIL), interpolation=cv2.INTER_AREA)


def _best_match(middle: Image, before: Image, turns: tuple[int, ...]) -> int:
    """The first of the turns, which keeps the picture's shape, unless another is clearly better."""

    def difference(turn: int) -> float:
        return _NOISE + cv2.norm(np.rot90(middle, turn), before, cv2.NORM_L1) / before.size

    unturned = difference(turns[0])
    if unturned <= _CLEARLY * _NOISE:  # as it nearly always is; then no turn is clearly better
        return turns[0]
    best = min(turns, key=difference)
    return best if _CLEARLY * difference(best) < unturned else turns[0]
