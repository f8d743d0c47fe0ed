"""How well the cards are really being read: those that have landed, and those that lie there.

Cards are counted as sure or not, so the readers' exact calibration matters little.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass

from referee.cards import RANKS, Card
from referee.events import Pile, Sighting
from vision.landing.runs import OF_A_RUN
from vision.reading.readings import Reading

_READ = 0.9  # the chance of its rank, above which a card counts as read surely
_LANDED = 0.6  # the chance of having landed, above which it counts as followed surely
_SETTLING = 0.7  # seconds after a landing, in which more is usually learned of it
_MEMORY = 30.0  # seconds for which a landing counts
_LANDINGS = 20  # and the most that do
_LOOKS = 4  # at each pile's resting card
_LYING = 2.0  # landings that such a card counts for, since it is the easiest to read
_ASSUMED = 4.0  # sure landings that are assumed, so that one hard card does not condemn a table
_PROOF = 8  # landings that show how cards are read in motion
_COURTS = RANKS[-3:]


@dataclass(frozen=True, slots=True)
class _Seen:
    card: Card | None
    sure: bool


class Sureness:
    def __init__(self) -> None:
        self._landings: dict[tuple[float, Pile], _Seen] = {}
        self._looks: dict[Pile, deque[_Seen]] = {pile: deque(maxlen=_LOOKS) for pile in Pile}

    @property
    def unproven(self) -> float:
        """From 1, while no card has landed, to 0."""
        return max(1 - len(self._landings) / _PROOF, 0)

    def hear(self, sightings: Iterable[Sighting]) -> None:
        for sighting in sightings:
            key = (sighting.time, sighting.pile)
            if sighting.read is None or sighting.landed is None or sighting.landed <= OF_A_RUN:
                if sighting.revises:  # it was only held there, or was likely the next card
                    self._landings.pop(key, None)
            elif key in self._landings or not (sighting.revises or sighting.found):
                sure = sighting.read > _READ and sighting.landed > _LANDED
                self._landings[key] = _Seen(sighting.card, sure)
        for key in list(self._landings)[:-_LANDINGS]:
            del self._landings[key]

    def look(self, pile: Pile, card: Reading) -> None:
        """Note the reading of a face that lies free."""
        self._looks[pile].append(_Seen(card.odds.card, card.odds.best_rank_chance > _READ))

    def unsure_share(self, time: float) -> float:
        landed, lying = self._landed(time), [looks for looks in self._looks.values() if looks]
        unsure: float = sum(not each.sure for each in landed)
        unsure += sum(_LYING / len(looks) for looks in lying for each in looks if not each.sure)
        return unsure / (_ASSUMED + len(landed) + _LYING * len(lying))

    def doubts_only_courts(self, time: float) -> bool:
        seen = [*self._landed(time), *(each for looks in self._looks.values() for each in looks)]
        unsure = [str(each.card)[:-1] for each in seen if not each.sure]
        return bool(unsure) and all(rank in _COURTS for rank in unsure)

    def _landed(self, time: float) -> list[_Seen]:
        landings = self._landings.items()
        return [seen for (at, _), seen in landings if _SETTLING < time - at < _MEMORY]
