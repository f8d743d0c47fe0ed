"""What lamps, lenses and sensors do to a picture."""

from __future__ import annotations

from functools import cache

import cv2
import numpy as np

from models.training.chance import Chance, to_bytes
from vision.quads import Image


@cache
def _grain() -> Image:
    return np.random.default_rng(0).normal(128, 32, (1400, 2200, 3)).clip(0, 255).astype(np.uint8)


def add_noise(chance: Chance, picture: Image, spread: float) -> Image:
    """Sensor noise with the given spread in grey levels."""
    height, width = picture.shape[:2]
    top, left = chance.randint(0, 1400 - height), chance.randint(0, 2200 - width)
    grain = _grain()[top : top + height, left : left + width]
    return cv2.addWeighted(picture, 1, grain, spread / 32, -4 * spread)


def glare(chance: Chance, width: int, height: int, radius: float, strength: float) -> Image:
    """A lamp's reflection, from 0 to ``strength``."""
    across = np.exp(-(((np.arange(width) - width * chance.uniform(0.2, 0.8)) / radius) ** 2))
    down = np.exp(-(((np.arange(height) - height * chance.uniform(0.2, 0.8)) / radius) ** 2))
    return np.asarray(np.outer(down, across) * strength, np.float32)


def add_shine(picture: Image, shine: Image) -> Image:
    return cv2.add(picture, cv2.multiply(cv2.bitwise_not(picture), shine, scale=1 / 255))


def _blinds(chance: Chance, side: int) -> Image:
    """Hard stripes of sun and shade."""
    angle, (down, across) = chance.uniform(0, np.pi), np.mgrid[:side, :side]
    wave = np.sin((across * np.cos(angle) + down * np.sin(angle)) / chance.log_uniform(3, 20))
    depth = chance.uniform(0.15, 0.4)
    return np.asarray(1.1 - depth + depth * np.clip(wave * chance.uniform(2, 8), -1, 1), np.float32)


def photograph(chance: Chance, picture: Image) -> Image:
    """Light a square scene unevenly and pass it through a cheap camera."""
    side = picture.shape[0]
    light = 1 + chance.noise(side, side, chance.randint(2, 4)) * chance.uniform(0, 0.13)
    if chance.happens(0.2):
        shade = chance.noise(side, side, 3) * chance.log_uniform(2, 30)
        light *= 1 - np.clip(shade, 0, 1) * chance.uniform(0.15, 0.65)
    if chance.happens(0.04):
        light *= _blinds(chance, side)
    if chance.happens(0.03):  # the exposure suits a dark table, and burns the cards out
        light *= chance.uniform(1.3, 2)
    light *= chance.choice([1, 1, chance.uniform(0.25, 1), chance.uniform(1, 1.4)])
    cast = np.exp(chance.arrays.normal(0, chance.choice([0.02, 0.06, 0.16]), 3))
    lit = cv2.merge([light * float(level) for level in cast])
    picture = cv2.multiply(picture, lit, dtype=cv2.CV_8U)
    if chance.happens(0.2):
        shine = to_bytes(
            glare(chance, side, side, chance.uniform(15, 110), chance.uniform(60, 215))
        )
        picture = add_shine(picture, cv2.merge([shine] * 3))
    if chance.happens(0.3):
        small = int(side * chance.uniform(0.42, 0.8))
        picture = cv2.resize(picture, (small, small), interpolation=cv2.INTER_AREA)
        picture = cv2.resize(add_noise(chance, picture, chance.uniform(0, 5)), (side, side))
    elif chance.happens(0.6):
        picture = cv2.GaussianBlur(picture, (0, 0), chance.log_uniform(0.4, 1.5))
    if chance.happens(0.25):
        amount = chance.uniform(0.3, 1.2)
        picture = cv2.addWeighted(picture, 1 + amount, cv2.blur(picture, (5, 5)), -amount, 0)
    return add_noise(chance, picture, chance.log_uniform(0.5, 7))


def recolour(chance: Chance, picture: Image) -> Image:
    """A quick change of saturation, white balance and gamma, fresh for every training sample."""
    saturation = chance.uniform(0.5, 1.3)
    mix = np.eye(3) * saturation + (1 - saturation) / 3 + chance.arrays.normal(0, 0.03, (3, 3))
    curve = to_bytes(255 * np.linspace(0, 1, 256) ** chance.log_uniform(0.6, 1.7))
    return cv2.LUT(cv2.transform(picture, mix), curve)
