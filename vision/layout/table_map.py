"""The table map: the picture straightened to the table's plane, and measured in card lengths.

A point on it is a complex number. Zero is between the centre piles, the real axis runs along the
row to the right pile, and the imaginary one runs down from the row.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import cv2
import numpy as np

from vision.frames import Frame
from vision.quads import Image, Quad, Vector, centre_of, length_of, project

CELLS = 20  # px of the map's picture to a card length
WIDTH, HEIGHT = 144, 112  # px: as far as the side piles, and the players' hands
_CARD_WIDTH = 0.7
_STIFFNESS = 0.5  # keeps a few cards' sizes from suggesting more perspective than they show
# From the px of the map's picture to card lengths.
FROM_CELLS = np.array([[1, 0, 0.5 - WIDTH / 2], [0, 1, 0.5 - HEIGHT / 2], [0, 0, CELLS]]) / CELLS
_FROM_SAMPLES = FROM_CELLS @ np.array([[0.5, 0, -0.25], [0, 0.5, -0.25], [0, 0, 1]])


def cell_of(point: complex) -> tuple[float, float]:
    return point.real * CELLS + WIDTH / 2 - 0.5, point.imag * CELLS + HEIGHT / 2 - 0.5


def square_at(point: complex, reach: float) -> tuple[slice, slice]:
    """The rows and columns of the map's picture within ``reach`` of a point."""
    (x, y), cells = cell_of(point), reach * CELLS
    top, left = (max(round(each - cells), 0) for each in (y, x))
    return slice(top, max(round(y + cells), top) + 1), slice(left, max(round(x + cells), left) + 1)


@cache
def ring(height: int, width: int, hole: float) -> Image:
    """A mask of a square of the map, without what is within ``hole`` card lengths of its middle."""
    rows, columns = np.ogrid[:height, :width]
    return np.asarray(np.hypot(rows - height // 2, columns - width // 2) > hole * CELLS, np.uint8)


def _root(matrix: Vector) -> Vector:
    """The square root of a symmetric 2 by 2 matrix."""
    scale = math.sqrt(matrix[0, 0] * matrix[1, 1] - matrix[0, 1] ** 2)
    return np.asarray((matrix + scale * np.eye(2)) / math.sqrt(matrix.trace() + 2 * scale))


@dataclass(frozen=True, eq=False)
class TableMap:
    """``view`` is the homography from the map to the picture."""

    view: Vector

    @classmethod
    def of_row(cls, left: Vector, right: Vector, cards: Sequence[Quad]) -> TableMap:
        """From the piles' centres in px, and the outlines of cards that lie on the table."""
        middle = (left + right) / 2
        # A card is a rectangle of known shape, so its sides show how the table is foreshortened.
        sides = [
            np.stack([(q[1] - q[0] + q[2] - q[3]) / _CARD_WIDTH, q[3] - q[0] + q[2] - q[1]]) / 2
            for q in cards
        ]
        flat = _root(np.mean([each.T @ each for each in sides], axis=0))
        x, y = np.linalg.solve(flat, right - left)
        flat = flat @ np.array([[x, -y], [y, x]]) / max(math.hypot(x, y), 1e-9)
        # Nearer cards look bigger, by the power 1.5 of the homography's divisor.
        places = np.linalg.solve(flat, np.array([centre_of(q) - middle for q in cards]).T).T
        places, sizes = places - places.mean(axis=0), np.log([length_of(q) for q in cards])
        growth = np.linalg.solve(places.T @ places + _STIFFNESS * np.eye(2), places.T @ sizes)
        shifted = np.array([[1, 0, middle[0]], [0, 1, middle[1]], [0, 0, 1]])
        return cls(shifted @ np.block([[flat, np.zeros((2, 1))], [-growth / 1.5, 1]]))

    @cached_property
    def _back(self) -> Vector:
        return np.asarray(np.linalg.inv(self.view))

    def on_map(self, points: Vector) -> list[complex]:
        """Where rows of (x, y) in the picture lie."""
        places: list[complex] = project(self._back, points).view(np.complex64)[:, 0].tolist()
        return places

    def in_picture(self, points: Sequence[complex]) -> Vector:
        return project(self.view, np.array([(point.real, point.imag) for point in points]))

    def card_length(self, point: complex) -> float:
        """The px along a card that lies there."""
        across, down, one = self.view[2].tolist()
        divisor = across * point.real + down * point.imag + one
        return math.sqrt(abs(self._volume / divisor**3))

    def slant(self, point: complex) -> Vector:
        """How the view squeezes the table there, leaving out its scale and its turn."""
        return _slant(self, point)

    @cached_property
    def _volume(self) -> float:
        return float(np.linalg.det(self.view))

    def picture(self, frame: Frame) -> Image:
        """The map in grey. Four samples go into each px, which steadies the noise."""
        flags = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
        fine = cv2.warpPerspective(
            frame.luma, self.view @ _FROM_SAMPLES, (2 * WIDTH, 2 * HEIGHT), flags=flags
        )
        return cv2.resize(fine, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)

    def colour_square(self, frame: Frame, corner: complex, side: float, size: int) -> Image:
        """A square of the map, as ``size`` px of BGR. Off the picture it is black."""
        step = side / size
        back = self.view @ np.array([[step, 0, corner.real], [0, step, corner.imag], [0, 0, 1]])
        halved = np.diag([0.5, 0.5, 1]) @ back @ np.diag([2, 2, 1])
        luma = _warped(frame.luma, back, size, 16)
        blue, red = (_warped(plane, halved, size // 2, 128) for plane in (frame.blue, frame.red))
        return Frame(frame.time, luma, blue, red).bgr()


@lru_cache(4)  # asked for with every look at a pile
def _slant(table: TableMap, point: complex) -> Vector:
    there = table.view @ (point.real, point.imag, 1)
    steps = table.view[:2, :2] - np.outer(there[:2] / there[2], table.view[2, :2])
    (a, b), (c, d) = steps.tolist()
    return _root(steps @ steps.T / abs(a * d - b * c))


def _warped(plane: Image, back: Vector, size: int, outside: int) -> Image:
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpPerspective(plane, back, (size, size), flags=flags, borderValue=(outside,))
