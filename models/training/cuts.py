"""The ways in which an outline misses its card, so that the readers learn to bear them."""

from __future__ import annotations

import numpy as np

from models.training.chance import Chance
from models.training.drawing import card_corners
from models.training.scenes import SCENE_SIDE, LaidCard, Scene
from vision.quads import Quad, centre_of, corner_gap, length_of

_MISCUT = 0.17  # card lengths; a cut whose corners are this far off is not that card
_SPILLED = 0.6  # share of cuts that take in the edge of a card beneath, where one lies close
_CLOSE = 0.22  # card lengths between the corners of two cards whose edges can be confused


def jittered(chance: Chance, quad: Quad, spread: float) -> Quad:
    centre, reach = quad.mean(axis=0), length_of(quad) * spread
    moved = (quad - centre) @ (np.eye(2) + chance.arrays.normal(0, spread * 1.5, (2, 2))) + centre
    return np.asarray(moved + chance.offset(reach) + chance.arrays.normal(0, reach / 2, (4, 2)))


def spilled(chance: Chance, scene: Scene, card: LaidCard) -> Quad:
    """White on white, an outline runs out to the card beneath, whose index then shows too."""
    reach = _CLOSE * length_of(card.quad)
    close = [c.quad for c in scene.cards if c is not card and corner_gap(c.quad, card.quad) < reach]
    if not close or not chance.happens(_SPILLED):
        return card.quad
    beneath = chance.choice(close)
    turns = (np.roll(beneath, turn, axis=0) for turn in range(4))
    shifts = min(turns, key=lambda quad: float(np.abs(quad - card.quad).sum())) - card.quad
    outward = (shifts * (card.quad - centre_of(card.quad))).sum(axis=1, keepdims=True) > 0
    return np.asarray(card.quad + shifts * outward * chance.uniform(0.3, 1))


def miscut(chance: Chance, scene: Scene) -> Quad | None:
    """A cut that is no top card: a buried card, the gap between two cards, or the table."""
    buried = [card for card in scene.cards if 0.14 < card.buried < 0.95]
    if buried and chance.happens(0.55):
        quad = jittered(chance, chance.choice(buried).quad, 0.015)
    elif scene.cards and chance.happens(0.5):
        quad = jittered(chance, scene.cards[0].quad, 0.16)
    else:
        centre = SCENE_SIDE / 2 + chance.offset(45)
        quad = card_corners(centre, chance.uniform(0, 6.3), 0.7, chance.uniform(60, 170))
    tops = [card.quad for card in scene.cards if card.buried < 0.14]
    return None if any(corner_gap(quad, top) < _MISCUT * length_of(top) for top in tops) else quad
