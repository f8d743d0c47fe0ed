"""Filming a staged game: a video, and beside it what really happened."""

from __future__ import annotations

import json
import math
from functools import lru_cache
from pathlib import Path

import av
import cv2
import numpy as np

from models.training.art import BACK_FACE, load_art
from models.training.chance import Chance, to_bytes
from models.training.decks import Deck
from models.training.drawing import card_corners, card_sprite, hand_corners, lay
from models.training.hands import draw_hand
from models.training.optics import add_noise, add_shine, glare
from models.training.pieces import Piece, Pose
from models.training.staging import Conditions, Stage, fanned
from models.training.surfaces import table_top
from vision.quads import Image, Quad, Vector, project

_TABLE_UNIT = 130  # px of the table's texture to one card length
_FAN_UNIT, _FAN_SIDE = 140, 2.4  # a fan's sprite: px to a card length, and card lengths across
_LYING, _RAISED = np.array([1, 1.5, 5, 0.3]), np.array([5, 8, 15, 0.3])  # shadows


class _Set:
    """The table and the props of one film."""

    def __init__(self, stage: Stage) -> None:
        c, art = stage.conditions, load_art(held_out=True)
        chance = Chance(c.props or c.seed)
        self._stage, self._chance, self._deck = stage, chance, Deck(chance, art, c.deck)
        self._sprites = [
            card_sprite(chance, self._deck, face, 0.14, c.worn) for face in range(BACK_FACE + 1)
        ]
        self._hands = [draw_hand(chance, tone) for tone in c.skin]
        self._table = table_top(chance, art, 900, c.table)
        width, height = c.size
        uneven = 0.93 + 0.04 * chance.noise(width, height, 3, 2)
        self._light = to_bytes(np.dstack([uneven * 255 * level for level in c.light]))
        shine = glare(chance, width, height, width / 7, 130 * c.shiny)
        self._shine = cv2.merge([to_bytes(shine)] * 3)
        self._still: tuple[object, Image] | None = None
        self._fan = lru_cache(4)(self._draw_fan)

    def picture(self, time: float) -> Image:
        stage, c = self._stage, self._stage.conditions
        # A swaying camera's picture is drawn from a steady one's, which is many times quicker.
        steady = stage.view(c.bump_at if c.bump_at is not None and time >= c.bump_at else 0)
        cards = stage.cards(time)
        moving = (n for n, card in enumerate(cards) if not self._rests(card, steady, time))
        resting = cards[: next(moving, len(cards))]
        key = (steady.tobytes(), [(card, card.pose(time).at.tobytes()) for card in resting])
        if self._still is None or self._still[0] != key:
            texture = steady @ np.array([[1, 0, -450], [0, 1, -450], [0, 0, _TABLE_UNIT]])
            table = cv2.warpPerspective(self._table, texture, c.size, borderMode=cv2.BORDER_REFLECT)
            for piece in resting:
                self._lay(table, piece, steady, time)
            self._still = (key, table)
        view, canvas = stage.view(time), self._still[1].copy()
        if c.sway:
            shift = view @ np.linalg.inv(steady)
            canvas = cv2.warpPerspective(canvas, shift, c.size, borderMode=cv2.BORDER_REPLICATE)
        hands = (hand for hand in stage.dance.hands if hand.exists(time))
        for piece in [*cards[len(resting) :], *sorted(hands, key=lambda hand: not hand.faces)]:
            self._lay(canvas, piece, view, time)
        return self._photograph(canvas, time)

    def _photograph(self, canvas: Image, time: float) -> Image:
        c = self._stage.conditions
        canvas = cv2.multiply(
            canvas, self._light, scale=(1 + c.flicker * math.sin(time * 41)) / 255
        )
        if c.shiny:
            canvas = add_shine(canvas, self._shine)
        if c.softness:
            canvas = cv2.GaussianBlur(canvas, (0, 0), c.softness)
        canvas = add_noise(self._chance, canvas, c.noise)
        if c.label:
            place, size = (14, c.size[1] - 16), c.size[1] / 900
            font, white = cv2.FONT_HERSHEY_SIMPLEX, (255, 255, 255)
            cv2.putText(canvas, c.label, place, font, size, white, 1, cv2.LINE_AA)
        return canvas

    def _rests(self, card: Piece, view: Vector, time: float) -> bool:
        return card.pose(time).size == 1 and not self._motion(card, view, time).any()

    def _motion(self, piece: Piece, view: Vector, time: float) -> Vector:
        before, now = piece.pose(time - self._stage.conditions.shutter), piece.pose(time)
        if before is now:
            return np.zeros(2)
        return np.asarray(np.diff(project(view, np.array([before.at, now.at])), axis=0)[0])

    def _draw_fan(self, faces: tuple[int, ...]) -> Image:
        side = int(_FAN_UNIT * _FAN_SIDE)
        colour, alpha = np.full((side, side, 3), 200, np.uint8), np.zeros((side, side), np.bool_)
        for place, face in enumerate(faces):
            pose = fanned(Pose(0, np.full(2, _FAN_SIDE / 2)), place, len(faces))
            quad = card_corners(pose.at, pose.angle, self._deck.aspect) * _FAN_UNIT
            lay(colour, self._sprites[face], quad, _LYING, coverage=alpha)
        return np.dstack([colour, alpha * np.uint8(255)])

    def _lay(self, canvas: Image, piece: Piece, view: Vector, time: float) -> None:
        pose = piece.pose(time)
        at, layers = self._stage.lifted(pose), list[tuple[Image, Quad]]()
        if piece.shoulder is None:
            sprite = self._sprites[piece.faces[0] if pose.width > 0 else BACK_FACE]
            layers.append((sprite, self._stage.outline(pose, self._deck.aspect)))
        else:
            arm = (piece.shoulder - at) / np.hypot(*(piece.shoulder - at))
            if piece.faces:
                square = card_corners(at, pose.angle, 1, _FAN_SIDE * pose.size)
                layers.append((self._fan(piece.faces), square))
                at = at + 0.3 * arm
            corners = hand_corners(at, math.atan2(-arm[0], arm[1]), 0.9 * pose.size)
            layers.append((self._hands[(piece.player or 1) - 1], corners))
        shadow = _LYING if pose.size == 1 and piece.faces else _RAISED
        for sprite, corners in layers:
            if cv2.isContourConvex(quad := project(view, corners)):
                lay(canvas, sprite, quad, shadow, np.clip(self._motion(piece, view, time), -70, 70))


