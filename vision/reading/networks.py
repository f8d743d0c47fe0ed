"""The ONNX models, behind checked types."""

from __future__ import annotations

import math
from dataclasses import dataclass, fields, replace
from enum import IntEnum
from pathlib import Path

import cv2
import numpy as np

from vision.quads import (
    DETECTOR_STRIDE,
    READER_CORNERS,
    READER_SIZE,
    Image,
    Quad,
    Vector,
    centre_of,
    corner_gap,
    decode_shape,
    index_corners,
    length_of,
    project,
    straighten,
)
from vision.reading import reader_outputs as out
from vision.reading.hands import HandNetworks
from vision.reading.readings import BACK, FaceOdds, Outline, Reading
from vision.reading.runtime import open_model
from vision.reading.signs import COURTS, SIGNS, DeckLetters

LEAST_SCORE = 0.2  # the reader weeds out false outlines, so the detector may be generous
_BLOCK = 32  # px; the detector's input is a multiple of this
_SAME_CARD = 0.3  # card lengths between two anchors' centres that still mean one card
_RECUT = 0.035  # card lengths; a cut that is this far off is made again before it is believed
_TRUSTED, _SQUARISH = 0.97, 0.82  # a cut trusted less, of a card squarer, is tried turned too
_PLAIN = 0.99  # a number card or a back that is read this surely needs no second opinion
_PLAIN_LETTER = 0.95  # a court card that is read this surely shows which letters the deck has
_READER_SAY, _INDEX_SAY = 0.7, 0.5  # the reader's weight and each corner's; they share evidence
_MIRRORED = 2.0  # log-odds of mirrored print, above which the indices are in the other corners
_FLIPPED = [1, 0, 3, 2]  # the order of corners that mirrors a card
_MOST_OUTLINES = 24


class Effort(IntEnum):
    """How often the reader may cut a card out, to get its edges right."""

    NONE = 0
    GLANCE = 1  # and the index corners are not read
    CAREFUL = 2  # they are read unless the card is plain
    THOROUGH = 3  # they are always read


@dataclass(frozen=True)
class Weights:
    detector: Path
    reader: Path
    photo_detector: Path  # these two know more backs and letters, but do worse on cards in motion
    photo_reader: Path
    index_reader: Path
    palms: Path
    landmarks: Path
    tracker: Path  # its fitted numbers

    @classmethod
    def in_folder(cls, folder: Path) -> Weights:
        networks = (field.name for field in fields(cls) if field.name != "tracker")
        paths = {name: folder / f"{name}.onnx" for name in networks}
        return cls(**paths, tracker=folder / "tracker.json")

    def for_photos(self) -> Weights:
        return replace(self, detector=self.photo_detector, reader=self.photo_reader)


@dataclass(frozen=True)
class _Cut:
    """The reader's answer for one crop. Distances are in px of the picture."""

    row: Vector
    corners: Quad
    moved: float
    grip: Vector
    trust: float  # the chance that it is one whole card, the right way round


def as_input(picture: Image) -> dict[str, Image]:
    """With a fourth channel, the first layer runs on a kernel that is three times as fast."""
    return {"pictures": cv2.cvtColor(picture, cv2.COLOR_BGR2BGRA)[None]}


def _sigmoid(logits: Vector) -> Vector:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


def _log_softmax(logits: Vector) -> Vector:
    shifted = logits - logits.max()
    return np.asarray(shifted - np.log(np.exp(shifted).sum()))


def _needs_indices(signs: Vector, suits: Vector, effort: Effort) -> bool:
    """A court card's picture can sway the reader, and a back's suit signs can pass for pips."""
    if effort is not Effort.CAREFUL:
        return effort is Effort.THOROUGH
    sign = int(signs.argmax())
    if SIGNS[sign] == "back":
        return bool(signs[sign] < math.log(_PLAIN))
    return bool(sign >= COURTS.start or signs[sign] + suits.max() < math.log(_PLAIN))


