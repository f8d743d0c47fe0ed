"""Decks with black faces. In the negative they look like any other, so that is what is read."""

from __future__ import annotations

import cv2
import numpy as np

from vision.quads import Image, Quad, straighten
from vision.reading.readings import JOKER_FACE, Reading

_BLACK = 0.45  # of its print's brightness, below which a card's paper is black
_PLAIN = 0.97  # the chance of its rank, and of its outline, that a face needs to show the deck
_FACES = 3  # readings of one kind in a row, after which the deck is taken to be of that kind


def negative(picture: Image) -> Image:
    """Light and dark change places, and red stays red."""
    light, red, blue = cv2.split(cv2.cvtColor(picture, cv2.COLOR_BGR2YCrCb))
    return cv2.cvtColor(cv2.merge([cv2.bitwise_not(light), red, blue]), cv2.COLOR_YCrCb2BGR)


def has_black_paper(picture: Image, quad: Quad) -> bool:
    inside = straighten(picture, quad)[0][14:-14:2, 11:-11:2].max(axis=2)
    paper, ink = np.percentile(inside, [40, 99])
    return bool(paper < _BLACK * ink)


def is_plain_face(reading: Reading) -> bool:
    sure = min(reading.odds.best_rank_chance, reading.whole) > _PLAIN
    return sure and reading.odds.best < JOKER_FACE


class DeckShade:
    """Whether the deck on the table has black faces, from the faces read of late."""

    def __init__(self) -> None:
        self._black_faces = 0

    @property
    def is_black(self) -> bool:
        return self._black_faces >= _FACES

    def note(self, black: bool) -> None:
        self._black_faces = min(max(self._black_faces + (1 if black else -1), 0), 2 * _FACES)
