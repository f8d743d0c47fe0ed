"""What this deck's back looks like, learned from the side piles.

Backs vary more than any training set, and some are patterned with suit signs. But a deck has one
of each face, so two cards that look the same at the ends of a row are face down.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.quads import Image, Quad, Vector, straighten
from vision.reading.readings import BACK, FACES, FaceOdds, Reading

_SIZE = (12, 16)  # px; coarse, so that an outline a little off gives the same look
_ALIKE = 0.25  # the difference between two looks, as a share of their contrast
_PLAIN = 0.08  # the contrast granted to a back of one colour, as a share of its brightness
_ROW = (2.2, 6.5)  # card lengths between the side piles
_IN_LINE = 1.08  # a card is between two others if the way by it is at most this much longer
_SURELY = -12.0  # the log-chance that a known back is any one face


@dataclass(frozen=True, eq=False)
class DeckBack:
    """A card's colours, over their mean brightness."""

    colours: Vector

    @classmethod
    def of(cls, picture: Image, quad: Quad) -> DeckBack:
        inside = straighten(picture, quad)[0][16:-16, 12:-12]
        colours = cv2.resize(inside, _SIZE, interpolation=cv2.INTER_AREA).astype(np.float32)
        return cls(colours / (colours.mean() + 1))

    def is_like(self, other: DeckBack) -> bool:
        turns = (other.colours, other.colours[::-1, ::-1])
        difference = min(np.abs(self.colours - turned).mean() for turned in turns)
        return bool(difference < _ALIKE * (self.colours.std(axis=(0, 1)).mean() + _PLAIN))


def as_back(reading: Reading) -> Reading:
    logs = np.where(np.arange(len(FACES)) == BACK, 0.0, _SURELY)
    return replace(reading, face_down=True, odds=FaceOdds(logs, 1.0), whole=1.0)


def side_piles_among(
    cards: Sequence[Reading], look_of: Callable[[Reading], DeckBack]
) -> list[Reading]:
    """Two cards that look the same, with two more in a row between them."""
    for one, other in itertools.combinations(cards, 2):
        apart = math.dist(one.centre, other.centre)
        ways = (
            math.dist(one.centre, at.centre) + math.dist(at.centre, other.centre) for at in cards
        )
        between = sum(way < _IN_LINE * apart for way in ways) - 2
        faces = {card.odds.best for card in (one, other) if card.odds.chances.max() > 0.9}
        in_a_row = _ROW[0] < apart / one.length < _ROW[1] and between == 2
        if in_a_row and len(faces - {BACK}) < 2 and look_of(one).is_like(look_of(other)):
            return [one, other]
    return []
