"""Playing cards, and their one spelling: ``7H``, ``10S``, ``QD``, ``joker``."""

from __future__ import annotations

import re
from dataclasses import dataclass

RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
SUITS = ("C", "D", "H", "S")

_RANK_WORDS = "joker ace two three four five six seven eight nine ten jack queen king".split()
_SUIT_SIGNS = str.maketrans("♣♧♦♢♥♡♠♤", "CCDDHHSS", " \u00a0\ufe0e\ufe0f")
_RANK_ALIASES = {"T": "10", "1": "A"}
_SPELLING = re.compile(r"(10|[1-9TJQKA])([CDHS])")


@dataclass(frozen=True, order=True)
class Card:
    """A card. ``rank`` runs from 1 (ace) to 13 (king); a joker has rank 0 and no suit."""

    rank: int
    suit: str

    @classmethod
    def parse(cls, text: str) -> Card:
        """Read a card as people type it (``10h``, ``TH``, ``10♥``), or raise ValueError."""
        spelling = text.strip().upper().translate(_SUIT_SIGNS)
        if spelling == "JOKER":
            return JOKER
        match = _SPELLING.fullmatch(spelling)
        if not match:
            raise ValueError(f"{text[:20]!r} is not a card; write it like 7H, 10S, QD or joker")
        return cls(RANKS.index(_RANK_ALIASES.get(match[1], match[1])) + 1, match[2])

    @property
    def is_joker(self) -> bool:
        return self.rank == 0

    @property
    def word(self) -> str:
        """The rank as it is spoken."""
        return _RANK_WORDS[self.rank]

    def __str__(self) -> str:
        return "joker" if self.is_joker else RANKS[self.rank - 1] + self.suit


JOKER = Card(0, "")
DECK = tuple(Card(rank, suit) for suit in SUITS for rank in range(1, 14))
