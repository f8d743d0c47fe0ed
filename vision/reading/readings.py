"""What the models say of a card, and how that adds up over frames."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from referee.cards import DECK, JOKER, Card
from vision.quads import Quad, Vector, centre_of, length_of

FACES = (*DECK, JOKER, None)  # the order of the odds; None is a back
JOKER_FACE, BACK = len(DECK), len(DECK) + 1
_SAME_COLOUR = (3, 2, 1, 0)  # for each suit, the other one of its colour
_LET_GO = 0.06  # share of a card under a hand, above which somebody may hold it
_HALF_HIDDEN = 0.3  # the same, above which the hand is in the way
_WHOLE = 0.8  # the chance of being one uncovered card, above which its face can be relied on
_MOST_LOOKS = 1.5  # frames of one card share their errors, so many count as only this many


@dataclass(frozen=True, eq=False)
class Outline:
    """A card that the detector takes to lie on top."""

    quad: Quad
    score: float
    face_down: bool

    @cached_property
    def centre(self) -> Vector:
        return centre_of(self.quad)

    @cached_property
    def length(self) -> float:
        return length_of(self.quad)

    @property
    def squareness(self) -> float:
        """Its width over its length, as seen."""
        return math.dist(*self.quad[:2]) / math.dist(*self.quad[1:3])


@dataclass(frozen=True, eq=False)
class FaceOdds:
    """Weighted log-probabilities of each of ``FACES``."""

    total: Vector
    weight: float

    def __add__(self, other: FaceOdds) -> FaceOdds:
        return FaceOdds(self.total + other.total, self.weight + other.weight)

    def scaled(self, share: float) -> FaceOdds:
        return FaceOdds(self.total * share, self.weight * share)

    @cached_property
    def chances(self) -> Vector:
        logs = self.total * (max(min(self.weight, _MOST_LOOKS), 1) / self.weight)
        raw = np.exp(logs - logs.max())
        return np.asarray(raw / raw.sum())

    @cached_property
    def best(self) -> int:
        return int(self.chances.argmax())

    @property
    def card(self) -> Card | None:
        return FACES[self.best]

    def rank_chance(self, face: int) -> float:
        """The chance that the card has the rank of ``face``, which is all that rulings rest on."""
        return float(
            self.chances[face % 13 : len(DECK) : 13].sum()
            if face < len(DECK)
            else self.chances[face]
        )

    def chance_of_its_like(self, face: int) -> float:
        """The same for its rank and colour, since a blur hides which suit of a colour it is."""
        if face >= len(DECK):
            return float(self.chances[face])
        suit, rank = divmod(face, 13)
        return float(self.chances[face] + self.chances[_SAME_COLOUR[suit] * 13 + rank])

    @cached_property
    def best_rank_chance(self) -> float:
        return self.rank_chance(self.best)

    def agreement(self, other: FaceOdds) -> float:
        """The chance that both are of the same card."""
        return float(self.chances @ other.chances)


@dataclass(frozen=True, eq=False)
class Reading(Outline):
    """An outline as the reader corrected it, with what it shows."""

    odds: FaceOdds
    whole: float  # the chance that it is one card which no other covers
    handled: float  # the share of it under a hand
    grip: Vector  # card lengths from its centre to that share's
    mirrored: float  # log-odds that its print is mirrored

    @property
    def is_held(self) -> bool:
        return self.handled >= _LET_GO

    @property
    def is_plain(self) -> bool:
        """Whether enough of the card shows to tell it from another in the same place."""
        return self.handled < _HALF_HIDDEN and self.whole > _WHOLE
