"""Cards that a hand holds. They never keep still, and a card on the table does.

Distances are in card lengths, durations in seconds.
"""

from __future__ import annotations

import itertools
import math
from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from vision.quads import Vector, corner_gap
from vision.reading.readings import Outline, Reading

_MEMORY = 1.3  # for which surveys are compared
_LONG_ENOUGH = 0.35  # for a fan to drift further than an outline's error
_DRIFT = 0.035  # that a card in a hand has drifted by then
_TREMOR = 0.015  # that it has moved since the last survey; less, and it has just been put down
_SAME_CARD = 0.8  # the furthest that a card is looked for in an earlier survey
_SAME_FACE = 0.5  # the agreement of two readings of one card
_APART = 0.5  # two cards that both show are at least this far apart
_OTHER_HAND = 1.0  # cards this far apart are not of one fan
_IN_THE_WAY = 1.0  # from a pile that does not show, within which a fan may be what hides it
_LASTING = 1.5  # longer than a card is held ready over a pile
_BLINDING = 4.0  # longer than a player leans in with a fan, to thumb a run off it
_GONE = 3.0  # without being seen there, after which a fan has been moved away
_TOP_OF_THE_FAN = 0.45  # from where its top card was last seen, within which it still is


@dataclass(frozen=True, eq=False)
class Survey:
    """Every top card in one frame."""

    time: float
    cards: Sequence[Reading]

    def find(self, card: Reading) -> Reading | None:
        """The same card, if it is about there."""
        alike = (each for each in self.cards if each.odds.agreement(card.odds) > _SAME_FACE)
        found = min(alike, key=lambda each: _distance(each, card), default=None)
        return found if found and _distance(found, card) < _SAME_CARD else None


class Surveys:
    """The latest ones, which tell the cards that lie from those in a hand."""

    def __init__(self) -> None:
        self._surveys: deque[Survey] = deque()
        self._began = math.inf

    def add(self, survey: Survey) -> None:
        self._began = min(self._began, survey.time)
        self._surveys.append(survey)
        while len(self._surveys) > 2 and survey.time - self._surveys[0].time > _MEMORY:
            self._surveys.popleft()

    @property
    def would_know_a_fan(self) -> bool:
        return self._surveys[-1].time - self._began > _LONG_ENOUGH

    def hidden(self) -> list[Reading]:
        """Free cards of earlier surveys, where the latest has none. An arm may be hiding them."""
        *earlier, latest = self._surveys
        free = [card for card in latest.cards if not card.is_held]
        hidden: list[Reading] = []
        for old in (card for survey in earlier[::-1] for card in survey.cards if not card.is_held):
            alone = all(_distance(card, old) > _APART for card in (*free, *hidden))
            hidden += [old] if alone and not latest.find(old) else []
        return hidden

    def is_in_hand(self, card: Reading) -> bool:
        """Whether a card of the latest survey has been drifting, and still is."""
        moves = self._moves(card)
        drifted = any(move > _DRIFT for age, move in moves.items() if age > _LONG_ENOUGH)
        return drifted and moves[min(moves)] > _TREMOR

    def lies_still(self, card: Reading) -> bool:
        """Whether it has been seen to keep its place."""
        moves = self._moves(card)
        still = (move < _DRIFT * min(age / _LONG_ENOUGH, 1) for age, move in moves.items())
        return any(still) and not self.is_in_hand(card)

    def _moves(self, card: Reading) -> dict[float, float]:
        """How far it has moved, by the age of each earlier survey that has it."""
        *earlier, latest = self._surveys
        found = ((survey, survey.find(card)) for survey in earlier)
        return {
            latest.time - survey.time: _moved(card, before, _camera_shifts(card, latest, survey))
            for survey, before in found
            if before
        }


class FanWatch:
    """Whether a fan is being held over the piles."""

    def __init__(self) -> None:
        self._top_cards: list[Reading] = []
        self._since = self._seen_at = -math.inf

    @property
    def in_the_way(self) -> bool:
        return bool(self._top_cards) and self._seen_at - self._since >= _LASTING

    @property
    def blinds(self) -> bool:
        """Whether it has been there for so long that the game cannot be followed."""
        return self.in_the_way and self._seen_at - self._since >= _BLINDING

    def holds(self, card: Outline) -> bool:
        """Whether a card is the top one of a fan that is in the way."""
        near = (_distance(card, top) < _TOP_OF_THE_FAN for top in self._top_cards)
        return self.in_the_way and any(near)

    def note(self, time: float, held: Sequence[Reading], hidden: Iterable[Vector]) -> None:
        """A survey has found ``held`` in hands. ``hidden`` are the places of piles, in px."""
        pairs = itertools.product(hidden, held)
        over = [
            card for at, card in pairs if math.dist(card.centre, at) < _IN_THE_WAY * card.length
        ]
        if over:
            self._since = self._since if self._top_cards else time
            self._top_cards, self._seen_at = over, time
        elif time - self._seen_at > _GONE:
            self._top_cards = []


def _distance(one: Outline, other: Outline) -> float:
    return math.dist(one.centre, other.centre) / other.length


def _camera_shifts(card: Reading, latest: Survey, earlier: Survey) -> list[Vector]:
    """The camera may have kept still, or moved as any other card seems to have."""
    others = (each for each in latest.cards if _distance(each, card) > _OTHER_HAND)
    shifts = (each.centre - before.centre for each in others if (before := earlier.find(each)))
    return [np.zeros(2), *shifts]


def _moved(card: Reading, before: Reading, shifts: list[Vector]) -> float:
    return min(corner_gap(card.quad, before.quad + shift) for shift in shifts) / card.length
