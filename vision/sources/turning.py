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

    def __init__(self) -> None:
        self._turns = 0  # anticlockwise quarters
        self._shown: Image | None = None  # the thumbnail of the last frame given out
        self._was_wide = True  # the last frame that came in

    def steady(self, frame: Frame) -> Frame:
        """The frame, turned whichever way is most like the one before."""
        middle, is_wide = _thumbnail(frame), frame.width >= frame.height
        if self._shown is not None:
            further = _SAME_SHAPE if is_wide == self._was_wide else _NEW_SHAPE
            turns = [(self._turns + each) % 4 for each in further]
            self._turns = _best_match(middle, self._shown, turns)
        self._shown, self._was_wide = np.rot90(middle, self._turns), is_wide
        if not self._turns:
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


def _best_match(middle: Image, before: Image, turns: list[int]) -> int:
    """The first of the turns, which keeps the picture's shape, unless another is clearly better."""

    def difference(turn: int) -> float:
        return _NOISE + float(np.abs(np.rot90(middle, turn).astype(int) - before).mean())

    best = min(turns, key=difference)
    return best if _CLEARLY * difference(best) < difference(turns[0]) else turns[0]
