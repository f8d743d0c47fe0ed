"""A call before it has its words, its game and its number, and what it is about."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from referee.calling.reasons import Reason, words
from referee.cards import Card
from referee.events import LANDINGS, RESULTS, Call, Kind, Pile, Tally


class Subject(NamedTuple):
    """What a call is about. In a game, each subject has at most one standing call."""

    topic: str
    cause: int = 0
    repeat: int = 0  # how many times the same prompt has been given before

    @staticmethod
    @lru_cache(1024)  # each event asks again for all of its game's
    def of(kind: Kind, cause: int, repeat: int = 0) -> Subject:
        if kind in RESULTS:
            return RESULT
        on_a_card = kind in LANDINGS or kind is Kind.TAKE_BACK
        return Subject("card" if on_a_card else kind, cause, repeat)


RESULT = Subject("result")


@dataclass(frozen=True, slots=True)
class Ruling:
    kind: Kind
    time: float
    reason: Reason
    cause: int
    pile: Pile | None = None
    card: Card | None = None
    player: int | None = None
    margin: float | None = None
    holdings: tuple[int, int] | None = None
    tally: Tally | None = None
    repeat: int = 0

    @property
    def subject(self) -> Subject:
        return Subject.of(self.kind, self.cause, self.repeat)

    def call(self, game: int) -> Call:
        details = (self.pile, self.card, self.player, self.margin, self.holdings)
        said = words(self.reason)
        return Call(self.kind, self.time, said, game, self.cause, *details, tally=self.tally)


class Decision(NamedTuple):
    """``until`` is when to decide again. A decision that is ``firm`` lasts while its move does."""

    ruling: Ruling | None = None
    firm: bool = False
    until: float = math.inf
