"""How two people sit and handle their cards. Distances are in card lengths, times in seconds."""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from models.training.chance import Chance
from vision.quads import Vector

# Each player's bearing from the table's middle, in degrees: 0 is along the row, 90 is down.
SEATINGS = {
    "opposite": (90.0, 270.0),
    "side-by-side": (120.0, 60.0),
    "corner": (90.0, 0.0),
    "ends": (180.0, 0.0),
}


class Held(StrEnum):
    """Where a player keeps their five cards."""

    OUT_OF_SIGHT = "out-of-sight"
    FACE_UP = "face-up"  # in a fan that the camera sees
    BACKS = "backs"  # in a fan that faces the player
    ON_THE_TABLE = "on-the-table"


@dataclass(frozen=True)
class Person:
    """One player's way with cards. The shares are of the cards that they play."""

    bearing: float = 90.0  # degrees
    distance: float = 3.4  # from the table's middle to where their cards start
    spread: float = 0.6  # how much that place varies
    held: Held = Held.OUT_OF_SIGHT
    grip: float = 0.3  # from a card's middle to the fingertips; less hides more
    grip_turn: float = 0.0  # degrees round the card from its near edge: 180 is the far corner
    either_hand: float = 0.0
    reach: float = 0.46  # how long a card takes to get there
    curve: float = 0.0  # how far its path bows, as a share of its length
    lift: float = 1.09  # how much bigger a lifted card looks
    linger: float = 0.2  # the longest that the hand stays on the card
    throws: float = 0.0
    slaps: float = 0.0  # the card does not slow before it is down
    waits: float = 0.0  # the card is held over the pile before it is played
    turns: float = 0.0  # it starts upright or face down, and is turned on its way
    hover: float = 0.25  # the longest that a card is held over the pile and then withdrawn
    thumbs: float = 0.0  # of quick second cards: the fan is brought up, and they slide off it

    @property
    def toward(self) -> Vector:
        angle = math.radians(self.bearing)
        return np.array([math.cos(angle), math.sin(angle)])

    @property
    def sideways(self) -> Vector:
        return np.array([self.toward[1], -self.toward[0]])

    @property
    def home(self) -> Vector:
        return self.toward * self.distance


@dataclass(frozen=True)
class Habits:
    """The defaults are two tidy bots, sitting opposite."""

    people: tuple[Person, Person] = (Person(), Person(270))
    gap: float = 1.25  # between the centre piles' middles
    scatter: float = 0.06
    drift: float = 0.0  # how far a pile creeps with each card
    side_piles_beside: bool = False  # each keeps a side pile by them, not at the row's end
    flips_in_hand: bool = False  # a flip is lifted face down, and turned in the hand
    squaring: float = 0.0  # the share of stalls in which a pile is tidied
    crowding: bool = False  # a card is held right over a pile, even while others land beneath it


def random_person(chance: Chance, bearing: float) -> Person:
    def sometimes(probability: float, most: float) -> float:
        return chance.uniform(0.1, most) * chance.happens(probability)

    held = chance.choices(list(Held), [3, 4, 1.5, 1])[0]
    nearest = 1.7 + 0.9 * abs(math.cos(math.radians(bearing)))
    return Person(
        bearing,
        chance.uniform(2.3, 4.0) if held is Held.OUT_OF_SIGHT else nearest + chance.uniform(0, 0.9),
        chance.uniform(0.1, 0.6) if held is Held.OUT_OF_SIGHT else chance.uniform(0.05, 0.3),
        held,
        chance.uniform(0.03, 0.45),
        chance.choice([0, 0, 90, -90, 140, -140]) + chance.gauss(0, 20),
        sometimes(0.5, 0.5),
        chance.log_uniform(0.15, 0.5),
        chance.uniform(0, 0.15),
        chance.uniform(1.03, 1.2),
        chance.choice([0.15, 0.3, 0.6, 1.0]),
        sometimes(0.35, 0.9),
        sometimes(0.5, 0.8),
        sometimes(0.6, 0.35),
        sometimes(0.3, 0.7),
        2.2,
        sometimes(0.5, 1.0),
    )


def random_habits(chance: Chance, seating: str | None = None) -> Habits:
    """Any mix of the habits that people have, over wide ranges."""
    seating = seating or chance.choices(list(SEATINGS), [4, 2.5, 2, 1.5])[0]
    one, two = SEATINGS[seating]
    turn = chance.choice([0, 45, 90, 135]) if seating == "corner" else 0
    wobble = 5 if seating == "side-by-side" else 10
    first, second = (
        random_person(chance, at + turn + chance.gauss(0, wobble)) for at in (one, two)
    )
    beside = chance.happens(0.3)
    return Habits(
        (first, second),
        chance.uniform(0.95, 1.6),
        chance.uniform(0.04, 0.15),
        chance.choice([0, 0, chance.uniform(-0.02, 0.02)]),
        beside,
        chance.happens(0.8 if beside else 0.3),
        chance.choice([0, 0.5]),
    )
