"""The directions from the table's middle in which somebody may sit."""

from __future__ import annotations

import numpy as np

from vision.quads import Vector

BEARINGS = np.radians(np.arange(0, 360, 10))
SEATS = 3 * np.exp(1j * BEARINGS)  # their places on the map


def bump(angles: Vector, degrees: float, spread: float) -> Vector:
    """Peaks at 1 where the angles, in radians, are ``degrees``."""
    return np.asarray(np.exp((np.cos(angles - np.radians(degrees)) - 1) / np.radians(spread) ** 2))


def scatter(degrees: float) -> Vector:
    """For each bearing, the chance of each bearing that it is measured as."""
    near = bump(BEARINGS[:, None] - BEARINGS, 0, degrees)
    return np.asarray(near / near.sum(axis=0))
