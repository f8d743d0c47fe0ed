"""Sorting cards into two people's.

A person has a seat, a way in which their arm points, a skin and a sleeve. None is known beforehand:
each is learned from the cards that seem to be theirs, which in turn shows whose the cards are.
Arrays have a row for each of the two people, and a column for each card.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vision.players.bearings import BEARINGS, bump, scatter
from vision.players.sources import Source
from vision.quads import Vector

_OPPOSITE = 60  # how much likelier than any other two seats are those across the row
_SAME_CHAIRS = 0.8  # share of games that are played from the seats of the one before
_SHIFTING = scatter(12)  # by which a seat moves all the same
_ELBOW_ROOM = 25  # degrees between two people's seats, at the least
_ARM_FROM_SEAT = scatter(28)  # a right arm does not point at its owner's chair
_ALIKE = 6.0  # the odds of a colour that is its owner's
_SHADED = 0.3  # of one that is near it, as where a shadow falls
_SHADOW = 3.0  # times the usual error, by which such a colour is off
_UNLIKE = 0.06  # and of any other
_SHARES = np.array([0.5, 0.1, 0.9, 0.005, 0.995])  # of the cards, that the first may lay
_USUAL_SHARES = np.array([0.8, 0.03, 0.03, 0.07, 0.07])  # the last two are one person alone
_EVEN_SHARES = np.array([1.0, 0, 0, 0, 0])  # once two people are known to play
_TWO_PEOPLE = 1.5  # plays that landed together with another card, beyond which that is known
_HARDLY_ANY = 0.1  # of the cards; with no more, nobody knows where the other person sits
_NEIGHBOUR = 0.08  # the chance that they then sit close by, and laid a card after all
_UNSEEN_NEIGHBOUR = 0.4  # the same for a card that came in no hand, since theirs may never be found
_RUN = 3  # cards that one person often lays before the other's first
_EXAMPLES = 16  # of the latest hands, whose colours a person's may be


def _usual_seatings() -> Vector:
    """The chance of each pair of seats: most sit opposite, and nobody in the other's lap."""
    one, two = np.meshgrid(BEARINGS, BEARINGS, indexing="ij")
    opposite = bump(one, 90, 15) * bump(two, 270, 15)
    apart = np.cos(one - two) < np.cos(np.radians(_ELBOW_ROOM))
    odds = apart + _OPPOSITE * (opposite + opposite.T)
    return np.asarray(odds / odds.sum())


USUAL = _usual_seatings()


def next_seatings(last: Vector) -> Vector:
    """The same after a game, whose players mostly leave their chairs to the next."""
    near = _SHIFTING @ (last + last.T) @ _SHIFTING.T / 2
    return np.asarray(_SAME_CHAIRS * near + (1 - _SAME_CHAIRS) * USUAL)


@dataclass(frozen=True)
class Sorting:
    firsts: Vector  # the chance that each card is the first person's
    seatings: Vector  # the chance of each pair of seats
    merit: float  # the log of how well it explains the cards, to compare it with another


class _Trait:
    """Something that is the same for all of one person's cards, but not known."""

    def __init__(self, odds: Vector, weights: Vector, taught_by: Vector | None = None) -> None:
        """``odds`` has a row for each card, with its odds if the trait has each value.

        ``taught_by`` has other odds, if it is to be learned from those.
        """
        self._odds = odds.astype(np.float32)
        logs = np.log(odds if taught_by is None else taught_by) * weights[:, None]
        self._logs = logs.astype(np.float32)

    def learn(self, whose: Vector) -> float:
        """Sets ``learned``, the odds of each value for each person. Gives their log scale."""
        self._whose = whose
        self._totals = self._whose @ self._logs
        peaks = self._totals.max(axis=1, keepdims=True)
        self.learned = np.exp(self._totals - peaks).astype(float) + 1e-30
        return float(peaks.sum())

    def foretell(self, prior: Vector | float = 1.0) -> Vector:
        """The odds of each card for each person, from their other cards alone."""
        totals = (self._totals + np.log(prior)).astype(np.float32)
        others = totals[:, None] - self._whose[:, :, None] * self._logs
        chances = np.exp(np.maximum(others - others.max(axis=2, keepdims=True), -40))
        return np.asarray((chances * self._odds).sum(axis=2) / chances.sum(axis=2))


