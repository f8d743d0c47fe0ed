"""Running the models on the parts of a frame that matter."""

from __future__ import annotations

import math
from dataclasses import replace

import cv2
import numpy as np

from vision.frames import Frame
from vision.quads import DETECTOR_SIDE, Image, Vector
from vision.reading.backs import DeckBack, as_back, side_piles_among
from vision.reading.black_decks import DeckShade, has_black_paper, is_plain_face, negative
from vision.reading.networks import Effort, Networks
from vision.reading.readings import Outline, Reading
from vision.reading.signs import DeckLetters

VIEW_LENGTHS = 2.2  # card lengths across the square around a pile
_SLANTED = 1.15  # a view that stretches the table more than this is straightened for the detector
_CUT_MARGIN = 1.3  # times a card's extent: room for the reader to cut it out again
_MIRROR_MEMORY = 0.9  # share of the evidence on mirroring that each new reading keeps
_MIRROR_SURE = 8.0  # log-odds
_OTHER_SHADE = 3  # one in so many surveys that find no face looks for the other shade of deck too
_WHOLE = 0.5  # the reader's trust in an outline, above which a survey counts it as a card


class CardReader:
    """Looks at frames, and learns whether they are mirrored and what the deck is like."""

    def __init__(self, networks: Networks, letters: DeckLetters | None = None) -> None:
        self.letters = letters or DeckLetters()
        self._networks = networks
        self._mirror_odds = 0.0
        self._back: DeckBack | None = None
        self._shade = DeckShade()
        self._surveys = 0

    @property
    def mirrored(self) -> bool:
        return self._mirror_odds > _MIRROR_SURE

    def look(
        self, frame: Frame, centre: Vector, length: float, slant: Vector | None = None
    ) -> list[Outline]:
        """The top cards around a pile whose cards are ``length`` px long.

        ``slant`` is how the view squeezes the table there, as a matrix that keeps areas.
        """
        if slant is None or (stretch := float(np.abs(slant).sum(axis=1).max())) < _SLANTED:
            left, top, side = _square(frame, centre, length * VIEW_LENGTHS)
            small = frame.square(left, top, side, DETECTOR_SIDE)
            found = self._detect(small, side / DETECTOR_SIDE)
            return [
                replace(each, quad=each.quad + np.array([left, top], np.float32)) for each in found
            ]
        left, top, side = _square(frame, centre, length * VIEW_LENGTHS * stretch)
        size = 2 * round(DETECTOR_SIDE * stretch / 2)
        shift = (size - 1) / 2 - slant @ np.full(2, (DETECTOR_SIDE - 1) / 2)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        small = cv2.warpAffine(
            frame.square(left, top, side, size),
            np.c_[slant, shift],
            (DETECTOR_SIDE,) * 2,
            flags=flags,
        )
        return [
            replace(
                each,
                quad=((each.quad @ slant.T + shift + 0.5) * side / size - 0.5 + [left, top]).astype(
                    np.float32
                ),
            )
            for each in self._detect(small)
        ]

    def read(self, frame: Frame, outline: Outline, effort: Effort = Effort.CAREFUL) -> Reading:
        picture, corner = _cut_out(frame, outline)
        inside = replace(outline, quad=outline.quad - corner)
        reading = self._read(picture, inside, effort)
        if self._back and self._back.is_like(DeckBack.of(picture, reading.quad)):
            reading = as_back(reading)
        if reading.whole > 0.9 and not reading.face_down:
            self._mirror_odds = self._mirror_odds * _MIRROR_MEMORY + reading.mirrored
        return replace(reading, quad=reading.quad + corner)

    def survey(self, frame: Frame, side: int) -> list[Reading]:
        """Every whole top card in the frame, searched for at ``side`` px across."""
        small = frame.bgr(side)
        outlines = self._detect(small, frame.width / small.shape[1])
        self._surveys += 1
        if all(each.face_down for each in outlines) and self._surveys % _OTHER_SHADE == 0:
            other = small if self._shade.is_black else negative(small)
            found = self._networks.detect(other, frame.width / small.shape[1])
            outlines += [new for new in found if not any(_is_at(new, old) for old in outlines)]
        cards = [self.read(frame, outline) for outline in outlines]

        def look_of(card: Reading) -> DeckBack:
            picture, corner = _cut_out(frame, card)
            return DeckBack.of(picture, card.quad - corner)

        side_piles = side_piles_among(cards, look_of)
        # The reader needs no help with a back that it knows for one.
        if any(not card.face_down or card.whole < _WHOLE for card in side_piles):
            back = self._back = look_of(side_piles[0])
            cards = [as_back(card) if back.is_like(look_of(card)) else card for card in cards]
        return [card for card in cards if card.whole > _WHOLE]

    def _detect(self, picture: Image, zoom: float = 1.0) -> list[Outline]:
        return self._networks.detect(negative(picture) if self._shade.is_black else picture, zoom)

    def _read(self, picture: Image, outline: Outline, effort: Effort) -> Reading:
        """A black face passes for a back, so a black card that is no plain face is tried again."""
        black = self._shade.is_black
        reading = self._read_as(black, picture, outline, effort)
        if is_plain_face(reading):
            self._shade.note(black and has_black_paper(picture, reading.quad))
        elif (effort > Effort.GLANCE or reading.face_down) and has_black_paper(
            picture, reading.quad
        ) is not black:
            other = self._read_as(not black, picture, outline, effort)
            if is_plain_face(other):
                self._shade.note(not black)
                return other
        return reading

    def _read_as(self, black: bool, picture: Image, outline: Outline, effort: Effort) -> Reading:
        shown = negative(picture) if black else picture
        return self._networks.read(shown, outline, self.letters, self.mirrored, effort)


def _is_at(one: Outline, other: Outline) -> bool:
    return math.dist(one.centre, other.centre) < other.length / 2


def _square(frame: Frame, centre: Vector, side: float) -> tuple[int, int, int]:
    """Its left and top edges and its side, all even."""
    even = min(max(int(side), 16), 2 * max(frame.width, frame.height)) & ~1
    left, top = (int(coordinate - even / 2) & ~1 for coordinate in centre)
    return left, top, even


def _cut_out(frame: Frame, outline: Outline) -> tuple[Image, Vector]:
    """The picture around a card, and where its corner is in the frame."""
    extent = float(np.ptp(outline.quad, axis=0).max())
    left, top, side = _square(frame, outline.centre, extent * _CUT_MARGIN)
    return frame.square(left, top, side), np.array([left, top], np.float32)
