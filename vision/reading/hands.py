"""MediaPipe's hand networks: one finds palms, and the other the joints of the hand round a palm.

Points are complex numbers, in px of the picture that was given.
"""

from __future__ import annotations

import cmath
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from vision.frames import shrunk
from vision.quads import Image, Vector
from vision.reading.runtime import open_model

LANDMARK_SIDE = 224  # px; the square that the landmark network sees
_INPUT = "input_1"
_LEAST_PALM = 0.2  # the landmark network weeds out false palms, so the detector may be generous
_LEAST_HAND = 0.3  # its chance that there is a hand, below which there is none
_SAME_PALM = 0.5  # palm sizes between the centres of two answers for one palm
_HAND_SQUARE = 2.6  # palm sizes across the square that the landmark network was trained on
_TOWARD_FINGERS = 0.5  # palm sizes from the palm's centre to that square's
_WRIST = 0
_MIDDLE_KNUCKLE = 9
_FINGERTIPS = [4, 8, 12]  # of the thumb, the index finger and the middle finger


@dataclass(frozen=True)
class Palm:
    centre: complex
    size: float
    wrist: complex
    knuckle: complex  # of the middle finger
    score: float

    def moved(self, zoom: float, shift: complex) -> Palm:
        points = (self.centre, self.wrist, self.knuckle)
        centre, wrist, knuckle = (zoom * point + shift for point in points)
        return Palm(centre, zoom * self.size, wrist, knuckle, self.score)


@dataclass(frozen=True, eq=False)
class Joints:
    """The 21 joints of one hand, in MediaPipe's order."""

    points: Vector
    score: float

    @property
    def wrist(self) -> complex:
        return complex(self.points[_WRIST])

    @property
    def knuckle(self) -> complex:
        return complex(self.points[_MIDDLE_KNUCKLE])

    @property
    def fingertips(self) -> list[complex]:
        """Where it may hold a card: under two fingers, or between the thumb and the first."""
        thumb, index, middle = self.points[_FINGERTIPS].tolist()
        return [index, middle, (thumb + index) / 2]


def as_input(picture: Image) -> Image:
    """From BGR bytes to RGB planes between 0 and 1."""
    return cv2.dnn.blobFromImage(picture, 1 / 255, swapRB=True)


class HandNetworks:
    def __init__(self, palms: Path, landmarks: Path) -> None:
        self._palms, self._landmarks = open_model(palms), open_model(landmarks)

    def palms(self, picture: Image, side: int, margin: int = 0) -> list[Palm]:
        """Best first. A square picture is searched at ``side`` px, a multiple of 32.

        ``margin`` px at each edge are left out.
        """
        inside = picture[margin : len(picture) - margin, margin : len(picture) - margin]
        grids = self._palms.run(None, {_INPUT: as_input(shrunk(inside, (side, side)))})
        answers = [
            answer.moved(len(inside) / side, complex(margin, margin))
            for scores, shapes in zip(grids[::2], grids[1::2], strict=True)
            for answer in _palms_on_grid(scores[0], shapes[0], side / len(scores[0]))
        ]
        palms = []
        while answers:
            best = max(answers, key=lambda answer: answer.score)
            same = [a for a in answers if abs(a.centre - best.centre) <= _SAME_PALM * best.size]
            answers = [answer for answer in answers if answer not in same]
            palms.append(_mean_palm(same))
        return palms

    def joints(self, picture: Image, palm: Palm) -> Joints | None:
        """None if there is no hand after all."""
        up = cmath.rect(1, cmath.phase(palm.knuckle - palm.wrist))
        step = 1j * up * _HAND_SQUARE * palm.size / LANDMARK_SIDE
        corner = (
            palm.centre + _TOWARD_FINGERS * palm.size * up - step * (1 + 1j) * LANDMARK_SIDE / 2
        )
        back = np.array([[step.real, -step.imag, corner.real], [step.imag, step.real, corner.imag]])
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        upright = cv2.warpAffine(
            picture, back, (LANDMARK_SIDE,) * 2, flags=flags, borderMode=cv2.BORDER_REPLICATE
        )
        points, [[score]] = self._landmarks.run(None, {_INPUT: as_input(upright)})
        if score < _LEAST_HAND:
            return None
        x, y, _ = points.reshape(-1, 3).T
        return Joints(corner + step * (x + 1j * y), float(score))


def _palms_on_grid(scores: Vector, shapes: Vector, stride: float) -> list[Palm]:
    """Each cell has a few anchors at its centre, and each anchor nine pairs of numbers."""
    pairs = np.ascontiguousarray(shapes).view(np.complex64).reshape(*scores.shape, 9)
    palms = []
    for row, column, anchor in np.argwhere(scores > np.log(_LEAST_PALM / (1 - _LEAST_PALM))):
        at = complex(column + 0.5, row + 0.5) * stride
        centre, size, wrist, _, knuckle, *_ = pairs[row, column, anchor].tolist()
        score = float(0.5 + 0.5 * np.tanh(scores[row, column, anchor] / 2))
        palms.append(Palm(at + centre, abs(size.real), at + wrist, at + knuckle, score))
    return palms


def _mean_palm(answers: list[Palm]) -> Palm:
    scores = [answer.score for answer in answers]
    rows = [(a.centre, a.size, a.wrist, a.knuckle) for a in answers]
    centre, size, wrist, knuckle = np.average(rows, axis=0, weights=scores).tolist()
    return Palm(centre, size.real, wrist, knuckle, max(scores))