class Sorter:
    def __init__(self, cards: Sequence[Source], expected: Vector) -> None:
        """``expected`` has the chance of each pair of seats, before these cards."""
        self._expected = expected
        self._played = np.array([1 - card.flipped for card in cards])
        self._in_hand = np.array([card.in_hand for card in cards])
        crossings = self._played @ [card.crossed for card in cards]
        self._shares = _EVEN_SHARES if crossings > _TWO_PEOPLE else _USUAL_SHARES
        held = self._played * self._in_hand
        wary = np.array([card.by_path_warily for card in cards])
        self._seat = _Trait(np.array([card.by_path for card in cards]), self._played, wary)
        self._arm = _Trait(np.array([card.by_arm for card in cards]), held)
        self._colours = np.array([card.colours for card in cards])
        examples = self._colours[np.argsort(held > 0.5, kind="stable")[-_EXAMPLES:]]
        apart = np.square(self._colours[:, None] - examples).sum(axis=3) / 2
        odds = _ALIKE * np.exp(-apart) + _SHADED * np.exp(-apart / _SHADOW**2) + _UNLIKE
        self._looks = [_Trait(odds[..., part], held) for part in (0, 1)]
        self._directions = np.array([(card.direction.real, card.direction.imag) for card in cards])

    def first_guesses(self) -> list[Vector]:
        """To start from: all are one person's, or they part by direction, or by the sleeve."""
        features = (self._directions, self._colours[:, 1])
        weights = (self._played, self._played * self._in_hand)
        return [np.ones(len(self._played)), *map(_parted, features, weights)]

    def improved(self, firsts: Vector) -> Sorting:
        """Learn the people from the cards that are likelier theirs, then whose the cards are.

        ``firsts`` has each card's chance of being the first person's.
        """
        whose = np.array([firsts > 0.5, firsts <= 0.5], np.float32)
        merit = sum(trait.learn(whose) for trait in (self._seat, self._arm, *self._looks))
        merit += sum(float(np.log(look.learned.mean(axis=1)).sum()) for look in self._looks)
        by_arm = self._arm.learned @ _ARM_FROM_SEAT
        one, two = self._seat.learned * by_arm
        seatings = self._expected * np.outer(one, two)
        usual = np.array([self._expected @ two, one @ self._expected])
        by_hand = self._arm.foretell((usual * self._seat.learned) @ _ARM_FROM_SEAT)
        for look in self._looks:
            by_hand *= look.foretell()
        by_hand = 0.5 + self._in_hand * (by_hand / by_hand.sum(axis=0) - 0.5)
        counts = whose @ self._played
        share, merit_of_share = _share(counts, self._shares)
        odds = self._seat.foretell(usual * by_arm) * by_hand * [[share], [1 - share]]
        merit += float(np.log(seatings.sum())) + merit_of_share
        doubt = self._doubt(counts)
        return Sorting(
            np.clip(odds[0] / odds.sum(axis=0), doubt, 1 - doubt), seatings / seatings.sum(), merit
        )

    def _doubt(self, counts: Vector) -> Vector:
        """The least for each card. Two people can pass for one, once two cards have been played."""
        played = round(counts.sum())
        if played < 2 or counts.min() > _HARDLY_ANY * counts.sum():
            return np.zeros(len(self._played))
        no_hand = (self._in_hand < 0.5) & (played > _RUN)
        return np.where(no_hand, _UNSEEN_NEIGHBOUR, _NEIGHBOUR)


def _parted(features: Vector, weights: Vector) -> Vector:
    """For each card, 1 or 0 by its side of the line across which they are most spread."""
    centred = features - np.average(features, axis=0, weights=weights + 1e-6)
    _, axes = np.linalg.eigh(centred.T * weights @ centred)
    return np.where(centred @ axes[:, -1] > 0, 1.0, 0.0)


def _share(counts: Vector, usual: Vector) -> tuple[float, float]:
    """The first's share of the cards to come, and the log of the chance of the counts so far."""
    first, second = counts
    chances = usual * _SHARES**first * (1 - _SHARES) ** second
    return float(chances @ _SHARES / chances.sum()), float(np.log(chances.sum()))
