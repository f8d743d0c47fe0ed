"""When the computer flips: with the person, or by itself if only it has a card to flip."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass

from referee.events import Pile
from referee.state import OwedFlip, Phase, State
from session.opponent.opponents import COMPUTER, PERSON

_WITH_THE_PERSON = 0.15  # seconds after their flip is seen
_AT_A_RESTART = 1.8  # seconds; the person then turns up both cards, and is given the time to
_LATEST = 2.2  # seconds; a hand on the pile holds it back no longer, or the two would be no pair

# The belief's chance that the person has flipped. It would wait for the second flip to be sure,
# but that one is the computer's to make.
_SURELY = 0.9
_LIKELY = 0.45  # will do if the computer has nothing to play
_AS_ASKED = 0.09  # likewise, for a card on the left pile, where the person is asked to flip


@dataclass(frozen=True, slots=True)
class Flippers:
    """Who has a card to flip. If neither has, the piles must be taken up."""

    person: bool
    computer: bool


def flippers(state: State) -> Flippers:
    return Flippers(PERSON in state.flippers, COMPUTER in state.flippers)


class Flipping:
    """``owed`` is the pile on which the computer's half of a pair is due."""

    def __init__(self, in_rounds: bool) -> None:
        self.owed: Pile | None = None
        self._in_rounds = in_rounds
        self._able = Flippers(person=True, computer=True)  # as it was before the person's flip
        self._since = 0.0

    def due(
        self, state: State, approached: Collection[Pile], now: float, stuck: bool, counted_in: bool
    ) -> Pile | None:
        """The pile on which to flip now, if any."""
        owed = state.owed.pile if state.owed and self._joins(state.owed, stuck) else None
        if owed and state.piles_expected == 2:
            self.owed, self._since = owed, self._since if self.owed is owed else now
            restart = state.tops[owed] is None or not self._able.person
            wait = _AT_A_RESTART if restart else _WITH_THE_PERSON
            return owed if now >= self._since + (_LATEST if owed in approached else wait) else None
        self.owed, self._able = None, flippers(state)
        alone = self._able.computer and not self._able.person and state.phase is Phase.STALLED
        if alone and counted_in and not approached:
            return Pile.RIGHT if state.tops[Pile.RIGHT] else Pile.LEFT
        return None

    def _joins(self, flip: OwedFlip, stuck: bool) -> bool:
        able = self._able
        if flip.by_computer or not (able.computer or not (able.person or self._in_rounds)):
            return False
        if not (stuck or self.owed):
            return flip.chance > _SURELY
        return flip.chance > (_AS_ASKED if flip.pile is Pile.RIGHT else _LIKELY)
