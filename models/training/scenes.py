"""Still scenes of piles, with the true outline of every card: what both models learn from."""

from __future__ import annotations

import itertools
import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from models.training.art import BACK_FACE, JOKER_FACE, Art, text_mask
from models.training.backs import card_back
from models.training.chance import Chance
from models.training.decks import Deck
from models.training.drawing import camera, card_corners, card_sprite, hand_corners, lay, rotation
from models.training.hands import draw_hand
from models.training.lettering import Lettering
from models.training.optics import photograph
from models.training.surfaces import table_top
from vision.quads import Image, Quad, Vector, project

SCENE_SIDE = 272  # px
SCENES_A_DECK = 6  # drawing faces is slow, so a deck serves a few scenes
# Courts are the hardest cards to read, and an ace, being nearly all white, the hardest to find on
# a pile. So they come up more often than in a deck.
RANK_WEIGHTS = [2.0] + [1.0] * 9 + [2.6] * 3
JOKER_WEIGHT = 1.6  # against that of one face
_FACE_WEIGHTS = [*RANK_WEIGHTS * 4, JOKER_WEIGHT]
_FACE_DOWN = 0.18  # share of the piles in the middle of a scene
BACK_WEIGHT = sum(RANK_WEIGHTS) * _FACE_DOWN / (1 - _FACE_DOWN)  # against that of one rank


@dataclass(frozen=True)
class LaidCard:
    """A card, and the shares of it under other cards, under hands and off the picture."""

    face: int
    sign: int  # in vision.reading.letters.SIGNS
    quad: Quad
    buried: float
    handled: float
    outside: float
    grip: Vector  # px; the middle of the part under hands

    @property
    def is_top(self) -> bool:
        """Whether the detector should report it."""
        return self.buried < 0.1 and self.handled + self.outside < 0.66 and self.outside < 0.4


@dataclass(frozen=True)
class Scene:
    picture: Image
    cards: tuple[LaidCard, ...]


@dataclass(frozen=True)
class _Place:
    centre: Vector
    angle: float
    face_down: bool = False
    flying: bool = False


