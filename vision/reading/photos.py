"""Reading the top card of the pile in the middle of a photo."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from vision.frames import Frame
from vision.quads import Image
from vision.reading.looking import VIEW_LENGTHS, CardReader
from vision.reading.networks import Effort
from vision.reading.readings import BACK, JOKER_FACE, Reading

SURE = 0.97  # the chance of the rank at which a reading is called sure
_VIEWS = (1.0, 0.72, 1.4, 0.45, 0.25)  # sides of the squares searched, as shares of the short side
_REACH = 0.8  # card lengths from the picture's middle within which a card is "in the middle"
_FOUND, _PLAINLY = 0.5, 1.2  # support for a card, to which each good reading adds about 0.8
_NARROWEST = 0.56  # width over length: a bridge card's 0.64, a little foreshortened
_SAME_CARD = 0.12  # card lengths between the centres of two readings of one card


@dataclass(frozen=True)
class Answer:
    """``card`` is a card's spelling, ``back``, or None if there is no card."""

    card: str | None
    confidence: float
    sure: bool


def read_middle(reader: CardReader, picture: Image) -> Answer:
    """Look at a few scales, since nothing says how big the cards are, and add the readings up."""
    frame = Frame.from_bgr(0, picture)
    middle, short = np.array([frame.width, frame.height]) / 2, min(frame.width, frame.height)
    readings: list[Reading] = []
    for number, share in enumerate(_VIEWS):
        if number > 2 and readings:
            break
        for outline in reader.look(frame, middle, short * share / VIEW_LENGTHS):
            if np.hypot(*(outline.centre - middle)) < _REACH * outline.length:
                reading = reader.read(frame, outline, Effort.THOROUGH)
                turned = replace(reading, quad=np.roll(reading.quad, 2, axis=0))
                both = (reading, reader.read(frame, turned, Effort.THOROUGH))
                readings += [each for each in both if each.whole > 0.3]

    def alike(one: Reading) -> list[Reading]:
        return [r for r in readings if np.hypot(*(r.centre - one.centre)) < _SAME_CARD * one.length]

    def support(one: Reading) -> float:
        nearness = np.exp(-2 * (np.hypot(*(one.centre - middle)) / one.length) ** 2)
        return float(nearness * sum(other.whole * other.score for other in alike(one)))

    best = max(readings, key=support, default=None)
    if best is None or support(best) < _FOUND:
        return Answer(None, 0.0, sure=False)
    group = alike(best)
    odds = sum((reading.odds for reading in group[1:]), group[0].odds)
    # Any patterned oblong can pass for a back or a joker, so those must also be plainly a card.
    if odds.best >= JOKER_FACE and (support(best) < _PLAINLY or best.squareness < _NARROWEST):
        return Answer(None, 0.0, sure=False)
    # The mean of the single readings' chances, so that one which disagrees leaves real doubt.
    weights = [reading.odds.weight for reading in group]
    chance = float(np.average([r.odds.rank_chance(odds.best) for r in group], weights=weights))
    chance *= max(reading.whole for reading in group)
    return Answer("back" if odds.best == BACK else str(odds.card), round(chance, 3), chance >= SURE)
