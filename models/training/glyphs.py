"""Suit signs and index letters drawn from random proportions, beyond those of any sheet or font."""

from __future__ import annotations

import cv2
import numpy as np

from models.training.chance import Chance
from vision.quads import Image

_INK = (255,)
_STEM, _BOWL = [(14, 8), (14, 64)], [(14, 8), (36, 8), (45, 15), (45, 28), (36, 35), (14, 35)]
_ARC = [(46, 18), (37, 8), (22, 8), (12, 19), (12, 53), (22, 64), (37, 64), (46, 56)]
# Each letter's strokes, and the ends that have serifs.
_STROKES = {
    "B": ([_STEM, _BOWL, [(36, 35), (47, 42), (47, 57), (38, 64), (14, 64)]], _STEM),
    "D": ([_STEM, [(14, 8), (34, 8), (44, 15), (47, 36), (44, 57), (34, 64), (14, 64)]], _STEM),
    "R": ([_STEM, _BOWL, [(31, 35), (41, 47), (46, 64)]], [*_STEM, (46, 64)]),
    "H": ([_STEM, [(46, 8), (46, 64)], [(14, 35), (46, 35)]], [*_STEM, (46, 8), (46, 64)]),
    "V": ([[(13, 8), (30, 64), (47, 8)]], [(13, 8), (47, 8)]),
    "W": ([[(8, 8), (19, 64), (30, 18), (41, 64), (52, 8)]], [(8, 8), (52, 8)]),
    "M": ([[(10, 64), (10, 8), (30, 46), (50, 8), (50, 64)]], [(10, 64), (50, 64)]),
    "N": ([[(14, 64), (14, 8), (46, 64), (46, 8)]], [*_STEM, (46, 8)]),
    "P": ([_STEM, _BOWL], _STEM),
    "C": ([_ARC], []),
    "G": ([[*_ARC, (46, 39)]], [(42, 39)]),
    "O": ([[*_ARC, _ARC[0]]], []),
    "X": ([[(14, 8), (46, 64)], [(46, 8), (14, 64)]], [*_STEM, (46, 8), (46, 64)]),
    "Д": ([[(13, 56), (23, 8), (43, 8), (43, 56)], [(7, 68), (7, 56), (51, 56), (51, 68)]], []),
}
DRAWN_LETTERS = ("J", "Q", "K", *_STROKES)


def _polygon(mask: Image, points: list[tuple[float, float]]) -> None:
    """Fill a shape that is the same on both sides of the middle, given its right half."""
    whole = [(50 + x, y) for x, y in points] + [(50 - x, y) for x, y in reversed(points)]
    cv2.fillPoly(mask, [np.array(whole).round().astype(np.int32)], _INK)


def drawn_pip(chance: Chance, suit: int) -> Image:
    """Clubs run from three loose balls to a tight trefoil that is nearly a spade."""
    mask = np.zeros((100, 100), np.uint8)
    if suit == 1:
        waist = chance.uniform(19, 25)
        _polygon(mask, [(0, 0), (waist, 28), (48, 50), (waist, 72), (0, 99)])
    elif suit == 0:
        radius, low = chance.randint(21, 27), chance.randint(52, 63)
        for centre in ((50, radius), (radius, low), (99 - radius, low)):
            cv2.circle(mask, centre, radius, _INK, -1)
        cv2.circle(mask, (50, low - 8), chance.randint(8, 16), _INK, -1)
    else:
        radius, tip = chance.randint(23, 27), 99 if suit == 2 else chance.randint(76, 86)
        for x in (radius, 99 - radius):
            cv2.circle(mask, (x, radius), radius, _INK, -1)
        _polygon(
            mask, [(0, radius), (46, radius + 12), (chance.uniform(17, 27), tip * 0.73), (0, tip)]
        )
        if suit == 3:
            mask[: tip + 1] = mask[tip::-1].copy()
    if suit in (0, 3):
        _polygon(mask, [(2, 50), (chance.uniform(2, 7), 84), (chance.uniform(9, 24), 99)])
    return mask


def drawn_letter(chance: Chance, letter: str) -> Image:
    """A letter in even strokes with slab serifs, the way that most makers cut them."""
    mask = np.zeros((76, 60), np.uint8)
    weight, serif = chance.randint(4, 10), chance.choice([0, 5, 8, 11])

    def stroke(*points: tuple[float, float]) -> None:
        cv2.polylines(mask, [np.array(points).round().astype(np.int32)], False, _INK, weight)

    def serifs(*ends: tuple[float, float]) -> None:
        for across, down in ends:
            stroke((across - serif * 0.7, down), (across + serif * 0.7, down))

    if letter == "Q":
        turn, squareness = np.linspace(0, 2 * np.pi, 40), chance.uniform(0.35, 1)
        x, y = (np.sign(wave) * np.abs(wave) ** squareness for wave in (np.cos(turn), np.sin(turn)))
        stroke(*zip(27 + 17 * x, 35 + 27 * y, strict=True))
        start = (chance.choice([4, 10, 24, 32]), chance.uniform(42, 60))
        end = (chance.uniform(44, 55), chance.uniform(54, 70))
        stroke(start, (chance.uniform(22, 36), start[1] + chance.uniform(-5, 3)), (42, end[1]), end)
    elif letter == "J":
        stroke(
            (40, 8), (40, 52), (35, 61), (26, 64), (17, 61), (12, 52), (12, chance.uniform(40, 52))
        )
        stroke((40 - serif * chance.uniform(1, 2), 8), (40 + serif, 8))
    elif letter == "K":
        stroke((16, 8), (16, 64))
        stroke((44, 8), (16, chance.uniform(36, 48)))
        stroke((chance.uniform(22, 30), 31), (45, 64))
        serifs((16, 8), (16, 64), (44, 8), (45, 64))
    else:
        lines, ends = _STROKES[letter]
        for line in lines:
            stroke(*line)
        serifs(*ends)
    left, top, width, height = cv2.boundingRect(mask)
    return mask[top : top + height, left : left + width]


def drawn_star(chance: Chance) -> Image:
    """A joker's star: bare, in a ring, or cut out of a disc."""
    mask, style = np.zeros((64, 64), np.uint8), chance.choice(["bare", "ring", "disc"])
    if style != "bare":
        cv2.circle(mask, (32, 32), 29, (255,), 4 if style == "ring" else -1)
    points = (32 + 32j) - 1j * np.exp(np.arange(10) * np.pi / 5 * 1j) * np.tile([26, 11], 5)
    corners = np.stack([points.real, points.imag], axis=1).astype(np.int32)
    cv2.fillPoly(mask, [corners], (0 if style == "disc" else 255,))
    return mask
