"""Drawn hands and forearms, of every skin tone, with or without sleeves."""

from __future__ import annotations

import cv2
import numpy as np

from models.training.chance import Chance, to_bytes
from models.training.surfaces import pattern
from vision.quads import Image, Vector

HAND_WIDTH, HAND_HEIGHT = 240, 560  # px
HAND_UNIT = 110  # px of the sprite to one card length
FINGERTIPS = (120, 22)  # px; the point of the sprite that presses on a card

_PALEST, _DARKEST = np.array([195, 208, 248]), np.array([32, 42, 68])


def _limb(relief: Image, joints: list[Vector], radii: list[float]) -> None:
    """Add a rounded, tapering limb to a height map."""
    mask = np.zeros(relief.shape, np.uint8)
    for part in range(len(joints) - 1):
        for step in np.linspace(0, 1, 24):
            x, y = joints[part] + (joints[part + 1] - joints[part]) * step
            radius = radii[part] + (radii[part + 1] - radii[part]) * step
            cv2.circle(mask, (int(x), int(y)), int(radius), (255,), -1)
    depth = np.minimum(cv2.distanceTransform(mask, cv2.DIST_L2, 3) / min(radii[0], 22), 1)
    np.maximum(relief, np.sqrt(depth * (2 - depth)), out=relief)


def draw_hand(chance: Chance, tone: float | None = None) -> Image:
    """A BGRA sprite, fingers up. ``tone`` runs from 0 (palest) to 1 (darkest)."""
    tone = chance.random() if tone is None else tone
    relief = np.zeros((HAND_HEIGHT, HAND_WIDTH), np.float32)
    marks = np.zeros_like(relief)
    spread, girth = chance.choice([-0.03, 0, 0.04, 0.12, 0.28]), chance.uniform(9, 14)
    curled = chance.choice([(), (), (), (2, 3), (0, 1, 2, 3), (3,)])
    for finger, length in enumerate((88, 98, 91, 70)):
        base = np.array([92 + finger * 23.0, 116 + abs(finger - 1) * 4])
        angle = (finger - 1.2) * spread + chance.gauss(0, 0.03)
        reach = np.array([np.sin(angle), -np.cos(angle)]) * length
        reach *= chance.uniform(0.35, 0.6) if finger in curled else 1
        joints = [base, base + reach * 0.5 + chance.offset(1.5), base + reach]
        _limb(relief, joints, [girth + 1, girth, girth * 0.78])
        if finger not in curled:
            cv2.ellipse(marks, (tuple(base + reach * 0.97), (11, 15), np.degrees(angle)), (1,), -1)
        for crease in (-3, 0, 3):
            x, y = joints[1].astype(int)
            cv2.line(marks, (x - 6, y + crease), (x + 6, y + crease), (-0.6,))
    thumb = np.array([chance.uniform(22, 75), chance.uniform(70, 135)])
    _limb(relief, [np.array([104, 205]), np.array([72, 165]), thumb], [22, 15, 10])
    _limb(relief, [np.array([126, 148]), np.array([124, 228]), np.array([124, 600])], [48, 33, 46])

    skin = _PALEST + (_DARKEST - _PALEST) * tone
    skin = skin * np.array([chance.uniform(0.7, 1.15), chance.uniform(0.88, 1.04), 1])
    colour = np.broadcast_to(skin, (*relief.shape, 3)).astype(np.float32)
    colour += cv2.blur(marks, (3, 3))[..., None] * chance.uniform(10, 45)
    if chance.happens(0.55):
        cuff = chance.randint(215, 330)
        _limb(relief[cuff:], [np.array([124, 0]), np.array([124, 400])], [44, 60])
        weave = pattern(chance, HAND_WIDTH, HAND_HEIGHT - cuff, 14)[..., None]
        colour[cuff:] = chance.colour() + weave * chance.choice([0, 0, 60, -60])
    shadow = chance.uniform(0.15, 0.75)
    slope = cv2.Sobel(cv2.blur(relief, (7, 7)), cv2.CV_32F, 1, 0) * chance.uniform(-0.3, 0.3)
    mottle = chance.uniform(0.02, 0.1) * chance.noise(HAND_WIDTH, HAND_HEIGHT, 9, 12)
    mottle += chance.uniform(0.01, 0.07) * chance.noise(HAND_WIDTH, HAND_HEIGHT, 70, 120)
    colour *= (1 - shadow + shadow * relief + slope + mottle)[..., None]
    colour[..., 2] *= 1 + (1 - relief) * chance.uniform(0, 0.25)
    edge = chance.choice([2, 3, 6])
    sprite = np.dstack(
        [
            to_bytes(colour),
            cv2.blur(
                cv2.erode((relief > 0).astype(np.uint8) * 255, np.ones((edge, edge))), (edge, edge)
            ),
        ]
    )
    return np.ascontiguousarray(sprite[:, ::-1]) if chance.happens(0.5) else sprite