class Networks:
    def __init__(self, weights: Weights) -> None:
        cv2.setNumThreads(1)
        self.weights = weights
        self._detector, self._reader = open_model(weights.detector), open_model(weights.reader)
        self._index_reader = open_model(weights.index_reader)
        self.hands = HandNetworks(weights.palms, weights.landmarks)

    def detect(self, picture: Image, zoom: float = 1.0) -> list[Outline]:
        """Top cards, best first, with their corners multiplied by ``zoom``.

        Cards should be 30 to 85 px long in ``picture``.
        """
        height, width = picture.shape[:2]
        if height % _BLOCK or width % _BLOCK:
            borders = (0, -height % _BLOCK, 0, -width % _BLOCK)
            picture = cv2.copyMakeBorder(
                picture, *borders, cv2.BORDER_CONSTANT, value=cv2.mean(picture)
            )
        grid = self._detector.run(None, as_input(picture))[0][0]
        rows, columns = np.nonzero(grid[:2].max(axis=0) > np.log(LEAST_SCORE / (1 - LEAST_SCORE)))
        cells = grid[:, rows, columns].T
        classes, shapes = _sigmoid(cells[:, :2]), cells[:, 2:]
        shapes[:, 0] += columns + 0.5
        shapes[:, 1] += rows + 0.5
        scores, outlines = classes.max(axis=1), list[Outline]()
        while scores.any() and len(outlines) < _MOST_OUTLINES:
            best = int(scores.argmax())
            # The size term is a card's length over 1.66.
            apart = np.hypot(*(shapes[:, :2] - shapes[best, :2]).T) / (
                1.66 * max(abs(shapes[best, 2]), 0.1)
            )
            votes = np.where(apart < _SAME_CARD / 3, scores**2, 0)
            quad = decode_shape(votes @ shapes / votes.sum())
            if cv2.isContourConvex(quad) and length_of(quad) > 0.5:
                quad = (quad * DETECTOR_STRIDE + 0.5) * zoom - 0.5
                outlines.append(Outline(quad, float(scores[best]), bool(classes[best].argmax())))
            scores = np.where(apart < _SAME_CARD, 0, scores)
        return outlines

    def read(
        self,
        picture: Image,
        outline: Outline,
        letters: DeckLetters,
        mirror: bool = False,
        effort: Effort = Effort.CAREFUL,
    ) -> Reading:
        """Name the card in an outline. With ``mirror``, it is flipped over before it is read."""
        order = _FLIPPED if mirror else [0, 1, 2, 3]
        cut = self._best_cut(picture, outline, outline.quad[order], effort)
        signs, suits = _log_softmax(cut.row[out.SIGN]), _log_softmax(cut.row[out.SUIT])
        if cut.trust > 0.5 and _needs_indices(signs, suits, effort):
            corners = cut.corners[_FLIPPED] if cut.row[out.MIRRORED] > _MIRRORED else cut.corners
            signs, suits = self._with_indices(picture, corners, signs, suits)
            if cut.trust * math.exp(signs.max() + suits.max()) > _PLAIN_LETTER:
                letters.note(int(signs.argmax()), int(suits.argmax()))
        ranks = letters.ranks(signs)
        logs = np.concatenate([(suits[:, None] + ranks[:13]).ravel(), ranks[13:]])
        handled = float(_sigmoid(cut.row[out.HANDLED]))
        weight = max(cut.trust * (1 - handled) ** 2, 0.01)
        odds = FaceOdds(logs * weight, weight)
        mirrored = float(cut.row[out.MIRRORED]) * (-1 if mirror else 1)
        return Reading(
            cut.corners[order],
            outline.score,
            odds.best == BACK,
            odds,
            cut.trust,
            handled,
            cut.grip / outline.length,
            mirrored,
        )

    def _best_cut(self, picture: Image, outline: Outline, quad: Quad, effort: Effort) -> _Cut:
        cut = self._cut(picture, quad)
        # Seen at a slant, a card is nearly square, and its outline does not say which way it lies.
        if cut.row[out.SIDEWAYS] > 0 or (cut.trust < _TRUSTED and outline.squareness > _SQUARISH):
            turned = self._cut(picture, np.roll(cut.corners, 1, axis=0))
            cut = max(cut, turned, key=lambda each: each.trust)
        for _ in range(effort - 1):
            if cut.moved > _RECUT * outline.length:
                cut = self._cut(picture, cut.corners)
        return cut

    def _with_indices(
        self, picture: Image, quad: Quad, signs: Vector, suits: Vector
    ) -> tuple[Vector, Vector]:
        """Add what the two index corners say to the log-chances of sign and suit."""
        rows = [
            self._index_reader.run(None, as_input(corner))[0][0]
            for corner in index_corners(picture, quad)
        ]
        logits = _INDEX_SAY * np.sum(rows, axis=0)
        return (
            _log_softmax(_READER_SAY * signs + logits[out.SIGN]),
            _log_softmax(_READER_SAY * suits + logits[out.SUIT]),
        )

    def _cut(self, picture: Image, quad: Quad) -> _Cut:
        crop, back = straighten(picture, quad)
        row = self._reader.run(None, as_input(crop))[0][0]
        corners = READER_CORNERS + row[out.CORNERS].reshape(4, 2) / out.CORNER_GAIN * READER_SIZE
        points = project(
            back, np.vstack([corners, (row[out.GRIP] / out.GRIP_GAIN + 0.5) * READER_SIZE])
        )
        corrected = points[:4] if cv2.isContourConvex(points[:4]) else quad
        trust = float(_sigmoid(row[out.WHOLE]) * _sigmoid(-row[out.SIDEWAYS]))
        return _Cut(
            row, corrected, corner_gap(quad, corrected), points[4] - centre_of(corrected), trust
        )
