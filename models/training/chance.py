"""Seeded randomness for drawing."""

from __future__ import annotations

import math
import random

import cv2
import numpy as np

from vision.quads import Image, Vector


class Chance(random.Random):
    """A seeded source of choices, colours and noise."""

    def __init__(self, seed: int | str) -> None:
        super().__init__(seed)
        self.arrays = np.random.default_rng(self.getrandbits(63))

    def happens(self, probability: float) -> bool:
        return self.random() < probability

    def log_uniform(self, low: float, high: float) -> float:
        return math.exp(self.uniform(math.log(low), math.log(high)))

    def offset(self, spread: float) -> Vector:
        return np.array([self.gauss(0, spread), self.gauss(0, spread)])

    def colour(self, low: float = 0, high: float = 255) -> Vector:
        """A BGR colour, more often muted than vivid."""
        vivid = self.arrays.uniform(low, high, 3)
        return np.asarray(vivid + (vivid.mean() - vivid) * self.random() ** 2, np.float32)

    def noise(self, width: int, height: int, across: float, down: float | None = None) -> Image:
        """Smooth noise of about unit spread, with the given number of bumps each way."""
        shape = (max(2, round(down or across)), max(2, round(across)))
        coarse = self.arrays.standard_normal(shape, np.float32)
        return cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)


def to_bytes(picture: Image) -> Image:
    return np.asarray(np.clip(picture, 0, 255), np.uint8)
