"""Reading the top card of the pile in the middle of a photo."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from referee.cards import RANKS
from vision.frames import Frame
from vision.quads import Image, Vector, overlap
from vision.reading.looking import VIEW_LENGTHS, CardReader
from vision.reading.networks import Effort
from vision.reading.readings import BACK, JOKER_FACE, FaceOdds, Reading
from vision.reading.signs import COURTS

SURE = 0.97  # the chance of the rank at which a reading is called sure
_VIEWS = (1.0, 0.72, 1.4)  # sides of the squares searched, as shares of the short side
_CLOSER_VIEWS = (0.45, 0.25)  # and if those show nothing
_OTHER_TURNS = (30, 60, 135)  # degrees
_WHOLE = 0.3  # the reader's trust in an outline, above which its reading counts
_REACH = 0.8  # card lengths from the picture's middle within which a card is "in the middle"
_FOUND, _PLAINLY = 0.5, 1.1  # support for a card, to which each good reading adds about 0.8
_BEYOND_DOUBT = 3.5  # the support at which every view has found the card
_DECISIVE = 2  # the power of two cards' supports that gives the odds of which is on top
_ON_TOP = 0.1  # the share of two cards that is common, above which one must cover the other
_MISCUT = 1 / 8  # share of a card's readings
_NARROWEST = 0.5  # width over length: a bridge card's 0.64, seen at 35 degrees
_SAME_CARD = 0.12  # card lengths between the centres of two readings of one card


@dataclass(frozen=True)
class Answer:
    """``card`` is a card's spelling, ``back``, or None if there is no card."""

    card: str | None
    confidence: float
    sure: bool

    @property
    def is_doubtful_court(self) -> bool:
        return not self.sure and (self.card or "").startswith(RANKS[COURTS])


_NO_CARD = Answer(None, 0.0, sure=False)


@dataclass(frozen=True)
class _Candidate:
    """The readings of one card. ``support`` is their sum for each turn of the picture."""

    readings: list[Reading]
    support: float

    @cached_property
    def odds(self) -> FaceOdds:
        first, *others = (reading.odds for reading in self.readings)
        return sum(others, first)

    @property
    def chance(self) -> float:
        """The mean of the single readings' chances, so that any disagreement leaves doubt.

        Among many readings a few are miscut, so the worst are left out.
        """
        ranked = sorted(
            (each.odds.rank_chance(self.odds.best), each.odds.weight) for each in self.readings
        )
        chances, weights = zip(*ranked[int(_MISCUT * len(ranked)) :], strict=True)
        mean = float(np.average(chances, weights=weights))
        return mean * max(each.whole for each in self.readings)

    @property
    def is_a_card(self) -> bool:
        """Any patterned oblong can pass for a back or a joker, so those must be plainly cards."""
        if self.odds.best < JOKER_FACE:
            return self.support >= _FOUND
        squareness = float(np.median([each.squareness for each in self.readings]))
        return self.support >= _PLAINLY and squareness >= _NARROWEST


def read_middle(reader: CardReader, picture: Image) -> Answer:
    """White on white, one look may find the card beneath. So doubt brings looks at other turns."""
    frame = Frame.from_bgr(0, picture)
    readings = _readings(reader, frame, 0)
    best, answer = _judge(readings, frame, turns=1)
    if best and best.support > _BEYOND_DOUBT and answer.sure:
        return answer
    for turn in _OTHER_TURNS:
        readings += _readings(reader, frame, turn)
    return _judge(readings, frame, turns=1 + len(_OTHER_TURNS))[1]


def _middle(frame: Frame) -> Vector:
    return np.array([frame.width / 2, frame.height / 2])


def _readings(reader: CardReader, frame: Frame, turn: float) -> list[Reading]:
    """Look at a few scales, since nothing says how big the cards are. ``turn`` is in degrees."""
    middle, short = _middle(frame), min(frame.width, frame.height)
    turned = cv2.getRotationMatrix2D((0, 0), turn, 1)[:, :2]
    readings: list[Reading] = []
    for share in (*_VIEWS, *_CLOSER_VIEWS):
        if share in _CLOSER_VIEWS and readings:
            break
        for outline in reader.look(frame, middle, short * share / VIEW_LENGTHS, turned):
            if math.dist(outline.centre, middle) < _REACH * outline.length:
                reading = reader.read(frame, outline, Effort.THOROUGH)
                upside_down = replace(reading, quad=np.roll(reading.quad, 2, axis=0))
                both = (reading, reader.read(frame, upside_down, Effort.THOROUGH))
                readings += [each for each in both if each.whole > _WHOLE]
    return readings


def _judge(readings: list[Reading], frame: Frame, turns: int) -> tuple[_Candidate | None, Answer]:
    best = _best_candidate(readings, frame, turns)
    if best is None or not best.is_a_card:
        return best, _NO_CARD
    chance, face = best.chance, best.odds.best
    others = [each for each in readings if _contradicts(each, best)]
    if rival := _best_candidate(others, frame, turns):
        chance *= best.support**_DECISIVE / (best.support**_DECISIVE + rival.support**_DECISIVE)
    name = "back" if face == BACK else str(best.odds.card)
    return best, Answer(name, round(chance, 3), chance >= SURE)


def _contradicts(reading: Reading, best: _Candidate) -> bool:
    """Whether it puts another card on top, where only one can be."""
    overlaps = overlap(reading.quad, best.readings[0].quad) > _ON_TOP
    other_rank = reading.odds.rank_chance(best.odds.best) < 1 - SURE
    return overlaps and other_rank and reading not in best.readings


def _best_candidate(readings: list[Reading], frame: Frame, turns: int) -> _Candidate | None:
    def around(one: Reading) -> _Candidate:
        reach = _SAME_CARD * one.length
        alike = [each for each in readings if math.dist(each.centre, one.centre) < reach]
        nearness = math.exp(-2 * (math.dist(one.centre, _middle(frame)) / one.length) ** 2)
        return _Candidate(alike, nearness * sum(each.whole * each.score for each in alike) / turns)

    return max(map(around, readings), key=lambda each: each.support, default=None)
