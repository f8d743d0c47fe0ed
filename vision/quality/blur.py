"""Tells a video call's background blur, which spares the hands, from a blur of everything."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass

import cv2
import numpy as np

from vision.frames import Frame, shrunk
from vision.quads import Image
from vision.quality.advice import Advice

_SIDE = 640  # px along the picture
_TILE = 32  # px
_STEP, _EDGE = np.ones((2, 2), np.uint8), np.ones((11, 11), np.uint8)  # the spans of two contrasts
_STRONG = 0.25  # share of the brightest luma that a tile's edge must span, to show its blur
_FEWEST_TILES = 8  # with such an edge; fewer are a bare table
_SOFTER_TILES = 30  # percentile that stands for the picture's background
_SOFT = 0.27  # an edge's steepest step, as a share of its contrast, at which a picture is blurred
_SPARED = 2.2  # times the background's sharpness; under one blur, tiles differ by less
_ABOVE_NOISE = 22  # luma of the step in such a tile; a dark hand on a dark table has little more
_PATCH = 3  # tiles that a hand fills, at least
_SAMPLES = 24  # that are kept
_ENOUGH_PATCHES = 2  # samples with a sharp patch in a new place, which a caption never is


@dataclass(frozen=True, eq=False)
class _Sample:
    background: float  # its sharpness; 1 if there is too little to tell
    spared: Image  # the tiles that are far sharper

    @classmethod
    def of(cls, frame: Frame) -> _Sample:
        scale = min(_SIDE / max(frame.width, frame.height), 1) / _TILE
        across, down = (max(round(side * scale), 1) for side in (frame.width, frame.height))
        picture = shrunk(frame.luma, (across * _TILE, down * _TILE))
        step, edge = (
            _most_in_tiles(cv2.morphologyEx(picture, cv2.MORPH_GRADIENT, span))
            for span in (_STEP, _EDGE)
        )
        strong, sharpness = edge > _STRONG * picture.max(), step / np.maximum(edge, 1)
        telling = np.count_nonzero(strong) >= _FEWEST_TILES
        background = float(np.percentile(sharpness[strong], _SOFTER_TILES)) if telling else 1.0
        return cls(background, (step > _ABOVE_NOISE) & (sharpness > _SPARED * background))


class BlurWatch:
    """A frame costs a millisecond, so it is shown one only while cards are blurred or unread."""

    def __init__(self) -> None:
        self._samples: deque[_Sample] = deque(maxlen=_SAMPLES)

    def see(self, frame: Frame) -> None:
        sample = _Sample.of(frame)
        if self._samples and self._samples[-1].spared.shape != sample.spared.shape:
            self._samples.clear()
        self._samples.append(sample)

    @property
    def is_blurred(self) -> bool:
        """Of the picture as a whole, of late."""
        latest = list(self._samples)[-3:]
        return bool(latest) and all(each.background < _SOFT for each in latest)

    @property
    def advice(self) -> Advice:
        """For blurred cards. An effect that finds no person blurs everything, as a lens does."""
        if len(self._samples) < _ENOUGH_PATCHES:
            return Advice.BLURRED
        always = np.all([each.spared for each in self._samples], axis=0)
        patches = sum(np.count_nonzero(each.spared & ~always) >= _PATCH for each in self._samples)
        return Advice.BACKGROUND_BLUR if patches >= _ENOUGH_PATCHES else Advice.BLURRED


def _most_in_tiles(picture: Image) -> Image:
    rows = picture.reshape(-1, _TILE, picture.shape[1]).max(axis=1)
    return np.asarray(rows.reshape(len(rows), -1, _TILE).max(axis=2))
