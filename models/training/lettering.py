"""Which letters the rendered decks carry, and how often."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from models.training.art import JOKER_FACE
from models.training.chance import Chance
from referee.cards import RANKS
from vision.quads import Vector
from vision.reading.letters import COURT_LETTERS, Letters
from vision.reading.signs import COURTS, LETTER_SIGNS, OTHER_LETTER, SIGNS

_ACES = {Letters.FRENCH: "1", Letters.SWEDISH: "E", Letters.RUSSIAN: "T"}
# Courts of Italian, Spanish, Greek, Finnish and other decks, which must be read as unknown.
_OTHER_LETTERS = ("S", "L", "Z", "Φ", "Σ", "Ж", "11", "12", "13")
# Each is a stroke from a known letter, so every such deck has some.
_LOOK_ALIKES = ("C", "O", "X", "P", "M", "N", "I", "F", "U", "Y")
_ENGLISH, _UNKNOWN = 0.39, 0.15  # shares of the decks; the other countries have the rest
_FOREIGN = (1 - _ENGLISH - _UNKNOWN) / (len(Letters) - 1)
_SHARES = {deck: _ENGLISH if deck is Letters.ENGLISH else _FOREIGN for deck in Letters}


@dataclass(frozen=True)
class Lettering:
    ace: str
    courts: tuple[str, ...]

    @classmethod
    def of(cls, letters: Letters) -> Lettering:
        return cls(_ACES.get(letters, "A"), COURT_LETTERS[letters])

    @classmethod
    def any(cls, chance: Chance) -> Lettering:
        if chance.happens(_UNKNOWN):
            return cls.unknown(chance)
        return cls.of(chance.choices(list(_SHARES), list(_SHARES.values()))[0])

    @classmethod
    def unknown(cls, chance: Chance) -> Lettering:
        courts = [*chance.sample(_LOOK_ALIKES, 2), chance.choice(_OTHER_LETTERS)]
        return cls(chance.choice("A1"), tuple(chance.sample(courts, 3)))

    def text(self, face: int) -> str:
        """What is printed in a face's corners."""
        return (self.ace, *RANKS[1 : COURTS.start], *self.courts)[face % len(RANKS)]

    def sign(self, face: int) -> int:
        """What the networks should read on a face, a joker or a back."""
        if face >= JOKER_FACE:
            return SIGNS.index("joker") + face - JOKER_FACE
        if face % len(RANKS) < COURTS.start:
            return face % len(RANKS)
        return SIGNS.index(text if (text := self.text(face)) in SIGNS else OTHER_LETTER)


def sign_shares() -> Vector:
    """How often each sign is printed, for each rank. Training allows for this."""
    shares = np.ones(len(SIGNS))
    for sign in LETTER_SIGNS:
        decks = (deck for deck in Letters if SIGNS[sign] in COURT_LETTERS[deck])
        shares[sign] = sum(_SHARES[deck] for deck in decks) or 3 * _UNKNOWN
    return shares