class SceneMaker:
    """Draws an endless, seeded run of scenes."""

    def __init__(self, chance: Chance, art: Art, variety: int = 120) -> None:
        self._chance, self._art = chance, art
        self._tables = [table_top(chance, art, 400) for _ in range(variety)]
        self._hands = [draw_hand(chance) for _ in range(variety // 2)]
        self._deck, self._drawn = Deck(chance, art), 0
        self._faces: list[int] = []

    def scene(self) -> Scene:
        chance = self._chance
        self._drawn += 1
        if self._drawn % SCENES_A_DECK == 0:
            self._deck, self._faces = Deck(chance, self._art), []
        self._deck.faces[BACK_FACE] = card_back(chance, self._art)  # they vary most of all
        scale = chance.log_uniform(55, 95) if chance.happens(0.15) else chance.uniform(105, 165)
        tilt = math.radians(chance.choice([12, 30, 52, 64])) * chance.uniform(0.3, 1)
        middle = SCENE_SIDE / 2 + chance.offset(12)
        turn, roll = chance.uniform(0, math.tau), chance.uniform(0, math.tau)
        view = camera(
            middle, scale / math.cos(tilt) ** 0.3, tilt, turn, roll, chance.uniform(5, 12)
        )
        bare = chance.happens(0.1)
        canvas = self._table()
        for _ in range(chance.choice([0, 1, 1, 1, 2]) if bare else chance.happens(0.1)):
            self._lay_object(canvas, view)
        hands = np.zeros(canvas.shape[:2], bool)
        laid = self._lay_cards(canvas, view, hands, bare)
        if chance.happens(0.38):
            for _ in range(chance.choice([1, 1, 1, 2])):
                self._lay_hand(
                    canvas, view, hands, chance.offset(0.12), chance.triangular(-0.4, 0.6, 0.35)
                )
        if chance.happens(0.12):
            edge, side = chance.randint(8, 60), chance.randrange(4)
            np.rot90(canvas, side)[:edge] = canvas.mean(axis=(0, 1))
            np.rot90(hands, side)[:edge] = True
        return Scene(photograph(chance, canvas), _measure(laid, hands, self._deck.lettering))

    def _table(self) -> Image:
        chance = self._chance
        matrix = cv2.getRotationMatrix2D(
            (136, 136), chance.uniform(0, 360), chance.uniform(0.6, 1.6)
        )
        size, table = (SCENE_SIDE, SCENE_SIDE), chance.choice(self._tables)
        canvas = cv2.warpAffine(table, matrix, size, borderMode=cv2.BORDER_REFLECT)
        for _ in range(chance.choice([0, 0, 0, 1, 2, 4])):
            self._clutter(canvas)
        return canvas

    def _clutter(self, canvas: Image) -> None:
        """Coasters, phones, paper and print: things that are not cards."""
        chance = self._chance
        mask: Image = np.zeros(canvas.shape[:2], np.uint8)
        sides = (chance.uniform(15, 260), chance.uniform(15, 260))
        box = (tuple(136 + chance.offset(110)), sides, chance.uniform(0, 180))
        if chance.happens(0.2):
            words = text_mask(
                chance.choice(self._art.fonts), chance.choice(["Menu 25", "Jack & Co"])
            )
            matrix = cv2.getRotationMatrix2D(box[0], box[2], chance.uniform(0.3, 1.2))
            mask = cv2.warpAffine(words, matrix, (SCENE_SIDE, SCENE_SIDE))
        elif chance.happens(0.5):
            cv2.ellipse(mask, box, (255,), chance.choice([-1, -1, 8]))
        else:
            cv2.fillConvexPoly(mask, cv2.boxPoints(box).astype(np.int32), (255,))
        cv2.copyTo(chance.choice(self._tables)[:SCENE_SIDE, :SCENE_SIDE], mask, canvas)

    def _lay_object(self, canvas: Image, view: Vector) -> None:
        """Something thicker than a card, with a shadow: a phone, a book, a remote control."""
        chance = self._chance
        top = cv2.resize(chance.choice(self._tables), (120, 200))
        top = cv2.convertScaleAbs(top, alpha=chance.choice([1, 1, 0.2]))
        if chance.happens(0.35):
            step = chance.randint(18, 34)
            for x, y in itertools.product(range(20, 100, step), range(20, 180, step)):
                cv2.circle(top, (x, y), step // 3, (chance.uniform(40, 120),) * 3, -1)
        shape: Image = np.full((200, 120), 255, np.uint8)
        if chance.happens(0.3):
            shape = cv2.ellipse(shape * 0, ((60, 100), (120, 200), 0), (255,), -1)
        corners = card_corners(
            chance.offset(0.4),
            chance.uniform(0, 3),
            chance.uniform(0.3, 1),
            chance.log_uniform(0.7, 3.5),
        )
        lay(
            canvas,
            np.dstack([top, shape]),
            project(view, corners),
            np.array([*chance.offset(5), 11, 0.6]),
        )

    def _places(self) -> list[_Place]:
        chance = self._chance
        places: list[_Place] = []
        for _ in range(chance.choice([0, 0, 1, 1, 2, 3])):
            centre = rotation(chance.uniform(0, math.tau))[0] * chance.uniform(0.85, 1.5)
            angle, face_down = chance.choice([0, chance.uniform(0, 3)]), chance.happens(0.3)
            for _ in range(chance.choice([1, 1, 2])):
                places.append(
                    _Place(centre + chance.offset(0.05), angle + chance.gauss(0, 0.15), face_down)
                )
        depth, face_down = chance.choice([1, 1, 2, 2, 3, 4, 5, 6]), chance.happens(_FACE_DOWN)
        if chance.happens(0.2):
            step, fan = (
                rotation(chance.uniform(0, 6.3))[0] * chance.uniform(0.1, 0.3),
                chance.gauss(0, 0.15),
            )
            places += [_Place(step * n, fan * n, face_down) for n in reversed(range(depth))]
        else:
            mess, twist = chance.log_uniform(0.02, 0.25), chance.choice([0.08, 0.25, 0.5, 1.5])
            places += [
                _Place(chance.offset(mess), chance.gauss(0, twist), face_down) for _ in range(depth)
            ]
        if depth > 1 and chance.happens(0.3 if face_down else 0.03):  # it lies on the other kind
            places[-depth:-1] = [replace(p, face_down=not face_down) for p in places[-depth:-1]]
        if chance.happens(0.3):
            centre = rotation(chance.uniform(0, math.tau))[0] * chance.uniform(0, 1.15)
            places.append(_Place(centre, chance.gauss(0, 0.5), chance.happens(0.08), flying=True))
        return places

    def _lay_cards(
        self, canvas: Image, view: Vector, hands: Image, bare: bool
    ) -> list[tuple[int, Quad]]:
        chance, deck = self._chance, self._deck
        rim = chance.choice([0, 0.05, 0.12, 0.3]) * chance.uniform(0.5, 1.3)
        shadow = np.array(
            [*chance.offset(1.3), chance.uniform(1, 8), chance.log_uniform(0.06, 0.55)]
        )
        places, laid = [] if bare else self._places(), []
        for number, place in enumerate(places):
            face = chance.choices(range(JOKER_FACE + 1), _FACE_WEIGHTS)[0]
            if number < len(places) - 1 and len(self._faces) > 5:
                face = chance.choice(self._faces)
            self._faces.append(face)
            face = BACK_FACE if place.face_down else face
            size = chance.uniform(1, 1.25) if place.flying else 1
            corners = card_corners(place.centre, place.angle, deck.aspect, size)
            quad = project(
                view, corners + chance.arrays.normal(0, 0.006 + 0.015 * place.flying, (4, 2))
            )
            sprite = card_sprite(chance, deck, face, rim, worn=chance.happens(0.12))
            if place.flying:
                motion = (
                    rotation(chance.uniform(0, math.tau))[0]
                    * chance.choice([0, 10, 25, 55])
                    * chance.uniform(0.3, 1)
                )
                lay(canvas, sprite, quad, np.array([*chance.offset(7), 15, 0.3]), motion)
                if chance.happens(0.85):
                    self._lay_hand(
                        canvas, view, hands, place.centre, chance.uniform(0.1, 0.45), motion
                    )
            else:
                lay(canvas, sprite, quad, shadow)
            laid.append((face, quad))
        return laid

    def _lay_hand(
        self,
        canvas: Image,
        view: Vector,
        hands: Image,
        aim: Vector,
        short: float,
        motion: Vector | None = None,
    ) -> None:
        """Reach for ``aim`` from any side, stopping ``short`` card lengths before it."""
        chance = self._chance
        angle = chance.choice([0, math.pi, chance.uniform(0, math.tau)]) + chance.gauss(0, 0.4)
        tips = aim + rotation(angle) @ [chance.gauss(0, 0.12), short]
        quad = project(view, hand_corners(tips, angle, chance.uniform(0.7, 1.05)))
        if motion is None and chance.happens(0.3):
            motion = chance.offset(7)
        shadow = np.array([*chance.offset(7), chance.uniform(7, 25), chance.uniform(0.1, 0.5)])
        if cv2.isContourConvex(quad):
            lay(canvas, chance.choice(self._hands), quad, shadow, motion, hands)


def _measure(
    laid: list[tuple[int, Quad]], hands: Image, lettering: Lettering
) -> tuple[LaidCard, ...]:
    """Work out, at quarter size, how much of each card is hidden and by what."""
    hands = hands[::4, ::4]
    above = np.zeros(hands.shape, bool)
    cards = []
    for face, quad in reversed(laid):
        mask = np.zeros(hands.shape, np.uint8)
        cv2.fillConvexPoly(mask, (quad * 4).astype(np.int32), (1,), shift=4)
        own = mask > 0
        seen = max(int(own.sum()), 1)
        outside = max(0.0, 1 - seen * 16 / cv2.contourArea(quad))
        buried, handled = (float((own & cover).sum() / seen) for cover in (above, hands))
        held = np.argwhere(own & hands)
        grip = held.mean(axis=0)[::-1] * 4 if len(held) else quad.mean(axis=0)
        cards.append(LaidCard(face, lettering.sign(face), quad, buried, handled, outside, grip))
        above |= own
    return tuple(cards)
