"""The end of a round of Spit: whoever slaps first has the pile of their choice."""

from __future__ import annotations

from dataclasses import dataclass, replace

from referee.events import Pile, Sighting, View
from session.opponent.opponents import COMPUTER, PERSON

_READING = 1.0  # seconds that the person needs to hear that the round is over, and see the counts
_STILL_PLAYING = 0.2  # seconds after the round in which a hand on a pile is no slap


@dataclass
class Slap:
    """``taken`` is the person's pile, once that is settled; ``first`` is who settled it."""

    opened: float
    due: float
    sizes: dict[Pile, int]
    taken: Pile | None = None
    first: int | None = None

    @classmethod
    def open(cls, sizes: dict[Pile, int], now: float, reaction: float) -> Slap:
        return cls(now, now + _READING + reaction, sizes)

    def wait(self, now: float) -> None:
        if self.taken is None and now >= self.due:
            self.taken, self.first = min(Pile, key=self.sizes.__getitem__).other, COMPUTER

    def see(self, sighting: Sighting) -> Sighting:
        """The person gathers both real piles, so the referee is told whose each one is."""
        gone = sighting.view in (View.EMPTY, View.BACK)
        slapped = gone or (
            sighting.view is View.COVERED and sighting.time > self.opened + _STILL_PLAYING
        )
        if slapped and self.first != PERSON and sighting.time < self.due:
            self.taken, self.first = sighting.pile, PERSON
        self.wait(sighting.known_at)
        if gone:
            return replace(sighting, player=PERSON if sighting.pile is self.taken else COMPUTER)
        return sighting
