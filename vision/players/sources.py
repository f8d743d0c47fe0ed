"""Where a card came from, and what that says of the person who laid it."""

from __future__ import annotations

import cmath
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from vision.players.bearings import BEARINGS, scatter
from vision.players.bringing import Bringer
from vision.quads import Vector

_STRAY = 0.03  # the share of paths that begin nowhere near their player's seat
_STRAY_IF_WATCHED = 0.003
_SEAT_WIDTH = scatter(7)  # the place where one person's cards start varies by so many degrees
# The path's model is fitted on simulated cards, which fly more slowly and straighter than real
# ones. So beside a hand that was seen to bring the card, more paths are taken for stray.
_STRAY_BESIDE_A_HAND = 0.15
_STRAY_AGAINST_A_HAND = 0.9
_STRAY_FOR_SEATS = 0.25  # when seats are learned, lest one person's scattered paths make two
_STRAY_UNDER_A_RIVAL = 0.6  # most of the motion there was the rival's
_RIVAL_AVERSION = 2.0  # the log-odds against a seat that lies straight toward the rival
_AGAINST = np.radians(70)  # between a path and an arm that disagree
_SHOULDER = 3.0  # card lengths up the arm from the wrist
# One person's arm mostly points the same way, sometimes far off, and rarely is found wrong.
_ARM_WIDTH = 0.7 * scatter(12) + 0.29 * scatter(35) + 0.01 / len(BEARINGS)
_COLOUR_ERROR = np.array([0.3, 0.07, 0.07])  # in the log of one arm's luma, and in its two tints


@dataclass(frozen=True, eq=False)
class Source:
    bearings: Vector  # by its path, the chance of each seat
    flipped: float  # the chance of a side pile
    bringer: Bringer | None
    brought: bool  # it was seen to come, or in a hand
    watched: bool = False  # its face was read on its way from a seat
    rival: complex = 0j  # toward where another card was held over it as it landed
    crossed: bool = False  # it landed together with a card on the other pile

    @cached_property
    def in_hand(self) -> float:
        """The chance that it came in that hand."""
        return self.bringer.chance if self.bringer else 0.0

    @cached_property
    def by_path(self) -> Vector:
        """For each seat, how much likelier its path is from there than from anywhere."""
        if self.rival:
            return self._path_odds(_STRAY_UNDER_A_RIVAL) * self._not_the_rival
        stray = _STRAY_IF_WATCHED if self.watched else _STRAY
        if self.bringer and not self.watched:
            against = self.bearings[np.cos(BEARINGS - self._shoulder) < np.cos(_AGAINST)].sum()
            doubted = np.interp(against, [0, 0.5], [_STRAY_BESIDE_A_HAND, _STRAY_AGAINST_A_HAND])
            stray += self.in_hand * (float(doubted) - stray)
        return self._path_odds(stray)

    @cached_property
    def by_path_warily(self) -> Vector:
        if self.rival:
            return np.ones(len(BEARINGS))
        return self._path_odds(_STRAY + self.in_hand * (_STRAY_FOR_SEATS - _STRAY))

    @cached_property
    def by_arm(self) -> Vector:
        """The same for its arm, and each way in which a person's arm may usually point."""
        if self.bringer is None:
            return np.ones(len(BEARINGS))
        return np.asarray(len(BEARINGS) * _ARM_WIDTH[np.cos(BEARINGS - self._shoulder).argmax()])

    @cached_property
    def direction(self) -> complex:
        """Toward where it came from, by path and arm. It is short if that is unclear."""
        odds = self.by_path * self.by_arm**self.in_hand
        return complex(odds @ np.exp(1j * BEARINGS) / odds.sum())

    @cached_property
    def colours(self) -> Vector:
        """Of the skin and the sleeve, scaled so that two of one arm are about 1 apart."""
        if self.bringer is None:
            return np.zeros((2, 3))
        colours = np.array([self.bringer.hand.skin, self.bringer.hand.sleeve])
        luma = colours[:, :1] + 10
        return np.asarray(np.c_[np.log(luma), (colours[:, 1:] - 128) / luma] / _COLOUR_ERROR)

    @property
    def _shoulder(self) -> float:
        """Its bearing from the table's middle."""
        assert self.bringer
        return cmath.phase(self.bringer.hand.up_the_arm(_SHOULDER))

    @property
    def _not_the_rival(self) -> Vector:
        """Whoever held a card over the pile did not lay the one beneath it."""
        toward = np.cos(BEARINGS - cmath.phase(self.rival))
        return np.asarray(np.exp(-_RIVAL_AVERSION * toward))

    def _path_odds(self, stray: float) -> Vector:
        return np.asarray(stray + (1 - stray) * len(BEARINGS) * self.bearings @ _SEAT_WIDTH)
