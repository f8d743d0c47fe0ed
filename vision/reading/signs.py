"""From the sign in a card's corner to its rank. The networks read a letter, and it is looked up.

V is a jack in France and a queen in Holland, so only the rest of the deck can settle it.
"""

from __future__ import annotations

from collections import deque

import numpy as np

from referee.cards import RANKS
from vision.quads import Vector
from vision.reading.letters import COURT_LETTERS, Letters

OTHER_LETTER = "other"
# What the networks tell apart. An ace is "A", whatever its letter.
SIGNS = (*RANKS, "joker", "back", "B", "D", "V", "R", "H", "W", "Kn", "G", "Д", OTHER_LETTER)
COURTS = slice(RANKS.index("J"), len(RANKS))  # among ranks
FOREIGN = slice(SIGNS.index("back") + 1, len(SIGNS))  # among signs
LETTER_SIGNS = np.r_[COURTS, FOREIGN]

# The chance of each kind of deck before any letter is seen; the other countries share the rest.
_ENGLISH = 0.42
_UNLISTED = 0.09
_UNKNOWN = 0.01  # the chance, always, that a card is from a deck which is not listed here
_STRANGE = 0.8  # the share of such a deck's letters that are in no listed deck
_MISREAD = 0.005  # the chance that a letter which was read surely is not in the deck
_NEW_DECK = 0.02  # the chance that the deck was changed between two court cards
_WORKED_OUT = 0.9  # the chance at which a deck's letters are taken to be known
_LATEST = 4  # court cards; another look at one of these says nothing new
_CONTRADICTING = 2  # of those, with letters that the chosen deck lacks; one may be a misreading


def _letters_by_rank(letters: tuple[str, ...]) -> Vector:
    """For each court rank, the chance of each of ``LETTER_SIGNS``."""
    return np.array([[SIGNS[sign] == own for sign in LETTER_SIGNS] for own in letters], float)


_LISTED = np.array([_letters_by_rank(COURT_LETTERS[deck]) for deck in Letters])
_STRANGE_LETTERS = _STRANGE * _letters_by_rank((OTHER_LETTER,) * 3)
_ANY_LETTER = _STRANGE_LETTERS + (1 - _STRANGE) / len(LETTER_SIGNS)
# These have an entry for each of ``Letters``, and a last one for any other deck.
_PRINTED = np.array([*_LISTED, _STRANGE_LETTERS + (1 - _STRANGE) * _LISTED.mean(axis=0)])
_COUNTRY = (1 - _ENGLISH - _UNLISTED) / (len(Letters) - 1)
_AT_FIRST = np.array([_ENGLISH, *[_COUNTRY] * (len(Letters) - 1), _UNLISTED])


def _only(letters: Letters) -> Vector:
    return np.array([deck is letters for deck in (*Letters, None)], float)


def _printed(decks: Vector) -> Vector:
    """For each court rank, the chance of each letter, given the chance of each deck."""
    return np.asarray(np.tensordot(decks, _PRINTED, 1) + _UNKNOWN * _ANY_LETTER)


_CHOSEN = {deck: _printed(_only(deck)) for deck in Letters}


class DeckLetters:
    """Which letters the deck on the table has: those ``chosen``, or else those that fit.

    ``expected`` are those of the last deck, which serve until the cards say otherwise.
    """

    def __init__(self, chosen: Letters | None = None, expected: Letters | None = None) -> None:
        self.chosen = chosen
        self._believe(_only(expected) if expected else _AT_FIRST)
        self._before_the_latest = self._printed
        self._latest: deque[tuple[int, int]] = deque(maxlen=_LATEST)

    @property
    def worked_out(self) -> Letters | None:
        best = int(self._chances.argmax())
        return (*Letters, None)[best] if self._chances[best] > _WORKED_OUT else None

    @property
    def are_not_as_chosen(self) -> bool:
        if self.chosen is None:
            return False
        printed = COURT_LETTERS[self.chosen]
        return sum(SIGNS[sign] not in printed for sign, _ in self._latest) >= _CONTRADICTING

    def note(self, sign: int, suit: int) -> None:
        """Learn from a card whose sign was read surely."""
        if sign not in LETTER_SIGNS or (sign, suit) in self._latest:
            return
        self._latest.append((sign, suit))
        self._before_the_latest = self._printed
        has_it = _PRINTED[..., LETTER_SIGNS.tolist().index(sign)].sum(axis=1)
        self._believe(self._next_card * np.maximum(has_it, _MISREAD))

    def ranks(self, signs: Vector) -> Vector:
        """From the log-chances of ``SIGNS`` to those of ace to king, joker and back."""
        chances = np.exp(signs, dtype=float)
        letters, ranks = chances[LETTER_SIGNS], chances[: FOREIGN.start]
        ranks[COURTS] = self._printed_for(int(signs.argmax())) @ letters
        return np.asarray(np.log(ranks / ranks.sum()), np.float32)

    def _printed_for(self, sign: int) -> Vector:
        """A card's own reading is no evidence that the deck has its letter."""
        if self.chosen:
            return _CHOSEN[self.chosen]
        is_the_latest = bool(self._latest) and self._latest[-1][0] == sign
        return self._before_the_latest if is_the_latest else self._printed

    def _believe(self, chances: Vector) -> None:
        self._chances = chances / chances.sum()
        self._next_card = (1 - _NEW_DECK) * self._chances + _NEW_DECK * _AT_FIRST
        self._printed = _printed(self._next_card)
