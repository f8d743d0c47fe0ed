"""Hands on the table map. The networks are dear, so they run only when somebody asks.

Distances are in card lengths, durations in seconds.
"""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass, field
from typing import Protocol

import cv2
import numpy as np

from vision.frames import Frame
from vision.layout.table_map import TableMap
from vision.quads import Image, Vector
from vision.reading.hands import HandNetworks, Palm

_MEMORY = 0.3  # for which frames are kept, since a card is often known only after it has landed
_SPACING = 0.06  # between the frames that are kept
_VIEW = 4.8  # across the square round a pile: a hand at a card's edge fits in it
_VIEW_PX = 240
_MARGIN_PX = 20  # of that square, where a wrist may be but hardly a palm
_PALM_PX = 128  # to which the rest is shrunk: less than half the cost of the detector's own 192
_WHITE = 235  # the level to which the cards are brightened, in each colour
_FINGERS = 0.6  # palm lengths from the knuckles to where fingers usually pinch
_REACH = 1.3  # from there to a card, beyond which a hand cannot be holding it
_SURE_PALM = 0.6  # a palm with this score is a hand, even if its joints cannot be made out
_SLEEVE = 0.4  # up the forearm from the wrist, where its colour is taken
_PATCH = 0.12  # half the side of the square whose colour is taken


@dataclass(frozen=True, eq=False)
class Hand:
    time: float
    wrist: complex
    knuckle: complex  # of the middle finger
    fingertips: tuple[complex, ...]
    skin: Vector  # the mean luma, blue and red of its back
    sleeve: Vector  # the same of its forearm

    @property
    def palm(self) -> complex:
        return (self.wrist + self.knuckle) / 2

    def up_the_arm(self, distance: float) -> complex:
        """A point on the line from the knuckle through the wrist."""
        return _beyond(self.knuckle, self.wrist, distance)


class Hands(Protocol):
    def near(self, pile: complex, card: complex, time: float) -> list[Hand]:
        """Those that might be holding a card by a pile, in the kept frame nearest to ``time``."""


@dataclass(eq=False)
class _View:
    """The square of the map round a pile, in colour, and what has been found in it."""

    picture: Image
    corner: complex
    palms: list[Palm]
    hands: dict[Palm, Hand | None] = field(default_factory=dict)

    def on_map(self, point: complex) -> complex:
        return self.corner + point * _VIEW / _VIEW_PX

    def usual_pinch(self, palm: Palm) -> complex:
        return self.on_map(palm.knuckle + _FINGERS * (palm.knuckle - palm.wrist))


@dataclass(eq=False)
class _Kept:
    frame: Frame
    table: TableMap
    views: dict[bool, _View] = field(default_factory=dict)  # by whether it is the right pile's


class HandFinder:
    """Keeps the latest frames, and looks for hands in them on request."""

    def __init__(self, networks: HandNetworks) -> None:
        self._networks = networks
        self._kept: deque[_Kept] = deque()

    def keep(self, frame: Frame, table: TableMap) -> None:
        kept = self._kept
        if len(kept) > 1 and not kept[-1].views:
            too_close = kept[-1].frame.time - kept[-2].frame.time < _SPACING
            if too_close:
                kept.pop()
        kept.append(_Kept(frame, table))
        while not 0 <= frame.time - kept[0].frame.time <= _MEMORY:
            kept.popleft()

    def near(self, pile: complex, card: complex, time: float) -> list[Hand]:
        kept, side = min(self._kept, key=lambda each: abs(each.frame.time - time)), pile.real > 0
        if side not in kept.views:
            kept.views[side] = self._look(kept, pile)
        view = kept.views[side]
        palms = [palm for palm in view.palms if abs(view.usual_pinch(palm) - card) < _REACH]
        for palm in palms:
            if palm not in view.hands:
                view.hands[palm] = self._hand(kept, view, palm)
        return [hand for palm in palms if (hand := view.hands[palm])]

    def _look(self, kept: _Kept, pile: complex) -> _View:
        corner = pile - (1 + 1j) * _VIEW / 2
        picture = _in_daylight(kept.table.colour_square(kept.frame, corner, _VIEW, _VIEW_PX))
        return _View(picture, corner, self._networks.palms(picture, _PALM_PX, _MARGIN_PX))

    def _hand(self, kept: _Kept, view: _View, palm: Palm) -> Hand | None:
        if joints := self._networks.joints(view.picture, palm):
            wrist, knuckle = view.on_map(joints.wrist), view.on_map(joints.knuckle)
            fingertips = tuple(map(view.on_map, joints.fingertips))
        elif palm.score > _SURE_PALM:
            wrist, knuckle = view.on_map(palm.wrist), view.on_map(palm.knuckle)
            fingertips = (view.usual_pinch(palm),)
        else:
            return None
        skin = _colour(kept, (wrist + knuckle) / 2)
        sleeve = _colour(kept, _beyond(knuckle, wrist, _SLEEVE))
        return Hand(kept.frame.time, wrist, knuckle, fingertips, skin, sleeve)


def _in_daylight(picture: Image) -> Image:
    """The brightest things in it are cards, which are white whatever the lamp."""
    samples = np.sort(picture[::6, ::6].reshape(-1, 3), axis=0)
    return cv2.transform(picture, np.diag(_WHITE / np.maximum(samples[-len(samples) // 50], 40)))


def _beyond(start: complex, end: complex, distance: float) -> complex:
    return end + distance * (end - start) / max(abs(end - start), 1e-6)


def _colour(kept: _Kept, place: complex) -> Vector:
    frame, side = kept.frame, int(2 * _PATCH * kept.table.card_length(0)) + 2
    x, y = np.clip(kept.table.in_picture([place])[0], 0, [frame.width, frame.height]).tolist()
    planes = ((frame.luma, 1), (frame.blue, 2), (frame.red, 2))
    patches = (cv2.getRectSubPix(plane, (side // n,) * 2, (x / n, y / n)) for plane, n in planes)
    return np.array([cv2.mean(patch)[0] for patch in patches])
