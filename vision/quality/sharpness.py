"""Faults of the picture that show only over time: smeared motion, and a focus that hunts."""

from __future__ import annotations

from collections import deque
from itertools import pairwise
from statistics import median

import cv2
import numpy as np

from vision.frames import Frame
from vision.quads import Image, Vector

_SAMPLES_ACROSS = 160  # pixels sampled along the picture to measure motion
_CROSSING = 60  # luma by which a pixel changes when an edge such as a card's crosses it
_FAST = np.ones((3, 3), np.uint8)  # samples that an edge must sweep in two frames to be measured
_LEAST_SWEPT = 12  # samples; fewer say nothing of a frame
_MEASURES = 45  # frames of fast motion over which the exposure is judged
_LEAST_MEASURES = 10

_FOCUS_GAP = 0.3  # seconds between measures of the focus
_TILES = (6, 4)  # across and down; a hand covers a few, a change of focus blurs them all
_FOCUS_SIDE = 480  # px
_PRINTED = 2.0  # mean step in luma of a tile that has enough detail to show focus
_BEST = 0.85  # quantile of a tile's recent detail that counts as its best
_SOFT, _SHARP = 0.7, 0.88  # shares of the best recent detail
_MEMORY = 10.0  # seconds for which a fault is remembered
_HUNTING = 3  # changes between sharp and soft; two are one honest refocus


class ExposureMeter:
    """Measures the exposure from moving edges.

    A pixel that an edge crosses between one frame and the next but one is halfway between its
    two values, in the middle frame, only if the edge crossed it while the shutter was open.
    """

    def __init__(self) -> None:
        self._recent: deque[tuple[float, Image]] = deque(maxlen=3)
        self._measures: deque[tuple[float, float]] = deque(maxlen=_MEASURES)

    def see(self, frame: Frame) -> None:
        stride = max(max(frame.width, frame.height) // _SAMPLES_ACROSS, 1)
        sample = np.ascontiguousarray(frame.luma[::stride, ::stride])
        if self._recent and self._recent[-1][1].shape != sample.shape:
            self._recent.clear()
        self._recent.append((frame.time, sample))
        while self._measures and frame.time - self._measures[0][0] > _MEMORY:
            self._measures.popleft()
        if len(self._recent) < 3:
            return
        (began, before), (_, middle), (_, after) = self._recent
        crossed = cv2.threshold(cv2.absdiff(before, after), _CROSSING, 1, cv2.THRESH_BINARY)[1]
        swept = cv2.morphologyEx(crossed, cv2.MORPH_OPEN, _FAST).astype(bool)
        # A lamp switched on, or a cut, changes most of the picture at once.
        if not _LEAST_SWEPT <= np.count_nonzero(swept) < swept.size / 4:
            return
        first, second, third = (each[swept].astype(np.float32) for each in (before, middle, after))
        halfway = np.abs((second - first) / (third - first) - 0.5) < 0.25
        # Half of the exposure counts as halfway, out of the time from the first frame to the third.
        self._measures.append((frame.time, 2 * float(halfway.mean()) * (frame.time - began)))

    @property
    def exposure(self) -> float | None:
        """In seconds; None until something has moved fast."""
        if len(self._measures) < _LEAST_MEASURES:
            return None
        return median(seconds for _, seconds in self._measures)


class FocusMeter:
    """Counts how often the fine detail of the whole picture fades and returns."""

    def __init__(self) -> None:
        self._details: deque[tuple[float, Vector]] = deque()

    def see(self, frame: Frame) -> None:
        if self._details and frame.time - self._details[-1][0] < _FOCUS_GAP:
            return
        picture = cv2.resize(frame.luma, (_FOCUS_SIDE, _FOCUS_SIDE * 2 // 3))
        # Divided by the contrast at a coarser scale, so that a change of light does not count.
        fine, coarse = _steps(picture), _steps(cv2.pyrDown(cv2.pyrDown(picture)))
        self._details.append((frame.time, np.where(coarse > _PRINTED, fine / (coarse + 1), 0)))
        while frame.time - self._details[0][0] > _MEMORY:
            self._details.popleft()

    def _levels(self) -> list[float]:
        """Each recent measure as a share of the best."""
        if not self._details:
            return []
        details = np.array([detail for _, detail in self._details])
        printed = details[:, np.count_nonzero(details, axis=0) > 0.8 * len(details)]
        if printed.shape[1] < 2:
            return []
        best = np.sort(printed, axis=0)[round(_BEST * (len(printed) - 1))]
        shares = np.median(printed / best, axis=1)
        return [float(share) for share in shares]

    @property
    def hunting(self) -> bool:
        sharp = [level > _SHARP for level in self._levels() if not _SOFT < level <= _SHARP]
        return sum(a != b for a, b in pairwise(sharp)) >= _HUNTING


def _steps(picture: Image) -> Vector:
    """The root mean square step between neighbouring pixels, in each tile."""
    steps = cv2.absdiff(picture[:, 1:], picture[:, :-1]).astype(np.float32)
    return np.sqrt(cv2.resize(steps * steps, _TILES, interpolation=cv2.INTER_AREA)).ravel()
