"""A card's outline as four corners, and the geometry shared by training and inference.

Corners run clockwise on screen, and the edge from the first to the second is a short one.
"""

from __future__ import annotations

import cmath
import math
from typing import Any, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

Image: TypeAlias = NDArray[Any]
Quad: TypeAlias = NDArray[Any]
Vector: TypeAlias = NDArray[Any]

DETECTOR_SIDE = 128  # px; the square that the detector sees around one pile
DETECTOR_STRIDE = 16  # px between the detector's anchors
READER_WIDTH, READER_HEIGHT = 96, 128  # px; keeps a small index about nine pixels tall
READER_MARGIN = 0.07  # of the crop; shows the card's edges, and so whether it lies on top
INDEX_WIDTH, INDEX_HEIGHT = 40, 56  # px; one corner of a card, half as fine again
SHAPE_TERMS = 12

_LOW, _HIGH = READER_MARGIN, 1 - READER_MARGIN
READER_SIZE = np.array([READER_WIDTH, READER_HEIGHT], np.float32)
READER_CORNERS = (
    np.array([[_LOW, _LOW], [_HIGH, _LOW], [_HIGH, _HIGH], [_LOW, _HIGH]], np.float32) * READER_SIZE
)
# The whole card, in the px of its top left corner's crop; that holds even a jumbo index.
_INDEX_CARD = np.array([[4, 4], [116, 4], [116, 160], [4, 160]], np.float32)
_TURNS = (1, 1j, -1, -1j)


def encode_shape(quad: Quad) -> Vector:
    """Describe a quad by twelve numbers that do not depend on which corner comes first.

    A card looks the same after a half turn, so a network cannot learn ordered corners without
    a jump at some angle. These are the outline's Fourier terms, each multiplied by the power of
    the first term's phase that cancels a shift of corners. The last pair marks the long axis.
    """
    corners = quad[:, 0] + 1j * quad[:, 1]
    centre, size, taper, stretch = np.fft.fft(corners) / 4
    phase = size / abs(size)
    terms = [centre, abs(size) + 0j, phase**4, stretch * phase, taper * phase**2, phase**2]
    return np.array(terms, np.complex64).view(np.float32)


def decode_shape(terms: Vector) -> Quad:
    """The inverse of :func:`encode_shape`, up to a half turn."""
    numbers = terms.tolist()  # plain numbers are several times faster than arrays this small
    centre, size, fourth, stretch, taper, axis = map(complex, numbers[0::2], numbers[1::2])
    phase = cmath.exp(0.25j * cmath.phase(fourth))
    if (phase**2 * axis.conjugate()).real < 0:
        phase *= 1j
    turns = (phase * turn for turn in _TURNS)
    corners = [centre + size.real * turn + taper / turn**2 + stretch / turn for turn in turns]
    return np.array([(corner.real, corner.imag) for corner in corners], np.float32)


def centre_of(quad: Quad) -> Vector:
    return np.asarray(quad.sum(axis=0) / 4)


def length_of(quad: Quad) -> float:
    """The long side of an upright poker card with the same area, in the quad's units."""
    return math.sqrt(cv2.contourArea(quad.astype(np.float32)) / 0.7)


def corner_gap(one: Quad, other: Quad) -> float:
    """Mean distance between matching corners, whichever corner each quad starts from."""
    # Plain numbers are several times faster than arrays this small.
    these, those = one.tolist(), other.tolist() * 2
    return min(sum(map(math.dist, these, those[start:])) for start in range(4)) / 4


def overlap(one: Quad, other: Quad) -> float:
    """The share of the smaller quad that the two have in common."""
    first, second = (cv2.convexHull(quad.astype(np.float32)) for quad in (one, other))
    shared, _ = cv2.intersectConvexConvex(first, second)
    return float(shared / max(min(cv2.contourArea(first), cv2.contourArea(second)), 1e-6))


def project(matrix: Vector, points: Vector) -> Vector:
    """Map rows of (x, y) through a 3 by 3 homography."""
    return np.asarray(cv2.perspectiveTransform(np.asarray(points, np.float32)[None], matrix)[0])


def _resample(image: Image, back: Vector, size: tuple[int, int], shrinks: bool) -> Image:
    """Bilinear sampling skips pixels when it shrinks by much, which loses thin strokes."""
    zoom = 2 if shrinks else 1
    shift = (1 / zoom - 1) / 2
    sampling = back @ np.array([[1 / zoom, 0, shift], [0, 1 / zoom, shift], [0, 0, 1]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    crop = cv2.warpPerspective(
        image,
        sampling,
        (size[0] * zoom, size[1] * zoom),
        flags=flags,
        borderMode=cv2.BORDER_REPLICATE,
    )
    return cv2.resize(crop, size, interpolation=cv2.INTER_AREA) if shrinks else crop


def straighten(image: Image, quad: Quad) -> tuple[Image, Vector]:
    """Cut a card out for the reader. Also returns the homography from the crop to the image."""
    back = cv2.getPerspectiveTransform(READER_CORNERS, quad.astype(np.float32))
    return _resample(
        image, back, (READER_WIDTH, READER_HEIGHT), length_of(quad) > 1.8 * READER_HEIGHT
    ), back


def index_corners(image: Image, quad: Quad) -> list[Image]:
    """The two corners that carry an index on every deck, both upright."""
    shrinks = length_of(quad) > 2 * _INDEX_CARD.max()
    turns = (quad.astype(np.float32)[order] for order in ([0, 1, 2, 3], [2, 3, 0, 1]))
    return [
        _resample(
            image,
            cv2.getPerspectiveTransform(_INDEX_CARD, turn),
            (INDEX_WIDTH, INDEX_HEIGHT),
            shrinks,
        )
        for turn in turns
    ]