def film(conditions: Conditions, path: Path, preset: str = "ultrafast") -> None:
    """Write the video to ``path``, and its truth beside it as ``.truth.jsonl``."""
    cv2.setNumThreads(1)
    stage = Stage(conditions)
    picture = lru_cache(1)(_Set(stage).picture)
    with av.open(str(path), "w", container_options={"movflags": "faststart"}) as container:
        options = {"crf": str(conditions.quality), "preset": preset, "threads": "1"}
        stream = container.add_stream("libx264", conditions.frame_rate, options=options)
        codec = stream.codec_context
        (codec.width, codec.height), codec.pix_fmt = conditions.size, "yuv420p"
        for moment in stage.shots():
            packed = np.asarray(cv2.cvtColor(picture(moment), cv2.COLOR_BGR2YUV_I420), np.uint8)
            container.mux(stream.encode(av.VideoFrame.from_ndarray(packed, "yuv420p")))
        container.mux(stream.encode())
    lines = (json.dumps(fact) + "\n" for fact in stage.truth())
    path.with_suffix(".truth.jsonl").write_text("".join(lines))


def filmed(conditions: Conditions, path: Path) -> Path:
    """Film the game, unless ``path`` has it already."""
    if not path.with_suffix(".truth.jsonl").exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        film(conditions, path)
    return path
